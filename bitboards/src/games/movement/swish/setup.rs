//! The published set-up, in which one player lays out the board and the other chooses.

use super::{Move, Position, Swish};
use crate::geometry::Cells;
use crate::types::error::quote;
use crate::{Error, Side};

/// What the side to move is about to place or choose.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Stage {
    #[default]
    Pieces,
    Men,
    Bait,
    Pair,
    Play,
}

impl Stage {
    pub const ALL: [Stage; 5] = [Stage::Pieces, Stage::Men, Stage::Bait, Stage::Pair, Stage::Play];
    pub const NAMES: [&str; 5] = ["pieces", "men", "bait", "pair", "play"];

    pub fn name(self) -> &'static str {
        Stage::NAMES[self as usize]
    }

    pub fn named(text: &str) -> Result<Stage, Error> {
        Stage::ALL.into_iter().find(|stage| stage.name().eq_ignore_ascii_case(text)).ok_or_else(
            || {
                let names = Stage::NAMES.join(", ");
                let text = quote(text);
                Error::position(format!("the stage is one of {names}, unlike {text}"))
            },
        )
    }
}

impl Swish {
    pub(super) fn place_piece(&self, position: &Position, mut each: impl FnMut(Move, Position)) {
        let placed = position.pieces.occupied().count();
        let owner = if placed < 2 { Side::X } else { Side::O };
        let stage = if placed == 3 { Stage::Men } else { Stage::Pieces };
        for cell in (self.grid.all() - self.inner - position.occupied()).iter() {
            let mut child = Position { stage, ..*position };
            child.pieces.of[owner] |= Cells::of(cell);
            if self.has_jumpers && position.pieces.of[owner].is_empty() {
                child.jumpers |= Cells::of(cell);
            }
            each(Move::Place(cell), child);
        }
    }

    pub(super) fn place_man(&self, position: &Position, mut each: impl FnMut(Move, Position)) {
        if self.bait(position) > 0 {
            for cell in (self.inner - position.men).iter() {
                each(Move::Place(cell), Position { men: position.men.with(cell), ..*position });
            }
        }
        each(Move::Say("done"), Position { stage: Stage::Bait, ..position.to_move(Side::O) });
    }

    pub(super) fn offer_bait(&self, position: &Position, mut each: impl FnMut(Move, Position)) {
        let bait = self.bait(position);
        let stage = Stage::Pair;
        let declined = if self.gives_bait { bait } else { 0 };
        for (word, starter, credits) in
            [("bait", Side::X, [0, bait]), ("first", Side::O, [declined, 0])]
        {
            each(Move::Say(word), Position { credits, stage, ..position.to_move(starter) });
        }
    }

    /// How many men are not on the board.
    fn bait(&self, position: &Position) -> u8 {
        self.total - position.men.count() as u8
    }

    /// Refuses a position that the set-up cannot have reached at its stage.
    pub(super) fn check_stage(&self, position: &Position) -> Result<(), Error> {
        let Position { pieces, men, credits, stage, .. } = *position;
        let [x, o] = pieces.of.map(Cells::count);
        let begins_with_jumper =
            |pair: &Cells<2>| !self.has_jumpers || pair.is_empty() || pair.meets(position.jumpers);
        let has_its_pieces = match stage {
            Stage::Pieces => o == 0 || (x, o) == (2, 1),
            _ => x + o == 4,
        };
        let mover = if stage == Stage::Bait { Side::O } else { Side::X };
        let fault = match stage {
            Stage::Play => return Ok(()),
            _ if self.start.stage == Stage::Play => "setup=pie",
            _ if !has_its_pieces || !pieces.of.iter().all(begins_with_jumper) => {
                "the pieces placed in their order"
            }
            _ if pieces.occupied().meets(self.inner) => "all pieces on the edge",
            _ if !self.inner.covers(men) => "no man on the edge",
            Stage::Pair => return Ok(()),
            Stage::Pieces if !men.is_empty() => "a board without men",
            _ if credits != [0, 0] => "credits of 0",
            _ if pieces.side != mover => "the other side to move",
            _ => return Ok(()),
        };
        Err(Error::position(format!("the stage '{}' needs {fault}", stage.name())))
    }
}

/// The starter chooses, and then moves again.
pub(super) fn pick_pair(position: &Position, mut each: impl FnMut(Move, Position)) {
    let mut child = Position { stage: Stage::Play, ..*position };
    each(Move::Say("keep"), child);
    child.pieces.of.reverse();
    each(Move::Say("swap"), child);
}
