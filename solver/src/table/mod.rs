//! The table file: writing it, and reading it whichever engine made it.

mod block;
mod cache;
pub(crate) mod cubes;
mod draft;
mod files;
mod format;
pub(crate) mod keyed;
mod probe;
mod scan;
mod summary;

use std::path::Path;
use std::sync::Arc;

use kalmar_bitboards::Rules;

pub(crate) use block::Classes;
pub(crate) use draft::{Contents, Draft};
pub(crate) use files::{followed, lock, lock_if_free, rename_durably, table_of_leftover};
pub(crate) use format::{Extent, Frame, Record};
pub use probe::RankedMove;
pub use summary::{Census, Counts, Longest, Summary, Tally};

use crate::{Bytes, Engine, Error, Result};
use block::Block;
use cache::Cache;
use cubes::CubeBlock;
use format::{Header, Source};
use keyed::KeyedBlock;

/// Enough for the blocks of a probe's best line, and little enough for a small process.
const DEFAULT_CACHE: u64 = 16 << 20;

/// The verdict of every position of a game, in a file that is read as it is needed.
pub struct Table {
    source: Source,
    rules: Rules,
    header: Header,
    index: Vec<Record>,
    cache: Cache,
}

impl Table {
    /// Opens a table of a game of the catalogue.
    ///
    /// # Errors
    /// If the file is not a table, is damaged, or is of rules that this release does not have.
    pub fn open(path: impl AsRef<Path>) -> Result<Table> {
        Table::open_with(path.as_ref(), |summary| {
            let options = summary.options.iter().map(|(name, value)| format!("{name}={value}"));
            let rules = kalmar_bitboards::family(&summary.game).and_then(|it| it.member(options));
            rules.map_err(|error| format!("is of rules that this Kalmar does not have: {error}"))
        })
    }

    /// Opens a table that must be of these rules, which need not be in the catalogue.
    ///
    /// # Errors
    /// As [`Table::open`], and if it is of another game or other options.
    pub fn open_for(path: impl AsRef<Path>, rules: &Rules) -> Result<Table> {
        Table::open_with(path.as_ref(), |summary| {
            let options = summary.options.iter().map(|(name, value)| format!("{name}={value}"));
            // Read through the family, so that an option added since takes its default.
            let same_game = summary.game == rules.id();
            match same_game.then(|| rules.definition().member(options.clone())) {
                Some(Ok(found)) if found == *rules => Ok(found),
                Some(_) => Err(format!(
                    "is a table of {} {}, not of {rules}",
                    summary.game,
                    options.collect::<Vec<_>>().join(" ").escape_debug()
                )),
                None => {
                    Err(format!("is a table of {}, not of {rules}", summary.game.escape_debug()))
                }
            }
        })
    }

    fn open_with(path: &Path, rules: impl Fn(&Summary) -> Result<Rules, String>) -> Result<Table> {
        let source = Source::open(path)?;
        let (index, header) = source.tail()?;
        let foreign = |reason| Error::ForeignTable { path: path.to_owned(), reason };
        let rules = rules(&header.summary).map_err(foreign)?;
        let (stored, current) = (header.summary.rules_revision, rules.definition().revision());
        if stored != current {
            return Err(foreign(format!(
                "is of revision {stored} of the rules of {rules}, which are at revision {current}; \
                 solve the game again"
            )));
        }
        let cache = Cache::new(index.len(), DEFAULT_CACHE);
        Ok(Table { source, rules, header, index, cache })
    }

    /// Whether a file begins as a table does, even a damaged one or one of a newer format.
    pub fn is_table(path: impl AsRef<Path>) -> bool {
        format::has_magic(path.as_ref()).unwrap_or(false)
    }

    /// Lets the table keep this much of itself in memory, which speeds up many probes.
    #[must_use]
    pub fn with_cache(mut self, memory: Bytes) -> Table {
        self.cache.budget = memory.0;
        self
    }

    /// The rules that it solves.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What it says of itself.
    pub fn summary(&self) -> &Summary {
        &self.header.summary
    }

    /// Its census in detail, if one was taken.
    pub fn census(&self) -> Option<&Census> {
        self.header.census.as_ref()
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// The size of its file.
    pub fn size(&self) -> Bytes {
        Bytes(self.source.len)
    }

    pub(crate) fn index(&self) -> &[Record] {
        &self.index
    }

    /// The error for a table that contradicts itself or the rules.
    pub(crate) fn damaged(&self, reason: impl Into<String>) -> Error {
        self.source.damaged(reason)
    }

    /// A block from the cache, or else from the file and then perhaps kept.
    fn cached(&self, number: usize) -> Result<Arc<dyn Block>> {
        self.cache.get(number, || self.load(number))
    }

    /// A block for a reader that will not come back to it.
    fn load(&self, number: usize) -> Result<Arc<dyn Block>> {
        if let Some(block) = self.cache.kept(number) {
            return Ok(block.clone());
        }
        let record = &self.index[number];
        if self.summary().engine == Engine::Cube {
            return Ok(Arc::new(self.cube_block(record, self.summary().has_census)?));
        }
        let plain = self.source.frame(record.verdicts)?;
        let block = KeyedBlock::decode(record, &plain, self.summary().has_depths);
        Ok(Arc::new(block.ok_or_else(|| self.malformed(record))?))
    }

    /// A block of the cube engine, with its reach or without.
    pub(crate) fn cube_block(&self, record: &Record, with_reach: bool) -> Result<CubeBlock> {
        let (plain, has_depths) = (self.source.frame(record.verdicts)?, self.summary().has_depths);
        let cubes = self.rules.batch().cubes();
        let block = cubes.and_then(|cubes| CubeBlock::decode(cubes, record, plain, has_depths));
        let mut block = block.ok_or_else(|| self.malformed(record))?;
        if with_reach {
            block
                .set_reach(self.source.frame(record.reach)?)
                .ok_or_else(|| self.malformed(record))?;
        }
        Ok(block)
    }

    fn malformed(&self, record: &Record) -> Error {
        self.damaged(format!("the block at byte {} is malformed", record.verdicts.offset))
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Table({}, {})", self.rules, self.path().display())
    }
}
