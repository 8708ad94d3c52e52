//! Runs the blocking methods of the [`Api`] for asynchronous requests.

use std::error::Error;
use std::sync::{Arc, Weak};

use axum::Json;
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use super::Server;
use super::error::{HttpError, Result};
use crate::api::{self, Api};
use crate::util::progress::Progress;

type Method<Q, T> = fn(&Api, Q, &dyn Progress) -> api::Result<T>;

/// A `GET` route that is answered at once.
pub fn quick<Q, T>(method: Method<Q, T>) -> MethodRouter<Arc<Server>>
where
    Q: DeserializeOwned + Send + 'static,
    T: Serialize + 'static,
{
    get(move |State(server): State<Arc<Server>>, uri: Uri| async move {
        let query = parse(&uri)?;
        run(move |progress| Ok(Json(method(&server.api, query, progress)?).into_response())).await
    })
}

/// A `GET` route that may take seconds, and waits in the queue of slow requests.
pub fn slow<Q>(method: Method<Q, serde_json::Value>) -> MethodRouter<Arc<Server>>
where
    Q: DeserializeOwned + Send + 'static,
{
    get(move |State(server): State<Arc<Server>>, uri: Uri| async move {
        let query = parse(&uri)?;
        let permits = server.slow_requests.clone();
        let answer = run_queued(permits, move |progress| method(&server.api, query, progress));
        answer.await.map(Json)
    })
}

pub fn parse<Q: DeserializeOwned>(uri: &Uri) -> Result<Q> {
    let query = Query::try_from_uri(uri).map_err(|rejection| {
        let cause = rejection.source().unwrap_or(&rejection);
        HttpError::new(StatusCode::BAD_REQUEST, format!("bad parameter: {cause}"))
    });
    Ok(query?.0)
}

/// Does `work` on a thread that may block. Dropping the future cancels the work, and hyper drops it
/// when the client hangs up.
pub async fn run<T: Send + 'static>(
    work: impl FnOnce(&dyn Progress) -> Result<T> + Send + 'static,
) -> Result<T> {
    let guard = Arc::new(());
    let progress = CancelOnDrop(Arc::downgrade(&guard));
    tokio::task::spawn_blocking(move || work(&progress)).await.map_err(HttpError::internal)?
}

/// As [`run`], once one of the `permits` is free, and with a thread pool of its own.
pub async fn run_queued<T: Send + 'static>(
    permits: Arc<Semaphore>,
    work: impl FnOnce(&dyn Progress) -> api::Result<T> + Send + 'static,
) -> Result<T> {
    let permit = permits.acquire_owned().await;
    run(move |progress| {
        let _permit = permit;
        Ok(thread_pool()?.install(|| work(progress))?)
    })
    .await
}

/// Each long task has a pool of its own, so that it never holds up another.
pub fn thread_pool() -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    builder.build().map_err(HttpError::internal)
}

/// Cancelled once the `Arc` that it points to has been dropped.
struct CancelOnDrop(Weak<()>);

impl Progress for CancelOnDrop {
    fn cancelled(&self) -> bool {
        self.0.strong_count() == 0
    }
}
