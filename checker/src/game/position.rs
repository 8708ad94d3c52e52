//! Positions.

use smallvec::SmallVec;

use super::Side;

/// The content of a cell. Letters are numbered in ASCII order, so boards sort as their notation.
pub type Letter = u8;
/// A set of letters, with bit `l` for letter `l`. A game has at most 54.
pub type Letters = u64;
/// A value for each cell, which needs no allocation on a board of up to 64.
pub type PerCell<T> = SmallVec<[T; 64]>;

pub fn contains(letters: Letters, letter: Letter) -> bool {
    letters >> letter & 1 == 1
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub cells: PerCell<Letter>,
    /// A bit field for each [`Counter`].
    pub counters: u64,
    pub side: Side,
}

impl Clone for Position {
    /// The derived one would copy the cells one at a time.
    #[inline]
    fn clone(&self) -> Position {
        Position { cells: SmallVec::from_slice(&self.cells), ..*self }
    }
}

/// One side's counter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Counter {
    pub shift: u32,
    pub most: i64,
}

impl Counter {
    pub fn bits(self) -> u32 {
        i64::BITS - self.most.leading_zeros()
    }

    pub fn get(self, counters: u64) -> i64 {
        (counters >> self.shift & ((1 << self.bits()) - 1)) as i64
    }

    /// Adds an amount, and clamps the result to the counter's range.
    pub fn add(self, counters: &mut u64, amount: i64) {
        let old = self.get(*counters);
        let new = (old + amount).clamp(0, self.most);
        *counters ^= ((old ^ new) as u64) << self.shift;
    }
}
