//! The best move out of a tier, for every lane. Where no move stays in the tier, that solves it.
//!
//! Each lane begins as a loss, and takes the maximum over its steps. So the children can come a few
//! at a time, or in parts.

use super::Job;
use super::index::TierIndex;
use super::planes::{DEPTH, LOST, Pair, ViewMut, WON, Window, planes_for};
use super::program::{Ops, Transform};
use super::schedule::State;
use crate::kernel::{Pulled, Scratch, Simd, Terminal, Vector};

/// The order and the depth of a tier's exits.
pub struct Exits {
    /// The whole tiers come first, and then the half-moves.
    pub children: Vec<usize>,
    wholes: usize,
    /// How many planes the deepest exit needs.
    pub planes: usize,
}

impl Exits {
    /// Also notes the depth of the deepest exit in `state`.
    pub fn new(job: &Job, state: &mut State, tier: usize) -> Exits {
        let mut children = job.children[tier].clone();
        children.sort_by_key(|&child| job.is_half_move(child));
        let wholes = children.partition_point(|&child| !job.is_half_move(child));
        let through =
            |child| state.deepest[&child] + u32::from(job.depths && !job.is_half_move(child));
        let deepest = children.iter().copied().map(through).max().unwrap_or(0);
        state.deepest.insert(tier, deepest);
        Exits { children, wholes, planes: planes_for(deepest) }
    }

    /// Whether to [`add_ply`] after the `number`th child. The depths of a whole tier lack the ply
    /// that leads to it, whereas those of a half-move have it.
    #[inline(always)]
    pub fn adds_ply_after(&self, number: usize) -> bool {
        number + 1 == self.wholes
    }
}

/// A solved tier, or a part of one.
#[derive(Clone, Copy)]
pub struct Child<'a> {
    pub index: &'a TierIndex,
    pub verdicts: Window<'a>,
}

impl Child<'_> {
    /// Plays a slab's steps into it, and keeps the best of each lane in its first `own_planes`.
    pub fn offer(
        self,
        job: &Job,
        scratch: &mut Scratch,
        ops: Ops,
        own_planes: usize,
        values: &mut ViewMut,
    ) {
        let is_ply = !job.is_half_move(self.index.tier);
        job.simd.run(
            #[inline(always)]
            |simd| pull_best(simd, scratch, ops, self, is_ply, own_planes, values),
        );
    }
}

#[inline(always)]
fn pull_best(
    simd: Simd,
    scratch: &mut Scratch,
    ops: Ops,
    Child { index, verdicts }: Child,
    is_ply: bool,
    own_planes: usize,
    values: &mut ViewMut,
) {
    let planes = verdicts.view.planes;
    for run in ops.list.chunk_by(|a, b| a.other.cube == b.other.cube) {
        verdicts.expect(simd, scratch, index.extent(run[0].other.cube as usize));
    }
    for op in ops.list {
        let &Transform { filter, keeps_turn, .. } = ops.transform(op);
        let passes_turn = is_ply && !keeps_turn;
        ops.pull(op, verdicts.from(op.other.start)).run(
            simd,
            scratch,
            #[inline(always)]
            |child| {
                let legal = child.legal & ops.leaf(filter, child.vector);
                if own_planes == DEPTH {
                    keep_better_value(values.at(child.vector), &child, legal, passes_turn);
                } else if legal.any() {
                    let (best, deeper) = values.at(child.vector)[..own_planes].split_at_mut(planes);
                    keep_better(best, deeper, &child, legal, passes_turn);
                }
            },
        );
    }
}

/// [`keep_better`] where there are no depths.
#[inline(always)]
fn keep_better_value(best: &mut [Vector], child: &Pulled, legal: Vector, passes_turn: bool) {
    let won = child.plane(WON ^ usize::from(passes_turn));
    let lost = child.plane(LOST ^ usize::from(passes_turn));
    let best: &mut Pair = best.first_chunk_mut().expect("values have two planes");
    *best = [best[WON] | legal & won, best[LOST] & (!legal | lost)];
}

/// Replaces `best` by the child's verdict in the legal lanes where that is better for the mover.
/// `deeper` has the bits of the best depth that the child has no planes for.
#[inline(always)]
fn keep_better(
    best: &mut [Vector],
    deeper: &mut [Vector],
    child: &Pulled,
    legal: Vector,
    passes_turn: bool,
) {
    let won = child.plane(WON ^ usize::from(passes_turn));
    let lost = child.plane(LOST ^ usize::from(passes_turn));
    // The highest plane that differs decides. A winner wants the lesser depth, a loser the greater.
    let mut better = Vector::ZERO;
    for (plane, &bit) in best.iter().enumerate().skip(DEPTH) {
        better = (bit ^ child.plane(plane)).select(child.plane(plane) ^ won, better);
    }
    for &bit in &*deeper {
        better = bit.select(won, better);
    }
    better = (best[LOST] ^ lost).select(!lost, better);
    better = (best[WON] ^ won).select(won, better) & legal;
    best[WON] = better.select(won, best[WON]);
    best[LOST] = better.select(lost, best[LOST]);
    for (plane, bit) in best.iter_mut().enumerate().skip(DEPTH) {
        *bit = better.select(child.plane(plane), *bit);
    }
    for bit in deeper {
        *bit &= !better;
    }
}

/// Adds one to the depth of each won or lost lane.
#[inline(always)]
pub fn add_ply(verdicts: &mut [Vector]) {
    let mut carry = verdicts[WON] | verdicts[LOST];
    for bit in &mut verdicts[DEPTH..] {
        (*bit, carry) = (*bit ^ carry, *bit & carry);
    }
}

/// Gives the terminal lanes their verdicts, at depth 0.
#[inline(always)]
pub fn end(verdicts: &mut [Vector], terminal: &Terminal) {
    for plane in &mut *verdicts {
        *plane &= !terminal.all;
    }
    verdicts[WON] |= terminal.won;
    verdicts[LOST] |= terminal.lost;
}
