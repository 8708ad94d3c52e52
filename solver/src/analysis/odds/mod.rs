//! Who wins how often between two imperfect players.

mod bots;
mod elo;
mod exact;
mod network;
mod sampled;
mod tiles;
mod workload;

use std::fmt;
use std::time::Duration;

pub(crate) use exact::Flow;
use kalmar_bitboards::{Outcome, Position, Rules, Side, catch_refusal};
pub(crate) use network::FlowLimits;
pub(crate) use sampled::Allotment;
use serde::Serialize;
pub(crate) use workload::Workload;

use crate::games::plays_alike;
use crate::players::{Bot, Player, Tables};
use crate::table::Table;
use crate::util::deadline::Deadline;
use crate::util::memory::{Bytes, available_memory};
use crate::util::progress::Progress;
use crate::{Error, Result};

/// What takes seconds: the limits of exact odds when no method is named, and the moves that
/// sampled odds generate when no number of games is.
const QUICK_EXACT: FlowLimits = FlowLimits { moves: 20_000_000, steps: 3_000_000_000 };
const QUICK_SAMPLE: f64 = 1e9;

/// How a figure was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// From every case, with no error but rounding.
    Exact,
    /// From a seeded random sample.
    Sampled,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Exact => "exact",
            Method::Sampled => "sampled",
        })
    }
}

/// The chances of each result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Odds {
    /// That `x` wins.
    pub x: f64,
    /// That `o` wins.
    pub o: f64,
    /// That the game ends in a draw.
    pub draw: f64,
    /// That it has not ended within the limit of plies.
    pub unfinished: f64,
    /// The mean length of a game. An unfinished one counts as the limit.
    pub mean_plies: f64,
    /// The expected score of `x`: 1 for a win, and a half for a drawn or unfinished game.
    pub advantage: f64,
    /// How they were found.
    pub method: Method,
    /// The half-width of the 95% interval of `advantage`; 0 if exact.
    pub margin: f64,
    /// How many games were played, if sampled.
    pub games: Option<u64>,
}

/// Two players and a game. Its odds do not depend on the number of threads.
///
/// ```
/// use kalmar::{Match, Player};
///
/// let rules = kalmar::game("mnk")?;
/// let odds = Match::new(&rules, Player::Random, Player::Random).odds()?;
/// assert!((odds.x - 737.0 / 1260.0).abs() < 1e-9);
/// # Ok::<(), kalmar::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Match<'a> {
    pub(crate) rules: &'a Rules,
    players: [Player; 2],
    /// Who sits in a player's place.
    bots: [Option<&'a dyn Bot>; 2],
    pub(crate) position: Position,
    tables: Tables<'a>,
    pub(crate) plies: u32,
    method: Option<Method>,
    games: Option<u64>,
    time: Option<Duration>,
    pub(crate) seed: u64,
    memory: Option<Bytes>,
    /// What the tables keep besides, which a refusal counts in with the budget.
    cache: Bytes,
    progress: &'a dyn Progress,
}

impl<'a> Match<'a> {
    /// The default limit of plies.
    pub const PLIES: u32 = 200;
    /// The default seed.
    pub const SEED: u64 = 1;

    /// A match from the start of the game.
    pub fn new(rules: &'a Rules, x: Player, o: Player) -> Self {
        Match {
            rules,
            players: [x, o],
            bots: [None; 2],
            position: rules.start(),
            tables: Tables::NONE,
            plies: Self::PLIES,
            method: None,
            games: None,
            seed: Self::SEED,
            time: None,
            memory: None,
            cache: Bytes(0),
            progress: &(),
        }
    }

    /// Begins every game from this position.
    pub fn position(self, position: Position) -> Self {
        Match { position, ..self }
    }

    /// Gives the players the game's table, which some [need](Player::needs_table) when sampled.
    pub fn table(self, table: impl Into<Option<&'a Table>>) -> Self {
        Match { tables: Tables { whole: table.into(), ..self.tables }, ..self }
    }

    /// Gives the players endgame tables of the same rules, which `engine:N` looks ahead to.
    pub fn endgames(self, endgames: &'a [Table]) -> Self {
        Match { tables: Tables { endgames, ..self.tables }, ..self }
    }

    /// Leaves a game unfinished after so many plies.
    pub fn plies(self, plies: u32) -> Self {
        Match { plies, ..self }
    }

    /// Uses this method. With `None` the odds are exact if that takes seconds, and else sampled.
    pub fn method(self, method: impl Into<Option<Method>>) -> Self {
        Match { method: method.into(), ..self }
    }

    /// Samples so many games, or with `None` up to 100,000, as many as take seconds.
    pub fn games(self, games: impl Into<Option<u64>>) -> Self {
        Match { games: games.into(), ..self }
    }

