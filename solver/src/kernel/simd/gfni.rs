//! GFNI on the AVX2 path, where it makes a tile's bit map one instruction instead of six.

use std::arch::x86_64::*;

use super::avx2::Ymm;
use crate::kernel::narrow::Register;
use crate::kernel::narrow::bit_map::{BitMap, BitMapper};
use crate::kernel::narrow::gather::Gather;

#[inline(always)]
pub fn is_detected() -> bool {
    is_x86_feature_detected!("gfni")
}

#[target_feature(enable = "avx2,gfni,bmi1,bmi2,lzcnt,popcnt")]
pub fn gather(gather: Gather<Ymm>) {
    gather.run::<Matrix>();
}

/// In each word, byte `7 - i` has the bit that bit `i` of a result copies. It is private, and used
/// only by [`gather`]: so wherever it is, the CPU has GFNI.
#[derive(Clone, Copy)]
struct Matrix(Ymm);

static MATRICES: [u64; BitMap::CASES] = {
    let mut matrices = [0; BitMap::CASES];
    let mut at = 0;
    while at < BitMap::CASES * 8 {
        let case = at / 8;
        let bit = at % 8;
        matrices[case] |= 1 << BitMap::origin(case, bit) << (8 * (7 - bit));
        at += 1;
    }
    matrices
};

impl BitMapper<Ymm> for Matrix {
    #[inline(always)]
    fn new(map: BitMap, flips: u32) -> Matrix {
        Matrix(Ymm::splat(MATRICES[map.case(flips)]))
    }

    #[inline(always)]
    fn apply(self, bytes: Ymm) -> Ymm {
        // SAFETY: the CPU has GFNI and AVX2 wherever there is a `Matrix`.
        Ymm(unsafe { _mm256_gf2p8affine_epi64_epi8::<0>(bytes.0, self.0.0) })
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::cast;

    use super::super::{avx2, portable};
    use super::*;
    use crate::kernel::Vector;
    use crate::kernel::narrow::bit_map::Nibbles;

    /// What `gf2p8affineqb` makes of one byte, by Intel's definition.
    fn affine(byte: u8, matrix: u64) -> u8 {
        let bit = |i: usize| ((matrix.to_le_bytes()[7 - i] & byte).count_ones() as u8 % 2) << i;
        (0..8).map(bit).sum()
    }

    /// The AVX-512 path transposes by the same instruction, so this ties the definition to it.
    #[test]
    fn the_definition_transposes() {
        let word = 0x0123_4567_89ab_cdef;
        let transposed = portable::transpose(Vector([word; 8])).0[0];
        assert_eq!(std::array::from_fn(|i| affine(1 << i, word)), transposed.to_le_bytes());
    }

    #[test]
    fn matrices_map_bits_as_nibbles_do() {
        let cases = (0..64).flat_map(|map| (0..8).map(move |flips| (BitMap(map), flips)));
        for (map, flips) in cases.filter(|_| avx2::is_detected()) {
            for first in (0..=255).step_by(32) {
                let bytes: [u8; 32] = std::array::from_fn(|i| first + i as u8);
                let prefetcher: [u8; 32] = cast(Nibbles::<Ymm>::new(map, flips).apply(cast(bytes)));
                assert_eq!(bytes.map(|byte| affine(byte, MATRICES[map.case(flips)])), prefetcher);
                if is_detected() {
                    let found: [u8; 32] = cast(Matrix::new(map, flips).apply(cast(bytes)));
                    assert_eq!(found, prefetcher);
                }
            }
        }
    }
}
