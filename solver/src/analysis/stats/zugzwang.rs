//! Positions in which having to move is a burden.

use kalmar_bitboards::Rules;
use serde::Serialize;

use super::survey::{Survey, Surveyed};
use crate::analysis::odds::Method;
use crate::table::{Value, Verdict};
use crate::util::sample::Sample;

const EXAMPLES: usize = 10;

/// The unfinished positions in which the mover would get a better value by passing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Zugzwangs {
    /// How many there are.
    pub positions: u64,
    /// How many of them are lost, and would be won by passing.
    pub mutual: u64,
    /// How many unfinished positions can also arise with the other side to move. The rest cannot
    /// be judged.
    pub among: u64,
    /// How the three counts were found.
    pub method: Method,
    /// The half-width of the 95% interval of `positions`; 0 if exact.
    pub margin: u64,
    /// A few of them: the greatest swings first, then the fewest pieces and the quickest losses.
    pub examples: Vec<Zugzwang>,
}

/// A position in which the mover would rather pass.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Zugzwang {
    /// Its notation.
    pub position: String,
    /// What it is worth to the mover.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What passing would be worth.
    pub passing: Value,
}

impl Zugzwangs {
    /// The zugzwangs of a game of this many positions in all.
    pub(super) fn of(survey: &Survey, rules: &Rules, total: u64) -> Zugzwangs {
        let surveyed = survey.weight as f64;
        let count = |counts: &dyn Fn(&Surveyed) -> bool| {
            let weights =
                survey.seen.iter().filter(|it| counts(it)).map(|it| u128::from(it.weight));
            (weights.sum::<u128>() * u128::from(total) / u128::from(survey.weight.max(1))) as u64
        };
        let positions = count(&|seen| gain(seen) > 0);
        let found = positions as f64 / total as f64 * surveyed;
        let margin = Sample::of_scores(found, 0.0, surveyed - found).share_margin() * total as f64;
        Zugzwangs {
            positions,
            mutual: count(&|seen| gain(seen) == 2),
            among: count(&|seen| seen.pass.is_some()),
            method: survey.method,
            margin: if survey.method == Method::Exact { 0 } else { margin as u64 },
            examples: examples(survey, rules),
        }
    }
}

/// How many steps from a loss through a draw to a win the mover would gain by passing.
fn gain(seen: &Surveyed) -> i32 {
    seen.pass.map_or(0, |passing| passing as i32 - seen.verdict.value as i32)
}

fn examples(survey: &Survey, rules: &Rules) -> Vec<Zugzwang> {
    let mut found: Vec<&Surveyed> = survey.seen.iter().filter(|seen| gain(seen) > 0).collect();
    found.sort_by_cached_key(|it| (-gain(it), rules.batch().pieces(it.key), it.verdict, it.key));
    found.dedup_by_key(|seen| seen.key);
    let example = |seen: &Surveyed| {
        let position = rules.unpack(seen.key).to_string();
        Some(Zugzwang { position, verdict: seen.verdict, passing: seen.pass? })
    };
    found.into_iter().filter_map(example).take(EXAMPLES).collect()
}
