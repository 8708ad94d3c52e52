//! Stacks of any height, kept as one string of pieces.
//!
//! The stacks follow one another in the order of their cells, each from its bottom piece up:
//!
//! ```text
//! cell       0    2    3
//! stack      x    oxo  xx
//! colours    0    101  00     the low end is on the left; 1 is a piece of o's
//! tops       1    001  01
//! ```

use crate::Side;
use crate::geometry::Cells;

/// The most pieces that a board can hold.
pub(super) const MAX_PIECES: u32 = u128::BITS;

fn low_bits(count: u32) -> u128 {
    !u128::MAX.unbounded_shl(count)
}

/// One stack, perhaps of no pieces.
#[derive(Clone, Copy, Default)]
pub(super) struct Stack {
    colours: u128,
    pub height: u32,
}

impl Stack {
    pub fn of(side: Side) -> Stack {
        Stack { colours: side as u128, height: 1 }
    }

    fn piece(self, level: u32) -> Side {
        Side::BOTH[(self.colours >> level & 1) as usize]
    }

    /// The pieces from the bottom up.
    pub fn pieces(self) -> impl Iterator<Item = Side> {
        (0..self.height).map(move |level| self.piece(level))
    }

    /// Whose piece is on top.
    pub fn owner(self) -> Option<Side> {
        self.height.checked_sub(1).map(|top| self.piece(top))
    }

    pub fn count(self, side: Side) -> u32 {
        let o = self.colours.count_ones();
        [self.height - o, o][side]
    }

    /// The pieces of one side alone.
    pub fn only(self, side: Side) -> Stack {
        let height = self.count(side);
        Stack { colours: [0, low_bits(height)][side], height }
    }

    /// What stays behind when `count` pieces are lifted, and those pieces.
    pub fn split(self, count: u32) -> (Stack, Stack) {
        let height = self.height - count;
        let rest = Stack { colours: self.colours & low_bits(height), height };
        (rest, Stack { colours: self.colours >> height, height: count })
    }

    /// The stack with another on top of it.
    pub fn under(self, top: Stack) -> Stack {
        let colours = self.colours | top.colours.unbounded_shl(self.height);
        Stack { colours, height: self.height + top.height }
    }
}

/// Where a cell's stack lies in the string, or would lie.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    cell: u8,
    start: u8,
    height: u8,
}

/// All the stacks on a board.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Stacks {
    pub occupied: Cells<2>,
    pub colours: u128,
    pub tops: u128,
}

impl Stacks {
    /// The board with these stacks, in the order of the cells.
    pub fn new(stacks: impl IntoIterator<Item = Stack>) -> Stacks {
        stacks.into_iter().enumerate().fold(Stacks::default(), |board, (cell, stack)| {
            board.with(Slot { cell: cell as u8, start: board.pieces() as u8, height: 0 }, stack)
        })
    }

    pub fn pieces(&self) -> u32 {
        u128::BITS - self.tops.leading_zeros()
    }

    /// The slot of each of the board's `area` cells.
    pub fn slots(&self, area: usize) -> [Slot; 128] {
        let mut slots = [Slot::default(); 128];
        let mut start = 0;
        for (cell, slot) in slots[..area].iter_mut().enumerate() {
            let next_top = || (self.tops >> start).trailing_zeros() as u8;
            let height = if self.occupied.has(cell) { next_top() + 1 } else { 0 };
            *slot = Slot { cell: cell as u8, start, height };
            start += height;
        }
        slots
    }

    pub fn stack(&self, slot: Slot) -> Stack {
        let height = slot.height.into();
        Stack { colours: self.colours.unbounded_shr(slot.start.into()) & low_bits(height), height }
    }

    /// The board after a move that leaves `rest` in one slot and makes `landed` in another.
    pub fn moved(self, from: Slot, rest: Stack, mut to: Slot, landed: Stack) -> Stacks {
        if to.cell > from.cell {
            to.start -= from.height - rest.height as u8;
        }
        self.with(from, rest).with(to, landed)
    }

    fn with(self, slot: Slot, stack: Stack) -> Stacks {
        let cell = usize::from(slot.cell);
        let start = u32::from(slot.start);
        let splice = |string: u128, part: u128| {
            let after = string.unbounded_shr(start + u32::from(slot.height));
            let onwards = part | after.unbounded_shl(stack.height);
            string & low_bits(start) | onwards.unbounded_shl(start)
        };
        let (occupied, top) = match stack.height {
            0 => (self.occupied.without(cell), 0),
            height => (self.occupied.with(cell), 1 << (height - 1)),
        };
        let colours = splice(self.colours, stack.colours);
        Stacks { occupied, colours, tops: splice(self.tops, top) }
    }
}
