//! Playing a slab's steps in all its lanes.

use super::round::{Query, Round, SAFE, WINNING};
use crate::kernel::{Scratch, Simd, Vector};
use crate::solve::cube::planes::{LOST, Pair, WON, Window};
use crate::solve::cube::program::{Op, Ops, Transform};

impl Round<'_> {
    /// Adds to what was `found` the lanes that win by a new loss and, if asked, those that are safe.
    pub fn play_densely(
        &self,
        scratch: &mut Scratch,
        ops: Ops,
        settled: Window,
        query: Query,
        found: &mut [Pair],
    ) {
        let played = self.play_small(scratch, ops, settled, query, found);
        if played == ops.list.len() || query.planes().is_empty() {
            return;
        }
        let ops = ops.skip(played);
        self.job.simd.run(
            #[inline(always)]
            |simd| self.play_densely_on(simd, scratch, ops, settled, query, found),
        );
    }

    #[inline(always)]
    fn play_densely_on(
        &self,
        simd: Simd,
        scratch: &mut Scratch,
        ops: Ops,
        settled: Window,
        Query { seen, may_lose, step_wins, .. }: Query,
        found: &mut [Pair],
    ) {
        let may_win = |op: &Op| step_wins && self.changes.has_new(op.other.cube, LOST, seen);
        for op in ops.list {
            let planes = usize::from(!may_lose)..1 + usize::from(may_win(op));
            if !planes.is_empty() {
                ops.prefetch(simd, op);
                let cube = self.index.extent(op.other.cube as usize);
                settled.only(planes).expect(simd, scratch, cube);
            }
        }
        for op in ops.list {
            let source = |planes| settled.only(planes).from(op.other.start);
            let transform = ops.transform(op);
            let filter = transform.filter;
            let (plane, result, invert) =
                match (may_win(op), may_lose && is_in_doubt(found, transform)) {
                    (false, false) => continue,
                    (true, false) => (LOST, WINNING, Vector::ZERO),
                    (false, true) => (WON, SAFE, Vector::ONES),
                    (true, true) => {
                        ops.pull(op, source(0..2)).run(
                            simd,
                            scratch,
                            #[inline(always)]
                            |child| {
                                let legal = child.legal & ops.leaf(filter, child.vector);
                                found[child.vector][WINNING] |= legal & child.plane(LOST);
                                found[child.vector][SAFE] |= legal & !child.plane(WON);
                            },
                        );
                        continue;
                    }
                };
            ops.pull(op, source(plane..plane + 1)).run(
                simd,
                scratch,
                #[inline(always)]
                |child| {
                    let legal = child.legal & ops.leaf(filter, child.vector);
                    found[child.vector][result] |= legal & (child.plane(0) ^ invert);
                },
            );
        }
    }
}

/// Whether an op may be legal in a lane that has yet to find a step that wins or is safe.
#[inline(always)]
fn is_in_doubt(found: &[Pair], transform: &Transform) -> bool {
    let mask = transform.mask();
    for (vector, found) in found.iter().enumerate() {
        if (mask.lanes(vector) & !(found[WINNING] | found[SAFE])).any() {
            return true;
        }
    }
    false
}
