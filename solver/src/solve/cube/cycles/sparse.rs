//! Playing a slab's steps only in the lanes that lead to a change.
//!
//! Most lanes of a large cube are settled in a few passes, and the rest in a long tail of passes
//! that each settle a handful. Those are found by taking the steps back, one lane at a time.

use super::changes::{Change, Settled};
use super::round::{Frontier, Round, close, within};
use crate::solve::cube::index::Slab;
use crate::solve::cube::kernel::{Simd, VECTOR_AXES, Vector};
use crate::solve::cube::planes::{DEPTH, LOST, ViewMut, WON, Window};
use crate::solve::cube::program::Ops;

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

#[inline(always)]
fn has(values: &mut ViewMut, plane: usize, lane: u32) -> bool {
    values.at(vector(lane))[plane].has(lane)
}

impl Suspects {
    /// Lets go of the doubtful lanes that have a safe step among `ops`.
    #[inline(always)]
    pub fn acquit(&mut self, simd: Simd, ops: Ops, settled: Window) {
        for op in ops.list {
            if self.doubtful.is_empty() {
                break;
            }
            let step = ops.step(op);
            let settled = settled.from(op.other.start);
            for (lane, child) in &mut self.doubtful {
                *child = step.apply(*lane);
                simd.prefetch(&settled.at(vector(*child))[WON]);
            }
            self.doubtful.retain(|&(lane, child)| {
                let is_legal = step.when.holds(lane) && ops.leaf(op.filter, vector(lane)).has(lane);
                !is_legal || settled.at(vector(child))[WON].has(child)
            });
        }
    }
}

impl Round<'_> {
    /// Adds the lanes that lead to what is new since round `seen` to the `suspects` of the exits.
    #[inline(always)]
    pub fn find_suspects(
        &self,
        simd: Simd,
        slab: &Slab,
        ops: Ops,
        seen: u32,
        suspects: &mut Suspects,
        values: &mut ViewMut,
    ) {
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
        doubtful.retain(|&(lane, _)| has(values, LOST, lane) & !has(values, WON, lane));
    }

    /// Closes the suspects that are left once all steps have had their say.
    #[inline(always)]
    pub fn conclude_sparsely(
        &self,
        slab: Slab,
        Suspects { winning, doubtful }: &Suspects,
        values: &mut ViewMut,
        frontier: &mut Frontier,
    ) {
        let lost = doubtful.iter().map(|&(lane, _)| (lane, LOST));
        let mut settled = Vec::new();
        for (lane, plane) in winning.iter().map(|&lane| (lane, WON)).chain(lost) {
            let is_closed = has(values, WON, lane) && has(values, LOST, lane);
            let depths = &values.at(vector(lane))[DEPTH..];
            let holds_out =
                || plane == LOST && self.exits_remain && !within(depths, self.depth).has(lane);
            if !is_closed && !holds_out() {
                let mut alone = Vector::ZERO;
                alone.set(lane);
                close(values.at(vector(lane)), alone, self.depth);
                settled.push(Settled::new(slab.first + lane, plane));
            }
        }
        frontier.changes.extend(Change::of_lanes(slab, settled));
    }
}
