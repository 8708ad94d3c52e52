//! Unpacking gzip and zstd, as their many writers leave them.
//!
//! Either may be several streams end to end, with zeros between or after them, as on a tape.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use super::lines::Source;
use crate::util::memory::Bytes;

/// The longest window that `zstd --long` writes.
const MAX_WINDOW_LOG: u32 = 31;
/// The window of `zstd -19`, which is allowed whatever the budget.
const USUAL_WINDOW: u64 = 8 << 20;

type Packed = BufReader<Source>;

#[derive(Clone, Copy)]
pub enum Format {
    Gzip,
    Zstd,
}

impl Format {
    /// The format of a file that begins so.
    pub fn of(start: &[u8]) -> Option<Format> {
        match start {
            [0x1f, 0x8b, ..] => Some(Format::Gzip),
            // `pzstd` begins with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Some(Format::Zstd)
            }
            _ => None,
        }
    }
}

enum Stream {
    Gzip(Box<GzDecoder<Packed>>),
    /// With how much more it may unpack: a window takes memory only as it is filled.
    Zstd(zstd::Decoder<'static, Packed>, u64),
}

/// The plain bytes of a compressed file.
pub struct Unpacker {
    format: Format,
    /// The most memory that a window may take.
    room: u64,
    /// `None` at the end.
    stream: Option<Stream>,
}

impl Unpacker {
    pub fn new(source: Source, format: Format, room: Bytes) -> io::Result<Unpacker> {
        let mut unpacker = Unpacker { format, room: room.0.max(USUAL_WINDOW), stream: None };
        unpacker.stream = unpacker.next_stream(BufReader::new(source))?;
        Ok(unpacker)
    }

    fn next_stream(&self, mut packed: Packed) -> io::Result<Option<Stream>> {
        loop {
            let buffer = packed.fill_buf()?;
            match buffer.iter().take_while(|&&byte| byte == 0).count() {
                _ if buffer.is_empty() => return Ok(None),
                0 => break,
                zeros => packed.consume(zeros),
            }
        }
        Ok(Some(match self.format {
            Format::Gzip => Stream::Gzip(Box::new(GzDecoder::new(packed))),
            Format::Zstd => {
                let fits = window(packed.buffer()).is_some_and(|window| window <= self.room);
                let mut decoder = zstd::Decoder::with_buffer(packed)?.single_frame();
                decoder.window_log_max(MAX_WINDOW_LOG)?;
                Stream::Zstd(decoder, if fits { u64::MAX } else { self.room })
            }
        }))
    }
}

impl Read for Unpacker {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = match &mut self.stream {
                None => return Ok(0),
                Some(Stream::Gzip(decoder)) => decoder.read(out)?,
                Some(Stream::Zstd(decoder, left)) => {
                    let read = decoder.read(out)?;
                    *left = left.checked_sub(read as u64).ok_or_else(|| too_long(self.room))?;
                    read
                }
            };
            if read > 0 || out.is_empty() {
                return Ok(read);
            }
            self.stream = match self.stream.take() {
                Some(Stream::Gzip(decoder)) => self.next_stream(decoder.into_inner())?,
                Some(Stream::Zstd(decoder, _)) => self.next_stream(decoder.finish())?,
                None => None,
            };
        }
    }
}

/// The window of a zstd frame, unless that is all of the frame (RFC 8878, section 3.1.1.1).
fn window(frame: &[u8]) -> Option<u64> {
    const SINGLE_SEGMENT: u8 = 1 << 5;
    let &[_, _, _, _, flags, descriptor, ..] = frame else { return None };
    let base = 1u64 << (10 + (descriptor >> 3));
    (flags & SINGLE_SEGMENT == 0).then_some(base + base / 8 * u64::from(descriptor & 7))
}

fn too_long(room: u64) -> io::Error {
    io::Error::other(format!(
        "its zstd window takes more than {} of memory; raise --memory, or unpack it first",
        Bytes(room)
    ))
}
