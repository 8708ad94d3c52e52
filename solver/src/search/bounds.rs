//! What is known of a score, and the yes-or-no questions that narrow it.

use kalmar_bitboards::{Position, Score};

use crate::table::{Value, Verdict};

/// The deepest that alpha-beta looks. It bounds the stack, and the depths that the table holds.
pub(super) const MAX_PLIES: u32 = 1000;
/// A depth that no game reaches, which bounds a win whose own depth is unknown.
const FAR_PLIES: u32 = 1 << 29;

/// A score is one of these two, or in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: Score,
    pub upper: Score,
}

impl Bounds {
    pub const ANY: Bounds = Bounds { lower: Score::loss(0), upper: Score::win(0) };

    pub fn exactly(score: Score) -> Bounds {
        Bounds { lower: score, upper: score }
    }

    /// What a value tells without a depth.
    pub fn of_value(value: Value) -> Bounds {
        match value {
            Value::Win => Bounds { lower: Score::win(FAR_PLIES), ..Bounds::ANY },
            Value::Draw => Bounds::exactly(Score::DRAW),
            Value::Loss => Bounds { upper: Score::loss(FAR_PLIES), ..Bounds::ANY },
        }
    }

    /// What a table's verdict tells, if it has one.
    pub fn of_verdict(verdict: Option<Verdict>) -> Bounds {
        verdict.map_or(Bounds::ANY, |verdict| match (verdict.value, verdict.depth) {
            (Value::Win, Some(plies)) => Bounds::exactly(Score::win(plies)),
            (Value::Loss, Some(plies)) => Bounds::exactly(Score::loss(plies)),
            (value, _) => Bounds::of_value(value),
        })
    }

    /// What is known of a position without looking ahead.
    pub fn without_search(position: &Position) -> Bounds {
        match position.outcome() {
            Some(outcome) => Bounds::exactly(Score::of_ending(outcome, position.side())),
            None => Bounds { lower: Score::loss(1), upper: Score::win(1) },
        }
    }

    /// What a move to such a position is worth to its player.
    pub fn before_move(self, moves_again: bool) -> Bounds {
        let [a, b] = [self.lower, self.upper].map(|score| score.before_move(moves_again));
        Bounds { lower: a.min(b), upper: a.max(b) }
    }

    pub fn is_exact(self) -> bool {
        self.lower == self.upper
    }

    /// Both this and `other`.
    #[inline]
    pub fn and(self, other: Bounds) -> Bounds {
        Bounds { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The value, if that much is known.
    pub fn value(self) -> Option<Value> {
        let value = verdict(self.lower).value;
        (value == verdict(self.upper).value).then_some(value)
    }

    /// The most plies that the winner needs, if a limit is known.
    pub fn max_depth(self) -> Option<u32> {
        let win = self.lower.max(-self.upper);
        win.plies().filter(|&plies| win > Score::DRAW && plies < FAR_PLIES / 2)
    }

    /// The fewest plies in which the side to move, and the other, may yet force a win.
    pub fn soonest_wins(self) -> [Option<u32>; 2] {
        [self.upper, -self.lower].map(|best| best.plies().filter(|_| best > Score::DRAW))
    }
}

/// "Is the score at least this?" It is never a draw, so the question is always whether one side can
/// force a win within some number of plies. The answer does not depend on how the position was
/// reached.
///
/// An answer is a score: a lower bound if it reaches the target, and otherwise an upper bound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target(pub Score);

impl Target {
    /// Can the side to move win within `plies`?
    pub fn win_within(plies: u32) -> Target {
        Target(Score::win(plies))
    }

    /// Can it avoid losing within `plies`?
    pub fn survive(plies: u32) -> Target {
        Target(Score::loss(plies + 1))
    }

    /// How far ahead the question looks.
    #[inline]
    pub fn horizon(self) -> u32 {
        self.0.plies().unwrap_or_default() - u32::from(self.0 < Score::DRAW)
    }

    /// The question to ask after a move, to learn whether the move reaches this target.
    #[inline]
    pub fn after_move(self, moves_again: bool) -> Target {
        let sooner = self.0.0 + self.0.0.signum();
        Target(Score(if moves_again { sooner } else { 1 - sooner }))
    }

    /// The answer, if it follows from what is known.
    #[inline]
    pub fn answer(self, known: Bounds) -> Option<Score> {
        if known.lower >= self.0 {
            Some(known.lower)
        } else {
            (known.upper < self.0).then_some(known.upper)
        }
    }

    /// What an answer tells.
    #[inline]
    pub fn learnt(self, answer: Score) -> Bounds {
        if answer >= self.0 {
            Bounds { lower: answer, ..Bounds::ANY }
        } else {
            Bounds { upper: answer, ..Bounds::ANY }
        }
    }
}

pub(crate) fn verdict(score: Score) -> Verdict {
    match score.plies() {
        None => Verdict::DRAW,
        Some(plies) if score > Score::DRAW => Verdict::win(plies),
        Some(plies) => Verdict::loss(plies),
    }
}
