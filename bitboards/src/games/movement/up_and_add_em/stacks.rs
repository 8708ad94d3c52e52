//! Stacks of numbered chips. Of the buried chips only their count and their sum matter.

use std::fmt;
use std::ops::Deref;

use crate::{KeyReader, KeyWriter, Side};

pub(super) const TALLEST: u8 = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Stack {
    pub cell: u16,
    pub owner: Side,
    pub top: u8,
    pub height: u8,
    pub sum: u8,
}

impl Stack {
    pub fn chip(cell: usize, owner: Side, number: u8) -> Stack {
        Stack { cell: cell as u16, owner, top: number, height: 1, sum: number }
    }

    pub fn captures(self, other: Stack) -> bool {
        self.owner != other.owner && self.top >= other.top && self.height + other.height <= TALLEST
    }

    pub fn onto(self, other: Stack) -> Stack {
        let height = self.height + other.height;
        let sum = self.sum + other.sum;
        Stack { cell: other.cell, height, sum, ..self }
    }

    /// Reads the stack with which `text` begins, and returns it with the rest of the text.
    pub fn read(cell: usize, text: &str) -> Option<(Stack, &str)> {
        let mut letters = text.chars();
        let owner = Side::from_letter(letters.next()?)?;
        let top = letters.next()?.to_digit(5).filter(|&top| top >= 2)? as u8;
        let chip = Stack::chip(cell, owner, top);
        let Some(rest) = letters.as_str().strip_prefix('(') else {
            return Some((chip, letters.as_str()));
        };
        let (numbers, rest) = rest.split_once(')')?;
        let (height, sum) = numbers.split_once(':')?;
        let height = height.parse().ok().filter(|height| (1..=TALLEST).contains(height))?;
        let sums = top + 2 * (height - 1)..=top + 4 * (height - 1);
        let sum = sum.parse().ok().filter(|sum| sums.contains(sum))?;
        Some((Stack { height, sum, ..chip }, rest))
    }

    /// Packs all but the cell. With `n` chips buried there are `2n + 1` sums, which take the
    /// codes from `n * n`.
    ///
    /// ```text
    ///  6        3 2   1     0
    /// | buried   | top | owner |
    /// ```
    pub fn pack(self, key: &mut KeyWriter) {
        let buried = self.height - 1;
        let code = buried * buried + self.sum - self.top - 2 * buried;
        key.side(self.owner).bits((self.top - 2).into(), 2).bits(code.into(), 4);
    }

    pub fn unpack(cell: usize, key: &mut KeyReader) -> Stack {
        let owner = key.side();
        let top = key.bits(2) as u8 + 2;
        let code = key.bits(4) as u8;
        let buried = code.isqrt();
        let sum = top + 2 * buried + code - buried * buried;
        Stack { height: buried + 1, sum, ..Stack::chip(cell, owner, top) }
    }
}

/// `x3` for a lone chip, and `x3(2:5)` for a stack of height 2 and sum 5.
impl fmt::Display for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.owner, self.top)?;
        if self.height > 1 { write!(f, "({}:{})", self.height, self.sum) } else { Ok(()) }
    }
}

/// Up to `N` stacks, in the order of their cells. Unused slots hold the default.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Stacks<const N: usize> {
    slots: [Stack; N],
    len: u8,
}

impl<const N: usize> Stacks<N> {
    pub fn on(&self, cell: usize) -> Option<Stack> {
        self.find(cell as u16).ok().map(|slot| self.slots[slot])
    }

    fn find(&self, cell: u16) -> Result<usize, usize> {
        self.binary_search_by_key(&cell, |stack| stack.cell)
    }

    /// The stacks with this one in place of whatever was on its cell.
    pub fn with(mut self, stack: Stack) -> Self {
        let slot = self.find(stack.cell).unwrap_or_else(|slot| {
            self.slots.copy_within(slot..usize::from(self.len), slot + 1);
            self.len += 1;
            slot
        });
        self.slots[slot] = stack;
        self
    }

    /// The stacks less the one in a slot.
    pub fn without(mut self, slot: usize) -> Self {
        self.slots.copy_within(slot + 1..usize::from(self.len), slot);
        self.len -= 1;
        self.slots[usize::from(self.len)] = Stack::default();
        self
    }

    pub fn of(&self, side: Side) -> impl Iterator<Item = &Stack> {
        self.iter().filter(move |stack| stack.owner == side)
    }

    pub fn chips(&self) -> usize {
        self.iter().map(|stack| usize::from(stack.height)).sum()
    }
}

impl<const N: usize> Deref for Stacks<N> {
    type Target = [Stack];

    fn deref(&self) -> &[Stack] {
        &self.slots[..usize::from(self.len)]
    }
}

impl<const N: usize> FromIterator<Stack> for Stacks<N> {
    fn from_iter<I: IntoIterator<Item = Stack>>(stacks: I) -> Self {
        stacks.into_iter().fold(Stacks { slots: [Stack::default(); N], len: 0 }, Self::with)
    }
}
