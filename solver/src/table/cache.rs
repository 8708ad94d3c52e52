//! The blocks that a table holds in memory.
//!
//! Blocks are kept for good while the budget lasts, so that finding one takes no lock. After that
//! a few recent ones wait in a queue, from which the oldest drops out.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use super::block::Block;
use crate::Result;

const RECENT_BLOCKS: usize = 24;
/// The recent blocks may take as much as the budget, or this much under a smaller one.
const MIN_RECENT_BYTES: u64 = 4 << 20;

pub(super) struct Cache {
    kept: Vec<OnceLock<Arc<dyn Block>>>,
    recent: RwLock<VecDeque<(usize, Arc<dyn Block>)>>,
    used: AtomicU64,
    pub budget: u64,
}

impl Cache {
    pub fn new(blocks: usize, budget: u64) -> Cache {
        let kept = std::iter::repeat_with(OnceLock::new).take(blocks).collect();
        Cache { kept, recent: RwLock::default(), used: AtomicU64::new(0), budget }
    }

    /// A block that is kept for good.
    #[inline]
    pub fn kept(&self, number: usize) -> Option<&Arc<dyn Block>> {
        self.kept[number].get()
    }

    /// A block from the cache, or else from `load`.
    pub fn get(
        &self,
        number: usize,
        load: impl FnOnce() -> Result<Arc<dyn Block>>,
    ) -> Result<Arc<dyn Block>> {
        if let Some(block) = self.kept(number).cloned().or_else(|| self.recent(number)) {
            return Ok(block);
        }
        let block = load()?;
        let spend = |used| Some(used + block.bytes() as u64).filter(|&used| used <= self.budget);
        if self.used.try_update(Relaxed, Relaxed, spend).is_ok() {
            return Ok(self.kept[number].get_or_init(|| block).clone());
        }
        let mut recent = self.recent.write().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = block.bytes() as u64;
        let fit = recent.iter().take(RECENT_BLOCKS - 1).take_while(|(_, older)| {
            bytes += older.bytes() as u64;
            bytes <= self.budget.max(MIN_RECENT_BYTES)
        });
        let fit = fit.count();
        recent.truncate(fit);
        recent.push_front((number, block.clone()));
        Ok(block)
    }

    fn recent(&self, number: usize) -> Option<Arc<dyn Block>> {
        let recent = self.recent.read().unwrap_or_else(PoisonError::into_inner);
        recent.iter().find(|(held, _)| *held == number).map(|(_, block)| block.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::keyed::KeyedBlock;
    use crate::table::{Verdict, keyed};

    #[test]
    fn a_full_queue_drops_only_its_oldest_block() {
        let cache = Cache::new(100, 0);
        let (record, _) = keyed::encode(0, &[(0, Verdict::DRAW)], None);
        let is_loaded = |number| {
            let mut is_loaded = false;
            let load = || -> Result<Arc<dyn Block>> {
                is_loaded = true;
                Ok(Arc::new(KeyedBlock::decode(&record, &[0, 0], true, None).unwrap()))
            };
            cache.get(number, load).unwrap();
            is_loaded
        };
        assert!((0..=RECENT_BLOCKS).all(is_loaded));
        assert!(!(1..=RECENT_BLOCKS).any(is_loaded));
        assert!(is_loaded(0));
    }
}
