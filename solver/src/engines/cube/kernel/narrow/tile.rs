//! Pulling a tile: gathering it with moves 1 to 3, zipping it in place, and finishing its vectors.
//!
//! The planes of a tile lie one after another, so the zips take them for more axes. Each loop checks
//! its bounds once for a handful of reads, which otherwise would take more work than the moves.
#![allow(unsafe_code)]

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::expected::Stretch;
use super::register::{
    Nibbles, Quarter, Register, byte_swap, byte_swap_mask, outer_swap, splat_byte,
};
use super::route::{QUARTER_AXES, Tiled};
use super::walk::Walk;
use super::{Filled, Room, lengthen};
use crate::engines::cube::kernel::pull::Strided;
use crate::engines::cube::kernel::{Pull, VECTOR_AXES, Vector, take_lowest};

/// How many quarters a group of registers holds.
const GROUP: usize = 16;

/// How far a pull has got. Where the guard fixes a name, only that side of its axis is visited.
#[derive(Default)]
pub struct Course {
    tiles: Walk,
    /// The tile's first quarter in the source, and its first lane in the target.
    quarter: u32,
    lane: u32,
    /// The bits of `quarter` that the guard fixes.
    pinned: u32,
    /// The first slot to be gathered, and the first to be finished.
    gathered: u32,
    finished: u32,
}

impl Course {
    #[inline(always)]
    fn new(step: &Pull, route: &Tiled) -> Course {
        let mut course = Course {
            tiles: Walk::new(route.tiles & !step.when.fixed),
            quarter: step.flips >> QUARTER_AXES,
            lane: step.when.value & (route.tiles | route.vectors),
            ..Course::default()
        };
        let mut fixed = step.when.fixed;
        while fixed != 0 {
            let name = take_lowest(&mut fixed);
            let outer = route.outer[name];
            let if_set = |names: u32| ((names & step.when.value) >> name & 1).wrapping_neg();
            course.pinned |= outer.source.mask();
            course.quarter ^= outer.source.mask() & if_set(!0);
            course.gathered |= outer.slot.mask() & if_set(route.groups);
            course.finished |= outer.slot.mask() & if_set(route.vectors);
        }
        course
    }
}

#[inline(always)]
pub fn fill<R: Register>(step: &Pull, route: &Tiled, room: &mut Room, is_first: bool) -> Filled {
    let Room { course, tile, finished, numbers, expected } = room;
    let planes = step.planes;
    let plane_len = (GROUP / 4) << route.groups.count_ones();
    let len = plane_len * planes;
    let wanted = route.vectors & !step.when.fixed;
    let vectors = 1 << wanted.count_ones();
    if is_first {
        expected.begin::<R>(step.source);
        *course = Course::new(step, route);
        lengthen(tile, len);
        lengthen(finished, vectors * planes);
        lengthen(numbers, vectors);
    }
    let tile = &mut tile[..len];
    let next = course.tiles.next();
    let ahead = next.map_or(0, |name| route.outer[name].source.mask());

    R::apart(
        #[inline(always)]
        || gather::<R>(step, route, course, ahead, &mut expected.first, cast_slice_mut(tile)),
    );
    let registers = cast_slice_mut(tile);
    match route.zip_count {
        0 => {}
        1 => R::apart(
            #[inline(always)]
            || zip::<R, 1, 2>(route, registers),
        ),
        2 => R::apart(
            #[inline(always)]
            || zip::<R, 2, 4>(route, registers),
        ),
        3 => R::apart(
            #[inline(always)]
            || zip::<R, 3, 8>(route, registers),
        ),
        _ => R::apart(
            #[inline(always)]
            || zip::<R, 4, 16>(route, registers),
        ),
    }
    let tile = cast_slice(tile);
    let numbers = &mut numbers[..vectors];
    match planes {
        1 => finish::<R>(route, course, wanted, tile, 1, finished, numbers),
        2 => finish::<R>(route, course, wanted, tile, 2, finished, numbers),
        _ => finish::<R>(route, course, wanted, tile, planes, finished, numbers),
    }
    course.quarter ^= ahead;
    course.lane ^= next.map_or(0, |name| 1 << name);
    Filled { vectors, is_last: next.is_none() }
}

/// How many bytes into the source a quarter of plane 0 lies.
#[inline(always)]
fn offset(source: Strided, quarter: u32) -> usize {
    let quarter = quarter as usize;
    let vector = (quarter / 4).wrapping_mul(source.stride);
    vector.wrapping_mul(size_of::<Vector>()) | (quarter % 4 * size_of::<Quarter>())
}

