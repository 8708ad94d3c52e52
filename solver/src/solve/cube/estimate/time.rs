//! The time of a solve in memory, as fitted to thirty rules files and built-in games on a Zen 5.

use super::{LIKELY_DEPTH, TierSize};
use crate::solve::Solver;
use crate::solve::cube::CubeGame;

/// The seconds that any solve takes.
const START: f64 = 0.007;
/// What describing a slab takes, as a share of the compiler's own figure.
const DESCRIBING: f64 = 0.5;
/// The seconds that a thread takes to pull one plane of a vector through a step, and to write one.
const PULL: f64 = 12e-9;
const WRITE: f64 = 62e-9;
/// The seconds of all the passes of a tier with cycles, for each step: of a vector, and of a slab.
const PASSES_WITH_DEPTHS: [f64; 2] = [380e-9, 150e-9];
const PASSES_WITHOUT: [f64; 2] = [100e-9, 75e-9];

impl CubeGame {
    pub(super) fn seconds(&self, solver: &Solver) -> f64 {
        let cost = self.layout_cost();
        let planes = self.planes(solver, LIKELY_DEPTH);
        let views = if solver.census { self.cubes().views() as f64 } else { 0.0 };
        let spreads = solver.census && !self.cubes().all_arise();
        let [of_vector, of_slab] = if solver.depths { PASSES_WITH_DEPTHS } else { PASSES_WITHOUT };
        let of_tier = |number: usize| {
            let tier = &self.tiers[number];
            let spreadings = u8::from(tier.cyclic) + u8::from(!self.children[number].is_empty());
            let descriptions = 1.0 + if spreads { spreadings.into() } else { 0.0 };
            let census = if spreads { views * PULL } else { 0.0 };
            let of_step = match tier.cyclic {
                true => tier.vectors() * (census + of_vector) + tier.slabs() * of_slab,
                false => tier.vectors() * (census + planes[number] * PULL),
            };
            let written = if tier.half_move { 0.0 } else { planes[number] + views };
            tier.slabs() * descriptions * DESCRIBING * cost.seconds
                + cost.steps * of_step
                + tier.vectors() * written * WRITE
        };
        let work: f64 = (self.first..self.tiers.len()).map(of_tier).sum();
        START + work / rayon::current_num_threads() as f64
    }
}
