//! Reading the strings of a file straight into ground rules.
//!
//! Each string is read once for either side, so there is no syntax tree: a [`Reader`] knows whose
//! seat it is in and whether letters are swapped, and lays each pattern on the board as it comes.

mod condition;
mod laying;
mod pattern;
mod rule;
mod setup;
mod turn;
mod ways;
mod zones;

use kalmar_bitboards::Side;

use crate::file::{Node, Result, Strings};
use crate::ground::board::Board;
use crate::ground::counters::Counter;
use crate::ground::letters::Alphabet;
use crate::ground::{Finish, Ground, State, Stuck};
use zones::Zones;

#[derive(Clone, Copy)]
struct Reader<'a> {
    root: &'a Node,
    strings: &'a Strings<'a>,
    zones: &'a Zones,
    board: &'a Board,
    alphabet: &'a Alphabet,
    counters: &'a [Counter],
    /// Whose the relative words are.
    seat: Side,
    /// Whether each letter and counter stands for its partner.
    swapped: bool,
}

const STUCK: [(&str, Stuck); 5] = [
    ("lose", Stuck::Ends(Finish::Loss)),
    ("win", Stuck::Ends(Finish::Win)),
    ("draw", Stuck::Ends(Finish::Draw)),
    ("score", Stuck::Ends(Finish::Score)),
    ("pass", Stuck::Passes),
];

/// The ground rules of a file, with the file's own start.
pub fn ground(root: &Node, strings: &Strings) -> Result<Ground> {
    let zones = Zones::read(root, setup::grid(root, strings)?, strings)?;
    let board = setup::board(root, &zones, strings)?;
    let alphabet = setup::alphabet(root, strings)?;
    let (counters, tallies) = setup::counters(root, strings)?;
    let letters = setup::start(root, &zones, &board, &alphabet, strings)?;
    let reader = Reader {
        root,
        strings,
        zones: &zones,
        board: &board,
        alphabet: &alphabet,
        counters: &counters,
        seat: Side::X,
        swapped: false,
    };
    let turns = [reader.turn(Side::X)?, reader.turn(Side::O)?];
    let stuck =
        root.get("stuck").map_or(Ok(STUCK[0].1), |it| strings.choice(it, "word", &STUCK))?;
    let start = State { letters, tallies, side: Side::X };
    Ok(Ground { board, alphabet, counters, start, endgame: strings.chosen.endgame, turns, stuck })
}

impl Reader<'_> {
    /// The reader of what is written for `x`, as it holds for `side`.
    fn for_side(self, side: Side) -> Self {
        Reader { seat: side, swapped: side == Side::O, ..self }
    }

    /// The reader of what is taken as written, from the seat of `side`.
    fn as_written(self, side: Side) -> Self {
        Reader { seat: side, swapped: false, ..self }
    }
}
