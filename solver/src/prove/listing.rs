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
/// A listing begins if its plan takes at most this many times as long as the search has.
const PLAN_RATIO: u32 = 2;
/// An uncertain plan can be far too low, so its listing ends at this many times the search's time.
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
        let mut attempt = Attempt { spent, planned: Duration::MAX, limits };
        // Whatever goes wrong with a listing, the search can still go on.
        let table = attempt.run(rules, position, depths, memory).ok().flatten();
        let table = table.filter(|table| table.look_up(position).is_ok_and(|it| it.is_some()));
        let due = |spent| (attempt.planned / PLAN_RATIO).clamp(2 * spent, MAX_BACKOFF * spent);
        self.due = Deadline::after(spent.map(|spent| due(spent) - spent));
        if table.is_none() {
            limits.check()?;
        }
        Ok(table)
    }
}

/// One try at a listing.
struct Attempt<'a> {
    /// The time that the search has taken, unless it has failed.
    spent: Option<Duration>,
    /// The time that the listing is expected to take, if it fits.
    planned: Duration,
    limits: &'a Limits<'a>,
}

impl Attempt<'_> {
    fn run(
        &mut self,
        rules: &Rules,
        position: &Position,
        depths: bool,
        memory: Bytes,
    ) -> Result<Option<Table>> {
        let Limits { deadline, progress } = *self.limits;
        let overrun = deadline.min(Deadline::after(self.spent.map(|it| it * OVERRUN_RATIO)));
        let rules = from(rules, position)?;
        let estimate = Solver::ESTIMATE_TIME.min(self.spent.map_or(Duration::MAX, |it| it / 4));
        let solver = Solver::new(&rules).depths(depths).census(false).memory(memory);
        let solver = solver.estimate_time(estimate);
        let plan = overrun.attempt(&Silent(progress), |it| solver.progress(it).plan())?;
        let Some(plan) = plan.filter(|plan| plan.fits != Some(false)) else { return Ok(None) };
        self.planned = Duration::try_from_secs_f64(plan.seconds).unwrap_or(Duration::MAX);
        let mut allowed = self.spent.map(|it| it * PLAN_RATIO).into_iter().chain(deadline.left());
        if allowed.any(|time| time < self.planned) {
            return Ok(None);
        }
        let end = if plan.certain { deadline } else { overrun };
        end.attempt(progress, |progress| solve(solver, progress))
    }
}

/// The game that begins at a position.
fn from(rules: &Rules, position: &Position) -> Result<Rules> {
    if rules.batch().key_bits() > Key::BITS {
        return Err(Error::TooLarge("its positions have no keys".to_owned()));
    }
    Ok(rules.without(&["endgame"])?.with([format!("start={position}")])?)
}

/// A table stays readable once its folder is gone, so a later kill leaves nothing behind.
fn solve(solver: Solver, progress: &dyn Progress) -> Result<Table> {
    let folder = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
    solver.progress(progress).solve(folder.path().join("listing.kalmar"))
}
