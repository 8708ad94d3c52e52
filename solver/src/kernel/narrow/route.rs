//! Compiling a step's map of axes into the narrow method's moves.
//!
//! A *place* is a bit of a lane's number: bit places 0 to 2, byte places 3 to 6, and outer places.
//! Each source axis is *named* after the target axis that it is to become. So the goal is to have
//! names 0 to 6 in their own places. Higher names stay outer, and are found by address.
//!
//! | Move | Kind | Afterwards |
//! |--:|---|---|
//! | 1 | shuffle | a name `i` below 3 that was in a byte place is in byte place `i` |
//! | 2 | bit map | a name `i` below 3 that was in a bit place is in bit place `i` |
//! | 3 | swaps | names 0 to 2 are home: each has swapped in from its byte or outer place |
//! | 4 | shuffle | the byte places that hold no byte name (3 to 6) are the highest |
//! | 5 | zips | those are pushed out, one for each byte name that was outer |
//! | 6 | shuffle | names 3 to 6 are home |
//!
//! [`opening`](super::opening) plans moves 1 to 3. [`gather`](super::gather) makes them,
//! [`zip`](super::zip) makes 4 and 5, and [`tile`](super::tile) makes 6.
//!
//! # Why it is right
//!
//! **The invariant.** The bit at some coordinates of the tile is the source's bit for the target
//! lanes that have those coordinates on the named axes. The reads and moves 1 and 2 establish it,
//! by applying the flips. The later moves only carry names from place to place.
//!
//! **Each name from 0 to 6 is in exactly one place.** A constant source axis has no name. Move 1 or
//! 2 copies the half that its flip selects over the other. Nothing then varies along that place, so
//! it takes a name that the source lacks, or else [`NOWHERE`]. A name that is still lacking gets an
//! *imaginary* outer axis, along which the same quarter is read twice.
//!
//! **The moves suffice.** Each of names 0 to 2 begins in a bit, byte or outer place, and moves 1 to
//! 3 cover those three cases. Then as many byte names are outer as there are byte places that hold
//! something else, and that is the number of zips. A zip removes the highest byte place and shifts
//! the others up, so the zips remove just the places that move 4 put on top.

use std::hint::select_unpredictable;

use super::opening::{NOWHERE, Opened, Opening, closing};
use super::register::Shuffle;
use crate::kernel::{VECTOR_AXES, set_of, take_lowest};

/// How many axes lie within a quarter.
pub const QUARTER_AXES: usize = 7;
/// How many outer axes lie within a group of registers: the half, and one for each bit to swap.
const GROUP_AXES: usize = 4;
/// How many quarters a group holds.
pub const GROUP: usize = 1 << GROUP_AXES;
/// A tile of fewer outer axes takes more in, so that each of its loops is worth entering.
const MIN_TILE_AXES: usize = 7;
/// The names that lie in bit places, in byte places, and within a vector.
const BIT_NAMES: u32 = 0b000_0111;
const BYTE_NAMES: u32 = 0b111_1000;
const VECTOR_NAMES: u32 = (1 << VECTOR_AXES) - 1;

