//! Rules: `PATTERN -> RESULT along WAYS; x.NAME += N`.

use kalmar_bitboards::Side;

use super::instantiate::Embedding;
use super::pattern::{ANY_NUMBER, Pattern, end_item, is_over, repeats};
use super::{Reader, hints};
use crate::ground::counters::{Change, Slot};
use crate::ground::letters::Letter;
use crate::ground::{Instance, Origin, Rule, Write};
use crate::syntax::{Cursor, Diagnostic, Result, is_name_letter};

/// One item of a result.
struct Fill {
    with: Filling,
    takes_focus: bool,
}

#[derive(Clone, Copy)]
enum Filling {
    /// A run of one letter, with its length.
    Letters(Letter, usize),
    /// A letter in the cells that are left over, of which there are at least so many.
    Rest(Letter, usize),
    /// What an item of the pattern matched.
    Item(usize),
}

impl Reader<'_> {
    pub(super) fn rule(&self, cursor: &mut Cursor, origin: Origin) -> Result<Rule> {
        let start = cursor.skip_spaces();
        self.refuse_entry(cursor)?;
        let text = cursor.rest().to_owned();
        let pattern = self.pattern(cursor).map_err(|fault| hints::about_arrow(fault, &text))?;
        if !cursor.take("->") {
            return Err(cursor.expected("'->' and a result, as in \"x . -> . x\""));
        }
        let result = self.result(cursor, &pattern)?;
        if !is_balanced(&pattern, &result) {
            let help = "expected the result to fill exactly the cells that the pattern matches";
            return Err(cursor.fault(start, "has two sides that can differ in length", help));
        }
        let ways = self.ways(cursor)?;
        let mut changes = Vec::new();
        while cursor.take(";") {
            changes.push(self.change(cursor)?);
        }
        let mut instances = Vec::new();
        self.lay(&pattern, &ways, &cursor.span, &mut |laid| {
            instances.push(filled(&laid, &result));
            self.cursors.add_instance(laid.cells.len() + result.len() / 8, &cursor.span)
        })?;
        Ok(Rule { instances, changes, origin })
    }

    fn result(&self, cursor: &mut Cursor, pattern: &Pattern) -> Result<Vec<Fill>> {
        let mut result: Vec<Fill> = Vec::new();
        while result.is_empty() || !is_over(cursor) {
            let start = cursor.skip_spaces();
            self.refuse_word(cursor)?;
            let takes_focus = cursor.take_adjoining("^");
            let (with, is_repeated) = self.filling(cursor, pattern)?;
            end_item(cursor, start)?;
            if takes_focus && is_repeated {
                return Err(cursor.fault(start, "is repeated", "expected one cell for the focus"));
            }
            if takes_focus && result.iter().any(|earlier| earlier.takes_focus) {
                return Err(cursor.fault(start, "is a second focus", "expected at most one ^"));
            }
            let is_rest = |with: Filling| matches!(with, Filling::Rest(..));
            if is_rest(with) && result.iter().any(|earlier| is_rest(earlier.with)) {
                let help = "expected at most one * or + in a result";
                return Err(cursor.fault(start, "is the second to take the cells left over", help));
            }
            result.push(Fill { with, takes_focus });
        }
        Ok(result)
    }

    /// Reads a filling, and tells whether it is repeated.
    fn filling(&self, cursor: &mut Cursor, pattern: &Pattern) -> Result<(Filling, bool)> {
        let start = cursor.at;
        if cursor.take_adjoining("$") {
            let item = cursor.number()? - 1;
            let repeated = usize::try_from(item).ok().and_then(|item| pattern.items.get(item));
            let help = format!("expected $1 to ${}", pattern.items.len());
            let repeated =
                repeated.ok_or_else(|| cursor.fault(start, "is no item of the pattern", &help))?;
            return Ok((Filling::Item(item as usize), repeated.is_repeated));
        }
        let letter = self.letter(cursor)?;
        match repeats(cursor)? {
            None => Ok((Filling::Letters(letter, 1), false)),
            Some((fewest, ANY_NUMBER)) => Ok((Filling::Rest(letter, fewest), true)),
            Some((fewest, most)) if fewest == most => Ok((Filling::Letters(letter, most), true)),
            Some(_) => Err(cursor.fault(start, "has no one length", "expected {COUNT}, * or +")),
        }
    }

    fn change(&self, cursor: &mut Cursor) -> Result<Change> {
        let (counter, slot) = self.slot(cursor)?;
        let sign = match () {
            () if cursor.take("+=") => 1,
            () if cursor.take("-=") => -1,
            () => return Err(cursor.expected("'+=' or '-='")),
        };
        let change = Change { slot, amount: sign * cursor.number()? };
        self.counter_uses.borrow_mut()[counter].changes.push(change);
        Ok(change)
    }

    /// `x.NAME` or `o.NAME`, with the number of its counter.
    pub(super) fn slot(&self, cursor: &mut Cursor) -> Result<(usize, Slot)> {
        let written = Side::BOTH.into_iter().find(|side| cursor.take(&format!("{side}.")));
        let written =
            written.ok_or_else(|| cursor.expected("a counter, as in x.hand or o.hand"))?;
        let start = cursor.at;
        let name = cursor.take_while(is_name_letter);
        let counter =
            self.counters.iter().position(|counter| counter.name == name).ok_or_else(|| {
                let names: Vec<&str> = self.counters.iter().map(|counter| &*counter.name).collect();
                Diagnostic::unknown(cursor.since(start), "counter", &name, &names)
            })?;
        Ok((counter, self.counters[counter].slots[if self.swapped { !written } else { written }]))
    }
}

