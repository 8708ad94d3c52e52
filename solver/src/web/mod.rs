//! The explorer's server: the page, and the JSON API that `docs/explorer.md` describes.
//!
//! A request passes the [`Guard`], becomes a [`Call`](call::Call), and is answered by a plain
//! function on a thread that may block. Only a solve outlives its request, as a [`Job`](job::Job).

mod call;
mod connections;
mod files;
mod games;
mod guard;
mod job;
mod open_tables;
mod picture;
mod positions;
mod refusal;
mod reports;
mod scene;
mod sources;

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::routing::{MethodFilter, get};
use call::{quick, slow};
use connections::Patience;
pub use guard::{Guard, HostName};
use open_tables::OpenTables;
use refusal::Refusal;
pub use sources::ServedFile;
use sources::Sources;
use tokio::sync::Semaphore;

use crate::games::Catalogue;
use crate::solve::Store;
use crate::util::memory::Bytes;

/// How many slow calls run at once. The rest wait.
const SLOW_CALLS: usize = 4;
/// How many downloads run at once. They go at their clients' pace, so they have turns of their own.
const DOWNLOADS: usize = 2;
/// More than those can take, so that probes are always answered.
const THREADS: usize = SLOW_CALLS + DOWNLOADS + 4;

pub struct Server {
    sources: Sources,
    tables: OpenTables,
    jobs: job::Jobs,
    slow_calls: Arc<Semaphore>,
    downloads: Arc<Semaphore>,
    /// The memory of each slow call and each download.
    call_memory: Bytes,
}

impl Server {
    /// Three quarters of the memory are for a solve. Open tables and slow calls share the rest.
    pub fn new(
        catalogue: Catalogue,
        file: Option<ServedFile>,
        store: Store,
        memory: Bytes,
        may_solve: bool,
    ) -> Server {
        let eighth = memory.0 / 8;
        Server {
            sources: Sources::new(catalogue, file),
            tables: OpenTables::new(store.clone(), Bytes(eighth)),
            jobs: job::Jobs::new(store, Bytes(6 * eighth), may_solve),
            slow_calls: Arc::new(Semaphore::new(SLOW_CALLS)),
            downloads: Arc::new(Semaphore::new(DOWNLOADS)),
            call_memory: Bytes(eighth / (SLOW_CALLS + DOWNLOADS) as u64),
        }
    }

    /// Answers until Ctrl-C, and then lets a running solve stop tidily.
    pub fn serve(self, listener: TcpListener, guard: Guard) -> io::Result<()> {
        let server = Arc::new(self);
        let router = routes()
            .with_state(server.clone())
            .layer(from_fn_with_state(Arc::new(guard), guard::admit));
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.max_blocking_threads(THREADS).enable_all().build()?;
        listener.set_nonblocking(true)?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tokio::spawn(connections::serve(listener, router, Patience::USUAL));
            tokio::signal::ctrl_c().await
        })?;
        runtime.shutdown_background();
        server.jobs.stop();
        Ok(())
    }
}

/// Each path of the API, with the parameters that it takes.
fn routes() -> Router<Arc<Server>> {
    const GET: MethodFilter = MethodFilter::GET;
    Router::new()
        .route("/api/v1/games", quick(GET, "", games::list))
        .route("/api/v1/game", quick(GET, "game rules", games::describe))
        .route("/api/v1/solved", quick(GET, "", games::solved))
        .route("/api/v1/sources", quick(GET, "", games::sources))
        .route("/api/v1/file", quick(GET, "", games::file))
        .route("/api/v1/check", slow(GET, "game rules", games::check))
        .route("/api/v1/info", quick(GET, "game rules", games::info))
        .route("/api/v1/plan", slow(GET, "game rules", job::plan))
        .route("/api/v1/solve", quick(GET, "", job::report))
        .route("/api/v1/solve", quick(MethodFilter::POST, "game rules", job::start))
        .route("/api/v1/solve", quick(MethodFilter::DELETE, "", job::cancel))
        .route("/api/v1/board", quick(GET, "game rules position moves ply lenient", scene::board))
        .route("/api/v1/probe", quick(GET, "game rules position moves", positions::probe))
        .route("/api/v1/search", slow(GET, "game rules position moves time", positions::search))
        .route(
            "/api/v1/choice",
            slow(GET, "game rules position moves player seed", positions::choice),
        )
        .route("/api/v1/report", slow(GET, "game rules time seed", reports::report))
        .route("/api/v1/stats", slow(GET, "game rules files", reports::stats))
        .route("/api/v1/count", slow(GET, reports::EXPORT_PARAMETERS, reports::count))
        .route("/api/v1/export", get(reports::export))
        .merge(files::routes())
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is no such path"))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this path does not take that method")
        })
}

/// Locks a mutex even after a panic, so that one failed call does not fail all that follow.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Threads for one piece of long work, so that it never holds up another.
fn own_threads() -> refusal::Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    builder.build().map_err(Refusal::internal)
}
