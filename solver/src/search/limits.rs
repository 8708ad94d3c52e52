//! What ends a search early.

use std::time::Duration;

use kalmar_bitboards::LimitError;

use crate::Error;
use crate::util::deadline::Deadline;
use crate::util::progress::Progress;

/// Why a search has no answer.
#[derive(Debug)]
pub(crate) enum Stop {
    OutOfTime,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

impl From<LimitError> for Stop {
    fn from(limit: LimitError) -> Stop {
        Stop::Failed(limit.into())
    }
}

impl Stop {
    /// The result of some work, or `None` if the time ran out.
    pub fn in_time<T>(result: Result<T, Stop>) -> Result<Option<T>, Error> {
        match result {
            Ok(done) => Ok(Some(done)),
            Err(Stop::OutOfTime) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub deadline: Deadline,
    pub progress: &'a dyn Progress,
}

impl<'a> Limits<'a> {
    /// Limits whose clock starts now.
    pub fn new(time: Option<Duration>, progress: &'a dyn Progress) -> Self {
        Limits { deadline: Deadline::after(time), progress }
    }

    /// Fails if the search must stop.
    pub fn check(&self) -> Result<(), Stop> {
        if self.progress.cancelled() {
            Err(Error::Cancelled.into())
        } else if self.deadline.has_passed() {
            Err(Stop::OutOfTime)
        } else {
            Ok(())
        }
    }
}
