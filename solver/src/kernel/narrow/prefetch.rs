//! Fetching the next pull's source while this one is worked on.
//!
//! A cube of up to 16 axes has only a few tiles, so fetching the next tile hides little of the
//! wait for memory. Fetching all of a slab's sources at once hides none, as a core can wait for
//! only some twenty lines at a time. So they are asked for a few at a time, between the shuffles.

use std::collections::VecDeque;

use crate::kernel::Vector;
use crate::util::prefetch::prefetch_address;

/// A longer source is not fetched ahead, as it would not stay in the second-level cache.
const MAX_VECTORS: usize = 2048;
/// The most that are fetched at once, when a pull finds that its own have not been.
const BURST: usize = 256;
/// Sources whose pulls never come are forgotten.
const MAX_SOURCES: usize = 1024;

/// The addresses of some evenly spaced vectors. Nothing is ever read through them.
#[derive(Clone, Copy, Default)]
pub struct Stream {
    start: usize,
    /// The first that has not been asked for.
    next: usize,
    end: usize,
    step: usize,
}

impl Stream {
    /// Starts to fetch the next four, unless none is left.
    #[inline(always)]
    pub fn fetch(&mut self) {
        if self.next < self.end {
            for _ in 0..4 {
                prefetch_address(std::ptr::without_provenance(self.next));
                self.next = self.next.wrapping_add(self.step);
            }
        }
    }
}

/// The sources that pulls are about to read, in order. A wrong one costs only time.
#[derive(Default)]
pub struct Prefetcher {
    /// The source that is being fetched, and the sources after it.
    pub first: Stream,
    later: VecDeque<Stream>,
    /// Where the last pull's source starts. Several pulls in a row may share one.
    current: usize,
}

impl Prefetcher {
    #[inline]
    pub fn push(&mut self, vectors: &[Vector], step: usize) {
        if vectors.len() > MAX_VECTORS * step {
            return;
        }
        if self.later.len() == MAX_SOURCES {
            self.later.clear();
        }
        let addresses = vectors.as_ptr_range();
        let start = addresses.start.addr();
        let step = step * size_of::<Vector>();
        self.later.push_back(Stream { start, next: start, end: addresses.end.addr(), step });
    }

    /// If `source` was expected, fetches what is left of it, and moves on to the one after it.
    #[inline(always)]
    pub fn begin(&mut self, source: &[Vector]) {
        let start = source.as_ptr().addr();
        if std::mem::replace(&mut self.current, start) == start {
            return;
        }
        let is_source = |stream: &Stream| stream.start == start;
        if !is_source(&self.first) {
            let Some(at) = self.later.iter().position(is_source) else { return };
            self.first = self.later[at];
            self.later.drain(..=at);
        }
        let mut rest = self.first;
        rest.end = rest.end.min(rest.next.saturating_add(BURST * rest.step));
        while rest.next < rest.end {
            rest.fetch();
        }
        while is_source(&self.first) {
            self.first = self.later.pop_front().unwrap_or_default();
        }
    }
}
