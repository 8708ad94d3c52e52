//! What is known of the general engine's work on a game, before it is done.

use kalmar_bitboards::Rules;
use kalmar_language::internal::Compiled;

use super::estimate::{AT_ONCE, Estimate, Estimator};
use super::sample::MAX_WORK;
use super::size::Obstacle;
use crate::Result;
use crate::solve::{Plan, Solver};
use crate::table::Engine;
use crate::util::memory::Bytes;

/// A size from a sample errs on the low side, and a trial that fails is time lost. So a solve must
/// look this many times as quick as its rival.
const MARGIN: f64 = 1.5;

/// The general engine, as one that might solve a game. It learns more as it is asked more.
pub(in crate::solve) struct Candidate<'a> {
    pub(super) asked: Solver<'a>,
    /// The game with whole orbits for its classes, if those are larger.
    folded: Option<Rules>,
    pub(super) estimate: Estimate,
    estimator: Estimator,
    /// Whether it is tried against a long solve, only on the chance that a sample which did not settle was right.
    is_long_shot: bool,
}

impl<'a> Candidate<'a> {
    /// Takes a first look at the game.
    pub fn new(solver: &Solver<'a>) -> Result<Self> {
        let folded = Compiled::folded(solver.rules);
        let estimator = Estimator::new(solver.estimate_time);
        let rules = folded.as_ref().unwrap_or(solver.rules);
        let estimate = estimator.quickly(&Solver { rules, ..*solver }, AT_ONCE)?;
        Ok(Candidate { asked: *solver, folded, estimate, estimator, is_long_shot: false })
    }

    /// The solver of the graph.
    pub(super) fn solver(&self) -> Solver<'_> {
        Solver { rules: self.folded.as_ref().unwrap_or(self.asked.rules), ..self.asked }
    }

    /// Whether a solve is sure to fit, and to take at most so many seconds.
    pub fn is_surely_within(&self, seconds: f64) -> bool {
        let Solver { rules, memory, .. } = self.solver();
        self.estimate.surely_fits(rules, memory)
            && self.estimate.most.is_some_and(|most| most.seconds() <= seconds)
    }

    /// Whether a count of a moment's length shows that a solve fits.
    pub fn plainly_fits(&self) -> bool {
        let solver = &self.solver();
        let counted = self.estimator.quickly(solver, 20.0 * AT_ONCE);
        counted.is_ok_and(|it| it.surely_fits(solver.rules, solver.memory))
    }

    /// Whether a sample leaves hope that a solve fits.
    pub fn may_fit(&mut self) -> Result<bool> {
        self.estimate = self.estimator.before_a_solve(&self.solver(), self.estimate)?;
        let Solver { rules, memory, .. } = self.solver();
        Ok(self.estimate.decisive(rules).obstacle(rules, memory).is_none())
    }

    /// For how many seconds it is worth trying against a rival that takes so many, if at all.
    pub fn worth_trying(&mut self, seconds: f64) -> Result<Option<f64>> {
        /// Against a quicker rival, a sample would cost as much as a trial that fails.
        const WORTH_A_SAMPLE: f64 = 0.08;
        /// A sample gets so much work for each second that is at stake.
        const SAMPLE_WORK: f64 = 2e6;
        /// Random games can miss nearly all of a game. One that outgrows its sample by this factor
        /// gets only a share of the rival's time, though at least a few seconds.
        const MISSED: f64 = 16.0;
        const LONG_SHOT_SHARE: f64 = 1.0 / 32.0;
        const LONG_SHOT_SECONDS: f64 = 2.0;
        // A built-in game's own bound is close.
        if let Some(most) = self.estimate.most {
            let Solver { rules, memory, .. } = self.solver();
            let will_do = most.seconds() < seconds && most.obstacle(rules, memory).is_none();
            return Ok(will_do.then_some(seconds));
        }
        if seconds >= WORTH_A_SAMPLE && MARGIN * self.estimate.least.seconds() < seconds {
            let work = MAX_WORK.min((seconds * SAMPLE_WORK) as usize);
            let is_plain = |it: Estimate| {
                let is_far_quicker = it.is_dense() && 4.0 * it.likely.seconds() < seconds;
                MARGIN * it.least.seconds() > seconds
                    || is_far_quicker && seconds < LONG_SHOT_SECONDS
            };
            self.estimate =
                self.estimator.with_sample(&self.solver(), self.estimate, work, is_plain)?;
        }
        let Solver { rules, memory, .. } = self.solver();
        let likely = self.estimate.likely;
        if MARGIN * likely.seconds() > seconds || likely.obstacle(rules, memory).is_some() {
            return Ok(None);
        }
        let long_shot = LONG_SHOT_SECONDS.max(seconds * LONG_SHOT_SHARE);
        let trial = seconds.min(long_shot.max(MISSED * likely.seconds()));
        self.is_long_shot =
            trial < seconds && long_shot > LONG_SHOT_SECONDS && !self.estimate.is_close();
        Ok(Some(trial))
    }

    /// Whether it would likely end within so many seconds, by a count of a moment's length.
    pub fn looks_quicker(&mut self, seconds: f64) -> bool {
        if seconds.is_infinite() {
            return true;
        }
        let counted =
            self.estimator.with_count(&self.solver(), self.estimate, seconds, 20.0 * AT_ONCE);
        self.estimate = counted.unwrap_or(self.estimate);
        self.is_likely_within(seconds)
    }

    fn is_likely_within(&self, seconds: f64) -> bool {
        let Solver { rules, memory, .. } = self.solver();
        let Estimate { likely, most, .. } = self.estimate;
        (most.is_some() || self.estimate.is_dense() && !self.is_long_shot)
            && likely.seconds() < seconds
            && likely.obstacle(rules, memory).is_none()
    }

    /// What a solve would take, unless that is likely over so many seconds.
    pub fn plan(&mut self, seconds: f64) -> Result<Option<Plan>> {
        self.estimate = self.estimator.for_a_plan(&self.solver(), self.estimate, seconds)?;
        if seconds.is_finite() && !self.is_likely_within(seconds) {
            return Ok(None);
        }
        let Solver { rules, memory: budget, .. } = self.solver();
        let Estimate { likely, most, .. } = self.estimate;
        let least = self.estimate.decisive(rules);
        let obstacle = least.obstacle(rules, budget);
        if let Some(obstacle @ Obstacle::Keys) = obstacle {
            return Err(obstacle.error(rules, least.classes, least.memory(rules)));
        }
        let surely_fits = self.estimate.surely_fits(rules, budget);
        // A ceiling that is over the budget says less than a floor does.
        let ceiling = most.filter(|&most| surely_fits || most == least);
        let size = ceiling.unwrap_or(least);
        Ok(Some(Plan {
            engine: Engine::General,
            entries: size.classes.round(),
            memory: ceiling.map_or(least.memory(rules), |most| most.most_memory(rules)),
            disk: size.disk(rules),
            scratch: Bytes(0),
            seconds: likely.seconds(),
            certain: ceiling.is_some(),
            fits: if obstacle.is_some() { Some(false) } else { surely_fits.then_some(true) },
        }))
    }

    /// Fails if a solve is hopeless.
    pub(super) fn check_hope(&mut self) -> Result<()> {
        self.estimate = self.estimator.before_a_solve(&self.solver(), self.estimate)?;
        let Solver { rules, memory, .. } = self.solver();
        let least = self.estimate.decisive(rules);
        let obstacle = least.obstacle(rules, memory);
        obstacle.map_or(Ok(()), |it| Err(it.error(rules, least.classes, least.memory(rules))))
    }
}
