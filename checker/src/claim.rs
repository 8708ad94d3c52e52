//! What a proof asserts of one side.

use std::fmt;

use crate::fault::{Result, excerpt};
use crate::game::rules::Outcome;
use crate::game::{Side, Winner};

#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub prover: Side,
    /// Otherwise it only holds, which is not to lose.
    pub wins: bool,
}

impl Claim {
    /// The claims that prove a value for the side to move, in their order in the file.
    pub fn needed_for(value: &str, to_move: Side) -> Result<Vec<Claim>> {
        match value {
            "win" => Ok(vec![Claim { prover: to_move, wins: true }]),
            "loss" => Ok(vec![Claim { prover: !to_move, wins: true }]),
            "draw" => Ok(Side::BOTH.map(|prover| Claim { prover, wins: false }).into()),
            _ => Err(format!("the value is win, draw or loss, unlike {}", excerpt(value)).into()),
        }
    }

    pub fn is_met_by(self, winner: Winner) -> bool {
        winner.map_or(!self.wins, |winner| winner == self.prover)
    }

    /// Whether an outcome meets the claim in any position. One by score may not.
    pub fn is_good(self, outcome: Outcome) -> bool {
        match outcome {
            Outcome::Wins(side) => self.is_met_by(Some(side)),
            Outcome::Draw => self.is_met_by(None),
            Outcome::Score => false,
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "claim {} {}", self.prover, if self.wins { "wins" } else { "holds" })
    }
}
