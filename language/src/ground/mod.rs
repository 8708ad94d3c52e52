//! Ground rules: a file with its options filled in and its patterns laid on the board.
//!
//! Nothing here has a direction, a line or a repeated item any more. A rule is the list of its
//! *instances*, each of which names its cells. The plain rules, the search for symmetries and the
//! compiler to cubes all read only this form.

pub mod board;
mod contents;
pub mod counters;
pub mod effects;
pub mod formula;
pub mod letters;
pub mod materials;
pub mod monotone;
pub mod normal;
pub mod notation;
mod simplify;
pub mod symmetry;
pub mod views;

use board::{Board, Cell, Zone};
use counters::{Change, Counter, CounterBits, Slot};
use kalmar_bitboards::{Endgame, Side};
use letters::{Alphabet, EMPTY, Letter, Letters};
use serde::Serialize;

use crate::syntax::Span;

/// One member of a rules file.
pub struct Ground {
    pub board: Board,
    pub alphabet: Alphabet,
    pub counters: Vec<Counter>,
    pub start: State,
    pub endgame: Option<Endgame>,
    /// The rules with `x` to move, and with `o` to move.
    pub turns: [Turn; 2],
    pub stuck: Stuck,
}

/// A position in its plainest form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub letters: Vec<Letter>,
    pub tallies: CounterBits,
    pub side: Side,
}

/// The rules with one side to move.
#[derive(Default)]
pub struct Turn {
    /// Tested in order before it moves.
    pub ends: Vec<End>,
    /// The list of `moves`, and then the parts.
    pub lists: Vec<List>,
    pub after: Vec<Rule>,
    /// Its score less the other side's.
    pub lead: Sum,
    /// Where a side gets the file's `bonus`. The first that holds takes the place of `lead`.
    pub bonuses: Vec<Bonus>,
    /// Its bonus as written. `bonuses` leaves it out where it cannot change the winner.
    pub bonus: Sum,
}

/// A lead with a bonus in it, and the positions that have it.
pub struct Bonus {
    pub when: Condition,
    pub lead: Sum,
}

/// The number of the list with which a turn begins.
pub const MOVES: usize = 0;

/// Sections of entries. Only the first section with a legal entry counts.
pub type List = Vec<Vec<Entry>>;

pub enum Entry {
    Pass,
    Play(Box<Play>),
}

pub struct Play {
    pub rule: Rule,
    pub when: Condition,
    /// The list with which the turn goes on, and when.
    pub then: Option<(usize, Condition)>,
}

pub struct Rule {
    pub instances: Vec<Instance>,
    pub changes: Vec<Change>,
    pub origin: Origin,
}

/// Where in the file something is written.
#[derive(Clone, Debug)]
pub struct Origin {
    pub span: Span,
    /// Whether it depends on an option.
    pub has_option: bool,
}

/// One way to lay a pattern on the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    /// In the order of the pattern.
    pub touches: Box<[Touch]>,
    /// Where the focus must be.
    pub needs_focus: Option<Cell>,
    /// The focus of the rule's `if`, and the focus that it leaves, unless nothing looks at them.
    pub tested_at: Option<Cell>,
    pub leaves_focus: Option<Cell>,
}

/// What an instance asks of one cell, and does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Touch {
    pub cell: Cell,
    pub fits: Letters,
    pub write: Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Write {
    Keep,
    Put(Letter),
    /// What another cell of the instance held.
    Copy(Cell),
}

pub struct End {
    pub result: Finish,
    pub when: Condition,
    pub origin: Origin,
}

/// How a game ends, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Finish {
    Win,
    Loss,
    Draw,
    Score,
}

/// What befalls a player with no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Stuck {
    Ends(Finish),
    Passes,
}

pub enum Condition {
    Always(bool),
    /// Some instance matches. `through` is this too, with instances that need the focus.
    Has(Vec<Instance>),
    Joins(Box<Joins>),
    /// The sum is at least the first number and at most the second.
    Within(Sum, i64, i64),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

pub struct Joins {
    pub item: Item,
    /// The pairs of connected cells, the lesser first.
    pub links: Vec<(Cell, Cell)>,
    pub zones: Vec<Zone>,
}

/// The cells of a zone that hold certain letters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub fits: Letters,
    pub zone: Zone,
    pub on_focus: bool,
}

