//! Where a solve keeps its tiers, and what it then takes.

use super::paged::{self, Needs};
use super::{CubeGame, estimate, overhead};
use crate::Error;
use crate::solve::{Plan, Solver};
use crate::util::files::free_space;
use crate::util::memory::{Bytes, for_threads};

/// A solve in pages takes about so many times as long.
const SLOWDOWN: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Memory,
    /// In pages, on a disk or across a team.
    Pages,
    /// It is too large.
    Nowhere,
}

impl CubeGame<'_> {
    pub fn placement(&self, solver: &Solver) -> Placement {
        let fits =
            |depth| solver.team.is_none() && estimate::memory(self, solver, depth) <= solver.memory;
        let fits_in_pages = || {
            let Needs { memory, scratch } = paged::needs(self, solver);
            // A team may well have the memory to need no disk.
            memory <= solver.memory
                && free_scratch(solver).is_some_and(|free| scratch <= free || solver.team.is_some())
        };
        if fits(estimate::PLANNED_DEPTH) {
            Placement::Memory
        } else if fits_in_pages() {
            Placement::Pages
        } else if fits(estimate::LIKELY_DEPTH) {
            // It is worth a try, since a plan allows for greater depths than most games have.
            Placement::Memory
        } else {
            Placement::Nowhere
        }
    }

    pub fn plan(&self, solver: &Solver) -> Plan {
        let plan = estimate::plan(self, solver);
        if self.placement(solver) != Placement::Pages {
            return Plan { fits: plan.fits.map(|fits| fits && solver.team.is_none()), ..plan };
        }
        let Needs { memory, scratch } = paged::needs(self, solver);
        let has_room = free_scratch(solver)
            .is_some_and(|free| scratch.0.saturating_add(plan.disk.0) <= free.0);
        Plan {
            memory,
            scratch,
            seconds: SLOWDOWN * plan.seconds,
            fits: has_room.then_some(true),
            ..plan
        }
    }

    /// The error for a solve that has no place.
    pub fn refusal(&self, solver: &Solver) -> Error {
        let plan = estimate::plan(self, solver);
        let leanest = estimate::plan(self, &solver.depths(false).census(false)).memory;
        let Needs { memory, scratch } = paged::needs(self, solver);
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
            free_scratch(solver).filter(|_| memory < plan.memory || solver.team.is_some())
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
}

/// The room in a solver's folder for scratch, if it has one.
fn free_scratch(solver: &Solver) -> Option<Bytes> {
    // A file system that does not tell its free space will still refuse a write.
    solver.scratch.map(|folder| Bytes(free_space(folder).unwrap_or(u64::MAX)))
}
