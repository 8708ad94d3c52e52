//! The engines, and the [`Solver`] that picks one and has it write a table.

pub(crate) mod cube;
pub(crate) mod general;

use std::path::Path;

use kalmar_bitboards::Rules;
use serde::{Deserialize, Serialize};

use crate::table::{Contents, Draft, Summary};
use crate::{Bytes, Error, Progress, Result, Table, available_memory};
use cube::Described;
use cube::kernel::Simd;

/// A way to solve a whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Retrograde analysis on 512 positions at a time, for games that describe themselves to it.
    Cube,
    /// Retrograde analysis of any game, from its plain rules.
    General,
}

impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Engine::Cube => "cube",
            Engine::General => "general",
        })
    }
}

/// What a solve would take. The figures are estimates.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The engine that would do it.
    pub engine: Engine,
    /// How many positions it would work on, after symmetry.
    pub entries: f64,
    /// Its peak memory.
    pub memory: Bytes,
    /// The size of its table.
    pub disk: Bytes,
}

/// Solves a game and writes its table, on the threads of the current rayon pool.
#[derive(Clone, Copy)]
#[must_use]
pub struct Solver<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) engine: Option<Engine>,
    pub(crate) depths: bool,
    pub(crate) census: bool,
    pub(crate) memory: Bytes,
    pub(crate) progress: &'a dyn Progress,
}

impl<'a> Solver<'a> {
    /// A solver that finds depths and the census, with the fastest engine that applies.
    pub fn new(rules: &'a Rules) -> Self {
        let memory = available_memory();
        Solver { rules, engine: None, depths: true, census: true, memory, progress: &() }
    }

    /// Uses this engine, or with `None` the fastest that applies.
    pub fn engine(self, engine: impl Into<Option<Engine>>) -> Self {
        Solver { engine: engine.into(), ..self }
    }

    /// Whether to find depths as well as values.
    pub fn depths(self, depths: bool) -> Self {
        Solver { depths, ..self }
    }

    /// Whether to find and count the positions that can arise in play.
    pub fn census(self, census: bool) -> Self {
        Solver { census, ..self }
    }

    /// Stays within this much memory, or stops with [`Error::TooLarge`].
    pub fn memory(self, memory: Bytes) -> Self {
        Solver { memory, ..self }
    }

    /// Reports to this listener.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Solver { progress, ..self }
    }

    /// What the solve would take, whether or not that fits.
    ///
    /// # Errors
    /// If the chosen engine does not apply to the game.
    pub fn plan(&self) -> Result<Plan> {
        self.cubes()?.map_or_else(|| general::plan(self), |cubes| Ok(cubes.plan(self)))
    }

    /// Solves the game, or resumes an interrupted solve, and writes the table to `path`.
    /// A table that is there stays until the new one is whole.
    ///
    /// # Errors
    /// If the game is too large, `path` holds something other than a table, or writing fails.
    pub fn solve(&self, path: impl AsRef<Path>) -> Result<Table> {
        let Some(cubes) = self.cubes()? else {
            return self.write(Engine::General, path.as_ref(), |draft| general::solve(self, draft));
        };
        let simd = Simd::chosen()?;
        self.check_fit(cubes)?;
        self.write(Engine::Cube, path.as_ref(), |draft| cubes.solve(self, simd, draft))
    }

    fn write(
        &self,
        engine: Engine,
        path: &Path,
        solve: impl FnOnce(&mut Draft) -> Result<Contents>,
    ) -> Result<Table> {
        let summary = Summary::unsolved(self.rules, engine, self.depths, self.census);
        let mut draft = Draft::open(path, summary, self.progress)?;
        let contents = solve(&mut draft)?;
        draft.finish(contents, self.rules)
    }

    /// The game as cubes, if the cube engine is the one to use.
    fn cubes(&self) -> Result<Option<Described<'a>>> {
        /// About how many lanes take the cube engine as long as a class takes the general one.
        const LANES_PER_CLASS: f64 = 200.0;
        /// So few lanes are solved sooner than the general engine can judge a game's size.
        const FEW_LANES: f64 = 2e8;
        let rules = self.rules;
        match (self.engine, Described::new(self)) {
            (Some(Engine::Cube), None) => Err(Error::Input(format!(
                "the cube engine does not apply to {rules}; use the general engine"
            ))),
            (Some(Engine::General), _) => Ok(None),
            // Cubes hold every board, however few of them can follow from a late start.
            (None, Some(cubes)) if rules.setting("start").is_some() => {
                let plan = cubes.plan(self);
                let is_quicker = |other: Plan| {
                    other.memory > self.memory || plan.entries < LANES_PER_CLASS * other.entries
                };
                let is_best = plan.memory <= self.memory
                    && (plan.entries < FEW_LANES || is_quicker(general::plan(self)?));
                Ok(is_best.then_some(cubes))
            }
            (_, cubes) => Ok(cubes),
        }
    }

    fn check_fit(&self, cubes: Described) -> Result<()> {
        let (plan, leanest) = (cubes.plan(self), cubes.plan(&self.depths(false).census(false)));
        if plan.memory <= self.memory {
            return Ok(());
        }
        let leaner = format!(" ({} for values only, with no census)", leanest.memory);
        Err(Error::TooLarge(format!(
            "{} is too large to solve: up to symmetry it has about {:.1e} positions, and they need \
             {} of memory{}, where the budget is {}{}",
            self.rules,
            plan.entries,
            plan.memory,
            if leanest.memory <= self.memory { &leaner } else { "" },
            self.memory,
            solvable(self.rules)
        )))
    }
}

/// The other members of the family that are known to be within reach.
fn solvable(rules: &Rules) -> String {
    let family = rules.definition();
    let members =
        family.solvable().iter().filter_map(|it| family.member(it.split_whitespace()).ok());
    let names: Vec<_> = members.filter(|it| it != rules).map(|it| format!("'{it}'")).collect();
    if names.is_empty() { String::new() } else { format!("; solvable are {}", names.join(", ")) }
}
