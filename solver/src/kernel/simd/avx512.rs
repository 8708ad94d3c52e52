//! AVX-512 with VBMI and GFNI, where each operation is one instruction.

use std::arch::x86_64::*;

use bytemuck::cast;

pub use super::avx2::{deposit, extract};
use super::{Path, Simd, Vector};

pub fn is_detected() -> bool {
    super::avx2::is_detected()
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vpopcntdq")
        && is_x86_feature_detected!("gfni")
}

#[target_feature(
    enable = "avx512bw,avx512vl,avx512vbmi,avx512vpopcntdq,gfni,bmi1,bmi2,lzcnt,popcnt"
)]
pub fn run<R>(work: impl FnOnce(Simd) -> R) -> R {
    work(Simd(Path::Avx512))
}

#[inline]
#[target_feature(enable = "avx512bw,gfni")]
pub fn index(columns: u64, second: bool) -> Vector {
    let numbers: [u8; 64] = std::array::from_fn(|i| 128 | u8::from(second) << 6 | i as u8);
    // The first product transposes the columns into the rows that the second one needs.
    let transposing = _mm512_set1_epi64(0x0102_0408_1020_4080);
    let rows = _mm512_gf2p8affine_epi64_epi8::<0>(transposing, _mm512_set1_epi64(columns as i64));
    cast(_mm512_gf2p8affine_epi64_epi8::<0>(cast(numbers), rows))
}

#[inline]
#[target_feature(enable = "avx512vbmi")]
pub fn shuffle(source: Vector, index: Vector) -> Vector {
    cast(_mm512_permutexvar_epi8(cast(index), cast(source)))
}

#[inline]
#[target_feature(enable = "avx512vbmi")]
pub fn shuffle_pair(low: Vector, high: Vector, index: Vector) -> Vector {
    cast(_mm512_permutex2var_epi8(cast(low), cast(index), cast(high)))
}

#[inline]
#[target_feature(enable = "avx512bw,gfni")]
pub fn transpose(source: Vector) -> Vector {
    let each_bit = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
    cast(_mm512_gf2p8affine_epi64_epi8::<0>(each_bit, cast(source)))
}

#[inline]
#[target_feature(enable = "avx512f,popcnt")]
pub fn count_below(numbers: &[u64; 16], bound: u64) -> usize {
    let [low, high]: [__m512i; 2] = cast(*numbers);
    let bound = _mm512_set1_epi64(bound as i64);
    let (low, high) = (_mm512_cmplt_epu64_mask(low, bound), _mm512_cmplt_epu64_mask(high, bound));
    _mm512_kunpackb(high.into(), low.into()).count_ones() as usize
}
