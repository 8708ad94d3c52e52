//! The one solve that may be running.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Instant;

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use kalmar_bitboards::Rules;
use serde::Serialize;

use super::call::{Call, json};
use super::refusal::{Refusal, Result};
use super::{locked, own_threads};
use crate::Error;
use crate::solve::{Plan, Solver, Store};
use crate::table::Engine;
use crate::util::memory::Bytes;
use crate::util::progress::Progress;

const NOT_ALLOWED: &str = "the server was started with --no-solve";

/// What a solve would take, or what stands in its way.
pub fn plan(call: &Call) -> Result {
    let rules = call.rules()?;
    let jobs = &call.server.jobs;
    call.check_width(&rules.start())?;
    let plan = jobs.solver(&rules, call).plan();
    let obstacle = match &plan {
        _ if !jobs.allowed => Some(NOT_ALLOWED.to_owned()),
        Ok(plan) if plan.fits == Some(false) => Some(format!(
            "its need for memory is estimated at {}, and a solve may use {}",
            plan.memory, jobs.memory
        )),
        Ok(_) => None,
        Err(error) => Some(error.to_string()),
    };
    let plan = plan.ok();
    json(serde_json::json!({
        "positions": plan.as_ref().map(|plan| positions(&rules, plan)),
        "plan": plan,
        "budget": jobs.memory,
        "obstacle": obstacle,
    }))
}

/// A plan's entries as `info` would count them: a bound from above if the plan is certain, and
/// else from below.
fn positions(rules: &Rules, plan: &Plan) -> f64 {
    // An entry of the cube engine may stand for both sides to move.
    let sides = if plan.engine == Engine::Cube { 2 } else { 1 };
    plan.entries * if plan.certain { f64::from(sides * rules.batch().symmetries()) } else { 1.0 }
}

pub fn start(call: &Call) -> Result {
    let rules = call.rules()?;
    call.check_width(&rules.start())?;
    call.server.jobs.start(call.server.tables.stem(&rules), rules)?;
    Ok((StatusCode::ACCEPTED, Json(call.server.jobs.status())).into_response())
}

pub fn report(call: &Call) -> Result {
    json(call.server.jobs.status())
}

pub fn cancel(call: &Call) -> Result {
    call.server.jobs.cancel();
    report(call)
}

pub struct Jobs {
    store: Store,
    memory: Bytes,
    allowed: bool,
    latest: Mutex<Option<(Arc<Job>, JoinHandle<()>)>>,
}

impl Jobs {
    pub fn new(store: Store, memory: Bytes, allowed: bool) -> Jobs {
        Jobs { store, memory, allowed, latest: Mutex::default() }
    }

    /// A solver with the memory that a solve may use.
    pub fn solver<'a>(&self, rules: &'a Rules, progress: &'a dyn Progress) -> Solver<'a> {
        Solver::new(rules).memory(self.memory).progress(progress)
    }

    fn start(&self, stem: String, rules: Rules) -> Result<()> {
        if !self.allowed {
            return Err(Refusal::new(StatusCode::FORBIDDEN, NOT_ALLOWED));
        }
        let mut latest = locked(&self.latest);
        let status = latest.as_ref().map(|(job, _)| job.status()).unwrap_or_default();
        if let (State::Running, Some(game)) = (status.state, status.game) {
            let cause = format!("{game} is being solved; wait for that, or cancel it");
            return Err(Refusal::new(StatusCode::CONFLICT, cause));
        }
        let pool = own_threads()?;
        let job = Arc::new(Job::new(stem, &rules));
        let store = self.store.clone();
        let memory = self.memory;
        let listener = job.clone();
        let thread = std::thread::Builder::new().spawn(move || {
            let solver = Solver::new(&rules).memory(memory).progress(listener.as_ref());
            listener.run(|| pool.install(|| store.solve(solver)).map(drop));
        });
        *latest = Some((job, thread.map_err(Refusal::internal)?));
        Ok(())
    }

    fn status(&self) -> Status {
        locked(&self.latest).as_ref().map(|(job, _)| job.status()).unwrap_or_default()
    }

    fn cancel(&self) {
        if let Some((job, _)) = locked(&self.latest).as_ref() {
            job.cancelled.store(true, Relaxed);
        }
    }

    /// Cancels a running solve, and waits for it to end.
    pub fn stop(&self) {
        self.cancel();
        if let Some((_, thread)) = locked(&self.latest).take() {
            // A job's thread reports its own failure.
            let _ = thread.join();
        }
    }
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    #[default]
    Idle,
    Running,
    Done,
    Cancelled,
    Failed,
}

#[derive(Clone, Default, Serialize)]
struct Status {
    state: State,
    game: Option<String>,
    /// The name of its table, which tells one text of a game from another.
    stem: Option<String>,
    phase: String,
    done: u64,
    total: Option<u64>,
    seconds: f64,
    error: Option<String>,
}

pub struct Job {
    status: Mutex<Status>,
    /// Kept apart from the status, because every thread of the solve adds to it.
    done: AtomicU64,
    cancelled: AtomicBool,
    began: Instant,
}

impl Job {
    fn new(stem: String, rules: &Rules) -> Job {
        let game = Some(rules.to_string());
        let phase = "Starting".to_owned();
        let status = Mutex::new(Status {
            state: State::Running,
            game,
            stem: Some(stem),
            phase,
            ..Status::default()
        });
        Job { status, done: AtomicU64::new(0), cancelled: false.into(), began: Instant::now() }
    }

    fn run(&self, solve: impl FnOnce() -> crate::Result<()>) {
        let (state, error) = match catch_unwind(AssertUnwindSafe(solve)) {
            Ok(Ok(())) => (State::Done, None),
            Ok(Err(Error::Cancelled)) => (State::Cancelled, None),
            Ok(Err(error)) => (State::Failed, Some(error.to_string())),
            Err(_) => (State::Failed, Some("the solve met a bug in Kalmar".to_owned())),
        };
        let last = self.status();
        *locked(&self.status) = Status { state, error, ..last };
    }

    fn status(&self) -> Status {
        let mut status = locked(&self.status).clone();
        if let State::Running = status.state {
            status.done = self.done.load(Relaxed);
            status.seconds = self.began.elapsed().as_secs_f64();
        }
        status
    }
}

impl Progress for Job {
    fn begin(&self, phase: &str, total: Option<u64>) {
        let mut status = locked(&self.status);
        status.phase = phase.to_owned();
        status.total = total;
        self.done.store(0, Relaxed);
    }

    fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
