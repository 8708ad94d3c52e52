//! The best move out of a tier, for every lane. Where no move stays in the tier, that solves it.

use kalmar_bitboards::internal::SLAB_AXES;
use rayon::prelude::*;

use super::estimate::{self, LIKELY_DEPTH};
use super::index::TierIndex;
use super::kernel::{Pulled, Scratch, Simd, Vector};
use super::planes::{DEPTH, LOST, Planes, ViewMut, WON, Window, planes_for};
use super::program::Ops;
use super::worker::{Flow, Terminal, Worker};
use super::{Job, SolvedTier};
use crate::Result;

/// The verdict of each lane's best step out of a tier, or a loss where it has none. In a tier without
/// cycles the endings are applied too.
///
/// The best step is a maximum, so the children can be gathered a few at a time.
pub struct Exits {
    tier: usize,
    /// In the order in which they are gathered.
    pub children: Vec<usize>,
    /// How many of the first of them lack the ply that leads to them.
    plies: usize,
    gathered: usize,
    deepest: u32,
    so_far: Option<SolvedTier>,
}

impl Exits {
    /// It takes no memory before the first children are gathered.
    pub fn new(job: &Job, tier: usize, deepest_of: impl Fn(usize) -> u32) -> Exits {
        let mut children = job.children[tier].clone();
        let plies = order(job, &mut children, |&child| child);
        let deepest = deepest(job, children.iter().map(|&child| (child, deepest_of(child))));
        Exits { tier, children, plies, gathered: 0, deepest, so_far: None }
    }

    /// The memory that it will take, at most.
    pub fn bytes(&self, job: &Job) -> u64 {
        estimate::most_bytes(&job.tiers[self.tier], plane_count(job, self.tier, self.deepest))
    }

    /// Plays the steps into the `next` of its children. Gives the exits once those were the last.
    pub fn gather(&mut self, job: &Job, next: &[&SolvedTier]) -> Result<Option<SolvedTier>> {
        let mut exits = self.so_far.take().map_or_else(|| self.allocate(job), Ok)?;
        let SolvedTier { index, planes, .. } = &mut exits;
        let is_last = self.gathered + next.len() == self.children.len();
        let ends = is_last && !job.tiers[self.tier].cyclic;
        let spans = index.tasks(SLAB_AXES);
        let tasks = planes.split(&spans).into_par_iter().zip(&spans).with_max_len(4);
        tasks.try_for_each_init(Worker::default, |worker, (mut values, span)| {
            job.simd.run(
                #[inline(always)]
                |simd| {
                    for slab in index.slabs(span) {
                        let mut values = values.of(&slab);
                        if self.gathered == 0 {
                            for verdicts in values.each() {
                                verdicts[LOST] = Vector::ONES;
                            }
                        }
                        if !next.is_empty() || ends {
                            worker.describe(job, index, &slab);
                        }
                        self.play(job, simd, worker, index, next, &mut values);
                        if ends {
                            worker.find_terminal(job, &slab);
                            for (verdicts, terminal) in values.each().zip(&worker.terminal) {
                                end(verdicts, terminal);
                            }
                        }
                    }
                },
            );
            job.meter.step(if is_last { span.vectors.len() } else { 0 })
        })?;
        self.gathered += next.len();
        self.so_far = Some(exits);
        Ok(self.so_far.take_if(|_| is_last))
    }

    fn allocate(&self, job: &Job) -> Result<SolvedTier> {
        let index = TierIndex::new(job, self.tier)?;
        let planes = planes(job, &index, self.deepest)?;
        Ok(SolvedTier { index, planes, deepest: self.deepest })
    }

    /// Plays the steps of the described slab into the `next` children.
    #[inline(always)]
    fn play(
        &self,
        job: &Job,
        simd: Simd,
        worker: &mut Worker,
        index: &TierIndex,
        next: &[&SolvedTier],
        values: &mut ViewMut,
    ) {
        for (number, child) in (self.gathered..).zip(next) {
            worker.compile_alone(simd, index, &child.index, Flow::Back);
            let child = Child {
                index: &child.index,
                verdicts: child.planes.window().only(0..planes_for(child.deepest)),
            };
            let ops = worker.compiler.program.slab(0);
            child.offer(job, &mut worker.scratch, ops, planes_for(self.deepest), values);
            if number + 1 == self.plies {
                for verdicts in values.each() {
                    add_ply(verdicts);
                }
            }
        }
    }
}

/// A tier's planes for verdicts up to a depth, with room for the deeper ones of its cycles.
pub fn planes(job: &Job, index: &TierIndex, deepest: u32) -> Result<Planes> {
    let count = plane_count(job, index.tier, deepest);
    if job.depths && job.tiers[index.tier].cyclic {
        Planes::widenable(job, index, count)
    } else {
        Planes::new(job, index, count)
    }
}

fn plane_count(job: &Job, tier: usize, deepest: u32) -> usize {
    match (job.depths, job.tiers[tier].cyclic) {
        (true, true) => planes_for(deepest.max(LIKELY_DEPTH)),
        (true, false) => planes_for(deepest),
        (false, _) => planes_for(0),
    }
}

/// The greatest depth of an exit, from each child tier with its own greatest depth.
pub fn deepest(job: &Job, children: impl Iterator<Item = (usize, u32)>) -> u32 {
    let ply = |tier: usize| u32::from(!job.tiers[tier].half_move && job.depths);
    children.map(|(tier, deepest)| deepest + ply(tier)).max().unwrap_or(0)
}

/// Puts first the children whose depths lack the ply that leads to them, and tells how many they
/// are. A half-move's depths have that ply in them, so it comes after the others' is added.
pub fn order<T>(job: &Job, children: &mut [T], tier: impl Fn(&T) -> usize) -> usize {
    let is_half = |child: &T| job.tiers[tier(child)].half_move;
    children.sort_by_key(is_half);
    children.partition_point(|child| !is_half(child))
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
        let is_ply = !job.tiers[self.index.tier].half_move;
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
        let passes_turn = is_ply && !op.keeps_turn;
        ops.pull(op, verdicts.from(op.other.start)).run(
            simd,
            scratch,
            #[inline(always)]
            |child| {
                let legal = child.legal & ops.leaf(op.filter, child.vector);
                if legal.any() {
                    let (best, deeper) = values.at(child.vector)[..own_planes].split_at_mut(planes);
                    keep_better(best, deeper, &child, legal, passes_turn);
                }
            },
        );
    }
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

#[inline(always)]
pub fn add_ply(verdicts: &mut [Vector]) {
    let mut carry = verdicts[WON] | verdicts[LOST];
    for bit in &mut verdicts[DEPTH..] {
        (*bit, carry) = (*bit ^ carry, *bit & carry);
    }
}

#[inline(always)]
pub fn end(verdicts: &mut [Vector], terminal: &Terminal) {
    for plane in &mut *verdicts {
        *plane &= !terminal.all;
    }
    verdicts[WON] |= terminal.won;
    verdicts[LOST] |= terminal.lost;
}
