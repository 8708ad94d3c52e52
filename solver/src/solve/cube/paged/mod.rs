//! Solving tiers that do not fit in memory, on one machine or on several.
//!
//! A tier is cut into *pages*, which are the blocks of its table. They wait compressed on
//! [`shelves`], each with the member of the [`team`] that owns it. All work is a [`sweep`]: a batch of
//! pages is unpacked, and the pages that its steps lead to pass by in [`windows`]. That is sound
//! because the best exit, a safe step and a reach can all be gathered in any order.
//!
//! The solve is a list of [`tasks`]. Between two batches the [`ledger`] can save all that is on the
//! shelves to a [`journal`], and a team of any size can carry on from there.

mod census;
mod exits;
mod journal;
mod ledger;
mod needs;
mod passes;
mod resident;
mod scratch;
mod shelves;
mod snapshot;
mod sweep;
mod tasks;
mod team;
#[cfg(test)]
mod tests;
mod tier;
mod transfers;
mod windows;

use std::collections::BTreeMap;
use std::path::Path;

use census::Spread;
pub(super) use journal::{Journal, Writer};
use ledger::Ledger;
pub(super) use needs::{Needs, needs};
use shelves::Shelves;
use tasks::Task;
pub(crate) use team::{Alone, Team};
use tier::PagedTier;

use super::Job;
use crate::util::memory::Bytes;
use crate::util::mmap::give_back;
use crate::{Error, Result};

/// What all threads of one member share.
struct Desk<'a> {
    job: &'a Job<'a>,
    team: &'a dyn Team,
    shelves: Shelves,
    /// How many pages the whole team packs, or passes on, at a time.
    at_once: usize,
    /// The tiers of the task in hand.
    tiers: BTreeMap<usize, PagedTier>,
}

/// Where a solve in pages stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    /// As soon as a solve in memory can take over.
    TierIsWritten,
    Finished,
}

/// Does this member's part of all that the leader's `writer` lacks. The others have no writer.
pub(super) fn solve(
    job: &Job,
    team: &dyn Team,
    folder: &Path,
    writer: Option<&mut Writer>,
    until: Until,
) -> Result<()> {
    let shapes = team.share(xxhash_rust::xxh3::xxh3_64(format!("{:?}", job.tiers).as_bytes()));
    if shapes.iter().any(|&shape| shape != shapes[0]) {
        let cause = "the ranks have made different cubes; give them all the same game and --memory";
        return Err(Error::Input(cause.to_owned()));
    }
    let _records = job.budget.take(writer.as_ref().map_or(0, |_| needs::of_records(job.tiers)))?;
    let threads: usize = team.share(rayon::current_num_threads()).into_iter().sum();
    // A cluster is there for its memory, and may have no disk to speak of.
    let held = job.budget.take(if team.is_cluster() { job.budget.free() / 4 } else { 0 })?;
    let shelves = Shelves::new(folder, held.bytes());
    let at_once = needs::PAGES_A_THREAD * threads;
    let mut desk = Desk { job, team, shelves, at_once, tiers: BTreeMap::new() };
    let mut ledger = Ledger::open(&desk, writer)?;
    job.meter.begin("solving in pages", ledger.state.tasks.iter().map(|it| it.work(job)).sum());
    while let Some(task) = ledger.state.tasks.front().cloned() {
        desk.shelves.stock.trim(0);
        desk.turn_to(&task.tiers(job))?;
        give_back();
        desk.run(&task, &mut ledger)?;
        ledger.state.tasks.pop_front();
        let has_written = matches!(task, Task::WriteReach(_) | Task::WriteVerdicts(_));
        if has_written && until == Until::TierIsWritten {
            break;
        }
    }
    desk.report();
    Ok(())
}

impl Desk<'_> {
    /// Indexes some tiers, and lets go of the others unless there are none.
    fn turn_to(&mut self, tiers: &[usize]) -> Result<()> {
        self.tiers.retain(|tier, _| tiers.is_empty() || tiers.contains(tier));
        for &tier in tiers {
            if !self.tiers.contains_key(&tier) {
                self.tiers.insert(tier, PagedTier::new(self.job, tier)?);
            }
        }
        Ok(())
    }

    fn run(&self, task: &Task, ledger: &mut Ledger) -> Result<()> {
        let tier = |tier: &usize| &self.tiers[tier];
        match task {
            Task::ReadReach(it) => transfers::read_reach(self, ledger, tier(it)),
            Task::Seed(it) => census::seed(self, tier(it)),
            Task::SpreadWithin(it) => census::spread_within(self, ledger, tier(it)),
            Task::Mirror(it) => Spread::mirror(self, tier(it)).run(ledger),
            Task::WriteReach(it) => transfers::write_reach(self, ledger, tier(it)),
            Task::SpreadOnward(it, children) => {
                Spread::onward(self, tier(it), children.iter().map(tier).collect()).run(ledger)
            }
            Task::ReadVerdicts(it) => transfers::read_verdicts(self, ledger, tier(it)),
            Task::Exits(it) => exits::solve(self, ledger, tier(it)),
            Task::Passes(it) => passes::solve(self, ledger, tier(it)),
            Task::WriteVerdicts(it) => transfers::write_verdicts(self, ledger, tier(it)),
            Task::Forget(label) => {
                self.shelves.forget(*label);
                Ok(())
            }
        }
    }

    fn owner(&self, page: usize) -> usize {
        page % self.team.size()
    }

    /// This member's pages among some.
    fn own(&self, pages: std::ops::Range<usize>) -> Vec<usize> {
        pages.filter(|&page| self.owner(page) == self.team.rank()).collect()
    }

    fn report(&self) {
        let [read, written] = self.shelves.traffic();
        let all = self.team.share([read, written, self.team.sent()]);
        let [read, written, sent] = [0, 1, 2].map(|it| Bytes(all.iter().map(|own| own[it]).sum()));
        let progress = self.job.meter.progress;
        if written.0 > 0 {
            progress.note(&format!("wrote {written} of scratch, and read {read}"));
        }
        if sent.0 > 0 {
            progress.note(&format!("{} ranks sent each other {sent}", self.team.size()));
        }
    }
}
