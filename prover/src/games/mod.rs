//! What the search knows of a game. Each kind is recognised by the shape of its ground rules.
//!
//! | Kind | Moves | Knowledge |
//! |---|---|---|
//! | [`rewriting`] | Any simple rules | [`regions`], [`counting`] and [`pairing`] |
//! | [`gravity`] | A stone falls down a column, to make a line | Threats, dead stones and follow-up |
//! | [`custodial`] | A disc flips the rows that it traps | Its own search of the last moves |

mod attacks;
mod contacts;
mod counting;
pub mod custodial;
pub mod gravity;
mod lines;
mod liveness;
pub mod pairing;
pub mod regions;
pub mod rewriting;
mod values;

use crate::rules::Lead;
use crate::rules::position::Position;

/// A finite game. Every question is whether the side to move gets a lead of at least `need`.
/// An answer is a lower bound on its lead if it reaches `need`, and otherwise an upper bound.
pub trait Game: Send + Sync {
    /// Appends all children, or gives the lead if the game is over.
    fn moves(&self, position: &Position, out: &mut Vec<Child>) -> Option<Lead>;

    /// Appends the children that are worth trying, at least one, or gives an answer.
    fn candidates(&self, position: &Position, need: Lead, out: &mut Vec<Child>) -> Option<Lead>;

    /// The token of a lemma of the certificate that settles an unfinished position.
    fn lemma(&self, _position: &Position, _need: Lead) -> Option<char> {
        None
    }

    /// An answer, where the end is so near that a table and a network would only be in the way.
    fn endgame(&self, _position: &Position, _need: Lead) -> Option<Lead> {
        None
    }

    /// Describes a position to the network, or gives an answer that shows on the way.
    fn features(&self, position: &Position, need: Lead, out: &mut Features) -> Option<Lead>;

    /// How many planes [`Game::features`] fills.
    fn planes(&self) -> usize;

    /// What equivalent positions share.
    fn key(&self, position: &Position) -> Position;

    /// What gives the numbers in its keys their meaning, if they have any.
    fn regions(&self) -> Option<&regions::Regions> {
        None
    }

    /// Whether its knowledge holds from this position on.
    fn accepts(&self, _position: &Position) -> bool {
        true
    }

    /// Whether some game ends with no winner.
    fn has_draws(&self) -> bool;

    /// Whether leads are scores, and not just 1, 0 and -1.
    fn has_scores(&self) -> bool {
        false
    }
}

pub const MAX_PLANES: usize = 48;

/// The network's inputs, as bitboards.
pub type Features = [u64; MAX_PLANES];

#[derive(Clone, Copy)]
pub struct Child {
    pub position: Position,
    /// The move, for simple rules: 64 times the number of its stencil, plus its anchor.
    pub instance: u32,
    pub estimate: Estimate,
    /// Its place in the order of trial: the lowest is first.
    pub rank: u32,
}

impl Child {
    #[inline(always)]
    pub fn new(position: Position) -> Child {
        Child { position, instance: 0, estimate: Estimate::default(), rank: 0 }
    }
}

/// A guess at the answer to a question, and at the cost of proving it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// The log-odds that the side to move gets what it needs.
    pub logit: f32,
    /// The natural logarithm of the size of the proof.
    pub cost: f32,
}

impl Estimate {
    /// The estimate of a position about which nothing is known, and that is worth any care.
    pub const COSTLY: Estimate = Estimate { logit: 0.0, cost: f32::MAX };
}