    /// Begins no more games of a sample after so long, and soon gives up those of players that
    /// search. [`Odds::games`] tells how many ended.
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Match { time: time.into(), ..self }
    }

    /// Samples from this seed.
    pub fn seed(self, seed: u64) -> Self {
        Match { seed, ..self }
    }

    /// Stays within this much memory, the table's cache apart.
    pub fn memory(self, memory: Bytes) -> Self {
        Match { memory: Some(memory), ..self }
    }

    /// Stays within a budget, of which the tables' caches take so much.
    #[cfg(feature = "cli")]
    pub(crate) fn memory_with_cache(self, budget: Bytes, cache: Bytes) -> Self {
        Match { cache, ..self.memory(Bytes(budget.0 - cache.0)) }
    }

    /// Reports to this listener.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Match { progress, ..self }
    }

    /// Works the odds out.
    ///
    /// # Errors
    /// If a player lacks its table or cannot use the method, exact odds need too much memory, the
    /// rules go past a limit, or no game ends in time.
    pub fn odds(&self) -> Result<Odds> {
        catch_refusal(|| self.work_out())?
    }

    fn work_out(&self) -> Result<Odds> {
        let deadline = Deadline::after(self.time);
        self.check()?;
        if self.has_bot() {
            return self.odds_with_bots();
        }
        let workload = Workload::before(&self.position, deadline);
        if let Some(odds) = self.exact(workload)? {
            return Ok(odds);
        }
        self.players.iter().try_for_each(|player| player.check(self.tables))?;
        let has_table = self.tables.whole.is_some_and(|table| table.summary().has_depths);
        let quick = || workload.games(self.players, has_table, QUICK_SAMPLE);
        let games = self.games.unwrap_or_else(quick);
        self.progress.begin("playing games", self.time.is_none().then_some(games));
        sampled::odds(self, games, workload, deadline)
    }

    /// Checks the settings at no cost, say before a table is made for the players.
    ///
    /// # Errors
    /// If a setting is out of range or at odds with another.
    pub fn check(&self) -> Result<()> {
        let searcher = self.players.iter().find(|player| player.policy().is_none());
        if let Some(player) = searcher.filter(|_| self.method == Some(Method::Exact)) {
            return Err(Error::Input(format!(
                "{player} has no exact odds; use the method sampled"
            )));
        }
        if self.position.is_contradictory() {
            let cause = format!("'{}' cannot arise in play: both sides have won", self.position);
            return Err(Error::Input(cause));
        }
        if self.games == Some(0) {
            return Err(Error::Input("a sample needs at least one game".to_owned()));
        }
        let whole = self.tables.whole.map(Table::rules).filter(|&it| it != self.rules);
        let mut endgames = self.tables.endgames.iter().map(Table::rules);
        if let Some(other) = whole.or_else(|| endgames.find(|it| !plays_alike(it, self.rules))) {
            return Err(Error::Input(format!("the table is of {other}, not of {}", self.rules)));
        }
        self.players.iter().try_for_each(|player| player.in_range().map(drop))
    }

    /// The exact odds, or `None` if they are to be sampled.
    fn exact(&self, workload: Workload) -> Result<Option<Odds>> {
        let policies = self.players[0].policy().zip(self.players[1].policy());
        let (policies, limits) = match (policies, self.method) {
            (_, Some(Method::Sampled)) | (None, _) => return Ok(None),
            (Some((x, o)), Some(Method::Exact)) => ([x, o], FlowLimits::NONE),
            (Some((x, o)), None) => ([x, o], QUICK_EXACT),
        };
        let flow = Flow::new(self, policies, limits, workload);
        match flow.and_then(|flow| flow.odds(policies.map(|it| it.skill), self.progress)) {
            Ok(odds) => Ok(Some(odds)),
            Err(Error::TooLarge(_)) if self.method.is_none() => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn budget(&self) -> Bytes {
        self.memory.unwrap_or_else(available_memory)
    }

    /// The budget, as a refusal names it.
    fn budget_text(&self) -> String {
        let whole = format!("the memory budget of {}", Bytes(self.budget().0 + self.cache.0));
        match self.cache {
            Bytes(0) => whole,
            cache => format!("{whole} ({cache} of it caches tables)"),
        }
    }
}

/// Results in whole units, of games or of probability, so that their sum has no order.
#[derive(Clone, Copy, Default)]
struct Results {
    /// Won by `x`, won by `o`, drawn, unfinished.
    units: [u64; 4],
    plies: u128,
}

impl Results {
    /// So many units that have this outcome, or none, after so many plies.
    fn of(outcome: Option<Outcome>, plies: u32, units: u64) -> Results {
        let mut results = Results { units: [0; 4], plies: u128::from(plies) * u128::from(units) };
        results.units[match outcome {
            Some(Outcome::Won(Side::X)) => 0,
            Some(Outcome::Won(Side::O)) => 1,
            Some(Outcome::Draw) => 2,
            None => 3,
        }] = units;
        results
    }

    fn odds(self, method: Method) -> Odds {
        let total = self.units.iter().sum::<u64>() as f64;
        // The digits beyond these hold nothing but rounding.
        let share = |units: f64| (units / total * 1e12).round() / 1e12;
        let [x, o, draw, unfinished] = self.units.map(|units| units as f64);
        Odds {
            x: share(x),
            o: share(o),
            draw: share(draw),
            unfinished: share(unfinished),
            mean_plies: share(self.plies as f64),
            advantage: share(x + (draw + unfinished) / 2.0),
            method,
            margin: 0.0,
            games: None,
        }
    }
}

impl std::ops::Add for Results {
    type Output = Results;

    fn add(self, other: Results) -> Results {
        let units = std::array::from_fn(|i| self.units[i] + other.units[i]);
        Results { units, plies: self.plies + other.plies }
    }
}
