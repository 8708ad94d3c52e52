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
pub mod gather;
mod gray_code;
mod opening;
mod prefetch;
mod register;
mod route;
mod small;
mod tile;
mod zip;

use kalmar_bitboards::internal::CONSTANT;
pub use register::{Quarter, Register};

use super::pull::{Output, Pull, Pulled, Spaced, Strided};
use super::{Vector, set_of};

/// The moves for one map, by how many of the lowest axes take part in it.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum NarrowRoute {
    Eight(small::SmallRoute),
    Nine(small::SmallRoute),
    Ten(small::SmallRoute),
    Any(route::TiledRoute),
}

impl NarrowRoute {
    /// The route on which source axis `a` becomes axis `targets[a]`.
    #[inline(always)]
    pub fn new<R: Register>(targets: &[u8; 32]) -> NarrowRoute {
        let named = set_of(targets);
        let higher = targets[10..].iter().fold(CONSTANT, |all, &target| all & target);
        if named >> 10 != 0 || higher != CONSTANT {
            NarrowRoute::Any(route::TiledRoute::new(targets, named))
        } else if named >> 9 != 0 || targets[9] != CONSTANT {
            NarrowRoute::Ten(small::SmallRoute::new::<R, 10>(targets, named))
        } else if named >> 8 != 0 || targets[8] != CONSTANT {
            NarrowRoute::Nine(small::SmallRoute::new::<R, 9>(targets, named))
        } else {
            NarrowRoute::Eight(small::SmallRoute::new::<R, 8>(targets, named))
        }
    }
}

/// What [`fill`] works in, and where it leaves its results.
#[derive(Default)]
pub struct NarrowScratch {
    pub prefetcher: prefetch::Prefetcher,
    cursor: tile::Cursor,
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
pub fn pull<R: Register>(
    step: Pull,
    route: &NarrowRoute,
    scratch: &mut NarrowScratch,
    sink: impl FnMut(Pulled),
) {
    let planes = step.planes;
    if let NarrowRoute::Eight(route) = route {
        lengthen(&mut scratch.finished, planes);
        let vectors = &mut scratch.finished[..planes];
        route.pull::<R, 1>(step.source(), step.flips, vectors);
        return Output::new(&step, sink).deliver(0, Spaced { vectors, shift: 0 });
    }
    let copy = step;
    let mut filled = fill::<R>(&copy, route, scratch, true);
    let mut output = Output::new(&step, sink);
    loop {
        let numbers = &scratch.numbers[..filled.vectors];
        output.deliver_all(numbers, &scratch.finished, planes);
        if filled.is_last {
            return;
        }
        filled = fill::<R>(&copy, route, scratch, false);
    }
}

/// See [`SmallPulls::run`](super::SmallPulls::run).
#[inline(always)]
pub fn small<R: Register, const P: usize>(
    source: Strided,
    flips: u32,
    route: &NarrowRoute,
) -> Option<[[Vector; P]; 2]> {
    let mut finished = [[Vector::ZERO; P]; 2];
    match route {
        NarrowRoute::Eight(route) => route.pull::<R, 1>(source, flips, &mut finished[0]),
        NarrowRoute::Nine(route) => route.pull::<R, 2>(source, flips, &mut finished[0]),
        NarrowRoute::Ten(route) => {
            route.pull::<R, 4>(source, flips, finished.as_flattened_mut());
            return Some(finished);
        }
        NarrowRoute::Any(_) => return None,
    }
    Some([finished[0]; 2])
}

/// Pulls the first tile or the next one into `scratch`.
#[inline(never)]
fn fill<R: Register>(
    step: &Pull,
    route: &NarrowRoute,
    scratch: &mut NarrowScratch,
    is_first: bool,
) -> Filled {
    match route {
        NarrowRoute::Eight(_) => unreachable!("it needs no call"),
        NarrowRoute::Nine(route) => apart!(R, fill_small::<R, 2>(step, route, scratch)),
        NarrowRoute::Ten(route) => apart!(R, fill_small::<R, 4>(step, route, scratch)),
        NarrowRoute::Any(route) => apart!(R, tile::fill::<R>(step, route, scratch, is_first)),
    }
}

#[inline(always)]
fn fill_small<R: Register, const N: usize>(
    step: &Pull,
    route: &small::SmallRoute,
    scratch: &mut NarrowScratch,
) -> Filled {
    lengthen(&mut scratch.finished, 2 * step.planes);
    lengthen(&mut scratch.numbers, 2);
    scratch.numbers[..2].copy_from_slice(&[0, 1]);
    route.pull::<R, N>(step.source(), step.flips, &mut scratch.finished);
    Filled { vectors: route.vectors(), is_last: true }
}

/// Makes a list at least `len` long.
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
