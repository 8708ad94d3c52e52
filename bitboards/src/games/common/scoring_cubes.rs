//! Cubes for games that keep a score. A layout is an *header* and some *marked* cells:
//!
//! ```text
//!  63     52  51   50     40 39            0
//! | tier    | side | tally  | marked cells  |     axis a is the a-th cell that has one
//! ```
//!
//! The tally holds only what the board cannot tell, so one cube serves many scores.

use std::ops::RangeInclusive;

use crate::cubes::{
    Cube, Cubes, Guard, Lanes, Layout, LayoutCost, Place, Share, Step, Tier, deposit, extract,
    subsets,
};
use crate::games::common::slab_builder::SlabBuilder;
use crate::geometry::{Cells, Symmetries};
use crate::types::key::Key;
use crate::{Game, KeyReader, KeyWriter, LimitError, Side};

/// The most cells that such a game may have.
pub(crate) const MAX_CELLS: usize = 40;
const CELLS: u32 = MAX_CELLS as u32;
const TALLY_BITS: u32 = 11;
const SIDE_SHIFT: u32 = CELLS + TALLY_BITS;
const TIER_SHIFT: u32 = SIDE_SHIFT + 1;

/// What a layout holds besides cells.
#[derive(Clone, Copy)]
pub(crate) struct LayoutHeader {
    /// A move leads to the next tier, and a pass stays in this one.
    pub tier: u32,
    pub side: Side,
    pub tally: u32,
}

/// A position as the cubes see it.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    pub header: LayoutHeader,
    pub marked: Cells,
    /// The cells whose axis is 1.
    pub ones: Cells,
}

/// A game that keeps a score, as its cubes need it. The defaults suit a game of stones, where the occupied cells are
/// marked, and an axis is 1 for a stone of `x`.
pub(crate) trait ScoringGame: Game + Clone {
    /// The cells that can be marked. Every symmetry keeps that set.
    fn markable(&self) -> Cells;

    /// The cells that have an axis.
    fn axes(&self, marked: Cells) -> Cells {
        marked
    }

    /// The last tier, and the greatest tally.
    fn limits(&self) -> (u32, u32);

    fn has_passes(&self) -> bool {
        false
    }

    /// Whether a position may have this header, and so many marked cells and ones. For the same
    /// `header` and `marked`, the `ones` that will do have no gap.
    fn admits(&self, header: LayoutHeader, marked: u32, ones: u32) -> bool;

    /// The lanes that are positions, among those that it admits.
    fn positions(&self, _account: LayoutHeader, _sheet: &mut SlabBuilder<Self>) -> Lanes {
        Lanes::ALL
    }

    /// All pieces on the board, and those that belong to `x` and to `o`.
    fn pieces_of(&self, _account: LayoutHeader, marked: u32, ones: u32) -> (u32, [u32; 2]) {
        (marked, [ones, marked - ones])
    }

    /// `None` if no header fits the position.
    fn parts(&self, position: &Self::Position) -> Option<Parts>;

    /// The position of some parts that it admits, if they are one.
    fn position(&self, parts: Parts) -> Option<Self::Position>;

    /// Tells `slab` its endings and moves.
    fn describe(&self, header: LayoutHeader, slab: &mut SlabBuilder<Self>);
}

pub(super) struct ScoringCubes<G> {
    pub game: G,
    pub symmetries: Symmetries,
}

/// A game's cubes, unless a layout has no room for its numbers. The game sees to it that
/// there is room for its cells and axes.
pub(crate) fn scoring_cubes(
    game: &impl ScoringGame,
    symmetries: Symmetries,
) -> Option<Box<dyn Cubes>> {
    let (last_tier, most_tally) = game.limits();
    let fits = last_tier >> (Layout::BITS - TIER_SHIFT) == 0 && most_tally >> TALLY_BITS == 0;
    fits.then(|| Box::new(ScoringCubes { game: game.clone(), symmetries }) as _)
}

pub(super) fn layout(LayoutHeader { tier, side, tally }: LayoutHeader, marked: Cells) -> Layout {
    Layout::from(tier) << TIER_SHIFT
        | (side as Layout) << SIDE_SHIFT
        | Layout::from(tally) << CELLS
        | marked.words()[0]
}

