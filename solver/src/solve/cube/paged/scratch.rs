//! The file that holds what does not fit in memory.
//!
//! It has no name, so the system takes it back however the solve ends.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::util::files::{read_at, write_at};
use crate::{Error, Result};

pub struct Scratch {
    folder: PathBuf,
    /// It is made when it is first needed.
    file: OnceLock<File>,
    space: Mutex<Space>,
    read: AtomicU64,
    written: AtomicU64,
}

/// Room comes in a few sizes, so that what one page gives up another can take.
#[derive(Default)]
struct Space {
    end: u64,
    /// The offsets of the free places of each size.
    free: BTreeMap<u64, Vec<u64>>,
}

/// Some bytes in the file.
#[derive(Clone, Copy)]
pub struct Filed {
    offset: u64,
    pub len: u32,
    checksum: u32,
}

/// The room for so many bytes: up to an eighth more, in whole pages of the disk.
fn room_for(len: u32) -> u64 {
    let len = u64::from(len);
    len.next_multiple_of((len.next_power_of_two() / 16).max(4096))
}

impl Scratch {
    pub fn new(folder: &Path) -> Scratch {
        Scratch {
            folder: folder.to_owned(),
            file: OnceLock::new(),
            space: Mutex::default(),
            read: AtomicU64::new(0),
            written: AtomicU64::new(0),
        }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<Filed> {
        let len = bytes.len() as u32;
        let mut space = self.space();
        let file = self.file().map_err(|error| self.error(error))?;
        let offset = space.free.get_mut(&room_for(len)).and_then(Vec::pop).unwrap_or(space.end);
        space.end = space.end.max(offset + room_for(len));
        drop(space);
        write_at(file, offset, bytes).map_err(|error| self.error(error))?;
        self.written.fetch_add(len.into(), Relaxed);
        Ok(Filed { offset, len, checksum: crc32fast::hash(bytes) })
    }

    pub fn read(&self, filed: Filed) -> Result<Vec<u8>> {
        let mut bytes = vec![0; filed.len as usize];
        let read = self.file().and_then(|file| read_at(file, filed.offset, &mut bytes));
        read.map_err(|error| self.error(error))?;
        self.read.fetch_add(filed.len.into(), Relaxed);
        if crc32fast::hash(&bytes) == filed.checksum { Ok(bytes) } else { Err(self.damaged()) }
    }

    pub fn release(&self, filed: Filed) {
        self.space().free.entry(room_for(filed.len)).or_default().push(filed.offset);
    }

    /// The bytes that it has read, and those that it has written.
    pub fn traffic(&self) -> [u64; 2] {
        [&self.read, &self.written].map(|bytes| bytes.load(Relaxed))
    }

    pub fn damaged(&self) -> Error {
        self.error(io::Error::new(io::ErrorKind::InvalidData, "it is damaged"))
    }

    fn space(&self) -> MutexGuard<'_, Space> {
        self.space.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn file(&self) -> io::Result<&File> {
        if let Some(file) = self.file.get() {
            return Ok(file);
        }
        let file = tempfile::tempfile_in(&self.folder)?;
        Ok(self.file.get_or_init(|| file))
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
    fn room_is_used_again_and_damage_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let scratch = Scratch::new(folder.path());
        let [first, second] = [1, 2].map(|byte| scratch.write(&[byte; 5000]).unwrap());
        scratch.release(first);
        let third = scratch.write(&[3; 6000]).unwrap();
        assert_eq!(third.offset, first.offset);
        assert_eq!(scratch.read(second).unwrap(), [2; 5000]);
        write_at(scratch.file().unwrap(), third.offset + 7, &[0]).unwrap();
        assert!(scratch.read(third).unwrap_err().to_string().contains("damaged"));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
