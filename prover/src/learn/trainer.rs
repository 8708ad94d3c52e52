//! Stochastic gradient descent on the network's weights, with a running average for the search.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::estimate::sigmoid;
use super::network::{BIAS, EXTRA_ROWS, HEADS, HIDDEN, LEAK, Network, ONE, Row, handicap};
use crate::bits::{fast, ones};
use crate::games::{Estimate, Game, MAX_PLANES};
use crate::rules::Lead;
use crate::rules::position::Position;

/// The learning rate falls with the square root of the examples, from about this many on.
const DECAY_EXAMPLES: f32 = 6e5;
const FIRST_RATE: f32 = 0.025;
const MIN_RATE: f32 = 0.002;
/// The rates of the output weights and of the tied rows, as multiples of that.
const HEAD_RATE: f32 = 0.2;
const TIED_RATE: f32 = 2.5;
/// Beyond this squared distance of the planes' counts from their means, the tied rate is cut, as
/// in normalised least mean squares.
const TIED_SPREAD: f32 = 40.0;
/// The weight of an error in the cost, where one in the chance of winning has 1.
const COST_WEIGHT: f32 = 0.1;
/// A unit's sum is pulled back from beyond this, since the search's integers end at 128.
const MAX_SUM: f32 = 24.0;
const PULL: f32 = 0.02;
/// The average is over this share of all examples so far, and at most so many.
const AVERAGED_SHARE: f32 = 0.01;
const MAX_AVERAGED: f32 = 1e5;

pub struct Example {
    pub position: Position,
    pub need: Lead,
    pub target: Estimate,
}

pub struct Trainer {
    weights: Vec<Row<f32>>,
    pub average: Vec<Row<f32>>,
    /// How many examples it has seen.
    pub seen: u64,
}

impl Trainer {
    pub fn new(game: &dyn Game) -> Trainer {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let inputs = 64 * game.planes();
        let mut row = |range: f32| Row(std::array::from_fn(|_| random.random_range(-range..range)));
        let side = (0..inputs + EXTRA_ROWS).map(|at| row(if at < inputs { 0.04 } else { 0.15 }));
        Trainer::resume(Vec::from_iter(side).repeat(2), 0)
    }

    pub fn resume(weights: Vec<Row<f32>>, seen: u64) -> Trainer {
        Trainer { average: weights.clone(), weights, seen }
    }

    pub fn train(&mut self, game: &dyn Game, examples: &[Example]) {
        fast!({
            self.seen += examples.len() as u64;
            let rate = FIRST_RATE * (1.0 + self.seen as f32 / DECAY_EXAMPLES).powf(-0.5);
            let mut tied = Tied::new(game, examples);
            for example in examples {
                self.step(game, example, &mut tied, rate.max(MIN_RATE));
            }
            tied.fold_into(&mut self.weights);
            let share = (examples.len() as f32
                / (self.seen as f32 * AVERAGED_SHARE).min(MAX_AVERAGED))
            .min(1.0);
            for (average, weights) in self.average.iter_mut().zip(&self.weights) {
                for (average, weight) in average.0.iter_mut().zip(weights.0) {
                    *average += share * (weight - *average);
                }
            }
        })
    }

