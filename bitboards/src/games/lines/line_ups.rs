//! Line-Ups: collect rows of three and four, or make one of five.

use super::tallied::{Tallied, TallyFormat, tallied_methods};
use crate::board::Board;
use crate::games::common::decisive::in_rows;
use crate::geometry::{Grid, Runs};
use crate::{AnyGame, Error, Family, Game, Options, Outcome, Side};

pub(super) static FAMILY: Family = Family::new("line-ups", "Line-Ups", build)
    .credit("Phil Orbanes, GAMES magazine 11, 1979")
    .rules(
        "The players take turns to mark an empty cell. On each line through the new mark, its \
         owner's row counts as a three if it is exactly three long, and as a four if it is exactly \
         four long. A three stays counted when it grows. Eight threes win, and so do five fours \
         or a single row of five or more. A full board is a draw.",
    )
    .notation(
        "A position is the board, the threes of x and o, their fours, and the side to move: \
         xxx./oo../.... 1-0 0-0 o. A move is a cell: c3.",
    )
    .readings("The magazine does not say how a full board ends; the draw is our reading.")
    .solvable(&[
        "size=4x3 threes=1 fours=1 handicap=yes",
        "size=4x3 threes=2 fours=1",
        "size=4x4 threes=3 fours=1",
    ]);

const THREES: usize = 0;
const FOURS: usize = 1;

fn build(options: &mut Options) -> Result<AnyGame, Error> {
    let grid = options.size((12, 12), (2, 2)..=(19, 19), "The board")?;
    let threes = options.number("threes", 8, 1..=999, "How many rows of three win")?;
    let fours = options.number("fours", 5, 1..=999, "How many rows of four win")?;
    let handicap = options.flag("handicap", false, "x needs one more row of three")?;
    let goals = [[threes + u16::from(handicap), threes], [fours, fours]];
    Ok(if grid.area() <= 64 {
        LineUps::<1>::new(grid, goals).into()
    } else {
        LineUps::<6>::new(grid, goals).into()
    })
}

struct LineUps<const N: usize> {
    tally_format: TallyFormat<2>,
    runs: Runs<N>,
    /// For each tally, what each side needs to win.
    goals: [[u16; 2]; 2],
}

impl<const N: usize> LineUps<N> {
    fn new(grid: Grid, goals: [[u16; 2]; 2]) -> Self {
        // A last move can make a row on each of the four lines.
        let [threes, fours] = goals.map(|goal| goal[Side::X] - 1 + 4);
        let tally_format = TallyFormat::new(grid, [("threes", threes), ("fours", fours)]);
        LineUps { tally_format, runs: Runs::new(grid), goals }
    }
}

impl<const N: usize> Game for LineUps<N> {
    type Position = Tallied<N, 2>;
    type Move = usize;

    const CAN_BLOCK: bool = false;
    const BOTH_CAN_WIN: bool = false;

    tallied_methods!();

    fn outcome(&self, position: &Self::Position) -> Option<Outcome> {
        let won = Outcome::first_win(position.stones.side, |side| {
            let is_reached =
                |tally: usize| position.tallies[tally][side] >= self.goals[tally][side];
            is_reached(THREES) || is_reached(FOURS) || self.runs.has(position.stones.of[side], 5)
        });
        won.or(self.tally_format.draw_if_full(position))
    }

    fn moves(&self, position: &Self::Position, mut each: impl FnMut(usize, Self::Position)) {
        let stones = &position.stones;
        for cell in self.tally_format.vacant(position).iter() {
            let mut child = position.after_placing(cell);
            for line in 0..4 {
                let length = self.runs.through(stones.mine(), cell, line);
                child.tallies[THREES][stones.side] += u16::from(length == 3);
                child.tallies[FOURS][stones.side] += u16::from(length == 4);
            }
            each(cell, child);
        }
    }

    fn move_name(&self, _: &Self::Position, cell: usize) -> String {
        self.tally_format.grid.name(cell)
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<Self::Position, Error> {
        self.tally_format.read(fields, side)
    }

    fn board(&self, position: &Self::Position) -> Board {
        let row =
            |side| in_rows(self.tally_format.grid, position.stones.of[side], |length| length >= 5);
        self.tally_format.board(position).decided(self.outcome(position), row)
    }

    fn plies_left(&self, position: &Self::Position) -> Option<u32> {
        Some(self.tally_format.vacant(position).count())
    }
}
