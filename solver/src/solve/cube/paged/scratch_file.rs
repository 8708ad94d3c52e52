//! The file that holds what does not fit in memory.
//!
//! It has no name, so the system takes it back however the solve ends. A file takes one write at a
//! time, so it is in a few shards, among which the threads are shared out.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use kalmar_system::fs::{File, read_at, tempfile_in, write_at};
use kalmar_system::lock;

use crate::{Error, Result};

pub struct ScratchFile {
    folder: PathBuf,
    shards: [Shard; SHARDS],
    read: AtomicU64,
    written: AtomicU64,
}

const SHARDS: usize = 8;

#[derive(Default)]
struct Shard {
    /// The file is made when it is first needed.
    file: OnceLock<File>,
    space: Mutex<Space>,
}

/// A segregated free list: slots come in a few sizes, so that one page can reuse another's.
#[derive(Default)]
struct Space {
    end: u64,
    /// The offsets of the free slots of each size.
    free: BTreeMap<u64, Vec<u64>>,
}

/// Some bytes in the file.
#[derive(Clone, Copy)]
pub struct FileSlot {
    shard: usize,
    offset: u64,
    pub len: u32,
    checksum: u32,
}

/// The size of the slot for `len` bytes: up to an eighth more, in whole pages of the disk.
fn slot_size(len: u32) -> u64 {
    let len = u64::from(len);
    len.next_multiple_of((len.next_power_of_two() / 16).max(4096))
}

impl ScratchFile {
    pub fn new(folder: &Path) -> ScratchFile {
        ScratchFile {
            folder: folder.to_owned(),
            shards: Default::default(),
            read: AtomicU64::new(0),
            written: AtomicU64::new(0),
        }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<FileSlot> {
        let len = bytes.len() as u32;
        let shard = rayon::current_thread_index().unwrap_or(0) % SHARDS;
        let mut space = lock(&self.shards[shard].space);
        let file = self.file(shard).map_err(|error| self.error(error))?;
        let offset = space.free.get_mut(&slot_size(len)).and_then(Vec::pop).unwrap_or(space.end);
        space.end = space.end.max(offset + slot_size(len));
        drop(space);
        write_at(file, offset, bytes).map_err(|error| self.error(error))?;
        self.written.fetch_add(len.into(), Relaxed);
        Ok(FileSlot { shard, offset, len, checksum: crc32fast::hash(bytes) })
    }

    pub fn read(&self, slot: FileSlot) -> Result<Vec<u8>> {
        let mut bytes = vec![0; slot.len as usize];
        self.read_into(slot, &mut bytes).map(|()| bytes)
    }

    /// Fills `bytes`, which are as long as the slot.
    pub fn read_into(&self, slot: FileSlot, bytes: &mut [u8]) -> Result<()> {
        let read = self.file(slot.shard).and_then(|file| read_at(file, slot.offset, bytes));
        read.map_err(|error| self.error(error))?;
        self.read.fetch_add(slot.len.into(), Relaxed);
        if crc32fast::hash(bytes) == slot.checksum { Ok(()) } else { Err(self.damaged()) }
    }

    pub fn release(&self, slot: FileSlot) {
        let mut space = lock(&self.shards[slot.shard].space);
        space.free.entry(slot_size(slot.len)).or_default().push(slot.offset);
    }

    /// The bytes read, and the bytes written.
    pub fn traffic(&self) -> [u64; 2] {
        [&self.read, &self.written].map(|bytes| bytes.load(Relaxed))
    }

    pub fn damaged(&self) -> Error {
        self.error(io::Error::new(io::ErrorKind::InvalidData, "it is damaged"))
    }

    fn file(&self, shard: usize) -> io::Result<&File> {
        if let Some(file) = self.shards[shard].file.get() {
            return Ok(file);
        }
        let file = tempfile_in(&self.folder)?;
        Ok(self.shards[shard].file.get_or_init(|| file))
    }

    fn error(&self, cause: io::Error) -> Error {
        let text = format!(
            "the scratch file here has failed ({cause}); the same command resumes the solve"
        );
        Error::io(&self.folder)(io::Error::new(cause.kind(), text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_used_again_and_damage_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let scratch = ScratchFile::new(folder.path());
        let [first, second] = [1, 2].map(|byte| scratch.write(&[byte; 5000]).unwrap());
        scratch.release(first);
        let third = scratch.write(&[3; 6000]).unwrap();
        assert_eq!(third.offset, first.offset);
        assert_eq!(scratch.read(second).unwrap(), [2; 5000]);
        write_at(scratch.file(third.shard).unwrap(), third.offset + 7, &[0]).unwrap();
        assert!(scratch.read(third).unwrap_err().to_string().contains("damaged"));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
