//! What a position is worth, and what a player would do in it.

use serde_json::json;

use super::call::{self, Call};
use super::refusal::Result;
use crate::api::documents;
use crate::players::{Player, Thinker};
use crate::search::Searcher;
use crate::solve::Needs;
use crate::util::memory::Bytes;

pub fn probe(call: &Call) -> Result {
    let rules = call.rules()?;
    let position = call.position(&rules)?;
    call::json(documents::probe(call.table(&rules, Needs::VALUES)?.as_ref(), &position)?)
}

pub fn search(call: &Call) -> Result {
    let rules = call.rules()?;
    let time = call.time(3.0, 30.0)?;
    let position = call.position(&rules)?;
    let half = Bytes(call.server.call_memory.0 / 2);
    let tables = call.server.tables.store().aids(&rules, half).unwrap_or_default();
    let memory = if tables.is_empty() { call.server.call_memory } else { half };
    let searcher = Searcher::new(&rules).memory(memory).tables(&tables).progress(call);
    let finding = searcher.time(time).search(&position)?;
    call::json(documents::search(&position, &finding))
}

pub fn choice(call: &Call) -> Result {
    let rules = call.rules()?;
    let player: Player = call.required("player")?;
    let position = call.position(&rules)?;
    let table = match call.table(&rules, Needs::DEPTHS) {
        Err(refusal) if player.needs_table() => return Err(refusal),
        table => table.ok(),
    };
    let seed = call.optional("seed")?.unwrap_or_else(rand::random);
    let endgames = call.server.tables.store().endgames(&rules).unwrap_or_default();
    let thinker = Thinker::new(player).table(table.as_deref()).endgames(&endgames);
    let chosen = thinker.memory(call.server.call_memory).progress(call).choose(&position, seed)?;
    call::json(json!({ "move": chosen.map(|chosen| chosen.name) }))
}
