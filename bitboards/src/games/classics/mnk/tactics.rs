//! What a search is told of an m,n,k-game in which every long enough row wins.
//!
//! A row is *open* to a side if the other has no piece in it, and is then worth a half for each
//! piece that it lacks. By the theorem of Erdős and Selfridge, a side whose open rows are worth
//! less than 1 in all, or less than a half with the move, can be kept from ever completing one.

use super::Mnk;
use crate::geometry::{Cells, Stones};
use crate::{Advice, Score};

/// The worth of a complete row. No board has room for a row of more than 20.
const WHOLE: u32 = 1 << 20;

/// The rows that are open to one side.
struct Chances<const N: usize> {
    worth: u32,
    /// The worth of the rows through each empty cell.
    through: [[u32; 64]; N],
    /// The fewest pieces that a row lacks, and the empty cells of such rows.
    fewest: u32,
    nearest: Cells<N>,
}

impl<const N: usize> Chances<N> {
    fn new(rows: &[Cells<N>], own: Cells<N>, other: Cells<N>) -> Self {
        let through = [[0; 64]; N];
        let nearest = Cells::EMPTY;
        let mut chances = Chances { worth: 0, through, fewest: WHOLE, nearest };
        for &row in rows.iter().filter(|row| !row.meets(other)) {
            let empty = row - own;
            let lacking = (row - own).count();
            chances.worth += WHOLE >> lacking;
            for cell in empty.iter() {
                chances.through.as_flattened_mut()[cell] += WHOLE >> lacking;
            }
            if lacking < chances.fewest {
                (chances.fewest, chances.nearest) = (lacking, empty);
            } else if lacking == chances.fewest {
                chances.nearest |= empty;
            }
        }
        chances
    }

    fn at(&self, cell: usize) -> u32 {
        self.through.as_flattened()[cell]
    }
}

impl<const N: usize> Mnk<N> {
    /// Offers a win at once, or else a forced block, or else the cells of the open rows.
    pub(super) fn tactics(&self, position: &Stones<N>, mut each: impl FnMut(usize, Advice)) {
        let mine = Chances::new(&self.rows, position.mine(), position.theirs());
        let theirs = Chances::new(&self.rows, position.theirs(), position.mine());
        let empty = self.grid.all() - position.occupied();
        let left = self.left(position);
        let mut any_of = |cells: Cells<N>, score| {
            cells.iter().take(1).for_each(|cell| each(cell, Advice::exactly(score)));
        };
        if mine.fewest == 1 {
            return any_of(mine.nearest, Score::win(1));
        } else if left == 1 || mine.worth + theirs.worth == 0 {
            return any_of(empty, Score::DRAW);
        } else if theirs.fewest == 1 && theirs.nearest.count() > 1 {
            return any_of(empty, Score::loss(2));
        }
        let cells = if theirs.fewest == 1 { theirs.nearest } else { empty };
        let weight = |cell| u64::from(mine.at(cell) + theirs.at(cell));
        let heaviest = cells.iter().map(weight).max().unwrap_or(1);
        for cell in cells.iter().filter(|&cell| weight(cell) > 0) {
            let soonest = 2 * (mine.fewest - u32::from(mine.nearest.has(cell))) + 1;
            let can_win = mine.worth + mine.at(cell) >= WHOLE;
            let can_lose = theirs.worth - theirs.at(cell) >= WHOLE / 2;
            let hope =
                |can, plies| if can { Score::win_if_within(plies, left) } else { Score::DRAW };
            let at_least = -hope(can_lose, 2 * theirs.fewest.max(2));
            let ordering_score = weight(cell) * u64::from(u16::MAX) / heaviest;
            each(
                cell,
                Advice::between(at_least, hope(can_win, soonest))
                    .ordering_score(ordering_score as u16),
            );
        }
    }

    /// How many plies it takes to fill the board, or to leave the side to move without a piece.
    pub(super) fn left(&self, position: &Stones<N>) -> u32 {
        let empty = self.grid.area() as u32 - position.occupied().count();
        let in_hand = |pieces: Cells<N>| self.supply.saturating_sub(pieces.count()).min(empty);
        empty.min(2 * in_hand(position.mine())).min(2 * in_hand(position.theirs()) + 1)
    }
}
