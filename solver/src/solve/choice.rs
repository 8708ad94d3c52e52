//! Which engine solves a game.
//!
//! Cubes hold every board, however few can arise, so their time can be told in advance. The general
//! engine's time cannot, so it is given a trial, which ends once it is plain that the cubes would
//! be quicker. Where a sample shows that already, there is no trial.

use kalmar_language::internal::NoCubes;

use super::cube::{CubeGame, Placement};
use super::general::Estimator;
use super::{Engine, Solver};
use crate::{Error, Result};

/// A game that the general engine solves in this many seconds gets that engine's smaller table.
const MOMENT: f64 = 0.03;
/// The seconds that compiling cubes gets at first. Most games need far less.
pub(super) const BRIEF_COMPILE: f64 = 0.06;
/// If that is not enough, the general engine gets this many seconds before compiling goes on.
const TRIAL_BEFORE_LONG_COMPILE: f64 = 0.5;

/// The engine for one solve.
pub(super) enum Choice<T> {
    /// With what its trial gave.
    General(T),
    Cubes(Box<CubeGame>),
}

/// Runs or forecasts the general engine, which gives `None` if it is slower than the seconds given.
pub(super) type Trial<'t, T> = &'t dyn Fn(&mut Estimator, f64) -> Result<Option<T>>;

impl Solver<'_> {
    /// The engine that would solve the game, and why.
    pub(crate) fn choice(&self) -> Result<(Engine, String)> {
        let is_likely =
            |general: &mut Estimator, seconds| Ok(general.looks_quicker(seconds).then_some(()));
        Ok(match self.choose(&is_likely)? {
            (Choice::General(()), reason) => (Engine::General, reason),
            (Choice::Cubes(_), reason) => (Engine::Cube, reason),
        })
    }

    /// Picks the engine, and says why.
    pub(super) fn choose<T>(&self, trial: Trial<T>) -> Result<(Choice<T>, String)> {
        let chosen = |cubes, reason: &str| Ok((Choice::Cubes(Box::new(cubes)), reason.to_owned()));
        if self.engine == Some(Engine::Cube) || self.communicator.is_some() {
            return chosen(self.required_cubes()?, "it was asked for");
        }
        if self.engine.is_none()
            && let Some(cubes) = self.handwritten_cubes()
        {
            return chosen(cubes, "the game has a description that is made for it");
        }
        let general = &mut Estimator::new(self)?;
        let unrivalled = |general: &mut Estimator, reason: String| {
            let done = trial(general, f64::INFINITY)?.expect("nothing is slower than for ever");
            Ok((Choice::General(done), reason))
        };
        if self.engine == Some(Engine::General) {
            return unrivalled(general, "it was asked for".to_owned());
        }
        if general.is_surely_within(MOMENT) {
            return unrivalled(general, "the game is small".to_owned());
        }
        let few = || "few of all the ways to arrange the pieces can arise in play".to_owned();
        let mut compiled = CubeGame::new(self, BRIEF_COMPILE);
        if let Err(NoCubes::OutOfTime) = compiled {
            if let Some(done) = race(general, TRIAL_BEFORE_LONG_COMPILE, trial)? {
                return Ok((Choice::General(done), few()));
            }
            compiled = CubeGame::new(self, f64::INFINITY);
        }
        let cubes = match compiled {
            Ok(cubes) => cubes,
            Err(lack) => {
                return unrivalled(general, format!("the cube engine does not apply: {lack}"));
            }
        };
        if cubes.placement(self) == Placement::Nowhere {
            let memory = cubes.plan(self).memory;
            return match general.may_fit()? {
                true => {
                    unrivalled(general, format!("the cube engine would need {memory} of memory"))
                }
                false => {
                    chosen(cubes, &format!("it needs {memory} of memory, which is over the budget"))
                }
            };
        }
        match race(general, cubes.plan(self).seconds.max(MOMENT), trial)? {
            Some(done) => Ok((Choice::General(done), few())),
            None => {
                chosen(cubes, "it works on hundreds of positions at a time, which suits this game")
            }
        }
    }

    /// The cubes of a solve that must have them.
    pub(super) fn required_cubes(&self) -> Result<CubeGame> {
        let rules = self.rules;
        CubeGame::new(self, f64::INFINITY).map_err(|lack| {
            Error::Input(match self.communicator {
                Some(_) => {
                    format!("only cubes can be shared among ranks, and {rules} has none: {lack}")
                }
                None => format!(
                    "the cube engine does not apply to {rules}: {lack}; use the general engine"
                ),
            })
        })
    }

    /// Cubes written in Rust for one game. They have no cost model, and are best from the usual
    /// start.
    fn handwritten_cubes(&self) -> Option<CubeGame> {
        let is_handwritten = self.rules.batch().cubes()?.mean_cost().is_none();
        let is_usual = self.rules.setting("start").is_none();
        (is_handwritten && is_usual).then(|| CubeGame::new(self, f64::INFINITY).ok())?
    }
}

/// What the general engine's trial gives, if it beats a rival that takes `seconds`.
fn race<T>(general: &mut Estimator, seconds: f64, trial: Trial<T>) -> Result<Option<T>> {
    let Some(seconds) = general.worth_trying(seconds)? else { return Ok(None) };
    match trial(general, seconds) {
        Err(Error::TooLarge(_)) => Ok(None),
        tried => tried,
    }
}
