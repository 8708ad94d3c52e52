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

mod advice;
pub mod board;
mod catalogue;
mod contents;
pub mod contract;
mod cubes;
mod definition;
mod endgame;
mod error;
mod family;
mod game;
mod games;
pub mod geometry;
mod key;
mod options;
mod rules;
mod side;
mod size;

pub use advice::{Advice, Score};
pub use catalogue::{definitions, game};
pub use contents::Contents;
pub use definition::Definition;
pub use endgame::Endgame;
pub use error::{Error, LimitError, Mistake};
pub use family::Family;
pub use game::Game;
pub use key::{KeyReader, KeyWriter};
pub use options::{GameOption, Options};
pub use rules::{AnyGame, Move, Position, Rules};
pub use side::{Outcome, Side};

/// The cube engine for a game of stones that is written in Rust. `docs/adding-a-game.md` works one
/// through.
pub mod stone_cubes {
    pub use crate::cubes::{CubeBuilder, Cubes, Guard, Owners, owner_cubes};
}

/// What the `kalmar` crate's engines need of a game. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use rand::rngs::Xoshiro256PlusPlus as Random;

    pub use crate::catalogue::{find_definition, find_member, split_options};
    pub use crate::contents::{Features, PieceKind};
    pub use crate::contract::cubes::{CheckError, check_cubes};
    pub use crate::cubes::{
        CONSTANT, Cube, Cubes, End, Ending, Filter, Guard, LEAF_AXES, Lanes, Layout, LayoutCost,
        Leaf, Logic, MAX_AXES, Place, SLAB_AXES, Share, Step, Tier, Twin, TwinPosition, is_zero,
        zip,
    };
    pub use crate::definition::Metadata;
    pub use crate::error::{quote, suggestion};
    pub use crate::key::Key;
    pub use crate::rules::{Batch, Candidate, Expanded, Expansion, Node, Walk};
    pub use crate::size::SizeBounds;
}
