//! The cube engine: retrograde analysis on 512 positions at a time.
//!
//! A game describes itself as [`Cubes`]. The [`census`] then goes through the tiers forwards, and the
//! solve [`backward`] by their [`exits`] and [`cycles`], both on the one [`kernel`]. Each tier is
//! written as soon as it is done, and a solve can resume there, or within a long one. Tiers that do not fit in memory are
//! [`paged`].

mod backward;
mod blocks;
mod budget;
mod census;
mod cycles;
mod estimate;
mod exits;
mod index;
pub(crate) mod kernel;
mod meter;
mod paged;
mod placement;
mod planes;
mod program;
mod reach;
mod stock;
mod tally;
mod worker;

use std::collections::BTreeMap;

use blocks::Blocks;
use budget::Budget;
pub(super) use estimate::overhead;
use index::TierIndex;
use kalmar_bitboards::internal::{Cubes, Place, Tier, check_cubes};
use kalmar_language::internal::{Compiled, Effort, FileCubes, NoCubes};
use kernel::Simd;
use meter::Meter;
pub(crate) use paged::Team;
use paged::{Alone, Journal, Until, Writer};
pub(super) use placement::Placement;
use planes::{Planes, verdict_at};
use serde::{Deserialize, Serialize};
pub(crate) use tally::count_boards;

use crate::solve::{Plan, Solver};
use crate::table::{Census, Contents, Draft, Engine, Extent, IndexRecord, Verdict};
use crate::util::memory::Bytes;
use crate::{Error, Result};

/// A table may be this many times smaller than planned.
const BEST_COMPRESSION: u64 = 32;

/// A game that this engine can solve.
pub(crate) struct CubeGame<'a> {
    built_in: Option<&'a dyn Cubes>,
    pub from_file: Option<FileCubes>,
    tiers: Vec<Tier>,
    /// The other tiers that each leads to.
    children: Vec<Vec<usize>>,
    /// The first tier that play can come to.
    first: usize,
    /// Only an endgame may lack it.
    start: Option<Place>,
}

/// What every part of one solve needs. The fields that it shares with [`CubeGame`] mean the same.
struct Job<'a> {
    cubes: &'a dyn Cubes,
    tiers: &'a [Tier],
    children: &'a [Vec<usize>],
    first: usize,
    start: Option<Place>,
    is_endgame: bool,
    misere: bool,
    depths: bool,
    census: bool,
    simd: Simd,
    budget: Budget,
    meter: Meter<'a>,
}

/// A tier's verdicts.
struct SolvedTier {
    index: TierIndex,
    planes: Planes,
    /// No depth in it is greater.
    deepest: u32,
}

/// What is in the draft. A checkpoint saves this.
#[derive(Default, Serialize, Deserialize)]
struct Written {
    /// The reach of each tier from the first on, block by block; none for a half-move.
    reach: Vec<Vec<Extent>>,
    /// Whether the census has shown that an endgame does not hold the start.
    lacks_start: bool,
    records: Vec<IndexRecord>,
    census: Census,
    /// The greatest depth of each tier that is solved.
    deepest: BTreeMap<usize, u32>,
    start: Option<Verdict>,
    /// The first blocks of the tier whose reach, or else whose verdicts, are being written.
    begun_reach: Vec<Extent>,
    begun: Blocks,
}

impl<'a> CubeGame<'a> {
    /// A solver's game as cubes, which may take about so many `seconds` to compile.
    ///
    /// # Errors
    /// Why it has none.
    pub fn new(solver: &Solver<'a>, seconds: f64) -> Result<Self, NoCubes> {
        let rules = solver.rules;
        let because = |reason: &str| NoCubes::Because(reason.to_owned());
        if rules.batch().key_bits() > u128::BITS {
            return Err(because("its positions are too wide for a table's keys"));
        }
        let insists = solver.engine == Some(Engine::Cube);
        let effort = Effort { memory: solver.memory.0, seconds, insists };
        let from_file =
            Compiled::for_cubes(rules).map(|compiled| compiled.cubes(effort)).transpose()?;
        let built_in = rules.batch().cubes().filter(|_| rules.endgame().is_none());
        let cubes = from_file.as_ref().map(|it| it as &dyn Cubes).or(built_in);
        let cubes = cubes.ok_or_else(|| because("the game does not describe itself as cubes"))?;
        let start = rules.start().key().and_then(|key| cubes.locate(key));
        let first = match rules.endgame() {
            Some(_) => 0,
            None => start.ok_or_else(|| because("no cube holds its start"))?.tier,
        };
        let tiers = cubes.tiers();
        let children =
            |tier| cubes.children(tier).into_iter().filter(|&it| it < tiers.len()).collect();
        let children = (0..tiers.len()).map(children).collect();
        Ok(CubeGame { built_in, from_file, tiers, children, first, start })
    }

    pub fn cubes(&self) -> &dyn Cubes {
        let from_file = self.from_file.as_ref().map(|it| it as &dyn Cubes);
        from_file.or(self.built_in).expect("it has one or the other")
    }

