//! Lancelot: outnumber the enemy by exactly two on a rank or a file to capture every enemy there.

mod cubes;

use super::tallied::{Tallied, TallyFormat, tallied_methods};
use crate::board::Board;
use crate::cubes::{Cubes, MAX_AXES};
use crate::games::common::scoring_cubes::scoring_cubes;
use crate::geometry::{Cells, Grid};
use crate::{AnyGame, Contents, Error, Family, Game, Options, Outcome, Side};

pub(super) static FAMILY: Family = Family::new("lancelot", "Lancelot", Lancelot::build)
    .credit("Roland Siegers, Mattel, 1985")
    .rules(
        "A turn puts a piece from your supply of 30 on an empty cell. Count the pieces on its \
         whole rank, and again on its whole file, the new one included. If you lead by three or \
         more on either, the move is not allowed. Where you lead by exactly two, you capture every \
         enemy piece on that line. Seven captured pieces win. The game is drawn when both supplies \
         are used up; otherwise a player who cannot place a piece loses.",
    )
    .notation(
        "A position is the board, the pieces that x and o have captured, with excalibur=yes the \
         extra pieces that they have played, and the side to move: xxx./..o./.... 1-0 o. A move \
         is a cell, c3; two cells if the second takes the extra piece, c3+d4; or pass.",
    )
    .readings(
        "These rules rest on a summary, not on the leaflet. The draw is a reconstruction. The \
         summary makes no exception for lines without an enemy piece (see limit) and does not say \
         what befalls a player who cannot move (see stuck). The published variant Excalibur is \
         known too poorly, so the option of that name is a stand-in.",
    )
    .solvable(&["size=4x3 goal=2", "size=4x3 goal=2 stuck=passes", "size=4x4 goal=1"]);

const CAPTURED: usize = 0;
const EXTRA: usize = 1;

type Position = Tallied<2, 2>;

#[derive(Clone, Copy)]
enum Move {
    Pass,
    Place(usize),
    PlaceWithExtra(usize, usize),
}

#[derive(Clone)]
struct Lancelot {
    tally_format: TallyFormat<2>,
    /// For each cell, the whole lines through it on which pieces are counted.
    lines: Vec<Vec<Cells<2>>>,
    goal: u16,
    supply: i32,
    bans_always: bool,
    passes: bool,
    excalibur: bool,
}

impl Lancelot {
    fn build(options: &mut Options) -> Result<AnyGame, Error> {
        let grid = options.size((8, 8), (2, 2)..=(11, 11), "The board")?;
        let goal = options.number("goal", 7, 1..=999, "How many captured pieces win")?;
        let supply = options.number("supply", 30, 1..=999, "Each player's pieces")?;
        let bans_always = options.choice(
            "limit",
            &[("always", true), ("contested", false)],
            "Whether a lead of three is banned on every line, or only where the enemy has a piece",
        )?;
        let passes = options.choice(
            "stuck",
            &[("loses", false), ("passes", true)],
            "What a player does who cannot place a piece. If both must pass, it is a draw",
        )?;
        let diagonals = options.flag("diagonals", false, "Count on diagonals too")?;
        let excalibur = options.flag(
            "excalibur",
            false,
            "Once a game, each may add an extra piece to a move",
        )?;
        let ways = &Grid::LINES[..if diagonals { 4 } else { 2 }];
        let line = |cell, (east, north)| {
            grid.ray(cell, (east, north)).chain(grid.ray(cell, (-east, -north))).collect()
        };
        let lines = (0..grid.area()).map(|cell| ways.iter().map(|&way| line(cell, way)).collect());
        let tallies = [
            ("pieces captured", goal + grid.area() as u16),
            ("extra pieces played", excalibur.into()),
        ];
        let tally_format = TallyFormat::new(grid, tallies);
        let lines = lines.collect();
        Ok(Lancelot { tally_format, lines, goal, supply, bans_always, passes, excalibur }.into())
    }

    fn in_hand(&self, position: &Position, side: Side) -> i32 {
        let [captured, extra] = position.tallies.map(|tally| tally.map(i32::from));
        self.supply + extra[side] - position.stones.of[side].count() as i32 - captured[!side]
    }

