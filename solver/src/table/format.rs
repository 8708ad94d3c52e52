//! The container of a table file. `docs/table-format.md` describes it in full.
//!
//! Numbers are little-endian. A checksum covers every byte.
//!
//! ```text
//! | magic 8 | version 4 | zstd frames ... | index | header | trailer |
//!
//! index     one 72-byte record for each block, sorted by tier and first address
//! header    JSON: the summary, and the census in detail
//! trailer   | index offset 8 | header offset 8 | CRC-32 4 | magic 8 |
//!           the CRC is of the index, the header and the two offsets
//! ```

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kalmar_system::fs::{self, File, read_at};
use serde::{Deserialize, Serialize, Serializer};

use super::{Census, Engine, Summary};
use crate::{Error, Result};

const MAGIC: [u8; 8] = *b"\x89KALMAR\n";
/// Format 2 adds what the rules compiler makes, and format 3 the cube engine's denser codings.
/// A table of the general engine is written as format 1 or 2, which earlier releases open too.
const VERSION: u32 = 3;
const PREAMBLE_LEN: u64 = 12;
const TRAILER_LEN: u64 = 28;
const RECORD_LEN: usize = 72;
/// No frame unpacks to more, so that a damaged length cannot ask for a huge allocation.
pub(super) const MAX_FRAME_BYTES: u32 = 16 << 20;

/// Where one compressed frame lies in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) struct Extent {
    pub offset: u64,
    pub stored_len: u32,
    pub plain_len: u32,
    pub checksum: u32,
}

/// As a tuple, since a checkpoint may hold millions, and in JSON the keys would be most of it.
impl Serialize for Extent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.offset, self.stored_len, self.plain_len, self.checksum).serialize(serializer)
    }
}

/// A compressed frame that is not in a file yet.
#[derive(Serialize, Deserialize)]
pub(crate) struct Frame {
    #[serde(with = "serde_bytes")]
    pub(super) bytes: Vec<u8>,
    pub(super) extent: Extent,
}

impl Frame {
    /// Compresses at most 16 MiB at a zstd level.
    pub fn new(plain: &[u8], level: i32) -> Frame {
        thread_local!(static ZSTD: RefCell<zstd::bulk::Compressor<'static>> = RefCell::default());
        assert!(plain.len() <= MAX_FRAME_BYTES as usize, "a frame is too large to be read back");
        let packed = ZSTD.with_borrow_mut(|zstd| {
            zstd.set_compression_level(level)?;
            zstd.compress(plain)
        });
        let mut bytes = packed.expect("zstd has room for the worst case");
        bytes.shrink_to_fit();
        let stored_len = bytes.len() as u32;
        let plain_len = plain.len() as u32;
        let extent = Extent { offset: 0, stored_len, plain_len, checksum: crc32fast::hash(&bytes) };
        Frame { bytes, extent }
    }

    /// How many bytes it takes in a file.
    pub fn len(&self) -> u64 {
        self.extent.stored_len.into()
    }
}

/// What the index says of a block.
///
/// ```text
/// | tier 4 | first 16 | fewest pieces 4 | most pieces 4 | entries 4 | verdicts 20 | reach 20 |
///
/// an extent:  | offset 8 | stored length 4 | plain length 4 | CRC-32 4 |
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct IndexRecord {
    pub tier: u32,
    /// The address of the block's first entry within its tier.
    pub first: u128,
    /// The fewest and the most pieces that its positions can have.
    pub pieces: (u32, u32),
    pub entries: u32,
    pub verdicts: Extent,
    /// Which entries can arise in play. All zero if the table does not store that.
    pub reach: Extent,
}

/// As a tuple, like [`Extent`].
impl Serialize for IndexRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let IndexRecord { tier, first, pieces, entries, verdicts, reach } = self;
        (tier, first, pieces, entries, verdicts, reach).serialize(serializer)
    }
}

