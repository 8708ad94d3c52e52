//! How the result depends on the players' skill.

use rayon::prelude::*;
use serde::Serialize;

use crate::odds::{Flow, Limits, Workload};
use crate::players::Policy;
use crate::{Bytes, Error, Match, Method, Odds, Player, Progress, Result, Side, Table};

/// A report asks for about 25 odds, so each may cost only this much.
const EXACT: Limits = Limits { moves: 10_000_000, steps: 400_000_000 };
const SAMPLE: f64 = 2e8;

/// The skill curve has a point at every tenth, and the handicap at these tenths.
const HANDICAP_TENTHS: [usize; 4] = [2, 5, 8, 10];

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

/// How much less skill the favoured player can have and still break even.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Handicap {
    /// The skill of the other player.
    pub against: f64,
    /// Who scores more when both have that skill: `x`, `o`, or neither as far as can be told.
    pub favoured: Option<char>,
    /// The skill at which the favoured player scores a half. `None` if random play scores more.
    pub break_even: Option<f64>,
    /// `against` less `break_even`.
    pub handicap: Option<f64>,
    /// How it was found.
    pub method: Method,
    /// About the half-width of the 95% interval of `break_even`; 0 if exact.
    pub margin: f64,
}

/// Gives the odds of one game between any two skills, exactly if the game is small enough.
pub(super) struct Referee<'a> {
    table: &'a Table,
    flow: Option<Flow>,
    games: u64,
    progress: &'a dyn Progress,
}

impl<'a> Referee<'a> {
    pub fn new(table: &'a Table, memory: Bytes, progress: &'a dyn Progress) -> Result<Self> {
        let (rules, perfect) = (table.rules(), Player::Perfect);
        // Each thread follows a pair of skills of its own, with probabilities of its own.
        let memory = Bytes(memory.0 / 2);
        let workload = Workload::of(&rules.start());
        let whole = Match::new(rules, perfect, perfect).table(table).memory(memory);
        let flow = match Flow::new(&whole.progress(progress), [Policy::PERFECT; 2], EXACT, workload)
        {
            Err(Error::TooLarge(_)) => None,
            flow => Some(flow?),
        };
        let games = workload.games([perfect; 2], true, SAMPLE);
        Ok(Referee { table, flow, games, progress })
    }

    fn odds(&self, skills: [f64; 2]) -> Result<Odds> {
        let [x, o] = skills.map(Player::Skill);
        let sampled = Match::new(self.table.rules(), x, o).method(Method::Sampled);
        match &self.flow {
            Some(flow) => flow.odds(skills, &()),
            None => sampled.table(self.table).games(self.games).odds(),
        }
    }

    /// The odds when both players have each of these skills.
    pub fn curve(&self, skills: &[f64]) -> Result<Vec<SkillPoint>> {
        self.progress.begin("skill curve", Some(skills.len() as u64));
        let point = |&skill: &f64| {
            let odds = self.odds([skill; 2])?;
            self.progress.step(1).map(|()| SkillPoint { skill, odds })
        };
        skills.par_iter().with_max_len(1).map(point).collect()
    }

    /// The handicaps at some points of a curve of tenths.
    pub fn handicaps(&self, curve: &[SkillPoint]) -> Result<Vec<Handicap>> {
        self.progress.begin("handicap", Some(HANDICAP_TENTHS.len() as u64));
        let handicap = |&tenths: &usize| {
            let handicap = self.handicap(curve[tenths])?;
            self.progress.step(1).map(|()| handicap)
        };
        HANDICAP_TENTHS.par_iter().with_max_len(1).map(handicap).collect()
    }

    fn handicap(&self, SkillPoint { skill: against, odds }: SkillPoint) -> Result<Handicap> {
        let (method, edge) = (odds.method, odds.advantage - 0.5);
        let (favoured, found) = if edge.abs() <= odds.margin.max(1e-9) {
            (None, Some((against, 0.0)))
        } else {
            let side = if edge > 0.0 { Side::X } else { Side::O };
            (Some(side.letter()), self.break_even(side, Edge::of(side, against, odds))?)
        };
        let rounded = |skill: f64| (skill * 1e4).round() / 1e4;
        Ok(Handicap {
            against,
            favoured,
            break_even: found.map(|(skill, _)| rounded(skill)),
            handicap: found.map(|(skill, _)| rounded(against - skill)),
            method,
            margin: found.map_or(0.0, |(_, margin)| rounded(margin)),
        })
    }

    /// The skill at which `side` scores a half against the skill of `level`, with its margin.
    fn break_even(&self, side: Side, level: Edge) -> Result<Option<(f64, f64)>> {
        let edge_at = |skill: f64| {
            let mut skills = [level.skill; 2];
            skills[side] = skill;
            self.odds(skills).map(|odds| Edge::of(side, skill, odds))
        };
        let (mut ahead, mut step) = (level, 0.08);
        let mut behind = loop {
            let weaker = edge_at((ahead.skill - step).max(0.0))?;
            match weaker {
                Edge { edge: ..=0.0, .. } => break weaker,
                Edge { skill: 0.0, .. } => return Ok(None),
                _ => (ahead, step) = (weaker, step * 1.5),
            }
        };
        let margin = ahead.margin.max(behind.margin) / behind.slope(ahead);
        // False position, which stops once the edge is lost in the noise or the rounding.
        for _ in 0..12 {
            let between = edge_at(behind.root(ahead))?;
            *(if between.edge > 0.0 { &mut ahead } else { &mut behind }) = between;
            if between.edge.abs() <= between.margin.max(2e-5) {
                break;
            }
        }
        Ok(Some((behind.root(ahead), margin)))
    }
}

/// By how much a side with some skill scores more than a half.
#[derive(Clone, Copy)]
struct Edge {
    skill: f64,
    edge: f64,
    margin: f64,
}

impl Edge {
    fn of(side: Side, skill: f64, odds: Odds) -> Edge {
        let edge = if side == Side::X { odds.advantage - 0.5 } else { 0.5 - odds.advantage };
        Edge { skill, edge, margin: odds.margin }
    }

    fn slope(self, other: Edge) -> f64 {
        (other.edge - self.edge) / (other.skill - self.skill)
    }

    /// The skill at which the straight line through two edges has none.
    fn root(self, other: Edge) -> f64 {
        self.skill + (other.skill - self.skill) * self.edge / (self.edge - other.edge)
    }
}
