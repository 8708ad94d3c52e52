//! What several games share.

pub(super) mod decisive;
pub(super) mod king_steps;
pub(super) mod score;
pub(super) mod scoring_cubes;
pub(super) mod slab_builder;
pub(super) mod stones;
pub(super) mod twin;
