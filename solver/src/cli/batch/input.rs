//! From a file's bytes to numbered lines of text.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytes;
use flate2::bufread::MultiGzDecoder;
use memchr::memchr2;

use crate::util::memory::Bytes;

/// The most bytes that a row may have.
pub const MAX_ROW_BYTES: usize = 1 << 20;
/// The most lines that a title, or one row, may take.
pub const MAX_ROW_LINES: usize = 1000;
/// The window of `zstd -19` is allowed under any budget, and none is longer than `--long=31`.
const ZSTD_WINDOW_LOGS: (u32, u32) = (23, 31);

type Stream = BufReader<Box<dyn Read>>;

fn buffered(source: impl Read + 'static) -> Stream {
    BufReader::with_capacity(256 << 10, Box::new(source))
}

fn decompressed(mut stream: Stream, max_window: Bytes) -> io::Result<Stream> {
    Ok(match stream.fill_buf()? {
        [0x1f, 0x8b, ..] => buffered(MultiGzDecoder::new(stream)),
        // `pzstd` begins with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let (min, max) = ZSTD_WINDOW_LOGS;
            let mut decoder = zstd::Decoder::with_buffer(stream)?;
            decoder.window_log_max(max_window.0.max(1).ilog2().clamp(min, max))?;
            buffered(decoder)
        }
        _ => stream,
    })
}

/// What a file is, if its magic number is of a format that is easily taken for a CSV.
fn unsupported_format(start: &[u8]) -> Option<&'static str> {
    Some(match start {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => "a workbook or a zip archive",
        [0x89, b'K', b'A', b'L', ..] => "a Kalmar table",
        [b'P', b'A', b'R', b'1', ..] => "a Parquet file",
        [0xfd, b'7', b'z', b'X', ..] | [b'B', b'Z', b'h', b'9', ..] => "an xz or bzip2 archive",
        [0, ..] | [_, 0, ..] | [0xff, 0xfe, 0, 0, ..] => {
            "binary, UTF-32, or UTF-16 without a byte-order mark"
        }
        _ => return None,
    })
}

/// Whitespace, or an invisible mark: byte order, zero width, or the end of a DOS file.
pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// The error for a file of which no more can be read, through the user's fault.
pub fn refusal(cause: String) -> io::Error {
    io::Error::other(crate::Error::Input(cause))
}

pub struct Line {
    /// Counted from 1.
    pub number: u64,
    /// Without its line end. Bytes that are not UTF-8 have become U+FFFD.
    pub text: String,
    /// Whether the text was cut at [`MAX_ROW_BYTES`].
    pub is_truncated: bool,
}

/// Decoded text. A line ends in LF, CRLF or CR.
pub struct Input {
    stream: Stream,
    /// The number of the line that is read next.
    pub line_number: u64,
    /// Whether the last line ended in a CR whose LF may be yet to arrive.
    is_after_cr: bool,
    put_back: VecDeque<Line>,
}

impl Input {
    pub fn new(source: Box<dyn Read>, max_window: Bytes) -> io::Result<Input> {
        let mut stream = decompressed(buffered(source), max_window)?;
        let start = stream.fill_buf()?;
        if let Some(format) = unsupported_format(start) {
            return Err(refusal(format!("line 1: this is {format}; save it as CSV in UTF-8")));
        }
        if Encoding::for_bom(start).is_some() {
            stream = buffered(DecodeReaderBytes::new(stream));
        }
        Ok(Input { stream, line_number: 1, is_after_cr: false, put_back: VecDeque::new() })
    }

    /// The bytes that come next. There are none only at the end.
    pub fn peek(&mut self) -> io::Result<&[u8]> {
        self.stream.fill_buf()
    }

    /// Whether one of two bytes that end a row has arrived, so that reading the row cannot block.
    pub fn has_buffered(&self, [end, other_end]: [u8; 2]) -> bool {
        !self.put_back.is_empty() || memchr2(end, other_end, self.stream.buffer()).is_some()
    }

    /// Makes these lines the next to be read.
    pub fn put_back(&mut self, lines: Vec<Line>) {
        lines.into_iter().rev().for_each(|line| self.put_back.push_front(line));
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.put_back.pop_front() {
            return Ok(Some(line));
        }
        if std::mem::take(&mut self.is_after_cr) && self.peek()?.starts_with(b"\n") {
            self.stream.consume(1);
        }
        if self.peek()?.is_empty() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        let mut is_truncated = false;
        loop {
            let buffer = self.stream.fill_buf()?;
            let len = memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
            let kept = len.min(MAX_ROW_BYTES - bytes.len());
            bytes.extend(&buffer[..kept]);
            is_truncated |= kept < len;
            let line_end = match buffer[len..] {
                [] => 0,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            self.is_after_cr = buffer[len..] == *b"\r";
            self.stream.consume(len + line_end);
            if line_end > 0 || len == 0 {
                break;
            }
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        self.line_number += 1;
        Ok(Some(Line { number: self.line_number - 1, text, is_truncated }))
    }
}

/// For a parser that takes bytes. The lines are still counted.
impl Read for Input {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.stream.read(out)?;
        self.line_number += out[..len].iter().filter(|&&byte| byte == b'\n').count() as u64;
        Ok(len)
    }
}
