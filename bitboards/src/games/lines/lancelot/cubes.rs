//! Lancelot as cubes. The tier is the number of pieces that have left the two supplies, and the
//! captures follow from how many of those are still on the board.
//!
//! ```text
//! tally   | pieces from x's supply | o has played its extra 1 | x has 1 |
//! ```

use super::{CAPTURED, EXTRA, Lancelot, Position};
use crate::Side;
use crate::cubes::{Ending, Lanes, deposit, subsets};
use crate::games::common::scoring_cubes::{LayoutHeader, Parts, ScoringGame};
use crate::games::common::slab_builder::{Branch, SlabBuilder};
use crate::geometry::{Cells, Stones};

/// The pieces that each side has put on the board.
#[derive(Clone, Copy)]
struct Played {
    from_supply: [u32; 2],
    extra: [u32; 2],
}

impl Played {
    fn of(LayoutHeader { tier, tally, .. }: LayoutHeader) -> Option<Played> {
        let from_supply = [tally >> 2, tier.checked_sub(tally >> 2)?];
        Some(Played { from_supply, extra: [tally & 1, tally >> 1 & 1] })
    }

    fn header(self, side: Side) -> LayoutHeader {
        let Played { from_supply: [x, o], extra } = self;
        LayoutHeader { tier: x + o, side, tally: x << 2 | extra[Side::O] << 1 | extra[Side::X] }
    }

    fn by(self, side: Side) -> u32 {
        self.from_supply[side] + self.extra[side]
    }

    /// What each side has captured, if so many pieces of each are left.
    fn captured(self, [x, o]: [u32; 2]) -> Option<[u32; 2]> {
        Some([self.by(Side::O).checked_sub(o)?, self.by(Side::X).checked_sub(x)?])
    }
}

impl ScoringGame for Lancelot {
    fn markable(&self) -> Cells {
        self.tally_format.grid.all()
    }

    fn limits(&self) -> (u32, u32) {
        let ever_played = self.tally_format.grid.area() as u32 + self.most_captured();
        let from_supply = ever_played.min(self.supply as u32);
        ((ever_played + u32::from(self.goal)).min(2 * from_supply), from_supply << 2 | 3)
    }

    fn has_passes(&self) -> bool {
        self.passes
    }

    fn admits(&self, header: LayoutHeader, pieces: u32, of_x: u32) -> bool {
        let Some(played) = Played::of(header) else { return false };
        let Some(captured) = played.captured([of_x, pieces - of_x]) else { return false };
        let [x, o] = played.from_supply;
        (self.passes || x == o + u32::from(header.side == Side::O))
            && x.max(o) <= self.supply as u32
            && (self.excalibur || played.extra == [0, 0])
            && captured[header.side] < self.goal.into()
            && captured[!header.side] <= self.most_captured()
    }

    fn parts(&self, position: &Position) -> Option<Parts> {
        let from_supply =
            Side::BOTH.map(|side| (self.supply - self.in_hand(position, side)) as u32);
        let played = Played { from_supply, extra: position.tallies[EXTRA].map(u32::from) };
        let stones: Stones = position.stones.resized();
        let header = played.header(stones.side);
        Some(Parts { header, marked: stones.occupied(), ones: stones.of[Side::X] })
    }

    fn position(&self, Parts { header, marked, ones }: Parts) -> Option<Position> {
        let stones = Stones { of: [ones, marked - ones], side: header.side };
        let played = Played::of(header)?;
        let mut position = Position { stones: stones.resized(), ..Position::START };
        position.tallies[CAPTURED] =
            played.captured(stones.of.map(Cells::count))?.map(|it| it as u16);
        position.tallies[EXTRA] = played.extra.map(|it| it as u16);
        Some(position)
    }

