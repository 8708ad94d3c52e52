//! Playing a slab's steps only in the lanes that lead to a change.
//!
//! Most lanes of a large cube are settled in a few passes, and the rest in a long tail of passes
//! that each settle a handful. Those are found by taking the steps back, one lane at a time.

use kalmar_bitboards::internal::Cube;

use super::changes::Settled;
use super::round::{Round, close};
use crate::engines::cube::index::Slab;
use crate::engines::cube::kernel::{Simd, VECTOR_AXES, Vector};
use crate::engines::cube::planes::{LOST, ViewMut, WON};
use crate::engines::cube::program::Op;

impl Round<'_> {
    /// Closes and returns the lanes that are settled by what is new since round `seen`.
    /// No exit may be due.
    #[inline(always)]
    pub fn play_sparsely(
        &self,
        simd: Simd,
        slab: &Slab,
        cube: &mut Cube,
        ops: &[Op],
        seen: u32,
        values: &mut ViewMut,
    ) -> Vec<Settled> {
        let vector = |lane: u32| (lane >> VECTOR_AXES) as usize;
        self.job.describe(self.index, slab, cube);
        cube.steps.retain(|step| !step.leaves_tier);

        // A step to a new loss wins, and a step to a new win may have been the last hope.
        let mut winning = Vec::new();
        let mut doubtful = Vec::new();
        for (step, op) in cube.steps.iter().zip(ops) {
            let mut changed = self.changes.new_lanes(op, seen).peekable();
            if changed.peek().is_none() {
                continue;
            }
            for back in step.reversed(slab.axes, self.index.axes(op.other.cube as usize)) {
                for child in changed.clone() {
                    if back.when.holds(child.lane()) {
                        let lane = back.apply(child.lane());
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
        }

        let has =
            |values: &mut ViewMut, plane: usize, lane| values.at(vector(lane))[plane].has(lane);
        doubtful.retain(|&(lane, _)| has(values, LOST, lane) & !has(values, WON, lane));
        for (step, op) in cube.steps.iter().zip(ops) {
            let settled = &self.settled.pairs()[op.other.start as usize..];
            for (lane, child) in &mut doubtful {
                *child = step.apply(*lane);
                simd.prefetch(&settled[vector(*child)][WON]);
            }
            doubtful.retain(|&(lane, child)| {
                !step.when.holds(lane) || settled[vector(child)][WON].has(child)
            });
        }

        let lost = doubtful.into_iter().map(|(lane, _)| (lane, LOST));
        let mut settled = Vec::new();
        for (lane, plane) in winning.into_iter().map(|lane| (lane, WON)).chain(lost) {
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
