//! The conditions of `ends`: their truth in a position, and a zone in which it stays the same.

use kalmar_language::internal::ground::{self, Item};

use super::board::Board;
use super::links::{self, Link, beside_two, flood, neighbours};
use super::position::{ANY, Atoms, EMPTY, Letters, Sets, Zone};
use super::stencil::Stencil;
use crate::bits::{lowest, ones};

#[derive(Clone, PartialEq)]
pub enum Condition {
    Has(Vec<Stencil>),
    Joins(Joins),
    /// The sum of the terms is at least the first number and at most the second.
    Within(Vec<Count>, i64, i64),
    Not(Box<Condition>),
    All(Vec<Condition>),
}

#[derive(Clone, PartialEq)]
pub struct Joins {
    selection: Selection,
    links: Vec<Link>,
    pub sides: Vec<u64>,
}

/// A factor, and the cells that are counted.
pub type Count = (i64, Selection);

#[derive(Clone, Copy, PartialEq)]
pub struct Selection {
    fits: Letters,
    cells: u64,
}

/// What a zone is narrowed around.
pub struct Witness<'a> {
    pub sets: &'a Sets,
    /// The cells that each move on the way there has written.
    pub path: &'a [u64],
}

impl Condition {
    /// `None` if it reads the focus.
    pub fn new(condition: &ground::Condition, board: &Board) -> Option<Condition> {
        let not = |inner| Condition::Not(Box::new(inner));
        let each = |all: &[ground::Condition]| -> Option<Vec<Condition>> {
            all.iter().map(|it| Condition::new(it, board)).collect()
        };
        Some(match condition {
            ground::Condition::Always(true) => Condition::All(Vec::new()),
            ground::Condition::Always(false) => not(Condition::All(Vec::new())),
            ground::Condition::Has(instances) => Condition::Has(Stencil::group(instances, board)?),
            ground::Condition::Joins(joins) => Condition::Joins(Joins::new(joins, board)?),
            ground::Condition::Within(sum, least, most) => {
                let count =
                    |(factor, item): &(i64, Item)| Some((*factor, Selection::new(item, board)?));
                let counts = sum.counts.iter().map(count).collect::<Option<_>>()?;
                Condition::Within(counts, least - sum.constant, most - sum.constant)
            }
            ground::Condition::Not(inner) => not(Condition::new(inner, board)?),
            ground::Condition::All(all) => Condition::All(each(all)?),
            ground::Condition::Any(any) => {
                not(Condition::All(each(any)?.into_iter().map(not).collect()))
            }
        })
    }

    #[inline(always)]
    pub fn holds(&self, sets: &Sets) -> bool {
        match self {
            Condition::Has(stencils) => stencils.iter().any(|stencil| stencil.matches(sets) != 0),
            Condition::Joins(joins) => joins.holds(joins.selection.of(sets)),
            Condition::Within(counts, least, most) => (*least..=*most).contains(&sum(counts, sets)),
            compound => compound.compound_holds(sets),
        }
    }

    fn compound_holds(&self, sets: &Sets) -> bool {
        match self {
            Condition::Not(inner) => !inner.holds(sets),
            Condition::All(all) => all.iter().all(|inner| inner.holds(sets)),
            simple => simple.holds(sets),
        }
    }

    /// Narrows a zone until the condition has throughout the `truth` that it has at the witness.
    #[inline(always)]
    pub fn pin(&self, truth: bool, witness: &Witness, zone: &mut Zone) {
        match (self, truth) {
            (Condition::Has(stencils), true) => {
                let first = |it: &Stencil| Some(it.at(ones(it.matches(witness.sets)).next()?));
                *zone |= stencils.iter().find_map(first).unwrap_or_default().needs;
            }
            (Condition::Has(stencils), false) => {
                for stencil in stencils {
                    pin_unmatched(stencil, witness.sets, zone);
                }
            }
            (Condition::Joins(joins), _) => joins.pin(truth, witness, zone),
            (Condition::Within(counts, least, most), _) => {
                let (least, most) = match sum(counts, witness.sets) {
                    sum if sum < *least => (i64::MIN, least - 1),
                    sum if sum > *most => (most + 1, i64::MAX),
                    _ => (*least, *most),
                };
                pin_sum(counts, 1, most, witness.sets, zone);
                pin_sum(counts, -1, least.saturating_neg(), witness.sets, zone);
            }
            _ => self.pin_compound(truth, witness, zone),
        }
    }

    fn pin_compound(&self, truth: bool, witness: &Witness, zone: &mut Zone) {
        match self {
            Condition::Not(inner) => inner.pin(!truth, witness, zone),
            Condition::All(all) => {
                let deciding = all.iter().filter(|inner| inner.holds(witness.sets) == truth);
                for inner in deciding.take(if truth { all.len() } else { 1 }) {
                    inner.pin(truth, witness, zone);
                }
            }
            simple => simple.pin(truth, witness, zone),
        }
    }
}

