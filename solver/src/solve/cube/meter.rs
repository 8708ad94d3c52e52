//! Progress over all tiers, in units of one vector.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Result;
use crate::util::progress::Progress;

/// Counts work towards an estimated total, and never past it.
pub struct Meter<'a> {
    pub progress: &'a dyn Progress,
    left: AtomicU64,
}

impl<'a> Meter<'a> {
    pub fn new(progress: &'a dyn Progress) -> Self {
        Meter { progress, left: AtomicU64::new(0) }
    }

    pub fn begin(&self, phase: &str, total: f64) {
        self.left.store(total as u64, Relaxed);
        self.progress.begin(phase, Some(total as u64));
    }

    /// Reports work done, and fails if the rest is no longer wanted.
    pub fn step(&self, vectors: usize) -> Result<()> {
        self.advance(vectors);
        self.progress.step(0)
    }

    pub fn advance(&self, vectors: usize) {
        let take = |left: u64| Some(left.saturating_sub(vectors as u64));
        let left = self.left.try_update(Relaxed, Relaxed, take).unwrap_or(0);
        self.progress.advance(left.min(vectors as u64));
    }
}
