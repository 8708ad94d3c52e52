//! Saving a page or a picture.

use std::io::Write;
use std::path::Path;

use crate::Error;
use crate::cli::progress::Bar;
use crate::cli::{Failure, Result};
use crate::table::output_file;

/// A file that a command is to write, or standard output if its name is `-`.
pub struct OutFile<'a>(&'a Path);

impl<'a> OutFile<'a> {
    /// Fails now, rather than after long work, if the file plainly cannot or must not be written.
    pub fn new(path: &'a Path) -> Result<Self> {
        let file = OutFile(path);
        if !file.is_standard_output() {
            output_file::check(path)?;
        }
        Ok(file)
    }

    pub fn is_standard_output(&self) -> bool {
        self.0 == "-"
    }

    pub fn write(&self, text: &str) -> Result {
        if self.is_standard_output() {
            return say!("{}", text.trim_end());
        }
        Ok(output_file::write(self.0, &Bar::new(), |mut file| {
            file.write_all(text.as_bytes()).map_err(Error::io(self.0))
        })?)
    }
}

/// A folder that a command is to write some files into.
pub struct OutFolder<'a>(&'a Path);

impl<'a> OutFolder<'a> {
    /// Makes the folder, if need be.
    pub fn new(path: &'a Path) -> Result<Self> {
        let unwritten = |error| Failure::Other(format!("cannot write {}: {error}", path.display()));
        std::fs::create_dir_all(path).map(|()| OutFolder(path)).map_err(unwritten)
    }

    /// Writes each text under its name. If a name is refused, it writes none.
    pub fn write(&self, files: impl IntoIterator<Item = (impl AsRef<Path>, String)>) -> Result {
        let files = Vec::from_iter(files.into_iter().map(|(name, text)| (self.0.join(name), text)));
        files.iter().try_for_each(|(path, _)| output_file::check(path))?;
        files.iter().try_for_each(|(path, text)| OutFile(path).write(text))
    }
}
