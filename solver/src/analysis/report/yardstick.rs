//! Well-known games, to set a report's figures beside.

use serde::{Deserialize, Serialize};

use super::{Lead, Level, Report};

/// A well-known game's figures, from a report of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Yardstick {
    /// What it is called.
    pub name: String,
    /// The game with its options, as a command takes it.
    pub game: String,
    /// The effort of its report, whose seed is 1.
    pub effort: String,
    /// Its ladder of players.
    pub levels: Vec<Level>,
    /// How often its lead changes hands.
    pub lead: Option<Lead>,
}

/// `scripts/yardsticks` measures them.
pub(super) fn yardsticks() -> Vec<Yardstick> {
    serde_json::from_str(include_str!("yardsticks.json")).expect("the yardsticks are well formed")
}

/// A report's game and the yardsticks, all between the same players.
pub(super) struct Comparison<'a> {
    pub own: &'a Level,
    pub others: Vec<(&'a str, &'a Level)>,
}

impl Comparison<'_> {
    /// At the strongest level that all of them have.
    pub fn of(report: &Report) -> Option<Comparison<'_>> {
        report.levels.iter().rev().find_map(|own| {
            let others = report.yardsticks.iter().map(|yardstick| {
                let level = yardstick.levels.iter().find(|level| level.player == own.player)?;
                Some((yardstick.name.as_str(), level))
            });
            Some(Comparison { own, others: others.collect::<Option<_>>()? })
        })
    }
}
