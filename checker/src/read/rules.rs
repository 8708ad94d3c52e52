//! `PATTERN -> RESULT along WAYS; x.NAME += N`.

use super::Reader;
use super::cursor::{Cursor, is_name_letter};
use super::patterns::{Placement, Template, UNBOUNDED, end_of_item, repeats};
use crate::fault::{Result, ensure};
use crate::game::Side;
use crate::game::pattern::{Instance, Pattern, Write};
use crate::game::position::{Counter, Letter};
use crate::game::rules::Rule;

/// The right side of a rule.
struct Replacement {
    fills: Vec<Fill>,
    /// The fill that has `^`.
    focus: Option<usize>,
}

#[derive(Clone, Copy)]
enum Fill {
    /// So many cells of a letter.
    Run(Letter, usize),
    /// The cells that are left over, which must be at least so many.
    Rest(Letter, usize),
    /// What an item matched.
    Item(usize),
}

impl Reader<'_> {
    pub(super) fn rule(&self, cursor: &mut Cursor) -> Result<Rule> {
        let template = self.template(cursor)?;
        cursor.expect("->")?;
        let replacement = self.replacement(cursor, &template)?;
        let ways = self.ways(cursor)?;
        let mut changes = Vec::new();
        while cursor.take(";") {
            let counter = self.counter(cursor)?;
            let sign = if cursor.take("+=") { 1 } else { cursor.expect("-=").map(|()| -1)? };
            changes.push((counter, sign * cursor.number()?));
        }
        let mut instances = Vec::new();
        self.lay(&template, &ways, &mut |placement| {
            instances.push(replacement.instance(&placement)?);
            self.source.spend_on_instance(placement.cells.len() + replacement.fills.len() / 8)
        })?;
        Ok(Rule { pattern: Pattern::new(instances), changes })
    }

    fn replacement(&self, cursor: &mut Cursor, template: &Template) -> Result<Replacement> {
        let (mut fills, mut focus) = (Vec::new(), None);
        while fills.is_empty() || !cursor.is_at_delimiter() {
            if cursor.take("^") {
                ensure!(focus.replace(fills.len()).is_none(), "the focus is one cell");
            }
            fills.push(self.fill(cursor, template)?);
            end_of_item(cursor)?;
        }
        let rests = fills.iter().filter(|fill| matches!(fill, Fill::Rest(..))).count();
        ensure!(rests <= 1, "only one letter can fill the cells that are left over");
        Ok(Replacement { fills, focus })
    }

    fn fill(&self, cursor: &mut Cursor, template: &Template) -> Result<Fill> {
        if cursor.take("$") {
            let item = cursor.number()?;
            ensure!((1..=template.items.len() as i64).contains(&item), "there is no item {item}");
            return Ok(Fill::Item(item as usize - 1));
        }
        let letter = self.letter(cursor.skip_spaces())?;
        match repeats(cursor)?.unwrap_or((1, 1)) {
            (fewest, UNBOUNDED) => Ok(Fill::Rest(letter, fewest)),
            (fewest, most) if fewest == most => Ok(Fill::Run(letter, most)),
            _ => Err("a letter of the result has no one length".into()),
        }
    }

    /// `x.NAME` or `o.NAME`.
    pub(super) fn counter(&self, cursor: &mut Cursor) -> Result<Counter> {
        let side =
            if cursor.take("x.") { Side::X } else { cursor.expect("o.").map(|()| Side::O)? };
        let name = cursor.take_while(is_name_letter);
        let found = self.notation.counters.iter().find(|(known, _)| known == name);
        let (_, pair) = found.ok_or_else(|| cursor.expected("a counter"))?;
        Ok(pair[if self.is_swapped { !side } else { side }])
    }
}

impl Replacement {
    fn instance(&self, placement: &Placement) -> Result<Instance> {
        let cells = placement.cells;
        let fewest = |fill: &Fill| match *fill {
            Fill::Run(_, len) | Fill::Rest(_, len) => len,
            Fill::Item(item) => placement.cells_of(item).len(),
        };
        let spare = cells.len().checked_sub(self.fills.iter().map(fewest).sum());
        let spare = spare.ok_or("the result is longer than the match")?;
        let mut writes = Vec::new();
        let mut focus = cells.len() - 1;
        for (number, &fill) in self.fills.iter().enumerate() {
            let start = writes.len();
            match fill {
                Fill::Run(letter, len) => writes.resize(start + len, Write::Put(letter)),
                Fill::Rest(letter, len) => writes.resize(start + len + spare, Write::Put(letter)),
                Fill::Item(item) => {
                    let only = only_letter(placement.template.items[item].0.fits);
                    let copy = |&cell| only.map_or(Write::Copy(cell), Write::Put);
                    writes.extend(placement.cells_of(item).iter().map(copy));
                }
            }
            if self.focus == Some(number) {
                ensure!(writes.len() == start + 1, "the focus is one cell");
                focus = start;
            }
        }
        ensure!(writes.len() == cells.len(), "the result is shorter than the match");
        let mut instance = placement.instance();
        for (touch, write) in instance.touches.iter_mut().zip(writes) {
            let idle = only_letter(touch.fits).map_or(Write::Copy(touch.cell), Write::Put);
            touch.write = if write == idle { Write::Keep } else { write };
        }
        Ok(Instance { tested_at: Some(cells[0]), leaves_focus: Some(cells[focus]), ..instance })
    }
}

fn only_letter(letters: u64) -> Option<Letter> {
    letters.is_power_of_two().then(|| letters.trailing_zeros() as Letter)
}
