//! What a search is told of Connect Four. A *threat* is an empty cell that would complete a row.

use super::columns::{Word, completing, has_row};
use super::{ConnectFour, Position};
use crate::{Advice, Score};

impl<W: Word> ConnectFour<W> {
    /// Offers a win at once, or else the moves that do not lose at once, or else any move.
    #[inline(always)]
    pub(super) fn tactics(&self, at: &Position<W>, line: usize, mut each: impl FnMut(W, Advice)) {
        let empty = self.all ^ at.occupied;
        let playable = self.playable(at.occupied);
        let wins = completing(at.mine, line) & playable;
        if !wins.is_zero() {
            return each(wins.first(), Advice::exactly(Score::win(1)));
        }
        let safe = safe_moves(playable, completing(at.theirs(), line) & empty);
        if safe.is_zero() {
            return each(playable.first(), Advice::exactly(Score::loss(2)));
        }
        let left = empty.count_ones();
        for cell in safe.each() {
            let after = at.after(cell);
            let threats = completing(after.theirs(), line) & (empty ^ cell);
            if left >= 3 && safe_moves(self.playable(after.occupied), threats).is_zero() {
                return each(cell, Advice::exactly(Score::win(3)));
            }
            let at_least = self.by_following(&after, threats, left, line);
            let at_least = at_least.unwrap_or(-Score::win_if_within(4, left));
            let off_centre = (2 * cell.file() + 1).abs_diff(self.grid.width()) as u32;
            let ordering_score = 16 * threats.count_ones() + 15 - off_centre;
            let advice = Advice::between(at_least, Score::win_if_within(5, left));
            each(cell, advice.ordering_score(ordering_score as u16));
        }
    }

    /// What the player who has just moved, with `left` empty cells before that move, is sure of by
    /// always answering on top of the opponent's piece.
    ///
    /// The empty cells of each column are paired from the top down, and the follower gets the upper
    /// one of each pair. If their number is even, so is that of the cells left over at the columns'
    /// feet, and one of those answers another. If it is odd, one column is paired from a threat
    /// down instead. Play never gets above a threat on an upper cell.
    #[inline(always)]
    fn by_following(&self, at: &Position<W>, threats: W, left: u32, line: usize) -> Option<Score> {
        let empty = self.all ^ at.occupied;
        let playable = self.playable(at.occupied);
        let mut upper = self.upper;
        if left.is_multiple_of(2) {
            let threat = (threats & !upper & !playable).first();
            if threat.is_zero() {
                return None;
            }
            upper = upper ^ (self.all & W::column(threat.file()));
        }
        let gained = upper & empty & !playable;
        let winning = threats & gained;
        // A borrow runs up each column as far as its lowest threat, or else the bit above the top.
        let stops = winning | (self.all + self.bottom);
        let reached = stops ^ (stops - self.bottom);
        if has_row(at.mine | (empty & !gained & reached), line) {
            return None;
        }
        Some(if has_row(at.theirs() | gained, line) { Score::win(left) } else { Score::DRAW })
    }
}

/// The moves after which the opponent, who has these threats, cannot win at once.
#[inline(always)]
fn safe_moves<W: Word>(playable: W, threats: W) -> W {
    let forced = playable & threats;
    let allowed = match forced {
        _ if forced.is_zero() => playable,
        _ if forced == forced.first() => forced,
        _ => W::zero(),
    };
    allowed & !(threats >> 1)
}
