//! Chek-Ro and Pente: five in a row, or five pairs captured between two stones.

use super::brackets::{Brackets, Four};
use super::tallied::{Tallied, TallyFormat, tallied_methods};
use crate::board::Board;
use crate::cubes::{Twin, TwinPosition};
use crate::games::common::decisive::in_rows;
use crate::games::common::twin::{Twinned, twin_of};
use crate::geometry::{Cells, Grid, Runs};
use crate::{AnyGame, Error, Family, Game, Options, Outcome, Side};

pub(super) static FAMILY: Family = family("chek-ro", "Chek-Ro", |options| build(options, 14))
    .credit("Uncredited, Standard Toykraft, 1957")
    .readings(
        "One sentence on the box may mean that a pair is lost by stepping between two enemy \
         stones: see the option entry. By default it is safe, as in Pente. The scoring of a series \
         of games is left out.",
    );

pub(super) static PENTE: Family =
    family("pente", "Pente", |options| build(options, 19)).credit("Gary Gabrel, 1977").readings(
        "This is Chek-Ro on a larger board, from general knowledge rather than a leaflet. The \
         tournament rule that restricts the first player's second stone is left out.",
    );

const fn family(
    id: &'static str,
    name: &'static str,
    build: fn(&mut Options) -> Result<AnyGame, Error>,
) -> Family {
    Family::new(id, name, build)
        .rules(
            "The players take turns to put a stone on an empty cell, the very first in the \
             centre. Wherever exactly two enemy stones then lie on a line between the new stone \
             and another of its colour, that pair is captured and its cells are free again. Five \
             or more in a row win, and so do five captured pairs. A full board is a draw.",
        )
        .notation(
            "A position is the board, the pairs that x and o have captured, and the side to move: \
             x..x/.o../.... 1-0 o. A move is a cell: g7.",
        )
        .solvable(&[
            "size=4x3 line=4 pairs=1",
            "size=4x3 line=4 pairs=2",
            "size=4x4 line=4 pairs=1",
        ])
}

const PAIRS: usize = 0;

fn build(options: &mut Options, side: usize) -> Result<AnyGame, Error> {
    let grid = options.size((side, side), (2, 2)..=(19, 19), "The board")?;
    if grid.area() <= 64 {
        ChekRo::<1>::build(grid, options)
    } else {
        ChekRo::<6>::build(grid, options)
    }
}

struct ChekRo<const N: usize> {
    tally_format: TallyFormat<1>,
    runs: Runs<N>,
    brackets: Brackets,
    /// Where the first stone may go.
    opening: Cells<N>,
    line: u32,
    pairs: u16,
    entry_captured: bool,
}

impl<const N: usize> ChekRo<N> {
    fn build(grid: Grid, options: &mut Options) -> Result<AnyGame, Error> {
        let line = options.number("line", 5, 1..=64, "How many in a row win")?;
        let pairs = options.number("pairs", 5, 1..=999, "How many captured pairs win")?;
        let entry_captured = options.choice(
            "entry",
            &[("safe", false), ("captured", true)],
            "What befalls a pair that its owner completes between two enemy stones",
        )?;
        let opens_anywhere = options.choice(
            "opening",
            &[("centre", false), ("free", true)],
            "Where the game's first stone may go",
        )?;
        let is_central = |cell| {
            let (west, south) = grid.place(cell);
            let (east, north) = grid.place(grid.area() - 1 - cell);
            west.abs_diff(east) <= 1 && south.abs_diff(north) <= 1
        };
        let opening = (0..grid.area()).filter(|&cell| opens_anywhere || is_central(cell)).collect();
        let four = |cell, way| Four::try_from(grid.ray(cell, way).take(4).collect::<Vec<_>>()).ok();
        let fours = (0..grid.area()).flat_map(|cell| Grid::COMPASS.map(|way| four(cell, way)));
        let brackets = Brackets::new(grid.area(), fours.flatten());
        // A last move can take a pair in each of the eight directions.
        let tally_format = TallyFormat::new(grid, [("pairs captured", pairs - 1 + 8)]);
        let runs = Runs::new(grid);
        Ok(ChekRo::<N> { tally_format, runs, brackets, opening, line, pairs, entry_captured }
            .into())
    }

