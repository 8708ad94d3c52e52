//! Going through a member's pages of a tier, as many at a time as fit.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use rayon::prelude::*;

use super::ledger::Ledger;
use super::tier::PagedTier;
use super::{Desk, needs};
use crate::Result;
use crate::solve::cube::kernel::Vector;
use crate::solve::cube::worker::Worker;
use crate::util::mmap::give_back;

/// A batch this large is worth its windows, however small a member's share of the tier is.
const AMPLE_BATCH: u64 = 32 << 20;

/// A thread takes some seconds for so many vectors. A longer batch would put off a checkpoint.
const VECTORS_A_THREAD: usize = 1 << 24;

/// A page of a batch.
pub trait Loaded: Send {
    /// The memory that it takes.
    fn bytes(&self) -> u64;
}

pub struct Sweep<'a> {
    desk: &'a Desk<'a>,
    tier: &'a PagedTier,
    /// This member's pages that are still to come.
    left: Vec<usize>,
    /// The memory of a batch and its window together, and of each.
    room: u64,
    batch_bytes: u64,
    pub window_bytes: u64,
}

impl<'a> Sweep<'a> {
    /// One that begins where the `ledger` stands, and shares out the memory that is free.
    pub fn new(desk: &'a Desk<'a>, ledger: &Ledger, tier: &'a PagedTier, planes: usize) -> Self {
        let in_transit = needs::in_transit(desk.at_once, rayon::current_num_threads(), planes);
        // The allocator needs some room of its own.
        let free = desk.job.budget.free().saturating_sub(in_transit) / 8 * 7;
        let mut room = free;
        if desk.team.is_cluster() {
            let share =
                tier.index.vectors() * (planes + 2) * size_of::<Vector>() / desk.team.size();
            room = free.min(AMPLE_BATCH.max(share as u64 / 4 * 5));
        }
        let window_bytes = desk.team.share(room / 5).into_iter().min().unwrap_or(0);
        let largest_cube = desk.tiers.values().map(|tier| tier.index.largest_cube()).max();
        let least_window = (largest_cube.unwrap_or(0) * planes * size_of::<Vector>()) as u64;
        Sweep {
            desk,
            tier,
            left: desk.own(ledger.state.next_page..tier.pages.len()),
            room,
            batch_bytes: room.saturating_sub(window_bytes.max(least_window)),
            window_bytes,
        }
    }

    /// The next batch, or `None` once no member has a page left. `load` may pass a page over.
    pub fn next<T: Loaded>(
        &mut self,
        ledger: &mut Ledger,
        load: impl Fn(&mut Worker, usize) -> Result<Option<T>> + Sync,
    ) -> Result<Option<Vec<T>>> {
        give_back();
        if !ledger.goes_on(self.desk, self.left.first().copied())? {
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
        let most_pages = (threads * VECTORS_A_THREAD / self.vectors_a_page().max(1)).max(1);
        let coming = &self.left[..most_pages.min(self.left.len())];
        let load_some = |_| {
            let mut worker = Worker::default();
            let mut loaded = Vec::new();
            while has_room() {
                let Some(&page) = coming.get(taken.fetch_add(1, Relaxed)) else { break };
                let page = load(&mut worker, page)?;
                let own = page.as_ref().map_or(0, T::bytes);
                let in_use = bytes.fetch_add(own, Relaxed) + own;
                // Programs may take the place of the last batch's planes.
                self.desk.shelves.stock.trim(self.room.saturating_sub(in_use));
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

    /// Reports that a batch of so many pages is done.
    pub fn advance(&self, pages: usize) {
        self.desk.job.meter.advance(pages * self.vectors_a_page() * self.desk.team.size());
    }

    fn vectors_a_page(&self) -> usize {
        self.tier.index.vectors() / self.tier.pages.len().max(1)
    }
}
