//! A table's rows as a stream of flat buffers, from which the package makes Arrow's record batches.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};

use kalmar::{Array, Column, Export, Progress, Rows, Table, Verdict};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{checked, raised};
use crate::job::{Job, TICK};

const ROWS_IN_A_BATCH: usize = 1 << 16;

/// The reading goes on one batch ahead of the reader, and ends when this is dropped.
#[pyclass(frozen, module = "kalmar._native")]
pub struct Batches {
    receiver: Mutex<Receiver<kalmar::Result<Buffers>>>,
    abandoned: Arc<Abandoned>,
}

#[derive(Default)]
struct Abandoned(AtomicBool);

impl Progress for Abandoned {
    fn cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Drop for Batches {
    fn drop(&mut self) {
        self.abandoned.0.store(true, Relaxed);
    }
}

impl Batches {
    pub fn new(table: Arc<Table>, export: Export, job: &Job) -> PyResult<Batches> {
        checked(|| export.estimate(&table))?;
        let (sender, receiver) = mpsc::sync_channel(0);
        let abandoned = Arc::new(Abandoned::default());
        let progress = abandoned.clone();
        let pool = job.pool()?;
        std::thread::Builder::new().spawn(move || {
            let mut batch = Buffers::default();
            let mut take = |rows: Rows| {
                batch.add(&rows, &export.columns);
                if batch.rows < ROWS_IN_A_BATCH {
                    return Ok(());
                }
                sender.send(Ok(std::mem::take(&mut batch))).map_err(|_| kalmar::Error::Cancelled)
            };
            let last = pool.install(|| export.read(&table, &*progress, &mut take)).map(|_| batch);
            // An empty batch marks the end, so that a reader never takes a crash for it.
            let _ = sender.send(last).and_then(|()| sender.send(Ok(Buffers::default())));
        })?;
        Ok(Batches { receiver: receiver.into(), abandoned })
    }
}

#[pymethods]
impl Batches {
    /// The buffers of the next batch, by name. There are none at the end.
    fn read<'py>(&self, py: Python<'py>) -> PyResult<HashMap<String, Bound<'py, PyBytes>>> {
        let receive = || self.receiver.lock().expect("no holder panics").recv_timeout(TICK);
        let batch = loop {
            match py.detach(receive) {
                Ok(batch) => break batch.map_err(raised)?,
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(raised(kalmar::Error::Cancelled));
                }
            }
        };
        Ok(batch.buffers.into_iter().map(|(name, it)| (name, PyBytes::new(py, &it))).collect())
    }
}

/// Texts are lines, and numbers are coded as in `.npz`. A column of moves has how many each row
/// lists, and under `COLUMN.move`, `COLUMN.value` and `COLUMN.depth` the moves of all rows.
#[derive(Default)]
struct Buffers {
    rows: usize,
    buffers: HashMap<String, Vec<u8>>,
}

impl Buffers {
    fn add(&mut self, rows: &Rows, columns: &[Column]) {
        self.rows += rows.len();
        self.named("position").extend(rows.notation().as_bytes());
        self.add_verdicts("", rows.verdicts().iter().copied());
        for &column in columns {
            let name = column.name();
            if !column.lists_moves() {
                self.named(name).extend(rows.counts(column).iter().flat_map(|it| it.to_le_bytes()));
                continue;
            }
            let lists = || (0..rows.len()).map(|row| rows.moves(column, row));
            self.named(name).extend(lists().flat_map(|list| (list.count() as u32).to_le_bytes()));
            let lines = lists().flatten().flat_map(|(name, _)| name.bytes().chain([b'\n']));
            self.named(&format!("{name}.move")).extend(lines);
            self.add_verdicts(&format!("{name}."), lists().flatten().map(|(_, it)| it));
        }
    }

    fn add_verdicts(&mut self, prefix: &str, verdicts: impl Iterator<Item = Verdict>) {
        for array in Array::of_verdicts(&Vec::from_iter(verdicts.map(Some))) {
            self.named(&format!("{prefix}{}", array.name)).extend(array.bytes);
        }
    }

    fn named(&mut self, name: &str) -> &mut Vec<u8> {
        self.buffers.entry(name.to_owned()).or_default()
    }
}
