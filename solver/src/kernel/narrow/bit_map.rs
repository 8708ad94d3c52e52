//! Maps among the three bit axes, which move the bits within each byte.

use bytemuck::cast;

use super::register::{Quarter, Register, splat_byte};

/// For each place, the place that its axis comes from, or 3 if it is vacant.
///
/// ```text
/// | 0 0 | place 2 | place 1 | place 0 |
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct BitMap(pub u8);

impl BitMap {
    /// How many maps there are, counting each with every set of flips.
    pub const CASES: usize = 64 * 8;

    /// Its number among those. The lowest three `flips` complement the places that axes come from.
    #[inline(always)]
    pub fn case(self, flips: u32) -> usize {
        usize::from(self.0 % 64) * 8 + flips as usize % 8
    }

    /// The bit of a byte that a bit of the result copies.
    pub const fn origin(case: usize, bit: usize) -> usize {
        let map = case / 8;
        let moved =
            (bit & 1) << (map & 3) | (bit >> 1 & 1) << (map >> 2 & 3) | (bit >> 2) << (map >> 4);
        (moved ^ case) % 8
    }
}

/// A bit map with its flips, ready to be applied.
pub trait BitMapper<R>: Copy {
    fn new(map: BitMap, flips: u32) -> Self;
    fn apply(self, bytes: R) -> R;
}

/// What the low nibble of a byte gives, and what the high one does.
#[derive(Clone, Copy)]
pub struct Nibbles<R> {
    low: R,
    high: R,
}

static NIBBLES: [[[u8; 16]; 2]; BitMap::CASES] = {
    let mut tables = [[[0; 16]; 2]; BitMap::CASES];
    let mut at = 0;
    while at < BitMap::CASES * 8 {
        let case = at / 8;
        let bit = at % 8;
        let from = BitMap::origin(case, bit);
        let mut nibble = 0;
        while nibble < 16 {
            tables[case][from / 4][nibble] |= (nibble as u8 >> (from % 4) & 1) << bit;
            nibble += 1;
        }
        at += 1;
    }
    tables
};

impl<R: Register> BitMapper<R> for Nibbles<R> {
    #[inline(always)]
    fn new(map: BitMap, flips: u32) -> Self {
        let [low, high]: [Quarter; 2] = cast(NIBBLES[map.case(flips)]);
        Nibbles { low: R::from_quarters(low, low), high: R::from_quarters(high, high) }
    }

    #[inline(always)]
    fn apply(self, bytes: R) -> R {
        let nibble = splat_byte(15);
        let low = self.low.look_up(bytes.and(nibble));
        low.xor(self.high.look_up(bytes.shift_down::<4>().and(nibble)))
    }
}
