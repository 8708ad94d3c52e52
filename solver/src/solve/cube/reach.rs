//! Finding the lanes that can arise in play, by running the kernel forwards.
//!
//! A tier's reach is one plane for each view. Steps carry it to one lane of each symmetry class, and
//! that is enough to find all classes; only at the end is it closed under each layout's stabiliser,
//! without which a census would come out too small.

use std::ops::Range;
use std::sync::Mutex;

use kalmar_bitboards::internal::Filter;
use kalmar_system::lock;

use super::Job;
use super::index::{Slab, Span, TierIndex};
use super::planes::{Planes, View, ViewMut};
use super::program::{Op, Ops, Transform};
use super::worker::Worker;
use crate::kernel::{Scratch, Selection, Simd, VECTOR_AXES, Vector};
use crate::util::prefetch::{prefetch, prefetch_address};

/// The most views that are pulled at once.
const VIEWS_AT_ONCE: usize = 32;

/// The reach of each cube, which any thread may add to.
pub struct Targets<'a> {
    /// The number of the first of `cubes` in its tier.
    first: usize,
    cubes: Vec<Mutex<ViewMut<'a>>>,
    /// Where the tier's vector 0 would be, and the size of each, to fetch them before they are locked.
    origin: usize,
    vector_bytes: usize,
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
    /// Some cubes of a tier, whose reach is at the start of `planes`.
    pub fn new(job: &Job, index: &TierIndex, cubes: Range<usize>, planes: &'a mut Planes) -> Self {
        let first = cubes.start;
        let vector_bytes = planes.count() * size_of::<Vector>();
        let before = index.cube_at(first).start as usize * vector_bytes;
        let origin = planes.view().vectors.as_ptr().addr().wrapping_sub(before);
        let cubes = planes.split(&index.cube_spans(cubes)).into_iter().map(Mutex::new).collect();
        Targets { first, cubes, origin, vector_bytes, is_ply: !job.is_half_move(index.tier) }
    }

    /// Makes them the targets of symmetries, which are no moves.
    pub fn for_symmetries(self) -> Self {
        Targets { is_ply: false, ..self }
    }

    /// Fills a frontier from one of its own slabs.
    #[inline(always)]
    pub fn read(
        &self,
        slab: &Slab,
        frontier: &mut Frontier,
        keep: impl FnMut(usize, usize, Vector) -> Vector,
    ) {
        let cube = lock(&self.cubes[slab.cube - self.first]);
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
            prefetch(&self.cubes[op.other.cube as usize - self.first]);
            let address = self.origin.wrapping_add(op.other.start as usize * self.vector_bytes);
            prefetch_address(std::ptr::without_provenance(address));
            prefetch_address(std::ptr::without_provenance(address + self.vector_bytes - 1));
            ops.prefetch(simd, op);
        }
        let live = frontier.live.clone();
        let mut onward = [0; VIEWS_AT_ONCE];
        let filter = |op: &Op| ops.transform(op).filter;
        for run in ops.list.chunk_by(|a, b| a.other.cube == b.other.cube && filter(a) == filter(b))
        {
            let Some(source) = frontier.within(ops, filter(&run[0])) else { continue };
            let mut target = lock(&self.cubes[run[0].other.cube as usize - self.first]);
            for op in run {
                let &Transform { frame, keeps_turn, .. } = ops.transform(op);
                let passes_turn = self.is_ply && !keeps_turn;
                for first in (0..live.len()).step_by(VIEWS_AT_ONCE) {
                    let planes = first..live.len().min(first + VIEWS_AT_ONCE);
                    let onward = &mut onward[..planes.len()];
                    for (onward, plane) in onward.iter_mut().zip(planes.clone()) {
                        *onward = job.cubes.view_after(live.start + plane, frame, passes_turn);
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

/// Whether play begins anywhere in a span.
pub fn has_seeds(job: &Job, index: &TierIndex, span: &Span) -> bool {
    job.is_endgame || job.start_in(index, span).is_some()
}

/// Adds to a span's reach the lanes in which play begins: the roots of an endgame, or the start.
pub fn seed(job: &Job, worker: &mut Worker, index: &TierIndex, span: &Span, mut reach: ViewMut) {
    if job.is_endgame {
        for slab in index.slabs(span) {
            worker.cube.reset(slab.first, slab.axes);
            let Some(roots) = job.cubes.roots(slab.layout, &mut worker.cube) else { continue };
            let roots = Selection::new(&worker.cube, roots.when, roots.filter);
            for (vector, views) in reach.of(&slab).each().enumerate() {
                views.iter_mut().for_each(|view| *view |= roots.lanes(vector));
            }
        }
    } else if let Some((start, vector)) = job.start_in(index, span) {
        reach.at(vector)[start.view].set(start.lane);
    }
}
