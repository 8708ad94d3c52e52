//! The rules of abstract board games. This crate knows nothing of solving, files or terminals.
//!
//! ```
//! let rules = kalmar_bitboards::game("shove-off entries=ramps")?;
//! let position = rules.start().play("a2e")?;
//! assert_eq!(position.to_string(), "..../..../x.../.... o");
//! assert_eq!(position.moves().len(), 8);
//! # Ok::<(), kalmar_bitboards::Error>(())
//! ```
//!
//! To *use* a game, take its [`Rules`] from [`game`]. To *write* one, implement [`Game`] with the
//! help of [`geometry`], describe it as a [`Family`], and test it with [`contract::check`].

// The layers, from the lowest. Each imports only from those above it in this list.
mod types;

pub mod geometry;

mod cubes;

mod model;

mod games;

pub mod contract;

pub use games::catalogue::{definitions, game};
pub use model::contents::Contents;
pub use model::definition::Definition;
pub use model::family::Family;
pub use model::game::Game;
pub use model::options::{GameOption, Options};
pub use model::rules::{AnyGame, Move, Position, Rules};
pub use types::advice::{Advice, Score};
pub use types::board;
#[doc(hidden)]
pub use types::dispatch::with_best_instructions;
pub use types::endgame::Endgame;
pub use types::error::{Error, LimitError, Mistake};
pub use types::key::{KeyReader, KeyWriter};
pub use types::side::{Outcome, Side};

/// The cube engine for a game of stones that is written in Rust. `docs/adding-a-game.md` works one
/// through.
pub mod stone_cubes {
    pub use crate::cubes::{CubeBuilder, Cubes, Guard, Owners, owner_cubes};
}

/// What the `kalmar` crate's engines need of a game. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::contract::cubes::{CheckError, check_cubes, places_in_play};
    pub use crate::cubes::{
        CONSTANT, Cube, Cubes, End, Ending, Filter, Guard, LEAF_AXES, Lanes, Layout, LayoutCost,
        Leaf, Logic, MAX_AXES, Place, SLAB_AXES, Share, Step, Tier, Twin, TwinPosition, is_zero,
        submasks, zip,
    };
    pub use crate::games::catalogue::{find_definition, find_member, split_options};
    pub use crate::games::classics::connect_four::column_cubes;
    pub use crate::model::contents::{Features, PieceKind};
    pub use crate::model::definition::Metadata;
    pub use crate::model::move_numbers::{MoveList, MoveNumbers};
    pub use crate::model::notations::ataxx::{fen as ataxx_fen, fits as fits_ataxx_fen};
    pub use crate::model::notations::has_own_delimiters;
    pub use crate::model::notations::template::Template;
    pub use crate::model::rules::{Batch, Candidate, Expanded, Expansion, Node, Walk};
    pub use crate::types::Random;
    pub use crate::types::error::{quote, suggestion};
    pub use crate::types::key::Key;
    pub use crate::types::size::SizeBounds;
}
