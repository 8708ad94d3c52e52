//! The nodes of a certificate, as `docs/proof-format.md` has them.
//!
//! The search keeps no proof, only answers. A writer follows those from the root, and searches
//! again for the small ones that were dropped.

pub mod positions;
pub mod zones;

use std::io;

use crate::Stop;
use crate::games::Estimate;
use crate::search::meter::Spent;

/// The guess that makes a search look all children up before it tries one.
const COSTLY: Estimate = Estimate { logit: 0.0, cost: f32::MAX };

impl From<Spent> for Stop {
    fn from(_: Spent) -> Stop {
        Stop::Interrupted
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Io(error)
    }
}
