//! Playing a small slab's steps in all its lanes.
//!
//! Its planes stay in registers, and every step is played: asking whether one is needed would
//! take longer.

use super::round::{Query, Round, SAFE, WINNING};
use crate::kernel::{Scratch, Vector};
use crate::solve::cube::planes::{LOST, Pair, WON, Window};
use crate::solve::cube::program::Ops;
use crate::util::prefetch::prefetch_address;

/// Whether a slab of so many vectors is small.
#[inline(always)]
pub fn is_small(vectors: usize) -> bool {
    vectors <= 2
}

impl Round<'_> {
    /// [`Round::play_densely`] where all children are in memory. It does nothing and gives `None`
    /// if the slab is not small, or a step leads into too large a cube.
    pub fn play_small(
        &self,
        scratch: &mut Scratch,
        ops: Ops,
        settled: Window,
        query: Query,
        found: &mut [Pair],
    ) -> Option<()> {
        let planes = 1 + usize::from(query.may_lose && query.step_wins);
        match (found.len(), planes) {
            (1, 1) => self.play_planes::<1, 1>(ops, settled, query, found),
            (1, 2) => self.play_planes::<1, 2>(ops, settled, query, found),
            (2, 1) => self.play_planes::<2, 1>(ops, settled, query, found),
            (2, 2) => self.play_planes::<2, 2>(ops, settled, query, found),
            _ => None,
        }?;
        scratch.count_read(ops.list.len() * found.len() * planes);
        Some(())
    }

    /// Pulls the `P` planes that are asked for into a slab of `N` vectors.
    #[inline(never)]
    fn play_planes<const N: usize, const P: usize>(
        &self,
        ops: Ops,
        settled: Window,
        query: Query,
        found: &mut [Pair],
    ) -> Option<()> {
        // The next slab's children are the first thing that its visit waits for.
        prefetch_address(ops.others.as_ptr_range().end.wrapping_add(8).cast());
        let first = if query.may_lose { WON } else { LOST };
        self.job.simd.run(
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
}