fn split(layout: Layout) -> (LayoutHeader, Cells) {
    let header = LayoutHeader {
        tier: (layout >> TIER_SHIFT) as u32,
        side: Side::BOTH[(layout >> SIDE_SHIFT) as usize & 1],
        tally: (layout >> CELLS) as u32 & ((1 << TALLY_BITS) - 1),
    };
    (header, Cells::from_words([layout & ((1 << CELLS) - 1)]))
}

impl<G: ScoringGame> ScoringCubes<G> {
    /// The least image of some cells, and the symmetry that gives it.
    pub fn least(&self, cells: Cells) -> (Cells, usize) {
        let images = self.symmetries.all().map(|it| (self.symmetries.image(it, cells), it));
        images.min().unwrap_or((cells, 0))
    }

    /// The numbers of ones that the positions of a layout may have, unless it has no position.
    pub fn ones(&self, header: LayoutHeader, marked: Cells) -> Option<RangeInclusive<u32>> {
        let (last_tier, most_tally) = self.game.limits();
        if header.tier > last_tier || header.tally > most_tally {
            return None;
        }
        let admits = |&ones: &u32| self.game.admits(header, marked.count(), ones);
        let mut all = (0..=self.game.axes(marked).count()).filter(admits);
        let fewest = all.next()?;
        Some(fewest..=all.next_back().unwrap_or(fewest))
    }

    /// The numbers below `2^n`, as sets of the `n` markable cells.
    fn marking(&self, choice: u64) -> Cells {
        let chosen = self.game.markable().iter().zip(0..).filter(|(_, at)| choice >> at & 1 == 1);
        chosen.map(|(cell, _)| cell).collect()
    }

    /// A tier's accounts, each with some marked cells for every number of them that it admits.
    fn sectors(&self, tier: usize) -> Vec<(LayoutHeader, Cells)> {
        let markings =
            (0..=self.game.markable().count()).map(|count| self.marking((1 << count) - 1));
        let markings: Vec<Cells> = markings.collect();
        let mut sectors = Vec::new();
        for side in Side::BOTH {
            for tally in 0..=self.game.limits().1 {
                let header = LayoutHeader { tier: tier as u32, side, tally };
                let admitted = markings.iter().filter(|&&it| self.ones(header, it).is_some());
                sectors.extend(admitted.map(|&marked| (header, marked)));
            }
        }
        sectors
    }
}

impl<G: ScoringGame> Cubes for ScoringCubes<G> {
    fn tiers(&self) -> Vec<Tier> {
        let cells = Vec::from_iter(self.game.markable().iter().map(|cell| [cell; 2]));
        let classes = self.symmetries.of_links(&cells).count_classes(0).swap_remove(0);
        let size = |(_, marked): (LayoutHeader, Cells)| {
            (self.game.axes(marked).count(), classes[marked.count() as usize])
        };
        let tier = |tier: usize| Tier {
            half_move: false,
            cyclic: self.game.has_passes(),
            sizes: self.sectors(tier).into_iter().map(size).collect(),
        };
        (0..=self.game.limits().0 as usize).map(tier).collect()
    }

    fn children(&self, tier: usize) -> Vec<usize> {
        vec![tier + 1]
    }

    fn layouts(&self, tier: usize) -> Vec<Layout> {
        let mut sectors = self.sectors(tier);
        sectors.sort_by_key(|(_, marked)| marked.count());
        let mut layouts = Vec::new();
        for alike in sectors.chunk_by(|a, b| a.1 == b.1) {
            let choices = subsets(self.game.markable().count(), alike[0].1.count());
            let markings = choices.map(|choice| self.marking(choice));
            for marked in markings.filter(|&it| self.symmetries.is_least(it)) {
                layouts.extend(alike.iter().map(|&(header, _)| layout(header, marked)));
            }
        }
        layouts.sort_unstable();
        layouts
    }

    fn has_layout(&self, tier: usize, layout: Layout) -> bool {
        let (header, marked) = split(layout);
        header.tier as usize == tier
            && self.game.markable().covers(marked)
            && self.ones(header, marked).is_some()
    }

