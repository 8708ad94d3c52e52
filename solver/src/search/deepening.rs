//! Iterative deepening: which question to ask next.

use kalmar_bitboards::Score;

use super::bounds::{Bounds, MAX_PLIES, Target};

/// Looks further and further ahead for a win of either side, and then bisects for its depth.
pub(super) struct IterativeDeepening {
    /// How far the present round looks.
    horizon: u32,
    step: u32,
    /// The furthest that it is of any use, or possible, to look.
    furthest: u32,
    /// How many positions had been visited when the round began.
    visited: u64,
}

impl IterativeDeepening {
    pub fn new(plies_left: Option<u32>) -> IterativeDeepening {
        let furthest = plies_left.unwrap_or(MAX_PLIES).min(MAX_PLIES);
        IterativeDeepening { horizon: 1, step: 1, furthest, visited: 0 }
    }

    /// Begins with its last round, which finds a value sooner if the win is not a quick one.
    pub fn at_full_horizon(self) -> IterativeDeepening {
        IterativeDeepening { horizon: self.furthest.max(1), ..self }
    }

    pub fn horizon(&self) -> u32 {
        self.horizon
    }

    /// The next question on a score that is not yet exact, after `visited` positions in all.
    /// `None` if it would have to look too far ahead.
    pub fn next(&mut self, known: Bounds, visited: u64) -> Option<Target> {
        let target = if known.max_depth().is_some() {
            Target(Score(known.lower.0 + (known.upper.0 - known.lower.0 + 1) / 2))
        } else {
            let [win, loss] = known.soonest_wins().map(|plies| plies.unwrap_or(u32::MAX));
            if win.min(loss) > self.horizon {
                self.deepen(win.min(loss), visited);
            }
            if win <= self.horizon {
                Target::win_within(self.horizon)
            } else {
                Target::survive(self.horizon)
            }
        };
        (target.horizon() <= MAX_PLIES).then_some(target)
    }

    /// Looking too far costs much where the tree grows fast, and so do many rounds where it does
    /// not. So the step is made to keep each round several times as costly as all those before it.
    fn deepen(&mut self, at_least: u32, visited: u64) {
        let growth = visited / self.visited.max(1);
        self.step = match growth {
            0..6 => self.step * 2,
            6..30 => self.step,
            _ => self.step.div_ceil(2),
        }
        .min(MAX_PLIES);
        self.horizon = (self.horizon + self.step).min(self.furthest).max(at_least);
        self.visited = visited;
    }
}
