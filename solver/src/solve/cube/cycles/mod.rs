//! Retrograde analysis within a tier whose moves can go round in cycles.
//!
//! Two planes hold the *settled* lanes, won and lost. Pass `d` settles the lanes of depth `d`:
//!
//! ```text
//! won  = open & (its best exit wins in d  |  some step leads to a lost lane)
//! lost = open & its best exit loses within d  &  every step leads to a won lane
//! ```
//!
//! What stays open is drawn. While a lane is open its verdict planes hold its best exit; once it
//! is closed they hold its depth, and both "won" and "lost".
//!
//! A slab is visited only if one of its children has [`changes`], or an exit is [`due`]. Its steps
//! are then played in all lanes ([`dense`]) or, once changes are rare, only in the candidate
//! parents of the changed lanes ([`sparse`]). A [`small`] slab is always played in all lanes.
//!
//! A pass must not see its own results, or depths would come out too small. Without depths it may.
//! It is then cut into *rounds* of a few slabs, which takes fewer passes and less memory.

mod changes;
mod dense;
mod due;
mod round;
mod small;
mod sparse;

pub use changes::{Changes, Children, Settled};
pub use round::{Mode, Round, SlabStatus, Updates, close, nothing_found};
pub use small::is_small;
pub use sparse::Candidates;

use super::planes::{DEPTH, LOST, Pair, ViewMut, WON};

/// The share of a tier's progress that its passes count for, against 1 for its exits.
pub const WEIGHT: usize = 15;

/// One pass over a tier.
#[derive(Clone, Copy)]
pub struct Pass {
    /// The depth of the lanes that it settles.
    pub depth: u32,
    /// Whether some exit may be this deep or deeper.
    pub exits_remain: bool,
    /// How many planes the values need in it.
    pub planes: usize,
}

/// Turns the planes of lanes that are open or closed into those of their verdicts.
pub fn finish(values: &mut ViewMut, settled: &[Pair]) {
    for (verdicts, settled) in values.each().zip(settled) {
        verdicts[..DEPTH].copy_from_slice(settled);
        verdicts[DEPTH..].iter_mut().for_each(|bit| *bit &= settled[WON] | settled[LOST]);
    }
}
