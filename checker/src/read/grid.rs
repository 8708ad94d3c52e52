//! The whole grid, holes included, and the zones that are measured on it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::cursor::{Cursor, is_name_letter};
use super::node::Node;
use super::source::Source;
use crate::fault::{Result, ensure, excerpt};
use crate::game::Side;

/// A file and a rank, counted from `a1` = (0, 0). Also a step between two points.
pub type Point = (i32, i32);
/// Whether each of [`Grid::points`] is in a zone.
pub type Region = Vec<bool>;

pub struct Grid {
    width: i32,
    height: i32,
    /// Each named zone, from the seat of either side.
    named: BTreeMap<String, [Region; 2]>,
}

impl Grid {
    pub fn read(source: &Source) -> Result<Grid> {
        let mut grid = source.parse(source.root.required("board")?, |cursor| {
            let width = cursor.number()?;
            cursor.expect("x")?;
            let height = cursor.number()?;
            let fits = (1..=26).contains(&width) && (1..=99).contains(&height);
            ensure!(fits && width * height <= 704, "the board is outside the limits");
            Ok(Grid { width: width as i32, height: height as i32, named: BTreeMap::new() })
        })?;
        for (name, node) in source.root.fields_of("zones")? {
            let from_seat = |seat: Side| {
                let node = node.get(&seat.to_string()).unwrap_or(node);
                source.parse(node, |cursor| grid.union(cursor, seat))
            };
            let regions = [from_seat(Side::X)?, from_seat(Side::O)?];
            grid.named.insert(name.to_owned(), regions);
        }
        Ok(grid)
    }

    /// In the order of the notation.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.height).rev().flat_map(|rank| (0..self.width).map(move |file| (file, rank)))
    }

    /// The place of a point among [`Grid::points`].
    pub fn index(&self, (file, rank): Point) -> Option<usize> {
        let is_inside = (0..self.width).contains(&file) && (0..self.height).contains(&rank);
        is_inside.then(|| ((self.height - 1 - rank) * self.width + file) as usize)
    }

    /// A name such as `c3`.
    pub fn point(&self, cursor: &mut Cursor) -> Result<Point> {
        let name = cursor.skip_spaces().take_while(char::is_alphanumeric);
        let file = name.bytes().next().map(|file| i32::from(file) - i32::from(b'a'));
        let rank = name.get(1..).and_then(|rank| rank.parse::<i32>().ok());
        let point = file.zip(rank.map(|rank| rank - 1)).filter(|&it| self.index(it).is_some());
        point.ok_or_else(|| format!("{} is not on the grid", excerpt(name)).into())
    }

    /// A zone that is the same for both sides.
    pub fn fixed(&self, source: &Source, node: Node) -> Result<Region> {
        let from_seat = |seat| source.parse(node, |cursor| self.union(cursor, seat));
        let region = from_seat(Side::X)?;
        ensure!(region == from_seat(Side::O)?, "holes and start cannot depend on who moves");
        Ok(region)
    }

    pub fn union(&self, cursor: &mut Cursor, seat: Side) -> Result<Region> {
        let mut region = self.intersection(cursor, seat)?;
        while !cursor.is_at_delimiter() {
            region.iter_mut().zip(self.intersection(cursor, seat)?).for_each(|(a, b)| *a |= b);
        }
        Ok(region)
    }

    fn intersection(&self, cursor: &mut Cursor, seat: Side) -> Result<Region> {
        let mut region = self.atom(cursor, seat)?;
        while cursor.take("&") {
            region.iter_mut().zip(self.atom(cursor, seat)?).for_each(|(a, b)| *a &= b);
        }
        Ok(region)
    }

    /// One word or bracket, perhaps after `!`.
    pub fn atom(&self, cursor: &mut Cursor, seat: Side) -> Result<Region> {
        if cursor.take("!") {
            let inner = cursor.nested(|cursor| self.atom(cursor, seat))?;
            return Ok(inner.iter().map(|is_in| !is_in).collect());
        }
        if cursor.take("(") {
            let inner = cursor.nested(|cursor| self.union(cursor, seat))?;
            return cursor.expect(")").map(|()| inner);
        }
        let mut ahead = *cursor.skip_spaces();
        let word = ahead.take_while(is_name_letter);
        if ahead.rest.starts_with(|next: char| next.is_ascii_digit()) {
            return self.rectangle(cursor);
        }
        *cursor = ahead;
        self.word(word, cursor, seat)
    }

    fn word(&self, word: &str, cursor: &mut Cursor, seat: Side) -> Result<Region> {
        let Grid { width, height, .. } = *self;
        let is_outer = |at, len| at == 0 || at == len - 1;
        // Twice the distance past the middle.
        let offset = |at: i32, len: i32| 2 * at + 1 - len;
        let is_middle = |at, len| offset(at, len).abs() <= 1;
        Ok(match word {
            "file" => {
                let files = range(cursor, width)?;
                self.region(|file, _| files.contains(&file))
            }
            "rank" | "row" => {
                let ranks = range(cursor, height)?;
                let is_flipped = word == "row" && seat == Side::O;
                self.region(|_, r| ranks.contains(&if is_flipped { height - 1 - r } else { r }))
            }
            "edge" => self.region(|f, r| is_outer(f, width) || is_outer(r, height)),
            "corners" => self.region(|f, r| is_outer(f, width) && is_outer(r, height)),
            "centre" => self.region(|f, r| is_middle(f, width) && is_middle(r, height)),
            "dark" => self.region(|file, rank| (file + rank) % 2 == 0),
            "light" => self.region(|file, rank| (file + rank) % 2 == 1),
            _ if self.named.contains_key(word) => self.named[word][seat].clone(),
            "north" => self.region(|_, rank| offset(rank, height) > 0),
            "south" => self.region(|_, rank| offset(rank, height) < 0),
            "east" => self.region(|file, _| offset(file, width) > 0),
            "west" => self.region(|file, _| offset(file, width) < 0),
            _ => return Err(cursor.expected("a zone")),
        })
    }

    fn rectangle(&self, cursor: &mut Cursor) -> Result<Region> {
        let first = self.point(cursor)?;
        let last = if cursor.take(":") { self.point(cursor)? } else { first };
        let is_between = |at, a: i32, b: i32| (a.min(b)..=a.max(b)).contains(&at);
        Ok(self.region(|f, r| is_between(f, first.0, last.0) && is_between(r, first.1, last.1)))
    }

    pub fn region(&self, holds: impl Fn(i32, i32) -> bool) -> Region {
        self.points().map(|(file, rank)| holds(file, rank)).collect()
    }
}

/// `(2)` or `(1..-2)`, counted from 0.
fn range(cursor: &mut Cursor, len: i32) -> Result<RangeInclusive<i32>> {
    let bound = |cursor: &mut Cursor| -> Result<i32> {
        let number = cursor.number()? as i32;
        ensure!((1..=len).contains(&number.abs()), "{number} is no rank or file of the grid");
        Ok(if number < 0 { len + number } else { number - 1 })
    };
    cursor.expect("(")?;
    let first = bound(cursor)?;
    let last = if cursor.take("..") { bound(cursor)? } else { first };
    cursor.expect(")")?;
    Ok(first..=last)
}
