//! Patterns, and every way to lay one on the board.

use std::collections::BTreeSet;

use super::Reader;
use super::board::Line;
use super::cursor::Cursor;
use super::ways::Way;
use crate::fault::{Result, ensure};
use crate::game::Cell;
use crate::game::condition::Item;
use crate::game::pattern::{Instance, Touch, Write};
use crate::game::position::Letter;

/// The most cells of `*` and `+`.
pub const UNBOUNDED: usize = usize::MAX;

/// A pattern as it is written.
pub struct Template {
    /// Each with the fewest and the most cells that it takes, if it is repeated.
    pub items: Vec<(Item, Option<(usize, usize)>)>,
    from_end: bool,
    to_end: bool,
}

/// A template on the board. Item `i` has the cells from `bounds[i]` up to `bounds[i + 1]`.
pub struct Placement<'a> {
    pub template: &'a Template,
    pub cells: &'a [Cell],
    bounds: &'a [usize],
}

type Visit<'a> = &'a mut dyn FnMut(Placement) -> Result<()>;

impl Placement<'_> {
    pub fn cells_of(&self, item: usize) -> &[Cell] {
        &self.cells[self.bounds[item]..self.bounds[item + 1]]
    }

    /// The instance that writes nothing, with its touches in the order of the match.
    pub fn instance(&self) -> Instance {
        let mut instance = Instance::default();
        for (number, (item, _)) in self.template.items.iter().enumerate() {
            for &cell in self.cells_of(number) {
                instance.touches.push(Touch { cell, fits: item.fits, write: Write::Keep });
                instance.needs_focus = instance.needs_focus.or(item.on_focus.then_some(cell));
            }
        }
        instance
    }
}

impl Reader<'_> {
    pub(super) fn template(&self, cursor: &mut Cursor) -> Result<Template> {
        let mut template = Template { items: vec![], from_end: cursor.take("|"), to_end: false };
        let mut has_focus = false;
        while template.items.is_empty() || !(template.to_end || cursor.is_at_delimiter()) {
            let (item, repeats) = (self.item(cursor)?, repeats(cursor)?);
            ensure!(!(item.on_focus && (has_focus || repeats.is_some())), "the focus is one cell");
            has_focus |= item.on_focus;
            self.source.spend(100)?;
            template.items.push((item, repeats));
            end_of_item(cursor)?;
            template.to_end = cursor.take("|");
        }
        Ok(template)
    }

    pub(super) fn item(&self, cursor: &mut Cursor) -> Result<Item> {
        let on_focus = cursor.take("^");
        let mut fits = 0;
        if cursor.take("?") {
            fits = self.notation.all_letters();
        } else if cursor.take("[") {
            while fits == 0 || !cursor.take_adjoining("]") {
                fits |= 1 << self.letter(cursor)?;
            }
        } else {
            fits = 1 << self.letter(cursor.skip_spaces())?;
        }
        let zone = match cursor.take_adjoining("@") {
            true => self.board.within(self.board.grid.atom(cursor, self.seat)?),
            false => vec![true; self.board.points.len()],
        };
        Ok(Item { fits, zone, on_focus })
    }

    pub(super) fn letter(&self, cursor: &mut Cursor) -> Result<Letter> {
        let (sign, rest) = cursor.rest.split_at_checked(1).ok_or("expected a letter")?;
        let letter = self.notation.letter(sign.as_bytes()[0])?;
        cursor.rest = rest;
        Ok(if self.is_swapped { self.notation.partner(letter) } else { letter })
    }

    /// Visits every placement, whatever stands on the board.
    pub(super) fn lay(
        &self,
        template: &Template,
        ways: &BTreeSet<Way>,
        visit: Visit,
    ) -> Result<()> {
        let mut cells = 0..self.board.points.len();
        if matches!(template.items[..], [(_, None)]) && !template.from_end && !template.to_end {
            return cells.try_for_each(|cell| self.split(template, &[cell], 1, visit));
        }
        for way in ways {
            self.source.spend(cells.len())?;
            for line in way.lines(self.board) {
                self.lay_on_line(template, way, &line, visit)?;
            }
        }
        Ok(())
    }

    fn lay_on_line(&self, template: &Template, way: &Way, line: &Line, visit: Visit) -> Result<()> {
        if line.is_ring && (template.from_end || template.to_end) {
            return self.source.spend(line.cells.len() / 8);
        }
        for first in 0..if template.from_end { 1 } else { line.cells.len() } {
            let wrapped = if line.is_ring { first } else { 0 };
            let ahead = [&line.cells[first..], &line.cells[..wrapped]].concat();
            self.source.spend(ahead.len())?;
            let steps = ahead.windows(2).take_while(|it| way.allows(self.board, it[0], it[1]));
            let fewest = if template.to_end { ahead.len() } else { 1 };
            self.split(template, &ahead[..1 + steps.count()], fewest, visit)?;
        }
        Ok(())
    }

    /// Visits every way to split a prefix of at least `fewest` of the cells among the items.
    fn split(
        &self,
        template: &Template,
        cells: &[Cell],
        fewest: usize,
        visit: Visit,
    ) -> Result<()> {
        // A depth-first search. A state is how many items are placed, and on how many cells.
        let mut stack = vec![(0, 0)];
        let mut bounds = Vec::new();
        while let Some((placed, used)) = stack.pop() {
            bounds.truncate(placed);
            bounds.push(used);
            if let Some((item, repeats)) = template.items.get(placed) {
                let (least, most) = repeats.unwrap_or((1, 1));
                let room = cells[used..].iter().take(most).take_while(|&&it| item.zone[it]).count();
                self.source.spend(1 + room)?;
                stack.extend((least..=room).map(|len| (placed + 1, used + len)));
            } else if used >= fewest {
                self.source.spend(placed / 8)?;
                visit(Placement { template, cells: &cells[..used], bounds: &bounds })?;
            }
        }
        Ok(())
    }
}

/// The fewest and the most cells of `*`, `+`, `{3}` or `{1,2}`, if one is next.
pub fn repeats(cursor: &mut Cursor) -> Result<Option<(usize, usize)>> {
    for (sign, fewest) in [("*", 0), ("+", 1)] {
        if cursor.take_adjoining(sign) {
            return Ok(Some((fewest, UNBOUNDED)));
        }
    }
    if !cursor.take_adjoining("{") {
        return Ok(None);
    }
    let fewest = cursor.number()?;
    let most = if cursor.take(",") { cursor.number()? } else { fewest };
    cursor.expect("}")?;
    ensure!((0..=most).contains(&fewest), "the repeat allows no number of cells");
    Ok(Some((fewest as usize, most as usize)))
}

pub fn end_of_item(cursor: &Cursor) -> Result<()> {
    let is_apart = cursor.rest.starts_with(|next: char| next.is_whitespace() || next == '|');
    if is_apart || cursor.is_at_delimiter() { Ok(()) } else { Err(cursor.expected("a space")) }
}
