//! Depth-limited search for a forced win: null-window alpha-beta with a transposition table.

use std::cmp::Reverse;

use kalmar_bitboards::internal::{Candidate, Expanded, Walk};
use kalmar_bitboards::{Outcome, Score, Side};
use rustc_hash::FxHashMap;

use crate::util::memory::Bytes;
use crate::util::pace::Pace;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// The search is recursive, and must fit a thread's stack.
const MAX_DEPTH: u32 = 1000;
/// A shallower search is quicker to repeat than to cache.
const MIN_CACHED_DEPTH: u32 = 2;
const MAX_CACHE_ENTRIES: u64 = 200_000;
/// What an entry takes at worst, while the map moves to one of twice the size.
const ENTRY_BYTES: u64 = 170;

/// Whether a side can force a win within some number of plies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Forced {
    /// Not at any depth.
    Never,
    NotYet,
    Yes,
}

pub(crate) struct WinSearch<'a> {
    progress: &'a dyn Progress,
    pace: Pace,
    nodes_left: usize,
    uses_advice: bool,
    /// Each answer with the depth that was asked, which makes it independent of the path.
    cache: FxHashMap<(u128, Side), (Forced, u32)>,
    cache_capacity: usize,
    /// With advice, the open moves of every position on the current path.
    stack: Vec<Candidate>,
}

impl<'a> WinSearch<'a> {
    pub fn new(progress: &'a dyn Progress) -> Self {
        WinSearch {
            progress,
            pace: Pace::default(),
            nodes_left: usize::MAX,
            uses_advice: false,
            cache: FxHashMap::default(),
            cache_capacity: 0,
            stack: Vec::new(),
        }
    }

    /// Gives it a transposition table of up to this size.
    pub fn cache(self, memory: Bytes) -> Self {
        let entries = (memory.0 / ENTRY_BYTES).min(MAX_CACHE_ENTRIES);
        WinSearch { cache_capacity: entries as usize, ..self }
    }

    /// Prunes and orders moves by [`Walk::survey`]. That saves nodes, but in a game with no advice
    /// it makes each several times slower.
    pub fn with_advice(self) -> Self {
        WinSearch { uses_advice: true, ..self }
    }

    /// Makes it fail with [`Error::Cancelled`] once it has visited this many nodes in all.
    pub fn max_nodes(self, nodes: usize) -> Self {
        WinSearch { nodes_left: nodes, ..self }
    }

    /// Whether `side` can force a win within `plies` of the walk's position.
    pub fn wins(&mut self, walk: &mut dyn Walk, side: Side, plies: u32) -> Result<bool> {
        Ok(self.search(walk, side, plies)? == Forced::Yes)
    }

    /// Whether `side` can force a win within `plies` after the move with this index.
    pub fn wins_after(
        &mut self,
        walk: &mut dyn Walk,
        index: usize,
        side: Side,
        plies: u32,
    ) -> Result<bool> {
        Ok(self.search_move(walk, index, side, plies)? == Forced::Yes)
    }

    /// The sorted indices of the quickest wins within `depth` plies, or else of the moves that do
    /// not lose within it, or else of the slowest losses. It works by iterative deepening.
    pub fn best_moves(
        &mut self,
        walk: &mut dyn Walk,
        moves: usize,
        depth: u32,
    ) -> Result<Vec<usize>> {
        let mover = walk.side();
        let mut best: Vec<usize> = (0..moves).collect();
        for plies in 0..depth {
            if plies == MAX_DEPTH {
                let cause = format!("looking over {MAX_DEPTH} plies ahead needs the game's table");
                return Err(Error::Input(cause));
            }
            let mut is_undecided = false;
            let mut partition = |winner| -> Result<(Vec<usize>, Vec<usize>)> {
                let mut won = Vec::new();
                let mut others = Vec::new();
                for &index in &best {
                    let forced = self.search_move(walk, index, winner, plies)?;
                    is_undecided |= forced == Forced::NotYet;
                    if forced == Forced::Yes { &mut won } else { &mut others }.push(index);
                }
                Ok((won, others))
            };
            let (winning, _) = partition(mover)?;
            if !winning.is_empty() {
                return Ok(winning);
            }
            let (_, safe) = partition(!mover)?;
            if safe.is_empty() {
                break;
            }
            best = safe;
            if best.len() == 1 || !is_undecided {
                break;
            }
        }
        Ok(best)
    }

    fn search_move(
        &mut self,
        walk: &mut dyn Walk,
        index: usize,
        side: Side,
        plies: u32,
    ) -> Result<Forced> {
        walk.enter(index);
        let forced = match plies >= MIN_CACHED_DEPTH && self.cache_capacity > 0 {
            true => self.search_cached(walk, side, plies),
            false => self.search(walk, side, plies),
        };
        walk.leave();
        forced
    }

    fn search_cached(&mut self, walk: &mut dyn Walk, side: Side, plies: u32) -> Result<Forced> {
        let key = (walk.fingerprint(), side);
        match self.cache.get(&key) {
            Some(&(Forced::Never, _)) => return Ok(Forced::Never),
            Some(&(Forced::NotYet, depth)) if depth >= plies => return Ok(Forced::NotYet),
            Some(&(Forced::Yes, depth)) if depth <= plies => return Ok(Forced::Yes),
            _ => {}
        }
        let forced = self.search(walk, side, plies)?;
        if self.cache.len() >= self.cache_capacity {
            self.cache.clear();
        }
        self.cache.insert(key, (forced, plies));
        Ok(forced)
    }

    fn search(&mut self, walk: &mut dyn Walk, side: Side, plies: u32) -> Result<Forced> {
        let Some(nodes_left) = self.nodes_left.checked_sub(1) else { return Err(Error::Cancelled) };
        self.nodes_left = nodes_left;
        if self.pace.step().is_some() {
            self.progress.step(0)?;
        }
        let attacks = walk.side() == side;
        let first = self.stack.len();
        let (mut forced, moves) = if self.uses_advice {
            (self.survey(walk, attacks, plies)?, self.stack.len() - first)
        } else {
            match walk.expand()? {
                Expanded::Ended(outcome) if outcome == Outcome::Won(side) => {
                    return Ok(Forced::Yes);
                }
                Expanded::Ended(_) => return Ok(Forced::Never),
                Expanded::Moves(_) if plies == 0 => return Ok(Forced::NotYet),
                Expanded::Moves(moves) => {
                    (if attacks { Forced::Never } else { Forced::Yes }, moves)
                }
            }
        };
        // The attacker needs one move that wins in time, and the defender one that does not lose.
        for at in 0..moves {
            let index = self.stack.get(first + at).map_or(at, |it| it.played as usize);
            let child = self.search_move(walk, index, side, plies - 1)?;
            forced = if attacks { forced.max(child) } else { forced.min(child) };
            if attacks == (forced == Forced::Yes) {
                break;
            }
        }
        self.stack.truncate(first);
        Ok(forced)
    }

    /// Pushes the moves that need a search, best first, and returns the result of the others.
    fn survey(&mut self, walk: &mut dyn Walk, attacks: bool, plies: u32) -> Result<Forced> {
        let first = self.stack.len();
        let target = if attacks { Score::win(plies) } else { Score::loss(plies + 1) };
        let reaches_target = walk.survey(target, false, &mut self.stack)? >= target;
        self.stack[first..].sort_by_key(|candidate| Reverse(candidate.ordering_score));
        Ok(if reaches_target == attacks { Forced::Yes } else { Forced::NotYet })
    }
}
