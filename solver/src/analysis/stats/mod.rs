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
mod combinations;
mod fairness;
mod files;
mod handicap;
mod plots;
mod sharpness;
mod skill;
mod survey;
mod zugzwang;

use std::time::Duration;

pub use census::{Breakdown, LongestWin};
pub use combinations::Combinations;
pub use fairness::{Balance, Fairness};
pub use files::File;
pub use handicap::Handicap;
use serde::Serialize;
pub use sharpness::Sharpness;
use skill::Curve;
pub use skill::SkillPoint;
use survey::Survey;
pub use zugzwang::{Zugzwang, Zugzwangs};

pub use crate::prove::ScoreMargin;
use crate::table::{Census, RankedMove, Summary, Table, Value};
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// The skills against which the handicap is found.
const HANDICAPS: [f64; 4] = [0.2, 0.5, 0.8, 1.0];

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
    /// Computes the statistics within `memory`, the table's cache apart. It probes the table all
    /// over, so give that as large a [cache](Table::with_cache) as can be spared.
    ///
    /// # Errors
    /// If the table lacks depths or a census, or is damaged.
    pub fn of(table: &Table, memory: Bytes, progress: &dyn Progress) -> Result<Stats> {
        Stats::within(table, memory, None, progress)
    }

    /// [`Stats::of`] in about this much `time`, with wider margins if need be. The longest win and the
    /// score margin are left out, with a note, if they would take too much of it.
    ///
    /// # Errors
    /// As [`Stats::of`].
    pub fn within(
        table: &Table,
        memory: Bytes,
        time: impl Into<Option<Duration>>,
        progress: &dyn Progress,
    ) -> Result<Stats> {
        let end = Deadline::after(time);
        let rules = table.rules();
        let summary = table.summary().clone();
        let census = full_census(table)?;
        let openings = table.moves(&rules.start())?;
        let longest = |progress: &dyn Progress| LongestWin::find(table, census, progress);
        let longest_win = if_in_time("the longest win", end.part(0.2), progress, longest)?;
        let margin = |progress: &dyn Progress| ScoreMargin::of_table(table, memory, progress);
        let score_margin = if_in_time("the score margin", end.part(0.4), progress, margin)?;
        let tenths: Vec<f64> = (0..=10).map(|tenths| f64::from(tenths) / 10.0).collect();
        let Curve { points, handicaps } =
            Curve::measure(table, &tenths, &HANDICAPS, memory, end.part(0.8), progress)?;
        let survey = Survey::of(table, memory, end, progress)?;
        Ok(Stats {
            pie: pie(&openings),
            openings,
            score_margin,
            census: Breakdown::of(census),
            longest_win,
            skill_curve: points,
            handicaps,
            sharpness: sharpness::by_depth(&survey),
            zugzwangs: Zugzwangs::of(&survey, rules, summary.positions.map_or(0, |it| it.total)),
            title: crate::render::markup::title(rules),
            summary,
        })
    }
}

/// A figure, unless the deadline comes first.
fn if_in_time<T>(
    name: &str,
    deadline: Deadline,
    progress: &dyn Progress,
    work: impl FnOnce(&dyn Progress) -> Result<Option<T>>,
) -> Result<Option<T>> {
    Ok(deadline.attempt(progress, work)?.unwrap_or_else(|| {
        progress.note(&format!("{name} is left out for lack of time"));
        None
    }))
}

/// Whoever may change sides takes a winning opening and leaves a losing one.
fn pie(openings: &[RankedMove]) -> Value {
    let draws = openings.iter().any(|opening| opening.verdict.value == Value::Draw);
    if draws { Value::Draw } else { Value::Loss }
}

/// The census of a table that has all that statistics need.
fn full_census(table: &Table) -> Result<&Census> {
    let summary = table.summary();
    let needed = match table.census() {
        _ if !summary.has_start => "the start of the game, which this endgame table lacks",
        Some(census) if summary.has_depths => return Ok(census),
        _ => "a table solved without --values-only or --no-census",
    };
    Err(Error::Input(format!("statistics need {needed}")))
}
