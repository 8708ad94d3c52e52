//! The size of a table, from a sample of its slabs.

use std::cell::LazyCell;

use kalmar_bitboards::Rules;
use kalmar_bitboards::internal::{Cube, Cubes, Layout, Random, places_in_play};
use rand::{RngExt, SeedableRng};

use super::TierSize;
use crate::kernel::{Selection, Terminals};
use crate::solve::cube::CubeGame;

/// How many slabs are sampled, and the most axes that each has.
const SAMPLES: usize = 24;
const SAMPLE_AXES: u32 = 16;
/// A tier with more layouts is not listed just to draw some.
const MAX_LISTED: f64 = 2e4;
/// Its layouts then come from random games of so many plies in all.
const PLAYED_PLIES: usize = 120;
/// A sample may well miss every stored lane where their share is less than this.
const MIN_SHARE: f64 = 1.0 / 128.0;

impl CubeGame {
    /// About what share of all lanes take room in the table. The rules tell the others, or they
    /// are alike from cube to cube.
    pub(super) fn stored_share(&self, rules: &Rules) -> f64 {
        *self.stored_share.get_or_init(|| {
            let mut random = Random::seed_from_u64(0);
            let cubes = self.cubes();
            let in_play = LazyCell::new(|| {
                places_in_play(rules, cubes, PLAYED_PLIES, &mut Random::seed_from_u64(1))
                    .unwrap_or_default()
            });
            let mut shares = Vec::new();
            for same in self.sampled_tiers().chunk_by(|a, b| a == b) {
                let tier = same[0];
                let numbers = Vec::from_iter(same.iter().map(|_| random.random()));
                let mut layouts = cubes.some_layouts(tier, &numbers, MAX_LISTED);
                if layouts.is_empty() {
                    let played = in_play.iter().rev().filter(|place| place.tier == tier);
                    layouts.extend(played.take(same.len()).map(|place| place.layout));
                }
                shares.extend(
                    layouts.iter().filter_map(|&it| share_in(cubes, tier, it, &mut random)),
                );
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

/// The share of a random slab of a layout that is in play, and has no move that wins at once.
fn share_in(cubes: &dyn Cubes, tier: usize, layout: Layout, random: &mut Random) -> Option<f64> {
    let axes = cubes.axes(layout).min(SAMPLE_AXES);
    let first = random.random_range(0..1 << cubes.axes(layout)) >> axes << axes;
    let (mut cube, mut terminals) = (Cube::default(), Terminals::default());
    cube.describe_wins(cubes, tier, layout, first, axes).ok()?;
    terminals.find_finished(&cube, cubes.lanes(layout), false);
    for &(when, filter) in &cube.wins {
        Selection::new(&cube, when, filter).add_to(&mut terminals.all);
    }
    let open: u64 = terminals.all.iter().map(|&closed| (!closed).count()).sum();
    Some(open as f64 / f64::from(axes).exp2())
}
