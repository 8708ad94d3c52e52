//! Pulling a tile: gathering it with moves 1 to 3, zipping it in place, and finishing its vectors.
//!
//! The planes of a tile lie one after another. Each of the three loops checks its bounds once for
//! a handful of reads, since a check for each would take more instructions than the moves do.
#![allow(unsafe_code)]

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::gather::Gather;
use super::gray_code::GrayCode;
use super::register::{Quarter, Register};
use super::route::{GROUP, QUARTER_AXES, TiledRoute};
use super::zip::zip;
use super::{Filled, NarrowScratch, lengthen};
use crate::kernel::{Pull, VECTOR_AXES, Vector, take_lowest};

/// How far a pull has got. Where the guard fixes a name, only that side of its axis is visited.
#[derive(Default)]
pub struct Cursor {
    tiles: GrayCode,
    /// The tile's first quarter in the source, and its first lane in the target.
    pub quarter: u32,
    lane: u32,
    /// The bits of `quarter` that the guard fixes.
    pub pinned: u32,
    /// The first slot to be gathered, and the first to be finished.
    pub gathered: u32,
    finished: u32,
}

impl Cursor {
    #[inline(always)]
    fn new(step: &Pull, route: &TiledRoute) -> Cursor {
        let mut cursor = Cursor {
            tiles: GrayCode::new(route.tiles & !step.when.fixed),
            quarter: step.flips >> QUARTER_AXES,
            lane: step.when.value & (route.tiles | route.vectors),
            ..Cursor::default()
        };
        let mut fixed = step.when.fixed;
        while fixed != 0 {
            let name = take_lowest(&mut fixed);
            let outer = route.outer[name];
            let if_set = |names: u32| ((names & step.when.value) >> name & 1).wrapping_neg();
            cursor.pinned |= outer.source.mask();
            cursor.quarter ^= outer.source.mask() & if_set(!0);
            cursor.gathered |= outer.slot.mask() & if_set(route.groups);
            cursor.finished |= outer.slot.mask() & if_set(route.vectors);
        }
        cursor
    }
}

#[inline(always)]
pub fn fill<R: Register>(
    step: &Pull,
    route: &TiledRoute,
    scratch: &mut NarrowScratch,
    is_first: bool,
) -> Filled {
    let NarrowScratch { cursor, tile, finished, numbers, prefetcher } = scratch;
    let planes = step.planes;
    let plane_len = (GROUP / 4) << route.groups.count_ones();
    let len = plane_len * planes;
    let wanted = route.vectors & !step.when.fixed;
    let vectors = 1 << wanted.count_ones();
    if is_first {
        prefetcher.begin(step.source);
        *cursor = Cursor::new(step, route);
        lengthen(tile, len);
        lengthen(finished, vectors * planes);
        lengthen(numbers, vectors);
    }
    let tile = &mut tile[..len];
    let next = cursor.tiles.next();
    let ahead = next.map_or(0, |name| route.outer[name].source.mask());

    let next_source = &mut prefetcher.first;
    R::gather(Gather { step, route, cursor, ahead, next_source, tile: cast_slice_mut(tile) });
    zip::<R>(route, cast_slice_mut(tile));
    let tile = cast_slice(tile);
    let numbers = &mut numbers[..vectors];
    // The passes pull one plane or two, and gain by a copy each.
    match planes {
        1 => finish::<R>(route, cursor, wanted, tile, 1, finished, numbers),
        2 => finish::<R>(route, cursor, wanted, tile, 2, finished, numbers),
        _ => finish::<R>(route, cursor, wanted, tile, planes, finished, numbers),
    }
    cursor.quarter ^= ahead;
    cursor.lane ^= next.map_or(0, |name| 1 << name);
    Filled { vectors, is_last: next.is_none() }
}

/// Collects the quarters of each `wanted` vector, and makes move 6.
#[inline(always)]
fn finish<R: Register>(
    route: &TiledRoute,
    cursor: &Cursor,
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
    let mut vectors = GrayCode::new(wanted);
    let mut slot = cursor.finished as usize;
    let mut lane = cursor.lane;
    let mut rest = finished;
    for number in numbers {
        let finished;
        (finished, rest) = rest.split_at_mut(planes);
        *number = lane >> VECTOR_AXES;
        let mut first = tile.as_ptr().wrapping_add(slot & (plane_len - 1) & !fourth);
        for vector in finished {
            // SAFETY: the masks above keep all four in one plane, and the tile has as many planes
            // as `finished`.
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
