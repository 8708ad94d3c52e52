//! The one writer of the files that a user names, tables apart.
//!
//! The bytes go to `.NAME.exporting`, which is renamed over `NAME` once it is synced.
//! That name is fixed, so what a killed process leaves behind is taken over by the next.
//!
//! Tables and rules files are never replaced.
//! They are told by their contents, so no link or other spelling of a path gets past the check.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use kalmar_language::RulesFile;

use crate::table::{Table, folder_of, followed, lock, rename_durably, sync};
use crate::util::progress::Progress;
use crate::{Error, Result};

/// Fails if the file plainly cannot or must not be written. Call it before long work.
pub(crate) fn check(path: &Path) -> Result<()> {
    let is_read_only = |found: fs::Metadata| found.is_file() && found.permissions().readonly();
    let (kind, reason) = if path.is_dir() {
        (ErrorKind::IsADirectory, "it is a folder")
    } else if !folder_of(path).is_dir() {
        (ErrorKind::NotFound, "its folder does not exist")
    } else if path.is_file() && Table::is_table(path) {
        (ErrorKind::AlreadyExists, "it is a Kalmar table, so it is left alone; choose another name")
    } else if path.is_file() && is_rules_file(path) {
        (ErrorKind::AlreadyExists, "it is a rules file, so it is left alone; choose another name")
    } else if followed(path).extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
        (ErrorKind::InvalidFilename, "that is the name of a rules file; choose another")
    } else if path.metadata().is_ok_and(is_read_only) {
        (ErrorKind::PermissionDenied, "it is read-only")
    } else {
        return Ok(());
    };
    Err(Error::io(path)(io::Error::new(kind, reason)))
}

/// Has `fill` write the file. One that is there stays until the new one is whole.
pub(crate) fn write<T>(
    path: &Path,
    progress: &dyn Progress,
    fill: impl FnOnce(&File) -> Result<T>,
) -> Result<T> {
    check(path)?;
    let failed = Error::io(path);
    if is_stream(path) {
        return fill(&File::options().append(true).open(path).map_err(failed)?);
    }
    let target = followed(path);
    let mut name = OsString::from(".");
    name.extend([target.file_name().unwrap_or_default(), ".exporting".as_ref()]);
    let draft = target.with_file_name(name);
    check(&draft)?;
    let file = lock(&draft, &Waiting(progress)).map_err(|error| match error {
        Error::Io { source, .. } => failed(source),
        error => error,
    })?;
    let finish = || {
        file.set_len(0).map_err(&failed)?;
        let filled = fill(&file)?;
        check(path)?;
        keep_permissions(&target, &file).and_then(|()| sync(&file)).map_err(&failed)?;
        rename_durably(&draft, &target).map_err(&failed)?;
        Ok(filled)
    };
    finish().inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// The folder that a file will be in, unless it is a stream.
pub(crate) fn folder(path: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(followed(path)).ok().filter(|_| !is_stream(path))?;
    file.parent().map(Path::to_owned)
}

/// An empty file reads as a rules file too, but no game lacks a `board`.
fn is_rules_file(path: &Path) -> bool {
    RulesFile::open(path).is_ok_and(|game| game.source().is_some_and(|it| it.contains("board")))
}

/// A pipe, a device, or a name for a file that is already open. None of them can be replaced.
fn is_stream(path: &Path) -> bool {
    let aliases = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    aliases.iter().any(|alias| path.starts_with(alias))
        || path.metadata().is_ok_and(|found| !found.is_file())
}

/// A file system with one mode for all its files may refuse to set even that one.
fn keep_permissions(old: &Path, new: &File) -> io::Result<()> {
    match old.metadata().map(|it| it.permissions()) {
        Ok(kept) if kept != new.metadata()?.permissions() => new.set_permissions(kept),
        _ => Ok(()),
    }
}

/// Says what a writer waits for, where the lock would speak of a solve.
struct Waiting<'a>(&'a dyn Progress);

impl Progress for Waiting<'_> {
    fn note(&self, _: &str) {
        self.0.note("waiting for another export to the same file");
    }

    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}
