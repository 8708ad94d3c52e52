//! What the caller gives a check.

use crate::fault::{Result, ensure};
use crate::trees::Oracle;
use crate::trees::plain_game::PlainRules;

/// The resources of a check, and what it may trust. It runs on the current `rayon` pool.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// The most bytes for the index of the nodes.
    pub memory: u64,
    /// The rules, for a proof whose header has none.
    pub plain_rules: Option<&'a dyn PlainRules>,
    /// The winner of a position by the trusted tables: `Some(None)` for a draw, and `None` if they
    /// do not have it. Without this, `T` tokens are only counted.
    pub table: Option<Oracle<'a>>,
    /// Is told how many nodes are checked, which is 0 throughout the first pass. `false` cancels.
    pub progress: &'a (dyn Fn(u64) -> bool + Sync),
}

impl<'a> Settings<'a> {
    /// Settings with a memory limit in bytes, and nothing else.
    pub fn new(memory: u64) -> Self {
        Settings { memory, plain_rules: None, table: None, progress: &|_| true }
    }

    pub(super) fn required_rules(&self) -> Result<&'a dyn PlainRules> {
        let cause = "the game exists only in Rust, so `kalmar verify` must check this proof";
        self.plain_rules.ok_or_else(|| cause.into())
    }

    pub(super) fn report(&self, nodes: u64) -> Result<()> {
        ensure!((self.progress)(nodes), "the check was cancelled");
        Ok(())
    }
}
