//! Nebula: only a star that blocks the enemy scores for the rows that it makes.

use super::open_cells::{block_all_but, check_within};
use super::tallied::{Tallied, TallyFormat, tallied_methods};
use crate::board::Board;
use crate::games::common::decisive::in_rows;
use crate::games::common::score::Komi;
use crate::geometry::{Cells, Grid, Runs};
use crate::{AnyGame, Error, Family, Game, Options, Outcome, Side};

pub(super) static FAMILY: Family = Family::new("nebula", "Nebula", build)
    .credit("Uncredited, 1976")
    .rules(
        "The players take turns to put a star on an empty cell of a board with cut corners. A \
         star blocks if, on one of the four lines through it, the enemy rows that it touches hold \
         two or more stars between them. Only a blocking star scores. On each line, its owner's \
         row through it earns 1, 2, 4 or 8 points for 3, 4, 5 or 6 stars, and seven or more win at \
         once. Otherwise the higher score wins when the board is full.",
    )
    .notation(
        "A position is the board, the points of x and o, their winning rows of seven, and the \
         side to move: x.o/.x./o.. 1-0 0-0 x. Without a target only the lead matters, so the \
         lower score is kept at 0. A move is a cell: c3.",
    )
    .readings(
        "The board's outline was counted on a photograph. That the blocked line scores too is our \
         reading. The middle cell is decorated, but the rules do not bar it: see the option \
         centre. Komi counts on the full board only, not towards a target.",
    )
    .solvable(&["size=3x3 cut=0", "size=4x4 cut=1"]);

const POINTS: usize = 0;
const SEVENS: usize = 1;
/// What a row of each length below seven earns.
const WORTH: [u16; 7] = [0, 0, 0, 1, 2, 4, 8];
const MAX_STAR_POINTS: u16 = 4 * WORTH[6];

fn build(options: &mut Options) -> Result<AnyGame, Error> {
    let grid = options.size((9, 9), (1, 1)..=(19, 19), "The board, before its corners are cut")?;
    if grid.area() <= 64 {
        Nebula::<1>::build(grid, options)
    } else {
        Nebula::<6>::build(grid, options)
    }
}

struct Nebula<const N: usize> {
    tally_format: TallyFormat<2>,
    open: Cells<N>,
    runs: Runs<N>,
    target: Option<u32>,
    komi: Komi,
}

impl<const N: usize> Nebula<N> {
    fn build(grid: Grid, options: &mut Options) -> Result<AnyGame, Error> {
        let cut =
            options.number("cut", 2, 0..=19, "Remove cells fewer steps than this from a corner")?;
        let centre_blocked = options.choice(
            "centre",
            &[("open", false), ("blocked", true)],
            "Whether the middle cell is in play",
        )?;
        let target =
            options.limit("target", "none", "none", 1..=9999, "A score that wins at once")?;
        let komi = Komi::option(options)?;
        if centre_blocked && grid.area().is_multiple_of(2) {
            return Err(Error::option("centre=blocked needs an odd width and an odd height"));
        }
        let is_open = |&cell: &usize| {
            let (west, south) = grid.place(cell);
            let (east, north) = grid.place(grid.area() - 1 - cell);
            west.min(east) + south.min(north) >= cut && !(centre_blocked && cell == grid.area() / 2)
        };
        let open = (0..grid.area()).filter(is_open).collect();
        let most_points = MAX_STAR_POINTS * grid.area() as u16;
        let tally_format = TallyFormat::new(grid, [("points", most_points), ("rows of seven", 1)]);
        Ok(Nebula::<N> { tally_format, open, runs: Runs::new(grid), target, komi }.into())
    }

    fn place(&self, position: &Tallied<N, 2>, cell: usize) -> Tallied<N, 2> {
        let stones = &position.stones;
        let mut child = position.after_placing(cell);
        if (0..4).all(|line| self.runs.through(stones.theirs(), cell, line) < 3) {
            return child;
        }
        for line in 0..4 {
            match WORTH.get(self.runs.through(stones.mine(), cell, line) as usize) {
                Some(points) => child.tallies[POINTS][stones.side] += points,
                None => child.tallies[SEVENS][stones.side] = 1,
            }
        }
        self.reduced(child)
    }

    /// Drops the points that both sides have, unless they count towards a target.
    fn reduced(&self, mut position: Tallied<N, 2>) -> Tallied<N, 2> {
        if self.target.is_none() {
            let [x, o] = position.tallies[POINTS];
            position.tallies[POINTS] = [x.saturating_sub(o), o.saturating_sub(x)];
        }
        position
    }
}

fn lead<const N: usize>(position: &Tallied<N, 2>) -> i32 {
    let [x, o] = position.tallies[POINTS].map(i32::from);
    x - o
}

impl<const N: usize> Game for Nebula<N> {
    type Position = Tallied<N, 2>;
    type Move = usize;

    const CAN_BLOCK: bool = false;
    const BOTH_CAN_WIN: bool = false;

    tallied_methods!();

    fn outcome(&self, position: &Self::Position) -> Option<Outcome> {
        let [points, sevens] = position.tallies;
        let won = Outcome::first_win(position.stones.side, |side| {
            sevens[side] > 0 || self.target.is_some_and(|target| u32::from(points[side]) >= target)
        });
        won.or((position.stones.occupied() == self.open).then(|| self.komi.outcome(lead(position))))
    }

    fn moves(&self, position: &Self::Position, mut each: impl FnMut(usize, Self::Position)) {
        for cell in (self.open - position.stones.occupied()).iter() {
            each(cell, self.place(position, cell));
        }
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<Self::Position, Error> {
        let position = self.tally_format.read(fields, side)?;
        check_within(self.tally_format.grid, position.stones.occupied(), self.open)?;
        let most = |side: Side| MAX_STAR_POINTS * position.stones.of[side].count() as u16;
        match Side::BOTH.into_iter().find(|&side| position.tallies[POINTS][side] > most(side)) {
            Some(side) => Err(Error::position(format!("{side} has too few stars for its points"))),
            None => Ok(self.reduced(position)),
        }
    }

    fn board(&self, position: &Self::Position) -> Board {
        let seven = |side| {
            let wins = |length| length >= 7 && position.tallies[SEVENS][side] > 0;
            in_rows(self.tally_format.grid, position.stones.of[side], wins)
        };
        let mut board = self.tally_format.board(position).decided(self.outcome(position), seven);
        block_all_but(self.open, &mut board);
        board.note("score", self.komi.describe(lead(position)))
    }

    fn move_name(&self, _: &Self::Position, cell: usize) -> String {
        self.tally_format.grid.name(cell)
    }

    fn plies_left(&self, position: &Self::Position) -> Option<u32> {
        Some((self.open - position.stones.occupied()).count())
    }
}