impl IndexRecord {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.tier.to_le_bytes());
        out.extend(self.first.to_le_bytes());
        out.extend(
            [self.pieces.0, self.pieces.1, self.entries].map(u32::to_le_bytes).as_flattened(),
        );
        for Extent { offset, stored_len, plain_len, checksum } in [self.verdicts, self.reach] {
            out.extend(offset.to_le_bytes());
            out.extend([stored_len, plain_len, checksum].map(u32::to_le_bytes).as_flattened());
        }
    }

    fn read(bytes: &[u8; RECORD_LEN]) -> IndexRecord {
        let word = |at| u32::from_le_bytes(field(bytes, at));
        let extent = |at| Extent {
            offset: u64::from_le_bytes(field(bytes, at)),
            stored_len: word(at + 8),
            plain_len: word(at + 12),
            checksum: word(at + 16),
        };
        IndexRecord {
            tier: word(0),
            first: u128::from_le_bytes(field(bytes, 4)),
            pieces: (word(20), word(24)),
            entries: word(28),
            verdicts: extent(32),
            reach: extent(52),
        }
    }
}

/// The `N` bytes at `at`.
pub(super) fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|i| bytes[at + i])
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub summary: Summary,
    pub census: Option<Census>,
    /// The version again, under the checksum. The summary implies those before 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    format: Option<u32>,
}

impl Header {
    /// The header of a table that this release writes.
    pub fn new(summary: Summary, census: Option<Census>) -> Header {
        Header { format: Some(version_for(&summary)).filter(|&it| it >= 3), summary, census }
    }
}

pub(super) fn preamble(summary: &Summary) -> Vec<u8> {
    [&MAGIC[..], &version_for(summary).to_le_bytes()].concat()
}

fn version_for(summary: &Summary) -> u32 {
    if summary.engine == Engine::Cube { VERSION } else { oldest_version_for(summary) }
}

fn oldest_version_for(summary: &Summary) -> u32 {
    if summary.addressing.is_some() { 2 } else { 1 }
}

/// Everything that follows the frames, which end at `offset`.
pub(super) fn tail(offset: u64, index: &[IndexRecord], header: &Header) -> io::Result<Vec<u8>> {
    let mut tail = Vec::new();
    index.iter().for_each(|record| record.write(&mut tail));
    let header_offset = offset + tail.len() as u64;
    serde_json::to_writer(&mut tail, header)?;
    tail.extend([offset, header_offset].map(u64::to_le_bytes).as_flattened());
    tail.extend(crc32fast::hash(&tail).to_le_bytes());
    tail.extend(MAGIC);
    Ok(tail)
}

/// Whether a file begins as a table does, whatever its state after that.
pub(super) fn has_magic(path: &Path) -> io::Result<bool> {
    // Opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Ok(false);
    }
    let mut start = Vec::new();
    File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(start == MAGIC)
}

/// An open file that many threads may read at once.
#[derive(Debug)]
pub(super) struct TableFile {
    pub file: File,
    pub path: PathBuf,
    pub len: u64,
}

impl TableFile {
    pub fn open(path: &Path) -> Result<TableFile> {
        if !has_magic(path).map_err(Error::io(path))? {
            return Err(Error::NotATable(path.to_owned()));
        }
        let file = File::open(path).map_err(Error::io(path))?;
        let len = file.metadata().map_err(Error::io(path))?.len();
        Ok(TableFile { file, path: path.to_owned(), len })
    }

    /// [`has_magic`] through this handle: on Windows no other may read a locked file.
    pub fn has_magic(&self) -> Result<bool> {
        Ok(self.read(0, self.len.min(MAGIC.len() as u64))? == MAGIC)
    }

    pub fn damaged(&self, reason: impl Into<String>) -> Error {
        Error::damaged(&self.path, reason)
    }

