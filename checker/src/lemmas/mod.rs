//! What a proof may use besides search. Each lemma's preconditions are derived from the ground
//! rules, and `docs/proof-format.md` says why it is sound.

pub mod counting;
pub mod dead_cells;
pub mod follow_up;
pub mod gravity;
pub mod line_game;
pub mod pairing;
pub mod regions;
pub mod simple;
mod values;
