//! Reading a tile from the source, with moves 1 to 3 of [`route`](super::route).
//!
//! The sixteen quarters of a group lie at the same distances from its first in every group and
//! plane. So the distances are worked out once, and one bounds check covers a group in all planes.
#![allow(unsafe_code)]

use std::hint::black_box;

use super::bit_map::BitMapper;
use super::gray_code::GrayCode;
use super::prefetch::Stream;
use super::register::{
    Quarter, Register, byte_swap, byte_swap_mask, outer_swap, splat_byte, with_zero_at,
};
use super::route::{GROUP, TiledRoute};
use super::tile::Cursor;
use crate::kernel::pull::Strided;
use crate::kernel::{Pull, Vector};
use crate::util::prefetch::prefetch_address;

pub struct Gather<'a, R> {
    pub(super) step: &'a Pull<'a>,
    pub(super) route: &'a TiledRoute,
    pub(super) cursor: &'a Cursor,
    /// What changes in the number of a quarter for the next tile, or zero if this is the last.
    pub(super) ahead: u32,
    /// The source of the next pull, of which each group prefetches a little.
    pub(super) next_source: &'a mut Stream,
    /// The groups of plane 0, then of plane 1, and so on.
    pub(super) tile: &'a mut [[R; 8]],
}

/// Where the quarters of a group lie, in bytes from its first. A distance may wrap around, since a
/// flipped axis runs backwards.
struct Distances {
    /// To the low half of each register, and from there to its high half.
    to_register: [usize; 8],
    to_high: usize,
    /// To the same quarter of the next tile.
    to_next_tile: usize,
    /// The bits of a quarter's number that vary within a group.
    varying: u32,
}

impl Distances {
    #[inline(always)]
    fn new(source: Strided, route: &TiledRoute, cursor: &Cursor, ahead: u32) -> Distances {
        let origin = offset(source, cursor.quarter);
        let distance = |change: u32| offset(source, cursor.quarter ^ change).wrapping_sub(origin);
        let axis = |slot_bit: usize| route.within_group[slot_bit].mask() & !cursor.pinned;
        let varying = axis(0) | axis(1) | axis(2) | axis(3);
        // The axes are disjoint, so the distances along them add up.
        assert!(axis(0) + axis(1) + axis(2) + axis(3) == varying);
        let mut to_register = [0usize; 8];
        unrolled!(bit in [0, 1, 2] {
            let distance = distance(axis(bit + 1));
            for i in 0..1 << bit {
                to_register[i | 1 << bit] = to_register[i].wrapping_add(distance);
            }
        });
        Distances {
            to_register,
            to_high: distance(axis(0)),
            to_next_tile: distance(ahead),
            varying,
        }
    }
}

impl<R: Register> Gather<'_, R> {
    #[inline(always)]
    pub fn run<M: BitMapper<R>>(self) {
        let Gather { step, route, cursor, ahead, next_source, tile } = self;
        let source = step.source();
        let start = source.vectors.as_ptr().cast::<u8>();
        let Distances { to_register, to_high, to_next_tile, varying } =
            Distances::new(source, route, cursor, ahead);
        let groups_a_plane = 1 << route.groups.count_ones();
        assert!(tile.len() <= groups_a_plane * source.planes);

        // Moves 1 and 2 also apply the flips of the byte and the bit axes.
        let byte_flips = splat_byte((step.flips >> 3 & 15) as u8);
        let shuffle = route.opening.shuffle.index::<R, 4>().xor(byte_flips);
        let bit_map = M::new(route.opening.bit_map, step.flips);

        // The first quarter of the group in hand: its number in the source, and its slot.
        let mut quarter = cursor.quarter;
        let mut slot = cursor.gathered;
        let mut groups = GrayCode::new(route.groups & !step.when.fixed);
        loop {
            // The bounds check: this is the last vector that the group reads.
            source.at((quarter | varying) as usize / 4);
            let mut first = start.wrapping_add(offset(source, quarter));
            let mut in_tile = slot as usize / GROUP;
            // Once for each plane.
            while let Some(group) = tile.get_mut(in_tile) {
                // Without `black_box` the compiler keeps sixteen pointers, and spills them.
                let low = black_box(first);
                let high = low.wrapping_add(to_high);
                let mut registers = [R::zeroed(); 8];
                unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                    let low = low.wrapping_add(to_register[i]);
                    let high = high.wrapping_add(to_register[i]);
                    // SAFETY: the axes are disjoint, as asserted, so both are quarters that differ
                    // from `quarter` only in `varying`, and lie in vectors no later than the one
                    // checked above. The tile has no more planes than were checked.
                    let read = unsafe { R::from_quarters(*low.cast(), *high.cast()) };
                    registers[i] = bit_map.apply(read.look_up(shuffle));
                });
                if ahead != 0 {
                    prefetch_group(low.wrapping_add(to_next_tile), &to_register);
                    prefetch_group(high.wrapping_add(to_next_tile), &to_register);
                }
                next_source.fetch();
                *group = swapped(route, registers);
                in_tile = in_tile.wrapping_add(groups_a_plane);
                first = first.wrapping_add(size_of::<Vector>());
            }
            let Some(name) = groups.next() else { return };
            quarter ^= route.outer[name].source.mask();
            slot ^= route.outer[name].slot.mask();
        }
    }
}

/// Prefetches one half of each register of a group.
#[inline(always)]
fn prefetch_group(first: *const u8, to_register: &[usize; 8]) {
    let first = black_box(first);
    unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
        prefetch_address(first.wrapping_add(to_register[i]));
    });
}

/// How many bytes into the source a quarter of plane 0 lies.
#[inline(always)]
fn offset(source: Strided, quarter: u32) -> usize {
    let quarter = quarter as usize;
    let vector = (quarter / 4).wrapping_mul(source.stride);
    vector.wrapping_mul(size_of::<Vector>()) | (quarter % 4 * size_of::<Quarter>())
}

/// Makes move 3 in one group.
#[inline(always)]
fn swapped<R: Register>(route: &TiledRoute, mut registers: [R; 8]) -> [R; 8] {
    unrolled!(bit in [0, 1, 2] {
        if route.outer_swaps >> bit & 1 == 1 {
            unrolled!(pair in [0, 1, 2, 3] {
                let i = with_zero_at(pair, bit);
                let j = i | 1 << bit;
                [registers[i], registers[j]] = outer_swap(registers[i], registers[j], bit);
            });
        } else if route.opening.byte_swaps >> bit & 1 == 1 {
            unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                registers[i] = byte_swap(registers[i], bit, R::splat(byte_swap_mask(bit)));
            });
        }
    });
    registers
}
