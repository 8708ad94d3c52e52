//! The leader's file from which a solve can resume within a tier.
//!
//! ```text
//! | entry | entry | ... | commit | entry | ... | commit |     each:  | length 4 | CRC-32 4 | postcard |
//! ```
//!
//! The entries up to a commit restore the store as it then was. A commit's stamp ties it to one
//! checkpoint of the draft. That checkpoint is made first, so a crash in between leaves either the
//! old pair or a checkpoint that needs no journal.
//!
//! A commit is synced while the solve goes on. A whole new journal replaces the old one only then.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

use kalmar_system::Instant;
use kalmar_system::fs::{self, File, sync};
use serde::{Deserialize, Serialize};

use super::compressed::{CompressedPage, MAX_BYTES};
use super::driver::Writer;
use super::schedule::{PageSet, State};
use crate::table::Draft;
use crate::util::files::rename_durably;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// Unit tests save as often as they can.
const SAVE_EVERY: Duration = Duration::from_secs(if cfg!(test) { 0 } else { 30 });
/// A save is followed by this many times its own duration of work, up to `MAX_INTERVAL`.
const WORK_PER_SAVE: u32 = 10;
const MAX_INTERVAL: Duration = Duration::from_secs(50);

#[derive(Serialize, Deserialize)]
pub enum Entry {
    Page(PageSet, usize, CompressedPage),
    Forget(PageSet),
    Commit { stamp: u64, state: State },
}

/// Receives the entries that come before a commit.
pub type Sink<'a> = &'a mut dyn FnMut(Entry) -> Result<()>;

