//! The rules of every game: the shared contract, known move counts, and each game's own cases.

mod every_game;
mod geometry;
mod support;

mod boxes;
mod classics;
mod headline;
mod lines;
mod move_lists;
mod movement;
