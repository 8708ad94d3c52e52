//! Cubes for games on [`Stones`]: the layout is which cells are occupied, and an axis says whether
//! the piece on one of them is the mover's. So a move complements every axis that it copies.
//!
//! ```text
//!  63      56 55                      0
//! | pieces   | occupied cells          |      axis a is the a-th occupied cell
//! ```

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use super::{
    CONSTANT, Cube, Cubes, Ending, Guard, Layout, MAX_AXES, Place, Step, Tier, TwoViewCubes,
    deposit, extract, subsets,
};
use crate::geometry::{Cells, Stones, Symmetries};
use crate::types::key::Key;
use crate::{KeyReader, KeyWriter, Side};

const COUNT_SHIFT: u32 = 56;

/// What a game on [`Stones`] says of itself.
pub trait Owners: Send + Sync + 'static {
    /// Each tier's numbers of pieces, and whether moves stay in it. Other moves lead to the next.
    fn tiers(&self) -> Vec<(RangeInclusive<u32>, bool)>;

    /// How many of so many pieces can be the mover's.
    fn movers_share(&self, pieces: u32) -> RangeInclusive<u32>;

    /// Tells `cube` its endings and moves.
    fn describe(&self, cube: &mut CubeBuilder);
}

struct OwnerCubes<G> {
    game: G,
    geometry: Geometry,
}

struct Geometry {
    area: usize,
    /// The tier of each number of pieces.
    tier_of: [Option<u8>; 65],
    /// The ways to see the board as `x` does, and as `o` does.
    views: [Symmetries; 2],
    /// One of `o`'s views. It is its own inverse.
    turn_round: Symmetries,
}

/// A game's cubes, unless it has over 56 cells or 30 pieces.
///
/// Its positions must be [`Stones`] on `area` cells, packed by [`Stones::pack`]. `turn_round` maps
/// each cell to the one that plays its part for the other side. Where both sides play alike, that
/// is the cell itself.
pub fn owner_cubes(
    game: impl Owners,
    area: usize,
    symmetries: Symmetries,
    turn_round: impl Fn(usize) -> usize,
) -> Option<Box<dyn Cubes>> {
    let mut tier_of = [None; 65];
    for (tier, (counts, _)) in game.tiers().into_iter().enumerate() {
        if *counts.end() > MAX_AXES || area > COUNT_SHIFT as usize {
            return None;
        }
        counts.for_each(|pieces| tier_of[pieces as usize] = Some(tier as u8));
    }
    let turned = |k| (0..area).map(|cell| symmetries.cell(k, turn_round(cell))).collect();
    let views_of_o = Symmetries::new(symmetries.all().map(turned));
    let turn_round = Symmetries::new([(0..area).map(&turn_round).collect()]);
    let geometry = Geometry { area, tier_of, views: [symmetries, views_of_o], turn_round };
    Some(Box::new(OwnerCubes { game, geometry }))
}

fn layout(occupied: Cells) -> Layout {
    counted_layout(occupied.count(), occupied)
}

fn counted_layout(pieces: u32, occupied: Cells) -> Layout {
    Layout::from(pieces) << COUNT_SHIFT | occupied.words()[0]
}

fn occupied(layout: Layout) -> Cells {
    Cells::from_words([layout & ((1 << COUNT_SHIFT) - 1)])
}

/// One layout while its game describes it.
pub struct CubeBuilder<'a> {
    /// The occupied cells.
    pub occupied: Cells,
    tier: u8,
    geometry: &'a Geometry,
    axis_of: [u8; 64],
    cube: &'a mut Cube,
}

impl CubeBuilder<'_> {
    /// The lanes in which these occupied cells are the mover's.
    pub fn mine(&self, cells: Cells) -> Guard {
        Guard::ALL.fixing(self.axes(cells), u32::MAX)
    }

    /// Ends the game where the mover, or else the other side, holds all cells of one of `goals`:
    /// whoever holds them has won. Of several endings, the first to be added decides.
    pub fn ends(&mut self, goals: &[Cells], held_by_mover: bool) {
        let (value, ending) =
            if held_by_mover { (u32::MAX, Ending::Won) } else { (0, Ending::Lost) };
        for &goal in goals.iter().filter(|&&goal| self.occupied.covers(goal)) {
            self.cube.end(Guard::ALL.fixing(self.axes(goal), value), ending);
        }
    }

    /// The lanes in which these occupied cells are the mover's, and those the other side's.
    pub fn mine_and_theirs(&self, mine: Cells, theirs: Cells) -> Guard {
        self.mine(mine).fixing(self.axes(theirs), 0)
    }

    /// Adds a move after which the cells of `after` are occupied. `origin` says where the piece on
    /// each came from, or `None` if it is known to be the mover's.
    #[inline]
    pub fn step(&mut self, when: Guard, after: Cells, origin: impl Fn(usize) -> Option<usize>) {
        let views = &self.geometry.views[Side::O];
        let (child, view) = views.least(after);
        let origins = views.origins(view);
        let step = self.cube.steps.push_mut(Step { when, ..Step::STAY });
        let mut flips = 0;
        let mut pieces = 0;
        for cell in child.iter() {
            let from = origin(origins[cell]);
            // No board has the last cell, so that has no axis.
            step.sources[pieces % 32] =
                self.axis_of[select_unpredictable(from.is_some(), from.unwrap_or(0), 63) % 64];
            flips |= u32::from(from.is_some()) << pieces;
            pieces += 1;
        }
        step.flips = flips;
        step.child = counted_layout(pieces as u32, child);
        step.onward = (self.geometry.tier_of[pieces] != Some(self.tier)).into();
    }

    fn axes(&self, cells: Cells) -> u32 {
        cells.iter().fold(0, |axes, cell| axes | 1 << self.axis_of[cell])
    }
}

