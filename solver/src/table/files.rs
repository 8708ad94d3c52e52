//! Locking, syncing and renaming files, and the names of those that lie beside an unfinished table.
//!
//! ```text
//! TABLE.lock                                held while a store decides whether to solve
//! TABLE.partial, TABLE.resume               the frames and the checkpoint of a solve
//! TABLE.scratch                             its pages at that checkpoint, if it works in pages
//! TABLE.1f2e3d4c.partial, ....resume        the same, while the first two are another solve's
//! ```

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::util::progress::Progress;
use crate::{Error, Result};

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

/// The folder of a file, in a form that can be opened.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that a link points to, which is to be replaced rather than the link.
pub(crate) fn followed(path: &Path) -> PathBuf {
    let linked = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    linked.unwrap_or_else(|| path.to_owned())
}

/// Creates or opens a file and locks it, waiting its turn. The holder may remove or rename it.
/// Where the file system has no locks, the file is returned without one.
pub(crate) fn lock(path: &Path, progress: &dyn Progress) -> Result<File> {
    let mut has_told = false;
    loop {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(Error::io(path))?;
        match file.try_lock() {
            // The process that held the lock may have renamed the file in the meantime.
            Ok(()) if is_at(&file, path) => return Ok(file),
            Ok(()) => {}
            Err(TryLockError::Error(error)) => {
                progress.note(&format!(
                    "{} cannot be locked ({error}), so let no other process write it meanwhile",
                    path.display()
                ));
                return Ok(file);
            }
            Err(TryLockError::WouldBlock) => {
                if !std::mem::replace(&mut has_told, true) {
                    progress.note(&format!("waiting for the process that has {}", path.display()));
                }
                progress.step(0)?;
                std::thread::sleep(Duration::from_millis(50));
            }
        }
    }
}

/// Locks a file if it exists, without waiting. An error means that someone may be holding it.
pub(crate) fn lock_if_free(path: &Path) -> io::Result<Option<File>> {
    // NFS locks only a file that is open for writing.
    let file = File::options().read(true).write(true).open(path).or_else(|_| File::open(path));
    let file = match file {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => file?,
    };
    file.try_lock().map_err(busy)?;
    Ok(Some(file))
}

fn busy(refusal: TryLockError) -> io::Error {
    let reason = match refusal {
        TryLockError::WouldBlock => "a running solve is using it".to_owned(),
        TryLockError::Error(error) => format!(
            "a running solve may be using it, since its lock cannot be tested ({error}); \
             if none is, delete it by hand"
        ),
    };
    io::Error::new(io::ErrorKind::ResourceBusy, reason)
}

fn is_at(file: &File, path: &Path) -> bool {
    let open = file.try_clone().and_then(same_file::Handle::from_file);
    matches!((open, same_file::Handle::from_path(path)), (Ok(open), Ok(named)) if open == named)
}

/// Makes a file's contents survive a crash, as far as its file system can.
///
/// The standard library asks for a full sync, which SMB on macOS refuses though it has a plain one.
#[cfg(unix)]
pub(crate) fn sync(file: &File) -> io::Result<()> {
    use rustix::io::Errno;
    const REFUSALS: [Errno; 5] =
        [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY, Errno::NOSYS];
    let is_refusal = |errno: Errno| REFUSALS.contains(&errno);
    match file.sync_all() {
        Err(error) if Errno::from_io_error(&error).is_some_and(is_refusal) => {
            rustix::fs::fsync(file)
                .or_else(|it| if is_refusal(it) { Ok(()) } else { Err(it.into()) })
        }
        synced => synced,
    }
}

/// Makes a file's contents survive a crash, as far as its file system can.
#[cfg(windows)]
pub(crate) fn sync(file: &File) -> io::Result<()> {
    /// `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    const REFUSALS: [i32; 2] = [1, 50];
    match file.sync_all() {
        Err(error) if error.raw_os_error().is_some_and(|it| REFUSALS.contains(&it)) => Ok(()),
        synced => synced,
    }
}

pub(crate) fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    // A rename lasts once its folder is synced, which not every system can do.
    let _ = File::open(folder_of(to)).and_then(|folder| sync(&folder));
    Ok(())
}

/// The free space on a file's disk, unless the disk has no known size, as with ramfs.
pub(super) fn free_space(path: &Path) -> Option<u64> {
    let disk = fs4::statvfs(path).ok()?;
    (disk.total_space() > 0).then(|| disk.available_space())
}

/// The free space of a folder, which need not exist yet.
pub(crate) fn free_space_near(folder: &Path) -> Option<u64> {
    free_space(folder.ancestors().find(|it| it.exists()).unwrap_or(Path::new(".")))
}

/// Fills `bytes` from an offset, whatever other threads are reading.
#[cfg(unix)]
pub(crate) fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

/// Fills `bytes` from an offset, whatever other threads are reading.
#[cfg(windows)]
pub(crate) fn read_at(file: &File, mut offset: u64, mut bytes: &mut [u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        let read = std::os::windows::fs::FileExt::seek_read(file, bytes, offset)?;
        if read == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        bytes = &mut bytes[read..];
        offset += read as u64;
    }
    Ok(())
}

/// Writes `bytes` at an offset, whatever other threads are doing elsewhere in the file.
#[cfg(unix)]
pub(crate) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

/// Writes `bytes` at an offset, whatever other threads are doing elsewhere in the file.
#[cfg(windows)]
pub(crate) fn write_at(file: &File, mut offset: u64, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        let written = std::os::windows::fs::FileExt::seek_write(file, bytes, offset)?;
        if written == 0 {
            return Err(io::ErrorKind::WriteZero.into());
        }
        bytes = &bytes[written..];
        offset += written as u64;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_disk_of_no_size_is_not_full() {
        // Like ramfs, it reports no blocks at all.
        assert_eq!(free_space(Path::new("/proc/self")), None);
        assert!(free_space(Path::new(".")).is_some());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_that_refuses_a_sync_is_no_failure() {
        let file = File::open("/dev/null").unwrap();
        assert!(file.sync_all().is_err() && sync(&file).is_ok());
    }

    #[test]
    fn a_lock_that_cannot_be_tested_counts_as_held() {
        let failed = busy(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        assert_eq!(failed.kind(), io::ErrorKind::ResourceBusy);
        assert!(failed.to_string().contains("cannot be tested"));
    }
}
