//! The narrow method, for a CPU whose byte shuffle reaches 16 bytes: a *quarter* of a vector.
//!
//! ```text
//! lane:  | outer ... 8 7 | byte 6 5 4 3 | bit 2 1 0 |
//!         which quarter    within a quarter
//! ```
//!
//! Outer axes are moved by addressing alone. The others have five moves, and a route makes only
//! those that its map needs. The cost is in instructions for each register of two quarters:
//!
//! | Move | What it does | Cost |
//! |---|---|--:|
//! | shuffle | any map among the byte axes | 1 |
//! | bit map | any map among the bit axes, by a table for each nibble, or by GFNI | 6, or 1 |
//! | byte swap | bit axis `i` changes places with byte axis `i` | 6 |
//! | outer swap | bit axis `i` changes places with an outer axis | 3 |
//! | zip | an outer axis becomes the lowest byte axis, and the highest becomes outer | 1 |
//!
//! [`route`] plans them and says why that works, [`tile`] makes them, and [`small`] is a shorter way
//! for a map of a few axes.

/// Repeats a statement for each of some constants, so that arrays stay in registers.
macro_rules! unrolled {
    ($i:ident in [$($value:literal),*] $body:block) => {
        $({
            let $i: usize = $value;
            $body
        })*
    };
}

/// Works out an expression in a function of its own: see [`Register::apart`].
macro_rules! apart {
    ($register:ty, $work:expr) => {
        <$register>::apart(
            #[inline(always)]
            || $work,
        )
    };
}

pub mod bit_map;
mod expected;
pub mod gather;
mod opening;
mod register;
mod route;
mod small;
mod tile;
mod walk;
mod zip;

use kalmar_bitboards::internal::CONSTANT;
pub use register::{Quarter, Register};

use super::pull::{Outlet, Pull, Pulled, Spaced};
use super::{Vector, set_of};

/// The moves for one map, by how many of the lowest axes take part in it.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Route {
    Eight(small::Small),
    Nine(small::Small),
    Ten(small::Small),
    Any(route::Tiled),
}

impl Route {
    /// The route on which source axis `a` becomes axis `targets[a]`.
    #[inline(always)]
    pub fn new<R: Register>(targets: &[u8; 32]) -> Route {
        let named = set_of(targets);
        let higher = targets[10..].iter().fold(CONSTANT, |all, &target| all & target);
        if named >> 10 != 0 || higher != CONSTANT {
            Route::Any(route::Tiled::new(targets, named))
        } else if named >> 9 != 0 || targets[9] != CONSTANT {
            Route::Ten(small::Small::new::<R, 10>(targets, named))
        } else if named >> 8 != 0 || targets[8] != CONSTANT {
            Route::Nine(small::Small::new::<R, 9>(targets, named))
        } else {
            Route::Eight(small::Small::new::<R, 8>(targets, named))
        }
    }
}

/// What [`fill`] works in, and where it leaves its results.
#[derive(Default)]
pub struct Room {
    pub expected: expected::Expected,
    course: tile::Course,
    tile: Vec<Vector>,
    /// The planes of each finished vector, one vector after another.
    finished: Vec<Vector>,
    /// The number of each in the target, but for the bits that the source does not depend on.
    numbers: Vec<u32>,
}

/// What [`fill`] has done.
struct Filled {
    /// How many vectors it has finished.
    vectors: usize,
    is_last: bool,
}

/// Only the smallest maps are compiled into the caller, where a call would double their time.
#[inline(always)]
pub fn pull<R: Register>(step: Pull, route: &Route, room: &mut Room, sink: impl FnMut(Pulled)) {
    let planes = step.planes;
    if let Route::Eight(route) = route {
        lengthen(&mut room.finished, planes);
        let vectors = &mut room.finished[..planes];
        route.pull::<R, 1>(&step, vectors);
        return Outlet::new(&step, sink).deliver(0, Spaced { vectors, shift: 0 });
    }
    let copy = step;
    let mut filled = fill::<R>(&copy, route, room, true);
    let mut outlet = Outlet::new(&step, sink);
    loop {
        let numbers = &room.numbers[..filled.vectors];
        outlet.deliver_all(numbers, &room.finished, planes);
        if filled.is_last {
            return;
        }
        filled = fill::<R>(&copy, route, room, false);
    }
}

/// Pulls the first tile or the next one into `room`.
#[inline(never)]
fn fill<R: Register>(step: &Pull, route: &Route, room: &mut Room, is_first: bool) -> Filled {
    match route {
        Route::Eight(_) => unreachable!("it needs no call"),
        Route::Nine(route) => apart!(R, fill_small::<R, 2>(step, route, room)),
        Route::Ten(route) => apart!(R, fill_small::<R, 4>(step, route, room)),
        Route::Any(route) => apart!(R, tile::fill::<R>(step, route, room, is_first)),
    }
}

#[inline(always)]
fn fill_small<R: Register, const N: usize>(
    step: &Pull,
    route: &small::Small,
    room: &mut Room,
) -> Filled {
    lengthen(&mut room.finished, 2 * step.planes);
    lengthen(&mut room.numbers, 2);
    room.numbers[..2].copy_from_slice(&[0, 1]);
    route.pull::<R, N>(step, &mut room.finished);
    Filled { vectors: route.vectors(), is_last: true }
}

/// Makes a list at least so long.
#[inline(always)]
fn lengthen<T: bytemuck::Pod>(list: &mut Vec<T>, len: usize) {
    #[cold]
    #[inline(never)]
    fn grow<T: bytemuck::Pod>(list: &mut Vec<T>, len: usize) {
        list.resize(len, T::zeroed());
    }
    if list.len() < len {
        grow(list, len);
    }
}