    /// Most layouts are finished or nearly full, so they have few.
    fn mean_cost(&self) -> Option<LayoutCost> {
        const SECONDS_A_STEP: f64 = 0.25e-6;
        let markable = self.game.markable();
        let steps = f64::from((markable | self.game.axes(markable)).count()) / 3.0;
        Some(LayoutCost { steps, seconds: steps * SECONDS_A_STEP })
    }

    fn axes(&self, layout: Layout) -> u32 {
        self.game.axes(split(layout).1).count()
    }

    fn lanes(&self, layout: Layout) -> Guard {
        let (header, marked) = split(layout);
        let (fewest, most) = self.ones(header, marked).map_or((1, 0), RangeInclusive::into_inner);
        Guard::ALL.counting(fewest, most)
    }

    fn views(&self) -> usize {
        1
    }

    fn side(&self, layout: Layout, _: usize) -> Option<Side> {
        Some(split(layout).0.side)
    }

    fn view_after(&self, view: usize, _: u8, _: bool) -> usize {
        view
    }

    fn describe(&self, _: usize, layout: Layout, cube: &mut Cube) -> Result<(), LimitError> {
        let (header, marked) = split(layout);
        let slab = &mut SlabBuilder::new(self, header, marked, cube);
        let positions = self.game.positions(header, slab);
        slab.keep_to(positions);
        if !positions.is_none() {
            self.game.describe(header, slab);
        }
        Ok(())
    }

    fn symmetries(&self, layout: Layout, own: &mut Vec<Step>) -> u32 {
        let marked = split(layout).1;
        let axes = self.game.axes(marked);
        let before = own.len();
        let others = self.symmetries.all().skip(1);
        for symmetry in others.filter(|&it| self.symmetries.image(it, marked) == marked) {
            let mut step = Step { child: layout, ..Step::STAY };
            for (source, cell) in step.sources.iter_mut().zip(axes.iter()) {
                *source =
                    (axes & Cells::below(self.symmetries.origin(symmetry, cell))).count() as u8;
            }
            own.push(step);
        }
        (self.symmetries.all().len() / (1 + own.len() - before)) as u32
    }

    fn pieces(&self, layout: Layout) -> RangeInclusive<u32> {
        let (header, marked) = split(layout);
        let pieces = self.game.pieces_of(header, marked.count(), 0).0;
        pieces..=pieces
    }

    fn shares(&self, layout: Layout, _: usize, cube: &mut Cube, out: &mut Vec<Share>) {
        let (header, marked) = split(layout);
        let positions =
            self.game.positions(header, &mut SlabBuilder::new(self, header, marked, cube));
        for ones in self.ones(header, marked).into_iter().flatten().filter(|_| !positions.is_none())
        {
            let pieces = self.game.pieces_of(header, marked.count(), ones).1;
            let when = positions.guard().counting(ones, ones).within(cube.first, cube.axes);
            out.extend(when.map(|when| Share { when, filter: positions.filter, pieces }));
        }
    }

    fn locate(&self, key: Key) -> Option<Place> {
        let Parts { header, marked, ones } =
            self.game.parts(&self.game.unpack(&mut KeyReader(key)))?;
        let is_held = self.ones(header, marked)?.contains(&ones.count());
        let (marked, symmetry) = self.least(marked);
        let ones = self.symmetries.image(symmetry, ones);
        is_held.then(|| Place {
            tier: header.tier as usize,
            layout: layout(header, marked),
            lane: extract(ones.words()[0], self.game.axes(marked).words()[0]),
            view: 0,
        })
    }

    fn keys(&self, layout: Layout, entries: &[(u32, usize)], out: &mut Vec<Option<Key>>) {
        let (header, marked) = split(layout);
        let axes = self.game.axes(marked).words()[0];
        let admitted = self.lanes(layout);
        out.extend(entries.iter().map(|&(lane, _)| {
            let ones = admitted.holds(lane).then(|| Cells::from_words([deposit(lane, axes)]))?;
            let position = self.game.position(Parts { header, marked, ones })?;
            Some(KeyWriter::key(|key| self.game.pack(&position, key)))
        }));
    }
}
