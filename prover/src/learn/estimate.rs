//! Arithmetic on estimates: which child to try first, and what the children say of their parent.

use crate::bits::tune;
use crate::games::{Child, Estimate};
use crate::rules::Lead;

/// The log-odds of a known result.
pub const CERTAIN: f32 = 12.0;
/// The points of a score that make one unit of log-odds.
pub const POINTS: f32 = 6.0;

impl Estimate {
    /// The estimate of a position whose answer takes no search.
    pub fn settled(lead: Lead, need: Lead, has_scores: bool) -> Estimate {
        let excess = (lead - need) as f32 + 0.5;
        Estimate { logit: if has_scores { excess / POINTS } else { CERTAIN.copysign(excess) }, cost: 0.0 }
    }

    /// The log of the expected work for a parent to win by moving here. Lower is tried first.
    #[inline(always)]
    pub fn effort(self) -> f32 {
        // Near enough to ln(1 + e^x), which is minus the log of the chance that the move wins.
        let doubt = 0.5 * (self.logit + (self.logit * self.logit + 1.92).sqrt());
        self.cost + tune!("LAMBDA", 3.0) * doubt
    }

    /// One step of minimax. A win needs the proof of one child, and a loss those of all.
    pub fn of_parent(children: &[Child]) -> Estimate {
        let estimates = || children.iter().map(|child| child.estimate);
        let logit = -estimates().map(|it| it.logit).fold(f32::MAX, f32::min);
        let first = estimates().min_by(|a, b| a.effort().total_cmp(&b.effort())).unwrap_or_default();
        let most = estimates().map(|it| it.cost).fold(0.0, f32::max);
        let all = most + tune!("ALPHA", 1.0) * (estimates().map(|it| (it.cost - most).exp()).sum::<f32>() + (-most).exp()).ln();
        let wins = sigmoid(tune!("SHARP", 2.0) * logit);
        Estimate { logit, cost: wins * (first.cost + (-first.cost).exp().min(0.7)) + (1.0 - wins) * all }
    }
}

#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
