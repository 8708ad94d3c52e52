//! Bit sets in one word.

/// The places of a word's ones, from the lowest.
#[inline(always)]
pub fn ones(word: u64) -> impl Iterator<Item = usize> + Clone {
    kalmar_bitboards::geometry::Cells::from_words([word]).iter()
}
