//! What tables, searches and players tell about a game: its fairness, its mistakes, its puzzles.

pub(crate) mod check;
pub(crate) mod count;
pub(crate) mod odds;
pub mod puzzles;
pub mod report;
pub(crate) mod review;
mod runner;
pub mod stats;
