//! The games of fences as cubes. A few places are axes, and the others are marked; both mean
//! "filled". The tier is the number of filled places, and the tally is `x`'s points.

use super::{Fences, Position, completed};
use crate::cubes::{Cubes, Ending, Lanes};
use crate::games::common::scoring_cubes::{
    LayoutHeader, MAX_CELLS, Parts, ScoringGame, scoring_cubes,
};
use crate::games::common::slab_builder::{Branch, SlabBuilder};
use crate::geometry::{Cells, Symmetries};
use crate::{Outcome, Side};

/// Only the lanes with one number of ones are positions, so more axes would be ever emptier.
const MAX_AXES: u32 = 12;

/// The places that are axes: each whole orbit that there is room for, from the lowest.
pub(super) fn axes(symmetries: &Symmetries, places: usize) -> Cells {
    let with_orbit = |axes: Cells, place: usize| {
        let wider = axes | symmetries.all().map(|it| symmetries.cell(it, place)).collect();
        if wider.count() <= MAX_AXES { wider } else { axes }
    };
    if places <= MAX_CELLS { (0..places).fold(Cells::EMPTY, with_orbit) } else { Cells::EMPTY }
}

pub(super) fn of<const N: usize>(
    game: &Fences<N>,
    symmetries: Symmetries,
) -> Option<Box<dyn Cubes>> {
    (game.places() <= MAX_CELLS).then(|| scoring_cubes(game, symmetries))?
}

impl<const N: usize> Fences<N> {
    /// The points that have been scored in play.
    fn scored(&self, open: Cells<N>) -> i32 {
        completed(&self.fences, open) - completed(&self.fences, Cells::below(self.places()))
    }

    /// The lanes of a board in which all these places are filled.
    fn filled(&self, slab: &SlabBuilder<Self>, board: &Branch, places: Cells<N>) -> Lanes {
        let places = places.resized();
        let is_marked = board.marked.covers(places - self.axes);
        slab.reading(board, places & self.axes, true, Lanes::always(is_marked))
    }

    /// Each way in which filling an open place comes out, with its points.
    fn fillings(&self, slab: &mut SlabBuilder<Self>, place: usize) -> Vec<(Branch, i32)> {
        let start = slab.start;
        let board = match self.axes.has(place) {
            true => {
                let lanes = slab.reading(&start, Cells::of(place), false, Lanes::ALL);
                slab.within(start.setting(Cells::of(place), true), lanes)
            }
            false => Some(start.marking(place)),
        };
        let mut cases = Vec::from_iter(board.map(|board| (board, 0)));
        for &(places, points) in &self.fences_at[place] {
            let closes = self.filled(slab, &start, places.without(place));
            for (case, gain) in std::mem::take(&mut cases) {
                cases.extend(slab.within(case, closes).map(|case| (case, gain + points)));
                cases.extend(slab.outside(case, closes).map(|case| (case, gain)));
            }
        }
        cases
    }
}

impl<const N: usize> ScoringGame for Fences<N> {
    fn markable(&self) -> Cells {
        Cells::below(self.places()) - self.axes
    }

    fn axes(&self, _: Cells) -> Cells {
        self.axes
    }

    fn limits(&self) -> (u32, u32) {
        (self.places() as u32, self.points)
    }

    fn admits(&self, header: LayoutHeader, marked: u32, ones: u32) -> bool {
        header.tier == marked + ones
    }

    fn positions(&self, header: LayoutHeader, slab: &mut SlabBuilder<Self>) -> Lanes {
        let in_play = self.fences.iter().filter(|(places, _)| !places.is_empty());
        let term =
            |&(places, points): &(_, i32)| (points.into(), self.filled(slab, &slab.start, places));
        let terms: Vec<(i64, Lanes)> = in_play.map(term).collect();
        slab.logic().weighted(&terms, &|scored| scored >= header.tally.into())
    }

    /// The sticks are nobody's.
    fn pieces_of(&self, header: LayoutHeader, _: u32, _: u32) -> (u32, [u32; 2]) {
        (header.tier, [0, 0])
    }

    fn parts(&self, &Position { open, lead, side }: &Position<N>) -> Option<Parts> {
        let scored = self.scored(open);
        let filled = Cells::below(self.places()) - open.resized();
        let header =
            LayoutHeader { tier: filled.count(), side, tally: ((scored + lead) / 2) as u32 };
        let is_shared = lead.abs() <= scored && (scored + lead) % 2 == 0;
        is_shared.then_some(Parts { header, marked: filled - self.axes, ones: filled & self.axes })
    }

    fn position(&self, Parts { header, marked, ones }: Parts) -> Option<Position<N>> {
        let open = Cells::below(self.places()) - (marked | ones).resized();
        let of_x = header.tally as i32;
        let of_o = self.scored(open) - of_x;
        (of_o >= 0).then_some(Position { open, lead: of_x - of_o, side: header.side })
    }

    fn describe(&self, header: LayoutHeader, slab: &mut SlabBuilder<Self>) {
        let LayoutHeader { tier, side: me, tally } = header;
        if tier as usize == self.places() {
            let ending = match self.komi.outcome(2 * tally as i32 - self.scored(Cells::EMPTY)) {
                Outcome::Won(winner) if winner == me => Ending::Won,
                Outcome::Won(_) => Ending::Lost,
                Outcome::Draw => Ending::Drawn,
            };
            return slab.end(Lanes::ALL, ending);
        }
        let unmarked = Cells::below(self.places()) - slab.start.marked;
        let moves: Vec<_> = unmarked.iter().flat_map(|place| self.fillings(slab, place)).collect();
        let forced = moves.iter().filter(|(_, gain)| self.must_take && *gain > 0);
        let forced = slab.logic().any(&Vec::from_iter(forced.map(|(board, _)| board.lanes)));
        for (board, gain) in moves {
            if gain > 0 {
                let tally = tally + if me == Side::X { gain as u32 } else { 0 };
                slab.step(board, LayoutHeader { tier: tier + 1, side: me, tally });
            } else if let Some(board) = slab.outside(board, forced) {
                slab.step(board, LayoutHeader { tier: tier + 1, side: !me, tally });
            }
        }
    }
}
