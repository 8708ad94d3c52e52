//! What a file's name asks for.

use std::path::Path;

use super::Export;
use super::text::Text;
use crate::{Error, Result};

/// Endings that promise a format which is not written. Any other ending gets CSV.
const FOREIGN: &str = "7z arrow avro br bz2 db dta duckdb feather h5 hdf5 htm html ipc lz4 lzma \
                       mat msgpack npy numbers ods orc pdf pickle pkl pt rar rdata rds safetensors \
                       sav sqlite sqlite3 tar tfrecord tgz xls xlsb xlsm xlsx xml xz yaml yml zip";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Text(Text),
    Parquet,
    Npz,
}

impl Format {
    pub fn of(path: &Path, export: &Export) -> Result<Format> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let unpacked = name.strip_suffix(".gz").or(name.strip_suffix(".zst"));
        let ending = unpacked.unwrap_or(&name).rsplit_once('.').map_or("", |(_, ending)| ending);
        let refusal = |cause: &str| Err(Error::Input(format!("{}: {cause}", path.display())));
        let format = match ending {
            "parquet" | "parq" | "pq" => Format::Parquet,
            "npz" => Format::Npz,
            "jsonl" | "ndjson" => Format::Text(Text::JsonLines),
            _ if FOREIGN.split(' ').any(|foreign| foreign == ending) => {
                return refusal(&format!(
                    "Kalmar does not write .{ending} files; use .csv, .tsv, .json or .jsonl (each \
                     perhaps with .gz or .zst), .parquet or .npz"
                ));
            }
            _ if export.json || ending == "json" => Format::Text(Text::JsonList),
            "tsv" => Format::Text(Text::Separated('\t')),
            _ => Format::Text(Text::CSV),
        };
        match format {
            Format::Parquet | Format::Npz if unpacked.is_some() => {
                refusal(&format!("nothing reads a .{ending} file inside .gz or .zst"))
            }
            Format::Npz => export.check_arrays().map(|()| format),
            _ => Ok(format),
        }
    }
}
