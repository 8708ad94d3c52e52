//! How a game describes itself to the cube engine.
//!
//! A position is split into a *layout* and `n` binary *axes*. The `2^n` positions of a layout are
//! the *lanes* of a cube, and bit `a` of a lane's number is its value on axis `a`. A move must do
//! the same to every lane: it leads to one child layout, and each child axis is a parent axis or a
//! constant, perhaps complemented. The engine then plays it in 512 lanes at once.
//!
//! Everything here is seen from the side to move, so one cube may serve both sides. The classes of
//! positions that share a lane are its *views*: one for each side, and more if symmetries move the
//! start. They have one verdict, but a census tells which of them can arise.

mod cube;
mod filter;
mod lanes;
mod layouts;
mod owners;
mod step;
mod twin;
mod two_views;

use std::ops::RangeInclusive;

pub use cube::{Cube, End, Ending, SLAB_AXES};
pub use filter::{Filter, LEAF_AXES, Leaf};
pub use lanes::{Lanes, Logic, is_zero, submasks, zip};
pub(crate) use layouts::{choose, deposit, extract, subsets};
pub use owners::{CubeBuilder, Owners, owner_cubes};
pub use step::{CONSTANT, Guard, MAX_AXES, Step};
pub use twin::{Twin, TwinPosition};
pub(crate) use two_views::TwoViewCubes;

use crate::types::key::Key;
use crate::{LimitError, Side};

/// The part of a position that all lanes of a cube share, in a game's own encoding.
pub type Layout = u64;

/// A set of layouts that are solved together. Steps stay in their tier or lead to a later one.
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
    /// Its view of that lane.
    pub view: usize,
}

/// Some lanes of a slab that have the same numbers of pieces.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// They pass this guard...
    pub when: Guard,
    /// ... and this filter.
    pub filter: Filter,
    /// The pieces of `x` and `o`.
    pub pieces: [u32; 2],
}

/// What one slab of a layout takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct LayoutCost {
    /// How many steps it has.
    pub steps: f64,
    /// About the seconds that describing it takes, judged by counting and not by the clock.
    pub seconds: f64,
}

/// A game as cubes, which [`Game::cubes`](crate::Game::cubes) gives and [`owner_cubes`] makes.
/// Its methods are the engine's own, and may change in any release.
///
/// Only the least layout of each symmetry class is ever named.
pub trait Cubes: Send + Sync {
    /// The tiers, in the order of play.
    #[doc(hidden)]
    fn tiers(&self) -> Vec<Tier>;

    /// The other tiers that a tier's steps lead to. Those beyond the last do not count.
    #[doc(hidden)]
    fn children(&self, tier: usize) -> Vec<usize>;

    /// A tier's layouts, in rising order.
    #[doc(hidden)]
    fn layouts(&self, tier: usize) -> Vec<Layout>;

    /// Whether a number, perhaps from a damaged file, is a layout of a tier that is stored.
    #[doc(hidden)]
    fn has_layout(&self, tier: usize, layout: Layout) -> bool;

    /// The layouts of a tier that some random numbers pick. None if that would take a list of over
    /// `most_listed` layouts.
    #[doc(hidden)]
    fn some_layouts(&self, tier: usize, random: &[u64], most_listed: f64) -> Vec<Layout> {
        if self.tiers()[tier].sizes.iter().map(|size| size.1).sum::<f64>() > most_listed {
            return Vec::new();
        }
        let all = self.layouts(tier);
        random
            .iter()
            .filter_map(|it| Some(all[it.checked_rem(all.len() as u64)? as usize]))
            .collect()
    }

    /// What a layout takes on average, if that was sampled.
    #[doc(hidden)]
    fn mean_cost(&self) -> Option<LayoutCost> {
        None
    }

    /// About what share of all lanes are positions, if that is small. The others take no disk.
    #[doc(hidden)]
    fn share_of_positions(&self) -> f64 {
        1.0
    }

    /// How many axes a layout has.
    #[doc(hidden)]
    fn axes(&self, layout: Layout) -> u32;

    /// A bound on the lanes that are positions. Steps lead from positions only to positions.
    #[doc(hidden)]
    fn lanes(&self, _layout: Layout) -> Guard {
        Guard::ALL
    }

    /// Whether [`Cubes::lanes`] gives each layout's positions just one number of ones.
    #[doc(hidden)]
    fn has_exact_counts(&self) -> bool {
        false
    }

    /// How many views a lane has.
    #[doc(hidden)]
    fn views(&self) -> usize;

    /// Who moves in a view of a layout, unless that has no positions.
    #[doc(hidden)]
    fn side(&self, layout: Layout, view: usize) -> Option<Side>;

    /// The view that a step with this [`Step::frame`] leads to.
    #[doc(hidden)]
    fn view_after(&self, view: usize, frame: u8, passes_turn: bool) -> usize;

    /// Appends a layout's endings and steps to `cube`, whose filters are those of its slab.
    #[doc(hidden)]
    fn describe(&self, tier: usize, layout: Layout, cube: &mut Cube) -> Result<(), LimitError>;

    /// Appends a layout's endings to `cube`, and its [`Cube::wins`] if the game tells those.
    /// A table is read by both, so the lanes that they select must never change.
    #[doc(hidden)]
    fn describe_wins(
        &self,
        tier: usize,
        layout: Layout,
        cube: &mut Cube,
    ) -> Result<(), LimitError> {
        self.describe(tier, layout, cube)
    }

    /// In an endgame, the lanes of `cube`'s slab that it begins with, in every view.
    #[doc(hidden)]
    fn roots(&self, _layout: Layout, _cube: &mut Cube) -> Option<Share> {
        None
    }

    /// Whether every position is one of the [`Cubes::roots`].
    #[doc(hidden)]
    fn all_arise(&self) -> bool {
        false
    }

    /// Appends the symmetries, but for the identity, that map a layout onto itself, and returns
    /// how many positions each view of its lanes counts for, times [`Cubes::census_unit`].
    #[doc(hidden)]
    fn symmetries(&self, layout: Layout, own: &mut Vec<Step>) -> u32;

    /// What the counts of a whole tier must be divided by.
    #[doc(hidden)]
    fn census_unit(&self) -> u64 {
        1
    }

    /// The fewest and the most pieces in a layout's lanes.
    #[doc(hidden)]
    fn pieces(&self, layout: Layout) -> RangeInclusive<u32>;

    /// Appends the positions of `cube`'s slab in one view, parted by each side's pieces.
    #[doc(hidden)]
    fn shares(&self, layout: Layout, view: usize, cube: &mut Cube, out: &mut Vec<Share>);

    /// Where a position or one of its images is, unless no cube holds it.
    #[doc(hidden)]
    fn locate(&self, key: Key) -> Option<Place>;

    /// Appends the position of each lane and view, if it is one.
    #[doc(hidden)]
    fn keys(&self, layout: Layout, entries: &[(u32, usize)], out: &mut Vec<Option<Key>>);
}
