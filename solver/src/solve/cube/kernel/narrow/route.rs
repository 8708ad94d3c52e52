//! Compiling a step's axes into the narrow method's moves.
//!
//! ```text
//! 1. shuffle   an axis that is to be bit `i` goes to byte place `i`
//! 2. bit map   an axis that is to be bit `i` goes to bit place `i`
//! 3. swaps     each other bit place swaps with the byte place or outer axis that has its own
//! 4. shuffle   the axes that are not to be bytes go to the highest places
//! 5. zips      and are pushed out, one for each outer axis that is to be a byte
//! 6. shuffle   the byte axes go to their own places
//! ```
//!
//! # Why it is right
//!
//! An axis is known here by the target axis that it is to become. The router plays the moves on
//! these names, and keeps this true: *the bit at some coordinates of the tile is the source's bit
//! for the target lanes that have those coordinates on the named axes*. The reads and moves 1 and
//! 2 make it true, by applying the flips. The later moves only carry names from place to place. At
//! the end the names from 0 to 6 are in their own places, and the others are found by address.
//!
//! The map is first made one to one on those seven names. At a constant axis, move 1 or 2 copies
//! the half that the flip selects over the other. Nothing then varies along that place, so it may
//! take any name that the source lacks, or else [`NOWHERE`]. A name that is still lacking goes to
//! an imaginary outer axis, along which the same quarter is read twice.
//!
//! Now each of the seven names is in exactly one place. So the three cases of moves 1 to 3 cover
//! each bit once. After them the four byte names are in byte places or outer, and as many are
//! outer as there are byte places that hold something else: that is the number of zips. A zip takes
//! the highest place away and shifts the others up, so the zips take just those that move 4 put on
//! top.

use std::hint::select_unpredictable;

use super::opening::{NOWHERE, Opened, Opening, closing};
use super::register::Shuffle;
use crate::solve::cube::kernel::{VECTOR_AXES, set_of, take_lowest};

/// How many axes lie within a quarter.
pub const QUARTER_AXES: usize = 7;
/// How many outer axes lie within a group of registers: the half, and one for each bit to swap.
const GROUP_AXES: usize = 4;
/// How many quarters a group holds.
pub const GROUP: usize = 1 << GROUP_AXES;
/// A tile of fewer outer axes takes more in, so that each of its loops is worth entering.
const TILE_AXES: usize = 7;

/// Any map. A tile has a quarter for each value of some outer axes, and its *slot* there is
///
/// ```text
/// | group ... | register 3 2 1 | half 0 |
/// ```
///
/// The half takes no part in any move, and bit place `i` can swap with slot bit `i + 1`.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Tiled {
    /// Three sets of names: those that tell apart the tiles, the groups of a tile when it is read,
    /// and its vectors when it is finished.
    pub tiles: u32,
    pub groups: u32,
    pub vectors: u32,
    pub opening: Opening,
    /// The set of bit places that swap with an outer axis.
    pub outer_swaps: u8,
    pub before_zips: Shuffle,
    /// The slot bit of each zip, and how many there are.
    pub zips: [Bit; 4],
    pub zip_count: u8,
    pub closing: Shuffle,
    /// The source axis of each slot bit within a group.
    pub within_group: [Bit; GROUP_AXES],
    /// For each name, where it is while it is outer.
    pub outer: [Outer; 32],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Outer {
    /// In the number of a quarter of the source. An imaginary axis has no bit there.
    pub source: Bit,
    pub slot: Bit,
}

/// One bit of a number, or by default none.
#[derive(Clone, Copy, Debug)]
pub struct Bit(u8);

impl Default for Bit {
    #[inline(always)]
    fn default() -> Bit {
        Bit(32)
    }
}

impl Bit {
    #[inline(always)]
    pub fn mask(self) -> u32 {
        1u64.wrapping_shl(self.0.into()) as u32
    }
}

