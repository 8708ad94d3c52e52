//! Streams an export as it is made, no faster than the client reads it.

use std::io::{self, Write};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::Uri;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use tokio::sync::mpsc;

use super::Server;
use super::endpoint::{parse, run, run_queued};
use super::error::Result;
use crate::util::progress::Progress;

pub async fn export(State(server): State<Arc<Server>>, uri: Uri) -> Result {
    let query = parse(&uri)?;
    let permits = server.downloads.clone();
    let download = run(move |progress| Ok(server.api.export(query, progress)?)).await?;
    let disposition = format!("attachment; filename=\"{}\"", download.file_name);
    let (sender, mut receiver) = mpsc::channel(1);
    tokio::spawn(run_queued(permits, move |_| {
        let body = BodyWriter(&sender);
        if let Err(error) = download.export.write(&download.table, body, &body) {
            // This breaks the connection, so that half a file does not pass for a whole one.
            let _ = sender.blocking_send(Err(io::Error::other(error)));
        }
        Ok(())
    }));
    let chunks = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
    let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, &disposition)];
    Ok((headers, Body::from_stream(chunks)).into_response())
}

/// The writing end of a response's body. It is cancelled once the client has hung up.
#[derive(Clone, Copy)]
struct BodyWriter<'a>(&'a mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for BodyWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.blocking_send(Ok(bytes.to_vec())).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Progress for BodyWriter<'_> {
    fn cancelled(&self) -> bool {
        self.0.is_closed()
    }
}
