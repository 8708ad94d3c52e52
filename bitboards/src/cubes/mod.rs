//! How a game describes itself to the cube engine.
//!
//! A position is split into a *layout* and `n` binary *axes*. The `2^n` positions of a layout are
//! the *lanes* of a cube, and bit `a` of a lane's number is its value on axis `a`. A move must do
//! the same to every lane: it leads to one child layout, and each child axis is a parent axis or a
//! constant, perhaps complemented. The engine then plays it in 512 lanes at once.
//!
//! Everything here is seen from the side to move, so one cube may serve both sides.

mod layouts;
mod owners;
mod step;

pub(crate) use layouts::{choose, deposit, extract, subsets};
pub(crate) use owners::{CubeBuilder, OwnerCubes, Owners};
pub use step::{CONSTANT, Guard, MAX_AXES, Step};

use crate::Side;
use crate::key::Key;

/// The part of a position that all lanes of a cube share, in a game's own encoding.
pub type Layout = u64;

/// A set of layouts that are solved together. Steps stay in their tier or lead to the next.
#[derive(Clone, Debug)]
pub struct Tier {
    /// Whether its positions are the middle of a turn. A step into such a tier is no ply and keeps
    /// the side; every lane there has a move, and none is stored.
    pub half_move: bool,
    /// Whether some steps stay in it.
    pub cyclic: bool,
    /// For each number of axes, about how many layouts have it.
    pub sizes: Vec<(u32, f64)>,
}

/// Where a position is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Its tier.
    pub tier: usize,
    /// Its layout.
    pub layout: Layout,
    /// Its lane.
    pub lane: u32,
    /// Who moves.
    pub side: Side,
}

/// How a game has ended for the side to move, before `misere` is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It has won.
    Won,
    /// It has lost.
    Lost,
    /// A draw.
    Drawn,
}

/// The rules within one layout.
#[derive(Debug, Default)]
pub struct Cube {
    /// The finished lanes. The first guard that holds decides.
    pub endings: Vec<(Guard, Ending)>,
    /// The moves. An unfinished lane that passes no guard is blocked.
    pub steps: Vec<Step>,
}

/// A game as cubes. Only the least layout of each symmetry class is ever named.
pub trait Cubes: Send + Sync {
    /// The tiers, in the order of play.
    fn tiers(&self) -> Vec<Tier>;

    /// A tier's layouts, in rising order.
    fn layouts(&self, tier: usize) -> Vec<Layout>;

    /// How many axes a layout has.
    fn axes(&self, layout: Layout) -> u32;

    /// The lanes that are positions. Steps lead from such lanes only to such lanes.
    fn lanes(&self, _layout: Layout) -> Guard {
        Guard::ALL
    }

    /// Whether a layout's lanes are positions with this side to move.
    fn has_side(&self, _layout: Layout, _side: Side) -> bool {
        true
    }

    /// Appends a layout's endings and steps to `cube`.
    fn describe(&self, tier: usize, layout: Layout, cube: &mut Cube);

    /// Appends the symmetries, but for the identity, that map a layout onto itself, and returns
    /// how many positions each of its lanes counts for in a census.
    fn symmetries(&self, _layout: Layout, _own: &mut Vec<Step>) -> u32 {
        1
    }

    /// The pieces of `x` and `o` in the lanes with so many `ones`, on which they depend linearly.
    fn pieces(&self, layout: Layout, side: Side, ones: u32) -> [u32; 2];

    /// Where a position or one of its images is, unless no cube holds it.
    fn locate(&self, key: Key) -> Option<Place>;

    /// The position in a lane.
    fn key(&self, layout: Layout, lane: u32, side: Side) -> Key;
}
