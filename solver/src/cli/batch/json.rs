//! Rows in JSON: one object a line, or a document that lists them.

use std::io::{self, BufRead};

use serde_json::Value;

use super::cells::is_blank;
use super::lines::{Line, MAX_ROW_BYTES};
use super::row::Row;

/// Whether a file that begins so is JSON whose rows are not its lines.
pub fn is_document(start: &[u8]) -> bool {
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
    match start.trim_ascii_start() {
        [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'{' | b'"' | b']', ..]),
        [b'{', b'\r' | b'\n', ..] => true,
        _ => false,
    }
}

/// Whether a line is meant as a JSON object.
pub fn is_object(line: &Line) -> bool {
    let inside = line.text.trim_start_matches(is_blank).strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with(['"', '}']))
}

/// Where a reader is between the elements of a document.
#[derive(Default)]
pub struct Document {
    line_ends: u64,
    open_lists: u64,
}

impl Document {
    /// The next element, as if it were a line.
    /// It only finds where the element ends, so that a list of any length takes no memory.
    pub fn next_element(&mut self, reader: &mut impl BufRead) -> io::Result<Option<Line>> {
        let mut element = Vec::new();
        let mut nesting = Nesting::default();
        let mut number = self.line_ends + 1;
        let line = |number, element: &[u8]| {
            Line::new(number, String::from_utf8_lossy(element).into_owned(), element.len())
        };
        while let Some(&byte) = reader.fill_buf()?.first() {
            if element.is_empty() {
                match byte {
                    b'[' => self.open_lists += 1,
                    b']' => self.open_lists = self.open_lists.saturating_sub(1),
                    _ => {}
                }
            } else if byte == b']' && nesting.is_outside() {
                // This ends an element such as `null`, and then the list.
                return Ok(Some(line(number, &element)));
            }
            reader.consume(1);
            self.line_ends += u64::from(byte == b'\n');
            if element.is_empty() {
                // A byte-order mark is not ASCII.
                if b"[],".contains(&byte) || !byte.is_ascii_graphic() {
                    continue;
                }
                number = self.line_ends + 1;
            }
            if element.len() <= MAX_ROW_BYTES {
                element.push(byte);
            }
            if nesting.ends_with(byte) {
                return Ok(Some(line(number, &element)));
            }
        }
        let is_cut_off = std::mem::take(&mut self.open_lists) > 0 || !element.is_empty();
        let flaw = Some("the JSON is cut off here, before its last bracket".to_owned());
        Ok(is_cut_off.then(|| Line { flaw, ..line(number, &element) }))
    }
}

/// Where a reader is within an element.
#[derive(Default)]
struct Nesting {
    depth: u64,
    is_in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    /// Takes in a byte, and says whether the element is over.
    fn ends_with(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' if self.is_in_string => self.is_escaped = true,
            b'"' => self.is_in_string = !self.is_in_string,
            _ if self.is_in_string => {}
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.is_outside() && b"\"}],".contains(&byte)
    }

    fn is_outside(&self) -> bool {
        self.depth == 0 && !self.is_in_string
    }
}

/// The row of an object with `position`, `moves` or both, or of a string that is a position.
pub fn row(line: &Line) -> Option<Row> {
    let text = line.text.trim_matches(|it| is_blank(it) || it == ',');
    if text.is_empty() {
        return None;
    }
    let read = serde_json::from_str(text).map_err(|error| format!("this is not JSON: {error}"));
    Some(read.and_then(|value| row_of(line, value)).unwrap_or_else(|flaw| Row::bad(line, flaw)))
}

fn row_of(line: &Line, value: Value) -> Result<Row, String> {
    let object = match value {
        Value::Object(object) => object,
        Value::String(position) if !position.is_empty() => {
            return Ok(Row::new(line, &position, ""));
        }
        _ => return Err("this is not an object with `position` or `moves`".to_owned()),
    };
    let field = |name| object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    let position = match field("position") {
        Some((_, Value::String(text))) => text.trim(),
        Some((_, Value::Null)) | None => "",
        Some(_) => return Err("the position is not a string".to_owned()),
    };
    let moves = match field("moves") {
        Some((_, moves)) => moves,
        None if position.is_empty() => return Err("it has no position and no moves".to_owned()),
        None => &Value::Null,
    };
    let words = match moves {
        Value::Null => Some(Vec::new()),
        // Our own answers list the position's legal moves, which were not played.
        Value::Array(ranked) if !position.is_empty() && ranked.iter().all(Value::is_object) => {
            Some(Vec::new())
        }
        Value::Array(names) => names.iter().map(word).collect(),
        list => word(list).map(|list| vec![list]),
    };
    let words = words.ok_or("the moves are neither a string nor a list of names")?;
    let row = Row::new(line, position, words.join(" ").trim());
    Ok(if field("position").is_some() { row.not_vacant() } else { row })
}

fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