pub struct Journal {
    path: PathBuf,
    /// Where its last commit ends.
    len: u64,
    /// That commit's stamp and state, until a solve carries on from it.
    last: Option<(u64, State)>,
    /// The draft's stamp and its number of tiers at the last checkpoint that this has made.
    checkpointed: Option<(u64, usize)>,
    next_save: Instant,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl Journal {
    /// A draft's journal in a folder, as far as it is whole.
    pub fn open(folder: &Path, draft: &Draft, progress: &dyn Progress) -> Journal {
        let mut journal = Journal::empty(folder.join(draft.scratch_name()));
        // A solve that was killed during a sync has left its last commit in the new file.
        let mut fresh = Journal::empty(journal.fresh_path());
        if fresh.find_last_commit().is_ok() && fresh.state(draft).is_some() {
            let _ = rename_durably(&fresh.path, &journal.path);
        }
        let harmless = [io::ErrorKind::NotFound, io::ErrorKind::UnexpectedEof];
        if let Err(error) = journal.find_last_commit()
            && !harmless.contains(&error.kind())
        {
            let path = journal.path.display();
            progress
                .note(&format!("{path} cannot all be used ({error}), so some work is done again"));
        }
        if journal.state(draft).is_none() {
            journal.remove();
        }
        journal
    }

    fn empty(path: PathBuf) -> Journal {
        let next_save = Instant::now() + SAVE_EVERY;
        Journal { path, len: 0, last: None, checkpointed: None, next_save, syncing: None }
    }

    /// Its last state, if that goes with the draft as it is.
    pub fn state(&self, draft: &Draft) -> Option<&State> {
        self.last.as_ref().filter(|(stamp, _)| *stamp == draft.stamp()).map(|(_, state)| state)
    }

    /// The entries that lead to its last state, which it then forgets.
    pub fn replay(&mut self) -> Result<impl Iterator<Item = Result<Entry>> + use<>> {
        self.forget_state();
        self.finish_sync()?;
        let path = self.path.clone();
        let mut file = BufReader::new(File::open(&path).map_err(Error::io(&path))?.take(self.len));
        Ok(std::iter::from_fn(move || read_entry(&mut file).map_err(Error::io(&path)).transpose()))
    }

    /// Makes sure that no solve carries on from its last state.
    pub fn forget_state(&mut self) {
        self.last = None;
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_due(&self) -> bool {
        fs::IS_DURABLE && Instant::now() >= self.next_save
    }

    /// Sets the time of the next save, from how long the one that `began` has taken.
    pub fn postpone(&mut self, began: Instant) {
        self.next_save =
            Instant::now() + (WORK_PER_SAVE * began.elapsed()).clamp(SAVE_EVERY, MAX_INTERVAL);
    }

    pub fn remove(&mut self) {
        let _ = self.finish_sync();
        // A journal that stays is harmless: it matches no checkpoint.
        let _ = fs::remove_file(&self.path);
        let _ = fs::remove_file(self.fresh_path());
        self.len = 0;
        self.last = None;
    }

    fn finish_sync(&mut self) -> Result<()> {
        let synced = self.syncing.take().and_then(|thread| thread.join().ok());
        synced.unwrap_or(Ok(())).map_err(Error::io(&self.path))
    }

    fn fresh_path(&self) -> PathBuf {
        self.path.with_added_extension("new")
    }

    fn find_last_commit(&mut self) -> io::Result<()> {
        let mut file = BufReader::new(File::open(&self.path)?);
        while let Some(entry) = read_entry(&mut file)? {
            if let Entry::Commit { stamp, state } = entry {
                self.last = Some((stamp, state));
                self.len = file.stream_position()?;
            }
        }
        Ok(())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        let _ = self.finish_sync();
    }
}

impl Writer<'_> {
    /// Saves the draft, the entries that `fill` gives, and a state. They are added to the journal,
    /// or replace it `anew`.
    pub fn commit(
        &mut self,
        state: &State,
        anew: bool,
        fill: impl FnOnce(Sink) -> Result<()>,
    ) -> Result<()> {
        let Writer { written, draft, journal } = self;
        journal.finish_sync()?;
        let stamp = draft.stamp();
        let standing = Some((stamp, written.reach.len() + written.deepest.len()));
        if journal.checkpointed != standing {
            draft.checkpoint(written)?;
            journal.checkpointed = standing;
        }
        let (path, start) =
            if anew { (journal.fresh_path(), 0) } else { (journal.path.clone(), journal.len) };
        let failed = Error::io(&path);
        let file = File::options().write(true).create(true).truncate(anew).open(&path);
        let mut file = file.map_err(&failed)?;
        file.set_len(start).and_then(|()| file.seek(SeekFrom::End(0))).map_err(&failed)?;
        let write = || {
            let mut out = BufWriter::new(&file);
            fill(&mut |entry| write_entry(&mut out, &entry).map_err(&failed))?;
            write_entry(&mut out, &Entry::Commit { stamp, state: state.clone() })
                .and_then(|()| out.flush())
                .and_then(|()| out.stream_position())
                .map_err(&failed)
        };
        // Half a commit would only keep a full disk full.
        let len = write().inspect_err(|_| _ = file.set_len(start))?;
        let (written_to, target) = (path.clone(), journal.path.clone());
        let save = move || {
            sync(&file)?;
            if anew { rename_durably(&written_to, &target) } else { Ok(()) }
        };
        journal.syncing = Some(std::thread::Builder::new().spawn(save).map_err(&failed)?);
        journal.len = len;
        journal.last = Some((stamp, state.clone()));
        Ok(())
    }
}

fn write_entry(file: &mut impl Write, entry: &Entry) -> io::Result<()> {
    let bytes = postcard::to_stdvec(entry).map_err(io::Error::other)?;
    let words = [bytes.len() as u32, crc32fast::hash(&bytes)].map(u32::to_le_bytes);
    file.write_all(words.as_flattened())?;
    file.write_all(&bytes)
}

/// `None` at the end of the file.
fn read_entry(file: &mut impl BufRead) -> io::Result<Option<Entry>> {
    if file.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut words = [[0; 4]; 2];
    file.read_exact(words.as_flattened_mut())?;
    let [len, checksum] = words.map(u32::from_le_bytes);
    let mut bytes = vec![0; MAX_BYTES.min(len as usize)];
    file.read_exact(&mut bytes)?;
    let entry = (crc32fast::hash(&bytes) == checksum).then(|| postcard::from_bytes(&bytes).ok());
    entry
        .flatten()
        .map(Some)
        .ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "it is damaged"))
}
