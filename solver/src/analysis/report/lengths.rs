//! How long games last, and how many choices they offer on the way.

use serde::Serialize;

use super::Figure;
use super::ladder::{GameSummary, STAGES};
use crate::analysis::runner::GameResult;
use crate::util::sample::Z95;

const MAX_BINS: u32 = 16;

/// The spread of the lengths of games, in plies.
/// A figure that an unfinished game may decide is only a lower bound.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Lengths {
    /// A tenth of the games are no longer than this.
    pub short: Figure,
    /// Half of them are no longer.
    pub median: Figure,
    /// Nine tenths are no longer.
    pub long: Figure,
    /// The finished games by their length.
    pub histogram: Vec<Bin>,
}

/// The games of some lengths.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Bin {
    /// The fewest plies.
    pub from: u32,
    /// The most plies.
    pub to: u32,
    /// Their share of all the games.
    pub share: Figure,
}

impl Lengths {
    /// `None` if there are too few games to bound the shortest and the longest tenth.
    pub(super) fn of(games: &[GameSummary]) -> Option<Lengths> {
        let mut sorted = Vec::from_iter(games.iter().map(|game| game.result));
        sorted.sort_unstable_by_key(|game| (game.plies, game.outcome.is_none()));
        Some(Lengths {
            short: quantile(&sorted, 0.1)?,
            median: quantile(&sorted, 0.5)?,
            long: quantile(&sorted, 0.9)?,
            histogram: histogram(&sorted),
        })
    }
}

fn histogram(games: &[GameResult]) -> Vec<Bin> {
    let lengths = || games.iter().map(|game| game.outcome.map(|_| game.plies));
    let Some((shortest, longest)) = lengths().flatten().min().zip(lengths().flatten().max()) else {
        return Vec::new();
    };
    // Wide bins are even, or those with more of one side's wins would stand out.
    let width = match (longest - shortest + 1).div_ceil(MAX_BINS) {
        1 => 1,
        width => width.next_multiple_of(2),
    };
    let bin = |from: u32| {
        let to = from + width - 1;
        let is_within = |plies: Option<u32>| plies.is_some_and(|it| (from..=to).contains(&it));
        Bin { from, to, share: Figure::share(lengths().map(is_within)) }
    };
    (shortest..=longest).step_by(width as usize).map(bin).collect()
}

/// The length that this share of the sorted games do not exceed.
/// Its interval runs between the games whose ranks bound that share.
/// If the upper one is unfinished, only the lower end is known.
fn quantile(sorted: &[GameResult], share: f64) -> Option<Figure> {
    let rank = share * sorted.len() as f64 - 0.5;
    let spread = Z95 * (share * (1.0 - share) * sorted.len() as f64).sqrt();
    let at = |rank: f64| sorted.get(rank as usize).filter(|_| rank >= 0.0);
    let games = [at((rank - spread).floor())?, at(rank.round())?, at((rank + spread).ceil())?];
    let [low, value, high] = games.map(|game| f64::from(game.plies));
    Some(match games[2].outcome {
        Some(_) => Figure::sampled(value, (value - low).max(high - value)),
        None => Figure::sampled(low, 0.0).at_least_if(true),
    })
}

/// The mean number of moves in the middle of each stage of a game.
pub(super) fn choices(games: &[GameSummary]) -> Vec<Figure> {
    let mean = |stage: usize| Figure::mean(games.iter().map(|game| game.stages[stage].into()));
    (0..STAGES).map(mean).collect()
}
