//! The size of a table, from a sample of its slabs.

use kalmar_bitboards::internal::{Cubes, Layout, Random};
use rand::{RngExt, SeedableRng};

use super::TierSize;
use crate::kernel::Simd;
use crate::solve::cube::CubeGame;
use crate::table::cubes::{Codec, MIN_GROUPED_AXES, Shape, bytes_of};

/// How many slabs are sampled, and the most axes that each has.
const SAMPLES: usize = 24;
const SAMPLE_AXES: u32 = 16;
/// A tier with more layouts is not listed just to draw some.
const MAX_LISTED: f64 = 2e4;
/// A sample may well miss every stored lane where their share is less than this.
const MIN_SHARE: f64 = 1.0 / 128.0;

impl CubeGame<'_> {
    /// About what share of all lanes the table stores. The rules tell the others.
    pub(super) fn stored_share(&self) -> f64 {
        *self.stored_share.get_or_init(|| {
            let mut random = Random::seed_from_u64(0);
            let cubes = self.cubes();
            let mut shares = Vec::new();
            for same in self.sampled_tiers().chunk_by(|a, b| a == b) {
                let tier = same[0];
                if self.tiers[tier].sizes.iter().all(|size| size.0 < MIN_GROUPED_AXES) {
                    shares.extend(same.iter().map(|_| 1.0));
                    continue;
                }
                let numbers = Vec::from_iter(same.iter().map(|_| random.random()));
                let layouts = cubes.some_layouts(tier, &numbers, MAX_LISTED).into_iter();
                shares.extend(layouts.filter_map(|it| share_in(cubes, tier, it, &mut random)));
            }
            match shares.len() {
                0 => cubes.share_of_positions(),
                count => MIN_SHARE.max(shares.iter().sum::<f64>() / count as f64),
            }
        })
    }

    /// The tiers of some lanes that are evenly spaced over the table, in order.
    fn sampled_tiers(&self) -> Vec<usize> {
        let stored = (self.first..self.tiers.len()).filter(|&tier| !self.tiers[tier].half_move);
        let total: f64 = stored.clone().map(|tier| self.tiers[tier].lanes()).sum();
        let mut sampled = Vec::new();
        let mut so_far = 0.0;
        for tier in stored {
            so_far += self.tiers[tier].lanes();
            sampled.resize((so_far / total * SAMPLES as f64).round() as usize, tier);
        }
        sampled
    }
}

/// The stored share of a random slab of a layout.
fn share_in(cubes: &dyn Cubes, tier: usize, layout: Layout, random: &mut Random) -> Option<f64> {
    let axes = cubes.axes(layout).min(SAMPLE_AXES);
    let first = random.random_range(0..1 << cubes.axes(layout)) >> axes << axes;
    let shape = Shape::new(cubes, vec![layout], first, bytes_of(axes))?;
    Some(Codec::new(cubes, Simd::chosen().ok()?, tier, shape).stored_share())
}
