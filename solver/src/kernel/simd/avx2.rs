//! AVX2, whose byte shuffles work within each half of a register.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::{Path, Simd, gfni};
use crate::kernel::narrow::bit_map::Nibbles;
use crate::kernel::narrow::gather::Gather;
use crate::kernel::narrow::{NarrowScratch, Quarter, Register};
use crate::kernel::pull::Strided;
use crate::kernel::{Pull, Pulled, Route, Vector, narrow};

pub fn is_detected() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn run<R>(work: impl FnOnce(Simd) -> R) -> R {
    work(Simd(Path::Avx2))
}

/// # Safety
/// The CPU must pass [`is_detected`].
#[inline(always)]
pub unsafe fn route(targets: &[u8; 32], axes: u32) -> Route {
    Ymm::apart(
        #[inline(always)]
        || Route::narrow::<Ymm>(targets, axes),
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
    narrow::pull::<Ymm>(step, route, scratch, sink);
}

/// # Safety
/// The CPU must pass [`is_detected`].
#[inline(always)]
pub unsafe fn small<const P: usize>(
    source: Strided,
    flips: u32,
    route: &narrow::NarrowRoute,
) -> Option<[[Vector; P]; 2]> {
    narrow::small::<Ymm, P>(source, flips, route)
}

#[inline]
#[target_feature(enable = "bmi2")]
pub fn extract(word: u64, mask: u64) -> u64 {
    _pext_u64(word, mask)
}

#[inline]
#[target_feature(enable = "bmi2")]
pub fn deposit(bits: u64, mask: u64) -> u64 {
    _pdep_u64(bits, mask)
}

/// It is used only by way of [`route`] and [`pull`]: so wherever it is, the CPU has AVX2.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Ymm(pub __m256i);

macro_rules! avx2 {
    ($instructions:expr) => {
        // SAFETY: they need only AVX2, which the CPU has wherever there is a `Ymm`.
        unsafe { $instructions }
    };
}

impl Register for Ymm {
    // A function that has the features would be inlined whatever its attributes say.
    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        // SAFETY: the CPU has the features wherever there is a `Ymm`.
        unsafe {
            run(
                #[inline(always)]
                |_| work(),
            )
        }
    }

    #[inline(always)]
    fn from_quarters(low: Quarter, high: Quarter) -> Ymm {
        Ymm(avx2!(_mm256_set_m128i(cast(high), cast(low))))
    }

    #[inline(always)]
    fn splat(word: u64) -> Ymm {
        Ymm(avx2!(_mm256_set1_epi64x(word as i64)))
    }

    #[inline(always)]
    fn and(self, other: Ymm) -> Ymm {
        Ymm(avx2!(_mm256_and_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn xor(self, other: Ymm) -> Ymm {
        Ymm(avx2!(_mm256_xor_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn shift_up<const BITS: i32>(self) -> Ymm {
        Ymm(avx2!(_mm256_slli_epi64::<BITS>(self.0)))
    }

    #[inline(always)]
    fn shift_down<const BITS: i32>(self) -> Ymm {
        Ymm(avx2!(_mm256_srli_epi64::<BITS>(self.0)))
    }

    #[inline(always)]
    fn look_up(self, index: Ymm) -> Ymm {
        Ymm(avx2!(_mm256_shuffle_epi8(self.0, index.0)))
    }

    /// Every quarter is shuffled, and the results are blended by the index's high bits.
    #[inline(always)]
    fn look_up_across<const N: usize>(table: [Ymm; N], index: Ymm) -> Ymm {
        let is_second = index.shift_up::<2>();
        let lower = table[0].look_up_in_both(index);
        if N == 1 {
            return lower;
        }
        let lower = is_second.select(table[1 % N].look_up_in_both(index), lower);
        if N == 2 {
            return lower;
        }
        let third = table[2 % N].look_up_in_both(index);
        let upper = is_second.select(table[3 % N].look_up_in_both(index), third);
        index.shift_up::<1>().select(upper, lower)
    }

    #[inline(always)]
    fn zip(self, other: Ymm) -> [Ymm; 2] {
        let low = avx2!(_mm256_unpacklo_epi8(self.0, other.0));
        let high = avx2!(_mm256_unpackhi_epi8(self.0, other.0));
        [Ymm(low), Ymm(high)]
    }

    #[inline(always)]
    fn gather(gather: Gather<Ymm>) {
        if gfni::is_detected() {
            // SAFETY: it has just been detected.
            return unsafe { gfni::gather(gather) };
        }
        Ymm::apart(
            #[inline(always)]
            || gather.run::<Nibbles<Ymm>>(),
        );
    }
}

impl Ymm {
    /// `set` in the bytes whose highest bit is set here, and `clear` in the others.
    #[inline(always)]
    fn select(self, set: Ymm, clear: Ymm) -> Ymm {
        Ymm(avx2!(_mm256_blendv_epi8(clear.0, set.0, self.0)))
    }

    /// A look-up by the lowest five bits of each index.
    #[inline(always)]
    fn look_up_in_both(self, index: Ymm) -> Ymm {
        let crossed = Ymm(avx2!(_mm256_permute2x128_si256::<1>(self.0, self.0)));
        let is_high = Ymm::from_quarters([0; 2], [u64::MAX; 2]);
        index.shift_up::<3>().xor(is_high).select(crossed.look_up(index), self.look_up(index))
    }
}
