//! The value of a position, and the one order in which values are ranked.

use std::cmp::Ordering;
use std::fmt;

use kalmar_bitboards::{Outcome, Side};
use serde::{Deserialize, Serialize};

/// The result with perfect play, for the side to move. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Value {
    /// The opponent can force a win.
    Loss,
    /// Neither side can force a win. Endless play is a draw.
    Draw,
    /// The side to move can force a win.
    Win,
}

impl Value {
    /// `win`, `loss` or `draw`.
    pub const fn name(self) -> &'static str {
        match self {
            Value::Loss => "loss",
            Value::Draw => "draw",
            Value::Win => "win",
        }
    }
}

/// The same result, for the other side.
impl std::ops::Not for Value {
    type Output = Value;

    fn not(self) -> Value {
        match self {
            Value::Loss => Value::Win,
            Value::Draw => Value::Draw,
            Value::Win => Value::Loss,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A value and its depth. Greater is better: quick wins, slow wins, draws, slow losses, quick
/// losses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Verdict {
    /// The result for the side to move.
    pub value: Value,
    /// Plies to the end when the winner hurries and the loser resists. `None` for a draw, and in
    /// a table without depths.
    pub depth: Option<u32>,
}

impl Verdict {
    /// A draw.
    pub const DRAW: Verdict = Verdict { value: Value::Draw, depth: None };

    /// A win at this depth.
    pub const fn win(plies: u32) -> Verdict {
        Verdict { value: Value::Win, depth: Some(plies) }
    }

    /// A loss at this depth.
    pub const fn loss(plies: u32) -> Verdict {
        Verdict { value: Value::Loss, depth: Some(plies) }
    }

    /// A value whose depth is unknown.
    pub(crate) const fn of_value(value: Value) -> Verdict {
        Verdict { value, depth: None }
    }

    /// The verdict of a finished position in which it would be `side`'s turn.
    pub fn of_ending(outcome: Outcome, side: Side) -> Verdict {
        match outcome {
            Outcome::Won(winner) if winner == side => Verdict::win(0),
            Outcome::Won(_) => Verdict::loss(0),
            Outcome::Draw => Verdict::DRAW,
        }
    }

    /// What a move to this position is worth to the player who makes it, that move counted.
    pub(crate) fn before_move(self, moves_again: bool) -> Verdict {
        let value = if moves_again { self.value } else { !self.value };
        Verdict { value, depth: self.depth.map(|plies| plies.saturating_add(1)) }
    }

    /// The verdict as a table without depths has it.
    pub(crate) fn without_depth(self) -> Verdict {
        Verdict { depth: None, ..self }
    }
}

impl Ord for Verdict {
    fn cmp(&self, other: &Verdict) -> Ordering {
        let later = self.depth.cmp(&other.depth);
        let sooner = later.reverse();
        self.value.cmp(&other.value).then(if self.value == Value::Win { sooner } else { later })
    }
}

impl PartialOrd for Verdict {
    fn partial_cmp(&self, other: &Verdict) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `win in 19`, or just the value where there is no depth.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.depth {
            Some(plies) => f.pad(&format!("{} in {plies}", self.value)),
            None => self.value.fmt(f),
        }
    }
}
