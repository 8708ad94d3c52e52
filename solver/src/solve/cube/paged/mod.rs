//! The store for tiers that do not fit in memory, on one machine or on several.
//!
//! A tier is cut into *pages*, which are the blocks of its table. They wait compressed in the page
//! [`store`] of the rank that owns them. All work is a [`sweep`]: a batch of pages is decompressed,
//! and the pages that its steps lead to pass by in [`windows`]. That is sound because the best
//! exit, a safe step and a reach can all be gathered in any order.
//!
//! Between two batches a [`checkpoint`] can save the stores, and any number of ranks can resume
//! there.

mod census;
mod checkpoint;
mod exits;
mod passes;
mod scratch_file;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod tier;
mod windows;

use std::collections::BTreeMap;
use std::path::Path;

use census::{Spread, Steps};
use kalmar_system::memory::give_back;
pub use passes::{BYTES_PER_CYCLIC_CUBE, stores_ops};
use store::PageStore;
use tier::PagedTier;

use super::communicator::Communicator;
use super::driver::{Driver, Until, Writer};
use super::estimate::TierSize;
use super::index::TierIndex;
use super::planes::Planes;
use super::schedule::Action;
use super::transfer::{Page, Transfer};
use super::{Job, estimate};
use crate::util::memory::Bytes;
use crate::{Error, Result};

/// How many pages each thread compresses before the ranks exchange them.
pub const PAGES_A_THREAD: usize = 8;

/// What all threads of one rank share.
struct Context<'a> {
    job: &'a Job<'a>,
    communicator: &'a dyn Communicator,
    store: PageStore,
    /// How many pages all ranks together exchange at a time.
    chunk_pages: usize,
    /// The tiers of the task in hand.
    tiers: BTreeMap<usize, PagedTier>,
}

/// Does this rank's part of all that the leader's `writer` lacks. The other ranks have no writer.
pub fn solve(
    job: &Job,
    communicator: &dyn Communicator,
    folder: &Path,
    mut writer: Option<&mut Writer>,
    until: Until,
) -> Result<()> {
    let shape = xxhash_rust::xxh3::xxh3_64(format!("{:?}", job.tiers).as_bytes());
    if communicator.all_gather(shape).into_iter().any(|other| other != shape) {
        let cause = "the ranks have made different cubes; give them all the same game and --memory";
        return Err(Error::Input(cause.to_owned()));
    }
    let _records =
        job.budget.take(writer.as_ref().map_or(0, |_| estimate::record_bytes(job.tiers)))?;
    let threads: usize = communicator.all_gather(rayon::current_num_threads()).into_iter().sum();
    // A cluster is there for its memory, and may have no disk to speak of.
    let memory = if communicator.is_cluster() { job.budget.free() / 4 } else { 0 };
    let store = PageStore::new(folder, job.budget.quota(memory)?);
    let chunk_pages = PAGES_A_THREAD * threads;
    let mut context = Context { job, communicator, store, chunk_pages, tiers: BTreeMap::new() };
    let state = context.restore(writer.as_deref_mut())?;
    Driver { job, state, writer }.run_tasks(until, |driver, action, tier| {
        if let Action::Forget(role) = *action {
            context.store.forget((role, tier));
            return Ok(());
        }
        context.prepare(action, tier)?;
        give_back();
        context.run(driver, action, &context.tiers[&tier])
    })?;
    context.report();
    Ok(())
}

impl Context<'_> {
    /// Indexes the tiers that a task works on, and frees what it has no room for.
    fn prepare(&mut self, action: &Action, tier: usize) -> Result<()> {
        let children = match action {
            Action::SpreadOnward(children) => &children[..],
            Action::Exits => &self.job.children[tier],
            _ => &[],
        };
        self.tiers.retain(|other, _| *other == tier || children.contains(other));
        let mut missing = Vec::from_iter([&tier].into_iter().chain(children).copied());
        missing.retain(|tier| !self.tiers.contains_key(tier));

        // The last task's buffers spare this one its page faults. But passes have other uses for
        // the memory, and listing a tier takes about twice that of its index.
        let cubes: f64 = missing.iter().map(|&tier| self.job.tiers[tier].cubes()).sum();
        let listing = 2 * cubes as u64 * TierIndex::BYTES_PER_CUBE;
        let spare = self.job.budget.free().saturating_sub(listing) / 2;
        self.store.pool.trim(if self.job.tiers[tier].cyclic { 0 } else { spare });

        for tier in missing {
            let is_cluster = self.communicator.is_cluster();
            self.tiers.insert(tier, PagedTier::new(self.job, tier, is_cluster)?);
        }
        Ok(())
    }

    fn run(&self, driver: &mut Driver, action: &Action, tier: &PagedTier) -> Result<()> {
        let Context { job, communicator, ref store, chunk_pages, .. } = *self;
        let PagedTier { index, pages, .. } = tier;
        let pause = &|driver: &mut Driver, page| self.between_batches(driver, Some(page)).map(drop);
        let transfer =
            |role| Transfer { job, communicator, role, index, pages, chunk_pages, pause };
        match *action {
            Action::Read(role) => {
                let count = driver.planes(role, index.tier);
                transfer(role).read(driver, |page, decoded| {
                    let mut planes =
                        Planes::to_fill(&store.pool, pages[page].vectors.len(), count)?;
                    decoded.copy_to(&mut planes.view_mut())?;
                    store.save(role, tier, page, &planes)
                })
            }
            Action::Write(role) => {
                let count = driver.planes(role, index.tier);
                transfer(role)
                    .write(driver, &|page| store.load(role, tier, page, count).map(Page::Owned))
            }
            Action::Forget(_) => unreachable!("it needs no index"),
            Action::Seed => census::seed(self, tier),
            Action::SpreadWithin => census::spread_within(self, driver, tier),
            Action::Symmetrise => {
                Spread::new(self, tier, vec![tier], Steps::Symmetries).run(driver)
            }
            Action::SpreadOnward(ref children) => {
                let children = children.iter().map(|child| &self.tiers[child]).collect();
                Spread::new(self, tier, children, Steps::Onward).run(driver)
            }
            Action::Exits => exits::solve(self, driver, tier),
            Action::Passes => passes::solve(self, driver, tier),
        }
    }

    fn report(&self) {
        let [read, written] = self.store.file.traffic();
        let all = self.communicator.all_gather([read, written, self.communicator.sent()]);
        let [read, written, sent] = [0, 1, 2].map(|it| Bytes(all.iter().map(|own| own[it]).sum()));
        let progress = self.job.meter.progress;
        if written.0 > 0 {
            progress.note(&format!("wrote {written} of scratch, and read {read}"));
        }
        if sent.0 > 0 {
            progress.note(&format!("{} ranks sent each other {sent}", self.communicator.size()));
        }
    }
}
