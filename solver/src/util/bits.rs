//! Transposing an 8 by 8 bit matrix, which both the cube engine and its blocks need.

/// The distance and the mask of each of the three delta swaps.
pub(crate) const TRANSPOSITION: [(u8, u64); 3] =
    [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];

/// Bit `i` of byte `j` of the result is bit `j` of byte `i` of `word`.
#[inline(always)]
pub(crate) fn transposed(word: u64) -> u64 {
    TRANSPOSITION.into_iter().fold(word, |word, (distance, mask)| {
        let differ = (word ^ word >> distance) & mask;
        word ^ differ ^ differ << distance
    })
}