    #[inline(always)]
    fn step(&mut self, game: &dyn Game, example: &Example, tied: &mut Tied, rate: f32) {
        let Example { position, need, target } = example;
        let half = self.weights.len() / 2;
        let (rows, extra) =
            self.weights[position.side as usize * half..][..half].as_chunks_mut::<64>();
        let mut features = [0; MAX_PLANES];
        game.features(position, *need, &mut features);

        let mut sum = extra[BIAS];
        for (rows, &plane) in rows.iter().zip(&features) {
            for bit in ones(plane) {
                add(&mut sum, &rows[bit as usize % 64], 1.0);
            }
        }
        let tied = tied.0[position.side].iter_mut().zip(features);
        let mut tied = tied.map(|((row, mean), plane)| (row, plane.count_ones() as f32 - *mean));
        let tied: [_; MAX_PLANES] = std::array::from_fn(|_| tied.next());
        let mut spread = 0.0;
        for (row, excess) in tied.iter().map_while(Option::as_ref) {
            add(&mut sum, row, *excess);
            spread += excess * excess;
        }
        let mut active = sum;
        for unit in &mut active.0 {
            *unit = if *unit > 0.0 { *unit } else { LEAK * *unit };
        }
        let logit = dot(&active, &extra[HEADS[0]]) - handicap(*need, game.has_scores());
        let errors = [
            sigmoid(target.logit) - sigmoid(logit),
            COST_WEIGHT * (target.cost - dot(&active, &extra[HEADS[1]])).clamp(-2.0, 2.0),
        ];

        let mut gradient = Row([0.0; HIDDEN]);
        for (head, error) in HEADS.into_iter().zip(errors) {
            add(&mut gradient, &extra[head], error);
            add(&mut extra[head], &active, rate * HEAD_RATE * error);
        }
        for (gradient, sum) in gradient.0.iter_mut().zip(sum.0) {
            let excess = sum - sum.clamp(-MAX_SUM, MAX_SUM);
            *gradient = if sum > 0.0 { *gradient } else { LEAK * *gradient } - PULL * excess;
        }
        add(&mut extra[BIAS], &gradient, rate);
        for (row, excess) in tied.into_iter().map_while(|it| it) {
            add(row, &gradient, rate * TIED_RATE * excess / (1.0 + spread / TIED_SPREAD));
        }
        for (rows, &plane) in rows.iter_mut().zip(&features) {
            for bit in ones(plane) {
                add(&mut rows[bit as usize % 64], &gradient, rate);
            }
        }
    }

    pub fn network(&self) -> Network {
        // Adding this leaves the nearest integer in the low bits, which vectorises where a cast does not.
        const ROUNDING: f32 = (3 << 22) as f32;
        fast!({
            let mut rows = vec![Row([0; HIDDEN]); self.average.len()];
            for (row, average) in rows.iter_mut().zip(&self.average) {
                for (weight, average) in row.0.iter_mut().zip(average.0) {
                    *weight = (average * ONE + ROUNDING).to_bits() as i16;
                }
            }
            Network { rows }
        })
    }
}

/// For each side to move and each plane, a row that all its bits share for the length of a batch,
/// and the mean number of those bits. So what one cell teaches holds for the others too.
struct Tied([Vec<(Row<f32>, f32)>; 2]);

impl Tied {
    #[inline(always)]
    fn new(game: &dyn Game, examples: &[Example]) -> Tied {
        let mut planes = vec![(Row([0.0; HIDDEN]), 0.0); game.planes()];
        let (sample, mut features) = (&examples[..examples.len().min(64)], [0; MAX_PLANES]);
        for Example { position, need, .. } in sample {
            game.features(position, *need, &mut features);
            for ((_, mean), plane) in planes.iter_mut().zip(features) {
                *mean += plane.count_ones() as f32 / sample.len() as f32;
            }
        }
        Tied([planes.clone(), planes])
    }

    #[inline(always)]
    fn fold_into(self, weights: &mut [Row<f32>]) {
        for (planes, weights) in self.0.iter().zip(weights.chunks_mut(weights.len() / 2)) {
            let (rows, extra) = weights.as_chunks_mut::<64>();
            for ((shared, mean), rows) in planes.iter().zip(rows) {
                add(&mut extra[BIAS], shared, -mean);
                for row in rows {
                    add(row, shared, 1.0);
                }
            }
        }
    }
}

#[inline(always)]
fn add(sum: &mut Row<f32>, row: &Row<f32>, factor: f32) {
    for (sum, weight) in sum.0.iter_mut().zip(row.0) {
        *sum += factor * weight;
    }
}

#[inline(always)]
fn dot(a: &Row<f32>, b: &Row<f32>) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.0.as_chunks::<8>().0.iter().zip(b.0.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum()
}
