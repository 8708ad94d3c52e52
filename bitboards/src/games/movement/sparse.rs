//! Short keys for few pieces on a large board.

use crate::geometry::{Cells, Stones};
use crate::{Endgame, KeyReader, KeyWriter, Side};

/// Packs sets of at most `most` cells on a board of `len`, in the narrower of two ways.
///
/// ```text
/// bitmap:  | cell len-1 | ... | cell 1 | cell 0 |     a bit for each cell
/// list:    | len | len | ... | second | first |       `room` numbers, padded with `len`
/// ```
#[derive(Clone, Copy, Debug)]
pub(super) struct Sparse {
    len: u32,
    pub most: u32,
    /// How many cells a list has room for: `most`, or fewer in an endgame.
    room: u32,
    listed: bool,
}

impl Sparse {
    pub fn new(len: usize, most: u32) -> Sparse {
        let len = len as u32;
        Sparse { len, most, room: most, listed: most * (len.ilog2() + 1) < len }
    }

    /// Keys that are only as wide as an endgame needs, in a game whose pieces never multiply.
    pub fn within(self, endgame: Option<Endgame>) -> Sparse {
        let room = endgame.map_or(self.most, |endgame| *endgame.pieces(self.most).end());
        Sparse { most: self.most, ..Sparse::new(self.len as usize, room) }
    }

    #[inline]
    pub fn pack<const N: usize>(self, cells: Cells<N>, key: &mut KeyWriter) {
        if !self.listed {
            key.cells(cells, self.len as usize);
            return;
        }
        let mut cells = cells.iter();
        for _ in 0..self.room {
            key.number(cells.next().map_or(self.len, |cell| cell as u32), self.len);
        }
        // One cell too many leaves the position with no key, rather than with another's.
        key.bits(cells.next().is_some().into(), 0);
    }

    #[inline]
    pub fn unpack<const N: usize>(self, key: &mut KeyReader) -> Cells<N> {
        if !self.listed {
            return key.cells(self.len as usize);
        }
        let numbers = (0..self.room).map(|_| key.number(self.len));
        numbers.filter(|&cell| cell < self.len).map(|cell| cell as usize).collect()
    }

    /// Packs the stones of both sides, which have up to `most` each, and the side to move.
    #[inline]
    pub fn pack_stones<const N: usize>(self, stones: &Stones<N>, key: &mut KeyWriter) {
        self.pack(stones.of[Side::X], key);
        self.pack(stones.of[Side::O], key);
        key.side(stones.side);
    }

    #[inline]
    pub fn unpack_stones<const N: usize>(self, key: &mut KeyReader) -> Stones<N> {
        Stones { of: [self.unpack(key), self.unpack(key)], side: key.side() }
    }
}
