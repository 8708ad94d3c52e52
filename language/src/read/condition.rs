//! Conditions and sums.

use super::Reader;
use crate::ground::{Condition, Instance, Item, Joins, Sum};
use crate::syntax::{Cursor, Diagnostic, Result};

const WORDS: [&str; 7] = ["has", "through", "joins", "count", "not", "yes", "no"];

impl Reader<'_> {
    pub(super) fn condition(&self, cursor: &mut Cursor) -> Result<Condition> {
        let mut any = vec![self.conjunction(cursor)?];
        while cursor.take_word("or") {
            any.push(self.conjunction(cursor)?);
        }
        if !cursor.is_done() && !cursor.sees(")") {
            return Err(cursor.expected("'and', 'or' or nothing more"));
        }
        Ok(joined(any, true, Condition::Any))
    }

    fn conjunction(&self, cursor: &mut Cursor) -> Result<Condition> {
        let mut all = vec![self.single(cursor)?];
        while cursor.take_word("and") {
            all.push(self.single(cursor)?);
        }
        Ok(joined(all, false, Condition::All))
    }

    fn single(&self, cursor: &mut Cursor) -> Result<Condition> {
        if let Some(are_same) = same_words(cursor) {
            return Ok(Condition::Always(are_same));
        }
        if cursor.take_word("not") {
            return Ok(not(cursor.nested(|cursor| self.single(cursor))?));
        }
        for (word, holds) in [("yes", true), ("no", false)] {
            if cursor.take_word(word) {
                return Ok(Condition::Always(holds));
            }
        }
        let name = ["has", "through", "joins"].into_iter().find(|name| cursor.take_word(name));
        if name.is_none() && !cursor.sees("(") {
            return self.comparison(cursor);
        }
        cursor.expect("(")?;
        let inner = match name {
            None => cursor.nested(|cursor| self.condition(cursor))?,
            Some("joins") => self.joins(cursor)?,
            Some(name) => self.has(cursor, name == "through")?,
        };
        cursor.expect(")")?;
        Ok(inner)
    }

    fn has(&self, cursor: &mut Cursor, through_focus: bool) -> Result<Condition> {
        let pattern = self.pattern(cursor)?;
        let ways = self.ways(cursor)?;
        let mut instances = Vec::new();
        self.lay(&pattern, &ways, &cursor.span, &mut |laid| {
            let instance = laid.instance();
            let foci = match instance.needs_focus {
                None if through_focus => laid.cells.iter().copied().map(Some).collect(),
                focus => vec![focus],
            };
            foci.into_iter().try_for_each(|needs_focus| {
                instances.push(Instance { needs_focus, ..instance.clone() });
                self.cursors.add_instance(laid.cells.len(), &cursor.span)
            })
        })?;
        Ok(if instances.is_empty() { Condition::Always(false) } else { Condition::Has(instances) })
    }

    fn joins(&self, cursor: &mut Cursor) -> Result<Condition> {
        let item = self.item(cursor)?;
        let mut zones = Vec::new();
        while zones.len() < 2 || cursor.sees(",") {
            if !cursor.take(",") {
                return Err(
                    cursor.expected("',' and two zones or more, as in joins(x, rank(1), rank(-1))")
                );
            }
            zones.push(self.board.zone_of(self.zones.union(cursor)?.from[self.seat]));
        }
        let mut links = Vec::new();
        for way in self.ways(cursor)? {
            way.tracks(self.board, &mut |track| {
                let allowed = track.line.links().filter(|&(a, b)| track.allows(self.board, a, b));
                links.extend(allowed.map(|(a, b)| (a.min(b), a.max(b))));
                self.cursors.spend(4 * track.line.cells.len(), &cursor.span)
            })?;
        }
        links.sort_unstable();
        links.dedup();
        Ok(Condition::Joins(Box::new(Joins { item, links, zones })))
    }

    fn comparison(&self, cursor: &mut Cursor) -> Result<Condition> {
        const FAR: i64 = i64::MAX / 4;
        const SIGNS: [(&str, i64, i64); 6] = [
            ("<=", -FAR, 0),
            ("<", -FAR, -1),
            (">=", 0, FAR),
            (">", 1, FAR),
            ("=", 0, 0),
            ("!=", 0, 0),
        ];
        let left = self.sum(cursor)?;
        let sign = SIGNS.into_iter().find(|known| !cursor.sees("==") && cursor.take(known.0));
        let (sign, least, most) = sign.ok_or_else(|| cursor.expected("one of: < <= = != >= >"))?;
        let sum = left.less(self.sum(cursor)?);
        let within = match sum.counts.is_empty() && sum.slots.is_empty() {
            true => Condition::Always((least..=most).contains(&sum.constant)),
            false => Condition::Within(sum, least, most),
        };
        Ok(if sign == "!=" { not(within) } else { within })
    }

    pub(super) fn sum(&self, cursor: &mut Cursor) -> Result<Sum> {
        let mut sum = Sum::default();
        let mut sign = 1;
        loop {
            let factor = if cursor.take("-") { -sign } else { sign };
            self.term(cursor, factor, &mut sum)?;
            sign = match () {
                () if cursor.take("+") => 1,
                () if cursor.take("-") => -1,
                () => return Ok(sum),
            };
        }
    }

    fn term(&self, cursor: &mut Cursor, factor: i64, sum: &mut Sum) -> Result<()> {
        cursor.skip_spaces();
        if cursor.peek().is_some_and(|next| next.is_ascii_digit() || next == '-') {
            sum.constant += factor * cursor.number()?;
        } else if cursor.sees("x.") || cursor.sees("o.") {
            let (counter, slot) = self.slot(cursor)?;
            self.counter_uses.borrow_mut()[counter].is_read = true;
            sum.slots.push((factor, slot));
        } else if cursor.take_word("count") {
            sum.counts.push((factor, self.counted(cursor)?));
        } else {
            let (word, span) = cursor.word();
            let expected =
                "a number, count(x), a counter such as x.hand, or a condition such as has(x x x)";
            if word.is_empty() {
                return Err(cursor.expected(expected));
            }
            return Err(Diagnostic {
                help: format!("expected {expected}"),
                ..Diagnostic::unknown(span, "word", &word, &WORDS)
            });
        }
        Ok(())
    }

    fn counted(&self, cursor: &mut Cursor) -> Result<Item> {
        cursor.expect("(")?;
        let item = self.item(cursor)?;
        if cursor.take(")") {
            Ok(item)
        } else {
            Err(cursor.expected("')' after one item that is not repeated"))
        }
    }
}

/// Reads `WORD is WORD`, if that comes next.
fn same_words(cursor: &mut Cursor) -> Option<bool> {
    let start = cursor.at;
    let [first, verb, second] = [(); 3].map(|()| {
        cursor.skip_spaces();
        cursor.take_while(|it| !it.is_whitespace() && !"()".contains(it))
    });
    if verb == "is" && !second.is_empty() {
        return Some(first == second);
    }
    cursor.at = start;
    None
}

fn not(condition: Condition) -> Condition {
    match condition {
        Condition::Always(holds) => Condition::Always(!holds),
        other => Condition::Not(Box::new(other)),
    }
}

/// Some conditions as one, where a single one that is always `decisive` decides.
fn joined(
    mut all: Vec<Condition>,
    decisive: bool,
    join: fn(Vec<Condition>) -> Condition,
) -> Condition {
    if all.iter().any(|it| matches!(it, Condition::Always(holds) if *holds == decisive)) {
        return Condition::Always(decisive);
    }
    all.retain(|it| !matches!(it, Condition::Always(_)));
    if all.len() > 1 { join(all) } else { all.pop().unwrap_or(Condition::Always(!decisive)) }
}
