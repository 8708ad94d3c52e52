//! Shove Off: push pieces into a full tray until four of one colour line up.

use std::ops::RangeInclusive;

use crate::board::{Board, Shape, Spot};
use crate::cubes::{CubeBuilder, Cubes, Owners, owner_cubes};
use crate::games::common::decisive::filled;
use crate::games::common::stones::stones_methods;
use crate::geometry::{Cells, Grid, Slide, Stones, Symmetries};
use crate::model::move_numbers::MoveList;
use crate::{AnyGame, Error, Family, Game, LimitError, Options, Outcome, Side};

pub(super) static FAMILY: Family = Family::new("shove-off", "Shove Off", ShoveOff::build)
    .credit("Hank Atkins, Ideal, 1984")
    .rules(
        "The tray begins full of neutral pieces, and each player holds eight pieces. A turn pushes \
         one in at either end of a rank or file. The whole row moves along, and the piece that \
         falls out goes back to its owner. You may not push out an opponent's piece. If all your \
         pieces are in the tray, you push a neutral one. Four of one colour in a line win. That \
         holds whoever's push made the line, and if both players have one, the pusher's counts.",
    )
    .notation(
        "A position is the tray, with . for a neutral piece, and the side to move. A move is the \
         entry cell and the direction of the push: a2e, c1n.",
    )
    .readings(
        "The game is usually described with 16 entries, but the 1984 tray has 8 ramps: see the \
         option entries. The options gift and both hold our reading of who wins when a push \
         completes the opponent's line.",
    )
    .solvable(&["size=3x3 line=3 pieces=4", "size=4x3 line=3 pieces=6", "", "entries=ramps"]);

/// The ramps of the 1984 tray.
const RAMPS: [&str; 8] = ["a2e", "a4e", "d1w", "d3w", "a1n", "c1n", "b4s", "d4s"];

#[derive(Clone)]
struct ShoveOff {
    grid: Grid,
    pushes: Vec<Slide>,
    /// The name of each.
    names: Vec<String>,
    lines: Vec<Cells>,
    symmetries: Symmetries,
    pieces: u32,
    gift_wins: bool,
    pusher_wins_both: bool,
    ejects_any: bool,
}

impl ShoveOff {
    fn build(options: &mut Options) -> Result<AnyGame, Error> {
        let grid = options.size((4, 4), (2, 2)..=(7, 7), "The tray")?;
        let line = options.number("line", 4, 1..=64, "How many in a line win")?;
        let pieces = options.number("pieces", 8, 1..=64, "Each player's pieces")?;
        let ramps = options.choice(
            "entries",
            &[("all", false), ("ramps", true)],
            "Push at both ends of every row, or only at the 8 ramps of the 4x4 tray",
        )?;
        let gift_wins = options.choice(
            "gift",
            &[("wins", true), ("ignored", false)],
            "Whether a line wins when only the opponent's push has made it",
        )?;
        let pusher_wins_both = options.choice(
            "both",
            &[("pusher", true), ("opponent", false)],
            "Who wins when a push gives both players a line, under gift=wins",
        )?;
        let ejects_any = options.choice(
            "eject",
            &[("own", false), ("any", true)],
            "Whether an opponent's piece may be pushed out",
        )?;
        if ramps && grid != Grid::new(4, 4) {
            return Err(Error::option("entries=ramps needs size=4x4"));
        }
        let is_open = |push: &Slide| !ramps || RAMPS.contains(&name(grid, push).as_str());
        let pushes: Vec<Slide> = Slide::across(grid).filter(is_open).collect();
        let has_push = |entry, exit| pushes.iter().any(|p| (p.entry, p.exit) == (entry, exit));
        let symmetries = grid
            .symmetries()
            .such_that(|map| pushes.iter().all(|push| has_push(map[push.entry], map[push.exit])));
        let lines = grid.lines(line);
        let game = ShoveOff {
            grid,
            names: pushes.iter().map(|push| name(grid, push)).collect(),
            pushes,
            lines,
            symmetries,
            pieces,
            gift_wins,
            pusher_wins_both,
            ejects_any,
        };
        Ok(game.into())
    }

    fn has_line(&self, pieces: Cells) -> bool {
        self.lines.iter().any(|&line| pieces.covers(line))
    }
}

