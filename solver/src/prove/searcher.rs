//! The depth of a position and its best line, once the portfolio has proved its value.

use std::time::Duration;

use kalmar_bitboards::{Move, Position, Rules};

use super::line;
use super::portfolio::{Portfolio, Purpose, Setup};
use crate::Result;
use crate::search::{Bounds, Limits, Stop, verdict};
use crate::table::{Table, Value, Verdict};
use crate::util::memory::Bytes;
use crate::util::progress::Progress;

/// Proves the values and depths of positions by searching forwards, on the threads of the current rayon pool.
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
    setup: Setup<'a>,
    time: Option<Duration>,
    line: bool,
    progress: &'a dyn Progress,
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
    pub const MIN_MEMORY: Bytes = Setup::MIN_MEMORY;

    /// A searcher with no time limit, which also finds the best line.
    pub fn new(rules: &Rules) -> Self {
        Searcher { setup: Setup::new(rules, Purpose::Depth), time: None, line: true, progress: &() }
    }

    /// Stays within this much memory. It takes only as much as its searches turn out to need.
    pub fn memory(self, memory: Bytes) -> Self {
        Searcher { setup: self.setup.memory(memory), ..self }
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
        Searcher { setup: self.setup.tables(tables), ..self }
    }

    /// Searches a position of the searcher's game.
    ///
    /// # Errors
    /// If the position or a table is not of this game, if both sides have won where the rules do
    /// not allow that, if the rules go past a limit, if the search is cancelled, or if it does not
    /// fit in memory: as when no win is found and too many positions can follow to prove a draw.
    pub fn search(&mut self, position: &Position) -> Result<Finding> {
        let position = self.setup.adopt(position)?;
        let mut limits = Limits::new(self.time, self.progress);
        let wants_line = self.line;
        let portfolio = self.setup.begin(&position)?;
        let legal = moves_to_guess_from(&position, &mut limits)?;
        let mut known = Bounds::without_search(&position);
        let mut line = Vec::new();
        let mut ended = settle(portfolio, &position, &mut known, &limits);
        if wants_line && ended.is_ok() {
            ended = line::follow(portfolio, position.clone(), known.lower, &mut line, &limits);
        }
        let best = match ended {
            Ok(()) => None,
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::OutOfTime) if line.is_empty() => line::guess(portfolio, &position, legal)?,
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
            visited: portfolio.visited(),
        })
    }

    /// The moves that share the first rank, by name, or just a guess if the time runs out.
    ///
    /// # Errors
    /// As [`Searcher::search`].
    pub fn best_moves(&mut self, position: &Position) -> Result<Vec<Move>> {
        let position = self.setup.adopt(position)?;
        let mut limits = Limits::new(self.time, self.progress);
        let portfolio = self.setup.begin(&position)?;
        let legal = moves_to_guess_from(&position, &mut limits)?;
        let mut known = Bounds::without_search(&position);
        let narrowed = settle(portfolio, &position, &mut known, &limits);
        match narrowed.and_then(|()| line::best(portfolio, &position, known.lower, &limits)) {
            Ok(best) => Ok(best),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::OutOfTime) => Ok(Vec::from_iter(line::guess(portfolio, &position, legal)?)),
        }
    }
}

/// Narrows what is `known` of a position until that is exact: first the value, and then the depth.
pub(super) fn settle(
    portfolio: &mut Portfolio,
    position: &Position,
    known: &mut Bounds,
    limits: &Limits,
) -> Result<(), Stop> {
    portfolio.value_from(position, known, limits)?;
    // This is the move to guess if the time does not suffice for the depth.
    portfolio.derived_best(position, limits)?;
    portfolio.narrow(position, known, None, |_| false, limits)
}

/// Naming the moves of a wide game takes long, so it is done while there is still time. The guess
/// takes about as long again.
fn moves_to_guess_from(position: &Position, limits: &mut Limits) -> Result<Vec<Move>> {
    match limits.deadline.is_set() {
        true => Ok(limits.deadline.reserve_twice(|| position.try_moves())?),
        false => Ok(Vec::new()),
    }
}
