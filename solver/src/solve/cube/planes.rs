//! A few bits for every lane of a tier.
//!
//! The planes of one vector lie together, so that a span is one stretch of memory. A verdict is
//! sliced over the planes, and a draw is all zeros:
//!
//! ```text
//! | won | lost | depth bit 0 | depth bit 1 | ... |   vector 0
//! | won | lost | depth bit 0 | depth bit 1 | ... |   vector 1
//! ```
//!
//! Only the types here know how far apart the vectors are.

use std::ops::Range;
use std::slice::ChunksExactMut;

use rayon::prelude::*;

use super::Job;
use super::budget::Lease;
use super::index::{Slab, Span, TierIndex};
use super::pool::{Buffer, BufferPool};
use crate::Result;
use crate::kernel::{Scratch, Simd, Vector};
use crate::table::Verdict;
use crate::util::prefetch::{prefetch, prefetch_address};

pub const WON: usize = 0;
pub const LOST: usize = 1;
pub const DEPTH: usize = 2;

/// Addresses for this many more planes are set aside when a tier may deepen. They take no memory.
const SPARE_PLANES: usize = 2;

/// Two planes of one vector: won and lost.
pub type Pair = [Vector; 2];

/// How many planes hold verdicts up to a depth.
pub fn planes_for(deepest: u32) -> usize {
    DEPTH + (u32::BITS - deepest.leading_zeros()) as usize
}

/// The verdict of a lane, from the planes of its vector.
pub fn verdict_at(planes: &[Vector], lane: u32, has_depths: bool) -> Verdict {
    let bits = planes[DEPTH..].iter().rev().map(|bits| u32::from(bits.has(lane)));
    let depth = bits.fold(0, |depth, bit| 2 * depth + bit);
    let verdict = match [WON, LOST].map(|plane| planes[plane].has(lane)) {
        [true, _] => Verdict::win(depth),
        [_, true] => Verdict::loss(depth),
        _ => Verdict::DRAW,
    };
    if has_depths { verdict } else { verdict.without_depth() }
}

/// The planes of a whole tier, or of a part of one.
pub struct Planes {
    count: usize,
    vectors: usize,
    buffer: Buffer,
    memory: Vec<Lease>,
}

impl Planes {
    /// Zeroed planes for a whole tier.
    pub fn new(job: &Job, index: &TierIndex, count: usize) -> Result<Planes> {
        Planes::with_capacity(job, index.vectors(), count, count)
    }

    /// Planes for a whole tier that may hold anything, in the memory of a tier that is spent.
    pub fn reusing(job: &Job, index: &TierIndex, count: usize, spent: Buffer) -> Result<Planes> {
        let vectors = index.vectors();
        let memory = vec![job.budget.take((count * vectors * size_of::<Vector>()) as u64)?];
        Ok(Planes { count, vectors, buffer: spent.resized(count * vectors)?, memory })
    }

    /// Sets all lanes to zero.
    pub fn clear(&mut self) {
        self.all_mut().par_chunks_mut(1 << 14).for_each(|part| part.fill(Vector::ZERO));
    }

    /// Gives the memory up to the budget, and hands it over for [`Planes::reusing`].
    pub fn into_spent(self) -> Buffer {
        self.buffer
    }

    /// Zeroed planes for some vectors, whose memory the caller accounts for.
    pub fn of_part(pool: &BufferPool, vectors: usize, count: usize) -> Result<Planes> {
        let mut planes = Planes::to_fill(pool, vectors, count)?;
        planes.all_mut().fill(Vector::ZERO);
        Ok(planes)
    }

    /// [`Planes::of_part`], but they may hold anything.
    pub fn to_fill(pool: &BufferPool, vectors: usize, count: usize) -> Result<Planes> {
        let buffer = pool.take((count * vectors).max(1))?;
        Ok(Planes { count, vectors, buffer, memory: Vec::new() })
    }

    /// [`Planes::new`] with room to [`Planes::widen`] them in place.
    pub fn widenable(job: &Job, index: &TierIndex, count: usize) -> Result<Planes> {
        Planes::with_capacity(job, index.vectors(), count, count + SPARE_PLANES)
    }

    fn with_capacity(job: &Job, vectors: usize, count: usize, capacity: usize) -> Result<Planes> {
        let plane = vectors * size_of::<Vector>();
        let memory = vec![job.budget.take((count * plane) as u64)?];
        Ok(Planes { count, vectors, buffer: Buffer::mapped(capacity * vectors)?, memory })
    }

    /// Adds a plane of zeros. Only once the spare room is used up does that need a second copy.
    pub fn widen(&mut self, job: &Job) -> Result<()> {
        let plane = self.vectors * size_of::<Vector>();
        let narrow = self.count;
        if self.buffer.len() < (narrow + 1) * self.vectors {
            let mut larger =
                Planes::with_capacity(job, self.vectors, narrow, narrow + SPARE_PLANES)?;
            larger.all_mut().copy_from_slice(self.all());
            *self = larger;
        }
        self.memory.push(job.budget.take(plane as u64)?);
        self.count += 1;
        // From the end, so that each vector moves only over those that have moved already.
        for vector in (0..self.vectors).rev() {
            let start = vector * (narrow + 1);
            self.all_mut().copy_within(vector * narrow..(vector + 1) * narrow, start);
            self.all_mut()[start + narrow] = Vector::ZERO;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { vectors: self.all(), stride: self.count, planes: self.count }
    }

    #[inline(always)]
    pub fn view_mut(&mut self) -> ViewMut<'_> {
        ViewMut { stride: self.count, vectors: self.all_mut() }
    }

