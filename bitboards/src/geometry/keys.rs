//! Sets of cells as fields of a key.

use super::Cells;
use crate::{KeyReader, KeyWriter};

impl KeyWriter {
    /// Adds a set of cells on a board of `len` cells.
    #[inline]
    pub fn cells<const N: usize>(&mut self, cells: Cells<N>, len: usize) -> &mut Self {
        for (i, word) in cells.words().into_iter().enumerate() {
            self.bits(word, cells_in_word(len, i));
        }
        self
    }
}

impl KeyReader {
    /// Takes a set of cells on a board of `len` cells.
    #[inline]
    pub fn cells<const N: usize>(&mut self, len: usize) -> Cells<N> {
        Cells::from_words(std::array::from_fn(|i| self.bits(cells_in_word(len, i))))
    }
}

#[inline]
fn cells_in_word(len: usize, word: usize) -> u32 {
    len.saturating_sub(64 * word).min(64) as u32
}
