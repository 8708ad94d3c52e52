//! The few tables that are kept open between requests.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use kalmar_bitboards::Rules;

use super::locked;
use crate::Result;
use crate::solve::Store;
use crate::table::Table;
use crate::util::memory::Bytes;

const MAX_OPEN: usize = 4;
/// Probes of a line of play need few blocks, however much memory there is.
const LARGEST_CACHE: u64 = 64 << 20;

/// Tells a file from one that has replaced it.
pub type Stamp = (u64, SystemTime);

pub struct OpenTables {
    store: Store,
    cache: Bytes,
    /// The most recently used is last.
    open: Mutex<Vec<(Stamp, Arc<Table>)>>,
}

impl OpenTables {
    pub fn new(store: Store, memory: Bytes) -> OpenTables {
        let cache = Bytes(LARGEST_CACHE.min(memory.0 / MAX_OPEN as u64));
        OpenTables { store, cache, open: Mutex::default() }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn stamp(&self, rules: &Rules) -> Option<Stamp> {
        let file = self.store.path(rules).metadata().ok()?;
        Some((file.len(), file.modified().ok()?))
    }

    /// A name for downloads that tells the game from its variants. It is safe in a header.
    pub fn stem(&self, rules: &Rules) -> String {
        let path = self.store.path(rules);
        let mut stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if rules.definition().source().is_some() {
            // Such a table is named by a hash of what its rules mean, which tells a person nothing.
            let changed = rules.options().iter().filter(|it| it.value != it.default);
            let options: String =
                changed.map(|it| format!(".{}-{:.12}", it.name, it.value)).collect();
            stem = format!("{}{options}.{}", rules.id(), &stem[stem.len() - 8..]);
        }
        stem.replace(|letter: char| !letter.is_ascii_alphanumeric() && !".-".contains(letter), "_")
    }

    /// The table that is in the folder now, which another process may have replaced or removed.
    pub fn table(&self, rules: &Rules) -> Result<Option<Arc<Table>>> {
        let stamp = self.stamp(rules);
        let mut open = locked(&self.open);
        let kept = open.extract_if(.., |(_, table)| table.rules() == rules).next();
        let table = match kept {
            Some((old, table)) if Some(old) == stamp => Some(table),
            _ => self.store.open(rules)?.map(|table| Arc::new(table.with_cache(self.cache))),
        };
        open.extend(stamp.zip(table.clone()));
        if open.len() > MAX_OPEN {
            open.remove(0);
        }
        Ok(table)
    }
}
