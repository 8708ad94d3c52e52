//! Positions and zones on up to 64 cells, with up to four letters.
//!
//! ```text
//! letter      0       1   2   3
//!             empty   x   o   neutral
//! planes[0]   0       1   0   1
//! planes[1]   0       0   1   1
//! ```

use std::ops::{BitAnd, BitOr, BitOrAssign, Shl, Sub};

use kalmar_bitboards::Side;

use crate::bits::{Lanes, lanes, union};

/// A set of letters, with bit `l` for letter `l`.
pub type Letters = u8;

pub const EMPTY: Letters = 0b0001;
pub const STONES: Letters = 0b0110;
pub const ANY: Letters = 0b1111;

/// The set of a side's one letter.
pub fn stone(side: Side) -> Letters {
    2 << side as u8
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub planes: [u64; 2],
    pub side: Side,
}

impl Position {
    /// The position in which the side to move has `own`, where no letter is neutral.
    #[inline(always)]
    pub fn of_stones(own: u64, enemy: u64, side: Side) -> Position {
        Position { planes: if side == Side::X { [own, enemy] } else { [enemy, own] }, side }
    }

    /// The stones of the side to move and of the other, where no letter is neutral.
    #[inline(always)]
    pub fn stones(&self) -> (u64, u64) {
        (self.planes[self.side], self.planes[!self.side])
    }

    /// What is true in it. Bits that are no cell count as empty.
    #[inline(always)]
    pub fn atoms(&self) -> Atoms {
        let [a, b] = self.planes;
        Atoms([!(a | b), a & !b, b & !a, a & b])
    }

    pub fn letter(&self, cell: u32) -> usize {
        (self.planes[0] >> cell & 1 | (self.planes[1] >> cell & 1) << 1) as usize
    }
}

/// A set of statements "this cell holds this letter", as the cells for each letter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(align(32))]
pub struct Atoms(pub Lanes);

/// The boards on which none of some atoms is true. More atoms make a narrower zone.
pub type Zone = Atoms;

impl Atoms {
    pub const NONE: Atoms = Atoms([0; 4]);
    pub const ALL: Atoms = Atoms([u64::MAX; 4]);

    /// Each of some letters in each of some cells.
    #[inline(always)]
    pub fn of(letters: Letters, cells: u64) -> Atoms {
        Atoms(lanes(|letter| cells & u64::from(letters >> letter & 1).wrapping_neg()))
    }

    /// The cells of its atoms.
    #[inline(always)]
    pub fn cells(self) -> u64 {
        union(self.0)
    }

    /// The cells of its atoms with some letters.
    #[inline(always)]
    pub fn cells_with(self, letters: Letters) -> u64 {
        (self & Atoms::of(letters, u64::MAX)).cells()
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        let [a, b, c, d] = self.0;
        a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
    }

    #[inline(always)]
    pub fn meets(self, other: Atoms) -> bool {
        (self & other).cells() != 0
    }

    /// [`Atoms::cells_with`] for every set of letters.
    #[inline(always)]
    pub fn sets(self) -> Sets {
        let [empty, x, o, neutral] = self.0;
        let low = [0, empty, x, empty | x];
        let mut sets = [0; 16];
        for (quarter, high) in [0, o, neutral, o | neutral].into_iter().enumerate() {
            sets[4 * quarter..][..4].copy_from_slice(&lanes(|at| low[at] | high));
        }
        Sets(sets)
    }
}

/// For each set of letters, the cells that hold one of them, or may.
pub struct Sets([u64; 16]);

impl Sets {
    #[inline(always)]
    pub fn of(&self, letters: Letters) -> u64 {
        self.0[usize::from(letters & ANY)]
    }
}

impl BitOr for Atoms {
    type Output = Atoms;

    #[inline(always)]
    fn bitor(self, other: Atoms) -> Atoms {
        Atoms(lanes(|letter| self.0[letter] | other.0[letter]))
    }
}

impl BitOrAssign for Atoms {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Atoms) {
        *self = *self | other;
    }
}

impl BitAnd for Atoms {
    type Output = Atoms;

    #[inline(always)]
    fn bitand(self, other: Atoms) -> Atoms {
        Atoms(lanes(|letter| self.0[letter] & other.0[letter]))
    }
}

impl Sub for Atoms {
    type Output = Atoms;

    #[inline(always)]
    fn sub(self, other: Atoms) -> Atoms {
        Atoms(lanes(|letter| self.0[letter] & !other.0[letter]))
    }
}

impl Shl<u32> for Atoms {
    type Output = Atoms;

    #[inline(always)]
    fn shl(self, by: u32) -> Atoms {
        Atoms(lanes(|letter| self.0[letter] << by))
    }
}
