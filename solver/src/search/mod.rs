//! Forward search: bounds on the score of one position, with no table of the whole game.
//!
//! Null-window [`alphabeta`] answers whether a side can force a win within some number of plies.
//! Iterative [`deepening`] picks those questions, and the table of [`transpositions`] keeps the
//! answers. No answer depends on the path to a position, so cycles cannot spoil them (there is no
//! graph history interaction).
//!
//! Endless play is proved only by retrograde analysis of the whole [`graph`], which the [`narrower`]
//! gives a share of the time. Both stop where one of the solved [`tables`] knows the answer.

mod alphabeta;
mod bounds;
mod deepening;
mod graph;
mod limits;
mod narrower;
mod perft;
mod tables;
mod transpositions;

pub(crate) use bounds::{Bounds, Target, verdict};
use kalmar_bitboards::Position;
pub(crate) use limits::{Limits, Stop};
pub(crate) use narrower::{Goal, Narrower, SavedEntry};
pub use perft::perft;
#[cfg(feature = "cli")]
pub(crate) use perft::perft_within;

use crate::{Error, Result};

/// Refuses a position that has no value, because play would have ended before both sides won.
pub(crate) fn check_possible(position: &Position) -> Result<()> {
    if position.is_contradictory() {
        return Err(Error::Input(format!(
            "'{position}' cannot arise in play: both sides have won"
        )));
    }
    Ok(())
}
