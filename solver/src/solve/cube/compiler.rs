//! Turning the steps of described slabs into ops.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use kalmar_bitboards::internal::{Cube, Filter, Layout, Leaf, Step};
use rustc_hash::FxHashMap;

use super::cycles::is_small;
use super::index::TierIndex;
use super::program::{Op, OpList, Ops, Program, Transform, Transforms};
use crate::kernel::{Route, Simd, Vector, vectors};

/// Past so many routes, looking one up takes longer than working it out again.
const MAX_ROUTES: usize = 2048;
/// The same where transforms are shared, which every pass then gains by.
const MAX_SHARED: usize = 50_000;

/// Which way the bits go along a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// Verdicts go from the child to the parent.
    Back,
    /// Being reachable goes from the parent to the child.
    Forward,
}

/// What a route depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
struct RouteKey {
    sources: [u8; 32],
    axes: u32,
}

impl Hash for RouteKey {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(self.axes);
        for word in bytemuck::cast::<_, [u64; 4]>(self.sources) {
            // A product carries only upwards, so the high bytes are folded down first.
            hasher.write_u64(word ^ word >> 29);
        }
    }
}

/// Builds a program, working out each distinct route once.
#[derive(Default)]
pub struct Compiler {
    list: OpList,
    interner: Interner,
    /// The runs of steps that share a child, and that child's layout and cube.
    runs: Vec<Range<usize>>,
    children: Vec<(Layout, usize)>,
    /// The reversed steps of one run.
    reversed: Vec<Step>,
}

/// Transforms, and where each of their parts is already.
#[derive(Default)]
struct Interner {
    transforms: Transforms,
    /// Only ops that are kept are worth the search for a transform to share.
    shared: Option<FxHashMap<Transform, u32>>,
    routes: FxHashMap<RouteKey, u32>,
    /// Steps that differ only in guard and flips tend to come together.
    last: Option<(RouteKey, u32)>,
    /// The filters, by the hash of their leaves.
    filters: FxHashMap<u64, Filter>,
}

/// How many transforms, routes and leaves there were at some time.
#[derive(Clone, Copy)]
pub struct Mark([usize; 3]);

impl Compiler {
    /// A compiler whose ops share their transforms.
    pub fn sharing() -> Compiler {
        let interner = Interner { shared: Some(FxHashMap::default()), ..Interner::default() };
        Compiler { interner, ..Compiler::default() }
    }

    /// Adds a slab with the steps of `cube` that lead from tier `from` to tier `to`.
    pub fn add(&mut self, simd: Simd, cube: &Cube, from: &TierIndex, to: &TierIndex, flow: Flow) {
        simd.run(
            #[inline(always)]
            |simd| {
                self.find_children(simd, cube, from, to);
                self.add_ops(simd, cube, to, flow);
            },
        );
        self.end_slab();
    }

    /// Ends the slab in hand, which may have no ops.
    pub fn end_slab(&mut self) {
        self.list.ends.push(self.list.ops.len() as u32);
    }

    #[inline(always)]
    fn find_children(&mut self, simd: Simd, cube: &Cube, from: &TierIndex, to: &TierIndex) {
        self.runs.clear();
        self.children.clear();
        let mut first = 0;
        // Two tiers may number their layouts alike, so the number alone does not name a child.
        for run in cube.steps.chunk_by(|a, b| (a.child, a.onward) == (b.child, b.onward)) {
            if from.tier + run[0].onward as usize == to.tier {
                self.runs.push(first..first + run.len());
                self.children.push((run[0].child, 0));
            }
            first += run.len();
        }
        to.layouts.find(simd, &mut self.children);
    }

    #[inline(always)]
    fn add_ops(&mut self, simd: Simd, cube: &Cube, to: &TierIndex, flow: Flow) {
        let mut steps = &cube.steps;
        if flow == Flow::Forward {
            self.reversed.clear();
            for (run, &(_, child)) in self.runs.iter_mut().zip(&self.children) {
                let first = self.reversed.len();
                for step in &steps[run.clone()] {
                    step.reverse(cube.axes, to.axes(child), &mut self.reversed);
                }
                *run = first..self.reversed.len();
            }
            steps = &self.reversed;
        }
        // The filter of the last step, in the cube and in the program. Many steps share one.
        let mut filters = (Filter::ALL, Filter::ALL);
        for (run, &(_, child)) in self.runs.iter().zip(&self.children) {
            let axes = if flow == Flow::Back { cube.axes } else { to.axes(child) };
            for step in &steps[run.clone()] {
                if step.filter != filters.0 {
                    filters = (step.filter, self.interner.filter(step.filter, &cube.leaves));
                }
                let transform = self.interner.transform(simd, step, filters.1, axes);
                if flow == Flow::Back && self.interner.shared.is_some() {
                    self.interner.prepare_small(transform, axes);
                }
                self.list.ops.push(Op { other: to.cube_at(child), transform });
            }
        }
    }