    fn has_won(&self, position: &Tallied<N, 1>, side: Side) -> bool {
        position.tallies[PAIRS][side] >= self.pairs
            || self.runs.has(position.stones.of[side], self.line)
    }

    fn place(&self, position: &Tallied<N, 1>, cell: usize) -> Tallied<N, 1> {
        let me = position.stones.side;
        let mut child = position.after_placing(cell);
        let captured = self.brackets.closed_by(cell, child.stones.of[me], child.stones.of[!me]);
        if !captured.is_empty() {
            child.stones.of[!me] -= captured;
            child.tallies[PAIRS][me] += captured.count() as u16 / 2;
        }
        if self.entry_captured && !self.has_won(&child, me) {
            for four in self.brackets.enclosing(cell, child.stones.of[me], child.stones.of[!me]) {
                child.stones.of[me] = child.stones.of[me].without(four[1]).without(four[2]);
                child.tallies[PAIRS][!me] += 1;
            }
        }
        child
    }
}

impl<const N: usize> Game for ChekRo<N> {
    type Position = Tallied<N, 1>;
    type Move = usize;

    const CAN_BLOCK: bool = false;
    const BOTH_CAN_WIN: bool = false;

    tallied_methods!();

    fn outcome(&self, position: &Self::Position) -> Option<Outcome> {
        let won = Outcome::first_win(position.stones.side, |side| self.has_won(position, side));
        won.or(self.tally_format.draw_if_full(position))
    }

    fn moves(&self, position: &Self::Position, mut each: impl FnMut(usize, Self::Position)) {
        // A capture leaves its captors, so the board is empty only at the start.
        let is_first = position.stones.occupied().is_empty();
        let cells = if is_first { self.opening } else { self.tally_format.vacant(position) };
        cells.iter().for_each(|cell| each(cell, self.place(position, cell)));
    }

    fn move_name(&self, _: &Self::Position, cell: usize) -> String {
        self.tally_format.grid.name(cell)
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<Self::Position, Error> {
        self.tally_format.read(fields, side)
    }

    fn board(&self, position: &Self::Position) -> Board {
        let row = |side| {
            in_rows(self.tally_format.grid, position.stones.of[side], |length| length >= self.line)
        };
        self.tally_format.board(position).decided(self.outcome(position), row)
    }

    fn twin(&self) -> Option<&dyn Twin> {
        twin_of(self, self.tally_format.grid.area())
    }

    /// Each ply fills a cell, and each pair that can still fall without a win frees two.
    fn plies_left(&self, position: &Self::Position) -> Option<u32> {
        let [x, o] = position.tallies[PAIRS].map(u32::from);
        let room = self.tally_format.vacant(position).count() + 4 * u32::from(self.pairs - 1);
        Some(room.saturating_sub(2 * (x + o)))
    }
}

impl<const N: usize> Twinned for ChekRo<N> {
    const TEXT: &'static str = include_str!("chek_ro.toml");

    fn options(&self) -> String {
        let ChekRo { tally_format, line, pairs, .. } = self;
        let size = tally_format.grid.size();
        let most = tally_format.tallies[PAIRS].1;
        let entry = if self.entry_captured { "captured" } else { "safe" };
        let opening = if self.opening == tally_format.grid.all() { "free" } else { "centre" };
        format!("size={size} line={line} pairs={pairs} most={most} entry={entry} opening={opening}")
    }

    fn twin_position(&self, position: &Self::Position) -> TwinPosition {
        TwinPosition { stones: position.stones.resized(), counter: position.tallies[PAIRS] }
    }

    fn own_position(&self, position: TwinPosition) -> Self::Position {
        Tallied { stones: position.stones.resized(), tallies: [position.counter] }
    }
}
