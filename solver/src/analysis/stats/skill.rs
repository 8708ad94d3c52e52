//! How the result depends on the players' skill.

use rayon::prelude::*;
use serde::Serialize;

use super::handicap::Handicap;
use crate::analysis::odds::{Flow, FlowLimits, Match, Odds, sampled_odds};
use crate::analysis::runner::Runner;
use crate::players::{Player, Policy};
use crate::table::Table;
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;
use crate::util::progress::{Progress, Silent};
use crate::{Error, Result};

/// The statistics ask for about 30 odds, which limits what each may cost.
const EXACT_LIMITS: FlowLimits = FlowLimits { moves: 10_000_000, steps: 400_000_000 };
const SAMPLED_MOVES: f64 = 2e8;
/// About how long exact odds at those limits take. A deadline scales the limits.
const EXACT_SECONDS: f64 = 15.0;
/// The size of a sample that only a deadline limits.
const MAX_GAMES: u64 = 1_000_000;

/// The odds between two players of one skill.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct SkillPoint {
    /// The chance that a move is a best one rather than a random one, as in `skill:P`.
    pub skill: f64,
    /// The odds.
    #[serde(flatten)]
    pub odds: Odds,
}

/// Some points of the skill curve, and the handicaps at some of them.
pub(super) struct Curve {
    pub points: Vec<SkillPoint>,
    pub handicaps: Vec<Handicap>,
}

impl Curve {
    /// Measures a point at each of the `skills`, and a handicap at those that are in `handicaps`
    /// too. They are exact if the game is small enough, and otherwise sampled.
    pub fn measure(
        table: &Table,
        skills: &[f64],
        handicaps: &[f64],
        memory: Bytes,
        deadline: Deadline,
        progress: &dyn Progress,
    ) -> Result<Curve> {
        let setup = Match::new(table.rules(), Player::Perfect, Player::Perfect).table(table);
        let runner = Runner::new(setup.memory(memory), deadline);
        let scale = deadline.left().map_or(1.0, |left| left.as_secs_f64() / EXACT_SECONDS);
        let scaled = |limit: u64| (limit as f64 * scale) as u64;
        let limits =
            FlowLimits { moves: scaled(EXACT_LIMITS.moves), steps: scaled(EXACT_LIMITS.steps) };
        let try_exact = |progress: &dyn Progress| {
            // Half the memory is for the probabilities, of which each thread has its own.
            let setup = runner.setup.clone().memory(Bytes(memory.0 / 2)).progress(progress);
            let flow = Flow::new(&Runner { setup, ..runner }, [Policy::PERFECT; 2], limits)?;
            Curve::exact(&flow, skills, handicaps, progress)
        };
        match deadline.part(0.7).attempt(progress, try_exact) {
            Ok(Some(curve)) => Ok(curve),
            Ok(None) | Err(Error::TooLarge(_)) => {
                Curve::sampled(&runner, skills, handicaps, deadline, progress)
            }
            Err(error) => Err(error),
        }
    }

    fn exact(
        flow: &Flow,
        skills: &[f64],
        handicaps: &[f64],
        progress: &dyn Progress,
    ) -> Result<Curve> {
        let odds = |skills| flow.odds(skills, &Silent(progress));
        progress.begin("skill curve", Some(skills.len() as u64));
        let point = |&skill: &f64| step(SkillPoint { skill, odds: odds([skill; 2])? }, progress);
        let points: Vec<_> = skills.par_iter().with_max_len(1).map(point).collect::<Result<_>>()?;
        progress.begin("handicap", Some(handicaps.len() as u64));
        let levels = points.par_iter().with_max_len(1).filter(|it| handicaps.contains(&it.skill));
        let handicaps = levels.map(|&level| step(Handicap::at(level, &odds)?, progress));
        Ok(Curve { handicaps: handicaps.collect::<Result<_>>()?, points })
    }

    fn sampled(
        runner: &Runner,
        skills: &[f64],
        handicaps: &[f64],
        deadline: Deadline,
        progress: &dyn Progress,
    ) -> Result<Curve> {
        let games = match deadline.is_set() {
            true => MAX_GAMES,
            false => runner.workload.games([Player::Perfect; 2], true, SAMPLED_MOVES),
        };
        let silent = Silent(progress);
        let odds = |skills: [f64; 2], deadline: Deadline| {
            let mut setup = runner.setup.clone().games(games).progress(&silent);
            setup.players = skills.map(Player::Skill);
            sampled_odds(&Runner { setup, ..*runner }, deadline)
        };
        // A handicap takes about four times as long as a point.
        let mut parts_left = (skills.len() + 4 * handicaps.len()) as f64;
        let mut next = |parts: f64| {
            parts_left -= parts;
            deadline.part(parts / (parts + parts_left))
        };
        progress.begin("skill curve", Some(skills.len() as u64));
        let point =
            |&skill: &f64| step(SkillPoint { skill, odds: odds([skill; 2], next(1.0))? }, progress);
        let points: Vec<_> = skills.iter().map(point).collect::<Result<_>>()?;
        progress.begin("handicap", Some(handicaps.len() as u64));
        let handicaps = points.iter().filter(|it| handicaps.contains(&it.skill)).map(|&level| {
            let deadline = next(4.0);
            step(Handicap::at(level, &|skills| odds(skills, deadline.part(0.2)))?, progress)
        });
        Ok(Curve { handicaps: handicaps.collect::<Result<_>>()?, points })
    }
}

/// Counts a finished figure as one unit of progress.
fn step<T>(figure: T, progress: &dyn Progress) -> Result<T> {
    progress.step(1).map(|()| figure)
}
