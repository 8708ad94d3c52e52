//! Reading the strings of a file straight into ground rules.
//!
//! Each string is read once for either side, so there is no syntax tree: a [`Reader`] knows whose
//! seat it is in and whether letters are swapped, and lays each pattern on the board as it comes.

mod condition;
mod directions;
mod hints;
mod instantiate;
mod pattern;
mod rule;
mod score;
mod setup;
mod turn;
mod zones;

use std::cell::RefCell;

use kalmar_bitboards::Side;
pub use zones::OutlineWord;
use zones::Zones;

use crate::ground::board::Board;
use crate::ground::counters::{Change, Counter};
use crate::ground::letters::Alphabet;
use crate::ground::{Condition, Finish, Ground, State, Stuck};
use crate::syntax::{Cursors, Node, Result, Span};

/// The ground rules of a file, and what its text says beyond them.
pub struct Reading {
    /// With the file's own start.
    pub ground: Ground,
    pub requirements: Vec<Requirement>,
    /// One for each counter.
    pub counter_uses: Vec<CounterUse>,
    pub outline_words: Vec<OutlineWord>,
}

/// What a file does with a counter, even in rules that an option switches off.
#[derive(Clone, Default)]
pub struct CounterUse {
    /// Whether a condition or the score names it.
    pub is_read: bool,
    pub changes: Vec<Change>,
}

/// The `if` of an option, which the file's start must meet.
pub struct Requirement {
    pub option: String,
    pub when: Condition,
    pub span: Span,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    root: &'a Node,
    cursors: &'a Cursors<'a>,
    zones: &'a Zones,
    board: &'a Board,
    alphabet: &'a Alphabet,
    counters: &'a [Counter],
    counter_uses: &'a RefCell<Vec<CounterUse>>,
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

pub fn read(root: &Node, cursors: &Cursors) -> Result<Reading> {
    let zones = Zones::read(root, setup::grid(root, cursors)?, cursors)?;
    let board = setup::board(root, &zones, cursors)?;
    let alphabet = setup::alphabet(root, cursors)?;
    let (counters, tallies) = setup::counters(root, cursors)?;
    let letters = setup::start(root, &zones, &board, &alphabet, cursors)?;
    let counter_uses = RefCell::new(vec![CounterUse::default(); counters.len()]);
    let reader = Reader {
        root,
        cursors,
        zones: &zones,
        board: &board,
        alphabet: &alphabet,
        counters: &counters,
        counter_uses: &counter_uses,
        seat: Side::X,
        swapped: false,
    };
    let turns = [reader.turn(Side::X)?, reader.turn(Side::O)?];
    let stuck =
        root.get("stuck").map_or(Ok(STUCK[0].1), |it| cursors.choice(it, "word", &STUCK))?;
    let start = State { letters, tallies, side: Side::X };
    let requirements = reader.requirements()?;
    let endgame = cursors.chosen.endgame;
    Ok(Reading {
        ground: Ground { board, alphabet, counters, start, endgame, turns, stuck },
        requirements,
        counter_uses: counter_uses.into_inner(),
        outline_words: zones.outline_words.into_inner(),
    })
}

impl Reader<'_> {
    fn requirements(&self) -> Result<Vec<Requirement>> {
        let mut requirements = Vec::new();
        for option in self.root.named("options")? {
            let Some(node) = option.node.get("if") else { continue };
            let when = self.cursors.read(node, "a condition", |cursor| self.condition(cursor))?;
            let (option, span) = (option.key.clone(), node.span.clone());
            requirements.push(Requirement { option, when, span });
        }
        Ok(requirements)
    }

    /// The reader of what is written for `x`, as it holds for `side`.
    fn for_side(self, side: Side) -> Self {
        Reader { seat: side, swapped: side == Side::O, ..self }
    }

    /// The reader of what is taken as written, from the seat of `side`.
    fn as_written(self, side: Side) -> Self {
        Reader { seat: side, swapped: false, ..self }
    }
}
