//! Forward search: the value and depth of one position, with no table of the whole game.
//!
//! Null-window [`alphabeta`] answers whether a side can force a win within some number of plies.
//! Iterative [`deepening`] picks those questions, and the table of [`transpositions`] keeps the
//! answers. No answer depends on the path to a position, so cycles cannot spoil them (there is no
//! graph history interaction).
//!
//! Endless play is proved only by retrograde analysis of the whole [`graph`], which the [`prover`]
//! gives a share of the time. Both stop where one of the solved [`tables`] knows the answer.

mod alphabeta;
mod bounds;
mod deepening;
mod graph;
mod limits;
mod moves;
mod perft;
mod prover;
mod tables;
mod transpositions;

use std::time::Duration;

use bounds::{Bounds, verdict};
use kalmar_bitboards::{Move, Position, Rules};
use limits::{Limits, Stop};
pub use perft::perft;
#[cfg(feature = "cli")]
pub(crate) use perft::perft_within;
use prover::Prover;
use tables::Tables;

use crate::table::{Table, Value, Verdict};
use crate::util::memory::{Bytes, available_memory, check_room_for_moves};
use crate::util::progress::Progress;
use crate::{Error, Result};

/// Proves the values of positions by searching forwards, on the threads of the current rayon pool.
/// It remembers what it has proved, so use one for many positions of a game.
///
/// ```
/// use kalmar::{Searcher, Verdict};
///
/// let rules = kalmar::game("connect-four")?;
/// let finding = Searcher::new(&rules).search(&rules.start().play("4455")?)?;
/// assert_eq!(finding.verdict, Some(Verdict::win(3)));
/// assert_eq!(finding.line[0].name, "3");
/// # Ok::<(), kalmar::Error>(())
/// ```
#[must_use]
pub struct Searcher<'a> {
    rules: Rules,
    memory: Option<Bytes>,
    time: Option<Duration>,
    line: bool,
    progress: &'a dyn Progress,
    tables: &'a [Table],
    prover: Option<Prover<'a>>,
}

/// What a search has proved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The value and depth for the side to move. `None` if the time ran out first.
    pub verdict: Option<Verdict>,
    /// The value alone, which may be proved in time even if the depth is not.
    pub value: Option<Value>,
    /// No side can force a win within this many plies. `None` for a draw or a finished game.
    pub no_win_within: Option<u32>,
    /// The first-ranked moves, best and then by name, up to the end or the first repetition.
    pub line: Vec<Move>,
    /// Whether the time ran out. If there is a verdict, it is the line that was cut short.
    pub out_of_time: bool,
    /// If the time ran out, the move that looks best by what has been proved.
    pub best: Option<Move>,
    /// How many positions were visited.
    pub visited: u64,
}

impl<'a> Searcher<'a> {
    /// The least memory that a search works with. A smaller budget is raised to this.
    pub const MIN_MEMORY: Bytes = Bytes(64 << 10);

    /// A searcher with no time limit, which also finds the best line.
    pub fn new(rules: &Rules) -> Self {
        let rules = rules.clone();
        Searcher {
            rules,
            memory: None,
            time: None,
            line: true,
            progress: &(),
            tables: &[],
            prover: None,
        }
    }

    /// Stays within this much memory. It takes only as much as its searches turn out to need.
    pub fn memory(self, memory: Bytes) -> Self {
        Searcher { memory: Some(memory.max(Self::MIN_MEMORY)), prover: None, ..self }
    }

    /// Gives each search this long, or with `None` as long as it takes.
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Searcher { time: time.into(), ..self }
    }

    /// Whether to find the best line, which can take longer than the verdict.
    pub fn line(self, line: bool) -> Self {
        Searcher { line, ..self }
    }

    /// Reports to this listener.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Searcher { progress, ..self }
    }

    /// Probes these tables where it can: one of the whole game, or of its endgames.
    pub fn tables(self, tables: &'a [Table]) -> Self {
        Searcher { tables, prover: None, ..self }
    }

    /// Searches a position of the searcher's game.
    ///
    /// # Errors
    /// If the position or a table is not of this game, if both sides have won where the rules do
    /// not allow that, if the rules go past a limit, if the search is cancelled, or if it does not
    /// fit in memory: as when no win is found and too many positions can follow to prove a draw.
    pub fn search(&mut self, position: &Position) -> Result<Finding> {
        let position = self.adopt(position)?;
        let mut limits = Limits::new(self.time, self.progress);
        let wants_line = self.line;
        let prover = self.prover(&position)?;
        let legal = moves_to_guess_from(&position, &mut limits)?;
        let mut known = Bounds::without_search(&position);
        let mut line = Vec::new();
        let mut ended = prover.narrow(&position, &mut known, None, |_| false, &limits);
        if wants_line && ended.is_ok() {
            ended = moves::follow(prover, position.clone(), known.lower, &mut line, &limits);
        }
        let best = match ended {
            Ok(()) => None,
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::OutOfTime) if line.is_empty() => moves::guess(prover, &position, legal)?,
            Err(Stop::OutOfTime) => line.first().cloned(),
        };
        let soonest_win = known.soonest_wins().into_iter().flatten().min();
        Ok(Finding {
            verdict: known.is_exact().then(|| verdict(known.lower)),
            value: known.value(),
            no_win_within: soonest_win.and_then(|plies| plies.checked_sub(1)),
            line,
            out_of_time: best.is_some(),
            best,
            visited: prover.visited,
        })
    }

    /// The moves that share the first rank, by name, or just a guess if the time runs out.
    ///
    /// # Errors
    /// As [`Searcher::search`].
    pub fn best_moves(&mut self, position: &Position) -> Result<Vec<Move>> {
        let position = self.adopt(position)?;
        let mut limits = Limits::new(self.time, self.progress);
        let prover = self.prover(&position)?;
        let legal = moves_to_guess_from(&position, &mut limits)?;
        let mut known = Bounds::without_search(&position);
        let narrowed = prover.narrow(&position, &mut known, None, |_| false, &limits);
        match narrowed.and_then(|()| moves::best(prover, &position, known.lower, &limits)) {
            Ok(best) => Ok(best),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::OutOfTime) => Ok(Vec::from_iter(moves::guess(prover, &position, legal)?)),
        }
    }

    /// A position brings its own rules along, and other rules would poison what is remembered.
    fn adopt(&self, position: &Position) -> Result<Position> {
        let position = self.rules.parse(&position.to_string())?;
        check_possible(&position)?;
        Ok(position)
    }

    /// The prover, ready to search a position.
    fn prover(&mut self, position: &Position) -> Result<&mut Prover<'a>> {
        let memory = *self.memory.get_or_insert_with(available_memory);
        check_room_for_moves(position, memory)?;
        let prover = match &mut self.prover {
            Some(prover) => prover,
            none => none.insert(Prover::new(memory, Tables::new(&self.rules, self.tables)?)?),
        };
        prover.begin_search();
        Ok(prover)
    }
}

/// Naming the moves of a wide game takes long, so it is done while there is still time. The guess
/// takes about as long again.
fn moves_to_guess_from(position: &Position, limits: &mut Limits) -> Result<Vec<Move>> {
    match limits.deadline.is_set() {
        true => Ok(limits.deadline.reserve_twice(|| position.try_moves())?),
        false => Ok(Vec::new()),
    }
}

/// Refuses a position that has no value, because play would have ended before both sides won.
pub(crate) fn check_possible(position: &Position) -> Result<()> {
    if position.is_contradictory() {
        return Err(Error::Input(format!(
            "'{position}' cannot arise in play: both sides have won"
        )));
    }
    Ok(())
}
