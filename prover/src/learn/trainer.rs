//! Stochastic gradient descent on the network's weights, with a running average for the search.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::estimate::sigmoid;
use super::network::{BIAS, EXTRA_ROWS, HEADS, HIDDEN, Network, ONE, Row, handicap};
use crate::bits::{fast, ones, tune};
use crate::games::{Estimate, Game, MAX_PLANES};
use crate::rules::Lead;
use crate::rules::position::Position;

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
        let side = (0..inputs + EXTRA_ROWS).map(|at| row(if at < inputs { tune!("INIT", 0.05) } else { 0.15 }));
        Trainer::resume(Vec::from_iter(side).repeat(2), 0)
    }

    pub fn resume(weights: Vec<Row<f32>>, seen: u64) -> Trainer {
        Trainer { average: weights.clone(), weights, seen }
    }

    pub fn train(&mut self, game: &dyn Game, examples: &[Example]) {
        fast!({
            self.seen += examples.len() as u64;
            let rate = tune!("RATE", 0.02) * (1.0 + self.seen as f32 / tune!("DECAY", 3e5)).powf(-0.5);
            for example in examples {
                self.step(game, example, rate.max(tune!("MINRATE", 0.002)));
            }
            let share = (examples.len() as f32 / (self.seen as f32 * tune!("AVG", 0.01)).min(1e5)).min(1.0);
            for (average, weights) in self.average.iter_mut().zip(&self.weights) {
                for (average, weight) in average.0.iter_mut().zip(weights.0) {
                    *average += share * (weight - *average);
                }
            }
        })
    }

    #[inline(always)]
    fn step(&mut self, game: &dyn Game, example: &Example, rate: f32) {
        let Example { position, need, target } = example;
        let half = self.weights.len() / 2;
        let (rows, extra) = self.weights[position.side as usize * half..][..half].as_chunks_mut::<64>();
        let mut features = [0; MAX_PLANES];
        game.features(position, *need, &mut features);

        let mut sum = extra[BIAS];
        for (rows, &plane) in rows.iter().zip(&features) {
            for bit in ones(plane) {
                add(&mut sum, &rows[bit as usize % 64], 1.0);
            }
        }
        let mut active = sum;
        for unit in &mut active.0 {
            *unit = if *unit > 0.0 { *unit } else { 0.0 };
        }
        let logit = dot(&active, &extra[HEADS[0]]) - handicap(*need, game.has_scores());
        let errors = [
            sigmoid(target.logit) - sigmoid(logit),
            tune!("COSTW", 0.1) * (target.cost - dot(&active, &extra[HEADS[1]])).clamp(-2.0, 2.0),
        ];

        let mut gradient = Row([0.0; HIDDEN]);
        for (head, error) in HEADS.into_iter().zip(errors) {
            add(&mut gradient, &extra[head], error);
            add(&mut extra[head], &active, rate * tune!("HEADR", 0.2) * error);
        }
        for (gradient, active) in gradient.0.iter_mut().zip(active.0) {
            *gradient = if active > 0.0 { *gradient } else { 0.0 };
        }
        add(&mut extra[BIAS], &gradient, rate);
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
