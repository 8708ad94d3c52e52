//! The decoded blocks that a table holds in memory.
//!
//! If the whole table fits in the budget, its blocks are pinned, so that a probe takes no lock.
//! Otherwise they go to an evicting cache, which follows the part of the table that is in use.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use quick_cache::Weighter;

use super::block::Block;
use crate::util::memory::Bytes;

/// The blocks that are being read get room beyond the budget, since no probe can do without them.
const WORKING_BLOCKS: u64 = 24;
/// That room is at most the budget again, or this much under a smaller one.
const MIN_WORKING_BYTES: u64 = 4 << 20;

pub(super) struct Cache {
    pinned: Vec<OnceLock<Arc<dyn Block>>>,
    /// How many more bytes may be pinned.
    pinnable: AtomicU64,
    evicting: quick_cache::sync::Cache<usize, Arc<dyn Block>, BySize>,
}

#[derive(Clone)]
struct BySize;

impl Weighter<usize, Arc<dyn Block>> for BySize {
    fn weight(&self, _: &usize, block: &Arc<dyn Block>) -> u64 {
        block.bytes().max(1) as u64
    }
}

impl Cache {
    /// `sizes` estimates the bytes of each block.
    pub fn new(sizes: impl Iterator<Item = u64> + Clone, Bytes(budget): Bytes) -> Cache {
        let largest = sizes.clone().max().unwrap_or(0).max(1);
        let working = (WORKING_BLOCKS * largest).min(budget.max(MIN_WORKING_BYTES));
        let pinnable = if sizes.clone().sum::<u64>() <= budget { budget } else { 0 };
        let capacity = budget - pinnable + working.max(2 * largest);
        let blocks = (capacity / largest) as usize;
        Cache {
            pinned: sizes.map(|_| OnceLock::new()).collect(),
            pinnable: AtomicU64::new(pinnable),
            evicting: quick_cache::sync::Cache::with_weighter(blocks, capacity, BySize),
        }
    }

    #[inline]
    pub fn pinned(&self, number: usize) -> Option<&Arc<dyn Block>> {
        self.pinned[number].get()
    }

    pub fn get(&self, number: usize) -> Option<Arc<dyn Block>> {
        self.pinned(number).cloned().or_else(|| self.evicting.get(&number))
    }

    pub fn insert(&self, number: usize, block: Arc<dyn Block>) {
        let spend = |left: u64| left.checked_sub(block.bytes() as u64);
        match self.pinnable.try_update(Relaxed, Relaxed, spend) {
            Ok(_) => drop(self.pinned[number].set(block)),
            Err(_) => self.evicting.insert(number, block),
        }
    }
}
