//! Means of samples, and their confidence intervals.

use std::f64::consts::TAU;

/// The half-width of a 95% interval, in standard errors.
pub(crate) const Z95: f64 = 1.959_964;

/// Observations, kept as their sums.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub count: f64,
    sum: f64,
    squares: f64,
}

impl Sample {
    /// A sample of scores: 1 for each win, a half for each draw, and 0 for each loss.
    pub fn of_scores(wins: f64, draws: f64, losses: f64) -> Sample {
        Sample::default().with(1.0, wins).with(0.5, draws).with(0.0, losses)
    }

    /// The sample with a value added this many `times`.
    pub fn with(self, value: f64, times: f64) -> Sample {
        Sample {
            count: self.count + times,
            sum: self.sum + value * times,
            squares: self.squares + value * value * times,
        }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count
    }

    /// The half-width of the 95% interval of the mean of values from 0 to 1.
    pub fn share_margin(self) -> f64 {
        self.share_margin_at(Z95)
    }

    /// The distance from the mean to the farther end of its interval of `z` standard errors.
    pub fn share_margin_at(self, z: f64) -> f64 {
        self.lower_margin(z).max(self.complement().lower_margin(z))
    }

    /// The ends of the 95% interval of the mean of values from 0 to 1.
    pub fn interval(self) -> [f64; 2] {
        [self.mean() - self.lower_margin(Z95), self.mean() + self.complement().lower_margin(Z95)]
    }

    /// The half-width of the 95% interval of the mean of at least five counts, by Student's t. The
    /// rule of three adds a margin for rare values that the sample has missed, each one away.
    pub fn count_margin(self) -> f64 {
        let freedom = self.count - 1.0;
        let t = distrs::StudentsT::ppf(0.975, freedom);
        let variance = (self.squares - self.sum * self.mean()).max(0.0) / freedom;
        t * (variance / self.count).sqrt() + 3.0 / self.count
    }

    /// What is left when a part of the sample is taken out.
    pub fn without(self, part: Sample) -> Sample {
        Sample {
            count: self.count - part.count,
            sum: self.sum - part.sum,
            squares: self.squares - part.squares,
        }
    }

    /// The sample of 1 less each value.
    fn complement(self) -> Sample {
        let squares = self.count - 2.0 * self.sum + self.squares;
        Sample { count: self.count, sum: self.count - self.sum, squares }
    }

    /// How far below the mean the true one may lie. This is Wilson's score interval with the
    /// correction for continuity: a lower mean is taken to come from zeros that the sample missed.
    fn lower_margin(self, z: f64) -> f64 {
        if self.sum <= 0.0 {
            return 0.0;
        }
        if self.sum >= self.count {
            // A clean sweep has an exact (Clopper-Pearson) bound, at the normal distribution's tail.
            let tail = (-z * z / 2.0).exp() / TAU.sqrt() * z / (z * z + 1.0);
            return 1.0 - tail.powf(1.0 / self.count);
        }
        // The lesser root of (mean - m)² = z² m (squares / sum - m) / count.
        let mean = (self.sum - 0.5).max(0.0) / self.count;
        let spread = z * z / self.count;
        let middle = mean + spread * self.squares / self.sum / 2.0;
        let root = (middle * middle - (1.0 + spread) * mean * mean).max(0.0).sqrt();
        self.mean() - (middle - root) / (1.0 + spread)
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Sample {
        values.into_iter().fold(Sample::default(), |sample, value| sample.with(value, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The chance that the margin of this many games covers the true score, from every case.
    fn coverage(games: usize, win: f64, draw: f64) -> f64 {
        let mut factorials = vec![1.0];
        (1..=games).for_each(|n| factorials.push(factorials[n - 1] * n as f64));
        let ways = |chance: f64, times: usize| chance.powi(times as i32) / factorials[times];
        let mut covered = 0.0;
        for wins in 0..=games {
            for draws in 0..=games - wins {
                let losses = games - wins - draws;
                let sample = Sample::of_scores(wins as f64, draws as f64, losses as f64);
                if (sample.mean() - win - draw / 2.0).abs() <= sample.share_margin() {
                    covered += ways(win, wins) * ways(draw, draws) * ways(1.0 - win - draw, losses);
                }
            }
        }
        covered * factorials[games]
    }

    #[test]
    fn a_margin_covers_any_true_score_at_least_nineteen_times_in_twenty() {
        for games in [1, 2, 5, 10, 30, 100] {
            for draw in [0.0, 0.1, 0.5, 0.9] {
                for step in 0..=200 {
                    let win = (1.0 - draw) * f64::from(step) / 200.0;
                    let covered = coverage(games, win, draw);
                    assert!(covered > 0.9499, "{games} games, {win} won, {draw} drawn: {covered}");
                }
            }
        }
    }
}
