//! Reading a tile from the source, with moves 1 to 3 of [`route`](super::route).
#![allow(unsafe_code)]

use std::hint::black_box;

use super::bit_map::BitMapper;
use super::expected::Stretch;
use super::register::{
    Quarter, Register, byte_swap, byte_swap_mask, outer_swap, splat_byte, with_zero_at,
};
use super::route::{GROUP, Tiled};
use super::tile::Course;
use super::walk::Walk;
use crate::solve::cube::kernel::pull::Strided;
use crate::solve::cube::kernel::{Pull, Vector};

pub struct Gather<'a, R> {
    pub(super) step: &'a Pull<'a>,
    pub(super) route: &'a Tiled,
    pub(super) course: &'a Course,
    /// What changes in the number of a quarter for the next tile, or zero if this is the last.
    pub(super) ahead: u32,
    pub(super) expected: &'a mut Stretch,
    pub(super) tile: &'a mut [[R; 8]],
}

impl<R: Register> Gather<'_, R> {
    #[inline(always)]
    pub fn run<M: BitMapper<R>>(self) {
        let Gather { step, route, course, ahead, expected, tile } = self;
        let source = step.source();
        let start = source.vectors.as_ptr().cast::<u8>();
        let mut quarter = course.quarter;

        // Each axis has a bit of its own in a quarter's number, so the distances along them add up.
        let origin = offset(source, quarter);
        let distance = |change: u32| offset(source, quarter ^ change).wrapping_sub(origin);
        let within = |slot_bit: usize| route.within_group[slot_bit].mask() & !course.pinned;
        let last_in_group = within(0) | within(1) | within(2) | within(3);
        let plane_len = 1 << route.groups.count_ones();
        assert!(within(0) + within(1) + within(2) + within(3) == last_in_group);
        assert!(tile.len() <= plane_len * source.planes);
        let to_next_tile = distance(ahead);
        let to_high = distance(within(0));
        let mut to_register = [0usize; 8];
        unrolled!(bit in [0, 1, 2] {
            let distance = distance(within(bit + 1));
            for i in 0..1 << bit {
                to_register[i | 1 << bit] = to_register[i].wrapping_add(distance);
            }
        });

        let byte_flips = splat_byte((step.flips >> 3 & 15) as u8);
        let index = route.opening.shuffle.index::<R, 4>().xor(byte_flips);
        let bit_map = M::new(route.opening.bit_map, step.flips);
        let mut groups = Walk::new(route.groups & !step.when.fixed);
        let mut slot = course.gathered;
        loop {
            // This one check covers all the group's reads.
            source.at((quarter | last_in_group) as usize / 4);
            let mut first = start.wrapping_add(offset(source, quarter));
            let mut at = slot as usize / GROUP;
            while let Some(group) = tile.get_mut(at) {
                // Else the compiler keeps sixteen pointers, and has no registers for them.
                let low = black_box(first);
                let high = low.wrapping_add(to_high);
                let mut registers = [R::zeroed(); 8];
                unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                    let low = low.wrapping_add(to_register[i]);
                    let high = high.wrapping_add(to_register[i]);
                    // SAFETY: the axes are disjoint, as asserted, so both are quarters that differ
                    // from `quarter` only within `last_in_group`, and lie in vectors no later than
                    // the one checked above. The tile has no more planes than were checked.
                    let read = unsafe { R::from_quarters(*low.cast(), *high.cast()) };
                    registers[i] = bit_map.apply(read.look_up(index));
                });
                if ahead != 0 {
                    unrolled!(half in [0, 1] {
                        let next = black_box([low, high][half].wrapping_add(to_next_tile));
                        unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                            R::prefetch(next.wrapping_add(to_register[i]));
                        });
                    });
                }
                expected.fetch::<R>();
                *group = swapped(route, registers);
                at = at.wrapping_add(plane_len);
                first = first.wrapping_add(size_of::<Vector>());
            }
            let Some(name) = groups.next() else { return };
            quarter ^= route.outer[name].source.mask();
            slot ^= route.outer[name].slot.mask();
        }
    }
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
fn swapped<R: Register>(route: &Tiled, mut registers: [R; 8]) -> [R; 8] {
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
