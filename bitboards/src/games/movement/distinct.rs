//! In the games of movement, turns with the same result are one move.

use std::hash::Hash;

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;

/// Wraps the callback of [`Game::moves`](crate::Game::moves) so that only the first turn to reach
/// a position gets through, and so gives the move its name.
pub(super) fn distinct<M, P: Copy + Eq + Hash>(mut each: impl FnMut(M, P)) -> impl FnMut(M, P) {
    let mut seen = SmallSet::new();
    move |played, child| {
        if seen.insert(child) {
            each(played, child);
        }
    }
}

/// A set that allocates nothing while it is small.
pub(super) struct SmallSet<T> {
    few: ArrayVec<T, 24>,
    many: FxHashSet<T>,
}

impl<T: Eq + Hash> SmallSet<T> {
    pub fn new() -> Self {
        SmallSet { few: ArrayVec::new(), many: FxHashSet::default() }
    }

    /// Adds an item, and tells whether it is new.
    pub fn insert(&mut self, item: T) -> bool {
        if self.few.is_full() {
            self.many.reserve(8 * self.few.len());
            self.many.extend(self.few.drain(..));
        }
        if !self.many.is_empty() {
            return self.many.insert(item);
        }
        let is_new = !self.few.contains(&item);
        self.few.extend(is_new.then_some(item));
        is_new
    }
}