    /// The planes of a whole tier, for its parents' steps.
    #[inline(always)]
    pub fn window(&self) -> Window<'_> {
        Window { view: self.view(), first: 0, first_plane: 0 }
    }

    /// The memory of a part.
    pub fn bytes(&self) -> u64 {
        size_of_val(&self.buffer[..]) as u64
    }

    /// Two planes as pairs.
    #[inline(always)]
    pub fn pairs(&self) -> &[Pair] {
        assert_eq!(self.count, 2);
        self.all().as_chunks().0
    }

    #[inline(always)]
    pub fn pairs_mut(&mut self) -> &mut [Pair] {
        assert_eq!(self.count, 2);
        self.all_mut().as_chunks_mut().0
    }

    /// The planes of each of some consecutive spans.
    pub fn split(&mut self, spans: &[Span]) -> Vec<ViewMut<'_>> {
        let stride = self.count;
        self.parts(spans).map(|vectors| ViewMut { vectors, stride }).collect()
    }

    /// [`Planes::split`] for two planes.
    pub fn split_pairs(&mut self, spans: &[Span]) -> Vec<&mut [Pair]> {
        assert_eq!(self.count, 2);
        self.parts(spans).map(|vectors| vectors.as_chunks_mut().0).collect()
    }

    fn parts<'a>(&'a mut self, spans: &[Span]) -> impl Iterator<Item = &'a mut [Vector]> {
        let count = self.count;
        let first = spans.first().map_or(0, |span| span.vectors.start);
        let mut rest = &mut self.all_mut()[first * count..];
        spans.iter().filter_map(move |span| rest.split_off_mut(..span.vectors.len() * count))
    }

    #[inline(always)]
    fn all(&self) -> &[Vector] {
        &self.buffer[..self.vectors * self.count]
    }

    #[inline(always)]
    fn all_mut(&mut self) -> &mut [Vector] {
        &mut self.buffer[..self.vectors * self.count]
    }
}

/// Some planes of some consecutive vectors.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// Plane `p` of vector `v` is at `v * stride + p`, for `p` below `planes`.
    pub vectors: &'a [Vector],
    pub stride: usize,
    pub planes: usize,
}

impl<'a> View<'a> {
    /// The planes of one vector.
    #[inline(always)]
    pub fn at(self, vector: usize) -> &'a [Vector] {
        &self.vectors[vector * self.stride..][..self.planes]
    }

    /// The vectors from this one on.
    #[inline(always)]
    pub fn skip(self, vectors: usize) -> View<'a> {
        View { vectors: &self.vectors[vectors * self.stride..], ..self }
    }

    /// Only these planes, numbered from 0.
    #[inline(always)]
    pub fn only(self, planes: Range<usize>) -> View<'a> {
        View { vectors: &self.vectors[planes.start..], planes: planes.len(), ..self }
    }
}

/// The vectors of a tier that are in memory, by their numbers in the tier.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub view: View<'a>,
    /// The number of the view's first vector.
    pub first: usize,
    /// The number of its first plane.
    pub first_plane: usize,
}

impl<'a> Window<'a> {
    /// The vectors from the one with this number on.
    #[inline(always)]
    pub fn from(self, vector: u32) -> View<'a> {
        self.view.skip(vector as usize - self.first)
    }

    /// Only these planes, numbered from 0.
    #[inline(always)]
    pub fn only(self, planes: Range<usize>) -> Window<'a> {
        let view = self.view.only(planes.start - self.first_plane..planes.end - self.first_plane);
        Window { view, first: self.first, first_plane: 0 }
    }

    /// Starts to fetch `P` planes of `N` vectors from the one with this number on. They need not exist.
    #[inline(always)]
    pub fn prefetch<const N: usize, const P: usize>(self, first: u32) {
        let View { vectors, stride, .. } = self.view;
        let skipped = (first as usize).wrapping_sub(self.first).wrapping_mul(stride);
        let first = vectors.as_ptr().wrapping_add(skipped);
        for vector in 0..N {
            for plane in 0..P {
                prefetch_address(first.wrapping_add(vector * stride + plane).cast());
            }
        }
    }

    /// Tells the kernel that it will soon pull the cube with these vectors.
    #[inline(always)]
    pub fn expect(self, simd: Simd, scratch: &mut Scratch, cube: Range<usize>) {
        let View { vectors, stride, planes } = self.from(cube.start as u32);
        scratch.expect(simd, &vectors[..(cube.len() - 1) * stride + planes], stride, planes);
    }
}

/// All planes of some consecutive vectors, to be changed.
pub struct ViewMut<'a> {
    vectors: &'a mut [Vector],
    stride: usize,
}

impl ViewMut<'_> {
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { vectors: self.vectors, stride: self.stride, planes: self.stride }
    }

    /// The planes of one vector.
    #[inline(always)]
    pub fn at(&mut self, vector: usize) -> &mut [Vector] {
        &mut self.vectors[vector * self.stride..][..self.stride]
    }

    /// The planes of each vector in turn.
    #[inline(always)]
    pub fn each(&mut self) -> ChunksExactMut<'_, Vector> {
        self.vectors.chunks_exact_mut(self.stride)
    }

    /// Starts to fetch the planes of the first two vectors, and the values of the two after the last.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.vectors.iter().take(2 * self.stride).for_each(prefetch);
        for after in [0, 1, self.stride, self.stride + 1] {
            prefetch_address(self.vectors.as_ptr_range().end.wrapping_add(after).cast());
        }
    }

    /// All their planes, one vector after another.
    pub fn flat(&mut self) -> &mut [Vector] {
        self.vectors
    }

    /// A slab's part of its span.
    #[inline(always)]
    pub fn of(&mut self, slab: &Slab) -> ViewMut<'_> {
        let Range { start, end } = slab.vectors;
        let vectors = &mut self.vectors[start * self.stride..end * self.stride];
        ViewMut { vectors, stride: self.stride }
    }
}
