//! The engines, and the [`Solver`] that picks one and has it write a table.

mod choice;
pub(crate) mod cube;
mod general;
mod store;

use std::path::Path;
use std::time::Duration;

use choice::{BRIEF_COMPILE, Choice};
pub(crate) use cube::{Communicator, count_boards};
use cube::{CubeGame, Placement};
use general::Estimator;
pub(crate) use general::graph;
use kalmar_bitboards::Rules;
use kalmar_system::fs;
use serde::Serialize;
pub use store::{Needs, Store, Stored};

use crate::kernel::Simd;
use crate::table::{Draft, Engine, Summary, Table};
use crate::util::memory::{Bytes, available_memory};
use crate::util::progress::Progress;
use crate::{Error, Result};

/// What a solve would take. The same solver has the same plan, unless
/// [its time](Solver::estimate_time) cuts the estimate short.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The engine that would do it.
    pub engine: Engine,
    /// How many positions it would work on, after symmetry.
    pub entries: f64,
    /// The memory that it needs. Given more, the cube engine takes some to save time.
    pub memory: Bytes,
    /// The size of its table, which is rough since it depends on how well that compresses.
    pub disk: Bytes,
    /// The disk that it needs besides, for what does not fit in memory.
    pub scratch: Bytes,
    /// Roughly how long it takes.
    pub seconds: f64,
    /// Whether the entries and the memory are counted or safely bounded. If not, they are floors.
    pub certain: bool,
    /// Whether it stays within the solver's memory, if that is known. Only a plan that is certain
    /// can say that it does.
    pub fits: Option<bool>,
    /// Whether the figures tell only how far the estimate got, so that the game may be of any size.
    #[serde(skip)]
    pub is_open_ended: bool,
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
    pub(crate) estimate_time: Option<Duration>,
    pub(crate) scratch: Option<&'a Path>,
    pub(crate) communicator: Option<&'a dyn Communicator>,
    pub(crate) progress: &'a dyn Progress,
}

impl<'a> Solver<'a> {
    /// The default time for estimates.
    pub const ESTIMATE_TIME: Duration = Duration::from_millis(1000);

