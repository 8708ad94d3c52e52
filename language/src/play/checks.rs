//! Conditions, ready to be tested on bitboards.

use kalmar_bitboards::geometry::Cells;

use super::position::{LetterMask, Position, narrowed, shifted_down, shifted_up};
use super::stencil::Matcher;
use crate::ground::board::Cell;
use crate::ground::{Condition, Ground, Instance, Item, Joins, Sum};
use crate::limits;

pub enum Check<const W: usize, const P: usize> {
    Always(bool),
    Has(Matcher<W, P>),
    Joins(Box<Flood<W>>),
    Within(Total<W>, i64, i64),
    Not(Box<Check<W, P>>),
    All(Vec<Check<W, P>>),
    Any(Vec<Check<W, P>>),
}

pub struct Flood<const W: usize> {
    item: Selection<W>,
    /// For each difference between the numbers of connected cells, the lesser ones.
    links: Vec<(Cell, Cells<W>)>,
    zones: Vec<Cells<W>>,
}

pub struct Total<const W: usize> {
    counts: Vec<(i64, Selection<W>)>,
    sum: Sum,
}

struct Selection<const W: usize> {
    mask: LetterMask,
    zone: Cells<W>,
    on_focus: bool,
}

/// Makes the plain rules, within the limit of their size.
pub struct CheckBuilder<'a> {
    pub ground: &'a Ground,
    bytes_left: usize,
}

impl<'a> CheckBuilder<'a> {
    pub fn new(ground: &'a Ground) -> Self {
        CheckBuilder { ground, bytes_left: limits::RULE_BYTES }
    }

    pub fn matcher<const W: usize, const P: usize>(
        &mut self,
        instances: &[Instance],
    ) -> Option<Matcher<W, P>> {
        Matcher::new(
            instances,
            self.ground.alphabet.all(),
            self.ground.board.len(),
            &mut self.bytes_left,
        )
    }

    pub fn check<const W: usize, const P: usize>(
        &mut self,
        condition: &Condition,
    ) -> Option<Check<W, P>> {
        let mut each =
            |all: &[Condition]| all.iter().map(|it| self.check(it)).collect::<Option<_>>();
        Some(match condition {
            Condition::Always(holds) => Check::Always(*holds),
            Condition::All(all) => Check::All(each(all)?),
            Condition::Any(any) => Check::Any(each(any)?),
            Condition::Not(inner) => Check::Not(Box::new(self.check(inner)?)),
            Condition::Has(instances) => Check::Has(self.matcher(instances)?),
            Condition::Joins(joins) => Check::Joins(Box::new(Flood::new(joins))),
            Condition::Within(sum, least, most) => Check::Within(Total::new(sum), *least, *most),
        })
    }
}

impl<const W: usize, const P: usize> Check<W, P> {
    #[inline(always)]
    pub fn holds(&self, position: &Position<W, P>, focus: Option<Cell>) -> bool {
        match self {
            Check::Always(holds) => *holds,
            _ => self.evaluate(position, focus),
        }
    }

    fn evaluate(&self, position: &Position<W, P>, focus: Option<Cell>) -> bool {
        match self {
            Check::Always(holds) => *holds,
            Check::Has(matcher) => matcher.has_match(position, focus),
            Check::Joins(flood) => flood.joins(position, focus),
            Check::Within(total, least, most) => {
                (*least..=*most).contains(&total.of(position, focus))
            }
            Check::Not(inner) => !inner.evaluate(position, focus),
            Check::All(all) => all.iter().all(|inner| inner.evaluate(position, focus)),
            Check::Any(any) => any.iter().any(|inner| inner.evaluate(position, focus)),
        }
    }
}

impl<const W: usize> Selection<W> {
    fn new(item: &Item) -> Self {
        Selection {
            mask: LetterMask::new(item.fits),
            zone: narrowed(item.zone),
            on_focus: item.on_focus,
        }
    }

    #[inline(always)]
    fn cells<const P: usize>(&self, position: &Position<W, P>, focus: Option<Cell>) -> Cells<W> {
        let cells = self.mask.cells(position) & self.zone;
        if self.on_focus {
            focus.map_or(Cells::EMPTY, |it| cells & Cells::of(it.into()))
        } else {
            cells
        }
    }
}

impl<const W: usize> Total<W> {
    pub fn new(sum: &Sum) -> Self {
        let counts = sum.counts.iter().map(|(factor, item)| (*factor, Selection::new(item)));
        Total { counts: counts.collect(), sum: sum.clone() }
    }

    #[inline]
    pub fn of<const P: usize>(&self, position: &Position<W, P>, focus: Option<Cell>) -> i64 {
        let count = |(factor, item): &(i64, Selection<W>)| {
            factor * i64::from(item.cells(position, focus).count())
        };
        self.sum.off_board(position.tallies()) + self.counts.iter().map(count).sum::<i64>()
    }
}

impl<const W: usize> Flood<W> {
    fn new(joins: &Joins) -> Self {
        let mut links: std::collections::BTreeMap<Cell, Cells<W>> = Default::default();
        for &(low, high) in &joins.links {
            *links.entry(high - low).or_default() |= Cells::of(low.into());
        }
        let zones = joins.zones.iter().copied().map(narrowed).collect();
        Flood { item: Selection::new(&joins.item), links: links.into_iter().collect(), zones }
    }

    #[inline(never)]
    fn joins<const P: usize>(&self, position: &Position<W, P>, focus: Option<Cell>) -> bool {
        let meets_all = |cells: Cells<W>| self.zones.iter().all(|&zone| cells.meets(zone));
        let mut left = self.item.cells(position, focus);
        while meets_all(left) {
            let mut group = left & self.zones[0];
            // With two zones it does not matter which cell of the first is joined to the second.
            if self.zones.len() > 2 {
                group = group.iter().take(1).collect();
            }
            let mut before = Cells::EMPTY;
            while group != before {
                before = group;
                for &(by, lows) in &self.links {
                    group |= (shifted_up(group & lows, by) | shifted_down(group, by) & lows) & left;
                }
            }
            if meets_all(group) {
                return true;
            }
            left -= group;
        }
        false
    }
}
