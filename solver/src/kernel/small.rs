//! Pulls into a target of up to ten axes, which are run too often to be set up each time.

use super::narrow::NarrowRoute;
use super::pull::Strided;
use super::route::{Method, Route};
use super::wide::SmallPull;
use super::{Simd, Vector};
use crate::util::prefetch::prefetch_address;

/// Numbered pulls, with all worked out that does not depend on the source. Only the list of the
/// path's method is used, so that the short entries of the other stay close together.
#[derive(Clone, Default)]
pub struct SmallPulls {
    wide: Vec<Option<SmallPull>>,
    /// Each route with its flips.
    narrow: Vec<(NarrowRoute, u32)>,
}

impl SmallPulls {
    /// Adds the pull of a route with some flips. It need not be a small one.
    #[inline(always)]
    pub fn push(&mut self, route: &Route, flips: u32) {
        match &route.method {
            Method::Wide(route) => self.wide.push(route.small(flips)),
            Method::Narrow(route) => self.narrow.push((route.clone(), flips)),
        }
    }

    pub fn truncate(&mut self, len: usize) {
        self.wide.truncate(len);
        self.narrow.truncate(len);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.wide[..]) + size_of_val(&self.narrow[..])
    }

    /// The first `P` planes of each vector of the target, from a `source` that has `stride` planes.
    /// `None` if there is no such pull, or its map reads too many vectors.
    #[inline(always)]
    pub fn run<const P: usize>(
        &self,
        simd: Simd,
        number: usize,
        source: &[Vector],
        stride: usize,
    ) -> Option<[[Vector; P]; 2]> {
        let source = Strided { vectors: source, stride, planes: P };
        if simd.is_narrow() {
            let (route, flips) = self.narrow.get(number)?;
            return simd.small_narrowly(source, *flips, route);
        }
        Some(self.wide.get(number)?.as_ref()?.run(simd, source))
    }

    /// Starts to bring a pull into the cache. It need not exist.
    #[inline(always)]
    pub fn prefetch(&self, simd: Simd, number: usize) {
        if simd.is_narrow() {
            let start = self.narrow.as_ptr().wrapping_add(number).cast::<u8>();
            [0, 64, 128]
                .into_iter()
                .for_each(|offset| prefetch_address(start.wrapping_add(offset)));
        } else {
            prefetch_address(self.wide.as_ptr().wrapping_add(number).cast());
        }
    }
}
