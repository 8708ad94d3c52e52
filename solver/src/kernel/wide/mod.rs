//! The wide method, for a CPU that shuffles all 64 bytes of a vector in one instruction. The
//! portable path uses it too.
//!
//! A byte shuffle can put the six upper axes of a vector, its *places*, in any order. A shuffle of
//! two vectors can also trade one of them for an outer axis: one *enters* the vector, and one
//! *leaves*. The three bit axes are reached by transposing the 8 by 8 bits of each word, which
//! swaps them with the first three places. So any map takes three phases:
//!
//! ```text
//! 1. shuffle, parking three axes that are not to end as bits; transpose
//! 2. shuffle, gathering the three axes that are to end as bits; transpose
//! 3. shuffle the other six into place
//! ```
//!
//! A map with at most one trade is pulled [`direct`]ly, in registers. Any other is [`tiled`], with
//! a pass over the tile for each trade, and [`tiled_route`] says why that works.

mod direct;
mod tiled;
mod tiled_route;

use direct::DirectRoute;
pub use direct::SmallPull;
use kalmar_bitboards::internal::MAX_AXES;
use tiled_route::TiledRoute;

use super::pull::{Output, Pull, Pulled};
use super::{Simd, VECTOR_AXES, Vector, set_of};

/// The most planes that can be pulled at once: two for the value and 32 for the depth.
const MAX_PLANES: usize = 34;

const INNER: u8 = VECTOR_AXES as u8;
const MAX_OUTER: usize = (MAX_AXES - VECTOR_AXES) as usize;

/// The bit of a shuffle's index that picks the second of two vectors.
const SECOND: u8 = 64;

/// One shuffle, as the columns of [`Simd::index`].
///
/// ```text
///  63                    16 15        8 7          0
/// | column 0 ... column 5  | leaving   | constant   |
/// ```
///
/// Column `b` has the bit of the place that the axis in place `b` comes from, or [`SECOND`] if it
/// enters. `leaving` has the bit of the place whose axis now tells two results apart.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed)]
pub struct Pass(u64);

impl Pass {
    #[inline(always)]
    fn has_entering(self) -> bool {
        self.0 & u64::from_be_bytes([SECOND; 8]) != 0
    }

    #[inline(always)]
    fn has_leaving(self) -> bool {
        self.0 & 0xff00 != 0
    }

    /// The pass before a transposition. That complements the axes that become bits, so this
    /// complements them beforehand.
    #[inline(always)]
    fn before_transposing(self) -> Pass {
        Pass(self.0 | (self.0 >> 56 ^ self.0 >> 48 ^ self.0 >> 40) & 0xff)
    }
}

/// The shuffles for one map.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum WideRoute {
    /// No axis enters or leaves.
    Single(DirectRoute),
    /// At most one enters, and at most one leaves.
    Pair(DirectRoute),
    Tiled(TiledRoute),
}

impl WideRoute {
    /// The route on which source axis `a` becomes axis `targets[a]`.
    #[inline(always)]
    pub fn new(targets: &[u8; 32]) -> WideRoute {
        let trades = Trades::of(targets);
        match trades.entering.count_ones().max(trades.leaving.count_ones()) {
            0 => WideRoute::Single(DirectRoute::new(targets, trades)),
            1 => WideRoute::Pair(DirectRoute::new(targets, trades)),
            _ => WideRoute::Tiled(TiledRoute::new(targets, trades)),
        }
    }

    /// Its pull with some flips, if its source vectors are all traded or constant.
    #[inline(always)]
    pub fn small(&self, flips: u32) -> Option<SmallPull> {
        match self {
            WideRoute::Single(route) => route.small(flips, false),
            WideRoute::Pair(route) => route.small(flips, true),
            WideRoute::Tiled(_) => None,
        }
    }
}

/// The target axes that a map has, by whether they are inner or outer in each cube.
#[derive(Clone, Copy)]
struct Trades {
    named: u32,
    /// Outer in the source only, in the target only, and in both.
    entering: u32,
    leaving: u32,
    carried: u32,
}

impl Trades {
    #[inline(always)]
    fn of(targets: &[u8; 32]) -> Trades {
        let named = set_of(targets);
        let inner = set_of(&targets[..INNER.into()]);
        let outer = named ^ inner;
        let low = (1 << INNER) - 1;
        // Trading axis 9 for itself makes every map of ten axes one pair.
        if outer == 1 << INNER && inner & !low == 0 {
            return Trades { named, entering: outer, leaving: outer, carried: 0 };
        }
        Trades { named, entering: outer & low, leaving: inner & !low, carried: outer & !low }
    }
}

pub struct WideScratch {
    /// The planes of the two vectors that a direct pull has finished.
    finished: Box<[[Vector; MAX_PLANES]; 2]>,
    /// Each pass reads one tile and writes the other.
    tiles: [Vec<Vector>; 2],
}

impl Default for WideScratch {
    fn default() -> WideScratch {
        let finished = Box::new([[Vector::ZERO; MAX_PLANES]; 2]);
        WideScratch { finished, tiles: Default::default() }
    }
}

/// One copy for all sinks: beside the portable shuffles, the calls cost little.
#[inline(never)]
pub fn pull_portably(
    step: &Pull,
    route: &WideRoute,
    scratch: &mut WideScratch,
    sink: &mut dyn FnMut(Pulled),
) {
    pull(Simd::PORTABLE, *step, route, scratch, sink);
}

#[inline(always)]
pub fn pull(
    simd: Simd,
    step: Pull,
    route: &WideRoute,
    scratch: &mut WideScratch,
    sink: impl FnMut(Pulled),
) {
    let output = Output::new(&step, sink);
    match route {
        WideRoute::Single(route) => route.pull::<1>(simd, step, &mut scratch.finished, output),
        WideRoute::Pair(route) => route.pull::<2>(simd, step, &mut scratch.finished, output),
        WideRoute::Tiled(route) => tiled::pull(simd, step, route, &mut scratch.tiles, output),
    }
}

/// What each phase complements: the byte axes in the first pass, and the bit axes as soon as they
/// are bytes.
#[inline(always)]
fn phase_flips(flips: u32) -> [u64; 3] {
    [u64::from(flips >> 3 & 63), u64::from(flips & 7), 0]
}

/// Moves `at` to the `number`th corner of the cube of `axes`, in the order of the Gray code.
#[inline(always)]
fn gray_step(number: usize, axes: &[u8], at: &mut usize) {
    if number > 0 {
        *at ^= 1 << axes[number.trailing_zeros() as usize];
    }
}