    /// A solver that finds depths and the census, with the fastest engine that applies.
    pub fn new(rules: &'a Rules) -> Self {
        let memory = available_memory();
        Solver {
            rules,
            engine: None,
            depths: true,
            census: true,
            memory,
            estimate_time: Some(Self::ESTIMATE_TIME),
            scratch: None,
            communicator: None,
            progress: &(),
        }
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

    /// Spends about this long at most on telling the size of a game, before a solve or for a plan.
    /// With `None` it does a fixed amount of work, however slow the rules or the machine.
    pub fn estimate_time(self, time: impl Into<Option<Duration>>) -> Self {
        Solver { estimate_time: time.into(), ..self }
    }

    /// Lets the cube engine keep what does not fit in memory in this folder, which it makes if need
    /// be. The table is the same, and takes a few times as long.
    pub fn scratch(self, folder: &'a Path) -> Self {
        Solver { scratch: Some(folder), ..self }
    }

    /// Shares the solve with the other ranks, which [assist](Solver::assist).
    #[cfg(any(test, feature = "mpi"))]
    pub(crate) fn communicator(
        self,
        communicator: &'a dyn Communicator,
        scratch: &'a Path,
    ) -> Self {
        Solver { communicator: Some(communicator), ..self.scratch(scratch) }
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
        let chosen = self.choose(&|general, seconds| general.plan(seconds));
        Ok(match chosen.map_err(|error| self.with_alternatives(error))?.0 {
            Choice::General(plan) => plan,
            Choice::Cubes(cubes) => cubes.plan(self),
        })
    }

    /// Solves the game, or resumes an interrupted solve, and writes the table to `path`.
    /// A table that is there stays until the new one is whole.
    ///
    /// # Errors
    /// If the game is too large, `path` holds something other than a table, or writing fails.
    pub fn solve(&self, path: impl AsRef<Path>) -> Result<Table> {
        self.solve_to(path.as_ref()).map_err(|error| self.with_alternatives(error))
    }

    fn solve_to(&self, path: &Path) -> Result<Table> {
        let trial = |general: &mut Estimator, seconds| {
            let mut draft = self.draft(None, path)?;
            let contents = general::solve(general, seconds, &mut draft)?;
            contents.map(|contents| draft.finish(contents, self.rules)).transpose()
        };
        let cubes = match self.choose(&trial)?.0 {
            Choice::General(table) => return Ok(table),
            Choice::Cubes(cubes) => cubes,
        };
        // The sample of a game's layouts may have missed one that is past a limit.
        match self.solve_cubes(&cubes, path) {
            Err(Error::Limit(_)) if self.engine.is_none() && self.communicator.is_none() => {
                self.progress
                    .note("the cube engine cannot go on, so the general engine takes over");
                self.engine(Engine::General).solve_to(path)
            }
            solved => solved,
        }
    }

    fn solve_cubes(&self, cubes: &CubeGame, path: &Path) -> Result<Table> {
        let simd = Simd::chosen()?;
        if let Some(communicator) = self.communicator {
            communicator.broadcast(Some((self.depths, self.census)));
        }
        self.prepare(cubes)?;
        let mut draft = self.draft(Some(cubes), path)?;
        let contents = cubes.solve(self, simd, &mut draft)?;
        draft.finish(contents, self.rules)
    }

    /// Does this rank's part of the solve that the leader makes.
    #[cfg(any(test, feature = "mpi"))]
    pub(crate) fn assist(&self) -> Result<()> {
        let (Some(communicator), Some(folder)) = (self.communicator, self.scratch) else {
            unreachable!("a solver with a communicator has a folder");
        };
        let cubes = self.required_cubes()?;
        // The leader may keep more than was asked for, if the table that it replaces has it.
        let (depths, census) = communicator.broadcast(None);
        let solver = self.depths(depths).census(census);
        solver.prepare(&cubes)?;
        cubes.assist(&solver, Simd::chosen()?, communicator, folder)
    }

    /// Fails unless the solve has a place.
    fn prepare(&self, cubes: &CubeGame) -> Result<()> {
        if cubes.placement(self) == Placement::Nowhere {
            return Err(cubes.refusal(self));
        }
        self.scratch.map_or(Ok(()), |folder| fs::create_dir_all(folder).map_err(Error::io(folder)))
    }

    fn draft(&self, cubes: Option<&CubeGame>, path: &Path) -> Result<Draft> {
        let source = cubes.map(|cubes| &cubes.source);
        let summary = Summary::unsolved(self.rules, source, self.depths, self.census);
        Draft::open(path, summary, self.progress)
    }

    /// Adds to a refusal the other members of the family that this solver is sure to manage.
    fn with_alternatives(&self, error: Error) -> Error {
        let Error::TooLarge(cause) = error else { return error };
        let names = Vec::from_iter(self.members_in_reach().iter().map(|(_, it)| format!("'{it}'")));
        let offer = format!("; solvable are {}", names.join(", "));
        Error::TooLarge(if names.is_empty() { cause } else { cause + &offer })
    }

    /// The other members of the family that this solver is sure to manage, each with its options.
    pub(crate) fn members_in_reach(&self) -> Vec<(&'static str, Rules)> {
        /// No member that is listed as solvable needs as much.
        const AMPLE: Bytes = Bytes(4 << 30);
        let fits = |rules: &Rules| {
            let solver = Solver { rules, scratch: None, communicator: None, ..*self };
            let solver = solver.estimate_time(self.estimate_time.map(|time| time / 8));
            let has_cubes_that_fit = || {
                let cubes = CubeGame::new(&solver, BRIEF_COMPILE).ok()?;
                Some(cubes.plan(&solver).fits == Some(true))
            };
            let by_cubes = || (self.engine != Some(Engine::General)).then(has_cubes_that_fit)?;
            self.memory >= AMPLE
                || by_cubes()
                    .unwrap_or_else(|| Estimator::new(&solver).is_ok_and(|it| it.plainly_fits()))
        };
        let family = self.rules.definition();
        let member = |&it: &&'static str| Some((it, family.member(it.split_whitespace()).ok()?));
        let members = family.solvable().iter().filter_map(member);
        members.filter(|(_, rules)| rules != self.rules && fits(rules)).collect()
    }
}