/// The route for any map. It works on a *tile* at a time: one quarter for each value of some outer
/// axes. A quarter's index in the tile is its *slot*:
///
/// ```text
/// | group ... | register 3 2 1 | half 0 |
/// ```
///
/// A *group* is eight registers of two quarters. The half takes no part in any move, and bit place
/// `i` can swap with slot bit `i + 1`.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct TiledRoute {
    /// The set of names that tell the tiles apart.
    pub tiles: u32,
    /// The set of names that tell a tile's groups apart, when it is read.
    pub groups: u32,
    /// The set of names that tell a tile's vectors apart, when it is finished.
    pub vectors: u32,
    pub opening: Opening,
    /// The set of bit places that swap with an outer axis.
    pub outer_swaps: u8,
    /// Move 4.
    pub before_zips: Shuffle,
    /// Move 5: the slot bit of each zip.
    pub zips: [Bit; 4],
    pub zip_count: u8,
    /// Move 6.
    pub closing: Shuffle,
    /// For each slot bit within a group, its bit in the number of a source quarter.
    pub within_group: [Bit; GROUP_AXES],
    /// For each name, where it is while it is outer.
    pub outer: [Outer; 32],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Outer {
    /// Its bit in the number of a source quarter. An imaginary axis has none.
    pub source: Bit,
    /// Its bit in a slot.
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

impl TiledRoute {
    /// The route on which source axis `a` becomes axis `targets[a]`, of which `named` is the set.
    #[inline(always)]
    pub fn new(targets: &[u8; 32], named: u32) -> TiledRoute {
        let opened = Opened::new::<QUARTER_AXES>(targets, named);
        let mut route = TiledRoute {
            opening: opened.opening,
            outer_swaps: opened.outer_swaps as u8,
            ..TiledRoute::default()
        };
        for (bit, &name) in (0..).zip(&targets[QUARTER_AXES..]) {
            route.outer[usize::from(name.min(NOWHERE))].source = Bit(bit);
        }
        // The loop has put the constant axes here.
        route.outer[usize::from(NOWHERE)].source = Bit::default();
        route.assign_slots(targets, &opened);
        route.plan_zips(&opened.bytes[..4]);
        route.vectors = named & !route.tiles & !VECTOR_NAMES;
        route
    }

    /// Chooses which outer names a tile spans, and gives each its slot bit.
    #[inline(always)]
    fn assign_slots(&mut self, targets: &[u8; 32], opened: &Opened) {
        // A tile must hold whole vectors of both cubes.
        let required = VECTOR_NAMES | set_of(&targets[QUARTER_AXES..VECTOR_AXES as usize]);
        let mut unplaced = (set_of(&targets[QUARTER_AXES..]) | opened.lacking) & !BIT_NAMES;

        // The slot bits within a group.
        for slot_bit in 0..GROUP_AXES {
            // A byte name will be zipped, which the half cannot be.
            let allowed = if slot_bit == 0 { unplaced & !BYTE_NAMES } else { unplaced };
            let mut when_read = pick(allowed, required);
            let mut after_swaps = when_read;
            // An outer swap reads the name of a bit place here, and leaves what that place held.
            if let Some(place) = slot_bit.checked_sub(1) {
                let swaps = opened.outer_swaps >> place & 1 == 1;
                let displaced = usize::from(opened.bits[place]) % 32;
                when_read = select_unpredictable(swaps, place, when_read);
                after_swaps = select_unpredictable(swaps, displaced, after_swaps);
            }
            unplaced &= !(1 << when_read);
            self.within_group[slot_bit] = self.outer[when_read].source;
            self.outer[after_swaps].slot = Bit(slot_bit as u8);
        }

        // The slot bits that number the groups.
        let mut slot_bit = GROUP_AXES;
        while unplaced & required != 0 || unplaced != 0 && slot_bit < MIN_TILE_AXES {
            let name = pick(unplaced, required);
            unplaced ^= 1 << name;
            self.groups |= 1 << name;
            self.outer[name].slot = Bit(slot_bit as u8);
            slot_bit += 1;
        }
        self.tiles = unplaced;
    }

    /// Plans moves 4 to 6, given the name in each byte place.
    #[inline(always)]
    fn plan_zips(&mut self, bytes: &[u8]) {
        // The name in each byte place, a byte each: `| place 3 | place 2 | place 1 | place 0 |`.
        let mut names = 0u32;

        // Move 4 fills the places with byte names from below, and with other names from above.
        let mut columns = 0u64;
        let mut lowest = 0;
        let mut highest = 3;
        for (from, &name) in bytes.iter().enumerate() {
            let stays = usize::from(name) < QUARTER_AXES;
            let place = select_unpredictable(stays, lowest, highest);
            lowest += i32::from(stays);
            highest -= i32::from(!stays);
            names |= u32::from(name) << (8 * place);
            columns |= 1 << from << (8 * place);
        }
        self.before_zips = Shuffle(columns.to_le_bytes());

        // Each zip shifts an outer name in at the bottom. The name at the top takes its slot bit.
        let mut entering = BYTE_NAMES & !set_of(bytes);
        self.zip_count = entering.count_ones() as u8;
        for zip in 0..self.zip_count.into() {
            let enters = take_lowest(&mut entering);
            let leaves = (names >> 24) as usize;
            names = names << 8 | enters as u32;
            self.zips[zip] = self.outer[enters].slot;
            self.outer[leaves].slot = self.zips[zip];
        }
        self.closing = closing(&names.to_le_bytes());
    }
}

/// The lowest of some names that is `preferred`, or else the lowest, or else [`NOWHERE`].
#[inline(always)]
fn pick(names: u32, preferred: u32) -> usize {
    let names = select_unpredictable(names & preferred == 0, names, names & preferred);
    (names | 1 << NOWHERE).trailing_zeros() as usize
}