/// Rules out each instance by one of its cells. A piece is preferred to an empty cell, on which a
/// move could be made.
#[inline(always)]
fn pin_unmatched(stencil: &Stencil, sets: &Sets, zone: &mut Zone) {
    let mut possible = stencil.matches(&(Atoms::ALL - *zone).sets());
    while let Some(anchor) = ones(possible).next() {
        let unmet = stencil.at(anchor).needs;
        let unmet = |letters: Letters| {
            (0..4)
                .filter(|it| letters >> it & 1 == 1)
                .fold(0, |cells, it| cells | unmet.0[it] & sets.of(1 << it))
        };
        let pieces = unmet(ANY ^ EMPTY);
        let choices = if pieces != 0 { pieces } else { unmet(EMPTY) };
        let ruled_out = |fits: Letters, cell: u64| {
            let terms = stencil.terms.iter().filter(|term| term.fits & !fits == 0);
            terms.fold(0, |anchors, term| anchors | cell >> term.shift) & possible
        };
        let terms = stencil.terms.iter().map(|term| (term.fits, 1u64 << (anchor + term.shift)));
        let terms = terms.filter(|(_, cell)| cell & choices != 0);
        let best = terms.max_by_key(|&(fits, cell)| ruled_out(fits, cell).count_ones());
        let (fits, cell) = best.expect("the witness fails the instance in some cell");
        *zone |= Atoms::of(fits, cell);
        possible &= !ruled_out(fits, cell);
    }
}

#[inline(always)]
fn sum(counts: &[Count], sets: &Sets) -> i64 {
    counts.iter().map(|(factor, it)| factor * i64::from(it.of(sets).count_ones())).sum()
}

/// Narrows a zone until `sign` times a sum is at most `most` throughout.
#[inline(always)]
fn pin_sum(counts: &[Count], sign: i64, most: i64, sets: &Sets, zone: &mut Zone) {
    // The letters that would raise a term, and the cells in which only the zone allows them.
    let doubtful = |&(factor, Selection { fits, cells }): &Count, zone: &Zone| {
        let raising = if sign * factor > 0 { fits } else { ANY ^ fits };
        (raising, cells & (Atoms::ALL - *zone).cells_with(raising) & !sets.of(raising))
    };
    let slack = |count: &Count| count.0.abs() * i64::from(doubtful(count, zone).1.count_ones());
    let mut highest = sign * sum(counts, sets) + counts.iter().map(slack).sum::<i64>();
    for count in counts {
        let (raising, mut cells) = doubtful(count, zone);
        while highest > most && cells != 0 {
            *zone |= Atoms::of(raising, lowest(cells));
            cells &= cells - 1;
            highest -= count.0.abs();
        }
    }
}

impl Selection {
    fn new(item: &Item, board: &Board) -> Option<Selection> {
        let selection = Selection { fits: item.fits.0 as u8, cells: board.cells_of(item.zone) };
        (!item.on_focus).then_some(selection)
    }

    #[inline(always)]
    fn of(self, sets: &Sets) -> u64 {
        sets.of(self.fits) & self.cells
    }
}

impl Joins {
    fn new(joins: &ground::Joins, board: &Board) -> Option<Joins> {
        Some(Joins {
            selection: Selection::new(&joins.item, board)?,
            links: links::of_pairs(joins.links.iter().map(|&(a, b)| (board.bit(a), board.bit(b)))),
            sides: joins.zones.iter().map(|&zone| board.cells_of(zone)).collect(),
        })
    }

    /// The cells that count as its stones.
    #[inline(always)]
    pub fn stones(&self, sets: &Sets) -> u64 {
        self.selection.of(sets)
    }

    /// The stones of the groups that touch every side.
    #[inline(always)]
    fn joined(&self, stones: u64) -> u64 {
        self.sides.iter().fold(stones, |stones, &side| flood(&self.links, stones, side))
    }

    /// The empty cells at a two-distance of 1 from a side, and at most 2. A stone counts as joined
    /// to the side if it has two ways there, of which the other player can block only one.
    #[inline(always)]
    pub fn reach(&self, side: u64, stones: u64, empty: u64) -> [u64; 2] {
        let (links, mut joined) = (&self.links, stones & side);
        loop {
            let beside = neighbours(links, joined);
            let near = (beside | side) & empty;
            let beside_two = beside_two(links, near);
            let more = (beside | beside_two) & stones & !joined;
            if more == 0 {
                let touched = neighbours(links, neighbours(links, near) & stones & !joined);
                return [near, (near | beside_two | touched) & empty];
            }
            joined |= more;
        }
    }

    #[inline(always)]
    fn holds(&self, stones: u64) -> bool {
        self.sides.iter().all(|side| side & stones != 0) && self.joined(stones) != 0
    }

    fn pin(&self, truth: bool, witness: &Witness, zone: &mut Zone) {
        let Selection { fits, cells } = self.selection;
        let stones = self.stones(witness.sets);
        if truth {
            // The latest stones are spared first, since their cells stay in the zones above.
            let order =
                witness.path.iter().rev().copied().chain(ones(stones).map(|cell| 1 << cell));
            let joined = self.joined(stones);
            let spare = |kept: u64, cells: u64| match kept & cells != 0 && self.holds(kept & !cells)
            {
                true => kept & !cells,
                false => kept,
            };
            *zone |= Atoms::of(ANY ^ fits, order.fold(joined, spare));
            return;
        }
        let possible = (Atoms::ALL - *zone).cells_with(fits) & cells;
        if self.holds(possible) {
            let allow = |allowed: u64, cell: u32| match self.holds(allowed | 1 << cell) {
                true => allowed,
                false => allowed | 1 << cell,
            };
            *zone |= Atoms::of(fits, possible & !ones(possible & !stones).fold(stones, allow));
        }
    }
}
