//! How long games last, and how many choices they offer on the way.

use serde::Serialize;

use super::Figure;
use super::ladder::{STAGES, Scoresheet};
use crate::sample::Z95;

const MOST_BINS: u32 = 16;

/// The spread of the lengths of games, in plies. An unfinished game counts as the limit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Lengths {
    /// A tenth of the games are no longer than this.
    pub short: Figure,
    /// Half of them are no longer.
    pub median: Figure,
    /// Nine tenths are no longer.
    pub long: Figure,
    /// The games by their length.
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
    pub(super) fn of(games: &[Scoresheet]) -> Option<Lengths> {
        let mut plies: Vec<u32> = games.iter().map(|game| game.plies).collect();
        plies.sort_unstable();
        let shortest = *plies.first()?;
        let longest = *plies.last()?;
        // Wide bins are even, or those with more of one side's wins would stand out.
        let width = match (longest - shortest + 1).div_ceil(MOST_BINS) {
            1 => 1,
            width => width.next_multiple_of(2),
        };
        let bin = |from: u32| {
            let to = from + width - 1;
            Bin { from, to, share: Figure::share(plies.iter().map(|it| (from..=to).contains(it))) }
        };
        Some(Lengths {
            short: quantile(&plies, 0.1)?,
            median: quantile(&plies, 0.5)?,
            long: quantile(&plies, 0.9)?,
            histogram: (shortest..=longest).step_by(width as usize).map(bin).collect(),
        })
    }
}

/// The value that this share of the sorted ones do not exceed. Its interval runs between the values
/// whose ranks bound that share.
fn quantile(sorted: &[u32], share: f64) -> Option<Figure> {
    let rank = share * sorted.len() as f64 - 0.5;
    let spread = Z95 * (share * (1.0 - share) * sorted.len() as f64).sqrt();
    let at = |rank: f64| sorted.get(rank as usize).filter(|_| rank >= 0.0).map(|&it| f64::from(it));
    let value = at(rank.round())?;
    let below = value - at((rank - spread).floor())?;
    let above = at((rank + spread).ceil())? - value;
    Some(Figure::sampled(value, below.max(above)))
}

/// The mean number of moves in the middle of each stage of a game.
pub(super) fn choices(games: &[Scoresheet]) -> Vec<Figure> {
    let mean = |stage: usize| Figure::mean(games.iter().map(|game| game.stages[stage].into()));
    (0..STAGES).map(mean).collect()
}
