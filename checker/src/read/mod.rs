//! From the text of a rules file to ground rules, as `docs/rules-reference.md` defines them.
//!
//! There is no syntax tree. Each string is parsed once for either side, and each pattern is laid on
//! the board as it comes. Mistakes that leave the meaning clear, such as a start that does not meet
//! an option's `if`, are for the solver to report.

mod board;
mod conditions;
mod cursor;
mod grid;
mod material;
mod node;
mod options;
mod patterns;
mod rules;
mod simplify;
mod source;
mod turns;
mod ways;

use board::Board;
use node::Node;
use options::Options;
use source::Source;
use toml::de::{DeTable, DeValue};

use crate::fault::{Result, ensure};
use crate::game::notation::Notation;
use crate::game::{Game, Side};

const MAX_FILE_BYTES: usize = 256 << 10;
const KEYS: [&str; 19] = [
    "name", "credit", "about", "options", "board", "tiling", "holes", "lines", "zones", "pieces",
    "counters", "start", "moves", "parts", "after", "ends", "stuck", "score", "bonus",
];

/// Reads strings from one side's point of view.
#[derive(Clone, Copy)]
struct Reader<'a> {
    source: &'a Source<'a>,
    board: &'a Board,
    notation: &'a Notation,
    /// Whose `forward` and `row` are meant.
    seat: Side,
    /// Whether letters and counters stand for their partners.
    is_swapped: bool,
}

impl Reader<'_> {
    fn for_side(self, seat: Side) -> Self {
        Reader { seat, is_swapped: seat == Side::O, ..self }
    }
}

pub fn read(text: &str, given: &Options) -> Result<Game> {
    ensure!(text.len() <= MAX_FILE_BYTES, "the file is over 256 KiB");
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let table = DeTable::parse(&text).map_err(|error| error.message().to_owned())?;
    let document = DeValue::Table(table.into_inner());
    let root = Node(&document);
    root.allow_keys(&KEYS)?;
    let source = &Source::new(root, options::resolve(root, given)?);
    let board = &Board::read(source)?;
    let (notation, mut start) = material::read(source, board)?;

    let reader = Reader { source, board, notation: &notation, seat: Side::X, is_swapped: false };
    let mut turns = [reader.turn()?, reader.for_side(Side::O).turn()?];
    simplify::simplify(&mut turns, notation.all_letters());

    if let Some(side) = given.get("first").filter(|_| !source.options.contains_key("first")) {
        start.side = Side::read(side)?;
    }
    if let Some(position) = given.get("start") {
        start = notation.read(position)?;
    }
    let komi = source.options.get("komi").and_then(|komi| komi.parse().ok()).unwrap_or(0);
    Ok(Game { notation, start, turns, komi, is_misere: source.options["misere"] == "yes" })
}
