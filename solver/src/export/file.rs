//! Writing an export to a file, whole or not at all.
//!
//! The rows go to `.NAME.exporting`, which is renamed over `NAME` once it is synced. The name is
//! fixed, so what a killed export leaves behind is taken over by the next.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::table::{followed, lock, rename_durably};
use crate::{Error, Progress, Result, Table};

pub(super) fn save(
    path: &Path,
    progress: &dyn Progress,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<u64>,
) -> Result<u64> {
    spare_table(path)?;
    if is_stream(path) {
        let stream = File::options().append(true).open(path).map_err(Error::io(path))?;
        return compress(path, &stream, write);
    }
    let target = followed(path);
    let mut name = OsString::from(".");
    name.extend([target.file_name().unwrap_or_default(), ".exporting".as_ref()]);
    let draft = target.with_file_name(name);
    spare_table(&draft)?;
    let file = lock(&draft, &Waiting(progress)).map_err(|error| match error {
        Error::Io { source, .. } => Error::io(path)(source),
        error => error,
    })?;
    let finish = || {
        file.set_len(0).map_err(Error::io(path))?;
        let rows = compress(path, &file, write)?;
        spare_table(path)?;
        if let Ok(old) = target.metadata() {
            file.set_permissions(old.permissions()).map_err(Error::io(path))?;
        }
        file.sync_all().and_then(|()| rename_durably(&draft, &target)).map_err(Error::io(path))?;
        Ok(rows)
    };
    finish().inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// The folder that a file will be in, unless it is a stream.
pub(super) fn folder(path: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(followed(path)).ok().filter(|_| !is_stream(path))?;
    file.parent().map(Path::to_owned)
}

/// Says what an export waits for, where the lock would speak of a solve.
struct Waiting<'a>(&'a dyn Progress);

impl Progress for Waiting<'_> {
    fn note(&self, _: &str) {
        self.0.note("waiting for another export to the same file");
    }

    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

fn spare_table(path: &Path) -> Result<()> {
    if !Table::is_table(path) {
        return Ok(());
    }
    let reason = "it is a Kalmar table, so it is left alone; choose another name";
    Err(Error::io(path)(io::Error::new(io::ErrorKind::AlreadyExists, reason)))
}

/// A pipe, a device, or a name for a file that is already open. None of them can be replaced.
fn is_stream(path: &Path) -> bool {
    let aliases = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    aliases.iter().any(|alias| path.starts_with(alias))
        || path.metadata().is_ok_and(|found| !found.is_file())
}

fn compress(
    path: &Path,
    mut file: &File,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<u64>,
) -> Result<u64> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "gz" {
        let mut encoder = flate2::write::GzEncoder::new(file, flate2::Compression::new(2));
        let rows = write(&mut encoder)?;
        encoder.finish().map(|_| rows).map_err(Error::io(path))
    } else if extension == "zst" {
        let mut encoder = zstd::Encoder::new(file, 1).map_err(Error::io(path))?;
        encoder.include_checksum(true).map_err(Error::io(path))?;
        let rows = write(&mut encoder)?;
        encoder.finish().map(|_| rows).map_err(Error::io(path))
    } else {
        write(&mut file)
    }
}
