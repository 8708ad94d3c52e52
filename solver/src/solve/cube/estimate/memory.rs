//! The peak memory of a solve whose tiers are whole in memory.

use kalmar_bitboards::internal::Tier;

use super::{MARGIN, TierSize, overhead};
use crate::solve::Solver;
use crate::solve::cube::CubeGame;
use crate::solve::cube::cycles::Changes;
use crate::solve::cube::index::TierIndex;
use crate::solve::cube::memory::vectors_a_round;
use crate::solve::cube::planes::Pair;
use crate::util::memory::Bytes;

/// In the census each cube has a lock, with its part of the planes.
const LOCK_BYTES: f64 = 58.0;

impl CubeGame {
    /// The peak if no tier with cycles is deeper than `cyclic_depth`.
    pub(super) fn peak_memory(&self, solver: &Solver, cyclic_depth: u32) -> Bytes {
        let CubeGame { tiers, children, first, .. } = self;
        let planes = self.planes(solver, cyclic_depth);
        let solved = |tier: usize| bytes(&tiers[tier], planes[tier]);
        let halves = |tier: usize| children[tier].iter().copied().filter(|&it| tiers[it].half_move);
        // The children that are written can be read back one at a time.
        let of_children = |tier: usize| {
            let written = children[tier].iter().copied().filter(|&it| !tiers[it].half_move);
            halves(tier).map(solved).sum::<f64>() + written.map(solved).fold(0.0, f64::max)
        };
        let mut peak = if solver.census { self.census_memory() } else { 0.0 };
        for tier in (*first..tiers.len()).filter(|&tier| !tiers[tier].half_move) {
            let working =
                if tiers[tier].cyclic { pass_bytes(&tiers[tier], solver.depths) } else { 0.0 };
            peak = peak.max(solved(tier) + f64::max(of_children(tier), working));
            let of_halves = halves(tier).map(solved).sum::<f64>();
            peak = peak.max(of_halves + halves(tier).map(of_children).fold(0.0, f64::max));
        }
        Bytes((peak * MARGIN + overhead() as f64) as u64)
    }

    /// A tier's reach is in memory from its first parent's turn to its own.
    fn census_memory(&self) -> f64 {
        let CubeGame { tiers, children, first, .. } = self;
        let planes = |tier: usize| self.cubes().views() as f64 * tiers[tier].plane_bytes();
        let reach = |tier: usize| {
            index_bytes(&tiers[tier]) + tiers[tier].cubes() * LOCK_BYTES + planes(tier)
        };
        let mut is_begun = vec![false; tiers.len()];
        let mut begin = |tier: usize| {
            if std::mem::replace(&mut is_begun[tier], true) { 0.0 } else { reach(tier) }
        };
        let mut held = 0.0;
        let mut peak = 0f64;
        for tier in *first..tiers.len() {
            held += begin(tier);
            if !self.cubes().all_arise() {
                peak = peak.max(held + if tiers[tier].cyclic { planes(tier) } else { 0.0 });
                held += children[tier].iter().map(|&child| begin(child)).sum::<f64>();
            }
            peak = peak.max(held);
            held -= reach(tier);
        }
        peak
    }
}

/// What the passes of a tier with cycles take: its settled lanes, one round's updates, and the
/// lists.
pub fn pass_bytes(tier: &Tier, depths: bool) -> f64 {
    let pairs = tier.vectors() + vectors_a_round(tier.vectors(), depths);
    let lists = Changes::list_bytes(tier.vectors(), tier.largest_cube());
    let per_cube = Changes::bytes_per_cube(tier.largest_cube()) as f64;
    pairs * size_of::<Pair>() as f64 + lists + tier.cubes() * per_cube
}

/// The most memory that a tier of `planes` planes takes.
pub fn max_bytes(tier: &Tier, planes: usize) -> u64 {
    (bytes(tier, planes as f64) * MARGIN) as u64
}

fn bytes(tier: &Tier, planes: f64) -> f64 {
    index_bytes(tier) + planes * tier.plane_bytes()
}

fn index_bytes(tier: &Tier) -> f64 {
    tier.cubes() * TierIndex::BYTES_PER_CUBE as f64
}
