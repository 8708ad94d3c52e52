//! Playing a slab's steps only in the lanes that lead to a change.
//!
//! Most lanes of a large cube are settled in a few passes, and the rest in a long tail of passes
//! that each settle a handful. Those are found by taking the steps back, one lane at a time.

use super::changes::{Change, Settled};
use super::round::{Round, Updates, close, within};
use crate::solve::cube::index::Slab;
use crate::solve::cube::kernel::{Simd, VECTOR_AXES, Vector};
use crate::solve::cube::planes::{DEPTH, LOST, ViewMut, WON, Window};
use crate::solve::cube::program::Ops;

/// The candidate parents of what has changed: the lanes that a round may settle.
#[derive(Default)]
pub struct Candidates {
    /// The lanes with a step or an exit that wins.
    pub winning: Vec<u32>,
    /// The lanes that may have lost their last safe step, each with scratch for a child's lane.
    pub losing: Vec<(u32, u32)>,
}

#[inline(always)]
fn vector(lane: u32) -> usize {
    (lane >> VECTOR_AXES) as usize
}

#[inline(always)]
fn has(values: &mut ViewMut, plane: usize, lane: u32) -> bool {
    values.at(vector(lane))[plane].has(lane)
}

impl Candidates {
    /// Keeps only the losing candidates that have no safe step among `ops`.
    #[inline(always)]
    pub fn confirm_losses(&mut self, simd: Simd, ops: Ops, settled: Window) {
        for op in ops.list {
            if self.losing.is_empty() {
                break;
            }
            let step = ops.step(op);
            let settled = settled.from(op.other.start);
            for (lane, child) in &mut self.losing {
                *child = step.apply(*lane);
                simd.prefetch(&settled.at(vector(*child))[WON]);
            }
            self.losing.retain(|&(lane, child)| {
                let is_legal = step.when.holds(lane) && ops.leaf(op.filter, vector(lane)).has(lane);
                !is_legal || settled.at(vector(child))[WON].has(child)
            });
        }
    }
}

impl Round<'_> {
    /// Adds the lanes that lead to what is new since round `seen` to the `candidates`.
    #[inline(always)]
    pub fn find_candidates(
        &self,
        simd: Simd,
        slab: &Slab,
        ops: Ops,
        seen: u32,
        candidates: &mut Candidates,
        values: &mut ViewMut,
    ) {
        let Candidates { winning, losing } = candidates;
        // A step to a new loss wins, and a step to a new win may have been the last safe one.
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
                    if child.plane() == LOST { winning.push(lane) } else { losing.push((lane, 0)) }
                }
            }
        }
        losing.retain(|&(lane, _)| has(values, LOST, lane) & !has(values, WON, lane));
    }

    /// Closes the candidates that are left once the losses are confirmed against all steps.
    #[inline(always)]
    pub fn conclude_sparsely(
        &self,
        slab: Slab,
        Candidates { winning, losing }: &Candidates,
        values: &mut ViewMut,
        updates: &mut Updates,
    ) {
        let lost = losing.iter().map(|&(lane, _)| (lane, LOST));
        let mut settled = Vec::new();
        for (lane, plane) in winning.iter().map(|&lane| (lane, WON)).chain(lost) {
            let is_closed = has(values, WON, lane) && has(values, LOST, lane);
            let depths = &values.at(vector(lane))[DEPTH..];
            let has_deeper_exit = || {
                plane == LOST
                    && self.pass.exits_remain
                    && !within(depths, self.pass.depth).has(lane)
            };
            if !is_closed && !has_deeper_exit() {
                let mut alone = Vector::ZERO;
                alone.set(lane);
                close(values.at(vector(lane)), alone, self.pass.depth);
                settled.push(Settled::new(slab.first + lane, plane));
            }
        }
        updates.changes.extend(Change::of_lanes(slab, settled));
    }
}
