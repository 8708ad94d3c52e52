//! Looking a few plies ahead with no table.

use ahash::AHashMap;
use kalmar_bitboards::internal::Walk;
use kalmar_bitboards::{Outcome, Side};

use crate::util::memory::Bytes;
use crate::util::pace::Pace;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// The search is recursive, and must fit a thread's stack.
const DEEPEST: u32 = 1000;
/// Shallower searches are quicker done again than remembered.
const REMEMBERED_FROM: u32 = 2;
const MAX_REMEMBERED: u64 = 200_000;
/// What an answer takes at worst, while the map moves to one of twice the size.
const ANSWER_BYTES: u64 = 170;

/// Whether a side can force a win within some number of plies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Forced {
    Never,
    NotYet,
    Yes,
}

/// A search for forced wins. It remembers each answer with the plies that it was asked for, which
/// does not depend on the path to a position.
pub(super) struct Horizon<'a> {
    progress: &'a dyn Progress,
    known: AHashMap<(u128, Side), (Forced, u32)>,
    most_known: usize,
    pace: Pace,
}

impl<'a> Horizon<'a> {
    pub fn new(progress: &'a dyn Progress, memory: Bytes) -> Self {
        let most_known = (memory.0 / ANSWER_BYTES).min(MAX_REMEMBERED) as usize;
        Horizon { progress, known: AHashMap::new(), most_known, pace: Pace::default() }
    }

    /// Whether, after a move, `side` can force a win within so many more plies.
    pub fn wins_after(
        &mut self,
        walk: &mut dyn Walk,
        played: usize,
        side: Side,
        plies: u32,
    ) -> Result<bool> {
        Ok(self.after_move(walk, played, side, plies)? == Forced::Yes)
    }

    /// The quickest wins within `sight` plies, or else the moves that do not lose within it, or
    /// else the slowest losses, in rising order.
    pub fn best_moves(
        &mut self,
        walk: &mut dyn Walk,
        moves: usize,
        sight: u32,
    ) -> Result<Vec<usize>> {
        let mover = walk.side();
        let mut best: Vec<usize> = (0..moves).collect();
        for after in 0..sight {
            if after == DEEPEST {
                let cause = format!("looking over {DEEPEST} plies ahead needs the game's table");
                return Err(Error::Input(cause));
            }
            let mut open = false;
            let mut split = |winner| -> Result<(Vec<usize>, Vec<usize>)> {
                let mut won = Vec::new();
                let mut others = Vec::new();
                for &played in &best {
                    let forced = self.after_move(walk, played, winner, after)?;
                    open |= forced == Forced::NotYet;
                    if forced == Forced::Yes { &mut won } else { &mut others }.push(played);
                }
                Ok((won, others))
            };
            let (winning, _) = split(mover)?;
            if !winning.is_empty() {
                return Ok(winning);
            }
            let (_, safe) = split(!mover)?;
            if safe.is_empty() {
                break;
            }
            best = safe;
            if best.len() == 1 || !open {
                break;
            }
        }
        Ok(best)
    }

    fn after_move(
        &mut self,
        walk: &mut dyn Walk,
        played: usize,
        side: Side,
        plies: u32,
    ) -> Result<Forced> {
        walk.enter(played);
        let forced = self.win(walk, side, plies);
        walk.leave();
        forced
    }

    fn win(&mut self, walk: &mut dyn Walk, side: Side, plies: u32) -> Result<Forced> {
        if plies < REMEMBERED_FROM {
            return self.search(walk, side, plies);
        }
        let key = (walk.fingerprint(), side);
        match self.known.get(&key) {
            Some(&(Forced::Never, _)) => return Ok(Forced::Never),
            Some(&(Forced::NotYet, within)) if within >= plies => return Ok(Forced::NotYet),
            Some(&(Forced::Yes, within)) if within <= plies => return Ok(Forced::Yes),
            _ => {}
        }
        let forced = self.search(walk, side, plies)?;
        if self.known.len() >= self.most_known {
            self.known.clear();
        }
        self.known.insert(key, (forced, plies));
        Ok(forced)
    }

    fn search(&mut self, walk: &mut dyn Walk, side: Side, plies: u32) -> Result<Forced> {
        let moves = match walk.expand() {
            Err(outcome) if outcome == Outcome::Won(side) => return Ok(Forced::Yes),
            Err(_) => return Ok(Forced::Never),
            Ok(moves) => moves,
        };
        if self.pace.step().is_some() {
            self.progress.step(0)?;
        }
        if plies == 0 {
            return Ok(Forced::NotYet);
        }
        let attacks = walk.side() == side;
        let mut forced = if attacks { Forced::Never } else { Forced::Yes };
        for played in 0..moves {
            let child = self.after_move(walk, played, side, plies - 1)?;
            forced = if attacks { forced.max(child) } else { forced.min(child) };
            if attacks == (forced == Forced::Yes) {
                break;
            }
        }
        Ok(forced)
    }
}
