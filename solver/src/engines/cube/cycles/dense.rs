//! Playing a slab's steps in all its lanes.

use super::round::{Round, SAFE, WINNING};
use crate::engines::cube::kernel::{Scratch, Simd, Vector};
use crate::engines::cube::planes::{LOST, Pair, View, WON};
use crate::engines::cube::program::{Op, Ops};

impl Round<'_> {
    /// Finds the lanes that win by a loss that is new since round `seen` and, if `may_lose`, the
    /// lanes that are safe. It adds them to those that were `found` before.
    #[inline(always)]
    pub fn play_densely(
        &self,
        simd: Simd,
        scratch: &mut Scratch,
        ops: Ops,
        seen: u32,
        may_lose: bool,
        found: &mut [Pair],
    ) {
        let may_win = |op: &Op| self.changes.has_new(op, LOST, seen);
        let settled = View::of_pairs(self.settled.pairs());
        for op in ops.list {
            let planes = usize::from(!may_lose)..1 + usize::from(may_win(op));
            if !planes.is_empty() {
                ops.prefetch(simd, op);
                let cube = self.index.extent(op.other.cube as usize);
                settled.only(planes).expect(simd, scratch, cube);
            }
        }
        for op in ops.list {
            let source = settled.skip(op.other.start as usize);
            let (plane, result, invert) = match (may_win(op), may_lose && is_in_doubt(found, op)) {
                (false, false) => continue,
                (true, false) => (LOST, WINNING, Vector::ZERO),
                (false, true) => (WON, SAFE, Vector::ONES),
                (true, true) => {
                    ops.pull(op, source).run(
                        simd,
                        scratch,
                        #[inline(always)]
                        |child| {
                            let legal = child.legal & ops.leaf(op.filter, child.vector);
                            found[child.vector][WINNING] |= legal & child.plane(LOST);
                            found[child.vector][SAFE] |= legal & !child.plane(WON);
                        },
                    );
                    continue;
                }
            };
            ops.pull(op, source.only(plane..plane + 1)).run(
                simd,
                scratch,
                #[inline(always)]
                |child| {
                    let legal = child.legal & ops.leaf(op.filter, child.vector);
                    found[child.vector][result] |= legal & (child.plane(0) ^ invert);
                },
            );
        }
        // A step that wins is safe, though it may not have been asked that.
        found.iter_mut().for_each(|found| found[SAFE] |= found[WINNING]);
    }
}

/// Whether an op may be legal in a lane that has yet to find a step that wins or is safe.
#[inline(always)]
fn is_in_doubt(found: &[Pair], op: &Op) -> bool {
    let mask = op.mask();
    for (vector, found) in found.iter().enumerate() {
        if (mask.lanes(vector) & !(found[WINNING] | found[SAFE])).any() {
            return true;
        }
    }
    false
}
