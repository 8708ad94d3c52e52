//! Players from outside Kalmar.

mod process;
mod ugi;

use std::fmt::Display;

use kalmar_bitboards::{Move, Position};
#[cfg(all(unix, feature = "cli"))]
pub(crate) use process::kill_group;
pub use ugi::UgiEngine;
#[cfg(feature = "cli")]
pub(crate) use ugi::words;

use crate::Result;
use crate::util::progress::Progress;

/// A player that is not one of Kalmar's own, for [`Match::bot`](crate::analysis::odds::Match::bot). It is displayed
/// as its name, and is asked one thing at a time.
pub trait Bot: Display + Sync {
    /// A game is about to begin from this position.
    ///
    /// # Errors
    /// Whatever ends the match.
    fn begin_game(&self, _origin: &Position, _progress: &dyn Progress) -> Result<()> {
        Ok(())
    }

    /// Its move after those that were `played` from `origin`. The game is not over.
    ///
    /// # Errors
    /// Whatever ends the match.
    fn choose(&self, origin: &Position, played: &[Move], progress: &dyn Progress) -> Result<Move>;
}
