//! The catalogue, and what is known of one game.

use std::time::UNIX_EPOCH;

use serde_json::json;

use super::ServedFile;
use super::call::{self, Call};
use super::refusal::Result;
use crate::Error;
use crate::api::documents;
use crate::solve::Needs;

pub fn list(call: &Call) -> Result {
    call::json(documents::games(&call.server.sources.catalogue)?)
}

/// A game whose table cannot be read can still be played, and solved again.
pub fn describe(call: &Call) -> Result {
    let rules = call.rules()?;
    let tables = &call.server.tables;
    let stamp = tables.stamp(&rules).map(|(bytes, time)| {
        format!("{bytes}-{}", time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos())
    });
    let (table, error) = match tables.table(&rules) {
        Ok(table) => (table, None),
        Err(error @ Error::NotATable(_)) => {
            (None, Some(format!("{error}; `kalmar tables remove {rules}` deletes it")))
        }
        Err(error) => (None, Some(error.to_string())),
    };
    let mut details = documents::game(&rules);
    details["table"] = json!(table.as_deref().map(documents::info));
    details["table_error"] = error.into();
    details["table_stamp"] = stamp.into();
    details["member"] = rules.to_string().into();
    details["source"] = rules.definition().source().into();
    details["stem"] = tables.stem(&rules).into();
    call::json(details)
}

/// The rules files of the catalogue.
pub fn sources(call: &Call) -> Result {
    let sources = call.server.sources.catalogue.games().iter().filter_map(|game| {
        Some(json!({ "id": game.id(), "name": game.name(), "source": game.source()? }))
    });
    call::json(Vec::from_iter(sources))
}

/// The file that the server follows, if there is one.
pub fn file(call: &Call) -> Result {
    call::json(json!({ "file": call.server.sources.file.as_ref().map(ServedFile::document) }))
}

pub fn check(call: &Call) -> Result {
    let rules = call.rules()?;
    call.check_width(&rules.start())?;
    call::json(crate::analysis::check::check(call.server.jobs.solver(&rules, call))?)
}

/// The games of the catalogue whose standard member has a table.
pub fn solved(call: &Call) -> Result {
    let store = call.server.tables.store();
    let solved = call.server.sources.catalogue.games().iter().filter_map(|game| {
        let rules = game.member([""; 0]).ok()?;
        let verdict = store.open(&rules).ok()??.summary().verdict;
        Some(json!({
            "game": game.id(),
            "side": rules.start().side().letter(),
            "value": verdict.value,
            "depth": verdict.depth,
        }))
    });
    call::json(Vec::from_iter(solved))
}

pub fn info(call: &Call) -> Result {
    call::json(documents::info(call.table(&call.rules()?, Needs::VALUES)?.as_ref()))
}
