//! How long work reports on itself, and is told to stop.

use crate::{Error, Result};

/// A listener to long work. Any thread may call it. `()` ignores every call.
pub trait Progress: Sync {
    /// A new phase begins, of about `total` units of work if that is known.
    fn begin(&self, _phase: &str, _total: Option<u64>) {}

    /// More units of the current phase are done.
    fn advance(&self, _units: u64) {}

    /// Something happened that a user should know, such as a solve being resumed.
    fn note(&self, _message: &str) {}

    /// Whether the work should stop, with [`Error::Cancelled`].
    fn cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

impl dyn Progress + '_ {
    /// Reports work done, and fails if the rest is no longer wanted.
    pub(crate) fn step(&self, units: u64) -> Result<()> {
        self.advance(units);
        if self.cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// A listener for a subtask, which passes on cancellation and reports nothing.
pub(crate) struct Silent<'a>(pub &'a dyn Progress);

impl Progress for Silent<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}