    fn describe(&self, header: LayoutHeader, slab: &mut SlabBuilder<Self>) {
        let Some(played) = Played::of(header) else { return };
        let (me, board) = (header.side, slab.start);
        let captured = |of_x| played.captured([of_x, board.marked.count() - of_x]);
        let has_lost = |of_x| captured(of_x).is_some_and(|it| it[!me] >= self.goal.into());
        if slab.end_by_ones(has_lost, Ending::Lost) {
            return;
        }
        let has_pieces = |side| played.from_supply[side] < self.supply as u32;
        if self.passes || !has_pieces(me) && !has_pieces(!me) {
            slab.draw_if_blocked();
        }
        let moves_of = |slab: &mut SlabBuilder<Self>, side| match has_pieces(side) {
            true => self.placings(slab, board, side),
            false => Vec::new(),
        };
        let moves = moves_of(slab, me);
        moves.iter().for_each(|&placed| self.add_move(slab, placed, played, me));
        if self.passes {
            let answers = moves_of(slab, !me);
            let [can_move, can_answer] = [moves, answers]
                .map(|all| slab.logic().any(&Vec::from_iter(all.iter().map(|it| it.lanes))));
            let passing = slab.within(board, can_answer).and_then(|it| slab.outside(it, can_move));
            passing.into_iter().for_each(|passing| slab.step(passing, played.header(!me)));
        }
    }
}

impl Lancelot {
    /// The most that a side has captured when it wins: each line loses under half of its pieces.
    fn most_captured(&self) -> u32 {
        let of_line = |line: &Cells<2>| line.count().saturating_sub(2) / 2;
        let at_once = self.lines.iter().map(|lines| lines.iter().map(of_line).sum()).max();
        u32::from(self.goal) - 1 + at_once.unwrap_or(0)
    }

    /// Adds the move that has put one piece down, and those that go on with the extra one.
    fn add_move(&self, slab: &mut SlabBuilder<Self>, board: Branch, mut played: Played, me: Side) {
        played.from_supply[me] += 1;
        slab.step(board, played.header(!me));
        if !self.excalibur || played.extra[me] == 1 {
            return;
        }
        played.extra[me] = 1;
        let goes_on = |enemies| played.by(!me) < enemies + u32::from(self.goal);
        let going_on = slab.counting(&board, board.marked, me == Side::O, goes_on);
        let Some(board) = slab.within(board, going_on) else { return };
        for twice in self.placings(slab, board, me) {
            slab.step(twice, played.header(!me));
        }
    }

    /// Each way in which a side can put a piece on a board.
    fn placings(&self, slab: &mut SlabBuilder<Self>, board: Branch, side: Side) -> Vec<Branch> {
        let mut placings = Vec::new();
        for cell in (self.markable() - board.marked).iter() {
            let mut cases = vec![board.marking(cell).setting(Cells::of(cell), side == Side::X)];
            for line in &self.lines[cell] {
                let results = self.results(slab, &board, line.resized() & board.marked, side);
                for case in std::mem::take(&mut cases) {
                    for &(lanes, captured) in &results {
                        cases.extend(slab.within(case, lanes).map(|it| it.unmarking(captured)));
                    }
                }
            }
            placings.append(&mut cases);
        }
        placings
    }

    /// The lanes in which a side may add a piece to a line of these `pieces`, by what it captures.
    fn results(
        &self,
        slab: &mut SlabBuilder<Self>,
        board: &Branch,
        pieces: Cells,
        side: Side,
    ) -> Vec<(Lanes, Cells)> {
        let (count, is_x) = (pieces.count(), side == Side::X);
        let is_quiet = |enemies: u32| match (count + 1).saturating_sub(2 * enemies) {
            0 | 1 => true,
            lead => enemies == 0 && (lead == 2 || !self.bans_always),
        };
        let mut results = vec![(slab.counting(board, pieces, !is_x, is_quiet), Cells::EMPTY)];
        if count >= 3 && count % 2 == 1 {
            for choice in subsets(count, count / 2) {
                let enemies = Cells::from_words([deposit(choice as u32, pieces.words()[0])]);
                let lanes = slab.reading(board, pieces - enemies, is_x, Lanes::ALL);
                results.push((slab.reading(board, enemies, !is_x, lanes), enemies));
            }
        }
        results
    }
}
