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
    let element = match text.starts_with('{') {
        true => serde_json::from_str(text),
        false => serde_json::from_str(text).map(Element::from_position),
    };
    let element = element.map_err(|error| format!("this is not JSON: {error}"));
    let query = element.and_then(|element| Ok(element.query(line.number)?));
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
        let is_object = input.peek()?.starts_with(b"{");
        let mut text = input.take(MAX_ROW_BYTES as u64);
        let mut parser = serde_json::Deserializer::from_reader(&mut text);
        let element = match is_object {
            true => Element::deserialize(&mut parser),
            false => Value::deserialize(&mut parser).map(Element::from_position),
        };
        let bad = |cause: &str| Query::new(line, "", "").with_error(cause);
        let cause = match element {
            Ok(element) => return Ok(Some(element.query(line).unwrap_or_else(bad))),
            Err(error) if error.is_io() => return Err(error.into()),
            Err(_) if text.limit() == 0 => format!("the row is over {MAX_ROW_BYTES} bytes long"),
            Err(error) if error.is_eof() => "the JSON is cut off here".to_owned(),
            Err(error) => format!("this is not JSON: {error} of the element"),
        };
        self.has_failed = true;
        Ok(Some(bad(&format!("{cause}; nothing after it is read"))))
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

/// The keys of an object that matter. One that is `null` differs from one that is absent.
#[derive(Deserialize)]
struct Element {
    #[serde(default, deserialize_with = "present", alias = "Position", alias = "POSITION")]
    position: Option<Value>,
    #[serde(default, deserialize_with = "present", alias = "Moves", alias = "MOVES")]
    moves: Option<Value>,
}

fn present<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

impl Element {
    fn from_position(position: Value) -> Element {
        Element { position: Some(position), moves: None }
    }

    fn query(&self, line: u64) -> Result<Query, &'static str> {
        let position = match &self.position {
            None if self.moves.is_none() => return Err("it has no position and no moves"),
            None | Some(Value::Null) => "",
            Some(Value::String(text)) => text.trim(),
            Some(_) => return Err("the position is not a string"),
        };
        // Our own answers list the position's legal moves, which were not played.
        let is_ranking = |list: &[Value]| !position.is_empty() && list.iter().all(Value::is_object);
        let names = match &self.moves {
            None | Some(Value::Null) => &[],
            Some(Value::Array(list)) if is_ranking(list) => &[],
            Some(Value::Array(names)) => &names[..],
            Some(list) => std::slice::from_ref(list),
        };
        let names = names.iter().map(|name| match name {
            Value::String(text) => Ok(text.clone()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err("the moves are neither a string nor a list of names"),
        });
        let moves = names.collect::<Result<Vec<_>, _>>()?.join(" ");
        let query = Query::new(line, position, moves.trim());
        Ok(if self.position.is_some() { query.non_empty() } else { query })
    }
}
