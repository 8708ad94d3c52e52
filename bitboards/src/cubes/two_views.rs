//! A simpler form of [`Cubes`], for the games in Rust that need no more.

use std::ops::RangeInclusive;

use super::{Cube, Cubes, Filter, Guard, Layout, Place, Share, Step, Tier};
use crate::types::key::Key;
use crate::{LimitError, Side};

/// [`Cubes`] whose tiers each lead to the next, whose guards need no filter, and whose two views are
/// the sides to move. The methods that it shares with that trait mean the same.
pub(crate) trait TwoViewCubes: Send + Sync {
    fn tiers(&self) -> Vec<Tier>;

    fn layouts(&self, tier: usize) -> Vec<Layout>;

    fn axes(&self, layout: Layout) -> u32;

    /// Exactly the lanes that are positions.
    fn lanes(&self, _layout: Layout) -> Guard {
        Guard::ALL
    }

    /// Whether a layout's lanes are positions with this side to move.
    fn has_side(&self, _layout: Layout, _side: Side) -> bool {
        true
    }

    /// Describes the whole cube, whatever the slab.
    fn describe(&self, tier: usize, layout: Layout, cube: &mut Cube);

    fn symmetries(&self, _layout: Layout, _own: &mut Vec<Step>) -> u32 {
        1
    }

    /// The pieces of `x` and `o` in the lanes with so many `ones`, on which they depend linearly.
    fn pieces(&self, layout: Layout, side: Side, ones: u32) -> [u32; 2];

    fn locate(&self, key: Key) -> Option<Place>;

    /// The position in a lane.
    fn key(&self, layout: Layout, lane: u32, side: Side) -> Key;
}

impl<C: TwoViewCubes> Cubes for C {
    fn tiers(&self) -> Vec<Tier> {
        TwoViewCubes::tiers(self)
    }

    fn children(&self, tier: usize) -> Vec<usize> {
        vec![tier + 1]
    }

    fn layouts(&self, tier: usize) -> Vec<Layout> {
        TwoViewCubes::layouts(self, tier)
    }

    /// One of its positions must lead back to it.
    fn has_layout(&self, tier: usize, layout: Layout) -> bool {
        let side = if self.has_side(layout, Side::X) { Side::X } else { Side::O };
        let lane = !u32::MAX.unbounded_shl(TwoViewCubes::lanes(self, layout).ones.0 as u32);
        let found = TwoViewCubes::locate(self, self.key(layout, lane, side));
        found.is_some_and(|found| (found.tier, found.layout) == (tier, layout))
    }

    fn axes(&self, layout: Layout) -> u32 {
        TwoViewCubes::axes(self, layout)
    }

    fn lanes(&self, layout: Layout) -> Guard {
        TwoViewCubes::lanes(self, layout)
    }

    fn views(&self) -> usize {
        Side::BOTH.len()
    }

    fn side(&self, layout: Layout, view: usize) -> Option<Side> {
        Some(Side::BOTH[view]).filter(|&side| self.has_side(layout, side))
    }

    fn view_after(&self, view: usize, _: u8, passes_turn: bool) -> usize {
        view ^ usize::from(passes_turn)
    }

    fn describe(&self, tier: usize, layout: Layout, cube: &mut Cube) -> Result<(), LimitError> {
        TwoViewCubes::describe(self, tier, layout, cube);
        Ok(())
    }

    fn symmetries(&self, layout: Layout, own: &mut Vec<Step>) -> u32 {
        TwoViewCubes::symmetries(self, layout, own)
    }

    fn pieces(&self, layout: Layout) -> RangeInclusive<u32> {
        let total = |ones| TwoViewCubes::pieces(self, layout, Side::X, ones).iter().sum();
        let [a, b]: [u32; 2] = [0, TwoViewCubes::axes(self, layout)].map(total);
        a.min(b)..=a.max(b)
    }

    fn shares(&self, layout: Layout, view: usize, cube: &mut Cube, out: &mut Vec<Share>) {
        let positions = TwoViewCubes::lanes(self, layout);
        let axes = TwoViewCubes::axes(self, layout);
        let pieces = |ones| TwoViewCubes::pieces(self, layout, Side::BOTH[view], ones);
        let mut add = |when: Guard, ones| {
            let share = |when| Share { when, filter: Filter::ALL, pieces: pieces(ones) };
            out.extend(when.within(cube.first, cube.axes).map(share));
        };
        if pieces(0) == pieces(axes) {
            return add(positions, 0);
        }
        for ones in positions.ones.0 as u32..=axes.min(positions.ones.1 as u32) {
            add(positions.counting(ones, ones), ones);
        }
    }

    fn locate(&self, key: Key) -> Option<Place> {
        TwoViewCubes::locate(self, key)
    }

    fn keys(&self, layout: Layout, entries: &[(u32, usize)], out: &mut Vec<Option<Key>>) {
        let positions = TwoViewCubes::lanes(self, layout);
        out.extend(entries.iter().map(|&(lane, view)| {
            let side = Cubes::side(self, layout, view).filter(|_| positions.holds(lane))?;
            Some(self.key(layout, lane, side))
        }));
    }
}
