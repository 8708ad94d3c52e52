//! Ground conditions and sums, and their values in a position.

use smallvec::smallvec;

use super::Cell;
use super::pattern::Pattern;
use super::position::{Counter, Letters, PerCell, Position, contains};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    Always(bool),
    Has(Pattern),
    Joins(Joins),
    Within { sum: Sum, least: i64, most: i64 },
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// The cells of a zone that hold certain letters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    pub fits: Letters,
    pub zone: Vec<bool>,
    pub on_focus: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Joins {
    pub item: Item,
    pub neighbours: Vec<Vec<Cell>>,
    /// At least two.
    pub zones: Vec<Vec<bool>>,
}

/// A constant, and terms with their factors.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sum {
    pub constant: i64,
    pub counts: Vec<(i64, Item)>,
    pub counters: Vec<(i64, Counter)>,
}

impl Condition {
    pub fn holds(&self, position: &Position, focus: Option<Cell>) -> bool {
        let cells = &position.cells[..];
        match self {
            Condition::Always(holds) => *holds,
            Condition::Has(pattern) => pattern.matches(position, focus).next().is_some(),
            Condition::Joins(joins) => joins.holds(focus, |cell, fits| contains(fits, cells[cell])),
            Condition::Within { sum, least, most } => {
                (*least..=*most).contains(&sum.value(position, focus))
            }
            Condition::Not(inner) => !inner.holds(position, focus),
            Condition::All(operands) => operands.iter().all(|it| it.holds(position, focus)),
            Condition::Any(operands) => operands.iter().any(|it| it.holds(position, focus)),
        }
    }

    pub fn uses_focus(&self) -> bool {
        match self {
            Condition::Always(_) => false,
            Condition::Has(pattern) => pattern.needs_focus(),
            Condition::Joins(joins) => joins.item.on_focus,
            Condition::Within { sum, .. } => sum.counts.iter().any(|(_, item)| item.on_focus),
            Condition::Not(inner) => inner.uses_focus(),
            Condition::All(operands) | Condition::Any(operands) => {
                operands.iter().any(Condition::uses_focus)
            }
        }
    }
}

impl Item {
    /// Whether the item can match on a cell, if the letter there fits.
    pub fn covers(&self, cell: Cell, focus: Option<Cell>) -> bool {
        self.zone[cell] && (!self.on_focus || focus == Some(cell))
    }
}

impl Joins {
    /// Whether one connected group of the cells that pass a test meets every zone.
    pub fn holds(&self, focus: Option<Cell>, test: impl Fn(Cell, Letters) -> bool) -> bool {
        let is_member = |cell| self.item.covers(cell, focus) && test(cell, self.item.fits);
        let mut seen: PerCell<bool> = smallvec![false; self.neighbours.len()];
        let mut group = PerCell::new();
        for seed in (0..seen.len()).filter(|&cell| self.zones[0][cell] && is_member(cell)) {
            if std::mem::replace(&mut seen[seed], true) {
                continue;
            }
            group.clear();
            group.push(seed);
            let mut done = 0;
            while let Some(&cell) = group.get(done) {
                done += 1;
                for &next in &self.neighbours[cell] {
                    if !std::mem::replace(&mut seen[next], true) && is_member(next) {
                        group.push(next);
                    }
                }
            }
            if self.zones.iter().all(|zone| group.iter().any(|&cell| zone[cell])) {
                return true;
            }
        }
        false
    }
}

impl Sum {
    pub fn value(&self, position: &Position, focus: Option<Cell>) -> i64 {
        let count = |item: &Item| {
            let cells = position.cells.iter().enumerate();
            cells.filter(|&(cell, &it)| item.covers(cell, focus) & contains(item.fits, it)).count()
        };
        let counts = self.counts.iter().map(|(factor, item)| factor * count(item) as i64);
        let counters = self.counters.iter().map(|(factor, it)| factor * it.get(position.counters));
        self.constant + counts.chain(counters).sum::<i64>()
    }
}
