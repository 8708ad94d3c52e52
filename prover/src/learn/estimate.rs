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
        self.cost + tune!("LAMBDA", 7.0) * doubt
    }

    /// One step of minimax. A win needs the proof of one child, and a loss those of all.
    pub fn of_parent(children: &[Child]) -> Estimate {
        let (mut logit, mut most, mut first) = (f32::MIN, 0.0, (f32::MAX, 0.0));
        for &Child { estimate, .. } in children {
            logit = if -estimate.logit > logit { -estimate.logit } else { logit };
            most = if estimate.cost > most { estimate.cost } else { most };
            first = if estimate.effort() < first.0 { (estimate.effort(), estimate.cost) } else { first };
        }
        let sizes = children.iter().map(|child| rough_exp(child.estimate.cost - most));
        let all = most + tune!("ALPHA", 1.0) * (rough_exp(-most) + sizes.sum::<f32>()).ln();
        let wins = sigmoid(tune!("SHARP", 2.0) * logit);
        Estimate { logit, cost: wins * (first.1 + rough_exp(-first.1).min(0.7)) + (1.0 - wins) * all }
    }
}

#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Within 6% of `e^x` for `x` up to 0, by writing the exponent into the bits of a float.
#[inline(always)]
fn rough_exp(x: f32) -> f32 {
    let exponent = (x * std::f32::consts::LOG2_E + 127.0).max(0.0);
    f32::from_bits((exponent * (1 << 23) as f32) as i32 as u32)
}
