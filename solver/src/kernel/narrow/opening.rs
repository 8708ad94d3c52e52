//! Planning the moves that put the three bit axes in place: 1 to 3 of [`route`](super::route).
//!
//! The choices are made without branches, since maps are too varied to predict.

use std::hint::select_unpredictable;

use kalmar_bitboards::internal::CONSTANT;

use super::bit_map::BitMap;
use super::register::Shuffle;
use crate::kernel::{set_of, take_lowest};

/// A name that no target has, and no guard.
pub const NOWHERE: u8 = 31;

/// Moves 1 and 2, and the byte swaps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opening {
    pub shuffle: Shuffle,
    pub bit_map: BitMap,
    /// The set of bit places that swap with a byte place.
    pub byte_swaps: u8,
}

/// The `INNER` places that are not outer, after the opening.
pub struct Opened {
    pub opening: Opening,
    /// The name in each bit place before the swaps.
    pub bits: [u8; 3],
    /// The name in each byte place after them.
    pub bytes: [u8; 8],
    /// The set of bit places whose own axis is outer.
    pub outer_swaps: u32,
    /// The inner names that the source lacks, and that no constant has taken.
    pub lacking: u32,
}

impl Opened {
    #[inline(always)]
    pub fn new<const INNER: usize>(targets: &[u8; 32], named: u32) -> Opened {
        let mut lacking = !named & ((1 << INNER) - 1);
        let mut names = [0; INNER];
        for (name, &target) in names.iter_mut().zip(targets) {
            *name = match target {
                CONSTANT => NOWHERE.min(take_lowest(&mut lacking) as u8),
                _ => target,
            };
        }
        let staying = set_of(&names[..3]) & 7;
        let byte_swaps = set_of(&names[3..]) & 7;
        let outer_swaps = 7 & !staying & !byte_swaps;
        let mut opening = Opening { byte_swaps: byte_swaps as u8, ..Opening::default() };

        let mut bits = [0; 3];
        let mut free = byte_swaps | outer_swaps;
        for from in 0..3 {
            let name = names[from];
            // Any free place would do, but one that swaps to the right side saves a zip.
            let best = free & if usize::from(name) < INNER { byte_swaps } else { outer_swaps };
            let places = select_unpredictable(best == 0, free, best);
            let place = select_unpredictable(name < 3, name.into(), places.trailing_zeros()) % 4;
            free &= !(1 << place);
            bits[place as usize] = name;
            let origin = if targets[from] == CONSTANT { 3 } else { from as u8 };
            opening.bit_map.0 |= origin << (2 * place);
        }

        let mut bytes = [0; 8];
        let mut free = !byte_swaps;
        let mut columns = 0;
        for from in 3..INNER {
            let name = names[from];
            let place = select_unpredictable(name < 3, name.into(), free.trailing_zeros()) % 8;
            free &= !(1 << place);
            bytes[place as usize] =
                select_unpredictable(name < 3, bits[usize::from(name.min(2))], name);
            columns |= u64::from(targets[from] != CONSTANT) << (from - 3) << (8 * place);
        }
        opening.shuffle = Shuffle(columns.to_le_bytes());
        Opened { opening, bits, bytes, outer_swaps, lacking }
    }
}

/// The shuffle that takes the name in each byte place to its own place.
#[inline(always)]
pub fn closing(bytes: &[u8]) -> Shuffle {
    let mut columns = 0u64;
    for (place, &name) in bytes.iter().enumerate() {
        columns |= 1 << place << (8 * (name - 3));
    }
    Shuffle(columns.to_le_bytes())
}