#[inline(always)]
fn gather<R: Register>(
    step: &Pull,
    route: &Tiled,
    course: &Course,
    ahead: u32,
    expected: &mut Stretch,
    tile: &mut [[R; 8]],
) {
    let source = step.source();
    let start = source.vectors.as_ptr().cast::<u8>();
    let mut quarter = course.quarter;

    // Each axis has a bit of its own in a quarter's number, so the distances along them add up.
    let origin = offset(source, quarter);
    let distance = |change: u32| offset(source, quarter ^ change).wrapping_sub(origin);
    let within = route.within_group.map(|bit| bit.mask() & !course.pinned);
    let last_in_group = within[0] | within[1] | within[2] | within[3];
    let to_next_tile = distance(ahead);
    let to_high = distance(within[0]);
    let mut to_register = [0usize; 8];
    unrolled!(bit in [0, 1, 2] {
        let distance = distance(within[bit + 1]);
        for i in 0..1 << bit {
            to_register[i | 1 << bit] = to_register[i].wrapping_add(distance);
        }
    });

    let index = route.opening.shuffle.index::<R, 4>().xor(splat_byte((step.flips >> 3 & 15) as u8));
    let nibbles = Nibbles::new(route.opening.bit_map, step.flips);
    let byte_swaps = route.opening.byte_swaps;
    let outer_swaps = route.outer_swaps;
    let plane_len = 1 << route.groups.count_ones();
    let mut groups = Walk::new(route.groups & !step.when.fixed);
    let mut slot = course.gathered;
    loop {
        // This one check covers all the group's reads.
        source.at((quarter | last_in_group) as usize / 4);
        let mut first = start.wrapping_add(offset(source, quarter));
        let mut at = slot as usize / GROUP;
        while let Some(group) = tile.get_mut(at) {
            // Else the compiler keeps sixteen pointers, and has no registers for them.
            let low = std::hint::black_box(first);
            let high = low.wrapping_add(to_high);
            let mut registers = [R::zeroed(); 8];
            unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                let low = low.wrapping_add(to_register[i]);
                let high = high.wrapping_add(to_register[i]);
                // SAFETY: both lie in vectors no later than the one checked above, and the tile has
                // as many planes as were checked.
                let read = unsafe { R::from_quarters(*low.cast(), *high.cast()) };
                registers[i] = nibbles.apply(read.look_up(index));
            });
            if ahead != 0 {
                for half in [low, high] {
                    let next = std::hint::black_box(half.wrapping_add(to_next_tile));
                    unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                        R::prefetch(next.wrapping_add(to_register[i]));
                    });
                }
            }
            expected.fetch::<R>();
            unrolled!(bit in [0, 1, 2] {
                if outer_swaps >> bit & 1 == 1 {
                    unrolled!(pair in [0, 1, 2, 3] {
                        let i = with_zero_at(pair, bit);
                        let j = i | 1 << bit;
                        [registers[i], registers[j]] = outer_swap(registers[i], registers[j], bit);
                    });
                } else if byte_swaps >> bit & 1 == 1 {
                    unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                        registers[i] = byte_swap(registers[i], bit, R::splat(byte_swap_mask(bit)));
                    });
                }
            });
            *group = registers;
            at = at.wrapping_add(plane_len);
            first = first.wrapping_add(size_of::<Vector>());
        }
        let Some(name) = groups.next() else { return };
        quarter ^= route.outer[name].source.mask();
        slot ^= route.outer[name].slot.mask();
    }
}

/// A number with a zero put in among its bits.
#[inline(always)]
fn with_zero_at(number: usize, bit: usize) -> usize {
    number + (number >> bit << bit)
}

/// Makes move 4 and so many `ZIPS`, on `N` registers at a time: two to the power of that.
#[inline(always)]
fn zip<R: Register, const ZIPS: usize, const N: usize>(route: &Tiled, tile: &mut [R]) {
    let index = route.before_zips.index::<R, 4>();
    let mut offsets = [0usize; N];
    unrolled!(zip in [0, 1, 2, 3] {
        if zip < ZIPS {
            for i in 0..1 << zip {
                offsets[i | 1 << zip] = offsets[i] | (route.zips[zip].mask() as usize / 2);
            }
        }
    });
    let zipped = offsets[N - 1];
    let mut first = 0;
    while let Some(part) = tile.get_mut(first..=first | zipped) {
        let mut registers = [R::zeroed(); N];
        unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            if i < N {
                // SAFETY: an offset has only bits of `zipped`, which is the last index of `part`.
                registers[i] = unsafe { part.get_unchecked(offsets[i]) }.look_up(index);
            }
        });
        unrolled!(zip in [0, 1, 2, 3] {
            unrolled!(pair in [0, 1, 2, 3, 4, 5, 6, 7] {
                if zip < ZIPS && pair < N / 2 {
                    let i = with_zero_at(pair, zip);
                    let j = i | 1 << zip;
                    [registers[i], registers[j]] = registers[i].zip(registers[j]);
                }
            });
        });
        unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            if i < N {
                // SAFETY: likewise.
                *unsafe { part.get_unchecked_mut(offsets[i]) } = registers[i];
            }
        });
        first = (first | zipped).wrapping_add(1) & !zipped;
    }
}

/// Collects the quarters of each `wanted` vector, and makes move 6.
#[inline(always)]
fn finish<R: Register>(
    route: &Tiled,
    course: &Course,
    wanted: u32,
    tile: &[Quarter],
    planes: usize,
    finished: &mut [Vector],
    numbers: &mut [u32],
) {
    let index = route.closing.index::<R, 4>();
    let plane_len = GROUP << route.groups.count_ones();
    let second = route.outer[QUARTER_AXES].slot.mask() as usize;
    let third = route.outer[QUARTER_AXES + 1].slot.mask() as usize;
    let fourth = second | third;
    assert!(tile.len() == plane_len * planes && fourth < plane_len);
    let mut vectors = Walk::new(wanted);
    let mut slot = course.finished as usize;
    let mut lane = course.lane;
    for (number, finished) in numbers.iter_mut().zip(finished.chunks_exact_mut(planes)) {
        *number = lane >> VECTOR_AXES;
        let mut first = tile.as_ptr().wrapping_add(slot & (plane_len - 1) & !fourth);
        for vector in finished {
            // SAFETY: the masks above keep all four in one plane, and the tile has as many planes as
            // `finished`.
            let [a, b, c, d] =
                unsafe { [*first, *first.add(second), *first.add(third), *first.add(fourth)] };
            *vector = cast([
                R::from_quarters(a, b).look_up(index),
                R::from_quarters(c, d).look_up(index),
            ]);
            first = first.wrapping_add(plane_len);
        }
        let Some(name) = vectors.next() else { return };
        slot ^= route.outer[name].slot.mask() as usize;
        lane ^= 1 << name;
    }
}
