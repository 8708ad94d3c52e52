//! The rules that Pentana and Teeko share: pieces step like kings until they form a pattern.

use std::ops::RangeInclusive;

use crate::board::Board;
use crate::cubes::{CubeBuilder, Cubes, Guard, Owners, owner_cubes};
use crate::games::common::decisive::filled;
use crate::games::common::stones::stones_methods;
use crate::geometry::{Cells, Grid, Stones, Symmetries};
use crate::{Contents, Error, Game, LimitError, Outcome, Side};

/// A game whose two sides play alike once the board is turned upside down.
#[derive(Clone)]
pub(crate) struct KingSteps {
    grid: Grid,
    cell_names: Vec<String>,
    neighbours: Vec<Cells>,
    symmetries: Symmetries,
    start: Stones,
    pieces: u32,
    /// The patterns with which each side wins.
    goals: [Vec<Cells>; 2],
}

impl KingSteps {
    /// Each side has `pieces`, which start on `home` or, if that is empty, are dropped one a turn.
    /// `home` and `goals` are those of `x`.
    pub fn new(grid: Grid, pieces: u32, home: Cells, goals: Vec<Cells>) -> KingSteps {
        let of_o = |cells: Cells| cells.iter().map(|cell| upside_down(grid, cell)).collect();
        let start = Stones::new(Side::X, home, of_o(home));
        let goals = [goals.clone(), goals.into_iter().map(of_o).collect()];
        let symmetries = grid.symmetries().keeping(&start.of);
        KingSteps {
            grid,
            cell_names: (0..grid.area()).map(|cell| grid.name(cell)).collect(),
            neighbours: grid.neighbours(&Grid::COMPASS),
            symmetries,
            start,
            pieces,
            goals,
        }
    }

    fn drops(&self) -> bool {
        self.start.occupied().is_empty()
    }

    fn write_name(&self, (from, to): <Self as Game>::Move, out: &mut String) {
        if let Some(from) = from {
            out.push_str(&self.cell_names[usize::from(from)]);
            out.push('-');
        }
        out.push_str(&self.cell_names[usize::from(to)]);
    }
}

fn upside_down(grid: Grid, cell: usize) -> usize {
    (grid.height() - 1 - cell / grid.width()) * grid.width() + cell % grid.width()
}

impl Game for KingSteps {
    type Position = Stones;
    /// The cell left, unless it is a drop, and the cell reached.
    type Move = (Option<u8>, u8);

    const BOTH_CAN_WIN: bool = false;

    stones_methods!(side, pieces, images, write(on grid), keys(bitmaps grid.area()));
    stones_methods!(inputs, sites(of grid));

    fn start(&self) -> Stones {
        self.start
    }

    fn outcome(&self, position: &Stones) -> Option<Outcome> {
        Outcome::first_win(position.side, |side| {
            self.goals[side].iter().any(|&g| position.of[side].covers(g))
        })
    }

    fn moves(&self, position: &Stones, mut each: impl FnMut(Self::Move, Stones)) {
        let (mine, theirs) = (position.mine(), position.theirs());
        let empty = self.grid.all() - position.occupied();
        if self.drops() && mine.count() < self.pieces {
            return empty
                .iter()
                .for_each(|to| each((None, to as u8), position.after(mine.with(to), theirs)));
        }
        for from in mine.iter() {
            for to in (self.neighbours[from] & empty).iter() {
                each(
                    (Some(from as u8), to as u8),
                    position.after(mine.without(from).with(to), theirs),
                );
            }
        }
    }

    fn move_name(&self, _: &Stones, played: Self::Move) -> String {
        let mut name = String::new();
        self.write_name(played, &mut name);
        name
    }

    fn name_moves(
        &self,
        position: &Stones,
        each: &mut dyn FnMut(&str),
    ) -> Option<Result<(), LimitError>> {
        let mut name = String::new();
        self.moves(position, |played, _| {
            name.clear();
            self.write_name(played, &mut name);
            each(&name);
        });
        Some(Ok(()))
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<Stones, Error> {
        Stones::read(self.grid, fields[0], side, self.pieces)
    }

    fn contents(&self) -> Contents {
        Contents { has_two_ended_moves: true, ..Contents::default() }
    }

    fn board(&self, position: &Stones) -> Board {
        let goal = |side: Side| filled(&self.goals[side], position.of[side]);
        position.board(self.grid).decided(self.outcome(position), goal)
    }

    fn cubes(&self, symmetric: bool) -> Option<Box<dyn Cubes>> {
        let symmetries = self.symmetries.if_used(symmetric);
        owner_cubes(self.clone(), self.grid.area(), symmetries, |c| upside_down(self.grid, c))
    }
}

impl Owners for KingSteps {
    fn tiers(&self) -> Vec<(RangeInclusive<u32>, bool)> {
        let (first, last) = (self.start.occupied().count(), 2 * self.pieces);
        (first..=last).map(|pieces| (pieces..=pieces, pieces == last)).collect()
    }

    fn movers_share(&self, pieces: u32) -> RangeInclusive<u32> {
        pieces / 2..=pieces / 2
    }

    fn describe(&self, cube: &mut CubeBuilder) {
        cube.ends(&self.goals[Side::O], false);
        cube.ends(&self.goals[Side::X], true);
        let occupied = cube.occupied;
        let empty = self.grid.all() - cube.occupied;
        let others_stay = |to: usize| move |cell: usize| (cell != to).then_some(cell);
        if occupied.count() < 2 * self.pieces {
            return empty
                .iter()
                .for_each(|to| cube.step(Guard::ALL, occupied.with(to), others_stay(to)));
        }
        for from in occupied.iter() {
            let when = cube.mine(Cells::of(from));
            for to in (self.neighbours[from] & empty).iter() {
                cube.step(when, occupied.without(from).with(to), others_stay(to));
            }
        }
    }
}
