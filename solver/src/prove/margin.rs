//! By how many points a scoring game is won.
//!
//! The derived prover may know the score. Other methods know only winners. But a greater `komi` can
//! only help `x`, so an exponential search and then a bisection, each step a proof, find the values
//! at which the winner changes.

use std::collections::BTreeMap;

use kalmar_bitboards::{Position, Rules, Side};
use serde::Serialize;

use super::derived::Derived;
use super::portfolio::{Portfolio, Purpose};
use crate::search::{Limits, Stop};
use crate::table::{Table, Value};
use crate::util::memory::Bytes;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// The most points that are tried for either side.
const MAX_KOMI: i32 = 100_000;
/// Beyond this step, it is likelier that no komi changes the winner.
const MAX_STEP: i32 = 64;

/// The lead of a scoring game with perfect play, and the values of `komi` that decide it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoreMargin {
    /// The points by which `x` ends ahead, before any komi. It ends in a half where a tie has a
    /// winner, and is `None` where endless play or another way of winning decides instead.
    pub points: Option<f64>,
    /// The least helpful komi at which `x` wins, if some komi wins and another does not.
    pub x_wins_at_komi: Option<i32>,
    /// The least helpful komi at which `o` wins, likewise.
    pub o_wins_at_komi: Option<i32>,
}

impl ScoreMargin {
    /// That of a table's start. `None` for a game with no `komi`, or if `memory` is too little.
    pub(crate) fn of_table(
        table: &Table,
        memory: Bytes,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let (rules, value) = (table.rules(), table.summary().verdict.value);
        let Some(komi) = Komi::of(rules) else { return Ok(None) };
        let portfolio = &mut Portfolio::new(rules, Purpose::Value, memory, &[])?;
        let limits = Limits::new(None, progress);
        let found = komi.margin(portfolio, &rules.start(), value, &limits);
        match Stop::in_time(found) {
            Err(Error::TooLarge(cause)) => {
                progress.note(&format!("the margin is left out: {cause}"));
                Ok(None)
            }
            found => Ok(found?.map(|it| it.margin)),
        }
    }
}

/// The option `komi` of a game with a score.
#[derive(Clone, Copy)]
pub(super) struct Komi {
    points: i32,
    /// Whether more of it helps `x`, as 1, or under `misere` hurts, as -1.
    sign: i32,
}

/// A margin, and the position after a move that keeps it if that has been found on the way.
pub(super) struct Found {
    pub margin: ScoreMargin,
    pub best: Option<String>,
}

impl Komi {
    /// `None` for a game with no score.
    pub fn of(rules: &Rules) -> Option<Komi> {
        let sign = if rules.setting("misere") == Some("yes") { -1 } else { 1 };
        Some(Komi { points: rules.setting("komi")?.parse().ok()?, sign })
    }

    /// A side's lead at the end, with this komi counted.
    pub fn lead(self, margin: ScoreMargin, side: Side) -> Option<f64> {
        let of_x = margin.points? + f64::from(self.points);
        Some(if side == Side::X { of_x } else { 0.0 - of_x })
    }

    /// The margin of a position, with this `value`. It may clear the portfolio.
    pub fn margin(
        self,
        portfolio: &mut Portfolio,
        position: &Position,
        value: Value,
        limits: &Limits,
    ) -> Result<Found, Stop> {
        if self.sign > 0
            && portfolio.derived_for(position)?.is_some_and(|it| it.has_margin())
            && let Some((lead, best)) =
                portfolio.ask_derived("Proving the margin", position, limits, Derived::margin)?
        {
            let of_x = if position.side() == Side::X { lead } else { -lead };
            let level = self.points - of_x;
            return Ok(Found { margin: self.at(Some(level + 1), Some(level)), best });
        }
        portfolio.clear()?;
        let known = BTreeMap::from([(self.sign * self.points, for_x(value, position))]);
        let mut search = KomiSearch { komi: self, portfolio, position, known, best: None, limits };
        let x_wins = search.least_with(Value::Win)?;
        let margin = self.at(x_wins, search.least_with(Value::Draw)?);
        Ok(Found { margin, best: search.best.filter(|_| margin.points.is_some()) })
    }

    /// The margin, by the least help with which `x` wins and with which it does not lose.
    fn at(self, x_wins: Option<i32>, x_holds: Option<i32>) -> ScoreMargin {
        let o_wins = x_holds.map(|help| help - 1);
        let close = x_wins.zip(o_wins).filter(|(x, o)| x - o <= 2);
        ScoreMargin {
            points: close.map(|(x, o)| f64::from(-self.sign * (x + o)) / 2.0),
            x_wins_at_komi: x_wins.map(|help| self.sign * help),
            o_wins_at_komi: o_wins.map(|help| self.sign * help),
        }
    }
}

/// Proofs of one position with more or less *help* for `x`: the komi, or under `misere` its opposite.
struct KomiSearch<'s, 'a> {
    komi: Komi,
    portfolio: &'s mut Portfolio<'a>,
    position: &'s Position,
    /// The value for `x` with each help.
    known: BTreeMap<i32, Value>,
    /// The mover's best with the least help that has been seen to save it, unless that was given.
    best: Option<String>,
    limits: &'s Limits<'s>,
}

impl KomiSearch<'_, '_> {
    /// The least help with which `x` gets at least `value`, unless all or none will do.
    fn least_with(&mut self, value: Value) -> Result<Option<i32>, Stop> {
        let mut step = 1;
        loop {
            let helps = |enough| self.known.iter().filter(move |it| (*it.1 >= value) == enough);
            let short = helps(false).next_back();
            let enough = helps(true).next();
            let help = match (short.map(|it| *it.0), enough.map(|it| *it.0)) {
                (Some(short), Some(enough)) if enough - short <= 1 => return Ok(Some(enough)),
                (Some(short), Some(enough)) => short.midpoint(enough),
                (Some(short @ ..MAX_KOMI), None) => (short + step).min(MAX_KOMI),
                (None, Some(enough)) if enough > -MAX_KOMI => (enough - step).max(-MAX_KOMI),
                _ => return Ok(None),
            };
            step = if step < MAX_STEP { 2 * step } else { 2 * MAX_KOMI };
            self.prove(help)?;
        }
    }

    fn prove(&mut self, help: i32) -> Result<(), Stop> {
        let rules = self.portfolio.rules.with([format!("komi={}", self.komi.sign * help)]);
        let rules = rules.map_err(Error::from)?;
        let position = &rules.parse(&self.position.to_string()).map_err(Error::from)?;
        let mut variant = Portfolio::new(&rules, Purpose::Value, self.portfolio.memory, &[])?;
        let value = variant.value(position, self.limits);
        self.portfolio.visited_elsewhere += variant.visited();
        let value = value?;
        self.known.insert(help, for_x(value, position));
        let mut saving = self.known.iter().filter(|it| for_x(*it.1, position) >= Value::Draw);
        let least = if position.side() == Side::X { saving.next() } else { saving.next_back() };
        if least.is_some_and(|it| *it.0 == help) {
            self.best = super::best_child(&mut variant, position, value, self.limits)?;
        }
        Ok(())
    }
}

/// The mover's value as that of `x`, or the other way round.
fn for_x(value: Value, position: &Position) -> Value {
    if position.side() == Side::X { value } else { !value }
}
