//! What a position is worth, and what a player would do in it.

use std::time::Duration;

use crate::{Needs, Player, Searcher, documents};
use serde_json::json;

use super::call::{self, Call};
use super::refusal::{Refusal, Result};

const USUAL_SECONDS: f64 = 3.0;
const MOST_SECONDS: f64 = 30.0;

pub fn probe(call: &Call) -> Result {
    let rules = call.rules()?;
    let position = call.position(&rules)?;
    call::json(documents::probe(call.table(&rules, Needs::VALUES)?.as_ref(), &position)?)
}

pub fn search(call: &Call) -> Result {
    let (rules, seconds) = (call.rules()?, call.optional("time")?.unwrap_or(USUAL_SECONDS));
    if !(seconds > 0.0 && seconds <= MOST_SECONDS) {
        let cause = format!("parameter 'time' takes over 0 and at most {MOST_SECONDS} seconds");
        return Err(Refusal::bad_request(cause));
    }
    let position = call.position(&rules)?;
    let searcher = Searcher::new(&rules).memory(call.server.call_memory).progress(call);
    let finding = searcher.time(Duration::from_secs_f64(seconds)).search(&position)?;
    call::json(documents::search(&position, &finding))
}

pub fn choice(call: &Call) -> Result {
    let (rules, player): (_, Player) = (call.rules()?, call.required("player")?);
    let (position, seed) = (call.position(&rules)?, call.optional("seed")?);
    let table = match call.table(&rules, Needs::DEPTHS) {
        Err(refusal) if player.needs_table() => return Err(refusal),
        table => table.ok(),
    };
    let seed = seed.unwrap_or_else(rand::random);
    let chosen = player.choose_with(&position, table.as_deref(), seed, call)?;
    call::json(json!({ "move": chosen.map(|chosen| chosen.name) }))
}
