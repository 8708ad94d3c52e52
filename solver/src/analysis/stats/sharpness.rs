//! How easily a win is thrown away.

use std::collections::BTreeMap;

use serde::Serialize;

use super::survey::{Survey, Surveyed};
use crate::analysis::odds::Method;
use crate::table::Value;
use crate::util::sample::Sample;

/// A sample with fewer positions of a depth says too little of it.
const MIN_SAMPLED: f64 = 10.0;

/// The moves of the won positions of one depth.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Sharpness {
    /// The plies that the win takes.
    pub depth: u32,
    /// How many positions were looked at.
    pub examined: u64,
    /// The mean share of a position's moves that keep the win, however slowly.
    pub keeping: f64,
    /// The share of the positions in which just one move does.
    pub only_move: f64,
    /// How the shares were found.
    pub method: Method,
    /// The half-width of the 95% interval of `keeping`; 0 if exact.
    pub margin: f64,
}

pub(super) fn by_depth(survey: &Survey) -> Vec<Sharpness> {
    let mut depths = BTreeMap::<u32, Vec<&Surveyed>>::new();
    for won in survey.seen.iter().filter(|seen| seen.verdict.value == Value::Win) {
        depths.entry(won.verdict.depth.unwrap_or(0)).or_default().push(won);
    }
    depths.into_iter().filter_map(|(depth, won)| sharpness(depth, &won, survey.method)).collect()
}

fn sharpness(depth: u32, won: &[&Surveyed], method: Method) -> Option<Sharpness> {
    let sample = |of: fn(&Surveyed) -> f64| {
        won.iter().fold(Sample::default(), |sample, seen| sample.with(of(seen), seen.weight.into()))
    };
    let keeping = sample(|seen| f64::from(seen.winning) / f64::from(seen.legal));
    let margin = match method {
        Method::Exact => 0.0,
        Method::Sampled if keeping.count < MIN_SAMPLED => return None,
        Method::Sampled => keeping.share_margin(),
    };
    Some(Sharpness {
        depth,
        examined: keeping.count as u64,
        keeping: keeping.mean(),
        only_move: sample(|seen| f64::from(seen.winning == 1)).mean(),
        method,
        margin,
    })
}