    /// The ops of the slab that was added last.
    #[inline(always)]
    pub fn last_slab(&self) -> Ops<'_> {
        self.list.slab(self.list.ends.len() - 1, &self.interner.transforms)
    }

    /// Forgets the ops, and keeps the routes while they are few enough to stay in the cache.
    pub fn clear(&mut self) {
        self.list.ops.clear();
        self.list.ends.clear();
        let routes = self.interner.transforms.routes.len();
        self.interner.truncate(Mark([0, if routes > MAX_ROUTES { 0 } else { routes }, 1]));
    }

    /// Hands over the program, and begins another.
    pub fn finish(&mut self) -> Program {
        let transforms = self.interner.transforms.clone();
        self.interner.truncate(Mark([0, 0, 1]));
        Program { list: self.take_ops(), transforms }
    }

    /// Hands over the ops, with no spare room. Their transforms stay.
    pub fn take_ops(&mut self) -> OpList {
        let OpList { ops, ends } = &mut self.list;
        let taken = OpList { ops: ops.clone(), ends: ends.clone() };
        ops.clear();
        ends.clear();
        let Interner { shared, routes, .. } = &self.interner;
        let shared = shared.as_ref().map_or(0, FxHashMap::len);
        if shared > MAX_SHARED || routes.len() > shared + MAX_ROUTES {
            self.interner.forget_places();
        }
        taken
    }

    pub fn mark(&self) -> Mark {
        let Transforms { list, routes, leaves, .. } = &self.interner.transforms;
        Mark([list.len(), routes.len(), leaves.len()])
    }

    /// Drops the transforms that were made since a mark.
    pub fn roll_back(&mut self, mark: Mark) {
        self.interner.truncate(mark);
    }

    /// The memory of its transforms, and of finding them.
    pub fn transform_bytes(&self) -> u64 {
        let Interner { transforms, shared, routes, .. } = &self.interner;
        let of_shared =
            shared.as_ref().map_or(0, |it| it.capacity()) * size_of::<(Transform, u32)>();
        transforms.bytes() + (of_shared + routes.capacity() * size_of::<(RouteKey, u32)>()) as u64
    }

    pub fn into_transforms(self) -> Transforms {
        self.interner.transforms
    }
}

impl Interner {
    /// The number of a step's transform on a slab of `axes`, with a `filter` in place of its own.
    #[inline(always)]
    fn transform(&mut self, simd: Simd, step: &Step, filter: Filter, axes: u32) -> u32 {
        let Step { flips, when, frame, keeps_turn, .. } = *step;
        let route = self.route(simd, step, axes);
        let transform = Transform { route, flips, when, filter, frame, keeps_turn };
        let next = self.transforms.list.len() as u32;
        // In a larger slab, fetching the transform is little beside playing it.
        let shared = self.shared.as_mut().filter(|_| is_small(vectors(axes)));
        let number = shared.map_or(next, |it| *it.entry(transform).or_insert(next));
        if number == next {
            self.transforms.list.push(transform);
        }
        number
    }

    /// Prepares a transform for a small slab, if it is new.
    #[inline(always)]
    fn prepare_small(&mut self, number: u32, axes: u32) {
        let Transforms { list, routes, leaves, small, legal, .. } = &mut self.transforms;
        if (number as usize) < legal.len() {
            return;
        }
        let transform = &list[number as usize];
        small.push(&routes[transform.route as usize], transform.flips);
        let mut start = 0;
        if is_small(vectors(axes)) {
            let (mask, filter) = (transform.mask(), transform.filter);
            let lanes = [0, 1].map(|vector| (mask.lanes(vector) & leaves[filter.leaf(vector)]).0);
            start = self.filter(Filter { start: 0, outer: 1 }, &lanes).start;
        }
        self.transforms.legal.push(start);
    }

    #[inline(always)]
    fn route(&mut self, simd: Simd, step: &Step, axes: u32) -> u32 {
        let key = RouteKey { sources: step.sources, axes };
        let known = match self.last {
            Some((ref last, route)) if last.sources == step.sources && last.axes == axes => {
                Some(route)
            }
            _ => self.routes.get(&key).copied(),
        };
        let route = match known {
            Some(route) => route,
            None => {
                let route = self.transforms.routes.len() as u32;
                self.transforms.routes.push(Route::new(simd, &step.sources, axes));
                self.transforms.sources.push(step.sources);
                self.routes.insert(key, route);
                route
            }
        };
        self.last = Some((key, route));
        route
    }

    /// Takes a filter in, unless it has one like it.
    #[inline(always)]
    fn filter(&mut self, filter: Filter, leaves: &[Leaf]) -> Filter {
        if filter == Filter::ALL {
            return filter;
        }
        let leaves = &leaves[filter.leaves()];
        let bytes: &[u8] = bytemuck::cast_slice(leaves);
        let own = &mut self.transforms.leaves;
        let fresh = Filter { start: own.len() as u32, ..filter };
        let hash = xxhash_rust::xxh3::xxh3_64_with_seed(
            &bytes[..bytes.len().min(1024)],
            filter.outer.into(),
        );
        let known = self.filters.entry(hash).or_insert(fresh);
        let is_same = known.outer == filter.outer
            && own.get(known.leaves()).is_some_and(|it| bytemuck::cast_slice::<_, u8>(it) == bytes);
        if !is_same {
            own.extend(leaves.iter().map(|&leaf| Vector(leaf)));
            *known = fresh;
        }
        *known
    }

    #[inline]
    fn truncate(&mut self, Mark([transforms, routes, leaves]): Mark) {
        if routes < self.transforms.routes.len() || self.shared.is_some() {
            self.forget_places();
        }
        self.filters.clear();
        self.transforms.list.truncate(transforms);
        self.transforms.small.truncate(transforms);
        self.transforms.legal.truncate(transforms);
        self.transforms.routes.truncate(routes);
        self.transforms.sources.truncate(routes);
        self.transforms.leaves.truncate(leaves);
    }

    fn forget_places(&mut self) {
        self.shared.iter_mut().for_each(FxHashMap::clear);
        self.routes.clear();
        self.last = None;
        self.filters.clear();
    }
}
