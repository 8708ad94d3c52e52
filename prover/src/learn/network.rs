//! An efficiently updatable network (NNUE) with one hidden layer, in 16-bit integers.
//!
//! ```text
//! a row for each side, plane and bit ──sum──► HIDDEN ──leaky ReLU──► logit, cost
//! ```

use super::estimate::POINTS;
use crate::bits::{fast, ones};
use crate::games::{Child, Estimate, Features, Game, MAX_PLANES};
use crate::rules::Lead;
use crate::rules::position::Position;

pub const HIDDEN: usize = 64;
/// The integer that stands for 1.
pub const ONE: f32 = 256.0;
/// The slope of a unit below zero. Without one, units die while the targets move.
pub const LEAK: f32 = 1.0 / (1 << LEAK_SHIFT) as f32;
const LEAK_SHIFT: u32 = 4;

/// The rows of one side to move that follow those of its planes.
pub const BIAS: usize = 0;
pub const HEADS: [usize; 2] = [1, 2];
pub const EXTRA_ROWS: usize = 3;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<T>(pub [T; HIDDEN]);

pub struct Network {
    /// Those for `x` to move, and then those for `o`.
    pub rows: Vec<Row<i16>>,
}

/// The part of a logit that comes from the lead that is needed, which the network does not see.
pub fn handicap(need: Lead, has_scores: bool) -> f32 {
    if has_scores { (need as f32 - 0.5) / POINTS } else { 0.0 }
}

impl Network {
    /// Gives the children their estimates, where the parent needs `need`. It stops at a child that
    /// is seen to be lost, and keeps only that.
    pub fn estimate(&self, game: &dyn Game, parent: &Position, need: Lead, children: &mut [Child]) -> Option<Child> {
        fast!({
            let (planes, has_scores, need) = (game.planes(), game.has_scores(), 1 - need);
            let side = !parent.side;
            let rows = &self.rows[side as usize * self.rows.len() / 2..][..self.rows.len() / 2];
            let (rows, extra) = rows.as_chunks::<64>();

            let (mut before, mut after): (Features, Features) = ([0; MAX_PLANES], [0; MAX_PLANES]);
            let mut base = extra[BIAS];
            game.features(&Position { side, ..*parent }, need, &mut before);
            for (rows, &plane) in rows.iter().zip(&before[..planes]) {
                for bit in ones(plane) {
                    add(&mut base, &rows[bit as usize % 64], 1);
                }
            }
            for child in children {
                if let Some(lead) = game.features(&child.position, need, &mut after) {
                    child.estimate = Estimate::settled(lead, need, has_scores);
                    if lead < need && !has_scores {
                        return Some(*child);
                    }
                    continue;
                }
                let mut sum = base;
                for ((rows, &before), &after) in rows.iter().zip(&before).zip(&after) {
                    for bit in ones(before ^ after) {
                        add(&mut sum, &rows[bit as usize % 64], 2 * (after >> bit & 1) as i16 - 1);
                    }
                }
                let logit = output(&sum, &extra[HEADS[0]]) - handicap(need, has_scores);
                child.estimate = Estimate { logit, cost: output(&sum, &extra[HEADS[1]]).max(0.0) };
            }
            None
        })
    }
}

#[inline(always)]
fn add(sum: &mut Row<i16>, row: &Row<i16>, sign: i16) {
    for (sum, weight) in sum.0.iter_mut().zip(row.0) {
        *sum = sum.wrapping_add(weight.wrapping_mul(sign));
    }
}

#[inline(always)]
fn output(sum: &Row<i16>, head: &Row<i16>) -> f32 {
    let mut total = 0i32;
    for (&sum, &weight) in sum.0.iter().zip(&head.0) {
        total = total.wrapping_add(i32::from(sum.max(sum >> LEAK_SHIFT)) * i32::from(weight));
    }
    total as f32 / (ONE * ONE)
}
