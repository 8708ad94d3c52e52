//! Which of several games is the fairest, and which cannot be told apart.

use std::cmp::Ordering;

use serde::Serialize;

use crate::analysis::odds::Odds;

/// A game is dead if its strongest players leave more than this share of their games undecided.
const DEAD: f64 = 0.9;

/// How even a game is, and whether it is worth playing at all.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// The mean distance of the first player's score from a half.
    pub bias: f64,
    /// The half-width of the 95% interval of `bias`; 0 if exact.
    pub bias_margin: f64,
    /// The mean share of the games that are drawn or unfinished.
    pub drawn_games: f64,
    /// Whether over nine in ten games of the strongest players are. Such a game has little bias,
    /// but only because nobody wins it.
    pub dead: bool,
}

impl Balance {
    /// The balance over the odds of some pairs of equal players, from the weakest to the strongest.
    pub fn of(odds: &[Odds]) -> Balance {
        let mean =
            |figure: fn(&Odds) -> f64| odds.iter().map(figure).sum::<f64>() / odds.len() as f64;
        let undecided = |odds: &Odds| odds.draw + odds.unfinished;
        Balance {
            bias: mean(|odds| (odds.advantage - 0.5).abs()),
            bias_margin: mean(|odds| odds.margin),
            drawn_games: mean(undecided),
            dead: odds.last().is_some_and(|strongest| undecided(strongest) > DEAD),
        }
    }

    /// The order of a ranking: the least bias first, and then the dead games, the least drawn first.
    pub fn order(&self, other: &Balance) -> Ordering {
        let measure = |it: &Balance| if it.dead { it.drawn_games } else { it.bias };
        self.dead.cmp(&other.dead).then(measure(self).total_cmp(&measure(other)))
    }

    /// Whether the two are alive, and their biases differ by no more than chance or rounding.
    pub fn is_tied_with(&self, other: &Balance) -> bool {
        let doubt = self.bias_margin.hypot(other.bias_margin) + 1e-9;
        !self.dead && !other.dead && (self.bias - other.bias).abs() <= doubt
    }
}
