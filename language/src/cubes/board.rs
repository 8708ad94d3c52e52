//! A board whose letters depend on the lane.

use std::hash::{Hash, Hasher};

use kalmar_bitboards::internal::{Lanes, Logic};
use smallvec::SmallVec;

use super::layouts::Masks;
use super::partition::Partition;
use crate::bits::ones;
use crate::ground::counters::CounterBits;
use crate::ground::letters::Letter;

/// One bit of a letter: an axis or zero, perhaps complemented.
///
/// ```text
///  5        1   0
/// | axis      | flip |       axis 31 is zero
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bit(u8);

impl Bit {
    const NO_AXIS: u8 = 31;

    pub fn constant(value: bool) -> Bit {
        Bit(Bit::NO_AXIS << 1 | u8::from(value))
    }

    #[inline]
    pub fn axis(self) -> Option<u8> {
        Some(self.0 >> 1).filter(|&axis| axis != Bit::NO_AXIS)
    }

    #[inline]
    pub fn is_flipped(self) -> bool {
        self.0 & 1 == 1
    }

    /// The subset of `lanes` in which the bit has a value.
    #[inline]
    pub fn is(self, value: bool, lanes: Lanes) -> Lanes {
        let wanted = value != self.is_flipped();
        match self.axis() {
            Some(axis) => lanes.fixing(1 << axis, u32::from(wanted) << axis),
            None if wanted => Lanes::NONE,
            None => lanes,
        }
    }

    /// The bit as a constant, if these lanes fix its axis.
    #[inline]
    pub fn within(self, lanes: Lanes) -> Bit {
        match self.axis().filter(|axis| lanes.fixed >> axis & 1 == 1) {
            Some(axis) => Bit::constant((lanes.value >> axis & 1 == 1) != self.is_flipped()),
            None => self,
        }
    }
}

/// What a cell holds: a group, and the bits of the letter's place in it. Unused bits are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Content {
    pub group: u8,
    pub bits: [Bit; 2],
}

impl Content {
    pub fn of(letter: Letter, groups: &Partition) -> Content {
        let (group, at) = groups.place(letter);
        Content { group: group as u8, bits: [1, 2].map(|bit| Bit::constant(at & bit != 0)) }
    }

    /// The subset of `lanes` in which the cell has one of the letters with these
    /// [`places`](Partition::places).
    #[inline]
    pub fn fits(self, places: u64, lanes: Lanes, logic: &mut Logic) -> Lanes {
        let [low, high] = self.bits;
        let place = |at: usize| high.is(at & 2 != 0, low.is(at & 1 != 0, lanes));
        match places >> (4 * self.group) & 15 {
            0b0000 => Lanes::NONE,
            0b1111 => lanes,
            0b0011 => high.is(false, lanes),
            0b1100 => high.is(true, lanes),
            0b0101 => low.is(false, lanes),
            0b1010 => low.is(true, lanes),
            one if one.is_power_of_two() => place(one.trailing_zeros() as usize),
            several => logic.any(&SmallVec::<[Lanes; 4]>::from_iter(ones(several).map(place))),
        }
    }

    pub fn within(self, lanes: Lanes) -> Content {
        Content { bits: self.bits.map(|bit| bit.within(lanes)), ..self }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Board {
    pub masks: Masks,
    pub contents: [Content; 64],
    pub tallies: CounterBits,
}

impl Hash for Board {
    /// A weighted sum stands for the contents, since hashing them byte by byte is slow.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut sum = 0u32;
        for (cell, Content { group, bits: [low, high] }) in (0u32..).zip(self.contents) {
            let content = u32::from_le_bytes([low.0, high.0, group, 0]);
            sum = sum.wrapping_add(content.wrapping_mul(cell * cell * cell + 1));
        }
        (sum, self.masks[0], self.masks[1], self.tallies).hash(hasher);
    }
}

impl Board {
    /// The board of a slab: the lanes from `first` that differ only on the lowest `axes`.
    pub fn new(
        groups: &Partition,
        masks: Masks,
        tallies: CounterBits,
        first: u32,
        axes: u32,
    ) -> Board {
        let mut contents = [Content { group: 0, bits: [Bit::constant(false); 2] }; 64];
        let mut axis = 0;
        for (group, &mask) in masks[..groups.len()].iter().enumerate() {
            ones(mask).for_each(|cell| contents[cell].group = group as u8);
            for bit in 0..groups.bits(group) {
                for cell in ones(mask) {
                    contents[cell].bits[bit] = if axis < axes {
                        Bit((axis as u8) << 1)
                    } else {
                        Bit::constant(first >> axis & 1 == 1)
                    };
                    axis += 1;
                }
            }
        }
        Board { masks, contents, tallies }
    }

    /// Those of the first `cells` that hold something else than on another board.
    pub fn changes(&self, other: &Board, cells: usize) -> u64 {
        let pairs = self.contents[..cells].iter().zip(&other.contents[..cells]);
        pairs.rfold(0, |changed, (own, other)| changed << 1 | u64::from(own != other))
    }

    #[inline]
    pub fn set(&mut self, cell: usize, content: Content) {
        self.masks[usize::from(self.contents[cell].group)] ^= 1 << cell;
        self.masks[usize::from(content.group)] ^= 1 << cell;
        self.contents[cell] = content;
    }

    /// The subset of `lanes` in which two boards are the same.
    pub fn equals(&self, other: &Board, mut lanes: Lanes, logic: &mut Logic) -> Lanes {
        if self.tallies != other.tallies || self.masks != other.masks {
            return Lanes::NONE;
        }
        let bits = self
            .contents
            .iter()
            .zip(&other.contents)
            .filter(|(a, b)| a != b)
            .flat_map(|(a, b)| a.bits.into_iter().zip(b.bits));
        for (a, b) in bits.filter(|(a, b)| a != b) {
            lanes = logic.any(&[false, true].map(|value| a.is(value, b.is(value, lanes))));
        }
        lanes
    }
}
