//! What ends a search early.

use std::time::{Duration, Instant};

use crate::{Error, Progress};

/// Why a search has no answer.
#[derive(Debug)]
pub(super) enum Stop {
    OutOfTime,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

pub(super) struct Limits<'a> {
    deadline: Option<Instant>,
    pub progress: &'a dyn Progress,
}

impl<'a> Limits<'a> {
    /// Limits whose clock starts now.
    pub fn new(time: Option<Duration>, progress: &'a dyn Progress) -> Self {
        Limits { deadline: time.and_then(|time| Instant::now().checked_add(time)), progress }
    }

    /// Whether the search has a time limit.
    pub fn is_timed(&self) -> bool {
        self.deadline.is_some()
    }

    pub fn is_late(&self, now: Instant) -> bool {
        self.deadline.is_some_and(|deadline| now >= deadline)
    }

    /// Fails if the search must stop.
    pub fn check(&self) -> Result<(), Stop> {
        if self.progress.cancelled() {
            Err(Error::Cancelled.into())
        } else if self.is_timed() && self.is_late(Instant::now()) {
            Err(Stop::OutOfTime)
        } else {
            Ok(())
        }
    }
}
