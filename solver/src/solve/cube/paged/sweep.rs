//! Going through a rank's pages of a tier, as many at a time as fit.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use kalmar_system::memory::give_back;
use rayon::prelude::*;

use super::Context;
use super::tier::PagedTier;
use crate::Result;
use crate::kernel::Vector;
use crate::solve::cube::driver::Driver;
use crate::solve::cube::estimate;
use crate::solve::cube::worker::Worker;

/// A batch this large is worth its windows, however small a rank's share of the tier is.
const AMPLE_BATCH: u64 = 32 << 20;

/// A thread takes some seconds for this many vectors. A longer batch would put off a checkpoint.
const VECTORS_A_THREAD: usize = 1 << 24;

/// A page of a batch.
pub trait Loaded: Send {
    /// The memory that it takes.
    fn bytes(&self) -> u64;
}

pub struct Sweep<'a> {
    context: &'a Context<'a>,
    tier: &'a PagedTier,
    /// This rank's pages that are still to come.
    left: Vec<usize>,
    /// The memory of a batch and its window together, and of each.
    total_bytes: u64,
    batch_bytes: u64,
    pub window_bytes: u64,
}

impl<'a> Sweep<'a> {
    /// A sweep from the driver's next page on. It divides the free memory between batch and window.
    pub fn new(
        context: &'a Context<'a>,
        driver: &Driver,
        tier: &'a PagedTier,
        planes: usize,
    ) -> Self {
        let in_transit = estimate::bytes_in_transit(context.chunk_pages, planes);
        // The allocator needs some room of its own.
        let free = context.job.budget.free().saturating_sub(in_transit) / 8 * 7;
        let mut total_bytes = free;
        if context.communicator.is_cluster() {
            let share = tier.index.vectors() * (planes + 2) * size_of::<Vector>()
                / context.communicator.size();
            total_bytes = free.min(AMPLE_BATCH.max(share as u64 / 4 * 5));
        }
        let window_bytes =
            context.communicator.all_gather(total_bytes / 5).into_iter().min().unwrap_or(0);
        let largest_cube = context.tiers.values().map(|tier| tier.index.largest_cube()).max();
        let least_window = (largest_cube.unwrap_or(0) * planes * size_of::<Vector>()) as u64;
        Sweep {
            context,
            tier,
            left: context.communicator.own_pages(driver.state.next_page..tier.pages.len()),
            total_bytes,
            batch_bytes: total_bytes.saturating_sub(window_bytes.max(least_window)),
            window_bytes,
        }
    }

    /// Divides the memory evenly, for work whose time also grows with the number of windows.
    pub fn give_window_half(&mut self) {
        self.window_bytes = self.total_bytes / 2;
        self.batch_bytes = self.batch_bytes.min(self.total_bytes / 2);
    }

    /// The next batch, or `None` once no rank has a page left. `load` may pass a page over.
    pub fn next<T: Loaded>(
        &mut self,
        driver: &mut Driver,
        load: impl Fn(&mut Worker, usize) -> Result<Option<T>> + Sync,
    ) -> Result<Option<Vec<T>>> {
        give_back();
        if !self.context.between_batches(driver, self.left.first().copied())? {
            return Ok(None);
        }
        let taken = AtomicUsize::new(0);
        let bytes = AtomicU64::new(0);
        let largest = AtomicU64::new(0);
        let threads = rayon::current_num_threads();
        // Each thread may be making one more page, which it holds twice for a moment.
        let has_room = || {
            let (bytes, largest) = (bytes.load(Relaxed), largest.load(Relaxed));
            bytes == 0 || bytes + 2 * threads as u64 * largest <= self.batch_bytes
        };
        let max_pages = (threads * VECTORS_A_THREAD / self.vectors_a_page().max(1)).max(1);
        let coming = &self.left[..max_pages.min(self.left.len())];
        let load_some = |_| {
            let mut worker = Worker::default();
            let mut loaded = Vec::new();
            while has_room() {
                let Some(&page) = coming.get(taken.fetch_add(1, Relaxed)) else { break };
                let page = load(&mut worker, page)?;
                let own = page.as_ref().map_or(0, T::bytes);
                let in_use = bytes.fetch_add(own, Relaxed) + own;
                // Programs may take the place of the last batch's planes.
                self.context.store.pool.trim(self.total_bytes.saturating_sub(in_use));
                largest.fetch_max(own, Relaxed);
                loaded.extend(page);
            }
            Ok(loaded)
        };
        let loaders = (0..threads).into_par_iter().with_max_len(1);
        let batch: Vec<Vec<T>> = loaders.map(load_some).collect::<Result<_>>()?;
        self.left.drain(..taken.into_inner().min(coming.len()));
        Ok(Some(batch.into_iter().flatten().collect()))
    }

    /// Reports that a batch of `pages` pages is done.
    pub fn advance(&self, pages: usize) {
        self.context
            .job
            .meter
            .advance(pages * self.vectors_a_page() * self.context.communicator.size());
    }

    fn vectors_a_page(&self) -> usize {
        self.tier.index.vectors() / self.tier.pages.len().max(1)
    }
}
