//! Playing by ground rules.

pub mod condition;
mod moves;
pub mod notation;
pub mod pattern;
pub mod position;
pub mod rules;
mod side;
pub mod symmetry;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use moves::MAX_TURNS;
use notation::Notation;
use position::Position;
use rules::{Outcome, Turn};
pub use side::Side;

use crate::fault::{Result, ensure};

/// The number of a cell, in the order of the notation.
pub type Cell = usize;
/// The winner of a finished game, or `None` for a draw.
pub type Winner = Option<Side>;

/// The checker's own reading of a rules file.
pub struct Game {
    pub(crate) notation: Notation,
    pub(crate) start: Position,
    /// The rules with each side to move.
    pub(crate) turns: [Turn; 2],
    pub(crate) komi: i64,
    pub(crate) is_misere: bool,
}

impl Game {
    /// Reads the text of a rules file. An option that is not given has its default.
    ///
    /// # Errors
    /// If the file or an option is not valid, or is over a limit of the language.
    pub fn read(rules: &str, options: &BTreeMap<String, String>) -> Result<Game> {
        crate::read::read(rules, options).map_err(|fault| fault.within("the rules"))
    }

    /// The notation of the start.
    pub fn start(&self) -> String {
        self.notation.write(&self.start)
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.start.cells.len()
    }

    /// The winner if a position is finished. Otherwise fills `children`, if that is wanted.
    pub(crate) fn play(
        &self,
        position: &Position,
        mut children: Option<&mut Vec<Position>>,
    ) -> Result<Option<Winner>> {
        let turn = &self.turns[position.side];
        if let Some(end) = turn.ends.iter().find(|end| end.when.holds(position, None)) {
            return Ok(Some(self.winner(end.outcome, position)));
        }
        let can_move = match &mut children {
            Some(children) => self.generate(position, children).map(|()| !children.is_empty())?,
            None => self.can_move(position)?,
        };
        if can_move {
            return Ok(None);
        }
        let passed = Position { side: !position.side, ..position.clone() };
        if turn.stuck.is_some() || !self.can_move(&passed)? {
            return Ok(Some(self.winner(turn.stuck.unwrap_or(Outcome::Score), position)));
        }
        if let Some(children) = children {
            children.push(passed);
        }
        Ok(None)
    }

    fn can_move(&self, position: &Position) -> Result<bool> {
        let mut can_move = false;
        self.turns[position.side].visit_turns(position, |_| {
            can_move = true;
            ControlFlow::Break(())
        })?;
        Ok(can_move)
    }

    fn generate(&self, position: &Position, children: &mut Vec<Position>) -> Result<()> {
        children.clear();
        self.turns[position.side].visit_turns(position, |child| {
            children.push(child);
            // Many paths may lead to one child, and only distinct children count towards the limit.
            if children.len() > 2 * MAX_TURNS {
                self.sort(children);
                if children.len() > MAX_TURNS {
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        })?;
        self.sort(children);
        ensure!(children.len() <= MAX_TURNS, "there are over {MAX_TURNS} turns");
        Ok(())
    }

    /// Sorts siblings by their notation, and drops duplicates.
    fn sort(&self, children: &mut Vec<Position>) {
        children.sort_unstable_by(|a, b| match a.cells[..].cmp(&b.cells[..]) {
            // As text, a counter of 10 comes before one of 9.
            Ordering::Equal if a.counters != b.counters => {
                self.notation.write(a).cmp(&self.notation.write(b))
            }
            order => order,
        });
        children.dedup();
    }

    fn winner(&self, outcome: Outcome, position: &Position) -> Winner {
        match outcome {
            Outcome::Wins(side) => Some(side),
            Outcome::Draw => None,
            Outcome::Score => {
                let [x, o] = &self.turns;
                let lead = x.score.value(position, None) - o.score.value(position, None);
                let bonus = match lead.cmp(&0) {
                    Ordering::Greater => x.bonus.value(position, None),
                    Ordering::Less => -o.bonus.value(position, None),
                    Ordering::Equal => 0,
                };
                let total = lead + bonus + self.komi;
                let leader = if total > 0 { Side::X } else { Side::O };
                (total != 0).then_some(if self.is_misere { !leader } else { leader })
            }
        }
    }
}
