//! Kalmar solves board games exactly: who wins, how fast, from every position.
//!
//! ```
//! use kalmar::{Solver, Verdict};
//!
//! let rules = kalmar::game("shove-off size=4x3 line=3 pieces=6")?;
//! let folder = tempfile::tempdir()?;
//! let table = Solver::new(&rules).solve(folder.path().join("small.kalmar"))?;
//! assert_eq!(table.probe(&rules.start())?, Some(Verdict::win(7)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Data flows one way: [`Rules`] → an engine, run by a [`Solver`] → a [`Table`] → its readers.

mod bits;
mod bots;
mod catalogue;
mod chart;
mod check;
mod count;
mod deadline;
pub mod documents;
mod engines;
mod error;
mod export;
mod graph;
mod judge;
mod komi;
mod markup;
mod memory;
mod odds;
mod output_file;
mod pace;
mod pages;
mod perft;
mod picture;
mod players;
#[cfg(feature = "cli")]
pub mod program;
mod progress;
pub mod puzzles;
pub mod report;
mod sample;
mod search;
pub mod stats;
mod store;
mod table;
mod verdict;
mod verify;
mod walker;

pub use bots::{Bot, UgiEngine};
pub use catalogue::{Catalogue, game};
pub use check::{Checked, check, warnings};
pub use count::{count, count_all_boards};
pub use engines::{Engine, Plan, Solver};
pub use error::{Error, Result};
pub use export::{Array, Column, Export, Planes, Rows};
pub use judge::{Grade, Judge, Review, Ruling};
pub use kalmar_bitboards as bitboards;
pub use kalmar_bitboards::{Definition, Move, Outcome, Position, Rules, Side, catalogue};
pub use kalmar_language::RulesFile;
pub use kalmar_language::internal::{EndedBy, Ending};
pub use memory::{Bytes, available_memory};
pub use odds::{Match, Method, Odds};
pub use perft::perft;
pub use picture::svg;
pub use players::{Player, Thinker};
pub use progress::Progress;
pub use search::{Finding, Searcher};
pub use store::{Needs, Store, Stored};
pub use table::{Census, Counts, Longest, RankedMove, Summary, Table, Tally};
pub use verdict::{Value, Verdict};
pub use verify::{Verified, Verifier};

/// What Kalmar's own benchmarks need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::engines::cube::kernel::{Simd, Trial, bytes_pulled};
}
