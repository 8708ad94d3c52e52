//! Writing the answers, as CSV or as one JSON object a line.

use std::fmt::Write as _;
use std::io::Write as _;

use serde_json::Value as Json;

use crate::cli::Result;
use crate::export::{Column, Rows};
use crate::table::Verdict;

/// How much of a bad row is repeated.
const MAX_ECHO_BYTES: usize = 1000;

/// What is known of one position.
pub struct Answer {
    value: &'static str,
    is_known: bool,
    depth: Option<u32>,
    /// A cell for each further column, or none at all. In CSV a list is parted by spaces.
    pub cells: Vec<Json>,
}

impl Answer {
    /// A verdict, or else the word for having none, such as `unreachable`.
    pub fn new(verdict: Option<Verdict>, otherwise: &'static str) -> Answer {
        let value = verdict.map_or(otherwise, |verdict| verdict.value.name());
        let depth = verdict.and_then(|verdict| verdict.depth);
        Answer { value, is_known: verdict.is_some(), depth, cells: Vec::new() }
    }

    pub fn is_known(&self) -> bool {
        self.is_known
    }

    /// Takes its further cells from a row of a table.
    pub fn fill(&mut self, rows: &Rows, row: usize, columns: &[Column], json: bool) {
        let cell = |&column: &Column| {
            if json || !column.lists_moves() {
                return rows.cell(column, row);
            }
            let mut text = String::new();
            rows.write_cell(column, row, &mut text);
            text.into()
        };
        self.cells = columns.iter().map(cell).collect();
    }
}

pub struct Answers {
    columns: Vec<String>,
    json: bool,
    pending: String,
}

impl Answers {
    pub fn new(further: &[&str], json: bool) -> Answers {
        let columns = ["position", "value", "depth"].iter().chain(further);
        Answers { columns: columns.map(|&it| it.into()).collect(), json, pending: String::new() }
    }

    pub fn begin(&mut self) -> Result {
        if !self.json {
            self.pending = self.columns.join(",") + "\n";
        }
        self.flush()
    }

    pub fn add(&mut self, position: &str, answer: Answer) {
        self.row(position, answer, None);
    }

    pub fn error(&mut self, text: &str, message: &str) {
        let echo: String = text.chars().take(MAX_ECHO_BYTES).collect();
        self.row(
            echo.replace(char::is_control, " ").trim(),
            Answer::new(None, "error"),
            Some(message),
        );
    }

    fn row(&mut self, position: &str, answer: Answer, error: Option<&str>) {
        let Answer { value, depth, mut cells, .. } = answer;
        cells.resize(self.columns.len() - 3, Json::Null);
        let cells = [position.into(), value.into(), depth.into()].into_iter().chain(cells);
        let error = error.filter(|_| self.json).map(|message| ("error", message.into()));
        let named = self.columns.iter().map(String::as_str).zip(cells).chain(error);
        write_row(named, self.json, &mut self.pending);
    }

    pub fn flush(&mut self) -> Result {
        let mut out = std::io::stdout().lock();
        out.write_all(self.pending.as_bytes())?;
        self.pending.clear();
        Ok(out.flush()?)
    }
}

/// Appends a line of CSV, or a JSON object.
pub fn write_row<'a>(cells: impl Iterator<Item = (&'a str, Json)>, json: bool, out: &mut String) {
    if json {
        *out += &cells.collect::<Json>().to_string();
    } else {
        for (i, (_, cell)) in cells.enumerate() {
            out.extend((i > 0).then_some(','));
            write_cell(&cell, out);
        }
    }
    out.push('\n');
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

/// A cell that no spreadsheet runs as a formula, whichever separator it splits rows at.
fn write_text(text: &str, out: &mut String) {
    const FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if !text.starts_with(FORMULA) && !text.contains([',', ';', '"']) {
        return out.push_str(text);
    }
    let defused = |part: &str| {
        let guard = if part.trim_start_matches([' ', '"']).starts_with(FORMULA) { "'" } else { "" };
        guard.to_owned() + &part.replace('"', "\"\"")
    };
    out.extend(["\"", &text.split(';').map(defused).collect::<Vec<_>>().join(";"), "\""]);
}
