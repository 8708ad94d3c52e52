//! Steps compiled for the kernel.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use kalmar_bitboards::internal::{Filter, Guard, Leaf, Step};
use rustc_hash::FxHashMap;

use super::budget::{Budget, Lease};
use super::index::CubeAt;
use super::planes::View;
use crate::kernel::{Mask, Pull, Route, Simd, Vector};
use crate::util::prefetch::prefetch_address;

/// How many ops ahead memory is asked for, where they are small.
const LEAD: usize = 16;

/// A step whose route is worked out, and whose other cube is found.
#[derive(Clone, Copy)]
pub struct Op {
    pub other: CubeAt,
    route: u32,
    flips: u32,
    when: Guard,
    /// Its leaves are those of the program.
    pub filter: Filter,
    pub frame: u8,
    pub keeps_turn: bool,
}

impl Op {
    /// The lanes that pass its guard.
    #[inline(always)]
    pub fn mask(&self) -> Mask {
        Mask::new(self.when)
    }
}

/// The ops of some slabs, one slab after another.
pub struct Program {
    ops: Vec<Op>,
    /// The other cube of each op again, since a pass looks through far more of those.
    others: Vec<u32>,
    /// Where each finished slab's ops end.
    ends: Vec<u32>,
    routes: Vec<Route>,
    /// The sources that each route was made from.
    sources: Vec<[u8; 32]>,
    leaves: Vec<Vector>,
}

impl Default for Program {
    fn default() -> Program {
        Program {
            ops: Vec::new(),
            others: Vec::new(),
            ends: Vec::new(),
            routes: Vec::new(),
            sources: Vec::new(),
            leaves: vec![Vector::ONES],
        }
    }
}

/// A program that is kept from pass to pass.
pub struct CachedProgram {
    pub program: Program,
    _memory: Lease,
}

/// The ops of one slab.
#[derive(Clone, Copy)]
pub struct Ops<'a> {
    pub list: &'a [Op],
    /// The other cube of each.
    pub others: &'a [u32],
    /// The program's ops from [`LEAD`] after the first of the list on, whose memory can be fetched.
    pub ahead: &'a [Op],
    program: &'a Program,
}

impl Program {
    /// The ops of the `number`th slab.
    #[inline(always)]
    pub fn slab(&self, number: usize) -> Ops<'_> {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        let own = start as usize..self.ends[number] as usize;
        let ahead = self.ops.get(start as usize + LEAD..).unwrap_or_default();
        Ops { list: &self.ops[own.clone()], others: &self.others[own], ahead, program: self }
    }

    /// Puts each slab's ops in the order of their other cubes.
    pub fn sort(&mut self) {
        let mut start = 0;
        for &end in &self.ends {
            self.ops[start..end as usize].sort_unstable_by_key(|op| op.other.cube);
            start = end as usize;
        }
        self.others.iter_mut().zip(&self.ops).for_each(|(other, op)| *other = op.other.cube);
    }

    pub fn bytes(&self) -> u64 {
        let of_ops = size_of_val(&self.ops[..])
            + size_of_val(&self.others[..])
            + size_of_val(&self.ends[..]);
        let of_routes = size_of_val(&self.routes[..]) + size_of_val(&self.sources[..]);
        (of_ops + of_routes + size_of_val(&self.leaves[..])) as u64
    }
}

