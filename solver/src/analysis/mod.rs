//! What tables, searches and players tell about a game: its fairness, its mistakes, its puzzles.

mod arena;
pub(crate) mod check;
pub(crate) mod count;
pub(crate) mod judge;
mod komi;
pub(crate) mod odds;
pub mod puzzles;
pub mod report;
pub mod stats;
