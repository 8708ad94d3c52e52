//! Playing a small slab's steps in all its lanes.
//!
//! Its planes stay in registers, and no step is passed over: asking whether a step is needed would
//! take longer than playing it.

use super::round::{Query, SAFE, WINNING};
use crate::kernel::{Simd, Vector};
use crate::solve::cube::planes::{LOST, Pair, WON, Window};
use crate::solve::cube::program::Ops;

/// Whether a slab of so many vectors is small.
#[inline(always)]
pub fn is_small(vectors: usize) -> bool {
    vectors <= 2
}

/// Adds to what was `found`, as [`Round::play_densely`](super::Round::play_densely) does. `None` if
/// the slab is not small, or a step leads into too large a cube.
pub fn play(simd: Simd, ops: Ops, settled: Window, query: Query, found: &mut [Pair]) -> Option<()> {
    match (found.len(), query.may_lose, query.step_wins) {
        (1, true, true) => play_planes::<1, 2>(simd, ops, settled, WON, found),
        (2, true, true) => play_planes::<2, 2>(simd, ops, settled, WON, found),
        (1, true, false) => play_planes::<1, 1>(simd, ops, settled, WON, found),
        (2, true, false) => play_planes::<2, 1>(simd, ops, settled, WON, found),
        (1, false, true) => play_planes::<1, 1>(simd, ops, settled, LOST, found),
        (2, false, true) => play_planes::<2, 1>(simd, ops, settled, LOST, found),
        _ => None,
    }
}

/// Pulls `P` planes from the `first` on into a slab of `N` vectors.
#[inline(never)]
fn play_planes<const N: usize, const P: usize>(
    simd: Simd,
    ops: Ops,
    settled: Window,
    first: usize,
    found: &mut [Pair],
) -> Option<()> {
    simd.run(
        #[inline(always)]
        move |simd| {
            let settled = settled.only(first..first + P);
            // A step is safe if its child is not won, and wins if that is lost.
            let invert = [Vector::splat(first == WON), Vector::ZERO];
            let mut lanes = [[Vector::ZERO; P]; N];
            for (number, op) in ops.list.iter().enumerate() {
                if let Some(ahead) = ops.ahead.get(number) {
                    ops.prefetch(simd, ahead);
                    settled.prefetch::<N, P>(ahead.other.start);
                }
                let pulled = ops.pull(op, settled.from(op.other.start)).small::<P>(simd)?;
                let mask = op.mask();
                for vector in 0..N {
                    let legal = mask.lanes(vector) & ops.leaf(op.filter, vector);
                    for plane in 0..P {
                        lanes[vector][plane] |= legal & (pulled[vector][plane] ^ invert[plane]);
                    }
                }
            }
            for (found, lanes) in found.iter_mut().zip(lanes) {
                for (plane, lanes) in (first..).zip(lanes) {
                    found[if plane == WON { SAFE } else { WINNING }] |= lanes;
                }
            }
            Some(())
        },
    )
}
