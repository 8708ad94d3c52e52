//! Steps compiled for the kernel.
//!
//! A pass over small cubes waits for its ops to come from memory, so an op holds only where it
//! leads. What it does to the lanes is a [`Transform`], which many ops may share.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use kalmar_bitboards::internal::{Filter, Guard, Step};

use super::index::CubeAt;
use super::planes::View;
use crate::kernel::{Mask, Pull, Route, Simd, SmallPulls, Vector};
use crate::util::prefetch::prefetch_address;

/// How many ops ahead memory is asked for, where they are small.
const LEAD: usize = 16;

/// A step whose other cube is found, and the number of its transform.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Op {
    pub other: CubeAt,
    pub(super) transform: u32,
}

/// All of a step but where it leads. Its route and the leaves of its filter are in its [`Transforms`].
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
pub struct Transform {
    pub(super) route: u32,
    pub(super) flips: u32,
    pub(super) when: Guard,
    pub filter: Filter,
    pub frame: u8,
    pub keeps_turn: bool,
}

impl Hash for Transform {
    /// The other fields seldom tell two apart.
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let word = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        hasher.write_u64(word(self.flips, self.route));
        hasher.write_u64(word(self.when.fixed ^ self.filter.start << 8, self.when.value));
    }
}

impl Transform {
    /// The lanes that pass its guard.
    #[inline(always)]
    pub fn mask(&self) -> Mask {
        Mask::new(self.when)
    }
}

/// What some ops refer to.
#[derive(Clone)]
pub struct Transforms {
    pub(super) list: Vec<Transform>,
    pub(super) routes: Vec<Route>,
    /// The sources that each route was made from.
    pub(super) sources: Vec<[u8; 32]>,
    pub(super) leaves: Vec<Vector>,
    /// Only where transforms are shared and pull verdicts back: for each, its pull into a small
    /// slab, and where the leaves have the two vectors of lanes in which it is legal.
    pub(super) small: SmallPulls,
    pub(super) legal: Vec<u32>,
}

impl Default for Transforms {
    fn default() -> Transforms {
        Transforms {
            list: Vec::new(),
            routes: Vec::new(),
            sources: Vec::new(),
            leaves: vec![Vector::ONES],
            small: SmallPulls::default(),
            legal: Vec::new(),
        }
    }
}

impl Transforms {
    pub fn bytes(&self) -> u64 {
        let of_routes = size_of_val(&self.routes[..]) + size_of_val(&self.sources[..]);
        let of_small = self.small.bytes() + size_of_val(&self.legal[..]);
        (size_of_val(&self.list[..]) + of_routes + of_small + size_of_val(&self.leaves[..])) as u64
    }
}

/// The ops of some slabs, one slab after another.
#[derive(Default)]
pub struct OpList {
    pub ops: Vec<Op>,
    /// Where each slab's ops end.
    pub ends: Vec<u32>,
}

impl OpList {
    /// The ops of the `number`th slab.
    #[inline(always)]
    pub fn slab<'a>(&'a self, number: usize, transforms: &'a Transforms) -> Ops<'a> {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]) as usize;
        let ahead = self.ops.get(start + LEAD..).unwrap_or_default();
        Ops { list: &self.ops[start..self.ends[number] as usize], ahead, transforms }
    }

    /// Drops the ops whose other cube is not one of these.
    pub fn keep_within(&mut self, cubes: &Range<usize>) {
        let (mut read, mut kept) = (0, 0);
        for end in &mut self.ends {
            // A branch on each op would predict badly.
            for at in read..*end as usize {
                let op = self.ops[at];
                self.ops[kept] = op;
                kept +=
                    usize::from((op.other.cube as usize).wrapping_sub(cubes.start) < cubes.len());
            }
            read = std::mem::replace(end, kept as u32) as usize;
        }
        self.ops.truncate(kept);
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.ops[..]) + size_of_val(&self.ends[..])) as u64
    }
}

/// Some ops with transforms of their own.
#[derive(Default)]
pub struct Program {
    pub list: OpList,
    pub transforms: Transforms,
}

