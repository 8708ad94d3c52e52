//! Queries in JSON: one object a line, or a list of them.

use std::io::{self, Read};

use serde::Deserialize;
use serde_json::Value;

use super::input::{Input, Line, MAX_ROW_BYTES, is_blank};
use super::query::Query;

/// Whether a file that begins with these bytes is a list, or has objects of several lines.
pub fn is_document(start: &[u8]) -> bool {
    match start.trim_ascii_start() {
        [b'[', rest @ ..] => matches!(rest.trim_ascii_start(), [] | [b'{' | b'"' | b']', ..]),
        [b'{', b'\r' | b'\n', ..] => true,
        _ => false,
    }
}

/// Whether a line is meant as a JSON object, and not as a comment of a game record.
pub fn is_object(line: &str) -> bool {
    let inside = line.trim_start_matches(is_blank).strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with(['"', '}']))
}

/// The query of a line of JSON Lines, unless it is empty.
pub fn line_query(line: &Line) -> Option<Query> {
    let text = line.text.trim_matches(|it| is_blank(it) || it == ',');
    if text.is_empty() {
        return None;
    }
    let value = serde_json::from_str(text).map_err(|error| format!("this is not JSON: {error}"));
    let query = value.and_then(|value| Ok(query(line.number, &value)?));
    Some(query.unwrap_or_else(|cause| Query::bad(line, cause)))
}

/// Reads a list one element at a time, so that its length takes no memory.
#[derive(Default)]
pub struct Document {
    open_lists: u64,
    /// After a syntax error, nothing tells where the next element begins.
    has_failed: bool,
}

impl Document {
    pub fn next_query(&mut self, input: &mut Input) -> io::Result<Option<Query>> {
        if self.has_failed || !self.seek_element(input)? {
            return Ok(None);
        }
        let line = input.line_number;
        let mut element = input.take(MAX_ROW_BYTES as u64);
        let parsed = Value::deserialize(&mut serde_json::Deserializer::from_reader(&mut element));
        let cause = match parsed {
            Ok(value) => {
                let bad = |cause| Query::new(line, &value.to_string(), "").with_error(cause);
                return Ok(Some(query(line, &value).unwrap_or_else(bad)));
            }
            Err(error) if error.is_io() => return Err(error.into()),
            Err(_) if element.limit() == 0 => format!("the row is over {MAX_ROW_BYTES} bytes long"),
            Err(error) if error.is_eof() => "the JSON is cut off here".to_owned(),
            Err(error) => format!("this is not JSON: {error} of the element"),
        };
        self.has_failed = true;
        Ok(Some(Query::new(line, "", "").with_error(cause + "; nothing after it is read")))
    }

    /// Skips to the next element, and returns whether one is due.
    fn seek_element(&mut self, input: &mut Input) -> io::Result<bool> {
        while let Some(&byte) = input.peek()?.first() {
            match byte {
                b'[' => self.open_lists += 1,
                b']' if self.open_lists > 0 => self.open_lists -= 1,
                _ if byte == b',' || !byte.is_ascii_graphic() => {}
                _ => return Ok(true),
            }
            input.read_exact(&mut [0])?;
        }
        Ok(self.open_lists > 0)
    }
}

/// The query of an object with `position`, `moves` or both, or of a string that is a position.
fn query(line: u64, value: &Value) -> Result<Query, &'static str> {
    let object = match value {
        Value::Object(object) => object,
        Value::String(position) => return Ok(Query::new(line, position, "").non_empty()),
        _ => return Err("this is not an object with `position` or `moves`"),
    };
    let field = |name| object.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1);
    let position = match field("position") {
        Some(Value::String(text)) => text.trim(),
        Some(Value::Null) => "",
        Some(_) => return Err("the position is not a string"),
        None if field("moves").is_some() => "",
        None => return Err("it has no position and no moves"),
    };
    let names = match field("moves") {
        None | Some(Value::Null) => &[],
        // Our own answers list the position's legal moves, which were not played.
        Some(Value::Array(ranked))
            if !position.is_empty() && ranked.iter().all(Value::is_object) =>
        {
            &[]
        }
        Some(Value::Array(names)) => &names[..],
        Some(list) => std::slice::from_ref(list),
    };
    let names = names.iter().map(|name| match name {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err("the moves are neither a string nor a list of names"),
    });
    let query = Query::new(line, position, names.collect::<Result<Vec<_>, _>>()?.join(" ").trim());
    Ok(if field("position").is_some() { query.non_empty() } else { query })
}
