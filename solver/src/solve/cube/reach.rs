//! Finding the lanes that can arise in play, by running the kernel forwards.
//!
//! A tier's reach is one plane for each view. Steps carry it to one lane of each symmetry class, and
//! that is enough to find all classes; only at the end is it closed under each layout's stabiliser,
//! without which a census would come out too small.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use kalmar_bitboards::internal::{Filter, SLAB_AXES};
use rayon::prelude::*;

use super::Job;
use super::index::{Slab, Span, TierIndex};
use super::kernel::{Scratch, Simd, VECTOR_AXES, Vector};
use super::planes::{Planes, View, ViewMut};
use super::program::Ops;
use super::worker::{Flow, Selection, Worker};
use crate::Result;

/// The most views that are pulled at once.
const VIEWS_AT_ONCE: usize = 32;

/// A tier's cubes, and which of their lanes are known to arise.
pub struct Reach {
    pub index: TierIndex,
    pub planes: Planes,
}

impl Reach {
    /// Nothing yet.
    pub fn new(job: &Job, tier: usize) -> Result<Reach> {
        let index = TierIndex::new(job, tier)?;
        Ok(Reach { planes: Planes::new(job, &index, job.cubes.views())?, index })
    }
}

/// The reach of each cube, which any thread may add to.
pub struct Targets<'a> {
    index: &'a TierIndex,
    /// The number of the first of `cubes` in its tier.
    first: usize,
    cubes: Vec<Mutex<ViewMut<'a>>>,
    /// Whether a step into these cubes ends a ply.
    is_ply: bool,
}

/// The lanes of a slab whose steps are to be followed, in every view.
#[derive(Default)]
pub struct Frontier {
    vectors: Vec<Vector>,
    views: usize,
    /// The views outside these are empty.
    live: Range<usize>,
    /// The live views within one filter.
    filtered: Vec<Vector>,
}

