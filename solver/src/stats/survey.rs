//! A look at the moves of every position of a small table, or of a sample of a large one.

use std::ops::ControlFlow;

use kalmar_bitboards::internal::{Expansion, Key};
use rayon::prelude::*;

use crate::odds::Workload;
use crate::table::Classes;
use crate::{Bytes, Match, Method, Progress, Result, Table, Value, Verdict};

/// About how many moves are looked up.
const MOVES: f64 = 8e6;
const SAMPLE_SIZES: (f64, f64) = (20_000.0, 300_000.0);
/// What a class takes while it is surveyed.
const CLASS_BYTES: f64 = 128.0;

/// Unfinished positions that stand for all those of a table.
pub(super) struct Survey {
    pub method: Method,
    pub seen: Vec<Seen>,
    /// The sum of the weights, with those of finished positions.
    pub weight: u64,
}

/// What was seen of an unfinished position.
pub(super) struct Seen {
    pub key: Key,
    pub verdict: Verdict,
    /// The size of its class if every class is surveyed, and otherwise 1.
    pub weight: u32,
    /// How many moves it has.
    pub legal: u32,
    /// How many of them win.
    pub winning: u32,
    /// What passing would be worth to the mover, if the table holds the position after that.
    pub pass: Option<Value>,
}

impl Survey {
    pub fn of(table: &Table, memory: Bytes, progress: &dyn Progress) -> Result<Survey> {
        let (method, classes) = choose(table, memory, progress)?;
        let mut weights = Vec::new();
        match method {
            Method::Exact => table.rules().batch().weights(&classes.keys, &mut weights),
            Method::Sampled => weights.resize(classes.keys.len(), 1),
        }
        progress.begin("weighing moves", Some(weights.len() as u64));
        let chunks = (
            classes.keys.par_chunks(256),
            classes.verdicts.par_chunks(256),
            weights.par_chunks(256),
        );
        let seen = chunks.into_par_iter().map(|(keys, verdicts, weights)| {
            progress.step(keys.len() as u64)?;
            look(table, keys, verdicts, weights)
        });
        let seen = seen.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        Ok(Survey { method, seen, weight: weights.into_iter().map(u64::from).sum() })
    }
}

fn choose(table: &Table, memory: Bytes, progress: &dyn Progress) -> Result<(Method, Classes)> {
    let rules = table.rules();
    let affordable = MOVES / Workload::of(&rules.start()).moves.max(4.0);
    let affordable = affordable.min(memory.0 as f64 / CLASS_BYTES);
    let positions = table.summary().positions.map_or(0, |counts| counts.total);
    if positions as f64 / f64::from(rules.batch().symmetries()) > affordable.max(SAMPLE_SIZES.0) {
        progress.begin("sampling positions", None);
        let count = affordable.clamp(SAMPLE_SIZES.0, SAMPLE_SIZES.1) as usize / 1000 * 1000;
        return Ok((Method::Sampled, table.sample(count, Match::SEED)?));
    }
    let mut all = Classes::default();
    let copy = |classes: &Classes| Ok((classes.keys.clone(), classes.verdicts.clone()));
    table.scan(0..=u32::MAX, ("reading positions", progress), copy, |(keys, verdicts)| {
        all.keys.extend(keys);
        all.verdicts.extend(verdicts);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((Method::Exact, all))
}

fn look(table: &Table, keys: &[Key], verdicts: &[Verdict], weights: &[u32]) -> Result<Vec<Seen>> {
    let lacks_a_child = || table.damaged("it lacks a position that can arise");
    let (mut expansion, mut seen) = (Expansion::default(), Vec::new());
    table.rules().batch().expand(keys, &mut expansion).ok_or_else(lacks_a_child)?;
    for (i, node) in expansion.nodes.iter().enumerate().filter(|(_, it)| it.outcome.is_none()) {
        let (key, verdict, weight, mut winning) = (keys[i], verdicts[i], weights[i], 0);
        for child in node.children().filter(|_| verdict.value == Value::Win) {
            let after = table.get(expansion.children[child])?.ok_or_else(lacks_a_child)?;
            let worth = after.before_move(expansion.child_sides[child] == node.side);
            winning += u32::from(worth.value == Value::Win);
        }
        let (legal, pass) = (node.children().len() as u32, pass(table, key)?);
        seen.push(Seen { key, verdict, weight, legal, winning, pass });
    }
    Ok(seen)
}

/// Every game's notation ends with the side to move, so a pass is a change of the last letter.
fn pass(table: &Table, key: Key) -> Result<Option<Value>> {
    let (rules, mut text) = (table.rules(), String::new());
    rules.batch().write(&[key], "", &mut text);
    text.pop();
    text.push((!rules.batch().side(key)).letter());
    let Ok(passed) = rules.parse(&text) else { return Ok(None) };
    Ok(table.probe(&passed)?.map(|verdict| !verdict.value))
}
