//! Playing a slab's steps only in the lanes that lead to a change.
//!
//! Most lanes of a large cube are settled in a few passes, and the rest in a long tail of passes
//! that each settle a handful. Those are found by taking the steps back, one lane at a time.

use super::changes::Settled;
use super::round::{Round, close, within};
use crate::engines::cube::index::Slab;
use crate::engines::cube::kernel::{Simd, VECTOR_AXES, Vector};
use crate::engines::cube::planes::{DEPTH, LOST, ViewMut, WON};
use crate::engines::cube::program::Ops;

/// The lanes that a round may settle.
#[derive(Default)]
pub struct Suspects {
    /// Those with a step or an exit that wins.
    pub winning: Vec<u32>,
    /// Those that may have lost their last hope, each with room for a child.
    pub doubtful: Vec<(u32, u32)>,
}

#[inline(always)]
fn vector(lane: u32) -> usize {
    (lane >> VECTOR_AXES) as usize
}

impl Round<'_> {
    /// Closes and returns the lanes that are settled by what is new since round `seen`, or by the
    /// exits that have made some `suspects` already.
    #[inline(always)]
    pub fn play_sparsely(
        &self,
        simd: Simd,
        slab: &Slab,
        ops: Ops,
        seen: u32,
        suspects: &mut Suspects,
        values: &mut ViewMut,
    ) -> Vec<Settled> {
        let Suspects { winning, doubtful } = suspects;
        // A step to a new loss wins, and a step to a new win may have been the last hope.
        for op in ops.list {
            let changed = self.changes.new_lanes(op, seen);
            if changed.len() == 0 {
                continue;
            }
            for back in ops.step(op).reversed(slab.axes, self.index.axes(op.other.cube as usize)) {
                for child in changed.clone().filter(|child| back.when.holds(child.lane())) {
                    let lane = back.apply(child.lane());
                    if !ops.leaf(op.filter, vector(lane)).has(lane) {
                        continue;
                    }
                    simd.prefetch(&values.at(vector(lane))[WON]);
                    simd.prefetch(&values.at(vector(lane))[LOST]);
                    if child.plane() == LOST {
                        winning.push(lane)
                    } else {
                        doubtful.push((lane, 0))
                    }
                }
            }
        }

        let has =
            |values: &mut ViewMut, plane: usize, lane| values.at(vector(lane))[plane].has(lane);
        doubtful.retain(|&(lane, _)| has(values, LOST, lane) & !has(values, WON, lane));
        for op in ops.list {
            if doubtful.is_empty() {
                break;
            }
            let step = ops.step(op);
            let settled = &self.settled.pairs()[op.other.start as usize..];
            for (lane, child) in &mut *doubtful {
                *child = step.apply(*lane);
                simd.prefetch(&settled[vector(*child)][WON]);
            }
            doubtful.retain(|&(lane, child)| {
                let is_legal = step.when.holds(lane) && ops.leaf(op.filter, vector(lane)).has(lane);
                !is_legal || settled[vector(child)][WON].has(child)
            });
        }
        doubtful.retain(|&(lane, _)| {
            !self.exits_remain || within(&values.at(vector(lane))[DEPTH..], self.depth).has(lane)
        });

        let lost = doubtful.iter().map(|&(lane, _)| (lane, LOST));
        let mut settled = Vec::new();
        for (lane, plane) in winning.iter().map(|&lane| (lane, WON)).chain(lost) {
            if !(has(values, WON, lane) && has(values, LOST, lane)) {
                let mut alone = Vector::ZERO;
                alone.set(lane);
                close(values.at(vector(lane)), alone, self.depth);
                settled.push(Settled::new(slab.first + lane, plane));
            }
        }
        settled
    }
}
