//! File locks, durable and atomic writes, free space, and positioned I/O.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::util::progress::Progress;
use crate::{Error, Result};

/// The folder of a file, in a form that can be opened.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that a link points to, which is to be replaced rather than the link.
pub(crate) fn resolve_symlink(path: &Path) -> PathBuf {
    let linked = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    linked.unwrap_or_else(|| path.to_owned())
}

/// Creates or opens a file and locks it, waiting its turn. The holder may remove or rename it.
/// Where the file system has no locks, the file is returned without one.
pub(crate) fn lock(path: &Path, progress: &dyn Progress) -> Result<File> {
    let mut has_noted = false;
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
                if !std::mem::replace(&mut has_noted, true) {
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

/// Replaces `target` by what `fill` writes, whole or not at all.
///
/// The temporary file has a fixed name and is locked.
/// So writers take turns, and the next one takes over what a killed process left.
pub(crate) fn write_atomically<T>(
    target: &Path,
    temporary: &Path,
    progress: &dyn Progress,
    fill: impl FnOnce(&File) -> Result<T>,
) -> Result<T> {
    let failed = Error::io(target);
    let file = lock(temporary, progress).map_err(|error| match error {
        Error::Io { source, .. } => failed(source),
        error => error,
    })?;
    let write = || {
        file.set_len(0).map_err(&failed)?;
        let filled = fill(&file)?;
        copy_permissions(target, &file).map_err(&failed)?;
        sync(&file).and_then(|()| rename_durably(temporary, target)).map_err(&failed)?;
        Ok(filled)
    };
    write().inspect_err(|_| drop(fs::remove_file(temporary)))
}

/// A file system with one mode for all its files may refuse to set even that one.
fn copy_permissions(old: &Path, new: &File) -> io::Result<()> {
    match old.metadata().map(|it| it.permissions()) {
        Ok(kept) if kept != new.metadata()?.permissions() => new.set_permissions(kept),
        _ => Ok(()),
    }
}

pub(crate) fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    // A rename lasts once its folder is synced, which not every system can do.
    let _ = File::open(folder_of(to)).and_then(|folder| sync(&folder));
    Ok(())
}

/// The free space on the disk of a path, which need not exist yet.
/// `None` if the disk has no known size, as with ramfs.
pub(crate) fn free_space(path: &Path) -> Option<u64> {
    let existing = path.ancestors().find(|it| it.exists()).unwrap_or(Path::new("."));
    let disk = fs4::statvfs(existing).ok()?;
    (disk.total_space() > 0).then(|| disk.available_space())
}

/// Fills `bytes` from an offset, whatever other threads are reading.
pub(crate) fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    positioned_io::ReadAt::read_exact_at(file, offset, bytes)
}

/// Writes `bytes` at an offset, whatever other threads are doing elsewhere in the file.
#[cfg(unix)]
pub(crate) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

/// Writes `bytes` at an offset, whatever other threads are doing elsewhere in the file.
#[cfg(windows)]
pub(crate) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    positioned_io::WriteAt::write_all_at(&mut file.try_clone()?, offset, bytes)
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
