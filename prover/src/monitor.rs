//! How a proof reports on itself, and why it may stop.

use std::io;

/// A listener to a proof. Any thread may call it.
pub trait Monitor: Sync {
    /// So many more positions have been visited. It is called every millisecond or so.
    fn advance(&self, visited: u64);

    /// Whether to give up. What has been proved is kept, so the same question goes on from there.
    fn should_stop(&self) -> bool;
}

/// Why there is no answer.
#[derive(Debug)]
pub enum Stop {
    /// The [`Monitor`] asked for it.
    Interrupted,
    /// The method has given up on the position, and no longer accepts it.
    Abandoned,
    /// A proof or its certificate does not fit in the memory budget.
    TooLarge,
    /// The system has refused memory, or a write.
    Io(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Io(error)
    }
}
