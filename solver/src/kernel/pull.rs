//! Pulling a cube's planes back through a step.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use kalmar_bitboards::internal::{Guard, submasks};

use super::route::{Method, Route};
use super::{Mask, Simd, VECTOR_AXES, Vector, narrow, wide};
use crate::util::prefetch::prefetch;

/// One step, ready to be run.
#[derive(Clone, Copy)]
pub struct Pull<'a> {
    pub route: &'a Route,
    /// The source axes that are complemented.
    pub flips: u32,
    /// The target lanes that are wanted.
    pub when: Guard,
    /// Vector `v` of plane `p` of the source is at `v * stride + p`, for `p` below `planes`.
    pub source: &'a [Vector],
    pub stride: usize,
    pub planes: usize,
}

/// What the source holds in the lanes that one vector of the target leads to.
#[derive(Clone, Copy)]
pub struct Pulled<'a> {
    /// The number of the target's vector.
    pub vector: usize,
    /// Its lanes that pass the guard. What the planes hold in the others is unspecified.
    pub legal: Vector,
    planes: Spaced<'a>,
}

impl Pulled<'_> {
    #[inline(always)]
    pub fn plane(&self, plane: usize) -> Vector {
        self.planes.vectors[plane << self.planes.shift]
    }
}

/// A thread's scratch memory for tiles.
#[derive(Default)]
pub struct Scratch {
    wide: wide::WideScratch,
    narrow: narrow::NarrowScratch,
    vectors_read: u64,
}

static VECTORS_READ: AtomicU64 = AtomicU64::new(0);

/// How many bytes the pulls of all finished work have read, whether from memory or from a cache.
pub fn bytes_pulled() -> u64 {
    VECTORS_READ.load(Relaxed) * size_of::<Vector>() as u64
}

impl Drop for Scratch {
    fn drop(&mut self) {
        VECTORS_READ.fetch_add(self.vectors_read, Relaxed);
    }
}

impl Scratch {
    /// Counts what some [`SmallPulls`](super::SmallPulls) have read, since they do not.
    #[inline(always)]
    pub fn count_read(&mut self, vectors: usize) {
        self.vectors_read += vectors as u64;
    }

    /// Says that a pull will soon read the first `planes` of a `cube` that has `stride` of them,
    /// after those expected so far. They are fetched meanwhile if `cube` starts where that pull's
    /// source does. This changes no result, but can halve the time of a pull from main memory.
    #[inline(always)]
    pub fn expect(&mut self, simd: Simd, cube: &[Vector], stride: usize, planes: usize) {
        // The wide method fetches ahead within a large cube, and a small map has no time to.
        let at_once = if simd.is_narrow() { 2 * stride } else { 80 };
        if cube.len() <= at_once {
            cube.iter().for_each(prefetch);
        } else if simd.is_narrow() {
            self.narrow.prefetcher.push(cube, if planes == 1 { stride } else { 1 });
        }
    }
}

impl Pull<'_> {
    /// Calls `sink` once for each vector of the target that the guard does not rule out.
    ///
    /// # Panics
    /// If the route was made for another path, or the source is too short for it.
    #[inline(always)]
    pub fn run(self, simd: Simd, scratch: &mut Scratch, mut sink: impl FnMut(Pulled)) {
        scratch.vectors_read += self.route.reads() * self.planes as u64;
        // The path is a constant here, so only one arm is compiled.
        match &self.route.method {
            Method::Narrow(route) if simd.is_narrow() => {
                simd.pull_narrowly(self, route, &mut scratch.narrow, sink);
            }
            Method::Wide(route) if simd.is_portable() => {
                wide::pull_portably(&self, route, &mut scratch.wide, &mut sink);
            }
            Method::Wide(route) if !simd.is_narrow() => {
                wide::pull(simd, self, route, &mut scratch.wide, sink);
            }
            _ => panic!("the route was made for another path"),
        }
    }

    #[inline(always)]
    pub(super) fn source(&self) -> Strided<'_> {
        Strided { vectors: self.source, stride: self.stride, planes: self.planes }
    }
}

/// The first `planes` of a cube that has `stride` of them.
///
/// ```text
/// | plane 0 | plane 1 | ... | plane 0 | plane 1 | ... |
/// |<---- one stride: ------>|
/// |      vector 0           |      vector 1           |
/// ```
#[derive(Clone, Copy)]
pub(super) struct Strided<'a> {
    pub vectors: &'a [Vector],
    pub stride: usize,
    pub planes: usize,
}

impl<'a> Strided<'a> {
    /// The planes of the vector with this number.
    #[inline(always)]
    pub fn at(self, vector: usize) -> &'a [Vector] {
        &self.vectors[vector * self.stride..][..self.planes]
    }
}

/// The planes of one pulled vector: plane `p` is at `p << shift`.
#[derive(Clone, Copy)]
pub(super) struct Spaced<'a> {
    pub vectors: &'a [Vector],
    pub shift: u8,
}

/// The way from a pulled vector to the sink.
pub(super) struct Output<F> {
    mask: Mask,
    /// Of the route's unused bits: those that the guard leaves free, and the values of the others.
    spare: u32,
    given: u32,
    sink: F,
}

impl<F: FnMut(Pulled)> Output<F> {
    #[inline(always)]
    pub fn new(pull: &Pull, sink: F) -> Self {
        Output {
            mask: Mask::new(pull.when),
            spare: pull.route.unused() & !(pull.when.fixed >> VECTOR_AXES),
            given: pull.route.unused() & pull.when.value >> VECTOR_AXES,
            sink,
        }
    }

    /// Hands one result to every wanted vector that differs from `first` only in unused bits.
    #[inline(always)]
    pub fn deliver(&mut self, first: usize, planes: Spaced) {
        for unused in self.unused() {
            self.offer(first | unused, planes);
        }
    }

    /// The same for each of some vectors, whose `planes` lie one after another.
    #[inline(always)]
    pub fn deliver_all(&mut self, numbers: &[u32], vectors: &[Vector], planes: usize) {
        for unused in self.unused() {
            let mut rest = vectors;
            for &number in numbers {
                let vectors;
                (vectors, rest) = rest.split_at(planes);
                self.offer(number as usize | unused, Spaced { vectors, shift: 0 });
            }
        }
    }

    /// Every value of the unused bits that the guard allows.
    #[inline(always)]
    fn unused(&self) -> impl Iterator<Item = usize> + use<F> {
        let Output { spare, given, .. } = *self;
        submasks(spare).map(move |chosen| (chosen | given) as usize)
    }

    #[inline(always)]
    fn offer(&mut self, vector: usize, planes: Spaced) {
        if let Some(legal) = self.mask.at(vector) {
            (self.sink)(Pulled { vector, legal, planes });
        }
    }
}
