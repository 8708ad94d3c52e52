//! The table file: writing it, and reading it whichever engine made it.

mod block;
mod cache;
pub(crate) mod cubes;
mod draft;
mod format;
pub(crate) mod keyed;
pub(crate) mod output_file;
mod probe;
mod provenance;
#[cfg(feature = "web")]
mod rewrite;
mod scan;
mod slot;
mod summary;
mod verdict;
mod verify;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use block::Block;
pub(crate) use block::Classes;
use cache::Cache;
use cubes::{Codec, CubeBlock, CubeSource};
pub(crate) use draft::{Contents, Draft};
pub(crate) use format::{Extent, Frame, IndexRecord};
use format::{Header, TableFile};
use kalmar_bitboards::Rules;
use kalmar_bitboards::internal::Cubes;
use kalmar_language::internal::{Compiled, Orbits};
use keyed::KeyedBlock;
pub use probe::RankedMove;
pub(crate) use slot::table_of_leftover;
pub use summary::{Census, Counts, Engine, Longest, Summary, Tally};
pub use verdict::{Value, Verdict};
pub use verify::{Verified, Verifier};

use crate::games::Catalogue;
use crate::kernel::Simd;
use crate::util::memory::Bytes;
use crate::{Error, Result};

/// Enough for the blocks of a probe's best line, and little enough for a small process.
const DEFAULT_CACHE: Bytes = Bytes(16 << 20);
/// The planes of a block with depths of up to 255.
const LIKELY_PLANES: u64 = 10;

/// The verdict of every position of a game, in a file that is read as it is needed.
pub struct Table {
    file: TableFile,
    rules: Rules,
    /// Present if some symmetry moves the start.
    orbits: Option<Arc<dyn Orbits>>,
    /// Present if the cube engine made it.
    cubes: Option<CubeSource>,
    /// The rules without `start` and `endgame`, once a probe has needed them.
    whole_game: OnceLock<Option<Rules>>,
    header: Header,
    index: Vec<IndexRecord>,
    most_pieces: u32,
    cache: Cache,
}

impl Table {
    /// Opens a table of a rules file, or of a game of Kalmar's catalogue.
    ///
    /// # Errors
    /// If the file is not a table, is damaged, or is of rules that this release does not have.
    pub fn open(path: impl AsRef<Path>) -> Result<Table> {
        Table::open_in(path, &Catalogue::default())
    }

    /// Opens a table of a rules file, or of a game of this catalogue.
    ///
    /// # Errors
    /// As [`Table::open`].
    pub fn open_in(path: impl AsRef<Path>, catalogue: &Catalogue) -> Result<Table> {
        Table::open_with(path.as_ref(), |summary| summary.rules_in(catalogue))
    }

    /// Opens a table that must be of these rules, which need not be in the catalogue.
    ///
    /// # Errors
    /// As [`Table::open`], and if it is of another game or other options.
    pub fn open_for(path: impl AsRef<Path>, rules: &Rules) -> Result<Table> {
        let mut table = Table::open_with(path.as_ref(), |summary| {
            summary.check_is_of(rules).map(|()| rules.clone())
        })?;
        // A file that means the same may have been renamed, or have other options.
        if let Some(source) = rules.definition().source() {
            let summary = &mut table.header.summary;
            summary.game = rules.id().to_owned();
            summary.options = summary::options_of(rules);
            summary.source = Some(source.to_owned());
        }
        Ok(table)
    }

    /// A table's summary, even if this build does not have its game.
    ///
    /// # Errors
    /// If the file is not a table, or is damaged.
    pub fn read_summary(path: impl AsRef<Path>) -> Result<Summary> {
        Ok(TableFile::open(path.as_ref())?.tail()?.1.summary)
    }

    fn open_with(path: &Path, rules: impl Fn(&Summary) -> Result<Rules, String>) -> Result<Table> {
        let file = TableFile::open(path)?;
        let (index, header) = file.tail()?;
        let foreign = |reason| Error::ForeignTable { path: path.to_owned(), reason };
        let rules = rules(&header.summary).map_err(foreign)?;
        if !header.summary.has_true_symmetries(&rules) {
            return Err(file.damaged(
                "it was solved with a symmetry that its rules do not have, so its values may be wrong",
            ));
        }
        header.summary.check_keys(&rules).map_err(foreign)?;
        let orbits = Compiled::of(&rules).and_then(Compiled::orbits);
        let cubes = header.summary.cubes(&rules).map_err(foreign)?;
        let most_pieces = index.iter().map(|record| record.pieces.1).max().unwrap_or(0);
        let table = Table {
            file,
            rules,
            orbits,
            cubes,
            whole_game: OnceLock::new(),
            header,
            index,
            most_pieces,
            cache: Cache::new(std::iter::empty(), Bytes(0)),
        };
        Ok(table.with_cache(DEFAULT_CACHE))
    }

