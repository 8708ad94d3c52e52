//! Counting positions, and stopping a search.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::monitor::{Monitor, Stop};

/// How many positions a thread visits between two looks at the clock and the other threads.
const POLL: u64 = 512;

/// A search has used up its positions, or has been called off.
#[derive(Clone, Copy, Debug)]
pub struct Spent;

pub struct Meter<'a> {
    monitor: &'a dyn Monitor,
    /// Set when all threads are to stop.
    halt: &'a AtomicBool,
    pub visited: u64,
    pub limit: u64,
}

impl<'a> Meter<'a> {
    pub fn new(monitor: &'a dyn Monitor, halt: &'a AtomicBool) -> Self {
        Meter { monitor, halt, visited: 0, limit: u64::MAX }
    }

    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Spent> {
        self.visited += 1;
        let is_halted = self.visited.is_multiple_of(POLL) && self.poll();
        if is_halted || self.visited > self.limit { Err(Spent) } else { Ok(()) }
    }

    /// Reports progress, and tells whether to stop.
    #[cold]
    fn poll(&mut self) -> bool {
        self.monitor.advance(POLL);
        self.is_halted()
    }

    pub fn is_halted(&self) -> bool {
        if self.monitor.should_stop() {
            self.halt.store(true, Relaxed);
        }
        self.halt.load(Relaxed)
    }

    /// The binary logarithm of the positions since a count was taken.
    #[inline(always)]
    pub fn work_since(&self, visited: u64) -> u32 {
        (self.visited - visited + 1).ilog2()
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.monitor.advance(self.visited % POLL);
    }
}

impl From<Spent> for Stop {
    fn from(_: Spent) -> Stop {
        Stop::Interrupted
    }
}
