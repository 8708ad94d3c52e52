//! Playing a small slab's steps in all its lanes.
//!
//! Its planes stay in registers, and every step is played: asking whether one is needed would
//! take longer.

use super::round::{Query, Round, SAFE, WINNING};
use crate::kernel::{Scratch, Vector};
use crate::solve::cube::planes::{Pair, WON, Window};
use crate::solve::cube::program::Ops;

/// Whether a slab of so many vectors is small.
#[inline(always)]
pub fn is_small(vectors: usize) -> bool {
    vectors <= 2
}

impl Round<'_> {
    /// [`Round::play_densely`] in a small slab, up to the first op that is not prepared for it. Gives
    /// how many ops it has played.
    #[inline(always)]
    pub(super) fn play_small(
        &self,
        scratch: &mut Scratch,
        ops: Ops,
        settled: Window,
        query: Query,
        found: &mut [Pair],
    ) -> usize {
        let planes = query.planes().len();
        let played = match (found.len(), planes) {
            (1, 1) => self.play_planes::<1, 1>(ops, settled, query, found),
            (1, 2) => self.play_planes::<1, 2>(ops, settled, query, found),
            (2, 1) => self.play_planes::<2, 1>(ops, settled, query, found),
            (2, 2) => self.play_planes::<2, 2>(ops, settled, query, found),
            _ => 0,
        };
        scratch.count_read(played * found.len() * planes);
        played
    }

    /// Pulls the `P` planes that are asked for into a slab of `N` vectors.
    #[inline(never)]
    fn play_planes<const N: usize, const P: usize>(
        &self,
        ops: Ops,
        settled: Window,
        query: Query,
        found: &mut [Pair],
    ) -> usize {
        let first = query.planes().start;
        self.job.simd.run(
            #[inline(always)]
            move |simd| {
                let settled = settled.only(first..first + P);
                // A step is safe if its child is not won, and wins if that is lost.
                let invert = [Vector::splat(first == WON), Vector::ZERO];
                let mut lanes = [[Vector::ZERO; P]; N];
                let mut played = 0;
                for op in ops.list {
                    if let Some(ahead) = ops.ahead.get(played) {
                        ops.prefetch_small(simd, ahead);
                        settled.prefetch::<N, P>(ahead.other.start);
                    }
                    let source = settled.from(op.other.start);
                    let Some((pulled, legal)) = ops.pull_small::<P>(simd, op, source) else {
                        break;
                    };
                    played += 1;
                    for (vector, &legal) in legal[..N].iter().enumerate() {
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
                played
            },
        )
    }
}
