//! The best move out of a tier, for every lane. Where no move stays in the tier, that solves it.

use rayon::prelude::*;

use super::estimate::LIKELY_DEPTH;
use super::index::TierIndex;
use super::kernel::{Pulled, Simd, Vector};
use super::planes::{DEPTH, LOST, Planes, ViewMut, WON, planes_for};
use super::worker::{Flow, Terminal, Worker};
use super::{Job, SLAB_AXES, SolvedTier};
use crate::Result;

/// The verdict of each lane's best step into `next`, or a loss where it has none. In a tier
/// without cycles the endings are applied too.
pub fn solve(job: &Job, index: TierIndex, next: Option<&SolvedTier>) -> Result<SolvedTier> {
    let is_ply = next.is_some_and(|next| !job.tiers[next.index.tier].half_move);
    let deepest = next.map_or(0, |next| next.deepest + u32::from(is_ply && job.depths));
    let cyclic = job.tiers[index.tier].cyclic;
    let mut planes = match cyclic && job.depths {
        true => Planes::widenable(job, &index, planes_for(deepest.max(LIKELY_DEPTH)))?,
        false => Planes::new(job, &index, planes_for(deepest))?,
    };
    let spans = index.tasks(SLAB_AXES);
    let tasks = planes.split(&spans).into_par_iter().zip(&spans).with_max_len(4);
    tasks.try_for_each_init(Worker::default, |worker, (mut values, span)| {
        job.simd.run(
            #[inline(always)]
            |simd| {
                for slab in index.slabs(span) {
                    let mut values = values.of(&slab);
                    for verdicts in values.each() {
                        verdicts[LOST] = Vector::ONES;
                    }
                    if next.is_some() || !cyclic {
                        worker.describe(job, &index, &slab);
                    }
                    if let Some(next) = next {
                        worker.compile_alone(simd, &slab, &index, &next.index, Flow::Back);
                        pull_best(simd, worker, next, is_ply, &mut values);
                    }
                    if !cyclic {
                        worker.find_terminal(job, &slab);
                        for (verdicts, terminal) in values.each().zip(&worker.terminal) {
                            end(verdicts, terminal);
                        }
                    }
                }
            },
        );
        job.meter.step(span.vectors.len())
    })?;
    Ok(SolvedTier { index, planes, deepest })
}

/// Plays the steps that the worker has compiled, and keeps the best of each lane.
#[inline(always)]
fn pull_best(
    simd: Simd,
    worker: &mut Worker,
    next: &SolvedTier,
    is_ply: bool,
    values: &mut ViewMut,
) {
    let ops = worker.compiler.program.slab(0);
    let planes = planes_for(next.deepest);
    let children = next.planes.view().only(0..planes);
    for run in ops.list.chunk_by(|a, b| a.other.cube == b.other.cube) {
        children.expect(simd, &mut worker.scratch, next.index.extent(run[0].other.cube as usize));
    }
    for op in ops.list {
        ops.pull(op, children.skip(op.other.start as usize)).run(
            simd,
            &mut worker.scratch,
            #[inline(always)]
            |child| keep_better(&mut values.at(child.vector)[..planes], &child, is_ply),
        );
    }
    if is_ply {
        for verdicts in values.each() {
            add_ply(verdicts);
        }
    }
}

/// Replaces `best` by the child's verdict in the legal lanes where that is better for the mover.
#[inline(always)]
fn keep_better(best: &mut [Vector], child: &Pulled, is_ply: bool) {
    let won = child.plane(WON ^ usize::from(is_ply));
    let lost = child.plane(LOST ^ usize::from(is_ply));
    // The highest plane that differs decides. A winner wants the lesser depth, a loser the greater.
    let mut better = Vector::ZERO;
    for (plane, &bit) in best.iter().enumerate().skip(DEPTH) {
        better = (bit ^ child.plane(plane)).select(child.plane(plane) ^ won, better);
    }
    better = (best[LOST] ^ lost).select(!lost, better);
    better = (best[WON] ^ won).select(won, better) & child.legal;
    best[WON] = better.select(won, best[WON]);
    best[LOST] = better.select(lost, best[LOST]);
    for (plane, bit) in best.iter_mut().enumerate().skip(DEPTH) {
        *bit = better.select(child.plane(plane), *bit);
    }
}

#[inline(always)]
fn add_ply(verdicts: &mut [Vector]) {
    let mut carry = verdicts[WON] | verdicts[LOST];
    for bit in &mut verdicts[DEPTH..] {
        (*bit, carry) = (*bit ^ carry, *bit & carry);
    }
}

#[inline(always)]
fn end(verdicts: &mut [Vector], terminal: &Terminal) {
    for plane in &mut *verdicts {
        *plane &= !terminal.all;
    }
    verdicts[WON] |= terminal.won;
    verdicts[LOST] |= terminal.lost;
}
