//! Finding the lanes that can arise in play, by running the kernel forwards.
//!
//! A tier's reach is two planes, one for each side to move. Steps carry it to one lane of each
//! symmetry class, and that is enough to find all classes; only at the end is it closed under each
//! layout's stabiliser, without which a census would come out too small.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::Job;
use super::index::{Span, TierIndex};
use super::kernel::{Scratch, Simd, Vector};
use super::planes::{Pair, Planes, View};
use super::program::Ops;
use super::worker::{Flow, Worker};
use crate::Result;

/// Reach is carried from whole cubes.
const WHOLE: u32 = u32::MAX;

/// The reach of each cube, which any thread may add to.
struct Targets<'a> {
    cubes: Vec<Mutex<&'a mut [Pair]>>,
    /// Whether a step into these cubes passes the turn.
    is_ply: bool,
}

impl<'a> Targets<'a> {
    fn new(job: &Job, index: &TierIndex, reach: &'a mut Planes) -> Self {
        let cubes = reach.split_pairs(&index.cube_spans()).into_iter().map(Mutex::new).collect();
        Targets { cubes, is_ply: !job.tiers[index.tier].half_move }
    }

    #[inline(always)]
    fn lock(&self, cube: usize) -> MutexGuard<'_, &'a mut [Pair]> {
        self.cubes[cube].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds the lanes that `ops` lead to from those of `from`.
    #[inline(always)]
    fn add(&self, simd: Simd, scratch: &mut Scratch, ops: Ops, from: &[Pair]) {
        let mut any = [Vector::ZERO; 2];
        for pair in from {
            any = [any[0] | pair[0], any[1] | pair[1]];
        }
        let sides = usize::from(!any[0].any())..1 + usize::from(any[1].any());
        if sides.is_empty() {
            return;
        }
        for op in ops.list {
            simd.prefetch(&self.cubes[op.other.cube as usize]);
            ops.prefetch(simd, op);
        }
        let source = View::of_pairs(from).only(sides.clone());
        let turn = usize::from(self.is_ply);
        for run in ops.list.chunk_by(|a, b| a.other.cube == b.other.cube) {
            let mut target = self.lock(run[0].other.cube as usize);
            for op in run {
                ops.pull(op, source).run(
                    simd,
                    scratch,
                    #[inline(always)]
                    |parent| {
                        for (plane, side) in sides.clone().enumerate() {
                            target[parent.vector][side ^ turn] |=
                                parent.legal & parent.plane(plane);
                        }
                    },
                );
            }
        }
    }
}

/// Follows the steps that stay in a tier until they reach nothing new.
pub fn spread_within(job: &Job, index: &TierIndex, reach: &mut Planes) -> Result<()> {
    let spans = index.tasks(WHOLE);
    // The lanes whose steps have been followed, or that have none to follow.
    let mut done = Planes::new(job, index, 2)?;
    let mut done = done.split_pairs(&spans);
    let begin = |worker: &mut Worker, (done, span): (&mut &mut [Pair], &Span)| {
        job.simd.run(
            #[inline(always)]
            |simd| {
                for slab in index.slabs(span) {
                    worker.describe(job, index, &slab);
                    worker.compile(simd, &slab, index, index, Flow::Forward);
                    worker.find_terminal(job, &slab);
                    for (done, terminal) in slab.part(done).iter_mut().zip(&worker.terminal) {
                        done.fill(terminal.all);
                    }
                }
            },
        );
        worker.compiler.keep(&job.budget)
    };
    let programs: Vec<_> =
        done.par_iter_mut().zip(&spans).map_init(Worker::default, begin).collect();
    let targets = Targets::new(job, index, reach);
    let found = AtomicBool::new(true);
    while found.swap(false, Relaxed) {
        let tasks = (&mut done, &spans, &programs).into_par_iter();
        tasks.try_for_each_init(Worker::default, |worker, (done, span, kept)| {
            job.simd.run(
                #[inline(always)]
                |simd| {
                    for (number, slab) in index.slabs(span).enumerate() {
                        let done = slab.part(done);
                        if !take_frontier(&targets.lock(slab.cube), done, &mut worker.buffer) {
                            continue;
                        }
                        found.store(true, Relaxed);
                        let ops = match kept {
                            Some(kept) => kept.program.slab(number),
                            None => {
                                worker.describe(job, index, &slab);
                                worker.compile_alone(simd, &slab, index, index, Flow::Forward);
                                worker.compiler.program.slab(0)
                            }
                        };
                        targets.add(simd, &mut worker.scratch, ops, &worker.buffer);
                    }
                },
            );
            job.meter.step(0)
        })?;
    }
    Ok(())
}

/// Moves the lanes that are reached but not done into `frontier`, and says whether there are any.
#[inline(always)]
fn take_frontier(reach: &[Pair], done: &mut [Pair], frontier: &mut Vec<Pair>) -> bool {
    let mut any = Vector::ZERO;
    frontier.resize(reach.len(), [Vector::ZERO; 2]);
    let planes = reach.as_flattened().iter().zip(done.as_flattened_mut());
    for ((&reach, done), frontier) in planes.zip(frontier.as_flattened_mut()) {
        *frontier = reach & !*done;
        *done |= reach;
        any |= *frontier;
    }
    any.any()
}

/// The lanes of the `next` tier that steps out of this one lead to.
pub fn spread_onward(
    job: &Job,
    index: &TierIndex,
    reach: &Planes,
    next: &TierIndex,
) -> Result<Planes> {
    let mut onward = Planes::new(job, next, 2)?;
    let targets = Targets::new(job, next, &mut onward);
    let tasks = index.tasks(WHOLE).into_par_iter().with_max_len(4);
    tasks.try_for_each_init(Worker::default, |worker, span| {
        job.simd.run(
            #[inline(always)]
            |simd| {
                for slab in index.slabs(&span) {
                    worker.describe(job, index, &slab);
                    worker.find_terminal(job, &slab);
                    worker.buffer.clear();
                    let reached = &reach.pairs()[index.extent(slab.cube)];
                    for (&[x, o], terminal) in reached.iter().zip(&worker.terminal) {
                        worker.buffer.push([x & !terminal.all, o & !terminal.all]);
                    }
                    worker.compile_alone(simd, &slab, index, next, Flow::Forward);
                    let ops = worker.compiler.program.slab(0);
                    targets.add(simd, &mut worker.scratch, ops, &worker.buffer);
                }
            },
        );
        job.meter.step(span.vectors.len())
    })?;
    drop(targets);
    Ok(onward)
}

/// Adds to each cube's reach its images under the layout's stabiliser.
pub fn close_under_symmetry(job: &Job, index: &TierIndex, reach: &mut Planes) {
    let spans = index.tasks(WHOLE);
    let tasks = (reach.split_pairs(&spans), &spans).into_par_iter();
    tasks.for_each_init(Worker::default, |worker, (reach, span)| {
        job.simd.run(
            #[inline(always)]
            |simd| {
                for slab in index.slabs(span) {
                    worker.cube.steps.clear();
                    job.cubes.symmetries(slab.layout, &mut worker.cube.steps);
                    if worker.cube.steps.is_empty() {
                        continue;
                    }
                    worker.compile_alone(simd, &slab, index, index, Flow::Back);
                    let ops = worker.compiler.program.slab(0);
                    let reach = slab.part(reach);
                    worker.buffer.clear();
                    worker.buffer.extend(&*reach);
                    for op in ops.list {
                        ops.pull(op, View::of_pairs(&worker.buffer)).run(
                            simd,
                            &mut worker.scratch,
                            #[inline(always)]
                            |image| {
                                reach[image.vector][0] |= image.legal & image.plane(0);
                                reach[image.vector][1] |= image.legal & image.plane(1);
                            },
                        );
                    }
                }
            },
        );
    });
}
