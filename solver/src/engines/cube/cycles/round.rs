//! One look at the slabs of a span: which need it, and which of their lanes it settles.

use super::changes::{Change, Changes};
use super::due::{Due, find_due};
use super::sparse::Suspects;
use crate::engines::cube::Job;
use crate::engines::cube::index::{Span, TierIndex};
use crate::engines::cube::kernel::{Simd, VECTOR_AXES, Vector};
use crate::engines::cube::planes::{DEPTH, LOST, Pair, Planes, ViewMut, WON};
use crate::engines::cube::program::Kept;
use crate::engines::cube::worker::{Flow, Worker};

/// What a slab's steps find, for each vector: the lanes with a step that wins, and the lanes that
/// are safe, having a step that does not lose.
pub const WINNING: usize = 0;
pub const SAFE: usize = 1;

/// What a span keeps from pass to pass.
pub struct SpanState {
    /// Its compiled steps, if there is memory for them.
    kept: Option<Kept>,
    /// For each slab, the round in which it was last looked at, or `None` once nothing is open.
    seen: Vec<Option<u32>>,
    /// For each slab, the next depth that the best exit of an open lane may have.
    next_due: Vec<u32>,
}

/// What a round has settled in one span.
#[derive(Default)]
pub struct Frontier {
    pub changes: Vec<Change>,
    /// The won and lost lanes of the changes that do not list them.
    fresh: Vec<Pair>,
}

/// What every slab sees in one round: a pass, or without depths a part of one.
pub struct Round<'a> {
    pub job: &'a Job<'a>,
    pub index: &'a TierIndex,
    pub settled: &'a Planes,
    pub changes: &'a Changes,
    pub number: u32,
    pub depth: u32,
    /// Whether some exit may be this deep or deeper.
    pub exits_remain: bool,
}

impl SpanState {
    pub fn new(span: &Span, kept: Option<Kept>) -> SpanState {
        SpanState {
            kept,
            seen: vec![Some(0); span.cubes.len()],
            next_due: vec![1; span.cubes.len()],
        }
    }
}

impl Frontier {
    /// Moves them to the span's settled lanes.
    pub fn commit(&mut self, settled: &mut [Pair]) {
        let mut fresh = self.fresh.drain(..);
        for Change { slab, lanes, .. } in self.changes.drain(..) {
            let settled = slab.part(settled);
            let Some(lanes) = lanes else {
                for (old, new) in settled.iter_mut().zip(&mut fresh) {
                    *old = [old[WON] | new[WON], old[LOST] | new[LOST]];
                }
                continue;
            };
            for new in lanes {
                let vector = ((new.lane() - slab.first) >> VECTOR_AXES) as usize;
                settled[vector][new.plane()].set(new.lane());
            }
        }
    }
}

impl Round<'_> {
    /// Closes the lanes of a span that this round settles, and notes them in `frontier`.
    #[inline(always)]
    pub fn visit(
        &self,
        simd: Simd,
        worker: &mut Worker,
        span: &Span,
        state: &mut SpanState,
        mut values: ViewMut,
        frontier: &mut Frontier,
    ) {
        let mut suspects = Suspects::default();
        for (number, slab) in self.index.slabs(span).enumerate() {
            let Some(seen) = state.seen[number] else { continue };
            state.seen[number] = Some(self.number);
            let values = &mut values.of(&slab);
            let ops = match &state.kept {
                Some(kept) => kept.program.slab(number),
                None => {
                    worker.describe(self.job, self.index, &slab);
                    worker.compile_alone(simd, self.index, self.index, Flow::Back);
                    worker.compiler.program.slab(0)
                }
            };
            suspects.winning.clear();
            suspects.doubtful.clear();
            let mut due = Due::default();
            if self.exits_remain && state.next_due[number] <= self.depth {
                (due, state.next_due[number]) =
                    find_due(values, slab.vectors.len(), self.depth, &mut suspects);
            }
            // A lane can only become won through a new loss, and lost through a new win.
            let new = self.changes.new_planes(ops.list, seen);
            let may_lose = seen == 0 || new[WON] || due.planes[LOST];
            if !may_lose && !new[LOST] && !due.planes[WON] {
                continue;
            }
            if seen > 0 && !due.are_many && self.changes.are_few(ops.list, seen, slab.vectors.len())
            {
                let lanes = self.play_sparsely(simd, &slab, ops, seen, &mut suspects, values);
                frontier.changes.extend(Change::of_lanes(slab, lanes));
                continue;
            }
            worker.buffer.clear();
            for verdicts in values.each() {
                // Only an open lane whose best exit loses has to find a safe step.
                worker.buffer.push([Vector::ZERO, verdicts[WON] | !verdicts[LOST]]);
            }
            let found = &mut worker.buffer[..];
            self.play_densely(simd, &mut worker.scratch, ops, seen, may_lose, found);
            let [won, lost, open] =
                self.settle(values, found, seen == 0 || due.planes[WON], may_lose);
            if !open {
                state.seen[number] = None;
            }
            if won || lost {
                let lanes = self.changes.list(&slab, found);
                if lanes.is_none() {
                    frontier.fresh.reserve_exact(span.vectors.len() - frontier.fresh.len());
                    frontier.fresh.extend(&worker.buffer);
                }
                frontier.changes.push(Change { slab, planes: [won, lost], lanes });
            }
        }
    }

    /// Turns what the steps have `found` into the newly won and lost lanes, and closes those.
    /// Unless an `exit_wins` at this depth, only steps can win.
    /// Returns whether any lane is newly won, is newly lost, and is still open.
    #[inline(always)]
    fn settle(
        &self,
        values: &mut ViewMut,
        found: &mut [Pair],
        exit_wins: bool,
        may_lose: bool,
    ) -> [bool; 3] {
        let mut any = [Vector::ZERO; 3];
        for (verdicts, found) in values.each().zip(found) {
            let open = !(verdicts[WON] & verdicts[LOST]);
            let mut won = open & verdicts[WON] & Vector::splat(exit_wins);
            let mut lost = open & !found[SAFE] & verdicts[LOST] & Vector::splat(may_lose);
            // The depths are in other cache lines, so they are read only when they matter.
            if self.exits_remain && (won | lost).any() {
                let due = within(&verdicts[DEPTH..], self.depth);
                won &= due;
                lost &= due;
            }
            won |= open & found[WINNING];
            if (won | lost).any() {
                close(verdicts, won | lost, self.depth);
            }
            *found = [won, lost];
            any = [any[0] | won, any[1] | lost, any[2] | open & !won & !lost];
        }
        [any[0].any(), any[1].any(), any[2].any()]
    }
}

/// Closes some lanes at a depth.
#[inline(always)]
pub fn close(verdicts: &mut [Vector], lanes: Vector, depth: u32) {
    verdicts[WON] |= lanes;
    verdicts[LOST] |= lanes;
    for (place, bit) in verdicts[DEPTH..].iter_mut().enumerate() {
        *bit = lanes.select(Vector::splat(depth >> place & 1 == 1), *bit);
    }
}

/// The lanes whose depth is at most `most`.
#[inline(always)]
pub fn within(depths: &[Vector], most: u32) -> Vector {
    let mut within = Vector::ONES;
    for (place, &bit) in depths.iter().enumerate() {
        within = if most >> place & 1 == 1 { within | !bit } else { within & !bit };
    }
    within
}
