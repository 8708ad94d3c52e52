//! Kalmar's prover for rules files. The `kalmar` crate is the way to use it.

use std::io::{self, Read, Write};

use kalmar_language::internal::Compiled;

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
    /// The system has refused memory, or a write.
    Io(io::Error),
}

/// What has been proved of a position.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The lead of the side to move, or just its sign.
    pub lead: i32,
    /// The position after a move that keeps it, unless the game is over.
    pub best: Option<String>,
}

/// Proves positions of one game, on the threads of the current rayon pool. Positions are in the
/// notation of the rules file.
pub struct Prover {}

impl Prover {
    /// `None` unless the rules are finite, and of a kind that it has knowledge of.
    pub fn new(_compiled: &Compiled, _memory: usize) -> Option<Prover> {
        None
    }

    /// Whether it can prove this position. Its knowledge rules out some that play never reaches.
    pub fn accepts(&self, _position: &str) -> bool {
        unimplemented!()
    }

    /// The value: a lead of 1 for a win, 0 for a draw and -1 for a loss.
    pub fn value(&mut self, _position: &str, _monitor: &dyn Monitor) -> Result<Answer, Stop> {
        unimplemented!()
    }

    /// Whether [`Prover::margin`] can be asked: every game ends by its score.
    pub fn has_margin(&self) -> bool {
        unimplemented!()
    }

    /// The lead at the end with perfect play, `komi` and `bonus` included.
    pub fn margin(&mut self, _position: &str, _monitor: &dyn Monitor) -> Result<Answer, Stop> {
        unimplemented!()
    }

    /// The `symmetries` of the header of its certificates.
    pub fn symmetries(&self) -> Vec<Vec<usize>> {
        unimplemented!()
    }

    /// Writes the nodes of a true claim, and counts them.
    pub fn certify(
        &mut self,
        _position: &str,
        _claim: Claim,
        _out: &mut (dyn Write + Send),
        _monitor: &dyn Monitor,
    ) -> Result<u64, Stop> {
        unimplemented!()
    }

    /// Writes what has been costly to prove and to learn. It takes well under a second.
    pub fn save(&self, _out: &mut dyn Write) -> io::Result<()> {
        unimplemented!()
    }

    /// Takes in what a prover of the same rules and the same release has saved.
    pub fn load(&mut self, _saved: &mut dyn Read) -> io::Result<()> {
        unimplemented!()
    }
}

/// A claim of a certificate.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    /// Whether it is for the side to move.
    pub is_for_mover: bool,
    /// Whether that side wins, or only holds.
    pub wins: bool,
}