/// Whether the result fills the match, however many cells each item takes.
fn is_balanced(pattern: &Pattern, result: &[Fill]) -> bool {
    // The cells left over are linear in the items' lengths, so their extremes are at the ends.
    let mut factors = vec![1i128; pattern.items.len()];
    let mut written = 0;
    let mut rest = None;
    for fill in result {
        match fill.with {
            Filling::Letters(_, count) => written += count as i128,
            Filling::Rest(_, fewest) => rest = Some(fewest as i128),
            Filling::Item(item) => factors[item] -= 1,
        }
    }
    let extreme = |pick: fn(i128, i128) -> i128| {
        let terms = factors.iter().zip(&pattern.items);
        terms.map(|(k, it)| pick(k * it.fewest as i128, k * it.most as i128)).sum::<i128>()
            - written
    };
    match rest {
        Some(fewest) => extreme(i128::min) >= fewest,
        None => extreme(i128::min) == 0 && extreme(i128::max) == 0,
    }
}

fn filled(laid: &Embedding, result: &[Fill]) -> Instance {
    let len = |fill: &Fill| match fill.with {
        Filling::Letters(_, count) => count,
        Filling::Rest(..) => 0,
        Filling::Item(item) => laid.cells_of(item).len(),
    };
    let left_over = laid.cells.len() - result.iter().map(len).sum::<usize>();
    let mut instance = laid.instance();
    let mut writes = Vec::with_capacity(laid.cells.len());
    for fill in result {
        if fill.takes_focus {
            instance.leaves_focus = Some(laid.cells[writes.len()]);
        }
        match fill.with {
            Filling::Letters(letter, count) => {
                writes.resize(writes.len() + count, Write::Put(letter))
            }
            Filling::Rest(letter, _) => writes.resize(writes.len() + left_over, Write::Put(letter)),
            Filling::Item(item) => {
                let known = laid.pattern.items[item].item.fits.only();
                let copy = |&cell| known.map_or(Write::Copy(cell), Write::Put);
                writes.extend(laid.cells_of(item).iter().map(copy));
            }
        }
    }
    for (touch, write) in instance.touches.iter_mut().zip(writes) {
        let is_idle =
            write == Write::Copy(touch.cell) || Some(write) == touch.fits.only().map(Write::Put);
        touch.write = if is_idle { Write::Keep } else { write };
    }
    instance
}
