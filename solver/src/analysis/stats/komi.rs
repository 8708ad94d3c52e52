//! By how many points a scoring game is won.
//!
//! A table holds no scores, only winners. But a greater `komi` can only help `x`, so an exponential
//! search and then a bisection, each step a solve, find the values at which the winner changes.

use std::collections::BTreeMap;

use kalmar_bitboards::{Rules, Side};
use serde::Serialize;

use crate::solve::Solver;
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
    /// `None` for a game with no `komi`, or one that cannot be solved again within `memory`.
    pub(super) fn of(
        table: &Table,
        memory: Bytes,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let rules = table.rules();
        let komi = rules.setting("komi").and_then(|komi| komi.parse::<i32>().ok());
        let Some(komi) = komi else { return Ok(None) };
        let sign = if rules.setting("misere") == Some("yes") { -1 } else { 1 };
        let known = BTreeMap::from([(sign * komi, value_for_x(table))]);
        let mut search = KomiSearch { rules, sign, known, memory, progress };
        let edges =
            search.least_with(Value::Win).and_then(|x| Ok((x, search.least_with(Value::Draw)?)));
        let (x, o) = match edges {
            Err(Error::TooLarge(cause)) => {
                progress.note(&format!("the margin is left out: {cause}"));
                return Ok(None);
            }
            edges => edges.map(|(x, drawn)| (x, drawn.map(|help| help - 1)))?,
        };
        let close = x.zip(o).filter(|(x, o)| x - o <= 2);
        Ok(Some(ScoreMargin {
            points: close.map(|(x, o)| f64::from(-sign * (x + o)) / 2.0),
            x_wins_at_komi: x.map(|help| sign * help),
            o_wins_at_komi: o.map(|help| sign * help),
        }))
    }
}

/// Solves of one game with more or less *help* for `x`: the komi, or under `misere` its opposite.
struct KomiSearch<'a> {
    rules: &'a Rules,
    sign: i32,
    known: BTreeMap<i32, Value>,
    memory: Bytes,
    progress: &'a dyn Progress,
}

impl KomiSearch<'_> {
    /// The least help with which `x` gets at least `value`, unless all or none will do.
    fn least_with(&mut self, value: Value) -> Result<Option<i32>> {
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
            self.known.insert(help, self.solve(self.sign * help)?);
        }
    }

    fn solve(&self, komi: i32) -> Result<Value> {
        let rules = self.rules.with([format!("komi={komi}")])?;
        let folder = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        let solver = Solver::new(&rules).depths(false).census(false).memory(self.memory);
        Ok(value_for_x(&solver.progress(self.progress).solve(folder.path().join("komi.kalmar"))?))
    }
}

fn value_for_x(table: &Table) -> Value {
    let value = table.summary().verdict.value;
    if table.rules().start().side() == Side::X { value } else { !value }
}