impl Program {
    /// The ops of the `number`th slab.
    #[inline(always)]
    pub fn slab(&self, number: usize) -> Ops<'_> {
        self.list.slab(number, &self.transforms)
    }

    /// Puts each slab's ops in the order of their other cubes.
    pub fn sort(&mut self) {
        let OpList { ops, ends } = &mut self.list;
        let mut start = 0;
        for &end in &*ends {
            ops[start..end as usize].sort_unstable_by_key(|op| op.other.cube);
            start = end as usize;
        }
    }

    pub fn bytes(&self) -> u64 {
        self.list.bytes() + self.transforms.bytes()
    }
}

/// The ops of one slab.
#[derive(Clone, Copy)]
pub struct Ops<'a> {
    pub list: &'a [Op],
    /// The ops from [`LEAD`] after the first of the list on, whose memory can be fetched.
    pub ahead: &'a [Op],
    transforms: &'a Transforms,
}

impl<'a> Ops<'a> {
    /// The ops of a sorted program whose other cube is one of these.
    #[inline(always)]
    pub fn within(self, cubes: &Range<usize>) -> Ops<'a> {
        let before = |cube: usize| self.list.partition_point(|op| (op.other.cube as usize) < cube);
        Ops { list: &self.list[before(cubes.start)..before(cubes.end)], ahead: &[], ..self }
    }

    /// The ops after the first few.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Ops<'a> {
        Ops { list: &self.list[count..], ahead: &[], ..self }
    }

    /// The other cube of each.
    #[inline(always)]
    pub fn others(self) -> impl ExactSizeIterator<Item = u32> + Clone + use<'a> {
        self.list.iter().map(|op| op.other.cube)
    }

    #[inline(always)]
    pub fn transform(self, op: &Op) -> &'a Transform {
        &self.transforms.list[op.transform as usize]
    }

    /// One of the ops, on the planes of its other cube.
    #[inline(always)]
    pub fn pull(self, op: &Op, source: View<'a>) -> Pull<'a> {
        let View { vectors: source, stride, planes } = source;
        let &Transform { route, flips, when, .. } = self.transform(op);
        Pull { route: &self.transforms.routes[route as usize], flips, when, source, stride, planes }
    }

    /// The lanes of one vector that pass an op's filter. A pull heeds only its guard.
    #[inline(always)]
    pub fn leaf(self, filter: Filter, vector: usize) -> Vector {
        self.transforms.leaves[filter.leaf(vector)]
    }

    /// The step that an op was made from, but for where it leads.
    #[inline(always)]
    pub fn step(self, op: &Op) -> Step {
        let &Transform { route, flips, when, filter, .. } = self.transform(op);
        Step { when, filter, sources: self.transforms.sources[route as usize], flips, ..Step::STAY }
    }

    /// Starts to fetch an op's route.
    #[inline(always)]
    pub fn prefetch(self, simd: Simd, op: &Op) {
        self.transforms.routes[self.transform(op).route as usize].prefetch(simd);
    }

    /// An op of a small slab, played on the first `P` planes of its other cube: those planes of
    /// both vectors, and their legal lanes. `None` unless its transform is prepared for that.
    #[inline(always)]
    pub fn pull_small<const P: usize>(
        self,
        simd: Simd,
        op: &Op,
        source: View,
    ) -> Option<([[Vector; P]; 2], &'a [Vector])> {
        let Transforms { small, legal, leaves, .. } = self.transforms;
        let pulled = small.run(simd, op.transform as usize, source.vectors, source.stride)?;
        Some((pulled, leaves.get(*legal.get(op.transform as usize)? as usize..)?))
    }

    /// Starts to fetch what [`Ops::pull_small`] needs of an op, and some later ops.
    #[inline(always)]
    pub fn prefetch_small(self, simd: Simd, op: &Op) {
        self.transforms.small.prefetch(simd, op.transform as usize);
        // The CPU would stop fetching ops at the end of each page.
        prefetch_address(std::ptr::from_ref(op).wrapping_add(4 * LEAD).cast());
    }
}
