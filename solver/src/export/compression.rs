//! Compressing an export as its file's name asks.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::{Error, Result};

pub(super) fn compress(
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
