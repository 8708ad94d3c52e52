//! What the two kinds of block have in common.

use kalmar_bitboards::internal::Key;

use super::Table;
use crate::table::Verdict;

/// Where a position's entry is. Blocks are sorted by the tier and place of their first entries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Address {
    pub tier: u32,
    pub place: u128,
    /// Which of the classes that share the entry it is.
    pub view: usize,
}

/// Symmetry classes: one position of each, by its key, and its verdict.
#[derive(Clone, Debug, Default)]
pub(crate) struct Classes {
    pub keys: Vec<Key>,
    pub verdicts: Vec<Verdict>,
}

impl Classes {
    pub fn extend(&mut self, other: Classes) {
        self.keys.extend(other.keys);
        self.verdicts.extend(other.verdicts);
    }
}

/// A decoded block.
pub(super) trait Block: Send + Sync {
    /// About how much memory it takes.
    fn bytes(&self) -> usize;

    /// The verdict at an address, unless the position is absent or known to be unreachable.
    fn get(&self, address: Address) -> Option<Verdict>;

    /// Appends the classes that a range of its entries stand for. Over the whole table, each
    /// class comes once.
    fn classes(&self, table: &Table, entries: std::ops::Range<u32>, out: &mut Classes);
}
