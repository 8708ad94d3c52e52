//! Which engine solves a game.

use super::cube::{CubeGame, Placement};
use super::{Engine, Solver, general};
use crate::{Error, Result};

/// A built-in game that the general engine solves in so many seconds gets that engine's smaller table.
const MOMENT: f64 = 0.1;

/// The engine for one solve.
pub(super) struct Choice<'a> {
    /// The game as cubes, or `None` for the general engine.
    pub cubes: Option<CubeGame<'a>>,
    reason: String,
}

impl<'a> Solver<'a> {
    /// The engine that would solve the game, and why.
    pub(crate) fn choice(&self) -> Result<(Engine, String)> {
        let Choice { cubes, reason } = self.choose()?;
        Ok((if cubes.is_some() { Engine::Cube } else { Engine::General }, reason))
    }

    pub(super) fn choose(&self) -> Result<Choice<'a>> {
        let general = |reason: String| Ok(Choice { cubes: None, reason });
        if self.engine == Some(Engine::General) {
            return general("it was asked for".to_owned());
        }
        let cubes = match (CubeGame::new(self), self.engine) {
            (Ok(cubes), _) => cubes,
            (Err(reason), _) if self.team.is_some() => {
                return Err(Error::Input(format!(
                    "only cubes can be shared among ranks, and {} has none: {reason}",
                    self.rules
                )));
            }
            (Err(reason), None) => return general(format!("the game has no cubes: {reason}")),
            (Err(reason), Some(_)) => {
                return Err(Error::Input(format!(
                    "the cube engine does not apply to {}: {reason}; use the general engine",
                    self.rules
                )));
            }
        };
        let plan = cubes.plan(self);
        let axes = cubes.from_file.as_ref().map(|it| format!(", with {}", it.axes_in_words()));
        let size = format!("{:.1e} lanes{}", plan.entries, axes.unwrap_or_default());
        let fits = cubes.placement(self) != Placement::Nowhere;
        if self.engine.is_none() && self.prefers_general(&cubes, fits.then_some(plan.seconds))? {
            return general(match fits {
                true => format!("few positions can arise, where its cubes would have {size}"),
                false => format!("its cubes would have {size}, and need {} of memory", plan.memory),
            });
        }
        let reason = match fits {
            true => format!("its cubes have {size}, which are played 512 at a time"),
            false => format!(
                "its cubes have {size}, and need {} of memory, which is over the budget",
                plan.memory
            ),
        };
        Ok(Choice { cubes: Some(cubes), reason })
    }

    /// Whether the general engine beats cubes that take so many `seconds`, or do not fit. Cubes
    /// hold every board, however few can arise.
    fn prefers_general(&self, cubes: &CubeGame, seconds: Option<f64>) -> Result<bool> {
        // Those that are made to measure tell no number of steps, and are best from the usual start.
        let is_made_to_measure = cubes.cubes().mean_steps().is_none();
        if self.team.is_some() || is_made_to_measure && self.rules.setting("start").is_none() {
            return Ok(false);
        }
        let is_built_in = self.rules.definition().source().is_none();
        let least = if is_built_in && !is_made_to_measure { MOMENT } else { 0.0 };
        general::is_quicker(self, seconds.map_or(f64::INFINITY, |seconds| seconds.max(least)))
    }
}
