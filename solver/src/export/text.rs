//! Rows as CSV or JSON.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::filter::Exporter;
use super::{Column, Rows};
use crate::util::progress::Progress;
use crate::{Error, Result};

/// A format with one row on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextFormat {
    /// With this between the cells.
    Separated(char),
    JsonList,
    JsonLines,
}

impl TextFormat {
    pub const CSV: TextFormat = TextFormat::Separated(',');

    pub fn write(
        self,
        exporter: &Exporter,
        out: &mut (dyn Write + Send),
        name: &Path,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let columns = &exporter.export.columns[..];
        let mut write = |text: &str| out.write_all(text.as_bytes()).map_err(Error::io(name));
        let mut names = vec!["position", "value", "depth"];
        names.extend(columns.iter().map(|column| column.name()));
        write(&self.header(&names))?;
        let mut is_first = true;
        let take = |lines: String| {
            let skips_comma = std::mem::take(&mut is_first) && self == TextFormat::JsonList;
            write(&lines[usize::from(skips_comma)..])
        };
        let count = exporter.read(progress, &|rows| Ok(self.lines(rows, columns)), take)?;
        write(self.footer())?;
        out.flush().map_err(Error::io(name))?;
        Ok(count)
    }

    pub fn header(self, names: &[&str]) -> String {
        match self {
            TextFormat::Separated(separator) => names.join(&separator.to_string()) + "\n",
            TextFormat::JsonList => "[".to_owned(),
            TextFormat::JsonLines => String::new(),
        }
    }

    pub fn footer(self) -> &'static str {
        if self == TextFormat::JsonList { "]\n" } else { "" }
    }

    fn lines(self, rows: &Rows, columns: &[Column]) -> String {
        match self {
            TextFormat::Separated(separator) => separated(rows, columns, separator),
            TextFormat::JsonList => objects(rows, columns, ","),
            TextFormat::JsonLines => objects(rows, columns, ""),
        }
    }
}

fn separated(rows: &Rows, columns: &[Column], separator: char) -> String {
    let lists_moves = columns.iter().any(|column| column.lists_moves());
    let mut lines = String::new();
    let mut suffix = String::new();
    let mut row = 0;
    for (done, &run) in rows.runs.iter().enumerate() {
        // Without moves, the rows of a class differ only in their positions.
        let alike = if lists_moves { 1 } else { run as usize };
        for keys in rows.keys[row..][..run as usize].chunks(alike) {
            write_suffix(rows, row, columns, separator, &mut suffix);
            rows.rules().batch().write(keys, &suffix, &mut lines);
            row += alike;
        }
        if done == 7 {
            // Extrapolate the size from the first rows, since growing by steps would copy the text.
            lines.reserve((lines.len() / row + 2) * (rows.len() - row));
        }
    }
    lines
}

/// Replaces `out` by the part of a row that follows the position.
fn write_suffix(rows: &Rows, row: usize, columns: &[Column], separator: char, out: &mut String) {
    let verdict = rows.verdicts()[row];
    let mut digits = itoa::Buffer::new();
    out.clear();
    out.push(separator);
    out.push_str(verdict.value.name());
    out.push(separator);
    out.push_str(verdict.depth.map_or("", |depth| digits.format(depth)));
    for &column in columns {
        out.push(separator);
        rows.write_cell(column, row, out);
    }
    out.push('\n');
}

impl Rows {
    /// Appends one cell, as CSV has it.
    pub(crate) fn write_cell(&self, column: Column, row: usize, out: &mut String) {
        if !column.lists_moves() {
            return out.push_str(itoa::Buffer::new().format(self.counts(column)[row]));
        }
        for (i, listed) in self.listed(column, row).enumerate() {
            if i > 0 {
                out.push(' ');
            }
            out.push_str(listed.name);
            if column == Column::Moves {
                out.push_str(listed.suffix);
            }
        }
    }
}

fn objects(rows: &Rows, columns: &[Column], prefix: &str) -> String {
    let mut lines = String::new();
    for (row, (position, verdict)) in rows.notation().lines().zip(rows.verdicts()).enumerate() {
        let mut object =
            json!({"position": position, "value": verdict.value, "depth": verdict.depth});
        for &column in columns {
            object[column.name()] = rows.cell(column, row);
        }
        lines.extend([prefix, &object.to_string(), "\n"]);
    }
    lines
}