/// A number, and terms with their factors.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    pub constant: i64,
    pub counts: Vec<(i64, Item)>,
    pub slots: Vec<(i64, Slot)>,
}

impl Ground {
    /// The empty cell, and the letters that the start has or a rule puts down. Any other letter is
    /// no part of the game.
    pub fn letters_in_play(&self) -> Letters {
        let instances = self.turns.iter().flat_map(Turn::rules).flat_map(|rule| &rule.instances);
        let put = instances.flat_map(|it| &it.touches).filter_map(|touch| match touch.write {
            Write::Put(letter) => Some(letter),
            Write::Keep | Write::Copy(_) => None,
        });
        self.start.letters.iter().copied().chain(put).chain([EMPTY]).collect()
    }
}

impl Sum {
    /// This sum less another.
    pub fn less(mut self, other: Sum) -> Sum {
        self.constant -= other.constant;
        self.counts.extend(other.counts.into_iter().map(|(factor, item)| (-factor, item)));
        self.slots.extend(other.slots.into_iter().map(|(factor, slot)| (-factor, slot)));
        self
    }

    /// All of it but its counts of cells.
    #[inline]
    pub fn off_board(&self, tallies: CounterBits) -> i64 {
        let terms = self.slots.iter().map(|&(factor, slot)| factor * i64::from(slot.get(tallies)));
        self.constant + terms.sum::<i64>()
    }
}

impl Condition {
    pub fn uses_focus(&self) -> bool {
        match self {
            Condition::Always(_) => false,
            Condition::Has(instances) => needs_focus(instances),
            Condition::Joins(joins) => joins.item.on_focus,
            Condition::Within(sum, ..) => sum.counts.iter().any(|(_, item)| item.on_focus),
            Condition::Not(inner) => inner.uses_focus(),
            Condition::All(all) | Condition::Any(all) => all.iter().any(Condition::uses_focus),
        }
    }
}

/// Whether the instances of one pattern need the focus: all do, or none.
pub fn needs_focus(instances: &[Instance]) -> bool {
    instances.first().is_some_and(|instance| instance.needs_focus.is_some())
}

/// The entries of a list that are not a pass.
pub fn plays(list: &List) -> impl Iterator<Item = &Play> {
    list.iter().flatten().filter_map(|entry| match entry {
        Entry::Pass => None,
        Entry::Play(play) => Some(&**play),
    })
}

impl Turn {
    /// The rules of every list, and those of `after`.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.lists.iter().flat_map(plays).map(|play| &play.rule).chain(&self.after)
    }
}

impl Instance {
    /// The letters that a touch may leave in its cell.
    pub fn written(&self, touch: &Touch) -> Letters {
        match touch.write {
            Write::Keep => touch.fits,
            Write::Put(letter) => Letters::of(letter),
            Write::Copy(from) => self.fits_at(from),
        }
    }

    fn fits_at(&self, cell: Cell) -> Letters {
        self.touches.iter().find(|it| it.cell == cell).map_or(Letters(0), |it| it.fits)
    }

    /// How many cells hold what a touch's cell held, once the instance is played.
    pub fn copies_of(&self, touch: &Touch) -> i32 {
        let copies = self.touches.iter().filter(|it| it.write == Write::Copy(touch.cell));
        copies.count() as i32 + i32::from(touch.write == Write::Keep)
    }

    /// The least and the most that it changes the number of cells with one of `letters`.
    pub fn gain(&self, letters: Letters) -> (i32, i32) {
        self.touches.iter().fold((0, 0), |(least, most), touch| {
            let put = i32::from(matches!(touch.write, Write::Put(letter) if letters.has(letter)));
            let more = self.copies_of(touch) - 1;
            let if_surely = if touch.fits.0 & !letters.0 == 0 { more } else { 0 };
            let if_at_all = if touch.fits.0 & letters.0 != 0 { more } else { 0 };
            (least + put + if_surely.min(if_at_all), most + put + if_surely.max(if_at_all))
        })
    }
}
