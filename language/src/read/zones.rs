//! Zones: sets of points, measured on the whole grid.

use std::cell::RefCell;

use kalmar_bitboards::Side;
use kalmar_bitboards::geometry::Grid;

use super::hints;
use crate::ground::board::{Direction, Zone};
use crate::syntax::{Cursor, Cursors, Diagnostic, Node, Result, Span, Value, is_name_letter};

const WORDS: [&str; 8] = ["rank", "file", "row", "edge", "corners", "centre", "dark", "light"];

/// The halves of the grid. A file may have zones of its own with these names, which then count.
const HALVES: [(&str, Direction); 4] =
    [("north", (0, 1)), ("east", (1, 0)), ("south", (0, -1)), ("west", (-1, 0))];

/// A zone from the seat of `x`, and from that of `o`.
#[derive(Clone, Copy)]
pub struct SidedZone {
    pub from: [Zone; 2],
    is_relative: bool,
}

impl SidedZone {
    fn fixed(zone: Zone) -> SidedZone {
        SidedZone { from: [zone; 2], is_relative: false }
    }

    fn combine(self, other: SidedZone, operation: fn(Zone, Zone) -> Zone) -> SidedZone {
        let from = Side::BOTH.map(|seat| operation(self.from[seat], other.from[seat]));
        SidedZone { from, is_relative: self.is_relative || other.is_relative }
    }
}

/// A place where a file says `edge` or `corners`.
pub struct OutlineWord {
    pub word: String,
    /// The points of the grid that it stands for.
    pub points: Zone,
    pub span: Span,
}

/// The grid, and the zones that a file has named.
pub struct Zones {
    pub grid: Grid,
    named: Vec<(String, SidedZone)>,
    pub outline_words: RefCell<Vec<OutlineWord>>,
}

impl Zones {
    pub fn read(root: &Node, grid: Grid, cursors: &Cursors) -> Result<Zones> {
        let mut zones = Zones { grid, named: Vec::new(), outline_words: RefCell::default() };
        for field in root.named("zones")? {
            if WORDS.contains(&&*field.key) || field.key == "along" {
                return Err(field.fault("is a word of the language", "expected another name"));
            }
            let zone = |node| cursors.read(node, "a zone", |cursor| zones.union(cursor));
            let seen = if let Value::Table(_) = field.node.value {
                field.node.check_keys(&["x", "o"])?;
                let x = zone(field.node.required("x", "\"a zone\"")?)?.from[Side::X];
                let o = zone(field.node.required("o", "\"a zone\"")?)?.from[Side::O];
                SidedZone { from: [x, o], is_relative: true }
            } else {
                zone(&field.node)?
            };
            zones.named.push((field.key.clone(), seen));
        }
        Ok(zones)
    }

    /// A zone that is the same for both sides.
    pub fn fixed(&self, node: &Node, cursors: &Cursors) -> Result<Zone> {
        let seen = cursors.read(node, "a zone", |cursor| self.union(cursor))?;
        if seen.is_relative {
            let help = "expected words such as rank(1), without row or a zone for each side";
            return Err(Diagnostic::new(node.span.clone(), "this zone depends on who moves", help));
        }
        Ok(seen.from[Side::X])
    }

    pub fn union(&self, cursor: &mut Cursor) -> Result<SidedZone> {
        let mut union = self.intersection(cursor)?;
        while !(cursor.is_done()
            || cursor.sees(")")
            || cursor.sees(",")
            || cursor.sees_word("along"))
        {
            union = union.combine(self.intersection(cursor)?, |a, b| a | b);
        }
        Ok(union)
    }

    fn intersection(&self, cursor: &mut Cursor) -> Result<SidedZone> {
        let mut intersection = self.one(cursor)?;
        while cursor.take("&") {
            intersection = intersection.combine(self.one(cursor)?, |a, b| a & b);
        }
        Ok(intersection)
    }

