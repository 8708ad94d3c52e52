//! Long work. It runs on threads of its own, while the caller's thread lets go of the interpreter,
//! shows progress, hears Ctrl-C, and runs whatever Python the work asks for.
//!
//! Each job has its own pool, since a shared one would not survive `fork`, and a stream that nobody
//! reads would hold its threads.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use kalmar::{Bytes, Progress, Store};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, raised};

/// How often a waiting caller looks for signals.
pub const TICK: Duration = Duration::from_millis(50);

/// The settings of one long call.
#[pyclass(frozen, module = "kalmar._native")]
pub struct Job {
    /// The default is found only if it is needed, since that takes longer than a small call.
    memory: OnceLock<Bytes>,
    threads: usize,
    tables: Option<PathBuf>,
    /// Has the methods `show(phase, done, total)` and `note(message)`.
    display: Py<PyAny>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(
        memory: Option<&str>,
        threads: usize,
        tables: Option<PathBuf>,
        display: Py<PyAny>,
    ) -> PyResult<Job> {
        let memory = memory.map(str::parse::<Bytes>).transpose().map_err(raised)?;
        Ok(Job {
            memory: memory.map_or_else(OnceLock::new, OnceLock::from),
            threads,
            tables,
            display,
        })
    }
}

impl Job {
    pub fn memory(&self) -> Bytes {
        *self.memory.get_or_init(kalmar::available_memory)
    }

    /// What a table may cache, and so also what that leaves for the work.
    pub fn half_memory(&self) -> Bytes {
        Bytes(self.memory().0 / 2)
    }

    pub fn store(&self) -> PyResult<Store> {
        let note = |note: &str| {
            Python::attach(|py| drop(self.display.call_method1(py, "note", (note,))));
        };
        let folder = self.tables.clone().or_else(|| kalmar::program::tables_folder(&note));
        let homeless = || Error::new_err("there is no data folder; set kalmar.settings.tables");
        folder.map(Store::new).ok_or_else(homeless)
    }

    pub fn pool(&self) -> PyResult<ThreadPool> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.map_err(|error| Error::new_err(format!("cannot start threads: {error}")))
    }

    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Link) -> kalmar::Result<T> + Send,
    ) -> PyResult<T> {
        let mut work = Some(work);
        let mut result = None;
        self.supervise(py, &mut |link| {
            result = work.take().map(|work| work(link));
        })?;
        result.expect("the work was done").map_err(raised)
    }

    fn supervise(&self, py: Python, work: &mut (dyn FnMut(&Link) + Send)) -> PyResult<()> {
        let pool = self.pool()?;
        let (requests, inbox) = mpsc::channel();
        let link = &Link {
            requests,
            phase: Mutex::default(),
            done: AtomicU64::new(0),
            is_cancelled: AtomicBool::new(false),
        };
        py.detach(move || {
            pool.in_place_scope(|scope| {
                scope.spawn(|_| {
                    let _farewell = Farewell(link);
                    work(link);
                });
                // Leaving drops the inbox, which frees a worker that waits for an answer.
                self.serve(inbox, link).inspect_err(|_| link.is_cancelled.store(true, Relaxed))
            })
        })
    }

    /// Does what the work asks for, until it is over or Python raises.
    fn serve(&self, inbox: Receiver<Request>, link: &Link) -> PyResult<()> {
        let mut shown = Instant::now();
        loop {
            match inbox.recv_timeout(TICK) {
                Ok(Request::Call(call)) => Python::attach(call)?,
                Ok(Request::Note(note)) => {
                    Python::attach(|py| self.display.call_method1(py, "note", (note,)).map(drop))?;
                }
                Ok(Request::Over) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if shown.elapsed() >= TICK {
                let (phase, total) = link.phase.lock().expect("no holder panics").clone();
                let state = (phase, link.done.load(Relaxed), total);
                Python::attach(|py| {
                    py.check_signals()?;
                    self.display.call_method1(py, "show", state).map(drop)
                })?;
                shown = Instant::now();
            }
        }
    }
}

type Call = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

enum Request {
    Call(Call),
    Note(String),
    Over,
}

/// The work's way to its caller.
pub struct Link {
    requests: Sender<Request>,
    phase: Mutex<(String, Option<u64>)>,
    done: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Link {
    /// Runs Python on the caller's thread. What it raises cancels the work, and reaches the caller.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> kalmar::Result<T> {
        let (answer, answered) = mpsc::channel();
        let call: Call = Box::new(move |py| call(py).map(|result| drop(answer.send(result))));
        let _ = self.requests.send(Request::Call(call));
        answered.recv().map_err(|_| kalmar::Error::Cancelled)
    }
}

impl Progress for Link {
    fn begin(&self, phase: &str, total: Option<u64>) {
        *self.phase.lock().expect("no holder panics") = (phase.to_owned(), total);
        self.done.store(0, Relaxed);
    }

    fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    fn note(&self, message: &str) {
        let _ = self.requests.send(Request::Note(message.to_owned()));
    }

    fn cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

/// Tells the caller that the work is over, even if it panics.
struct Farewell<'a>(&'a Link);

impl Drop for Farewell<'_> {
    fn drop(&mut self) {
        let _ = self.0.requests.send(Request::Over);
    }
}
