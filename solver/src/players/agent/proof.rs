//! The player `proof:FILE`.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use kalmar_bitboards::{Move, Position, Side};

use super::Agent;
use crate::players::{Player, Thinker};
use crate::prove::Strategy;
use crate::util::progress::{Progress, Silent};
use crate::{Error, Result};

/// How long it tries to prove a move in a game that did not begin within its certificate.
const TIME_OFF_COURSE: Duration = Duration::from_secs(2);
/// Who moves where nothing is proved.
const UNDERSTUDY: Player = Player::Engine(2000);

/// Follows a [`Strategy`], and so never does worse than the value of its certificate.
/// For the side that loses, and wherever else it can prove no move, it plays as `engine:2000`.
pub struct ProofPlayer<'a> {
    strategy: Strategy<'a>,
    /// Whether the game began where the certificate makes good its claim for each side.
    is_on_course: [AtomicBool; 2],
}

impl<'a> ProofPlayer<'a> {
    /// The player of a strategy, for games with the rules of its certificate.
    pub fn new(strategy: Strategy<'a>) -> Self {
        ProofPlayer { strategy, is_on_course: Default::default() }
    }

    /// Its strategy.
    pub fn strategy(&self) -> &Strategy<'a> {
        &self.strategy
    }

    /// Its move in an unfinished position, with this much time for what the certificate leaves out.
    pub(crate) fn move_in(
        &self,
        position: &Position,
        time: Option<Duration>,
        progress: &dyn Progress,
    ) -> Result<Move> {
        let progress = &Silent(progress);
        let has_claim = self.strategy.certificate().claim(position.side()).is_some();
        let proved = has_claim.then(|| self.strategy.choose(position, time, progress));
        let chosen = match proved.transpose()?.flatten() {
            None => Thinker::new(UNDERSTUDY).progress(progress).choose(position, 0)?,
            proved => proved,
        };
        chosen.ok_or_else(|| Error::Input(format!("the game is over in '{position}'")))
    }
}

impl Agent for ProofPlayer<'_> {
    fn begin_game(&self, origin: &Position, _: &dyn Progress) -> Result<()> {
        for side in Side::BOTH {
            self.is_on_course[side].store(self.strategy.covers(side, origin)?, Relaxed);
        }
        Ok(())
    }

    fn choose(&self, origin: &Position, played: &[Move], progress: &dyn Progress) -> Result<Move> {
        let position = played.last().map_or(origin, |last| &last.to);
        let is_on_course = self.is_on_course[position.side()].load(Relaxed);
        self.move_in(position, (!is_on_course).then_some(TIME_OFF_COURSE), progress)
    }
}

impl fmt::Display for ProofPlayer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "proof:{}", self.strategy.certificate().path().display())
    }
}
