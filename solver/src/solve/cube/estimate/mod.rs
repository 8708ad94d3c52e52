//! What a cube solve will take, judged from the [`size`]s of the tiers, and so where it keeps
//! them: in [`memory`], or [`paged`]. Only the [`disk`] for its table needs a sample.

mod disk;
mod memory;
mod paged;
mod size;
mod time;

use kalmar_bitboards::internal::LayoutCost;
use kalmar_system::fs::free_space;
pub use memory::{max_bytes, pass_bytes};
use paged::PagedCost;
pub use paged::{bytes_in_transit, record_bytes};
pub use size::TierSize;

use super::CubeGame;
use super::planes::planes_for;
use crate::Error;
use crate::solve::{Plan, Solver};
use crate::table::Engine;
use crate::util::memory::{Bytes, PROGRAM, for_threads};

/// The depth that a tier with cycles has planes for at first.
pub const LIKELY_DEPTH: u32 = 63;
/// The depth that a plan allows for.
const PLANNED_DEPTH: u32 = 127;
/// How much of the plain size of its stored lanes a table tends to keep.
const TABLE_COMPRESSION: f64 = 0.35;
/// A game may count its layouts a little short.
const MARGIN: f64 = 1.03;
/// A solve in pages takes about this many times as long as one in memory.
const SLOWDOWN: f64 = 2.0;
const SLOWDOWN_WITH_CYCLES: f64 = 3.0;

/// The memory that does not grow with the game: the program itself, and the buffers of each thread.
pub fn overhead() -> u64 {
    const THREAD_BYTES: u64 = 4 << 20;
    PROGRAM.0 + THREAD_BYTES * rayon::current_num_threads() as u64
}

/// Where a solve keeps its tiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Memory,
    /// In pages, on a disk or across a communicator.
    Pages,
    /// The game is too large.
    Nowhere,
}

impl CubeGame {
    pub fn placement(&self, solver: &Solver) -> Placement {
        let fits = |depth| {
            solver.communicator.is_none() && self.peak_memory(solver, depth) <= solver.memory
        };
        let fits_in_pages = || {
            let PagedCost { memory, scratch } = self.paged_cost(solver);
            // A cluster may well have the memory to need no disk.
            memory <= solver.memory
                && free_scratch(solver)
                    .is_some_and(|free| scratch <= free || solver.communicator.is_some())
        };
        if fits(PLANNED_DEPTH) {
            Placement::Memory
        } else if fits_in_pages() {
            Placement::Pages
        } else if fits(LIKELY_DEPTH) {
            // It is worth a try, since a plan allows for greater depths than most games have.
            Placement::Memory
        } else {
            Placement::Nowhere
        }
    }

    pub fn plan(&self, solver: &Solver) -> Plan {
        let plan = self.plan_in_memory(solver);
        if self.placement(solver) != Placement::Pages {
            return Plan {
                fits: plan.fits.map(|fits| fits && solver.communicator.is_none()),
                ..plan
            };
        }
        let PagedCost { memory, scratch } = self.paged_cost(solver);
        let has_room = free_scratch(solver)
            .is_some_and(|free| scratch.0.saturating_add(plan.disk.0) <= free.0);
        let has_cycles = self.tiers.iter().any(|tier| tier.cyclic);
        let slowdown = if has_cycles { SLOWDOWN_WITH_CYCLES } else { SLOWDOWN };
        Plan {
            memory,
            scratch,
            seconds: slowdown * plan.seconds,
            fits: has_room.then_some(true),
            ..plan
        }
    }

    /// The error for a solve that has no place.
    pub fn refusal(&self, solver: &Solver) -> Error {
        let plan = self.plan_in_memory(solver);
        let leanest = self.plan_in_memory(&solver.depths(false).census(false)).memory;
        let PagedCost { memory, scratch } = self.paged_cost(solver);
        let mut text = format!(
            "{} is too large to solve: up to symmetry it has about {:.1e} positions, and they need {} \
             of memory{}, where the budget is {}",
            solver.rules,
            plan.entries,
            plan.memory,
            for_threads(Bytes(overhead()), solver.memory),
            solver.memory,
        );
        if let Some(free) =
            free_scratch(solver).filter(|_| memory < plan.memory || solver.communicator.is_some())
        {
            text += &format!(
                "; in pages they need {memory}, and {scratch} of scratch, where {free} is free"
            );
        }
        if leanest <= solver.memory {
            text += &format!("; values only, with no census, need {leanest}");
        }
        Error::TooLarge(text)
    }

    pub(super) fn plan_in_memory(&self, solver: &Solver) -> Plan {
        let planes = self.planes(solver, LIKELY_DEPTH);
        let stored =
            || self.tiers.iter().zip(&planes).skip(self.first).filter(|(tier, _)| !tier.half_move);
        let bits: f64 = stored().map(|(tier, planes)| tier.lanes() * planes).sum();
        let disk = bits / 8.0 * TABLE_COMPRESSION * self.stored_share(solver.rules) + 4096.0;
        let memory = self.peak_memory(solver, PLANNED_DEPTH);
        Plan {
            engine: Engine::Cube,
            entries: stored().map(|(tier, _)| tier.lanes()).sum(),
            memory,
            disk: Bytes(disk as u64),
            scratch: Bytes(0),
            seconds: self.seconds(solver),
            certain: true,
            fits: Some(memory <= solver.memory),
            is_open_ended: false,
        }
    }

    /// How many planes each tier has. A tier without cycles is a ply deeper than its children.
    fn planes(&self, solver: &Solver, cyclic_depth: u32) -> Vec<f64> {
        let mut depths = vec![0; self.tiers.len()];
        for tier in (0..depths.len()).rev().filter(|_| solver.depths) {
            let through = |&child: &usize| depths[child] + u32::from(!self.tiers[child].half_move);
            let by_exits = self.children[tier].iter().map(through).max().unwrap_or(0);
            depths[tier] = if self.tiers[tier].cyclic { cyclic_depth } else { by_exits };
        }
        depths.into_iter().map(|depth| planes_for(depth) as f64).collect()
    }

    fn layout_cost(&self) -> LayoutCost {
        /// A layout of a game whose cubes are written in Rust, which is described in next to no time.
        const USUAL: LayoutCost = LayoutCost { steps: 24.0, seconds: 0.0 };
        self.cubes().mean_cost().unwrap_or(USUAL)
    }
}

/// The free space in a solver's folder for scratch, if it has one.
fn free_scratch(solver: &Solver) -> Option<Bytes> {
    // A file system that does not tell its free space will still refuse a write.
    solver.scratch.map(|folder| Bytes(free_space(folder).unwrap_or(u64::MAX)))
}
