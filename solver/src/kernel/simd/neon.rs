//! NEON, where two registers of 16 bytes stand for one of 32.

use std::arch::aarch64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::{Path, Simd};
use crate::kernel::narrow::{NarrowScratch, Quarter, Register};
use crate::kernel::pull::Strided;
use crate::kernel::{Pull, Pulled, Route, Vector, narrow};

pub fn is_detected() -> bool {
    std::arch::is_aarch64_feature_detected!("neon")
}

#[target_feature(enable = "neon")]
pub fn run<R>(work: impl FnOnce(Simd) -> R) -> R {
    work(Simd(Path::Neon))
}

/// # Safety
/// The CPU must pass [`is_detected`].
#[inline(always)]
pub unsafe fn route(targets: &[u8; 32], axes: u32) -> Route {
    Pair::apart(
        #[inline(always)]
        || Route::narrow::<Pair>(targets, axes),
    )
}

/// # Safety
/// The CPU must pass [`is_detected`].
#[inline(always)]
pub unsafe fn pull(
    step: Pull,
    route: &narrow::NarrowRoute,
    scratch: &mut NarrowScratch,
    sink: impl FnMut(Pulled),
) {
    narrow::pull::<Pair>(step, route, scratch, sink);
}

/// # Safety
/// The CPU must pass [`is_detected`].
#[inline(always)]
pub unsafe fn small<const P: usize>(
    source: Strided,
    flips: u32,
    route: &narrow::NarrowRoute,
) -> Option<[[Vector; P]; 2]> {
    narrow::small::<Pair, P>(source, flips, route)
}

#[inline]
#[target_feature(enable = "neon")]
pub fn extract(word: u64, mask: u64) -> u64 {
    super::portable::extract(word, mask)
}

#[inline]
#[target_feature(enable = "neon")]
pub fn deposit(bits: u64, mask: u64) -> u64 {
    super::portable::deposit(bits, mask)
}

/// Private, and used only by [`route`] and [`pull`]: so wherever it is, the CPU has NEON.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Pair([uint8x16_t; 2]);

/// The pair of the results for each half.
macro_rules! halves {
    (|$half:ident| $instructions:expr) => {
        // SAFETY: they need only NEON, which the CPU has wherever there is a `Pair`.
        unsafe {
            let $half = 0;
            let low = cast($instructions);
            let $half = 1;
            Pair([low, cast($instructions)])
        }
    };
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
        halves!(|_half| vdupq_n_u64(word))
    }

    #[inline(always)]
    fn and(self, other: Pair) -> Pair {
        halves!(|half| vandq_u8(self.0[half], other.0[half]))
    }

    #[inline(always)]
    fn xor(self, other: Pair) -> Pair {
        halves!(|half| veorq_u8(self.0[half], other.0[half]))
    }

    #[inline(always)]
    fn shift_up<const BITS: i32>(self) -> Pair {
        halves!(|half| vshlq_n_u64::<BITS>(cast(self.0[half])))
    }

    #[inline(always)]
    fn shift_down<const BITS: i32>(self) -> Pair {
        halves!(|half| vshrq_n_u64::<BITS>(cast(self.0[half])))
    }

    #[inline(always)]
    fn look_up(self, index: Pair) -> Pair {
        halves!(|half| vqtbl1q_u8(self.0[half], index.0[half]))
    }

    #[inline(always)]
    fn look_up_across<const N: usize>(table: [Pair; N], index: Pair) -> Pair {
        let Pair([a, b]) = table[0];
        if N == 1 {
            return halves!(|half| vqtbl2q_u8(uint8x16x2_t(a, b), index.0[half]));
        }
        let Pair([c, d]) = table[1 % N];
        let lower = halves!(|half| vqtbl4q_u8(uint8x16x4_t(a, b, c, d), index.0[half]));
        if N == 2 {
            return lower;
        }
        // An index that is out of range now leaves the lower result as it is.
        let index = index.xor(Pair::splat(u64::from_le_bytes([64; 8])));
        let upper = uint8x16x4_t(
            table[2 % N].0[0],
            table[2 % N].0[1],
            table[3 % N].0[0],
            table[3 % N].0[1],
        );
        halves!(|half| vqtbx4q_u8(lower.0[half], upper, index.0[half]))
    }

    #[inline(always)]
    fn zip(self, other: Pair) -> [Pair; 2] {
        let low = halves!(|half| vzip1q_u8(self.0[half], other.0[half]));
        let high = halves!(|half| vzip2q_u8(self.0[half], other.0[half]));
        [low, high]
    }
}
