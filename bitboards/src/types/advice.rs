//! What a game may tell a search, to spare it work.

use crate::{Outcome, Side};

/// A value and its depth as one number. Greater is better for the side that it is for.
///
/// ```text
/// loss(0) < loss(1) < ... < DRAW < ... < win(1) < win(0)
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(#[doc(hidden)] pub i32);

/// The score of a finished win. Depths stay far below it, so a win never fades into a draw.
const WON: i32 = 1 << 30;

impl Score {
    /// Neither side can force a win.
    pub const DRAW: Score = Score(0);

    /// A win in so many plies.
    #[inline]
    pub const fn win(plies: u32) -> Score {
        Score(WON - plies as i32)
    }

    /// A loss in so many plies.
    #[inline]
    pub const fn loss(plies: u32) -> Score {
        Score(plies as i32 - WON)
    }

    /// A win in `plies` if the game can last so long, with at most `left` plies to go, or else a
    /// draw: the best that a side can hope for if it cannot win sooner.
    #[inline]
    pub const fn win_if_within(plies: u32, left: u32) -> Score {
        if plies <= left { Score::win(plies) } else { Score::DRAW }
    }

    /// The score of a finished game for `side`.
    #[inline]
    pub fn of_ending(outcome: Outcome, side: Side) -> Score {
        match outcome {
            Outcome::Won(winner) if winner == side => Score::win(0),
            Outcome::Won(_) => Score::loss(0),
            Outcome::Draw => Score::DRAW,
        }
    }

    /// The depth of a win or a loss.
    #[inline]
    pub const fn plies(self) -> Option<u32> {
        if self.0 == 0 { None } else { Some((WON - self.0.abs()) as u32) }
    }

    /// What a move to a position with this score is worth to its player, the move counted.
    #[inline]
    pub const fn before_move(self, moves_again: bool) -> Score {
        let later = self.0 - self.0.signum();
        Score(if moves_again { later } else { -later })
    }
}

/// The same result, for the other side.
impl std::ops::Neg for Score {
    type Output = Score;

    #[inline]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

/// What [`Game::advise`](crate::Game::advise) knows of a move: bounds on its score for its player,
/// with the move itself counted in the depth.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    pub(crate) at_least: Score,
    pub(crate) at_most: Score,
    pub(crate) ordering_score: u16,
}

impl Advice {
    /// The move is worth exactly this.
    #[inline]
    pub const fn exactly(score: Score) -> Advice {
        Advice::between(score, score)
    }

    /// The move is worth one of these, or something in between.
    #[inline]
    pub const fn between(at_least: Score, at_most: Score) -> Advice {
        Advice { at_least, at_most, ordering_score: 0 }
    }

    /// For move ordering: the highest is tried first. A poor guess costs only time.
    #[inline]
    pub const fn ordering_score(self, ordering_score: u16) -> Advice {
        Advice { ordering_score, ..self }
    }
}
