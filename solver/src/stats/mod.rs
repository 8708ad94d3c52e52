//! How fair, long and sharp a solved game is, and which of its rules make it so.
//!
//! ```
//! use kalmar::stats::Stats;
//!
//! let folder = tempfile::tempdir()?;
//! let table = kalmar::Solver::new(&kalmar::game("mnk")?).solve(folder.path().join("mnk"))?;
//! let stats = Stats::of(&table, kalmar::available_memory(), &())?;
//! assert_eq!(stats.pie, kalmar::Value::Draw);
//! assert!(stats.files().iter().any(|file| file.name == "skill.svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod census;
mod chart;
mod compare;
mod files;
mod komi;
mod plots;
mod sharpness;
mod skill;
mod survey;
mod zugzwang;

use serde::Serialize;

pub use census::{Breakdown, LongestWin};
pub use compare::{Combinations, Fairness};
pub use files::File;
pub use komi::ScoreMargin;
pub use sharpness::Sharpness;
pub use skill::{Handicap, SkillPoint};
pub use zugzwang::{Zugzwang, Zugzwangs};

use crate::{Bytes, Error, Progress, RankedMove, Result, Summary, Table, Value};
use skill::Referee;
use survey::Survey;

/// The report on a game's first-player advantage. Every figure that may be sampled says whether it
/// is, and none depends on the number of threads.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// What the table says of itself.
    #[serde(flatten)]
    pub summary: Summary,
    /// The first moves, best first.
    pub openings: Vec<RankedMove>,
    /// The value for the *person* who moves first, if the other may then take over that side.
    pub pie: Value,
    /// The lead with perfect play, in a game with the option `komi`.
    pub score_margin: Option<ScoreMargin>,
    /// The census in detail.
    pub census: Breakdown,
    /// A win that takes as long as any, if there is a win.
    pub longest_win: Option<LongestWin>,
    /// The odds as both players go from random to perfect, in tenths.
    pub skill_curve: Vec<SkillPoint>,
    /// What the favoured side is worth in skill, against a few skills.
    pub handicaps: Vec<Handicap>,
    /// The share of moves that keep a win, by depth.
    pub sharpness: Vec<Sharpness>,
    /// The positions in which the mover would rather pass.
    pub zugzwangs: Zugzwangs,
    /// The game as the plots name it.
    #[serde(skip)]
    title: String,
}

impl Stats {
    /// Works the report out within `memory`, the table's cache apart. It probes the table all
    /// over, so give that as large a [cache](Table::with_cache) as can be spared.
    ///
    /// # Errors
    /// If the table lacks depths or a census, or is damaged.
    pub fn of(table: &Table, memory: Bytes, progress: &dyn Progress) -> Result<Stats> {
        let (rules, summary) = (table.rules(), table.summary().clone());
        let Some(census) = table.census().filter(|_| summary.has_depths) else {
            return Err(needs_full_table());
        };
        let openings = table.moves(&rules.start())?;
        let (skill_curve, handicaps) = {
            let referee = Referee::new(table, memory, progress)?;
            let tenths: Vec<f64> = (0..=10).map(|tenths| f64::from(tenths) / 10.0).collect();
            let curve = referee.curve(&tenths)?;
            let handicaps = referee.handicaps(&curve)?;
            (curve, handicaps)
        };
        let score_margin = ScoreMargin::of(table, memory, progress)?;
        let survey = Survey::of(table, memory, progress)?;
        Ok(Stats {
            pie: pie(&openings),
            openings,
            score_margin,
            census: Breakdown::of(census),
            longest_win: LongestWin::find(table, census, progress)?,
            skill_curve,
            handicaps,
            sharpness: sharpness::by_depth(&survey),
            zugzwangs: Zugzwangs::of(&survey, rules, summary.positions.map_or(0, |it| it.total)),
            title: rules.to_string().replacen(rules.id(), rules.definition().name(), 1),
            summary,
        })
    }
}

/// Whoever may change sides takes a winning opening and leaves a losing one.
fn pie(openings: &[RankedMove]) -> Value {
    let draws = openings.iter().any(|opening| opening.verdict.value == Value::Draw);
    if draws { Value::Draw } else { Value::Loss }
}

fn needs_full_table() -> Error {
    Error::Input("statistics need a table solved without --values-only or --no-census".to_owned())
}