    /// One word or a bracket, perhaps after `!`.
    pub fn one(&self, cursor: &mut Cursor) -> Result<SidedZone> {
        if cursor.take("!") {
            let inner = cursor.nested(|cursor| self.one(cursor))?;
            return Ok(SidedZone::fixed(self.grid.all()).combine(inner, |all, inner| all - inner));
        }
        if cursor.take("(") {
            let inner = cursor.nested(|cursor| self.union(cursor))?;
            return cursor.expect(")").map(|()| inner);
        }
        let start = cursor.skip_spaces();
        let word = cursor.take_while(is_name_letter);
        if word.is_empty() {
            return Err(cursor.expected("a zone, such as c3, rank(1) or edge"));
        }
        if cursor.peek().is_some_and(|next| next.is_ascii_digit()) {
            cursor.at = start;
            return self.rectangle(cursor).map(SidedZone::fixed);
        }
        let (width, height) = (self.grid.width() as i32, self.grid.height() as i32);
        let is_outer = |at: i32, len: i32| at == 0 || at == len - 1;
        let is_middle = |at: i32, len: i32| (2 * at + 1 - len).abs() <= 1;
        let zone = match &*word {
            "file" => {
                let files = range(cursor, "file", width)?;
                self.such_that(|file, _| files.contains(&file))
            }
            "rank" | "row" => {
                let ranks = range(cursor, "rank", height)?;
                let from_x = self.such_that(|_, rank| ranks.contains(&rank));
                let from_o = self.such_that(|_, rank| ranks.contains(&(height - 1 - rank)));
                if word == "row" {
                    return Ok(SidedZone { from: [from_x, from_o], is_relative: true });
                }
                from_x
            }
            "edge" => self.such_that(|f, r| is_outer(f, width) || is_outer(r, height)),
            "corners" => self.such_that(|f, r| is_outer(f, width) && is_outer(r, height)),
            "centre" => self.such_that(|f, r| is_middle(f, width) && is_middle(r, height)),
            "dark" => self.such_that(|file, rank| (file + rank) % 2 == 0),
            "light" => self.such_that(|file, rank| (file + rank) % 2 == 1),
            _ => {
                let found = self.named.iter().find(|(name, _)| *name == word);
                return found.map(|&(_, seen)| seen).or_else(|| self.half(&word)).ok_or_else(
                    || {
                        let names = self.named.iter().map(|(name, _)| &**name);
                        let names = names.chain(WORDS).chain(HALVES.map(|half| half.0));
                        let fault = Diagnostic::unknown(
                            cursor.since(start),
                            "zone",
                            &word,
                            &Vec::from_iter(names),
                        );
                        hints::hinted(fault, &word)
                    },
                );
            }
        };
        if word == "edge" || word == "corners" {
            let span = cursor.since(start);
            self.outline_words.borrow_mut().push(OutlineWord { word, points: zone, span });
        }
        Ok(SidedZone::fixed(zone))
    }

    /// The half of the grid that a word names. A middle rank or file is in neither half.
    fn half(&self, word: &str) -> Option<SidedZone> {
        let (_, (east, north)) = HALVES.into_iter().find(|half| half.0 == word)?;
        let (width, height) = (self.grid.width() as i32, self.grid.height() as i32);
        let is_in_half = |f, r| east * (2 * f + 1 - width) + north * (2 * r + 1 - height) > 0;
        Some(SidedZone::fixed(self.such_that(is_in_half)))
    }

    fn rectangle(&self, cursor: &mut Cursor) -> Result<Zone> {
        let first = self.grid.place(self.point(cursor)?);
        let last = if cursor.take(":") { self.grid.place(self.point(cursor)?) } else { first };
        let is_between = |at: i32, a: i32, b: i32| (a.min(b)..=a.max(b)).contains(&at);
        Ok(self.such_that(|f, r| is_between(f, first.0, last.0) && is_between(r, first.1, last.1)))
    }

    /// A name such as `c3`.
    pub fn point(&self, cursor: &mut Cursor) -> Result<usize> {
        let start = cursor.skip_spaces();
        let name = cursor.take_while(char::is_alphanumeric);
        let cells = format!("a cell from a1 to {}", self.grid.name(self.grid.area() - 1));
        if name.is_empty() {
            return Err(cursor.expected(&cells));
        }
        let off_grid = || cursor.fault(start, "is not on the grid", &format!("expected {cells}"));
        self.grid.named(&name).ok_or_else(off_grid)
    }

    fn such_that(&self, holds: impl Fn(i32, i32) -> bool) -> Zone {
        let holds_at = |&point: &usize| {
            let (file, rank) = self.grid.place(point);
            holds(file, rank)
        };
        (0..self.grid.area()).filter(holds_at).collect()
    }
}

/// `(2)` or `(1..-2)`, as files or ranks counted from 0.
fn range(cursor: &mut Cursor, kind: &str, len: i32) -> Result<std::ops::RangeInclusive<i32>> {
    let end = |cursor: &mut Cursor| {
        let start = cursor.skip_spaces();
        let number = cursor.number()? as i32;
        if number == 0 || number.abs() > len {
            let help = format!("expected 1 to {len}, or -1 to -{len} to count from the far end");
            return Err(cursor.fault(start, &format!("is no {kind} of the grid"), &help));
        }
        Ok(if number < 0 { len + number } else { number - 1 })
    };
    cursor.expect("(")?;
    let first = end(cursor)?;
    let last = if cursor.take("..") { end(cursor)? } else { first };
    cursor.expect(")")?;
    Ok(first..=last)
}
