//! The kernel: it plays one step in all lanes of a cube, and finds the lanes in which a game ends.
//!
//! A step's lanes are in the *target* cube, and lead to lanes of the *source*. To *pull* a plane is
//! to give every target lane the bit of the source lane that it leads to. Each axis of the source
//! copies an axis of the target or is constant, so a pull is a transposition of a 2 x 2 x ... x 2
//! array of bits. There are two methods, [`wide`] and [`narrow`], which give the same bits.

mod mask;
mod narrow;
mod pull;
mod route;
mod selection;
mod simd;
mod small;
mod terminals;
mod trial;
mod vector;
mod wide;

pub use mask::Mask;
pub use pull::{Pull, Pulled, Scratch, bytes_pulled};
pub use route::Route;
pub use selection::Selection;
pub use simd::Simd;
pub use small::SmallPulls;
pub use terminals::{Terminal, Terminals};
pub use trial::Trial;
pub use vector::{VECTOR_AXES, Vector};

/// How many vectors a plane of a cube takes.
#[inline(always)]
pub fn vectors(axes: u32) -> usize {
    1 << axes.saturating_sub(VECTOR_AXES)
}

/// The set of some axes, without the constants.
#[inline(always)]
fn set_of(axes: &[u8]) -> u32 {
    axes.iter().fold(0, |set, &axis| set | 1u32.unbounded_shl(axis.into()))
}

/// Removes the lowest member of a set, and returns it.
#[inline(always)]
fn take_lowest(set: &mut u32) -> usize {
    let lowest = set.trailing_zeros();
    *set &= set.wrapping_sub(1);
    lowest as usize
}

#[cfg(test)]
mod tests;
