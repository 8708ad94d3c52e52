//! Megiddo as cubes. The tier is the number of stones, and the tally is how many `x` has turned.
//! The stones that `o` has turned then follow from the number of `x`'s stones.

use super::{Megiddo, Position, TURNED};
use crate::Side;
use crate::cubes::{Ending, Lanes};
use crate::games::common::scoring_cubes::{LayoutHeader, Parts, ScoringGame};
use crate::games::common::slab_builder::{Branch, SlabBuilder};
use crate::geometry::{Cells, Stones};

/// What each side has turned, if `x` has so many stones.
fn turned(header: LayoutHeader, stones_of_x: u32) -> Option<[u32; 2]> {
    let by_o = (header.tally + header.tier.div_ceil(2)).checked_sub(stones_of_x)?;
    Some([header.tally, by_o])
}

impl ScoringGame for Megiddo {
    fn markable(&self) -> Cells {
        self.tally_format.grid.all()
    }

    fn limits(&self) -> (u32, u32) {
        (self.tally_format.grid.area() as u32, self.tally_format.tallies[TURNED].1.into())
    }

    fn admits(&self, header: LayoutHeader, stones: u32, of_x: u32) -> bool {
        let LayoutHeader { tier, side, .. } = header;
        let Some(turned) = turned(header, of_x) else { return false };
        // The last move turned neither its own stone nor the one that it worked with.
        let last_turned = [of_x, stones - of_x][!side].saturating_sub(2);
        (stones, side) == (tier, Side::BOTH[tier as usize % 2])
            && turned[side] < self.goal.into()
            && turned[!side] < u32::from(self.goal) + last_turned
            && (tier >= 4 || turned == [0, 0])
    }

    fn parts(&self, Position { stones, tallies }: &Position) -> Option<Parts> {
        let (marked, ones) = (stones.occupied().resized(), stones.of[Side::X].resized());
        let tallies = tallies[TURNED].map(u32::from);
        let header =
            LayoutHeader { tier: marked.count(), side: stones.side, tally: tallies[Side::X] };
        (turned(header, ones.count())? == tallies).then_some(Parts { header, marked, ones })
    }

    fn position(&self, Parts { header, marked, ones }: Parts) -> Option<Position> {
        let stones = Stones { of: [ones, marked - ones], side: header.side }.resized();
        Some(Position { stones, tallies: [turned(header, ones.count())?.map(|it| it as u16)] })
    }

    fn describe(&self, header: LayoutHeader, slab: &mut SlabBuilder<Self>) {
        let (me, board) = (header.side, slab.start);
        let has_lost = |ones| turned(header, ones).is_some_and(|it| it[!me] >= self.goal.into());
        if slab.end_by_ones(has_lost, Ending::Lost) {
            return;
        }
        for (side, ending) in [(!me, Ending::Lost), (me, Ending::Won)] {
            for pattern in &self.patterns {
                let filled = slab.reading(&board, pattern.resized(), side == Side::X, Lanes::ALL);
                slab.end(filled, ending);
            }
        }
        slab.draw_if_blocked();
        let next = LayoutHeader { tier: header.tier + 1, side: !me, ..header };
        for cell in (self.markable() - board.marked).iter() {
            let placed = board.marking(cell).setting(Cells::of(cell), me == Side::X);
            self.spread(slab, placed, Cells::of(cell), next);
        }
    }
}

impl Megiddo {
    /// Adds a step for each way in which a wave of stones and all later ones can turn others.
    fn spread(&self, slab: &mut SlabBuilder<Self>, board: Branch, wave: Cells, next: LayoutHeader) {
        if wave.is_empty() {
            return slab.step(board, next);
        }
        let is_x = next.side == Side::O;
        let mut cases = vec![(board, Cells::EMPTY)];
        for (mine, theirs) in wave.iter().flat_map(|cell| self.captures_from(cell)) {
            let holds = slab.reading(&board, mine, is_x, Lanes::ALL);
            let holds = slab.reading(&board, theirs, !is_x, holds);
            if holds.is_none() {
                continue;
            }
            for (case, turned) in std::mem::take(&mut cases) {
                cases.extend(slab.within(case, holds).map(|case| (case, turned | theirs)));
                cases.extend(slab.outside(case, holds).map(|case| (case, turned)));
            }
        }
        for (case, turned) in cases {
            let tally = next.tally + if is_x { turned.count() } else { 0 };
            self.spread(slab, case.setting(turned, is_x), turned, LayoutHeader { tally, ..next });
        }
    }

    /// For each capture by a stone on `cell`: the other stone that it needs, and the two that turn.
    fn captures_from(&self, cell: usize) -> impl Iterator<Item = (Cells, Cells)> {
        let [closed, enclosed] = self.brackets.at(cell);
        let closed = closed.iter().map(|&[_, a, b, end]| (end, a, b));
        let enclosed =
            enclosed.iter().filter(|_| self.cleopatra).map(|&[a, _, next, b]| (next, a, b));
        closed.chain(enclosed).map(|(mine, a, b)| (Cells::of(mine), Cells::of(a).with(b)))
    }
}
