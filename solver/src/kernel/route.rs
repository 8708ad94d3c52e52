//! A step's map of axes, compiled for one path.

use super::{Simd, VECTOR_AXES, narrow, set_of, wide};
use crate::util::prefetch::prefetch_address;

/// How to pull a cube through one map of axes, whatever the step's guard and flips.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Route {
    /// ```text
    /// | how many axes number the source vectors that it reads 8 | unused bits 24 |
    /// ```
    shape: u32,
    pub(super) method: Method,
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub(super) enum Method {
    Wide(wide::WideRoute),
    Narrow(narrow::NarrowRoute),
}

// A solve keeps millions.
const _: () = assert!(size_of::<Route>() <= 144);

impl Route {
    /// The route on which source axis `a` becomes axis `targets[a]` of a cube of `axes`. It can
    /// be run only on the path that it was made for.
    #[inline(always)]
    pub fn new(simd: Simd, targets: &[u8; 32], axes: u32) -> Route {
        if simd.is_narrow() {
            return simd.narrow_route(targets, axes);
        }
        Route::by(Method::Wide(wide::WideRoute::new(targets)), targets, axes)
    }

    #[inline(always)]
    pub(super) fn narrow<R: narrow::Register>(targets: &[u8; 32], axes: u32) -> Route {
        Route::by(Method::Narrow(narrow::NarrowRoute::new::<R>(targets)), targets, axes)
    }

    #[inline(always)]
    fn by(method: Method, targets: &[u8; 32], axes: u32) -> Route {
        let used = set_of(targets);
        let outer = used & !set_of(&targets[..VECTOR_AXES as usize]);
        let unused = (((1 << axes) - 1) & !used) >> VECTOR_AXES;
        Route { shape: outer.count_ones() << 24 | unused, method }
    }

    /// The bits of a target vector's number that the source does not depend on.
    #[inline(always)]
    pub(super) fn unused(&self) -> u32 {
        self.shape & 0xff_ffff
    }

    /// How many vectors of each of the source's planes it reads.
    #[inline(always)]
    pub(super) fn reads(&self) -> u64 {
        1 << (self.shape >> 24)
    }

    /// Starts to bring the route into the cache.
    #[inline(always)]
    pub fn prefetch(&self, simd: Simd) {
        let start = std::ptr::from_ref(self).cast::<u8>();
        prefetch_address(start);
        if simd.is_narrow() {
            prefetch_address(start.wrapping_add(64));
            // Beyond this are only the highest axes.
            prefetch_address(start.wrapping_add(100));
        } else {
            // Beyond this are only the carried axes, and the passes of a tile.
            prefetch_address(start.wrapping_add(32));
        }
    }
}
