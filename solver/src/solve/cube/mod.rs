//! The cube engine: retrograde analysis on 512 positions at a time.
//!
//! A game describes itself as [`Cubes`]. A solve is a [`schedule`] of tasks, which the [`driver`]
//! runs. The census goes through the tiers forwards and finds their [`reach`]. The solve then goes
//! backwards, by each tier's [`exits`] and [`cycles`]. Both run on the one [`kernel`](crate::kernel).
//!
//! The tiers in hand are in one of two stores: whole in [`memory`], or [`paged`] on a disk or a
//! cluster. The stores differ only in the order in which they bring slabs to the kernel. They share
//! the [`transfer`] to and from the table, and either can resume from the other's [`journal`].

mod blocks;
mod budget;
mod communicator;
mod compiler;
mod compressed;
mod cycles;
mod descriptions;
mod driver;
mod estimate;
mod exits;
mod index;
mod journal;
mod memory;
mod meter;
mod paged;
mod planes;
mod pool;
mod program;
mod program_cache;
mod reach;
mod schedule;
mod search_tree;
mod tally;
mod transfer;
mod worker;

use std::sync::OnceLock;

use budget::Budget;
pub(crate) use communicator::Communicator;
use communicator::SingleProcess;
use descriptions::Descriptions;
use driver::{Until, Writer, Written};
pub(super) use estimate::Placement;
use index::{Span, TierIndex};
use journal::Journal;
use kalmar_bitboards::internal::{CheckError, Cubes, Place, Tier, check_cubes};
use kalmar_language::internal::{CompileBudget, Compiled, NoCubes};
use meter::Meter;
use rayon::prelude::*;
pub(crate) use tally::count_boards;

use crate::kernel::Simd;
use crate::solve::{Plan, Solver};
use crate::table::cubes::{CubeSource, is_worth_folding};
use crate::table::{Contents, Draft, Engine};
use crate::util::memory::Bytes;
use crate::{Error, Result};

/// A table may be this many times smaller than planned.
const BEST_COMPRESSION: u64 = 32;

/// A game that this engine can solve.
pub(crate) struct CubeGame {
    pub source: CubeSource,
    tiers: Vec<Tier>,
    /// For each tier, the other tiers that it leads to.
    children: Vec<Vec<usize>>,
    /// The first tier that play can come to.
    first: usize,
    /// Only an endgame may lack the start.
    start: Option<Place>,
    /// The share of the lanes that its table will store, once that has been sampled.
    stored_share: OnceLock<f64>,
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
    descriptions: Descriptions,
    meter: Meter<'a>,
}

impl CubeGame {
    /// A solver's game as cubes, which may take about `seconds` to compile.
    ///
    /// # Errors
    /// Why it has none.
    pub fn new(solver: &Solver, seconds: f64) -> Result<Self, NoCubes> {
        let rules = solver.rules;
        let because = |reason: &str| NoCubes::Because(reason.to_owned());
        if rules.batch().key_bits() > u128::BITS {
            return Err(because("its positions are too wide for a table's keys"));
        }
        let accepts_poor_cubes = solver.engine == Some(Engine::Cube);
        let budget = CompileBudget { memory: solver.memory.0, seconds, accepts_poor_cubes };
        let from_file =
            Compiled::for_cubes(rules).map(|compiled| compiled.cubes(budget)).transpose()?;
        let mut source = CubeSource::new(rules, from_file)
            .filter(|it| it.compiled().is_some() || rules.endgame().is_none())
            .ok_or_else(|| because("the game does not describe itself as cubes"))?;
        let mut tiers = source.cubes().tiers();
        if is_worth_folding(source.cubes(), &tiers) {
            source = source.folded().expect("it can be folded");
            tiers = source.cubes().tiers();
        }
        let cubes = source.cubes();
        let start = rules.start().key().and_then(|key| cubes.locate(key));
        let first = match rules.endgame() {
            Some(_) => 0,
            None => start.ok_or_else(|| because("no cube holds its start"))?.tier,
        };
        let children =
            |tier| cubes.children(tier).into_iter().filter(|&it| it < tiers.len()).collect();
        let children = (0..tiers.len()).map(children).collect();
        Ok(CubeGame { source, tiers, children, first, start, stored_share: OnceLock::new() })
    }

    pub fn cubes(&self) -> &dyn Cubes {
        self.source.cubes()
    }

    pub fn solve(&self, solver: &Solver, simd: Simd, draft: &mut Draft) -> Result<Contents> {
        let plan = self.plan_in_memory(solver);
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

    /// Does the part of a rank other than the leader.
    #[cfg(any(test, feature = "mpi"))]
    pub fn assist(
        &self,
        solver: &Solver,
        simd: Simd,
        communicator: &dyn Communicator,
        folder: &std::path::Path,
    ) -> Result<()> {
        let job = self.job(solver, simd, &self.plan_in_memory(solver));
        paged::solve(&job, communicator, folder, None, Until::Finished)
    }

    fn job<'b>(&'b self, solver: &Solver<'b>, simd: Simd, plan: &Plan) -> Job<'b> {
        let budget = Budget::new(solver.memory, plan.memory, estimate::overhead());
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
            descriptions: Descriptions::new(&budget, solver.census && !self.cubes().all_arise()),
            budget,
            meter: Meter::new(solver.progress),
        }
    }

    /// Compares a sample of the cubes with the plain rules. A longer solve gets a larger sample.
    fn check(&self, solver: &Solver, plan: &Plan) -> Result<()> {
        let slabs = (plan.seconds * 100.0).clamp(24.0, 20_000.0) as usize;
        // Each part has a size of its own, which is also its seed.
        let parts = (slabs / 100).clamp(1, 2);
        let (rules, cubes) = (solver.rules, self.cubes());
        let check = |part| check_cubes(rules, cubes, slabs / parts + part).err();
        match (0..parts).into_par_iter().find_map_first(check) {
            None => Ok(()),
            Some(CheckError::Limit(limit)) => Err(limit.into()),
            Some(CheckError::Difference(difference)) => Err(Error::Input(format!(
                "the cubes of {} differ from its rules: {difference}; use --engine general",
                solver.rules
            ))),
        }
    }
}

impl Job<'_> {
    fn solve(&self, solver: &Solver, placement: Placement, writer: &mut Writer) -> Result<()> {
        let folder = &solver.scratch.unwrap_or(writer.draft.folder()).to_owned();
        let communicator = solver.communicator.unwrap_or(&SingleProcess);
        if placement == Placement::Memory {
            // Even a solve that may not choose pages finishes the tier that its journal has in
            // them.
            if !memory::can_resume(self, writer) {
                paged::solve(self, communicator, folder, Some(writer), Until::TierIsWritten)?;
                writer.journal.forget_state();
            }
            match memory::solve(self, writer) {
                // A tier may turn out deeper than was planned.
                Err(Error::TooLarge(_)) if solver.scratch.is_some() => {}
                solved => return solved,
            }
        }
        paged::solve(self, communicator, folder, Some(writer), Until::Finished)
    }

    fn is_half_move(&self, tier: usize) -> bool {
        self.tiers[tier].half_move
    }

    /// The start and the number of its vector within a span, if the span holds it.
    fn start_in(&self, index: &TierIndex, span: &Span) -> Option<(Place, usize)> {
        let start = self.start.filter(|start| start.tier == index.tier)?;
        let vector = index.vector_of(self.simd, start);
        span.vectors.contains(&vector).then(|| (start, vector - span.vectors.start))
    }
}
