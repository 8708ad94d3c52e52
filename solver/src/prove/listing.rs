//! Listing a game: solving all that can follow a position, into a temporary table.
//!
//! A draw by cycles has no shorter proof, and the engines are far quicker at it than a search.
//! A listing begins once the search has taken half as long as its plan, so a wrong choice between
//! the two costs a constant factor at most.

use std::time::{Duration, Instant};

use kalmar_bitboards::internal::Key;
use kalmar_bitboards::{Position, Rules};

use crate::search::{Bounds, Limits, Stop};
use crate::solve::Solver;
use crate::table::Table;
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;
use crate::util::progress::{Progress, Silent};
use crate::{Error, Result};

/// A search gets this long before anything is planned.
const FIRST_PLAN: Duration = Duration::from_millis(250);
/// A plan may take this many times as long as the search has.
const PLAN_RATIO: f64 = 2.0;
/// A plan can guess far too low, so a listing is given up at this many times the search's time.
const OVERRUN_RATIO: u32 = 6;
/// After a plan that is too costly, the search may go on up to this many times as long.
const MAX_BACKOFF: u32 = 16;

pub(super) struct Listing {
    table: Table,
    pub cache: Bytes,
}

impl Listing {
    pub fn new(table: Table, cache: Bytes) -> Listing {
        Listing { table: table.with_cache(cache), cache }
    }

    pub fn bounds(&self, position: &Position) -> Result<Bounds> {
        self.table.look_up(position).map(Bounds::of_verdict)
    }
}

/// When to try a listing, during the search of one position.
pub(super) struct Schedule {
    /// When the search began. `None` if it has failed, so that a listing may take any time.
    began: Option<Instant>,
    due: Deadline,
}

impl Schedule {
    pub fn new() -> Schedule {
        Schedule { began: Some(Instant::now()), due: Deadline::after(FIRST_PLAN) }
    }

    pub fn last_resort() -> Schedule {
        Schedule { began: None, due: Deadline::NONE }
    }

    pub fn is_due(&self) -> bool {
        self.due.has_passed()
    }

    /// A table that knows the position, if one fits in `memory` and is worth its time by now.
    pub fn try_listing(
        &mut self,
        rules: &Rules,
        position: &Position,
        depths: bool,
        memory: Bytes,
        limits: &Limits,
    ) -> Result<Option<Table>, Stop> {
        let spent = self.began.map(|began| began.elapsed());
        let end = limits.deadline.min(Deadline::after(spent.map(|it| it * OVERRUN_RATIO)));
        let mut planned = f64::INFINITY;
        let listed = end.attempt(limits.progress, |progress| {
            let rules = from(rules, position)?;
            let estimate =
                spent.map_or(Solver::ESTIMATE_TIME, |it| Solver::ESTIMATE_TIME.min(it / 4));
            let solver = Solver::new(&rules).depths(depths).census(false).memory(memory);
            let solver = solver.estimate_time(estimate);
            let plan = solver.progress(&Silent(progress)).plan()?;
            if plan.fits == Some(false) {
                return Ok(None);
            }
            planned = plan.seconds;
            let worth = spent.map(|it| it.mul_f64(PLAN_RATIO)).into_iter().chain(end.left()).min();
            let is_worth = worth.is_none_or(|time| planned <= time.as_secs_f64());
            is_worth.then(|| solve(solver, progress)).transpose()
        });
        let wait = spent.map(|spent| {
            let worth_at =
                Duration::try_from_secs_f64(planned / PLAN_RATIO).unwrap_or(Duration::MAX);
            worth_at.clamp(2 * spent, MAX_BACKOFF * spent) - spent
        });
        self.due = Deadline::after(wait);
        // Whatever else has gone wrong, the search can still go on.
        let table = listed.ok().flatten().flatten();
        if table.is_none() {
            limits.check()?;
        }
        Ok(table.filter(|table| table.look_up(position).is_ok_and(|it| it.is_some())))
    }
}

/// The game that begins at a position.
fn from(rules: &Rules, position: &Position) -> Result<Rules> {
    if rules.batch().key_bits() > Key::BITS {
        return Err(Error::TooLarge("its positions have no keys".to_owned()));
    }
    Ok(rules.without(&["endgame"])?.with([format!("start={position}")])?)
}

/// A table stays readable once its folder is gone, so not even a kill leaves it behind.
fn solve(solver: Solver, progress: &dyn Progress) -> Result<Table> {
    let folder = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
    solver.progress(progress).solve(folder.path().join("listing.kalmar"))
}