    /// The most pieces that one of its positions can have.
    pub fn most_pieces(&self) -> u32 {
        self.most_pieces
    }

    /// Whether a file begins as a table does, even a damaged one or one of a newer format.
    pub fn is_table(path: impl AsRef<Path>) -> bool {
        format::has_magic(path.as_ref()).unwrap_or(false)
    }

    /// Lets the table keep this much of itself in memory, which speeds up many probes.
    #[must_use]
    pub fn with_cache(mut self, memory: Bytes) -> Table {
        // The index does not say how many planes a block has, and so they are guessed.
        let views = self.cubes().map(|cubes| cubes.views() as u64);
        let planes = if self.summary().has_depths { LIKELY_PLANES } else { 2 };
        let reach = if self.summary().has_census { views.unwrap_or(0) } else { 0 };
        let decoded_bytes = |record: &IndexRecord| match views {
            Some(views) => u64::from(record.entries) / (8 * views) * (planes + reach),
            None => u64::from(record.entries) * keyed::ENTRY_BYTES,
        };
        self.cache = Cache::new(self.index.iter().map(decoded_bytes), memory);
        self
    }

    /// The rules that it solves.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The summary in its header.
    pub fn summary(&self) -> &Summary {
        &self.header.summary
    }

    /// Its census in detail, if one was taken.
    pub fn census(&self) -> Option<&Census> {
        self.header.census.as_ref()
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The size of its file.
    pub fn size(&self) -> Bytes {
        Bytes(self.file.len)
    }

    /// Its cubes, if the cube engine made it.
    pub(crate) fn cubes(&self) -> Option<&dyn Cubes> {
        self.cubes.as_ref().map(CubeSource::cubes)
    }

    /// Its summary and its file, as `kalmar info --json` shows them.
    pub(crate) fn info(&self) -> serde_json::Value {
        self.summary().to_json(self.path(), self.size())
    }

    pub(crate) fn index(&self) -> &[IndexRecord] {
        &self.index
    }

    /// The error for a table that contradicts itself or the rules.
    pub(crate) fn damaged(&self, reason: impl Into<String>) -> Error {
        self.file.damaged(reason)
    }

    /// A block from the cache, or else from the file and then added to the cache.
    fn cached(&self, number: usize) -> Result<Arc<dyn Block>> {
        let insert = |block: &Arc<dyn Block>| self.cache.insert(number, block.clone());
        self.cache.get(number).map_or_else(|| self.decode(number).inspect(insert), Ok)
    }

    /// A block for a reader that will not come back to it, which leaves the cache as it is.
    fn uncached(&self, number: usize) -> Result<Arc<dyn Block>> {
        self.cache.get(number).map_or_else(|| self.decode(number), Ok)
    }

    fn decode(&self, number: usize) -> Result<Arc<dyn Block>> {
        let record = &self.index[number];
        if self.summary().engine == Engine::Cube {
            return Ok(Arc::new(self.cube_block(record, self.summary().has_census)?));
        }
        let plain = self.file.frame(record.verdicts)?;
        let block =
            KeyedBlock::decode(record, &plain, self.summary().has_depths, self.orbits.clone());
        Ok(Arc::new(block.ok_or_else(|| self.malformed(record))?))
    }

    /// A block of the cube engine, with its reach or without.
    pub(crate) fn cube_block(&self, record: &IndexRecord, with_reach: bool) -> Result<CubeBlock> {
        let malformed = || self.malformed(record);
        let cubes = self.cubes().ok_or_else(malformed)?;
        let plain = self.file.frame(record.verdicts)?;
        let (codec, verdicts) =
            Codec::decode_verdicts(cubes, Simd::chosen()?, record, plain).ok_or_else(malformed)?;
        let reach = match with_reach {
            true => codec.decode_reach(self.file.frame(record.reach)?).ok_or_else(malformed)?,
            false => Vec::new(),
        };
        Ok(codec.into_block(verdicts, reach, self.summary().has_depths))
    }

    fn malformed(&self, record: &IndexRecord) -> Error {
        self.damaged(format!("the block at byte {} is malformed", record.verdicts.offset))
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Table({}, {})", self.rules, self.path().display())
    }
}
