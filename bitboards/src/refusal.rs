//! Giving up in the middle of a game's rules.
//!
//! Move generation has no way to fail, which keeps it fast. But a rules file can ask for more turns
//! than any machine could list, and to leave some out would give wrong values. So such rules
//! unwind, without the message of a panic, to whoever started the work.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::Error;

/// Abandons the work in hand. [`catch_refusal`] gets the error.
pub fn refuse(error: Error) -> ! {
    resume_unwind(Box::new(error))
}

/// Runs `work`, and turns a rules file that goes past a limit in play into an error.
///
/// # Errors
/// If the rules have refused.
pub fn catch_refusal<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast() {
        Ok(error) => *error,
        Err(panic) => resume_unwind(panic),
    })
}