impl Tiled {
    /// The route on which source axis `a` becomes axis `targets[a]`, of which `named` is the set.
    #[inline(always)]
    pub fn new(targets: &[u8; 32], named: u32) -> Tiled {
        let opened = Opened::new::<QUARTER_AXES>(targets, named);
        let mut route = Tiled {
            opening: opened.opening,
            outer_swaps: opened.outer_swaps as u8,
            ..Tiled::default()
        };
        for (bit, &name) in (0..).zip(&targets[QUARTER_AXES..]) {
            route.outer[usize::from(name.min(NOWHERE))].source = Bit(bit);
        }
        route.outer[usize::from(NOWHERE)].source = Bit::default();
        route.assign_slots(targets, &opened);
        route.plan_zips(&opened.bytes[..4]);
        route.vectors = named & !route.tiles & !0 << VECTOR_AXES;
        route
    }

    /// Chooses the axes of a tile, and plays the outer swaps.
    #[inline(always)]
    fn assign_slots(&mut self, targets: &[u8; 32], opened: &Opened) {
        let outer = set_of(&targets[QUARTER_AXES..]) | opened.lacking;
        // A tile holds whole vectors of both cubes.
        let needed =
            ((1 << VECTOR_AXES) - 1) | set_of(&targets[QUARTER_AXES..VECTOR_AXES as usize]);
        // A group that is short of axes is filled with imaginary ones.
        let best = |names: u32| {
            let names = select_unpredictable(names & needed == 0, names, names & needed);
            (names | 1 << NOWHERE).trailing_zeros() as usize
        };
        let mut left = outer & !7;
        for slot_bit in 0..GROUP_AXES {
            // The name on this slot bit when it is read, and after the swaps.
            let mut first = best(if slot_bit == 0 { left & !0 << QUARTER_AXES } else { left });
            let mut last = first;
            if let Some(bit) = slot_bit.checked_sub(1) {
                let swaps = opened.outer_swaps >> bit & 1 == 1;
                first = select_unpredictable(swaps, bit, first);
                last = select_unpredictable(swaps, usize::from(opened.bits[bit]) % 32, last);
            }
            left &= !(1 << first);
            self.within_group[slot_bit] = self.outer[first].source;
            self.outer[last].slot = Bit(slot_bit as u8);
        }
        let mut slot_bit = GROUP_AXES;
        while left & needed != 0 || left != 0 && slot_bit < TILE_AXES {
            let name = best(left);
            left ^= 1 << name;
            self.groups |= 1 << name;
            self.outer[name].slot = Bit(slot_bit as u8);
            slot_bit += 1;
        }
        self.tiles = left;
    }

    /// Plans moves 4 to 6, given the name in each byte place.
    #[inline(always)]
    fn plan_zips(&mut self, bytes: &[u8]) {
        // The names in the byte places, with the lowest place in the lowest byte.
        let mut places = 0u32;
        let mut columns = 0u64;
        let mut lowest = 0;
        let mut highest = 3;
        for (from, &name) in bytes.iter().enumerate() {
            let stays = usize::from(name) < QUARTER_AXES;
            let place = select_unpredictable(stays, lowest, highest);
            lowest += i32::from(stays);
            highest -= i32::from(!stays);
            places |= u32::from(name) << (8 * place);
            columns |= 1 << from << (8 * place);
        }
        self.before_zips = Shuffle(columns.to_le_bytes());

        let mut entering = 0b111_1000 & !set_of(bytes);
        self.zip_count = entering.count_ones() as u8;
        for zip in 0..self.zip_count.into() {
            let enters = take_lowest(&mut entering);
            let leaves = (places >> 24) as usize;
            places = places << 8 | enters as u32;
            self.zips[zip] = self.outer[enters].slot;
            self.outer[leaves].slot = self.zips[zip];
        }
        self.closing = closing(&places.to_le_bytes());
    }
}
