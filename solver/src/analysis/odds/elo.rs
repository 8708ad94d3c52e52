//! A score as a difference in rating.

use super::Odds;

impl Odds {
    /// By how many Elo points `x` outscores `o`. It is infinite after a clean sweep.
    pub fn elo(&self) -> f64 {
        elo(self.advantage)
    }

    /// The ends of the 95% interval of [`Odds::elo`], which may be infinite.
    pub fn elo_interval(&self) -> [f64; 2] {
        [self.advantage - self.margin, self.advantage + self.margin].map(elo)
    }
}

/// The difference at which the logistic curve expects this score.
fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}
