//! WebAssembly's SIMD, where two registers of 16 bytes stand for one of 32.
//!
//! A module cannot detect it, so it is built with it, and a browser without it refuses the module.

use std::arch::wasm32::*;

use bytemuck::{Pod, Zeroable, cast};

pub use super::portable::{deposit, extract};
use super::{Path, Simd};
use crate::kernel::narrow::{NarrowScratch, Quarter, Register};
use crate::kernel::pull::Strided;
use crate::kernel::{Pull, Pulled, Route, Vector, narrow};

#[inline(never)]
pub fn run<R>(work: impl FnOnce(Simd) -> R) -> R {
    work(Simd(Path::Simd128))
}

#[inline(never)]
pub fn route(targets: &[u8; 32], axes: u32) -> Route {
    Route::narrow::<Pair>(targets, axes)
}

#[inline(always)]
pub fn pull(
    step: Pull,
    route: &narrow::NarrowRoute,
    scratch: &mut NarrowScratch,
    sink: impl FnMut(Pulled),
) {
    narrow::pull::<Pair>(step, route, scratch, sink);
}

#[inline(always)]
pub fn small<const P: usize>(
    source: Strided,
    flips: u32,
    route: &narrow::NarrowRoute,
) -> Option<[[Vector; P]; 2]> {
    narrow::small::<Pair, P>(source, flips, route)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Pair([v128; 2]);

impl Pair {
    #[inline(always)]
    fn map(self, operation: impl Fn(v128) -> v128) -> Pair {
        Pair([operation(self.0[0]), operation(self.0[1])])
    }

    #[inline(always)]
    fn with(self, other: Pair, operation: impl Fn(v128, v128) -> v128) -> Pair {
        Pair([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
    }
}

impl Register for Pair {
    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn from_quarters(low: Quarter, high: Quarter) -> Pair {
        Pair([cast(low), cast(high)])
    }

    #[inline(always)]
    fn splat(word: u64) -> Pair {
        Pair([u64x2_splat(word); 2])
    }

    #[inline(always)]
    fn and(self, other: Pair) -> Pair {
        self.with(other, |a, b| v128_and(a, b))
    }

    #[inline(always)]
    fn xor(self, other: Pair) -> Pair {
        self.with(other, |a, b| v128_xor(a, b))
    }

    #[inline(always)]
    fn shift_up<const BITS: i32>(self) -> Pair {
        self.map(|half| u64x2_shl(half, BITS as u32))
    }

    #[inline(always)]
    fn shift_down<const BITS: i32>(self) -> Pair {
        self.map(|half| u64x2_shr(half, BITS as u32))
    }

    #[inline(always)]
    fn look_up(self, index: Pair) -> Pair {
        self.with(index, |table, index| u8x16_swizzle(table, index))
    }

    /// An index of 16 or more gives zero, so each quarter of the table adds only its own bytes.
    #[inline(always)]
    fn look_up_across<const N: usize>(table: [Pair; N], index: Pair) -> Pair {
        index.map(|index| {
            let mut found = u64x2_splat(0);
            for quarter in 0..2 * N {
                let within = v128_xor(index, u8x16_splat(16 * quarter as u8));
                found = v128_or(found, u8x16_swizzle(table[quarter / 2].0[quarter % 2], within));
            }
            found
        })
    }

    #[inline(always)]
    fn zip(self, other: Pair) -> [Pair; 2] {
        let low =
            |a, b| u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b);
        let high = |a, b| {
            u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b)
        };
        [self.with(other, low), self.with(other, high)]
    }
}
