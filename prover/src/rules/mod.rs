//! Simple rules on one-word bitboards: each turn is one instance, with no condition.

pub mod board;
pub mod condition;
pub mod links;
pub mod position;
mod ranking;
pub mod stencil;
pub mod turns;

use board::Board;
use condition::Condition;
use kalmar_bitboards::Side;
use kalmar_language::internal::Compiled;
use kalmar_language::internal::ground::{self, Finish, Stuck, Turn};
use position::{EMPTY, STONES, Sets, stone};
use stencil::Stencil;

/// By how much the side to move ends ahead. Without a score it is 1, 0 or -1.
pub type Lead = i32;

pub struct Rules {
    pub moves: [Vec<Stencil>; 2],
    /// For each side to move, in the order in which they are tested.
    pub ends: [Vec<End>; 2],
    /// The lead of a side that cannot move.
    pub stuck: Lead,
}

pub struct End {
    pub when: Condition,
    pub lead: Lead,
}

impl Rules {
    /// `None` unless the rules are simple, and play is shown to end.
    pub fn new(compiled: &Compiled, board: &Board) -> Option<Rules> {
        let ground = compiled.ground();
        let sign = if compiled.is_misere() { -1 } else { 1 };
        let lead = |finish| match finish {
            Finish::Win => Some(sign),
            Finish::Loss => Some(-sign),
            Finish::Draw => Some(0),
            Finish::Score => None,
        };
        let ends = |turn: &Turn| -> Option<Vec<End>> {
            let possible =
                turn.ends.iter().filter(|it| !matches!(it.when, ground::Condition::Always(false)));
            possible
                .map(|it| {
                    Some(End { when: Condition::new(&it.when, board)?, lead: lead(it.result)? })
                })
                .collect()
        };
        let Stuck::Ends(stuck) = ground.stuck else { return None };
        let [x, o] = &ground.turns;
        let rules = Rules {
            moves: [moves(x, board)?, moves(o, board)?],
            ends: [ends(x)?, ends(o)?],
            stuck: lead(stuck)?,
        };
        ranking::is_finite(&Vec::from_iter(rules.moves.iter().flatten())).then_some(rules)
    }

    /// The end that holds, and its place among the ends of the side to move.
    #[inline(always)]
    pub fn ending(&self, side: Side, sets: &Sets) -> Option<(usize, &End)> {
        self.ends[side].iter().enumerate().find(|(_, end)| end.when.holds(sets))
    }

    /// Whether every move puts the mover's stone on an empty cell, and asks of any other cell
    /// just that it has a stone.
    pub fn is_placement(&self) -> bool {
        Side::BOTH.into_iter().all(|side| {
            self.moves[side].iter().all(|stencil| {
                let mut active =
                    stencil.terms.iter().filter(|it| (it.fits, it.puts) != (STONES, 0));
                let places =
                    active.next().is_some_and(|it| (it.fits, it.puts) == (EMPTY, stone(side)));
                places && active.next().is_none()
            })
        })
    }
}

impl End {
    /// Its stencils, if it asks for a pattern of one side's stones.
    pub fn lines_of(&self, side: Side) -> Option<&[Stencil]> {
        let Condition::Has(stencils) = &self.when else { return None };
        stencils
            .iter()
            .flat_map(|it| &it.terms)
            .all(|it| it.fits == stone(side))
            .then_some(stencils)
    }
}

fn moves(turn: &Turn, board: &Board) -> Option<Vec<Stencil>> {
    Stencil::group(&turns::whole_turns(turn)?, board)
}
