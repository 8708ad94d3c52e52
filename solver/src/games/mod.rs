//! The games by name, from Rust and from rules files alike.

mod catalogue;
mod walker;

pub use catalogue::{Catalogue, game};
pub(crate) use catalogue::{plays_alike, split_file};
pub(crate) use walker::Walker;
