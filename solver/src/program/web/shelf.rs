//! The few tables that are kept open between requests.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::{Bytes, Result, Rules, Store, Table};

use super::locked;

const MOST_OPEN: usize = 4;
/// Probes of a line of play need few blocks, however much memory there is.
const LARGEST_CACHE: u64 = 64 << 20;

/// Tells a file from one that has replaced it.
type Stamp = (u64, SystemTime);

pub struct Shelf {
    store: Store,
    cache: Bytes,
    /// The most recently used is last.
    open: Mutex<Vec<(Stamp, Arc<Table>)>>,
}

impl Shelf {
    pub fn new(store: Store, memory: Bytes) -> Shelf {
        let cache = Bytes(LARGEST_CACHE.min(memory.0 / MOST_OPEN as u64));
        Shelf { store, cache, open: Mutex::default() }
    }

    /// The table that is in the folder now, which another process may have replaced or removed.
    pub fn table(&self, rules: &Rules) -> Result<Option<Arc<Table>>> {
        let file = self.store.path(rules).metadata();
        let stamp = file.and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let mut open = locked(&self.open);
        let kept = open.extract_if(.., |(_, table)| table.rules() == rules).next();
        let table = match kept {
            Some((old, table)) if Some(old) == stamp => Some(table),
            _ => self.store.open(rules)?.map(|table| Arc::new(table.with_cache(self.cache))),
        };
        open.extend(stamp.zip(table.clone()));
        if open.len() > MOST_OPEN {
            open.remove(0);
        }
        Ok(table)
    }
}
