//! A tier's cubes, laid end to end, and cut into spans of work.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use kalmar_bitboards::internal::{Layout, Place};

use super::Job;
use super::budget::Lease;
use super::search_tree::SearchTree;
use crate::Result;
use crate::kernel::{Simd, VECTOR_AXES, vectors};

/// Which cube a layout is, and the number of its first vector.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CubeAt {
    pub cube: u32,
    pub start: u32,
}

/// Where each cube of a tier is.
pub struct TierIndex {
    pub tier: usize,
    pub layouts: SearchTree,
    axes: Vec<u8>,
    /// The first vector of each cube, and then the number of vectors.
    starts: Vec<u32>,
    _memory: Lease,
}

/// Some whole cubes, or one slab of a large one.
#[derive(Clone, Debug)]
pub struct Span {
    pub cubes: Range<usize>,
    pub vectors: Range<usize>,
}

/// A cube, or the part of one in which only its lowest axes vary.
#[derive(Clone, Debug)]
pub struct Slab {
    pub cube: usize,
    pub layout: Layout,
    /// Its first lane, and how many axes vary in it.
    pub first: u32,
    pub axes: u32,
    /// Its vectors, counted from the start of its span.
    pub vectors: Range<usize>,
}

impl TierIndex {
    /// A layout with its part of the tree, its axes and its start.
    pub const BYTES_PER_CUBE: u64 = 14;

    pub fn new(job: &Job, tier: usize) -> Result<TierIndex> {
        let layouts = job.cubes.layouts(tier);
        let memory = job.budget.take(layouts.len() as u64 * TierIndex::BYTES_PER_CUBE)?;
        let axes: Vec<u8> = layouts.iter().map(|&layout| job.cubes.axes(layout) as u8).collect();
        let mut starts = Vec::with_capacity(layouts.len() + 1);
        starts.push(0u32);
        for (cube, &axes) in axes.iter().enumerate() {
            let end = starts[cube].checked_add(vectors(axes.into()) as u32);
            starts.push(end.ok_or_else(|| job.budget.exceeded(64 << u32::BITS))?);
        }
        Ok(TierIndex { tier, layouts: SearchTree::new(layouts), axes, starts, _memory: memory })
    }

    pub fn cubes(&self) -> usize {
        self.axes.len()
    }

    pub fn vectors(&self) -> usize {
        self.starts[self.cubes()] as usize
    }

    /// The most vectors that one of its cubes has.
    pub fn largest_cube(&self) -> usize {
        vectors(self.axes.iter().max().map_or(0, |&axes| axes.into()))
    }

    #[inline(always)]
    pub fn cube_at(&self, cube: usize) -> CubeAt {
        CubeAt { cube: cube as u32, start: self.starts[cube] }
    }

    /// The number of the vector that holds a position of this tier.
    pub fn vector_of(&self, simd: Simd, place: Place) -> usize {
        let mut sought = [(place.layout, 0)];
        self.layouts.find(simd, &mut sought);
        (self.starts[sought[0].1] + (place.lane >> VECTOR_AXES)) as usize
    }

    /// A cube's vectors.
    #[inline(always)]
    pub fn extent(&self, cube: usize) -> Range<usize> {
        self.starts[cube] as usize..self.starts[cube + 1] as usize
    }

    #[inline(always)]
    pub fn axes(&self, cube: usize) -> u32 {
        self.axes[cube].into()
    }

    /// Each of some cubes alone, with its vectors counted from the first of them all.
    pub fn cube_spans(&self, cubes: Range<usize>) -> Vec<Span> {
        let first = self.starts[cubes.start] as usize;
        let span = |cube: usize| {
            let Range { start, end } = self.extent(cube);
            Span { cubes: cube..cube + 1, vectors: start - first..end - first }
        };
        cubes.map(span).collect()
    }

    /// Cuts the tier into spans of at most `most_cubes` and, where they allow, `most` vectors.
    /// Cubes of over `slab_axes` axes are cut into slabs.
    pub fn spans(&self, most: usize, most_cubes: usize, slab_axes: u32) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        let mut may_grow = false;
        for cube in 0..self.cubes() {
            let Range { start, end } = self.extent(cube);
            let is_whole = u32::from(self.axes[cube]) <= slab_axes;
            let has_room =
                |last: &Span| end - last.vectors.start <= most && last.cubes.len() < most_cubes;
            match spans.last_mut() {
                Some(last) if may_grow && is_whole && has_room(last) => {
                    last.cubes.end = cube + 1;
                    last.vectors.end = end;
                }
                _ => {
                    let len = vectors(slab_axes.min(self.axes[cube].into()));
                    let slab = |at: usize| Span { cubes: cube..cube + 1, vectors: at..at + len };
                    spans.extend((start..end).step_by(len).map(slab));
                }
            }
            may_grow = is_whole;
        }
        spans
    }

    /// Spans small enough to keep every thread busy, and large enough to share routes.
    pub fn tasks(&self, slab_axes: u32) -> Vec<Span> {
        let most = self.vectors() / (16 * rayon::current_num_threads());
        self.spans(most.clamp(16, 2048), usize::MAX, slab_axes)
    }

    #[inline(always)]
    pub fn slabs<'a>(&'a self, span: &'a Span) -> impl Iterator<Item = Slab> + 'a {
        (0..span.cubes.len()).map(
            #[inline(always)]
            |number| self.slab(span, number),
        )
    }

    /// The `number`th slab of a span.
    #[inline(always)]
    pub fn slab(&self, span: &Span, number: usize) -> Slab {
        let cube = span.cubes.start + number;
        let whole = self.extent(cube);
        let start = whole.start.max(span.vectors.start);
        let end = whole.end.min(span.vectors.end);
        let is_whole = end - start == whole.len();
        Slab {
            cube,
            layout: self.layouts.sorted()[cube],
            first: ((start - whole.start) as u32) << VECTOR_AXES,
            axes: if is_whole { self.axes(cube) } else { (end - start).ilog2() + VECTOR_AXES },
            vectors: start - span.vectors.start..end - span.vectors.start,
        }
    }
}

impl Slab {
    /// Its part of what its span has for each vector.
    #[inline(always)]
    pub fn part<'a, T>(&self, span: &'a mut [T]) -> &'a mut [T] {
        &mut span[self.vectors.clone()]
    }
}

/// Cuts a range of pages into chunks of at most `len`.
pub fn chunks(pages: Range<usize>, len: usize) -> impl Iterator<Item = Range<usize>> {
    pages.clone().step_by(len).map(move |start| start..pages.end.min(start + len))
}
