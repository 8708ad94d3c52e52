//! The names of the files that lie beside an unfinished table.
//!
//! ```text
//! TABLE.lock                                held while a store decides whether to solve
//! TABLE.partial, TABLE.resume               the frames and the checkpoint of a solve
//! TABLE.scratch                             its pages at that checkpoint, if it works in pages
//! TABLE.1f2e3d4c.partial, ....resume        the same, while the first two are another solve's
//! ```

use std::path::{Path, PathBuf};

/// The two files of one unfinished solve.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Slot {
    pub partial: PathBuf,
    pub resume: PathBuf,
}

impl Slot {
    /// The slot that a solve takes unless another's checkpoint is there.
    pub fn first(table: &Path) -> Slot {
        Slot {
            partial: table.with_added_extension("partial"),
            resume: table.with_added_extension("resume"),
        }
    }

    pub fn tagged(table: &Path, tag: u32) -> Slot {
        Slot::first(&table.with_added_extension(format!("{tag:08x}")))
    }

    /// Where a checkpoint is written before it is renamed.
    pub fn next_resume(&self) -> PathBuf {
        self.resume.with_added_extension("new")
    }
}

/// The table that a file of an unfinished solve belongs to, going by its name.
pub(crate) fn table_of_leftover(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let suffixes = [".partial", ".resume", ".resume.new", ".scratch", ".scratch.new", ".lock"];
    let stem = suffixes.into_iter().find_map(|suffix| name.strip_suffix(suffix))?;
    let is_tag = |tag: &str| tag.len() == 8 && tag.bytes().all(|it| it.is_ascii_hexdigit());
    let untagged = stem.rsplit_once('.').filter(|(_, tag)| is_tag(tag));
    Some(path.with_file_name(untagged.map_or(stem, |(table, _)| table)))
}
