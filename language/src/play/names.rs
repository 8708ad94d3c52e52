//! Names for moves, as a player would write them.
//!
//! | Name | Turn |
//! |---|---|
//! | `c3` | One cell changes |
//! | `a1-b2`, `a1xc3` | From and to, with `x` if it takes a piece |
//! | `a1xc3xe5`, `a1-a4xd7` | Several parts |
//! | `c3:X`, `c3~2` | What is put, or else a number, where names would be equal |

use kalmar_bitboards::Side;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ground::board::Cell;
use crate::ground::letters::Letter;
use crate::ground::{Ground, Write};

/// One rule of a turn, as it was played.
#[derive(Clone)]
pub struct PlayedRule {
    pub side: Side,
    /// The cells of its match, in order.
    pub cells: SmallVec<[PlayedCell; 4]>,
}

/// What a rule has done to one cell.
#[derive(Clone, Copy)]
pub struct PlayedCell {
    pub cell: Cell,
    pub write: Write,
    pub before: Letter,
    pub after: Letter,
}

/// The ways to write one turn, from the shortest.
pub type Spellings = [String; 2];

pub fn spellings(ground: &Ground, turn: &[PlayedRule]) -> Spellings {
    let named = || turn.iter().filter(|played| turn.len() == 1 || played.changes());
    let Some(last) = named().next_back() else { return ["pass"; 2].map(String::from) };
    let name = joined(ground, named());
    let mut longer = String::with_capacity(name.len() + 2) + &name + ":";
    longer.push(ground.alphabet.signs[usize::from(last.ends(ground).1.after)]);
    [name, longer]
}

/// How the name of every turn of several rules begins, if these rules are its first.
pub fn route(ground: &Ground, played: &[PlayedRule]) -> String {
    joined(ground, played.iter().filter(|played| played.changes()))
}

/// The cells where a turn begins and ends, if it is one unbroken path: a chain of jumps, or a
/// piece that grows a copy of itself.
pub fn two_ends(ground: &Ground, turn: &[PlayedRule]) -> Option<String> {
    let steps = turn.iter().filter(|played| played.changes()).map(|played| played.step(ground));
    let steps: Vec<(Cell, Cell)> = steps.collect::<Option<_>>()?;
    let [from, to] = [steps.first()?.0, steps.last()?.1].map(|cell| ground.board.name(cell));
    steps.windows(2).all(|pair| pair[0].1 == pair[1].0).then(|| format!("{from}-{to}"))
}

fn joined<'a>(ground: &Ground, rules: impl IntoIterator<Item = &'a PlayedRule>) -> String {
    let mut name = String::with_capacity(16);
    let mut last = None;
    for played in rules {
        let [from, to] = <[_; 2]>::from(played.ends(ground)).map(|it| it.cell);
        let takes = played.takes(ground);
        if last != Some(from) {
            let joint = if takes && from == to { "x" } else { "/" };
            name += last.map_or("", |_| joint);
            name += &ground.board.name(from);
        }
        if from != to {
            name += if takes { "x" } else { "-" };
            name += &ground.board.name(to);
        }
        last = Some(to);
    }
    name
}

/// For each turn the shortest name that no other has.
pub fn distinct(all: Vec<Spellings>) -> Vec<String> {
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    uses.reserve(2 * all.len());
    all.iter().for_each(|[short, _]| *uses.entry(short).or_default() += 1);
    if uses.len() == all.len() {
        return all.into_iter().map(|[short, _]| short).collect();
    }
    all.iter().for_each(|[_, long]| *uses.entry(long).or_default() += 1);
    let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
    let mut names = Vec::new();
    for spellings @ [short, long] in &all {
        // A pass has one spelling, which was counted twice.
        let alone = 1 + usize::from(short == long);
        names.push(spellings.iter().find(|it| uses[it.as_str()] == alone).cloned().unwrap_or_else(
            || {
                let number = numbers.entry(short).or_default();
                *number += 1;
                format!("{short}~{number}")
            },
        ));
    }
    names
}

/// A name with all but its cells left out, so that `a1c3`, `a1-c3` and `A1xC3` are alike.
pub fn cells_only(name: &str) -> String {
    let signs: Vec<char> = name.to_ascii_lowercase().chars().collect();
    let is_joint = |at: usize| match signs[at] {
        'x' => signs.get(at + 1).is_some_and(char::is_ascii_alphabetic),
        sign => "-/".contains(sign),
    };
    (0..signs.len()).filter(|&at| !is_joint(at)).map(|at| signs[at]).collect()
}

impl PlayedRule {
    pub fn changes(&self) -> bool {
        self.cells.iter().any(|it| it.before != it.after)
    }

    /// Where a piece of the mover comes from and goes to, if one does.
    fn step(&self, ground: &Ground) -> Option<(Cell, Cell)> {
        let (first, to) = self.ends(ground);
        let from = if first.cell == to.cell { self.cells[0] } else { first };
        let arrives = self.is_movers(ground, from.before) && self.is_movers(ground, to.after);
        (arrives && from.cell != to.cell).then_some((from.cell, to.cell))
    }

    /// The first and the last cell that it writes, from where a piece of the mover leaves.
    fn ends(&self, ground: &Ground) -> (PlayedCell, PlayedCell) {
        let mut written = self.cells.iter().copied().filter(|it| it.write != Write::Keep);
        let first = written.next().unwrap_or(self.cells[0]);
        let last = written.next_back().unwrap_or(first);
        let is_backwards = self.is_movers(ground, last.before)
            && !self.is_movers(ground, last.after)
            && !self.is_movers(ground, first.before)
            && self.cells.iter().all(|it| !matches!(it.write, Write::Copy(_)));
        if is_backwards { (last, first) } else { (first, last) }
    }

    fn takes(&self, ground: &Ground) -> bool {
        let is_enemy = |letter: Letter| ground.alphabet.owner(letter) == Some(!self.side);
        let before = self.cells.iter().filter(|it| is_enemy(it.before)).count();
        self.cells.iter().filter(|it| is_enemy(it.after)).count() < before
    }

    fn is_movers(&self, ground: &Ground, letter: Letter) -> bool {
        ground.alphabet.owner(letter) == Some(self.side)
    }
}
