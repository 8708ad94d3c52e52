//! Learning which moves win, and which wins are cheap to prove.
//!
//! [`self_play`] makes examples, the [`trainer`] fits a small [`network`] to them, and the search
//! orders its moves by that. A poor network costs only time.

pub mod estimate;
pub mod network;
pub mod self_play;
pub mod trainer;
