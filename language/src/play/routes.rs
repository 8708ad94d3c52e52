//! Every route by which a turn can be played.
//!
//! Move generation merges the routes that meet in the middle of a turn, and keeps the first. A
//! player may write any of them, so here they are followed apart.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::PlainRules;
use super::names::{self, PlayedCell, PlayedRule};
use super::position::Position;
use super::stencil::Match;
use super::turn_search::TurnSearch;
use crate::ground::MOVES;
use crate::ground::board::Cell;
use crate::limits;

/// The most partial routes that are followed to list a position's routes.
const MAX_LISTED: usize = 4000;

/// The rules of a turn that have been played so far, and where they have led.
#[derive(Clone)]
struct PartialRoute<const W: usize, const P: usize> {
    played: Vec<PlayedRule>,
    /// The position that each was played in.
    before: Vec<Position<W, P>>,
    position: Position<W, P>,
    focus: Option<Cell>,
}

/// Takes a whole turn, and the position that it leads to.
type Each<'a, const W: usize, const P: usize> = &'a mut dyn FnMut(&[PlayedRule], Position<W, P>);

impl<const W: usize, const P: usize> PlainRules<W, P> {
    /// The position after the turn that `text` spells: by any of its routes, or else by the two
    /// ends of one. `None` unless all such turns lead to the same position.
    pub(super) fn parse_turn(&self, origin: &Position<W, P>, text: &str) -> Option<Position<W, P>> {
        let (ground, typed) = (&*self.ground, names::cells_only(text));
        let is_typed = |name: &String| names::cells_only(name) == typed;
        let begins_text = |route: &PartialRoute<W, P>| {
            typed.starts_with(&names::cells_only(&names::route(ground, &route.played)))
        };
        let mut meant = FxHashSet::default();
        self.follow_routes(origin, limits::TURNS, &begins_text, &mut |turn, child| {
            meant.extend(names::spellings(ground, turn).iter().any(is_typed).then_some(child));
        });
        if meant.is_empty() {
            self.shortest_routes(origin, |_| true, &mut |turn, child| {
                meant.extend(names::two_ends(ground, turn).filter(is_typed).map(|_| child));
            });
        }
        meant.iter().next().copied().filter(|_| meant.len() == 1)
    }

    /// Calls `each` with a route of every move, and with the shortest other routes.
    pub(super) fn routes(
        &self,
        origin: &Position<W, P>,
        each: &mut dyn FnMut(String, Position<W, P>),
    ) {
        let mut listed = FxHashSet::default();
        let mut list = |turn: &[PlayedRule], child| {
            let [name, _] = names::spellings(&self.ground, turn);
            if listed.insert((name.clone(), child)) {
                each(name, child);
            }
        };
        self.shortest_routes(origin, |_| true, &mut list);
        let has_no_loop = |route: &PartialRoute<W, P>| {
            !route.played.last().is_some_and(PlayedRule::changes)
                || !route.before.contains(&route.position)
        };
        self.follow_routes(origin, MAX_LISTED, &has_no_loop, &mut list);
    }

    /// Calls `each` with the routes that move generation keeps, in the order of the moves, if
    /// they lead to a position that is `wanted`.
    pub(super) fn shortest_routes(
        &self,
        origin: &Position<W, P>,
        mut wanted: impl FnMut(&Position<W, P>) -> bool,
        each: Each<W, P>,
    ) {
        let mut turn_search = TurnSearch::default();
        let mut ends = Vec::new();
        // Move generation makes the same search first, and reports a turn that is past the limit.
        let _ = turn_search.follow(&self.turns[origin.side()], origin, |child, link| {
            ends.extend(wanted(&child).then_some((child, link)));
            Ok(())
        });
        let mut turn = Vec::new();
        for (child, link) in ends {
            turn.clear();
            turn.extend(turn_search.played(link).map(|(before, found)| played(&before, found)));
            turn.reverse();
            each(&turn, child);
        }
    }

    /// Follows routes breadth first while they are `wanted`, up to `limit` partial ones.
    fn follow_routes(
        &self,
        origin: &Position<W, P>,
        limit: usize,
        wanted: &dyn Fn(&PartialRoute<W, P>) -> bool,
        each: Each<W, P>,
    ) {
        let turn = &self.turns[origin.side()];
        let mut end = |route: &PartialRoute<W, P>| {
            if route.played.len() < 2 || route.position != *origin {
                each(&route.played, turn.finish(route.position, route.focus));
            }
        };
        let first =
            PartialRoute { played: Vec::new(), before: Vec::new(), position: *origin, focus: None };
        let mut waiting = VecDeque::from([(first, MOVES)]);
        let mut seen = FxHashSet::default();
        while let Some((route, list)) = waiting.pop_front() {
            let is_legal = turn.choices(list, &route.position, route.focus, |choice| {
                let Some((play, found)) = choice else { return end(&route) };
                let (position, focus) = (play.apply(found, &route.position), found.leaves_focus());
                let played = [&route.played[..], &[played(&route.position, found)]].concat();
                let before = [&route.before[..], &[route.position]].concat();
                let next = PartialRoute { played, before, position, focus };
                let Some(list) = play.goes_on(&position, focus) else { return end(&next) };
                // A rule that changes no cell adds nothing to the name, and may repeat for ever.
                let key = || (position, focus, list, names::route(&self.ground, &next.played));
                if seen.len() < limit && wanted(&next) && seen.insert(key()) {
                    waiting.push_back((next, list));
                }
            });
            if !is_legal && !route.played.is_empty() {
                end(&route);
            }
        }
    }
}

/// A match as it is played in a position, in the form that names are made from.
pub fn played<const W: usize, const P: usize>(
    before: &Position<W, P>,
    found: Match<W, P>,
) -> PlayedRule {
    let after = found.apply(before);
    let cells = found.stencil.instance.touches.iter().map(|touch| {
        let cell = touch.cell + found.anchor;
        PlayedCell {
            cell,
            write: touch.write,
            before: before.letter(cell),
            after: after.letter(cell),
        }
    });
    PlayedRule { side: before.side(), cells: cells.collect() }
}