fn axis_of(occupied: Cells) -> [u8; 64] {
    let mut axes = [CONSTANT; 64];
    occupied.iter().enumerate().for_each(|(axis, cell)| axes[cell] = axis as u8);
    axes
}

impl<G: Owners> TwoViewCubes for OwnerCubes<G> {
    fn tiers(&self) -> Vec<Tier> {
        let classes = self.geometry.views[Side::X].count_classes(0).swap_remove(0);
        let size = |pieces| (pieces, classes.get(pieces as usize).copied().unwrap_or(0.0));
        let tier = |(counts, cyclic): (RangeInclusive<u32>, bool)| Tier {
            half_move: false,
            cyclic,
            sizes: counts.map(size).collect(),
        };
        self.game.tiers().into_iter().map(tier).collect()
    }

    fn layouts(&self, tier: usize) -> Vec<Layout> {
        let counts = self.game.tiers().swap_remove(tier).0;
        let sets = counts.flat_map(|pieces| subsets(self.geometry.area as u32, pieces));
        let sets = sets.map(|set| Cells::from_words([set]));
        sets.filter(|&cells| self.geometry.views[Side::X].is_least(cells)).map(layout).collect()
    }

    fn axes(&self, layout: Layout) -> u32 {
        (layout >> COUNT_SHIFT) as u32
    }

    fn lanes(&self, layout: Layout) -> Guard {
        let share = self.game.movers_share(TwoViewCubes::axes(self, layout));
        Guard::ALL.counting(*share.start(), *share.end())
    }

    fn describe(&self, tier: usize, layout: Layout, cube: &mut Cube) {
        let (occupied, geometry) = (occupied(layout), &self.geometry);
        self.game.describe(&mut CubeBuilder {
            occupied,
            tier: tier as u8,
            geometry,
            axis_of: axis_of(occupied),
            cube,
        });
    }

    fn symmetries(&self, layout: Layout, own: &mut Vec<Step>) -> u32 {
        let occupied = occupied(layout);
        let symmetries = &self.geometry.views[Side::X];
        let mut stabiliser = 1;
        for k in symmetries.all().skip(1).filter(|&k| symmetries.image(k, occupied) == occupied) {
            let (axis_of, mut sources) = (axis_of(occupied), [CONSTANT; 32]);
            for (axis, cell) in occupied.iter().enumerate() {
                sources[axis] = axis_of[symmetries.origin(k, cell)];
            }
            own.push(Step { child: layout, sources, ..Step::STAY });
            stabiliser += 1;
        }
        symmetries.all().len() as u32 / stabiliser
    }

    fn pieces(&self, layout: Layout, side: Side, ones: u32) -> [u32; 2] {
        let others = TwoViewCubes::axes(self, layout) - ones;
        if side == Side::X { [ones, others] } else { [others, ones] }
    }

    fn locate(&self, key: Key) -> Option<Place> {
        let position: Stones = Stones::unpack(self.geometry.area, &mut KeyReader(key));
        let views = &self.geometry.views[position.side];
        let (occupied, view) = views.least(position.occupied());
        let layout = layout(occupied);
        let tier = self.geometry.tier_of[TwoViewCubes::axes(self, layout) as usize]?.into();
        let lane = extract(views.image(view, position.mine()).words()[0], occupied.words()[0]);
        TwoViewCubes::lanes(self, layout).holds(lane).then_some(Place {
            tier,
            layout,
            lane,
            view: position.side as usize,
        })
    }

    fn key(&self, layout: Layout, lane: u32, side: Side) -> Key {
        let occupied = occupied(layout);
        let mine = Cells::from_words([deposit(lane, occupied.words()[0])]);
        let mut position = Stones::new(side, mine, occupied - mine);
        if side == Side::O {
            position = position.image(&self.geometry.turn_round, 0);
        }
        KeyWriter::key(|key| position.pack(self.geometry.area, key))
    }
}