    pub fn solve(&self, solver: &Solver, simd: Simd, draft: &mut Draft) -> Result<Contents> {
        let plan = estimate::plan(self, solver);
        self.check(solver, &plan)?;
        let job = self.job(solver, simd, &plan);
        let resumed = draft.resume::<Written>()?;
        let journal =
            Journal::open(solver.scratch.unwrap_or(draft.folder()), draft, solver.progress);
        if resumed.is_some() {
            let from = if journal.state(draft).is_some() { "checkpoint" } else { "finished tier" };
            solver.progress.note(&format!("resuming from the last {from}"));
        }
        draft.reserve(Bytes(plan.disk.0 / BEST_COMPRESSION))?;
        let mut writer = Writer { written: resumed.unwrap_or_default(), draft, journal };
        job.solve(solver, self.placement(solver), &mut writer)?;
        let Writer { written, mut journal, .. } = writer;
        journal.remove();
        let start = written.start.filter(|_| !written.lacks_start);
        Ok(Contents { start, census: written.census, index: written.records })
    }

    /// Does the part of a member of a team that is not its leader.
    #[cfg(any(test, feature = "mpi"))]
    pub fn assist(
        &self,
        solver: &Solver,
        simd: Simd,
        team: &dyn Team,
        folder: &std::path::Path,
    ) -> Result<()> {
        let job = self.job(solver, simd, &estimate::plan(self, solver));
        paged::solve(&job, team, folder, None, Until::Finished)
    }

    fn job<'b>(&'b self, solver: &Solver<'b>, simd: Simd, plan: &Plan) -> Job<'b> {
        Job {
            cubes: self.cubes(),
            tiers: &self.tiers,
            children: &self.children,
            first: self.first,
            start: self.start,
            is_endgame: solver.rules.endgame().is_some(),
            misere: solver.rules.setting("misere") == Some("yes"),
            depths: solver.depths,
            census: solver.census,
            simd,
            budget: Budget::new(solver.memory, plan.memory, estimate::overhead()),
            meter: Meter::new(solver.progress),
        }
    }

    /// Holds a sample of the cubes to the plain rules. A longer solve gets a larger one.
    fn check(&self, solver: &Solver, plan: &Plan) -> Result<()> {
        let slabs = (plan.seconds * 100.0).clamp(24.0, 20_000.0) as usize;
        check_cubes(solver.rules, self.cubes(), slabs).map(drop).map_err(|difference| {
            Error::Input(format!(
                "the cubes of {} differ from its rules: {difference}; use --engine general",
                solver.rules
            ))
        })
    }
}

impl Job<'_> {
    fn solve(&self, solver: &Solver, placement: Placement, writer: &mut Writer) -> Result<()> {
        // Even a solve that may not choose pages finishes the tier that its journal has in them.
        let folder = &solver.scratch.unwrap_or(writer.draft.folder()).to_owned();
        let team = solver.team.unwrap_or(&Alone);
        if placement == Placement::Memory {
            if writer.needs_pages(self) {
                paged::solve(self, team, folder, Some(writer), Until::TierIsWritten)?;
                writer.journal.forget_state();
            }
            match self.solve_in_memory(writer) {
                // A tier may turn out deeper than was planned.
                Err(Error::TooLarge(_)) if solver.scratch.is_some() => {}
                solved => return solved,
            }
        }
        paged::solve(self, team, folder, Some(writer), Until::Finished)
    }

    fn solve_in_memory(&self, writer: &mut Writer) -> Result<()> {
        let Written { reach, deepest, .. } = &writer.written;
        if self.census && deepest.is_empty() && self.first + reach.len() < self.tiers.len() {
            census::take(self, writer)?;
        }
        backward::solve(self, writer)
    }

    /// The half-moves among a tier's children.
    fn halves_of(&self, tier: usize) -> impl Iterator<Item = usize> {
        self.children[tier].iter().copied().filter(|&child| self.tiers[child].half_move)
    }

    /// Whether a tier's reach is still to be found, or is a half-move's on the way to one that is.
    fn lacks_reach(&self, tier: usize, unwritten: usize) -> bool {
        let leads_on = || self.children[tier].iter().any(|&it| self.lacks_reach(it, unwritten));
        tier >= unwritten || self.tiers[tier].half_move && leads_on()
    }
}

impl Written {
    /// The tier from which on all are solved.
    fn first_solved(&self, job: &Job) -> usize {
        self.deepest.keys().next().map_or(job.tiers.len(), |&tier| tier)
    }

    /// Ends the reach that is begun. The half-moves before it have none of their own.
    fn end_reach(&mut self, job: &Job, tier: usize) {
        self.reach.resize(tier - job.first, Vec::new());
        self.reach.push(std::mem::take(&mut self.begun_reach));
    }

    /// Ends the tier that is begun, with the verdict of the start if it is there.
    fn end_tier(&mut self, job: &Job, tier: usize, deepest: u32, start: Option<Verdict>) {
        let Blocks { records, census } = std::mem::take(&mut self.begun);
        self.records.extend(records);
        self.census =
            census.divided(job.cubes.census_unit()).merged(std::mem::take(&mut self.census));
        self.deepest.insert(tier, deepest);
        self.start = self.start.or(start);
    }
}

impl SolvedTier {
    fn bytes(&self) -> u64 {
        let planes = self.index.vectors() * self.planes.count() * size_of::<kernel::Vector>();
        planes as u64 + self.index.cubes() as u64 * TierIndex::BYTES_PER_CUBE
    }

    fn verdict(&self, place: Place, has_depths: bool) -> Verdict {
        verdict_at(self.planes.view().at(self.index.vector_of(place)), place.lane, has_depths)
    }
}
