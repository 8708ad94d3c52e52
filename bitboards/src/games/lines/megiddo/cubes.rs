//! Megiddo as cubes. The tier is the number of stones, and the tally is how many `x` has turned.
//! Those that `o` has turned then follow from the number of `x`'s stones.

use super::{Megiddo, Position, TURNED};
use crate::Side;
use crate::cubes::{Account, Accounts, Branch, Ending, Lanes, Parts, Sheet};
use crate::geometry::{Cells, Stones};

/// What each side has turned, if `x` has so many stones.
fn turned(account: Account, stones_of_x: u32) -> Option<[u32; 2]> {
    let by_o = (account.tally + account.tier.div_ceil(2)).checked_sub(stones_of_x)?;
    Some([account.tally, by_o])
}

impl Accounts for Megiddo {
    fn markable(&self) -> Cells {
        self.ledger.grid.all()
    }

    fn limits(&self) -> (u32, u32) {
        (self.ledger.grid.area() as u32, self.ledger.tallies[TURNED].1.into())
    }

    fn admits(&self, account: Account, stones: u32, of_x: u32) -> bool {
        let Account { tier, side, .. } = account;
        let Some(turned) = turned(account, of_x) else { return false };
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
        let account = Account { tier: marked.count(), side: stones.side, tally: tallies[Side::X] };
        (turned(account, ones.count())? == tallies).then_some(Parts { account, marked, ones })
    }

    fn position(&self, Parts { account, marked, ones }: Parts) -> Option<Position> {
        let stones = Stones { of: [ones, marked - ones], side: account.side }.resized();
        Some(Position { stones, tallies: [turned(account, ones.count())?.map(|it| it as u16)] })
    }

    fn describe(&self, account: Account, sheet: &mut Sheet<Self>) {
        let (me, board) = (account.side, sheet.start);
        let has_lost = |ones| turned(account, ones).is_some_and(|it| it[!me] >= self.goal.into());
        if sheet.end_by_ones(has_lost, Ending::Lost) {
            return;
        }
        for (side, ending) in [(!me, Ending::Lost), (me, Ending::Won)] {
            for pattern in &self.patterns {
                let filled = sheet.reading(&board, pattern.resized(), side == Side::X, Lanes::ALL);
                sheet.end(filled, ending);
            }
        }
        sheet.draw_if_blocked();
        let next = Account { tier: account.tier + 1, side: !me, ..account };
        for cell in (self.markable() - board.marked).iter() {
            let placed = board.marking(cell).setting(Cells::of(cell), me == Side::X);
            self.spread(sheet, placed, Cells::of(cell), next);
        }
    }
}

impl Megiddo {
    /// Adds a step for each way in which a wave of stones and all later ones can turn others.
    fn spread(&self, sheet: &mut Sheet<Self>, board: Branch, wave: Cells, next: Account) {
        if wave.is_empty() {
            return sheet.step(board, next);
        }
        let is_x = next.side == Side::O;
        let mut cases = vec![(board, Cells::EMPTY)];
        for (mine, theirs) in wave.iter().flat_map(|cell| self.captures_from(cell)) {
            let holds = sheet.reading(&board, mine, is_x, Lanes::ALL);
            let holds = sheet.reading(&board, theirs, !is_x, holds);
            if holds.is_none() {
                continue;
            }
            for (case, turned) in std::mem::take(&mut cases) {
                cases.extend(sheet.within(case, holds).map(|case| (case, turned | theirs)));
                cases.extend(sheet.outside(case, holds).map(|case| (case, turned)));
            }
        }
        for (case, turned) in cases {
            let tally = next.tally + if is_x { turned.count() } else { 0 };
            self.spread(sheet, case.setting(turned, is_x), turned, Account { tally, ..next });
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
