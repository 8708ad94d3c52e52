//! How pieces are laid, and what they do to the lines.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;

use super::Beeline;
use super::hive::Way;
use super::position::{Content, Line, Phase, Position, turned};
use crate::Side;

/// A cell on which a line can go on, and the cell and the way by which it gets there.
#[derive(Clone, Copy)]
pub(super) struct Outlet {
    pub from: u16,
    pub cell: u16,
    pub way: Way,
}

/// One ply: a node, a mark with its turn, both for a replacement, or neither for a pass.
#[derive(Clone, Copy, Default)]
pub(super) struct Move {
    pub node: Option<u16>,
    pub mark: Option<(Outlet, i8)>,
}

/// Takes each legal piece and the position after it, before the turn goes on.
type Visit<'a> = &'a mut dyn FnMut(Move, &mut Position) -> ControlFlow<()>;

/// The turns that each kind of mark can make.
const TURNS: [&[i8]; 3] = [&[0], &[-1, 1], &[-2, 2]];

impl Beeline {
    /// Visits the legal pieces. Each child has its phase; `First` means that the turn is over.
    pub(super) fn each_piece(&self, position: &Position, visit: Visit) -> ControlFlow<()> {
        if position.phase == Phase::Mend {
            return self.mend(position, visit);
        }
        let next = if position.phase == Phase::First { Phase::Last } else { Phase::First };
        let mut base = *position;
        base.phase = next;
        self.marks(&base, visit)?;
        if base.supplies[base.side].nodes > 0 {
            self.nodes(&base, visit)?;
            self.hive.cells().try_for_each(|cell| self.replace(&base, cell, visit))?;
        }
        Continue(())
    }

    /// Whether `side` would have a piece with which to begin a turn.
    pub(super) fn can_begin(&self, position: &Position, side: Side) -> bool {
        let mut position = *position;
        position.side = side;
        self.each_piece(&position, &mut |_, _| Break(())).is_break()
    }

    pub(super) fn end_turn(&self, position: &mut Position) {
        let side = position.side;
        let is_home = position.rut(&self.hive, side) == Some(self.hive.homes[!side]);
        if !is_home && self.outlets(position, side).is_empty() {
            self.take_back(position, side);
        }
        (position.side, position.phase) = (!side, Phase::First);
    }

    pub(super) fn has_arrived(&self, position: &Position, side: Side) -> bool {
        let goal = self.hive.homes[!side];
        position.rut(&self.hive, side) == Some(goal)
            || position.lines[side].ends(&self.hive).any(|end| self.hive.touch(end, goal))
    }

    /// Marks from the mover's hand.
    fn marks(&self, base: &Position, visit: Visit) -> ControlFlow<()> {
        let side = base.side;
        let supply = base.supplies[base.side];
        for kind in (0..3).filter(|&kind| supply.hand[kind] > 0) {
            let mut taken = *base;
            let left = &mut taken.supplies[side];
            left.hand[kind] -= 1;
            if left.hand == [0; 3] && left.groups > 0 {
                (left.hand, left.groups) = ([self.each; 3], left.groups - 1);
            }
            self.lay_mark(&taken, side, kind, visit)?;
        }
        Continue(())
    }

    /// Nodes of the mover's colour on empty cells.
    fn nodes(&self, base: &Position, visit: Visit) -> ControlFlow<()> {
        let hive = &self.hive;
        let side = base.side;
        let ruts = Side::BOTH.map(|side| base.rut(hive, side));
        let is_free = |&cell: &usize| base.at(cell) == Content::EMPTY && ruts[!side] != Some(cell);
        for cell in hive.usable[side].iter().filter(is_free) {
            let Some(mut child) = self.with_node(base, cell, side) else { continue };
            if ruts[side] == Some(cell) {
                self.end_at(&mut child, side, cell);
            } else if base.lines[side].ends(hive).any(|end| hive.touch(end, cell)) {
                child.lines[side] = Line::at(cell);
            }
            visit(Move { node: Some(cell as u16), mark: None }, &mut child)?;
        }
        Continue(())
    }

    /// Replacements of the mark that the enemy line points at, as a turn's last piece.
    fn mend(&self, position: &Position, visit: Visit) -> ControlFlow<()> {
        let side = position.side;
        let mut base = *position;
        base.phase = Phase::First;
        match base.rut(&self.hive, !side) {
            Some(rut) if base.at(rut).side() != side && base.supplies[side].nodes > 0 => {
                self.replace(&base, rut, visit)
            }
            _ => Continue(()),
        }
    }

