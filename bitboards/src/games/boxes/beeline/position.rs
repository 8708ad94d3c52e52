//! What a position of Beeline holds.
//!
//! Only the marks after a line's last node, its *tail*, can be taken back. Of the earlier ones,
//! nothing matters but their cells and kinds, so the position forgets which way they run.

use super::hive::{Hive, MAX_CELLS, Way};
use crate::Side;

/// What lies on a cell, in four bits:
///
/// ```text
/// | 3 | 2 1 0 |
///   |     `--- 0 nothing, 1 a node, 2 to 6 a mark that turns -2 to 2 sixths clockwise
///   `--------- the colour
/// ```
///
/// A mark outside the tail always turns clockwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Content(pub u8);

impl Content {
    pub const EMPTY: Content = Content(0);

    pub fn node(side: Side) -> Content {
        Content((side as u8) << 3 | 1)
    }

    pub fn mark(side: Side, turn: i8) -> Content {
        Content((side as u8) << 3 | (turn + 4) as u8)
    }

    pub fn side(self) -> Side {
        Side::BOTH[usize::from(self.0 >> 3)]
    }

    /// A mark's turn.
    pub fn turn(self) -> Option<i8> {
        (self.0 & 7 >= 2).then_some((self.0 & 7) as i8 - 4)
    }

    /// A mark's kind: 0 for a straight, 1 for an angle and 2 for a sharp.
    pub fn kind(self) -> Option<usize> {
        self.turn().map(|turn| turn.unsigned_abs().into())
    }
}

/// The way that a line runs after a turn.
pub(super) fn turned(way: Way, turn: i8) -> Way {
    (way as i8 + turn + 6) as u8 % 6
}

/// A line's last node, and what follows it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Line {
    node: u16,
    /// How many marks the tail has.
    pub length: u8,
    /// The way to the first of them. With no tail, the way to a second end node, if there is one.
    pub way: Option<Way>,
}

impl Line {
    pub fn new(node: usize, length: u8, way: Option<Way>) -> Line {
        Line { node: node as u16, length, way }
    }

    /// The line that ends at one node.
    pub fn at(node: usize) -> Line {
        Line::new(node, 0, None)
    }

    /// The line that ends at two nodes that touch. It is kept from the lower of their cells.
    pub fn at_twins(hive: &Hive, a: usize, b: usize) -> Line {
        Line::new(a.min(b), 0, (0..6).find(|&way| hive.step(a.min(b), way) == Some(a.max(b))))
    }

    pub fn node(self) -> usize {
        self.node.into()
    }

    /// The end nodes: none, if the line ends in a mark.
    pub fn ends(self, hive: &Hive) -> impl Iterator<Item = usize> {
        let ends = || [Some(self.node()), self.way.and_then(|way| hive.step(self.node(), way))];
        if self.length == 0 { ends() } else { [None; 2] }.into_iter().flatten()
    }
}

/// What a player has yet to lay.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Supply {
    /// The marks in hand, by kind.
    pub hand: [u8; 3],
    /// The groups of marks that are still to come.
    pub groups: u8,
    pub nodes: u8,
}

/// Which piece of a turn is due.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Phase {
    First,
    Last,
    /// The last, which must replace the mark that the enemy line points at.
    Mend,
}

impl Phase {
    pub const ALL: [Phase; 3] = [Phase::First, Phase::Last, Phase::Mend];
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Position {
    cells: [u8; MAX_CELLS],
    pub lines: [Line; 2],
    pub supplies: [Supply; 2],
    pub phase: Phase,
    pub side: Side,
}

impl Position {
    /// The position with nothing but the homes, in which the first turn is one piece.
    pub fn new(hive: &Hive, supply: Supply) -> Position {
        let mut cells = [Content::EMPTY.0; MAX_CELLS];
        for side in Side::BOTH {
            cells[hive.homes[side]] = Content::node(side).0;
        }
        let lines = hive.homes.map(Line::at);
        Position { cells, lines, supplies: [supply; 2], phase: Phase::Last, side: Side::X }
    }

    #[inline]
    pub fn at(&self, cell: usize) -> Content {
        Content(self.cells[cell])
    }

    #[inline]
    pub fn put(&mut self, cell: usize, content: Content) {
        self.cells[cell] = content.0;
    }

    /// The nodes of one colour that touch a cell.
    pub fn nodes_by(&self, hive: &Hive, cell: usize, side: Side) -> impl Iterator<Item = usize> {
        hive.neighbours(cell).filter(move |&other| self.at(other) == Content::node(side))
    }

    /// Each mark of a line's tail, and the way that it points.
    pub fn tail(&self, hive: &Hive, side: Side) -> impl Iterator<Item = (usize, Way)> {
        let line = self.lines[side];
        let mut cell = line.node();
        let mut way = line.way;
        (0..line.length).map_while(move |_| {
            cell = hive.step(cell, way?)?;
            way = Some(turned(way?, self.at(cell).turn()?));
            Some((cell, way?))
        })
    }

    /// The cell that a line's last mark points at.
    pub fn rut(&self, hive: &Hive, side: Side) -> Option<usize> {
        self.tail(hive, side).last().and_then(|(cell, way)| hive.step(cell, way))
    }

    /// The position's image in the middle column.
    pub fn mirrored(&self, hive: &Hive) -> Position {
        let mut image = *self;
        hive.cells().for_each(|cell| image.put(hive.mirror(cell), self.at(cell)));
        for side in Side::BOTH {
            for (cell, _) in self.tail(hive, side) {
                let turn = self.at(cell).turn().unwrap_or(0);
                image.put(hive.mirror(cell), Content::mark(side, -turn));
            }
            let line = self.lines[side];
            let node = hive.mirror(line.node());
            image.lines[side] = match line.ends(hive).nth(1) {
                Some(twin) => Line::at_twins(hive, node, hive.mirror(twin)),
                None => Line::new(node, line.length, line.way.map(|way| (6 - way) % 6)),
            };
        }
        image
    }
}