impl Frontier {
    /// Makes it the lanes of `source` that `keep` leaves of each vector and view.
    #[inline(always)]
    pub fn fill(
        &mut self,
        source: View,
        len: usize,
        mut keep: impl FnMut(usize, usize, Vector) -> Vector,
    ) {
        self.views = source.planes;
        self.vectors.resize(len * self.views, Vector::ZERO);
        self.live = 0..0;
        for view in 0..self.views {
            let mut any = Vector::ZERO;
            for vector in 0..len {
                let kept = keep(vector, view, source.at(vector)[view]);
                self.vectors[vector * self.views + view] = kept;
                any |= kept;
            }
            if any.any() {
                self.live = if self.live.is_empty() { view } else { self.live.start }..view + 1;
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    /// Its live views within a filter, unless nothing is left.
    #[inline(always)]
    fn within(&mut self, ops: Ops, filter: Filter) -> Option<View<'_>> {
        let live = View { vectors: &self.vectors, stride: self.views, planes: self.views }
            .only(self.live.clone());
        if filter == Filter::ALL {
            return Some(live);
        }
        let mut any = Vector::ZERO;
        self.filtered.resize(self.vectors.len() / self.views * live.planes, Vector::ZERO);
        for (vector, filtered) in self.filtered.chunks_exact_mut(live.planes).enumerate() {
            let leaf = ops.leaf(filter, vector);
            for (filtered, &lanes) in filtered.iter_mut().zip(live.at(vector)) {
                *filtered = lanes & leaf;
                any |= *filtered;
            }
        }
        any.any().then_some(View {
            vectors: &self.filtered,
            stride: live.planes,
            planes: live.planes,
        })
    }
}

impl<'a> Targets<'a> {
    fn new(job: &Job, Reach { index, planes }: &'a mut Reach) -> Self {
        Targets::of_part(job, index, 0..index.cubes(), planes)
    }

    /// Some cubes of a tier, whose reach is at the start of `planes`.
    pub fn of_part(
        job: &Job,
        index: &'a TierIndex,
        cubes: Range<usize>,
        planes: &'a mut Planes,
    ) -> Self {
        let first = cubes.start;
        let cubes = planes.split(&index.cube_spans(cubes)).into_iter().map(Mutex::new).collect();
        Targets { index, first, cubes, is_ply: !job.tiers[index.tier].half_move }
    }

    /// The same, for steps that are symmetries and no moves.
    pub fn for_symmetries(self) -> Self {
        Targets { is_ply: false, ..self }
    }

    #[inline(always)]
    fn lock(&self, cube: usize) -> MutexGuard<'_, ViewMut<'a>> {
        self.cubes[cube - self.first].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fills a frontier from one of its own slabs.
    #[inline(always)]
    fn read(
        &self,
        slab: &Slab,
        frontier: &mut Frontier,
        keep: impl FnMut(usize, usize, Vector) -> Vector,
    ) {
        let cube = self.lock(slab.cube);
        frontier.fill(
            cube.view().skip((slab.first >> VECTOR_AXES) as usize),
            slab.vectors.len(),
            keep,
        );
    }

    /// Adds the lanes that `ops` lead to from those of a frontier that is not empty.
    pub fn add(&self, job: &Job, scratch: &mut Scratch, ops: Ops, frontier: &mut Frontier) {
        job.simd.run(
            #[inline(always)]
            |simd| self.add_on(simd, job, scratch, ops, frontier),
        );
    }

    #[inline(always)]
    fn add_on(
        &self,
        simd: Simd,
        job: &Job,
        scratch: &mut Scratch,
        ops: Ops,
        frontier: &mut Frontier,
    ) {
        for op in ops.list {
            simd.prefetch(&self.cubes[op.other.cube as usize - self.first]);
            ops.prefetch(simd, op);
        }
        let live = frontier.live.clone();
        let mut onward = [0; VIEWS_AT_ONCE];
        for run in ops.list.chunk_by(|a, b| (a.other.cube, a.filter) == (b.other.cube, b.filter)) {
            let Some(source) = frontier.within(ops, run[0].filter) else { continue };
            let mut target = self.lock(run[0].other.cube as usize);
            for op in run {
                let passes_turn = self.is_ply && !op.keeps_turn;
                for first in (0..live.len()).step_by(VIEWS_AT_ONCE) {
                    let planes = first..live.len().min(first + VIEWS_AT_ONCE);
                    let onward = &mut onward[..planes.len()];
                    for (onward, plane) in onward.iter_mut().zip(planes.clone()) {
                        *onward = job.cubes.view_after(live.start + plane, op.frame, passes_turn);
                    }
                    ops.pull(op, source.only(planes)).run(
                        simd,
                        scratch,
                        #[inline(always)]
                        |parent| {
                            let views = target.at(parent.vector);
                            for (plane, &view) in onward.iter().enumerate() {
                                views[view] |= parent.legal & parent.plane(plane);
                            }
                        },
                    );
                }
            }
        }
    }
}

/// Adds the lanes that an endgame begins with.
pub fn add_roots(job: &Job, Reach { index, planes }: &mut Reach) {
    let spans = index.tasks(SLAB_AXES);
    let spans = (planes.split(&spans), &spans).into_par_iter();
    spans.for_each_init(Worker::default, |worker, (reach, span)| {
        add_roots_of(job, worker, index, span, reach)
    });
}

/// [`add_roots`] in one span.
pub fn add_roots_of(
    job: &Job,
    worker: &mut Worker,
    index: &TierIndex,
    span: &Span,
    mut reach: ViewMut,
) {
    for slab in index.slabs(span) {
        worker.cube.reset(slab.first, slab.axes);
        let Some(roots) = job.cubes.roots(slab.layout, &mut worker.cube) else { continue };
        let roots = Selection::new(&worker.cube, roots.when, roots.filter);
        for (vector, views) in reach.of(&slab).each().enumerate() {
            views.iter_mut().for_each(|view| *view |= roots.lanes(vector));
        }
    }
}

/// Follows the steps that stay in a tier until they reach nothing new, and shows the reach to
/// `between` after each round.
pub fn spread_within(job: &Job, reach: &mut Reach, mut between: impl FnMut(&Reach)) -> Result<()> {
    let index = &reach.index;
    let spans = index.tasks(SLAB_AXES);
    // The lanes whose steps have been followed, or that have none to follow.
    let mut done = Planes::new(job, index, job.cubes.views())?;
    let mut done = done.split(&spans);
    let begin = |worker: &mut Worker, (done, span): (&mut ViewMut, &Span)| {
        job.simd.run(
            #[inline(always)]
            |simd| {
                for slab in index.slabs(span) {
                    worker.describe(job, index, &slab);
                    worker.compile(simd, index, index, Flow::Forward);
                    worker.find_finished(job, &slab);
                    for (done, terminal) in done.of(&slab).each().zip(&worker.terminal) {
                        done.fill(terminal.all);
                    }
                }
            },
        );
        worker.compiler.keep(&job.budget)
    };
    let programs: Vec<_> =
        done.par_iter_mut().zip(&spans).map_init(Worker::default, begin).collect();
    let found = AtomicBool::new(true);
    while found.swap(false, Relaxed) {
        let targets = Targets::new(job, reach);
        let index = targets.index;
        let tasks = (&mut done, &spans, &programs).into_par_iter();
        tasks.try_for_each_init(
            <(Worker, Frontier)>::default,
            |(worker, frontier), (done, span, kept)| {
                job.simd.run(
                    #[inline(always)]
                    |simd| {
                        for (number, slab) in index.slabs(span).enumerate() {
                            let mut done = done.of(&slab);
                            targets.read(
                                &slab,
                                frontier,
                                #[inline(always)]
                                |vector, view, reached| {
                                    let done = &mut done.at(vector)[view];
                                    reached & !std::mem::replace(done, *done | reached)
                                },
                            );
                            if frontier.is_empty() {
                                continue;
                            }
                            found.store(true, Relaxed);
                            let ops = match kept {
                                Some(kept) => kept.program.slab(number),
                                None => {
                                    worker.describe(job, index, &slab);
                                    worker.compile_alone(simd, index, index, Flow::Forward);
                                    worker.compiler.program.slab(0)
                                }
                            };
                            targets.add(job, &mut worker.scratch, ops, frontier);
                        }
                    },
                );
                job.meter.step(0)
            },
        )?;
        drop(targets);
        between(reach);
    }
    Ok(())
}

/// Adds to some later tiers the lanes that steps out of this one lead to.
pub fn spread_onward(
    job: &Job,
    Reach { index, planes }: &Reach,
    children: &mut [Reach],
) -> Result<()> {
    let children: Vec<Targets> =
        children.iter_mut().map(|child| Targets::new(job, child)).collect();
    let tasks = index.tasks(SLAB_AXES).into_par_iter().with_max_len(4);
    tasks.try_for_each_init(<(Worker, Frontier)>::default, |(worker, frontier), span| {
        job.simd.run(
            #[inline(always)]
            |simd| {
                for slab in index.slabs(&span) {
                    let len = slab.vectors.len();
                    let reached = planes.view().skip(span.vectors.start + slab.vectors.start);
                    if !reached.vectors[..len * reached.stride].iter().any(|lanes| lanes.any()) {
                        continue;
                    }
                    worker.describe(job, index, &slab);
                    worker.find_finished(job, &slab);
                    frontier.fill(
                        reached,
                        len,
                        #[inline(always)]
                        |vector, _, lanes| lanes & !worker.terminal[vector].all,
                    );
                    if frontier.is_empty() {
                        continue;
                    }
                    for targets in &children {
                        worker.compile_alone(simd, index, targets.index, Flow::Forward);
                        targets.add(
                            job,
                            &mut worker.scratch,
                            worker.compiler.program.slab(0),
                            frontier,
                        );
                    }
                }
            },
        );
        job.meter.step(span.vectors.len())
    })
}

/// Adds to each cube's reach its images under the layout's stabiliser.
pub fn close_under_symmetry(job: &Job, reach: &mut Reach) {
    let targets = Targets::new(job, reach).for_symmetries();
    let index = targets.index;
    let tasks = index.tasks(SLAB_AXES).into_par_iter();
    tasks.for_each_init(<(Worker, Frontier)>::default, |(worker, frontier), span| {
        for slab in index.slabs(&span) {
            worker.describe_symmetries(job, &slab);
            if worker.cube.steps.is_empty() {
                continue;
            }
            targets.read(&slab, frontier, |_, _, lanes| lanes);
            if !frontier.is_empty() {
                worker.compile_alone(job.simd, index, index, Flow::Forward);
                targets.add(job, &mut worker.scratch, worker.compiler.program.slab(0), frontier);
            }
        }
    });
}