    fn read(&self, offset: u64, len: u64) -> Result<Vec<u8>> {
        if offset.checked_add(len).is_none_or(|end| end > self.len) {
            return Err(self.damaged("it is cut short"));
        }
        let mut bytes = vec![0; len as usize];
        read_at(&self.file, offset, &mut bytes).map_err(Error::io(&self.path))?;
        Ok(bytes)
    }

    /// A frame's stored bytes, if they pass their checksum.
    pub fn checked(&self, extent: Extent) -> Result<Vec<u8>> {
        let stored = self.read(extent.offset, extent.stored_len.min(2 * MAX_FRAME_BYTES).into())?;
        if crc32fast::hash(&stored) != extent.checksum {
            let offset = extent.offset;
            return Err(self.damaged(format!("the block at byte {offset} fails its checksum")));
        }
        Ok(stored)
    }

    /// A frame's plain bytes.
    pub fn frame(&self, extent: Extent) -> Result<Vec<u8>> {
        thread_local!(static ZSTD: RefCell<zstd::bulk::Decompressor<'static>> = RefCell::default());
        let stored = self.checked(extent)?;
        let room = extent.plain_len.min(MAX_FRAME_BYTES) as usize;
        let plain = ZSTD.with_borrow_mut(|zstd| zstd.decompress(&stored, room));
        plain.ok().filter(|plain| plain.len() == extent.plain_len as usize).ok_or_else(|| {
            self.damaged(format!("the block at byte {} does not unpack", extent.offset))
        })
    }

    /// The index and the header.
    pub fn tail(&self) -> Result<(Vec<IndexRecord>, Header)> {
        let version = self.version()?;
        let trailer_offset = self.len.saturating_sub(TRAILER_LEN);
        let trailer = self.read(trailer_offset, TRAILER_LEN)?;
        if trailer[20..] != MAGIC {
            return Err(self.damaged("it is cut short, or its end is overwritten"));
        }
        let [index_offset, header_offset] =
            [0, 8].map(|at| u64::from_le_bytes(field(&trailer, at)));
        let checksum = u32::from_le_bytes(field(&trailer, 16));
        if ![PREAMBLE_LEN, index_offset, header_offset, trailer_offset].is_sorted()
            || self.checksum(index_offset, trailer_offset + 16)? != checksum
        {
            return Err(self.damaged("its header fails its checksum"));
        }
        let header = self.read(header_offset, trailer_offset - header_offset)?;
        let header: Header = serde_json::from_slice(&header)
            .map_err(|error| self.damaged(format!("its header is unreadable ({error})")))?;
        if version != header.format.unwrap_or(oldest_version_for(&header.summary)) {
            return Err(self.damaged("its format version does not go with its header"));
        }
        let index = self.read(index_offset, header_offset - index_offset)?;
        let (records, rest) = index.as_chunks();
        let index: Vec<IndexRecord> = records.iter().map(IndexRecord::read).collect();
        if !rest.is_empty() || !index.is_sorted_by(|a, b| (a.tier, a.first) < (b.tier, b.first)) {
            return Err(self.damaged("its index is out of order"));
        }
        Ok((index, header))
    }

    fn version(&self) -> Result<u32> {
        match u32::from_le_bytes(field(&self.read(0, PREAMBLE_LEN)?, MAGIC.len())) {
            known @ 1..=VERSION => Ok(known),
            0 => Err(self.damaged("it has no format version")),
            newer => Err(Error::ForeignTable {
                path: self.path.clone(),
                reason: format!(
                    "has format {newer}, and this Kalmar reads up to {VERSION}; upgrade Kalmar"
                ),
            }),
        }
    }

    /// The CRC of a range. It reads piecemeal, since a damaged offset may claim most of a huge file.
    pub fn checksum(&self, start: u64, end: u64) -> Result<u32> {
        const PIECE: u64 = 1 << 20;
        let mut crc = crc32fast::Hasher::new();
        for offset in (start..end).step_by(PIECE as usize) {
            crc.update(&self.read(offset, PIECE.min(end - offset))?);
        }
        Ok(crc.finalize())
    }
}
