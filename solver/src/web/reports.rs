//! What is said of a whole game: the report, the statistics, and endgame tables as CSV.

use std::io::{self, Write};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::Uri;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use kalmar_bitboards::catch_refusal;
use serde_json::json;
use tokio::sync::mpsc;

use super::Server;
use super::call::{self, Call};
use super::refusal::{Refusal, Result};
use crate::analysis::odds::Match;
use crate::analysis::report::Reporter;
use crate::analysis::stats::Stats;
use crate::api::filters;
use crate::export::Export;
use crate::solve::Needs;
use crate::table::Table;

pub const EXPORT_PARAMETERS: &str =
    "game rules pieces value depth side winning canonical with limit sample seed";

pub fn report(call: &Call) -> Result {
    let rules = call.rules()?;
    call.check_width(&rules.start())?;
    let table = call.whole_table(&rules, Needs::DEPTHS).ok();
    let report = Reporter::new(&rules)
        .table(table.as_ref())
        .time(call.time(10.0, 120.0)?)
        .seed(call.optional("seed")?.unwrap_or(Match::SEED))
        .memory(call.half_memory())
        .progress(call)
        .report()?;
    let mut document = json!(report);
    document["html"] = report.html().into();
    call::json(document)
}

pub fn stats(call: &Call) -> Result {
    let with_files = call.flag("files")?;
    let table = call.whole_table(&call.rules()?, Needs::ALL)?;
    let stats = Stats::of(&table, call.half_memory(), call)?;
    let mut document = crate::api::documents::stats(&table, &stats);
    if with_files {
        document["files"] = json!(stats.files());
    }
    call::json(document)
}

pub fn count(call: &Call) -> Result {
    let (export, table) = selection(call)?;
    call::json(json!({ "rows": export.count(&table, call)? }))
}

/// Sends the rows as they are made, no faster than the client takes them.
pub async fn export(State(server): State<Arc<Server>>, uri: Uri) -> Result {
    let (call, client) = Call::new(server, &uri, EXPORT_PARAMETERS)?;
    let (export, table) = call.clone().at_once(download).await?;
    let mut name = call.server.tables.stem(table.rules());
    if let Some(rows) = export.sample {
        name += &format!(".sample-{rows}.seed-{}", export.seed);
    }
    let disposition = format!("attachment; filename=\"{name}.csv\"");
    let turns = call.server.downloads.clone();
    let (sender, mut receiver) = mpsc::channel(1);
    tokio::spawn(call.in_turn(turns, move |call| {
        let written = catch_refusal(|| export.write(&table, Chunks(&sender), call));
        if let Err(error) = written.unwrap_or_else(|refusal| Err(refusal.into())) {
            // This breaks the connection, so that half a file does not pass for a whole one.
            let _ = sender.blocking_send(Err(io::Error::other(error)));
        }
        Ok(())
    }));
    let chunks = futures_util::stream::poll_fn(move |waker| {
        let _waiting = &client;
        receiver.poll_recv(waker)
    });
    let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, &disposition)];
    Ok((headers, Body::from_stream(chunks)).into_response())
}

/// Checks all that can be checked while a refusal can still be sent.
fn download(call: &Call) -> Result<(Export, Table)> {
    let (export, table) = selection(call)?;
    if export.estimate(&table)? > Export::MAX_ROWS {
        let cause = "that is over a billion rows; take fewer, or run `kalmar export --force`";
        return Err(Refusal::bad_request(cause));
    }
    Ok((export, table))
}

fn selection(call: &Call) -> Result<(Export, Table)> {
    let mut export = Export::default();
    export.pieces = call.parsed("pieces", filters::range)?;
    export.value = call.parsed("value", filters::value)?;
    export.depth = call.parsed("depth", filters::range)?;
    export.side = call.parsed("side", filters::side)?;
    export.winning = call.parsed("winning", filters::range)?;
    export.canonical = call.flag("canonical")?;
    export.limit = call.optional("limit")?;
    export.sample = call.optional("sample")?;
    export.seed = call.optional("seed")?.unwrap_or_default();
    let columns = |text: &str| text.split(',').map(str::parse).collect::<crate::Result<_>>();
    export.columns = call.parsed("with", columns)?.unwrap_or_default();
    let table = call.whole_table(&call.rules()?, export.needs())?;
    Ok((export, table))
}

/// The writing end of a response's body.
struct Chunks<'a>(&'a mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for Chunks<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.blocking_send(Ok(bytes.to_vec())).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
