//! Writing answers, as CSV or as one JSON object a line.

use std::fmt::Write;

use serde_json::Value as Json;

use crate::table::Verdict;

/// What is known of one position.
pub struct Answer {
    value: &'static str,
    depth: Option<u32>,
    /// A cell for each column after `depth`, or none at all.
    pub cells: Vec<Json>,
}

impl Answer {
    /// A verdict, or else the word for having none, such as `unreachable`.
    pub fn new(verdict: Option<Verdict>, otherwise: &'static str) -> Answer {
        let value = verdict.map_or(otherwise, |verdict| verdict.value.name());
        Answer { value, depth: verdict.and_then(|verdict| verdict.depth), cells: Vec::new() }
    }

    /// Its cells under `position`, `value`, `depth` and the further columns.
    pub(super) fn into_row(self, position: String) -> impl Iterator<Item = Json> {
        [position.into(), self.value.into(), self.depth.into()].into_iter().chain(self.cells)
    }
}

/// The columns and the format of an output.
pub struct RowFormat {
    pub columns: Vec<&'static str>,
    pub is_json: bool,
}

impl RowFormat {
    pub fn header(&self) -> String {
        if self.is_json { String::new() } else { self.columns.join(",") + "\n" }
    }

    /// Appends a line. The columns that `cells` does not reach are empty.
    pub fn write(&self, cells: impl IntoIterator<Item = Json>, out: &mut String) {
        let cells = cells.into_iter().chain(std::iter::repeat(Json::Null));
        let named = self.columns.iter().copied().zip(cells);
        if self.is_json {
            *out += &named.collect::<Json>().to_string();
        } else {
            for (i, (_, cell)) in named.enumerate() {
                out.extend((i > 0).then_some(','));
                write_cell(&cell, out);
            }
        }
        out.push('\n');
    }

    /// Appends the line of a bad row. Only JSON has a place for the message.
    pub(super) fn write_error(&self, text: &str, message: &str, out: &mut String) {
        let echo = text.replace(char::is_control, " ").trim().to_owned();
        let mut cells = vec![echo.into(), "error".into()];
        let mut columns = self.columns.clone();
        if self.is_json {
            cells.resize(columns.len(), Json::Null);
            cells.push(message.into());
            columns.push("error");
        }
        RowFormat { columns, ..*self }.write(cells, out);
    }
}

fn write_cell(cell: &Json, out: &mut String) {
    match cell {
        Json::Null => {}
        Json::String(text) => write_text(text, out),
        Json::Array(words) => {
            write_text(&words.iter().filter_map(Json::as_str).collect::<Vec<_>>().join(" "), out);
        }
        number => write!(out, "{number}").expect("a string takes any text"),
    }
}

/// Guards against CSV injection, whether a spreadsheet splits the row at commas or at semicolons.
fn write_text(text: &str, out: &mut String) {
    const FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if !text.starts_with(FORMULA) && !text.contains([',', ';', '"']) {
        return out.push_str(text);
    }
    let escaped = |part: &str| {
        let guard = if part.trim_start_matches([' ', '"']).starts_with(FORMULA) { "'" } else { "" };
        guard.to_owned() + &part.replace('"', "\"\"")
    };
    out.extend(["\"", &text.split(';').map(escaped).collect::<Vec<_>>().join(";"), "\""]);
}
