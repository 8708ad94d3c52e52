//! Saving a page or a picture.

use std::fs;
use std::path::Path;

use crate::Table;
use crate::program::{Failure, Result};

/// A file that a command is to write, or standard output if its name is `-`.
pub struct OutFile<'a>(&'a Path);

impl<'a> OutFile<'a> {
    /// Fails now, rather than after long work, if the file plainly cannot or must not be written.
    pub fn new(path: &'a Path) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let file = OutFile(path);
        if path.is_dir() {
            Err(file.unwritten("it is a folder"))
        } else if folder.is_some_and(|folder| !folder.is_dir()) {
            Err(file.unwritten("its folder does not exist"))
        } else if path.is_file() && Table::is_table(path) {
            Err(file.unwritten("it is a Kalmar table; choose another name"))
        } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
            Err(file.unwritten("that is the name of a rules file; choose another"))
        } else {
            Ok(file)
        }
    }

    pub fn is_standard_output(&self) -> bool {
        self.0 == "-"
    }

    pub fn write(&self, text: &str) -> Result {
        if self.is_standard_output() {
            return say!("{}", text.trim_end());
        }
        fs::write(self.0, text).map_err(|error| self.unwritten(error))
    }

    fn unwritten(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::Other(format!("cannot write {}: {cause}", self.0.display()))
    }
}