    /// Replacements of the mark on `cell`, if there is one.
    fn replace(&self, base: &Position, cell: usize, visit: Visit) -> ControlFlow<()> {
        let Some(kind) = base.at(cell).kind() else { return Continue(()) };
        let Some(lifted) = self.with_mark_lifted(base, cell) else { return Continue(()) };
        let line = base.at(cell).side();
        self.lay_mark(&lifted, line, kind, &mut |laid, child| {
            if line != base.side && self.outlets(child, line).is_empty() {
                if base.phase != Phase::Last
                    || self.mend(child, &mut |_, _| Break(())).is_continue()
                {
                    return Continue(());
                }
                child.phase = Phase::Mend;
            }
            visit(Move { node: Some(cell as u16), ..laid }, child)
        })
    }

    /// The position with a node in place of the mark on `cell`, if that is allowed.
    fn with_mark_lifted(&self, base: &Position, cell: usize) -> Option<Position> {
        let hive = &self.hive;
        let line = base.at(cell).side();
        let in_tail = base.tail(hive, line).zip(1..).find(|((mark, _), _)| *mark == cell);
        let length = base.lines[line].length;
        if !hive.usable[base.side].has(cell) || in_tail.is_some_and(|(_, nth)| nth == length) {
            return None;
        }
        let mut lifted = self.with_node(base, cell, line)?;
        if let Some(((_, way), nth)) = in_tail {
            let earlier = base.tail(hive, line).take(usize::from(nth) - 1);
            earlier.for_each(|(mark, _)| forget_turn(&mut lifted, mark));
            lifted.lines[line] = Line::new(cell, length - nth, Some(way));
        }
        if base.rut(hive, line) == Some(cell) {
            self.end_at(&mut lifted, line, cell);
        }
        Some(lifted)
    }

    /// The position with one of the mover's nodes on `cell`, unless that would join three.
    #[inline]
    fn with_node(&self, base: &Position, cell: usize, colour: Side) -> Option<Position> {
        let mut touching = base.nodes_by(&self.hive, cell, colour);
        if let Some(twin) = touching.next()
            && touching.chain(base.nodes_by(&self.hive, twin, colour)).next().is_some()
        {
            return None;
        }
        let mut child = *base;
        child.put(cell, Content::node(colour));
        child.supplies[base.side].nodes -= 1;
        Some(child)
    }

    /// Visits every way in which the mover can add a mark of one kind to either line.
    fn lay_mark(&self, base: &Position, line: Side, kind: usize, visit: Visit) -> ControlFlow<()> {
        let hive = &self.hive;
        for outlet in self.outlets(base, line) {
            let cell = usize::from(outlet.cell);
            if !hive.usable[base.side].has(cell) {
                continue;
            }
            for &turn in TURNS[kind] {
                let mut child = *base;
                if base.rut(hive, !line) == Some(cell) {
                    self.take_back(&mut child, !line);
                }
                child.put(cell, Content::mark(line, turn));
                if base.lines[line].length == 0 {
                    child.lines[line] = Line::new(outlet.from.into(), 0, Some(outlet.way));
                }
                child.lines[line].length += 1;
                let rut = hive.step(cell, turned(outlet.way, turn));
                if let Some(node) = rut.filter(|&rut| child.at(rut) == Content::node(line)) {
                    self.end_at(&mut child, line, node);
                }
                visit(Move { node: None, mark: Some((outlet, turn)) }, &mut child)?;
            }
        }
        Continue(())
    }

    fn outlets(&self, position: &Position, side: Side) -> ArrayVec<Outlet, 12> {
        let hive = &self.hive;
        let from_nodes =
            position.lines[side].ends(hive).flat_map(|end| (0..6).map(move |w| (end, w)));
        let outlet = |(from, way): (usize, Way)| {
            let cell = hive.step(from, way)?;
            let is_open = position.at(cell) == Content::EMPTY && hive.usable[side].has(cell);
            is_open.then_some(Outlet { from: from as u16, cell: cell as u16, way })
        };
        from_nodes.chain(position.tail(hive, side).last()).filter_map(outlet).collect()
    }

    /// Ends a line at the node that it points into, and at that node's twin.
    fn end_at(&self, position: &mut Position, side: Side, node: usize) {
        let before = *position;
        before.tail(&self.hive, side).for_each(|(mark, _)| forget_turn(position, mark));
        position.lines[side] = match before.nodes_by(&self.hive, node, side).next() {
            Some(twin) => Line::at_twins(&self.hive, node, twin),
            None => Line::at(node),
        };
    }

    fn take_back(&self, position: &mut Position, side: Side) {
        let before = *position;
        for (mark, _) in before.tail(&self.hive, side) {
            position.supplies[side].hand[before.at(mark).kind().unwrap_or(0)] += 1;
            position.put(mark, Content::EMPTY);
            position.lines[side] = Line::at(before.lines[side].node());
        }
    }
}

/// Leaves a mark with its kind alone, as it drops out of the tail.
fn forget_turn(position: &mut Position, cell: usize) {
    let mark = position.at(cell);
    position.put(cell, Content::mark(mark.side(), mark.turn().unwrap_or(0).abs()));
}
