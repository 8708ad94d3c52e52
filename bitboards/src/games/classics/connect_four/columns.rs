//! An upright board in one word, column by column.
//!
//! Every column has the same number of bits whatever the board's height, so that all shifts are
//! by constants. The bit above a column is never a cell, which keeps rows from wrapping round.
//! In 64 bits, 7x6 is:
//!
//! ```text
//!  .  .  .  .  .  .  .
//!  .  .  .  .  .  .  .
//!  5 13 21 29 37 45 53
//!  4 12 20 28 36 44 52
//!  3 11 19 27 35 43 51
//!  2 10 18 26 34 42 50
//!  1  9 17 25 33 41 49
//!  0  8 16 24 32 40 48
//! ```

use std::hash::Hash;

use num_traits::PrimInt;

use crate::geometry::Grid;

/// A set of cells of a board that is up to `STRIDE` wide, and less than `STRIDE` high.
pub(super) trait Word: PrimInt + Hash + Into<u128> + Send + Sync + 'static {
    /// The bits of a column.
    const STRIDE: usize;
    /// The shifts that step up, across, and along the two diagonals.
    const STEPS: [usize; 4] = [1, Self::STRIDE, Self::STRIDE - 1, Self::STRIDE + 1];

    /// The low bits of a number.
    fn truncate(bits: u128) -> Self;

    /// The set with its first `width` columns in reverse order.
    fn mirrored(self, width: usize) -> Self;

    /// The cell on a file and a rank, both counted from 0.
    #[inline]
    fn cell((file, rank): (i32, i32)) -> Self {
        Self::one() << (file as usize * Self::STRIDE + rank as usize)
    }

    /// All the bits of a file.
    #[inline]
    fn column(file: usize) -> Self {
        Self::truncate((1 << Self::STRIDE) - 1) << (file * Self::STRIDE)
    }

    /// The set's first cell, if it has any.
    #[inline]
    fn first(self) -> Self {
        if self.is_zero() { self } else { self & !(self - Self::one()) }
    }

    /// Each cell of the set, as a set of its own.
    #[inline]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = (!self.is_zero()).then(|| self.first())?;
            self = self ^ cell;
            Some(cell)
        })
    }

    /// The file of the set's first cell.
    #[inline]
    fn file(self) -> usize {
        self.trailing_zeros() as usize / Self::STRIDE
    }
}

impl Word for u64 {
    const STRIDE: usize = 8;

    #[inline]
    fn truncate(bits: u128) -> u64 {
        bits as u64
    }

    #[inline]
    fn mirrored(self, width: usize) -> u64 {
        self.swap_bytes() >> (64 - 8 * width)
    }
}

impl Word for u128 {
    const STRIDE: usize = 11;

    #[inline]
    fn truncate(bits: u128) -> u128 {
        bits
    }

    fn mirrored(self, width: usize) -> u128 {
        let column = |file| self >> (file * Self::STRIDE) & ((1 << Self::STRIDE) - 1);
        (0..width).fold(0, |image, file| image << Self::STRIDE | column(file))
    }
}

/// The cells of a grid whose places `keep` accepts.
pub(super) fn cells_where<W: Word>(grid: Grid, keep: impl Fn((i32, i32)) -> bool) -> W {
    let places = (0..grid.area()).map(|cell| grid.place(cell));
    places.filter(|&place| keep(place)).fold(W::zero(), |set, place| set | W::cell(place))
}

/// Whether `pieces` hold a row of `length` or more.
#[inline(always)]
pub(super) fn has_row<W: Word>(pieces: W, length: usize) -> bool {
    let starts = |step: usize| match length {
        4 => {
            let pairs = pieces & pieces >> step;
            pairs & pairs >> (2 * step)
        }
        _ => (1..length).fold(pieces, |starts, _| pieces & starts >> step),
    };
    !W::STEPS.into_iter().fold(W::zero(), |all, step| all | starts(step)).is_zero()
}

/// The bits that would complete a row of `length` with `pieces`, on the board or off it.
#[inline(always)]
pub(super) fn completing<W: Word>(pieces: W, length: usize) -> W {
    if length > W::STRIDE {
        return W::zero();
    }
    let along = |step: usize| {
        // After k rounds, `found` has the bits with k pieces or fewer behind them, and with those
        // of the farthest k places ahead that the row then needs.
        let mut found = !W::zero();
        let mut behind = !W::zero();
        for ahead in (1..length).rev() {
            behind = (behind & pieces) << step;
            found = found & pieces >> (ahead * step) | behind;
        }
        found
    };
    // Nothing lies on top of an empty cell.
    let on_top = (1..length).fold(!W::zero(), |tops, _| (tops & pieces) << 1);
    on_top | along(W::STEPS[1]) | along(W::STEPS[2]) | along(W::STEPS[3])
}
