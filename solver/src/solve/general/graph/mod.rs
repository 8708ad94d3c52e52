//! The graph of a game's symmetry classes in memory, and retrograde analysis on it.
//!
//! The general engine makes a table of it, and exact odds flow along it. It knows of neither.

mod classes;
pub(crate) mod index;
pub(crate) mod packed;
pub(crate) mod parents;
mod retrograde;

pub(crate) use classes::{ClassGraph, Round, working_bytes};
pub(crate) use retrograde::{Analysis, State, Terminals};
