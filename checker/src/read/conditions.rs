//! Conditions and sums, by recursive descent.

use super::Reader;
use super::cursor::Cursor;
use super::simplify::{all_of, any_of, negation, without_wildcards};
use crate::fault::{Result, ensure};
use crate::game::condition::{Condition, Joins, Sum};
use crate::game::pattern::{Instance, Pattern};

/// Each comparison, with the range of its left side less its right. `!=` is the negation of `=`.
const COMPARISONS: [(&str, i64, i64); 6] = [
    ("<=", i64::MIN, 0),
    ("<", i64::MIN, -1),
    (">=", 0, i64::MAX),
    (">", 1, i64::MAX),
    ("=", 0, 0),
    ("!=", 0, 0),
];

impl Reader<'_> {
    pub(super) fn condition(&self, cursor: &mut Cursor) -> Result<Condition> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || cursor.take_word("or") {
            let mut factors = vec![self.factor(cursor)?];
            while cursor.take_word("and") {
                factors.push(self.factor(cursor)?);
            }
            alternatives.push(all_of(factors));
        }
        Ok(any_of(alternatives))
    }

    fn factor(&self, cursor: &mut Cursor) -> Result<Condition> {
        if let Some(holds) = constant(cursor) {
            return Ok(Condition::Always(holds));
        }
        if cursor.take_word("not") {
            return cursor.nested(|cursor| self.factor(cursor)).map(negation);
        }
        let function = ["has", "through", "joins"].into_iter().find(|it| cursor.take_word(it));
        if function.is_none() && !cursor.sees("(") {
            return self.comparison(cursor);
        }
        cursor.expect("(")?;
        let condition = match function {
            None => cursor.nested(|cursor| self.condition(cursor))?,
            Some("joins") => self.joins(cursor)?,
            Some(name) => self.has(cursor, name == "through")?,
        };
        cursor.expect(")").map(|()| condition)
    }

    /// `through` is a `has` with one instance for each cell that the focus may be on.
    fn has(&self, cursor: &mut Cursor, is_through: bool) -> Result<Condition> {
        let template = self.template(cursor)?;
        let ways = self.ways(cursor)?;
        let mut instances = Vec::new();
        self.lay(&template, &ways, &mut |placement| {
            let instance = without_wildcards(placement.instance(), self.notation.all_letters());
            let foci = match instance.needs_focus {
                None if is_through => placement.cells.iter().copied().map(Some).collect(),
                focus => vec![focus],
            };
            for needs_focus in foci {
                self.source.spend_on_instance(placement.cells.len())?;
                instances.push(Instance { needs_focus, ..instance.clone() });
            }
            Ok(())
        })?;
        Ok(any_of(vec![Condition::Has(Pattern::new(instances))]))
    }

    fn joins(&self, cursor: &mut Cursor) -> Result<Condition> {
        let item = self.item(cursor)?;
        let mut zones = Vec::new();
        while cursor.take(",") {
            zones.push(self.board.within(self.board.grid.union(cursor, self.seat)?));
        }
        ensure!(zones.len() >= 2, "joins needs two zones or more");
        let mut neighbours = vec![Vec::new(); self.board.points.len()];
        self.source.spend(neighbours.len())?;
        for way in self.ways(cursor)? {
            for line in way.lines(self.board) {
                self.source.spend(4 * line.cells.len())?;
                let closing = line.cells.first().filter(|_| line.is_ring);
                let steps = line.cells.iter().zip(line.cells[1..].iter().chain(closing));
                for (&from, &to) in steps.filter(|(from, to)| way.allows(self.board, **from, **to))
                {
                    neighbours[from].push(to);
                    neighbours[to].push(from);
                }
            }
        }
        for cells in &mut neighbours {
            cells.sort_unstable();
            cells.dedup();
        }
        Ok(Condition::Joins(Joins { item, neighbours, zones }))
    }

    fn comparison(&self, cursor: &mut Cursor) -> Result<Condition> {
        let mut sum = Sum::default();
        self.add_terms(cursor, 1, &mut sum)?;
        let found = COMPARISONS.into_iter().find(|(sign, ..)| cursor.take(sign));
        let (sign, least, most) = found.ok_or_else(|| cursor.expected("a comparison"))?;
        self.add_terms(cursor, -1, &mut sum)?;
        let within = match sum.counts.is_empty() && sum.counters.is_empty() {
            true => Condition::Always((least..=most).contains(&sum.constant)),
            false => Condition::Within { sum, least, most },
        };
        Ok(if sign == "!=" { negation(within) } else { within })
    }

    /// Reads a sum, and adds it to another with a sign.
    pub(super) fn add_terms(&self, cursor: &mut Cursor, sign: i64, sum: &mut Sum) -> Result<()> {
        let mut operator = sign;
        loop {
            let factor = if cursor.take("-") { -operator } else { operator };
            if cursor.take_word("count") {
                cursor.expect("(")?;
                sum.counts.push((factor, self.item(cursor)?));
                cursor.expect(")")?;
            } else if cursor.sees("x.") || cursor.sees("o.") {
                sum.counters.push((factor, self.counter(cursor)?));
            } else {
                sum.constant += factor * cursor.number()?;
            }
            operator = match ["+", "-"].into_iter().find(|it| cursor.take(it)) {
                Some("+") => sign,
                Some(_) => -sign,
                None => return Ok(()),
            };
        }
    }
}

/// Reads `WORD is WORD`, `yes` or `no`, if one is next.
fn constant(cursor: &mut Cursor) -> Option<bool> {
    let mut ahead = *cursor;
    let mut word =
        || ahead.skip_spaces().take_while(|it| !it.is_whitespace() && !"()".contains(it));
    let (left, verb, right) = (word(), word(), word());
    if verb == "is" && !right.is_empty() {
        *cursor = ahead;
        return Some(left == right);
    }
    ["yes", "no"].into_iter().find(|it| cursor.take_word(it)).map(|word| word == "yes")
}
