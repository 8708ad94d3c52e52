//! Names for moves, as a player would write them.
//!
//! | Name | Turn |
//! |---|---|
//! | `c3` | One cell changes |
//! | `a1-b2`, `a1xc3` | From and to, with `x` if it takes a piece |
//! | `a1xc3xe5`, `a1-a4xd7` | Several parts |
//! | `c3:X`, `c3~2` | What is put, or else a number, where names would be equal |

use rustc_hash::FxHashMap;

use crate::ground::board::Cell;
use crate::ground::{Ground, State, Write};

/// One rule of a turn, as it was played.
#[derive(Clone)]
pub struct PlayedRule {
    pub before: State,
    pub after: State,
    /// The cells of its match in order, and what it does to each.
    pub writes: Vec<(Cell, Write)>,
}

/// The ways to write one turn, from the shortest.
pub type Spellings = [String; 2];

pub fn spellings(ground: &Ground, turn: &[PlayedRule]) -> Spellings {
    let named = Vec::from_iter(turn.iter().filter(|played| turn.len() == 1 || played.changes()));
    let Some((last, end)) = named.last().zip(turn.last()) else {
        return ["pass"; 2].map(String::from);
    };
    let (_, cell) = last.ends(ground);
    let put = ground.alphabet.signs[usize::from(end.after.letters[usize::from(cell)])];
    let name = joined(ground, named);
    [name.clone(), format!("{name}:{put}")]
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
    let mut name = String::new();
    let mut last = None;
    for played in rules {
        let (from, to) = played.ends(ground);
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
pub fn distinct(all: &[Spellings]) -> Vec<String> {
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    all.iter().flatten().for_each(|name| *uses.entry(name).or_default() += 1);
    let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
    let mut names = Vec::new();
    for spellings @ [short, long] in all {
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
    fn changes(&self) -> bool {
        self.before != self.after
    }

    /// Where a piece of the mover comes from and goes to, if one does.
    fn step(&self, ground: &Ground) -> Option<(Cell, Cell)> {
        let (first, to) = self.ends(ground);
        let from = if first == to { self.writes[0].0 } else { first };
        let arrives = is_movers(ground, &self.before, from) && is_movers(ground, &self.after, to);
        (arrives && from != to).then_some((from, to))
    }

    /// The first and the last cell that it writes, from where a piece of the mover leaves.
    fn ends(&self, ground: &Ground) -> (Cell, Cell) {
        let mut written = self.writes.iter().filter(|it| it.1 != Write::Keep).map(|it| it.0);
        let first = written.next().unwrap_or(self.writes[0].0);
        let last = written.next_back().unwrap_or(first);
        let is_backwards = is_movers(ground, &self.before, last)
            && !is_movers(ground, &self.after, last)
            && !is_movers(ground, &self.before, first)
            && self.writes.iter().all(|it| !matches!(it.1, Write::Copy(_)));
        if is_backwards { (last, first) } else { (first, last) }
    }

    fn takes(&self, ground: &Ground) -> bool {
        let enemies = |state: &State| {
            let letters = self.writes.iter().map(|&(cell, _)| state.letters[usize::from(cell)]);
            letters.filter(|&it| ground.alphabet.owner(it) == Some(!state.side)).count()
        };
        enemies(&self.after) < enemies(&self.before)
    }
}

fn is_movers(ground: &Ground, state: &State, cell: Cell) -> bool {
    ground.alphabet.owner(state.letters[usize::from(cell)]) == Some(state.side)
}
