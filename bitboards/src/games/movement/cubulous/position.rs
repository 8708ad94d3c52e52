//! The pieces of Cubulous, and a board of them.

use crate::Side;
use crate::geometry::{Cells, Direction, Grid};

/// The cells of the largest board.
pub(super) const MAX_CELLS: usize = 19 * 19;

/// A die, by the faces that it shows upwards and to the south.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Die {
    pub top: u8,
    pub south: u8,
}

impl Die {
    /// The die with this top and its 4 towards a player's own edge.
    pub fn facing(top: u8, side: Side) -> Die {
        Die { top, south: [4, 3][side] }
    }

    /// The four ways in which a die with this top can stand.
    pub fn spins(top: u8) -> impl Iterator<Item = Die> {
        (1..=6).filter(move |&s| s != top && s != 7 - top).map(move |south| Die { top, south })
    }

    /// Faces 1, 2, 3 are top, south, east in that order or any rotation of it. Swapping two of
    /// them, or turning one to its opposite, turns the third to its opposite.
    fn east(self) -> u8 {
        let [top, south] = [self.top, self.south].map(|face| face.min(7 - face));
        let is_opposite = (south != top % 3 + 1) ^ (self.top > 3) ^ (self.south > 3);
        if is_opposite { 1 + top + south } else { 6 - top - south }
    }

    /// The die after it tips over one edge.
    pub fn tipped(self, way: Direction) -> Die {
        match way {
            (0, 1) => Die { top: self.south, south: 7 - self.top },
            (0, _) => Die { top: 7 - self.south, south: self.top },
            (1, _) => Die { top: 7 - self.east(), ..self },
            _ => Die { top: self.east(), ..self },
        }
    }
}

/// What stands on one cell. Its code has six bits, and 0 is left for an empty cell:
///
/// ```text
/// | 5 4 3 | 2 1 0 |
///    top    south     a die
///     0       1       the master
///     0       2       the master, while it may step diagonally
///     0       3       a soldier
///     0     4 + way   half a shield
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Die(Die),
    Master,
    FreshMaster,
    Soldier,
    /// Its other half lies this way, as an index of [`Grid::ORTHOGONAL`].
    Shield(usize),
}

impl Kind {
    pub const BITS: u32 = 6;

    #[inline]
    pub fn code(self) -> u8 {
        match self {
            Kind::Die(die) => die.top << 3 | die.south,
            Kind::Master => 1,
            Kind::FreshMaster => 2,
            Kind::Soldier => 3,
            Kind::Shield(way) => 4 + way as u8,
        }
    }

    #[inline]
    pub fn from_code(code: u8) -> Option<Kind> {
        Some(match code {
            0 => return None,
            1 => Kind::Master,
            2 => Kind::FreshMaster,
            3 => Kind::Soldier,
            4..8 => Kind::Shield(usize::from(code - 4)),
            _ => Kind::Die(Die { top: code >> 3, south: code & 7 }),
        })
    }

    #[inline]
    pub fn is_master(self) -> bool {
        matches!(self, Kind::Master | Kind::FreshMaster)
    }

    /// The single steps by which it moves and attacks.
    #[inline]
    pub fn steps(self) -> &'static [Direction] {
        match self {
            Kind::Master => &Grid::ORTHOGONAL,
            Kind::FreshMaster => &Grid::COMPASS,
            Kind::Soldier => &Grid::DIAGONAL,
            Kind::Die(_) | Kind::Shield(_) => &[],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Position {
    /// Each side's cells.
    pub of: [Cells<{ MAX_CELLS.div_ceil(64) }>; 2],
    codes: [u8; MAX_CELLS],
    pub side: Side,
}

impl Position {
    pub fn empty(side: Side) -> Position {
        Position { of: [Cells::EMPTY; 2], codes: [0; MAX_CELLS], side }
    }

    #[inline]
    pub fn kind(&self, cell: usize) -> Option<Kind> {
        Kind::from_code(self.codes[cell])
    }

    #[inline]
    pub fn is_empty(&self, cell: usize) -> bool {
        self.codes[cell] == 0
    }

    pub fn piece(&self, cell: usize) -> Option<(Side, Kind)> {
        Some((if self.of[Side::X].has(cell) { Side::X } else { Side::O }, self.kind(cell)?))
    }

    /// One side's cells, and what stands on each.
    #[inline]
    pub fn army(&self, side: Side) -> impl Iterator<Item = (usize, Kind)> {
        self.of[side].iter().filter_map(|cell| Some((cell, self.kind(cell)?)))
    }

    pub fn master(&self, side: Side) -> Option<usize> {
        self.army(side).find(|(_, kind)| kind.is_master()).map(|(cell, _)| cell)
    }

    /// How many masters, dice and shields a side has. A soldier counts as a shield.
    pub fn forces(&self, side: Side) -> [u32; 3] {
        let mut forces = [0; 3];
        for (_, kind) in self.army(side) {
            match kind {
                Kind::Master | Kind::FreshMaster => forces[0] += 1,
                Kind::Die(_) => forces[1] += 1,
                Kind::Soldier | Kind::Shield(0 | 1) => forces[2] += 1,
                Kind::Shield(_) => {}
            }
        }
        forces
    }

    /// The other half of the shield on a cell.
    #[inline]
    pub fn other_half(&self, grid: Grid, cell: usize) -> Option<usize> {
        let Kind::Shield(way) = self.kind(cell)? else { return None };
        grid.step(cell, Grid::ORTHOGONAL[way])
    }

    #[inline]
    pub fn clear(&mut self, cell: usize) {
        self.of = self.of.map(|cells| cells.without(cell));
        self.codes[cell] = 0;
    }

    #[inline]
    pub fn put(&mut self, cell: usize, side: Side, kind: Kind) {
        self.clear(cell);
        self.of[side] = self.of[side].with(cell);
        self.codes[cell] = kind.code();
    }

    /// Puts a shield on two cells, of which the second lies `way` from the first.
    pub fn put_shield(&mut self, [a, b]: [usize; 2], way: usize, side: Side) {
        self.put(a, side, Kind::Shield(way));
        self.put(b, side, Kind::Shield((way + 2) % 4));
    }
}
