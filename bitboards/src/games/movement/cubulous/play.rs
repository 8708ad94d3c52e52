//! Attacks, moves and trades.

use std::iter::repeat_n;

use super::Cubulous;
use super::position::{Die, Kind, Position};
use crate::Side;
use crate::geometry::{Direction, Grid};

/// One piece's move, with the cells that its name mentions.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Step(u16, u16),
    /// A die's move round a corner.
    Bend(u16, u16, u16),
    /// A die's cell and its new south face.
    Spin(u16, u8),
    /// A shield stands up, or a soldier lies down.
    Tilt(u16, u16),
}

/// A trade for a die, or for a shield with this second cell.
pub(super) type Trade = Option<u16>;

#[derive(Clone, Copy)]
pub(super) enum Turn {
    Plain(Action),
    TradeFirst(Trade, Action),
    TradeLast(Action, Trade),
}

type Visit<'a, M> = &'a mut dyn FnMut(M, &Position);

impl Cubulous {
    /// Visits every legal turn, however many have the same result. Two plain turns can be alike
    /// only as one die's two routes, which come one after the other.
    pub(super) fn turns(&self, position: &Position, visit: &mut dyn FnMut(Turn, Position)) {
        let side = position.side;
        let mut finish = |turn, after: &Position| {
            let is_safe = |master| self.attackers(after, !side, master).next().is_none();
            if after.master(side).is_some_and(is_safe) {
                let mut child = *after;
                child.side = !side;
                visit(turn, child);
            }
        };
        self.actions(position, &mut |action, moved| {
            finish(Turn::Plain(action), moved);
            self.trades(moved, &mut |trade, after| finish(Turn::TradeLast(action, trade), after));
        });
        self.trades(position, &mut |trade, traded| {
            self.actions(traded, &mut |action, after| {
                finish(Turn::TradeFirst(trade, action), after)
            });
        });
    }

    /// The cells of those of a side's pieces that attack `target`.
    fn attackers(
        &self,
        board: &Position,
        side: Side,
        target: usize,
    ) -> impl Iterator<Item = usize> {
        let (file, rank) = self.grid.place(target);
        let attacks = move |&(from, kind): &(usize, Kind)| {
            let place = self.grid.place(from);
            let offset = (file - place.0, rank - place.1);
            let Kind::Die(die) = kind else { return kind.steps().contains(&offset) };
            offset.0.abs() + offset.1.abs() == die.top.into()
                && routes(offset).any(|route| self.roll(board, from, die, route, target).is_some())
        };
        board.army(side).filter(attacks).map(|(from, _)| from)
    }

    /// How a die stands at the end of a route, if the way is clear.
    fn roll(
        &self,
        board: &Position,
        from: usize,
        die: Die,
        route: Route,
        to: usize,
    ) -> Option<Die> {
        let mut cell = from;
        let passable = board.other_half(self.grid, to);
        let tips = |(dx, dy): Direction| {
            repeat_n((dx.signum(), dy.signum()), (dx + dy).unsigned_abs() as usize)
        };
        route.into_iter().flat_map(tips).try_fold(die, |die, way| {
            cell = cell.wrapping_add_signed((way.0 + way.1 * self.grid.width() as i32) as isize);
            (board.is_empty(cell) || cell == to || Some(cell) == passable).then(|| die.tipped(way))
        })
    }

    /// The board after a piece lands on `to`, if it may. A traded master comes from nowhere.
    fn land(
        &self,
        board: &Position,
        from: Option<usize>,
        to: usize,
        kind: Kind,
    ) -> Option<Position> {
        let side = board.side;
        if board.of[side].has(to) || board.kind(to).is_some_and(Kind::is_master) {
            return None;
        }
        let mut after = *board;
        let other_half = board.other_half(self.grid, to);
        from.into_iter().chain(other_half).for_each(|cell| after.clear(cell));
        after.put(to, side, kind);
        let is_supported = |half| {
            self.attackers(board, side, half).any(|attacker| Some(attacker) != from)
                && (!self.tests_twice || self.attackers(&after, side, half).any(|a| a != to))
        };
        other_half.is_none_or(is_supported).then_some(after)
    }

    /// Visits the moves of the mover's pieces, whether or not they leave the master attacked.
    fn actions(&self, board: &Position, visit: Visit<Action>) {
        for (from, kind) in board.army(board.side) {
            let moved = if kind.is_master() { Kind::Master } else { kind };
            for to in kind.steps().iter().filter_map(|&way| self.grid.step(from, way)) {
                if let Some(after) = self.land(board, Some(from), to, moved) {
                    visit(Action::Step(from as u16, to as u16), &after);
                }
            }
            match kind {
                Kind::Die(die) => self.move_die(board, from, die, visit),
                Kind::Shield(way) => self.move_shield(board, from, way, visit),
                Kind::Soldier => self.lay_down(board, from, visit),
                Kind::Master | Kind::FreshMaster => {}
            }
        }
    }

