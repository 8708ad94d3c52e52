//! From bytes to lines of text, whatever their compression, encoding and line ends.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr2;

use super::compression::{Format, Unpacker};
use super::json::{self, Document};
use crate::cli::{Failure, Result};
use crate::util::memory::Bytes;

/// The most bytes that a row may have.
pub const MAX_ROW_BYTES: usize = 1 << 20;
/// Past this much without a line end, the rest is not waited for.
const HOPELESS: usize = 1 << 30;
/// The most lines that a title, or one row, may take.
pub const MAX_LINES: usize = 1000;
const BUFFER: usize = 256 << 10;

/// How files begin that are easily taken for a CSV.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "a workbook or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a workbook"),
    (b"\x89KAL", "a Kalmar table"),
    (b"\xfd7zX", "compressed with xz"),
    (b"BZh9", "compressed with bzip2"),
    (b"PAR1", "a Parquet file"),
    (b"\xff\xfe\0\0", "in UTF-32"),
    (b"\0\0\xfe\xff", "in UTF-32"),
    (b"\0\0", "not text"),
];

pub type Source = Box<dyn Read>;

/// A file of which nothing has been read yet.
pub struct Input {
    pub name: String,
    source: Source,
    is_live: bool,
}

impl Input {
    pub fn open(path: &Path) -> Result<Input> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
        let source: Source = match is_stdin {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path).map_err(|error| unreadable(&name, error))?),
        };
        Ok(Input { name, source, is_live: is_stdin || !path.is_file() })
    }

    /// Its lines, which may take a quarter of `memory` to unpack.
    pub fn lines(self, memory: Bytes) -> Result<Lines> {
        let Input { name, source, is_live } = self;
        let plain = unpacked(source, Bytes(memory.0 / 4));
        let (start, source) = plain.and_then(peek).map_err(|error| unreadable(&name, error))?;
        if let Some((_, kind)) = FOREIGN.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(Failure::Input(format!("{name} is {kind}; save the positions as CSV")));
        }
        let wide = match start[..] {
            [0xff, 0xfe, ..] | [_, 0, ..] => Some(UTF_16LE),
            [0xfe, 0xff, ..] | [0, ..] => Some(UTF_16BE),
            _ => None,
        };
        let source = match wide {
            Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(wide).build(source)),
            None => source,
        };
        let mut reader = BufReader::with_capacity(BUFFER, source);
        let start = reader.fill_buf().map_err(|error| unreadable(&name, error))?;
        let document = json::is_document(start).then(Document::default);
        Ok(Lines {
            name,
            is_live,
            document,
            reader,
            count: 0,
            after_return: false,
            unread: VecDeque::new(),
        })
    }
}

fn unreadable(name: &str, error: io::Error) -> Failure {
    Failure::Other(format!("{name} cannot be read: {error}"))
}

fn unpacked(source: Source, room: Bytes) -> io::Result<Source> {
    let (start, source) = peek(source)?;
    Ok(match Format::of(&start) {
        Some(format) => Box::new(Unpacker::new(source, format, room)?),
        None => source,
    })
}

/// The first bytes, and all of the source again. It never waits beyond the first line.
fn peek(mut source: Source) -> io::Result<(Vec<u8>, Source)> {
    let mut start = vec![0; BUFFER];
    let mut len = 0;
    while len < 4 && !start[..len].contains(&b'\n') {
        match source.read(&mut start[len..])? {
            0 => break,
            read => len += read,
        }
    }
    start.truncate(len);
    Ok((start[..len.min(4)].to_vec(), Box::new(Cursor::new(start).chain(source))))
}

pub struct Line {
    /// Counted from 1.
    pub number: u64,
    /// Without its line end, and cut short if it is too long.
    pub text: String,
    /// Why it cannot be a row, whatever it says.
    pub flaw: Option<String>,
}

impl Line {
    /// A line that had `len` bytes.
    pub fn new(number: u64, text: String, len: usize) -> Line {
        let flaw =
            (len > MAX_ROW_BYTES).then(|| format!("the row is longer than {MAX_ROW_BYTES} bytes"));
        Line { number, text, flaw }
    }

    /// As much of it as a message repeats.
    pub fn excerpt(&self) -> &str {
        &self.text[..self.text.floor_char_boundary(1000)]
    }
}

pub struct Lines {
    pub name: String,
    /// Whether the writer may be waiting for an answer before it sends more.
    pub is_live: bool,
    /// If each "line" is an element of a JSON document.
    pub document: Option<Document>,
    reader: BufReader<Source>,
    count: u64,
    /// Whether the last line ended in a CR whose LF may be yet to arrive.
    after_return: bool,
    unread: VecDeque<Line>,
}

impl Lines {
    /// Whether a whole line can be had without reading more.
    pub fn is_ready(&self) -> bool {
        let [end, other_end] = if self.document.is_some() { *b"}\"" } else { *b"\n\r" };
        !self.unread.is_empty() || memchr2(end, other_end, self.reader.buffer()).is_some()
    }

    /// Puts lines back, to come next.
    pub fn unread(&mut self, lines: Vec<Line>) {
        lines.into_iter().rev().for_each(|line| self.unread.push_front(line));
    }

    pub fn next(&mut self) -> Result<Option<Line>> {
        if let Some(line) = self.unread.pop_front() {
            return Ok(Some(line));
        }
        if let Some(document) = &mut self.document {
            let element = document.next_element(&mut self.reader);
            return element.map_err(|error| unreadable(&self.name, error));
        }
        let mut bytes = Vec::new();
        let len = self.read(&mut bytes).map_err(|error| unreadable(&self.name, error))?;
        self.count += 1;
        if len > Some(HOPELESS) {
            return Err(Failure::Input(format!(
                "{}, line {}: it has no end",
                self.name, self.count
            )));
        }
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        });
        Ok(len.map(|len| Line::new(self.count, text, len)))
    }

    /// The length of the next line, of which no more than a row's worth is kept.
    fn read(&mut self, kept: &mut Vec<u8>) -> io::Result<Option<usize>> {
        if std::mem::take(&mut self.after_return) && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        let mut len = 0;
        while len <= HOPELESS {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok((len > 0).then_some(len));
            }
            let end = memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
            kept.extend(&buffer[..end.min(MAX_ROW_BYTES - kept.len())]);
            len += end;
            let ending = match buffer[end..] {
                [] => 0,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            self.after_return = buffer[end..] == *b"\r";
            self.reader.consume(end + ending);
            if ending > 0 {
                break;
            }
        }
        Ok(Some(len))
    }
}
