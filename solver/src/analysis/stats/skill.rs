//! How the result depends on the players' skill.

use rayon::prelude::*;
use serde::Serialize;

use super::handicap::Handicap;
use crate::analysis::odds::{Flow, FlowLimits, Match, Method, Odds, Workload};
use crate::players::{Player, Policy};
use crate::table::Table;
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;
use crate::util::progress::{Progress, Silent};
use crate::{Error, Result};

/// The statistics ask for about 30 odds, so each may cost only this much.
const EXACT: FlowLimits = FlowLimits { moves: 10_000_000, steps: 400_000_000 };
const SAMPLE: f64 = 2e8;
/// With a deadline: about the seconds that those exact odds take, and the most games of a sample.
const EXACT_SECONDS: f64 = 15.0;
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

/// What is to be measured of a game, and with what means.
#[derive(Clone, Copy)]
pub(super) struct Referee<'a> {
    pub table: &'a Table,
    pub skills: &'a [f64],
    /// The skills among those at which to find the handicap.
    pub handicaps: &'a [f64],
    pub memory: Bytes,
    pub progress: &'a dyn Progress,
}

impl Referee<'_> {
    /// The curve: exact if the game is small enough, and otherwise sampled.
    pub fn curve(self, deadline: Deadline) -> Result<Curve> {
        let workload = Workload::before(&self.table.rules().start(), deadline);
        let scale = deadline.left().map_or(1.0, |left| left.as_secs_f64() / EXACT_SECONDS);
        let scaled = |limit: u64| (limit as f64 * scale) as u64;
        let limits = FlowLimits { moves: scaled(EXACT.moves), steps: scaled(EXACT.steps) };
        let exact = |progress: &dyn Progress| Referee { progress, ..self }.exact(limits, workload);
        match deadline.part(0.7).attempt(self.progress, exact) {
            Ok(Some(curve)) => Ok(curve),
            Ok(None) | Err(Error::TooLarge(_)) => self.sampled(workload, deadline),
            Err(error) => Err(error),
        }
    }

    fn exact(self, limits: FlowLimits, workload: Workload) -> Result<Curve> {
        let whole =
            Match::new(self.table.rules(), Player::Perfect, Player::Perfect).table(self.table);
        // Each thread follows a pair of skills of its own, with probabilities of its own.
        let whole = whole.memory(Bytes(self.memory.0 / 2)).progress(self.progress);
        let flow = Flow::new(&whole, [Policy::PERFECT; 2], limits, workload)?;
        let odds = |skills| flow.odds(skills, &Silent(self.progress));
        self.progress.begin("skill curve", Some(self.skills.len() as u64));
        let point = |&skill: &f64| self.counted(SkillPoint { skill, odds: odds([skill; 2])? });
        let points: Vec<_> =
            self.skills.par_iter().with_max_len(1).map(point).collect::<Result<_>>()?;
        let levels = self.handicap_levels(&points).into_par_iter().with_max_len(1);
        let handicaps = levels.map(|level| self.counted(Handicap::at(level, &odds)?));
        Ok(Curve { handicaps: handicaps.collect::<Result<_>>()?, points })
    }

    fn sampled(self, workload: Workload, deadline: Deadline) -> Result<Curve> {
        let games = match deadline.left() {
            Some(_) => MAX_GAMES,
            None => workload.games([Player::Perfect; 2], true, SAMPLE),
        };
        let silent = Silent(self.progress);
        let odds = |skills: [f64; 2], deadline: Deadline| {
            let [x, o] = skills.map(Player::Skill);
            let the_match =
                Match::new(self.table.rules(), x, o).table(self.table).memory(self.memory);
            let sample = the_match.method(Method::Sampled).games(games).time(deadline.left());
            sample.progress(&silent).odds()
        };
        // A handicap takes about four times as long as a point.
        let mut parts_left = (self.skills.len() + 4 * self.handicaps.len()) as f64;
        let mut next = |parts: f64| {
            parts_left -= parts;
            deadline.part(parts / (parts + parts_left))
        };
        self.progress.begin("skill curve", Some(self.skills.len() as u64));
        let point =
            |&skill: &f64| self.counted(SkillPoint { skill, odds: odds([skill; 2], next(1.0))? });
        let points: Vec<_> = self.skills.iter().map(point).collect::<Result<_>>()?;
        let handicap = |level| {
            let deadline = next(4.0);
            self.counted(Handicap::at(level, &|skills| odds(skills, deadline.part(0.2)))?)
        };
        let handicaps = self.handicap_levels(&points).into_iter().map(handicap);
        Ok(Curve { handicaps: handicaps.collect::<Result<_>>()?, points })
    }

    /// Begins the handicaps, and gives the points at which they are wanted.
    fn handicap_levels(self, points: &[SkillPoint]) -> Vec<SkillPoint> {
        self.progress.begin("handicap", Some(self.handicaps.len() as u64));
        points.iter().copied().filter(|point| self.handicaps.contains(&point.skill)).collect()
    }

    fn counted<T>(self, done: T) -> Result<T> {
        self.progress.step(1).map(|()| done)
    }
}