fn name(grid: Grid, push: &Slide) -> String {
    grid.name(push.entry) + &Grid::compass(push.direction)
}

impl Game for ShoveOff {
    type Position = Stones;
    type Move = usize;

    stones_methods!(side, pieces, images, write(on grid), keys(bitmaps grid.area()));
    stones_methods!(inputs, sites(of grid));

    fn start(&self) -> Stones {
        Stones::default()
    }

    fn outcome(&self, position: &Stones) -> Option<Outcome> {
        let gift = self.gift_wins && self.has_line(position.mine());
        if self.has_line(position.theirs()) && (self.pusher_wins_both || !gift) {
            return Some(Outcome::Won(!position.side));
        }
        gift.then_some(Outcome::Won(position.side))
    }

    fn moves(&self, position: &Stones, mut each: impl FnMut(usize, Stones)) {
        let (mine, theirs) = (position.mine(), position.theirs());
        let in_hand = mine.count() < self.pieces;
        for (index, push) in self.pushes.iter().enumerate() {
            if self.ejects_any || !theirs.has(push.exit) {
                let entering = if in_hand { Cells::of(push.entry) } else { Cells::EMPTY };
                each(index, position.after(push.shift(mine) | entering, push.shift(theirs)));
            }
        }
    }

    fn all_moves(&self) -> Option<MoveList> {
        Some(self.names.iter().cloned().collect())
    }

    fn move_name(&self, _: &Stones, push: usize) -> String {
        self.names[push].clone()
    }

    fn name_moves(
        &self,
        position: &Stones,
        each: &mut dyn FnMut(&str),
    ) -> Option<Result<(), LimitError>> {
        self.moves(position, |push, _| each(&self.names[push]));
        Some(Ok(()))
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<Stones, Error> {
        Stones::read(self.grid, fields[0], side, self.pieces)
    }

    fn board(&self, position: &Stones) -> Board {
        let line = |side| filled(&self.lines, position.of[side]);
        let mut board = position.board(self.grid).decided(self.outcome(position), line);
        board.labels = self.grid.labels(4);
        board.spots.extend(self.pushes.iter().map(|push| {
            let (x, y) = self.grid.at(push.entry);
            let (east, north) = push.direction;
            let outside = (x - 2 * east, y - 2 * north);
            Spot::new(name(self.grid, push), outside, Shape::Arrow(push.direction))
        }));
        let [x, o] = position.of.map(|pieces| self.pieces.saturating_sub(pieces.count()));
        board.note("in hand", format!("x {x}, o {o}"))
    }

    fn cubes(&self, symmetric: bool) -> Option<Box<dyn Cubes>> {
        let symmetries = self.symmetries.if_used(symmetric);
        owner_cubes(self.clone(), self.grid.area(), symmetries, |cell| cell)
    }
}

impl Owners for ShoveOff {
    fn tiers(&self) -> Vec<(RangeInclusive<u32>, bool)> {
        vec![(0..=(2 * self.pieces).min(self.grid.area() as u32), true)]
    }

    fn movers_share(&self, pieces: u32) -> RangeInclusive<u32> {
        pieces.saturating_sub(self.pieces)..=pieces.min(self.pieces)
    }

    fn describe(&self, cube: &mut CubeBuilder) {
        let first_is_gift = self.gift_wins && !self.pusher_wins_both;
        for is_gift in [first_is_gift, !first_is_gift] {
            if self.gift_wins || !is_gift {
                cube.ends(&self.lines, is_gift);
            }
        }
        let occupied = cube.occupied;
        let pieces = cube.occupied.count();
        for push in &self.pushes {
            let ejected =
                if self.ejects_any { Cells::EMPTY } else { occupied & Cells::of(push.exit) };
            let when = cube.mine(ejected);
            let shifted = push.shift(occupied);
            if pieces < 2 * self.pieces {
                let in_hand = when.counting(0, self.pieces - 1);
                cube.step(in_hand, shifted.with(push.entry), |cell| push.origin(cell));
            }
            if pieces >= self.pieces {
                let none_in_hand = when.counting(self.pieces, self.pieces);
                cube.step(none_in_hand, shifted, |cell| push.origin(cell));
            }
        }
    }
}
