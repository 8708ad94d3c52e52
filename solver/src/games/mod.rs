//! The games by name, from Rust and from rules files alike.

mod catalogue;
mod walker;

pub(crate) use catalogue::plays_alike;
#[cfg(feature = "cli")]
pub(crate) use catalogue::split_file;
pub use catalogue::{Catalogue, game};
pub(crate) use walker::Walker;
