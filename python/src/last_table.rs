//! The stored table that a game has used last. Opening it again would take longer than a move.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use kalmar::Table;

/// A file's name, length and time of change.
type Stamp = (PathBuf, u64, SystemTime);

#[derive(Default)]
pub struct LastTable(Mutex<Option<(Stamp, Arc<Table>)>>);

impl LastTable {
    /// The table, if it is still the file at `path`.
    pub fn at(&self, path: &Path) -> Option<Arc<Table>> {
        let (stamped, table) = self.0.try_lock().ok()?.clone()?;
        (stamp(path)? == stamped).then_some(table)
    }

    pub fn keep(&self, table: Option<Arc<Table>>) {
        if let Ok(mut last) = self.0.try_lock() {
            *last = table.and_then(|table| Some((stamp(table.path())?, table)));
        }
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let found = path.metadata().ok()?;
    Some((path.to_owned(), found.len(), found.modified().ok()?))
}
