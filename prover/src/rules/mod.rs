//! Simple rules on one-word bitboards: each move is one instance, with no condition.

pub mod board;
pub mod condition;
pub mod position;
mod ranking;
pub mod stencil;

use board::Board;
use condition::Condition;
use kalmar_bitboards::Side;
use kalmar_language::internal::Compiled;
use kalmar_language::internal::ground::{self, Entry, Finish, Stuck, Turn};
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
            let possible = turn.ends.iter().filter(|it| !matches!(it.when, ground::Condition::Always(false)));
            possible.map(|it| Some(End { when: Condition::new(&it.when, board)?, lead: lead(it.result)? })).collect()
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
                let mut active = stencil.terms.iter().filter(|it| (it.fits, it.puts) != (STONES, 0));
                let places = active.next().is_some_and(|it| (it.fits, it.puts) == (EMPTY, stone(side)));
                places && active.next().is_none()
            })
        })
    }
}

impl End {
    /// Its stencils, if it asks for a pattern of one side's stones.
    pub fn lines_of(&self, side: Side) -> Option<&[Stencil]> {
        let Condition::Has(stencils) = &self.when else { return None };
        stencils.iter().flat_map(|it| &it.terms).all(|it| it.fits == stone(side)).then_some(stencils)
    }
}

/// The entries of a turn that an option has not switched off, if each is a whole turn with no
/// condition.
pub fn unconditional(turn: &Turn) -> Option<Vec<&ground::Play>> {
    let [sections] = &turn.lists[..] else { return None };
    let [section] = &sections[..] else { return None };
    let mut plays = Vec::new();
    for entry in section {
        let Entry::Play(play) = entry else { return None };
        match play.when {
            ground::Condition::Always(true) => plays.push(&**play),
            ground::Condition::Always(false) => {}
            _ => return None,
        }
    }
    Some(plays)
}

fn moves(turn: &Turn, board: &Board) -> Option<Vec<Stencil>> {
    let plays = unconditional(turn).filter(|_| turn.after.is_empty())?;
    Stencil::group(plays.iter().flat_map(|play| &play.rule.instances), board)
}