    /// What a side captures by putting a piece on an empty cell, if it may.
    fn captures(&self, position: &Position, side: Side, cell: usize) -> Option<Cells<2>> {
        self.lines[cell].iter().try_fold(Cells::EMPTY, |captured, &line| {
            let friends = position.stones.of[side] & line;
            let enemies = position.stones.of[!side] & line;
            match (friends.count() + 1).saturating_sub(enemies.count()) {
                2 => Some(captured | enemies),
                3.. if self.bans_always || !enemies.is_empty() => None,
                _ => Some(captured),
            }
        })
    }

    /// Calls `each` with every cell that `side` may take, and the result. The turn does not pass.
    fn placements(&self, position: &Position, side: Side, mut each: impl FnMut(usize, Position)) {
        for cell in self.tally_format.vacant(position).iter() {
            let Some(captured) = self.captures(position, side, cell) else { continue };
            let mut child = *position;
            child.stones.of[side] |= Cells::of(cell);
            child.stones.of[!side] -= captured;
            child.tallies[CAPTURED][side] += captured.count() as u16;
            each(cell, child);
        }
    }

    fn is_stuck(&self, position: &Position, side: Side) -> bool {
        let is_banned = |cell| self.captures(position, side, cell).is_none();
        self.in_hand(position, side) == 0
            || self.tally_format.vacant(position).iter().all(is_banned)
    }

    fn has_won(&self, position: &Position, side: Side) -> bool {
        position.tallies[CAPTURED][side] >= self.goal
    }
}

impl Game for Lancelot {
    type Position = Position;
    type Move = Move;

    const BOTH_CAN_WIN: bool = false;

    tallied_methods!();

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        let won = Outcome::first_win(position.stones.side, |side| self.has_won(position, side));
        let is_done = |side| match self.passes {
            true => self.is_stuck(position, side),
            false => self.in_hand(position, side) == 0,
        };
        won.or(Side::BOTH.into_iter().all(is_done).then_some(Outcome::Draw))
    }

    fn moves(&self, position: &Position, mut each: impl FnMut(Move, Position)) {
        let me = position.stones.side;
        let mut passed = *position;
        passed.stones.side = !me;
        if self.is_stuck(position, me) {
            if self.passes {
                each(Move::Pass, passed);
            }
            return;
        }
        self.placements(&passed, me, |first, mut child| {
            each(Move::Place(first), child);
            if self.excalibur && child.tallies[EXTRA][me] == 0 && !self.has_won(&child, me) {
                child.tallies[EXTRA][me] = 1;
                self.placements(&child, me, |extra, child| {
                    each(Move::PlaceWithExtra(first, extra), child)
                });
            }
        });
    }

    fn move_name(&self, _: &Position, played: Move) -> String {
        let name = |cell| self.tally_format.grid.name(cell);
        match played {
            Move::Pass => "pass".to_owned(),
            Move::Place(cell) => name(cell),
            Move::PlaceWithExtra(first, extra) => format!("{}+{}", name(first), name(extra)),
        }
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<Position, Error> {
        let position = self.tally_format.read(fields, side)?;
        for side in Side::BOTH {
            let cause = match self.in_hand(&position, side) {
                ..0 => "has played more pieces than it owns",
                held if held > self.supply => "has played an extra piece that is nowhere",
                _ => continue,
            };
            return Err(Error::position(format!("{side} {cause}")));
        }
        Ok(position)
    }

    fn cubes(&self, symmetric: bool) -> Option<Box<dyn Cubes>> {
        let symmetries = self.tally_format.symmetries.if_used(symmetric);
        (self.tally_format.grid.area() <= MAX_AXES as usize)
            .then(|| scoring_cubes(self, symmetries))?
    }

    fn contents(&self) -> Contents {
        Contents { has_two_ended_moves: self.excalibur, ..Contents::default() }
    }

    fn board(&self, position: &Position) -> Board {
        let [x, o] = Side::BOTH.map(|side| self.in_hand(position, side));
        self.tally_format.board(position).note("in hand", format!("x {x}, o {o}"))
    }
}
