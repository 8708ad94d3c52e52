//! The first two lines of a proof.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::lines::Lines;
use super::number;
use crate::fault::{Fault, Result, ensure, excerpt};

/// The version of the proof format that this crate checks.
pub const VERSION: u32 = 1;
pub const PREFIX: &str = "kalmar proof ";
pub const HEADER_LINE: u64 = 2;

/// What a proof says that it proves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    /// The game's name, which has no effect if there are `rules`.
    pub game: String,
    /// The value of each option.
    pub options: BTreeMap<String, String>,
    /// The text of the rules file, or `None` for a game that exists only in Rust.
    pub rules: Option<String>,
    /// The position, in the game's notation.
    pub position: String,
    /// `win`, `draw` or `loss`, for the side to move.
    pub value: String,
    /// The image of each cell under symmetries 1, 2 and so on.
    pub symmetries: Vec<Vec<usize>>,
    /// The SHA-256 of each table that is trusted, in hexadecimal.
    pub tables: Vec<String>,
}

impl Header {
    pub(crate) fn read(lines: &mut Lines) -> Result<Header> {
        let first = lines.next()?;
        let version = number(first.strip_prefix(PREFIX).ok_or("this is not a proof")?)?;
        let is_known = version == VERSION as usize;
        ensure!(is_known, "the proof has version {version}, and this checker reads only {VERSION}");
        let invalid = |error: serde_json::Error| Fault::from(excerpt(&error.to_string()));
        let header: Header =
            serde_json::from_str(&lines.next()?).map_err(|it| invalid(it).within("the header"))?;
        for table in &header.tables {
            let is_hash = table.len() == 64 && table.bytes().all(|it| it.is_ascii_hexdigit());
            ensure!(is_hash, "the table {} is not a SHA-256", excerpt(table));
        }
        Ok(header)
    }
}
