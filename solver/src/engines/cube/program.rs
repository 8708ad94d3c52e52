//! Steps compiled for the kernel.

use ahash::AHashMap;
use kalmar_bitboards::internal::{Guard, Step};

use super::budget::{Budget, Lease};
use super::index::CubeAt;
use super::kernel::{Pull, Route, Simd};
use super::planes::View;

/// A step whose route is worked out, and whose other cube is found.
#[derive(Clone, Copy)]
pub struct Op {
    pub other: CubeAt,
    route: u32,
    flips: u32,
    when: Guard,
}

/// The ops of some slabs, one slab after another.
#[derive(Default)]
pub struct Program {
    ops: Vec<Op>,
    /// Where each finished slab's ops end.
    ends: Vec<u32>,
    routes: Vec<Route>,
}

/// A program that is kept from pass to pass.
pub struct Kept {
    pub program: Program,
    _memory: Lease,
}

/// The ops of one slab.
#[derive(Clone, Copy)]
pub struct Ops<'a> {
    pub list: &'a [Op],
    routes: &'a [Route],
}

impl Program {
    /// The ops of the `number`th slab.
    #[inline(always)]
    pub fn slab(&self, number: usize) -> Ops<'_> {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        Ops { list: &self.ops[start as usize..self.ends[number] as usize], routes: &self.routes }
    }

    fn bytes(&self) -> u64 {
        (size_of_val(&self.ops[..]) + size_of_val(&self.ends[..]) + size_of_val(&self.routes[..]))
            as u64
    }
}

impl<'a> Ops<'a> {
    /// One of the ops, on the planes of its other cube.
    #[inline(always)]
    pub fn pull(self, op: &Op, source: View<'a>) -> Pull<'a> {
        let View { vectors: source, stride, planes } = source;
        let route = &self.routes[op.route as usize];
        Pull { route, flips: op.flips, when: op.when, source, stride, planes }
    }

    /// Starts to fetch an op's route.
    #[inline(always)]
    pub fn prefetch(self, simd: Simd, op: &Op) {
        self.routes[op.route as usize].prefetch(simd);
    }
}

/// What a route depends on: a step's sources, and the number of axes.
type RouteKey = ([u8; 32], u32);

/// Builds a program, working out each distinct route once.
#[derive(Default)]
pub struct Compiler {
    pub program: Program,
    known: AHashMap<RouteKey, u32>,
    /// Steps that differ only in guard and flips tend to come together.
    last: Option<(RouteKey, u32)>,
}

impl Compiler {
    /// Adds a step of a slab of so many `axes`.
    #[inline(always)]
    pub fn add(&mut self, simd: Simd, step: &Step, axes: u32, other: CubeAt) {
        let key = (step.sources, axes);
        let routes = &mut self.program.routes;
        let route = match self.last {
            Some((last, route)) if last == key => route,
            _ => *self.known.entry(key).or_insert(routes.len() as u32),
        };
        if route as usize == routes.len() {
            routes.push(Route::new(simd, &step.sources, axes));
        }
        self.last = Some((key, route));
        self.program.ops.push(Op { other, route, flips: step.flips, when: step.when });
    }

    pub fn end_slab(&mut self) {
        self.program.ends.push(self.program.ops.len() as u32);
    }

    /// Forgets the ops, and keeps the routes while they are few enough to stay in the cache.
    pub fn forget_ops(&mut self) {
        self.program.ops.clear();
        self.program.ends.clear();
        if self.program.routes.len() > 2048 {
            self.program.routes.clear();
            self.known.clear();
            self.last = None;
        }
    }

    /// Hands over the program, if there is memory to spare for it, and begins another.
    pub fn keep(&mut self, budget: &Budget) -> Option<Kept> {
        self.known.clear();
        self.last = None;
        let Program { ops, ends, routes } = &mut self.program;
        let program = Program { ops: exact(ops), ends: exact(ends), routes: exact(routes) };
        Some(Kept { _memory: budget.take_spare(program.bytes())?, program })
    }
}

/// Moves a list into one with no spare room, and leaves its own room for the next program.
fn exact<T>(list: &mut Vec<T>) -> Vec<T> {
    let mut moved = Vec::with_capacity(list.len());
    moved.append(list);
    moved
}