impl<'a> Ops<'a> {
    /// The ops of a sorted program whose other cube is one of these.
    #[inline(always)]
    pub fn within(self, cubes: &Range<usize>) -> Ops<'a> {
        let before = |cube: usize| self.others.partition_point(|&other| (other as usize) < cube);
        let own = before(cubes.start)..before(cubes.end);
        Ops { list: &self.list[own.clone()], others: &self.others[own], ahead: &[], ..self }
    }

    /// One of the ops, on the planes of its other cube.
    #[inline(always)]
    pub fn pull(self, op: &Op, source: View<'a>) -> Pull<'a> {
        let View { vectors: source, stride, planes } = source;
        let route = &self.program.routes[op.route as usize];
        Pull { route, flips: op.flips, when: op.when, source, stride, planes }
    }

    /// The lanes of one vector that pass an op's filter. A pull heeds only its guard.
    #[inline(always)]
    pub fn leaf(self, filter: Filter, vector: usize) -> Vector {
        self.program.leaves[filter.leaf(vector)]
    }

    /// The step that an op was made from, but for where it leads.
    #[inline(always)]
    pub fn step(self, op: &Op) -> Step {
        let sources = self.program.sources[op.route as usize];
        Step { when: op.when, sources, flips: op.flips, ..Step::STAY }
    }

    /// Starts to fetch an op's route, and a later op.
    #[inline(always)]
    pub fn prefetch(self, simd: Simd, op: &Op) {
        self.program.routes[op.route as usize].prefetch(simd);
        // The CPU would stop fetching later ops at the end of each page.
        prefetch_address(std::ptr::from_ref(op).wrapping_add(2 * LEAD).cast());
    }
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
    pub program: Program,
    known: FxHashMap<RouteKey, u32>,
    /// Steps that differ only in guard and flips tend to come together.
    last: Option<(RouteKey, u32)>,
    /// The filters that it has, by the hash of their leaves.
    filters: FxHashMap<u64, Filter>,
}

impl Compiler {
    /// Adds a step of a slab that has `axes` axes, with a `filter` of the program in place of its own.
    #[inline(always)]
    pub fn add(&mut self, simd: Simd, step: &Step, filter: Filter, axes: u32, other: CubeAt) {
        let key = RouteKey { sources: step.sources, axes };
        let known = match self.last {
            Some((ref last, route)) if last.sources == step.sources && last.axes == axes => {
                Some(route)
            }
            _ => self.known.get(&key).copied(),
        };
        let route = match known {
            Some(route) => route,
            None => {
                let route = self.program.routes.len() as u32;
                self.program.routes.push(Route::new(simd, &step.sources, axes));
                self.program.sources.push(step.sources);
                self.known.insert(key, route);
                route
            }
        };
        self.last = Some((key, route));
        let Step { flips, when, frame, keeps_turn, .. } = *step;
        self.program.ops.push(Op { other, route, flips, when, filter, frame, keeps_turn });
        self.program.others.push(other.cube);
    }

    /// Takes a filter into the program, unless it has one like it.
    #[inline(always)]
    pub fn filter(&mut self, filter: Filter, leaves: &[Leaf]) -> Filter {
        if filter == Filter::ALL {
            return filter;
        }
        let leaves = &leaves[filter.leaves()];
        let bytes: &[u8] = bytemuck::cast_slice(leaves);
        let own = &mut self.program.leaves;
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

    pub fn end_slab(&mut self) {
        self.program.ends.push(self.program.ops.len() as u32);
    }

    /// Forgets the ops, and keeps the routes while they are few enough to stay in the cache.
    pub fn forget_ops(&mut self) {
        self.program.ops.clear();
        self.program.others.clear();
        self.program.ends.clear();
        self.program.leaves.truncate(1);
        self.filters.clear();
        if self.program.routes.len() > 2048 {
            self.program.routes.clear();
            self.program.sources.clear();
            self.known.clear();
            self.last = None;
        }
    }

    /// Hands over the program, if there is memory to spare for it, and begins another.
    pub fn cache(&mut self, budget: &Budget) -> Option<CachedProgram> {
        let program = self.finish();
        Some(CachedProgram { _memory: budget.take_spare(program.bytes())?, program })
    }

    /// Hands over the program, and begins another.
    pub fn finish(&mut self) -> Program {
        self.known.clear();
        self.last = None;
        self.filters.clear();
        let Program { ops, others, ends, routes, sources, leaves } = &mut self.program;
        let program = Program {
            ops: exact(ops),
            others: exact(others),
            ends: exact(ends),
            routes: exact(routes),
            sources: exact(sources),
            leaves: exact(leaves),
        };
        self.program.leaves.push(Vector::ONES);
        program
    }
}

/// Moves a list into one with no spare room, and leaves its own room for the next program.
fn exact<T>(list: &mut Vec<T>) -> Vec<T> {
    let mut moved = Vec::with_capacity(list.len());
    moved.append(list);
    moved
}
