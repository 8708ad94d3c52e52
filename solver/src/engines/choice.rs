//! Which engine solves a game.

use super::cube::CubeGame;
use super::{Engine, Solver, general};
use crate::{Error, Result};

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
        let fits = cubes.least_memory(self) <= self.memory;
        // Cubes hold every board, however few can arise. From its usual start a built-in game's are best.
        let is_open = cubes.from_file.is_some() || self.rules.setting("start").is_some();
        let to_beat = if fits { plan.seconds } else { f64::INFINITY };
        if self.engine.is_none() && is_open && general::is_quicker(self, to_beat)? {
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
}
