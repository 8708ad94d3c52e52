//! The catalogue, and what is known of one game.

use crate::{Needs, documents};
use serde_json::json;

use super::call::{self, Call};
use super::refusal::Result;
use crate::program::commands::games;

pub fn list(call: &Call) -> Result {
    call::json(games::entries(&call.server.catalogue)?)
}

/// A game whose table cannot be read can still be played, and solved again.
pub fn describe(call: &Call) -> Result {
    let rules = call.rules()?;
    let (table, error) = match call.server.shelf.table(&rules) {
        Ok(table) => (table, None),
        Err(error) => (None, Some(error.to_string())),
    };
    let mut details = documents::game(&rules);
    details["table"] = json!(table.as_deref().map(documents::info));
    details["table_error"] = error.into();
    call::json(details)
}

pub fn info(call: &Call) -> Result {
    call::json(documents::info(call.table(&call.rules()?, Needs::VALUES)?.as_ref()))
}