    fn move_die(&self, board: &Position, from: usize, die: Die, visit: Visit<Action>) {
        let reach = i32::from(die.top);
        let quadrant = |i: i32| [(i, reach - i), (reach - i, -i), (-i, i - reach), (i - reach, i)];
        for offset in (0..reach).flat_map(quadrant) {
            let Some(to) = self.grid.step(from, offset) else { continue };
            for route in routes(offset) {
                let rolled = self.roll(board, from, die, route, to).map(Kind::Die);
                if let Some(after) = rolled.and_then(|die| self.land(board, Some(from), to, die)) {
                    let action = match self.grid.step(from, route[0]).filter(|&cell| cell != to) {
                        Some(corner) => Action::Bend(from as u16, corner as u16, to as u16),
                        None => Action::Step(from as u16, to as u16),
                    };
                    visit(action, &after);
                }
            }
        }
        for spun in Die::spins(die.top).filter(|&spun| self.is_level_two && spun != die) {
            let mut after = *board;
            after.put(from, board.side, Kind::Die(spun));
            visit(Action::Spin(from as u16, spun.south), &after);
        }
    }

    /// The moves in which a shield swings round `kept`, or stands up beyond it.
    fn move_shield(&self, board: &Position, kept: usize, towards: usize, visit: Visit<Action>) {
        let Some(left) = board.other_half(self.grid, kept) else { return };
        for (way, to) in self.empty_neighbours(board, kept) {
            let mut after = *board;
            after.clear(left);
            after.put_shield([kept, to], way, board.side);
            visit(Action::Step(left as u16, to as u16), &after);
            if self.is_level_two && way == (towards + 2) % 4 && !self.is_pinned(board, kept, left) {
                after.clear(kept);
                after.put(to, board.side, Kind::Soldier);
                visit(Action::Tilt(kept as u16, to as u16), &after);
            }
        }
    }

    /// Whether two different enemy pieces attack one of these cells each.
    fn is_pinned(&self, board: &Position, a: usize, b: usize) -> bool {
        let attackers = |cell| self.attackers(board, !board.side, cell);
        attackers(a).any(|first| attackers(b).any(|second| first != second))
    }

    fn lay_down(&self, board: &Position, from: usize, visit: Visit<Action>) {
        if self.attackers(board, !board.side, from).next().is_some() {
            return;
        }
        for (way, near) in self.empty_neighbours(board, from) {
            if let Some((_, far)) = self.empty_neighbours(board, near).find(|far| far.0 == way) {
                let mut after = *board;
                after.clear(from);
                after.put_shield([near, far], way, board.side);
                visit(Action::Tilt(from as u16, near as u16), &after);
            }
        }
    }

    /// The empty cells beside a cell, each after its index in [`Grid::ORTHOGONAL`].
    fn empty_neighbours(
        &self,
        board: &Position,
        cell: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let neighbour = move |way| Some((way, self.grid.step(cell, Grid::ORTHOGONAL[way])?));
        (0..4).filter_map(neighbour).filter(|&(_, cell)| board.is_empty(cell))
    }

    fn trades(&self, board: &Position, visit: Visit<Trade>) {
        let side = board.side;
        let is_across =
            |&master: &usize| self.grid.place(master).1 == self.grid.place(self.thrones[!side]).1;
        let master = self.can_trade.then(|| board.master(side)).flatten();
        let Some(master) = master.filter(is_across) else { return };
        let mut go_home = |trade, replaced: &Position| {
            if let Some(after) = self.land(replaced, None, self.thrones[side], Kind::Master) {
                visit(trade, &after);
            }
        };
        let [_, dice, shields] = board.forces(side);
        let [_, all_dice, all_shields] = self.forces;
        if dice < all_dice {
            let mut replaced = *board;
            replaced.put(master, side, Kind::Die(Die::facing(1, side)));
            go_home(None, &replaced);
        }
        for (way, second) in self.empty_neighbours(board, master).filter(|_| shields < all_shields)
        {
            let mut replaced = *board;
            replaced.put_shield([master, second], way, side);
            go_home(Some(second as u16), &replaced);
        }
    }
}

/// The two legs of a die's move. On a straight move the second has no length.
type Route = [Direction; 2];

fn routes((files, ranks): Direction) -> impl Iterator<Item = Route> {
    let routes = [[(0, ranks), (files, 0)], [(files, 0), (0, ranks)]];
    routes.into_iter().filter(|route| route[0] != (0, 0))
}
