//! The moves of the class graph, from child to parent.
//!
//! Children are parted into buckets of 2^16. While the graph is found, each bucket logs the moves
//! into it. Parents come in rising order, so a move takes about three bytes:
//!
//! ```text
//! | child within the bucket, 2 bytes | parent - previous parent, LEB128 |
//! ```
//!
//! Then each log is sorted by child and replaced. A bucket fits in the cache, and the moves are
//! never all held twice.

use kalmar_system::Refused;
use kalmar_system::memory::{Pages, pages, ready_pages};
use rayon::prelude::*;

use super::packed::Packed;
use crate::Result;
use crate::util::progress::Progress;

pub(crate) const BUCKET: usize = 1 << 16;
/// A record is written as one word.
const MAX_RECORD_BYTES: usize = size_of::<u64>();

/// The moves as they are found.
#[derive(Default)]
pub(crate) struct MoveLog {
    buckets: Vec<Bucket>,
    pub moves: u64,
}

struct Bucket {
    pages: Pages,
    len: usize,
    last_parent: u32,
}

impl MoveLog {
    /// Adds buckets until there is one for each of the first `nodes` nodes.
    pub fn cover(&mut self, nodes: usize) -> Result<(), Refused> {
        while self.buckets.len() * BUCKET < nodes {
            self.buckets.push(Bucket { pages: pages(1 << 20)?, len: 0, last_parent: 0 });
        }
        Ok(())
    }

    /// Adds a move. No earlier one may have a greater parent.
    #[inline]
    pub fn push(&mut self, parent: u32, child: u32) -> Result<(), Refused> {
        let bucket = &mut self.buckets[child as usize / BUCKET];
        let mut gap = u64::from(parent - std::mem::replace(&mut bucket.last_parent, parent));
        let mut record = u64::from(child as u16);
        let mut len = 2;
        while gap >= 0x80 {
            record |= (gap & 0x7f | 0x80) << (8 * len);
            (gap, len) = (gap >> 7, len + 1);
        }
        record |= gap << (8 * len);
        bucket.spare(MAX_RECORD_BYTES)?.copy_from_slice(&record.to_le_bytes());
        bucket.len += len + 1;
        self.moves += 1;
        Ok(())
    }

    /// Each bucket's log.
    pub fn logs(&self) -> impl Iterator<Item = &[u8]> {
        self.buckets.iter().map(Bucket::log)
    }

    /// Appends a piece of one of [`MoveLog::logs`]. Call [`MoveLog::recount`] after the last.
    pub fn restore(&mut self, bucket: usize, piece: &[u8]) -> Result<(), Refused> {
        self.cover((bucket + 1) * BUCKET)?;
        let bucket = &mut self.buckets[bucket];
        bucket.spare(piece.len())?.copy_from_slice(piece);
        bucket.len += piece.len();
        Ok(())
    }

    pub fn recount(&mut self) {
        let recount = |bucket: &mut Bucket| {
            let last = bucket.moves().zip(1..).last();
            bucket.last_parent = last.map_or(0, |((parent, _), _)| parent);
            last.map_or(0u64, |(_, count)| count)
        };
        self.moves = self.buckets.par_iter_mut().map(recount).sum();
    }

    /// Sorts the moves by child. `nodes` is the size of the graph.
    pub fn invert(self, nodes: usize, progress: &dyn Progress) -> Result<Parents> {
        progress.begin("reversing moves", Some(self.buckets.len() as u64));
        let invert = |bucket: Bucket| {
            progress.step(1)?;
            Ok(bucket.invert(bits_of(nodes as u64))?)
        };
        Ok(Parents(
            self.buckets.into_par_iter().with_max_len(1).map(invert).collect::<Result<_>>()?,
        ))
    }
}

/// How many bits the numbers up to `most` take.
pub(crate) fn bits_of(most: u64) -> u32 {
    u64::BITS - most.leading_zeros()
}

impl Bucket {
    fn log(&self) -> &[u8] {
        &self.pages[..self.len]
    }

    /// The next bytes after the log.
    #[inline]
    fn spare(&mut self, bytes: usize) -> Result<&mut [u8], Refused> {
        if self.len + bytes > self.pages.len() {
            self.grow(bytes)?;
        }
        Ok(&mut self.pages[self.len..][..bytes])
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<(), Refused> {
        let mut larger = pages(2 * (self.len + bytes))?;
        larger[..self.len].copy_from_slice(self.log());
        self.pages = larger;
        Ok(())
    }

    /// Each move's parent, and its child's place in the bucket.
    fn moves(&self) -> impl Iterator<Item = (u32, usize)> {
        let mut log = self.log();
        let mut parent = 0;
        std::iter::from_fn(move || {
            let child;
            (child, log) = log.split_first_chunk()?;
            for shift in (0..u32::BITS).step_by(7) {
                let byte = *log.split_off_first()?;
                parent += u32::from(byte & 0x7f) << shift;
                if byte < 0x80 {
                    break;
                }
            }
            Some((parent, usize::from(u16::from_le_bytes(*child))))
        })
    }

    /// A counting sort.
    fn invert(self, node_bits: u32) -> Result<Sorted, Refused> {
        let mut next = vec![0; BUCKET + 1];
        self.moves().for_each(|(_, child)| next[child + 1] += 1);
        (0..BUCKET).for_each(|child| next[child + 1] += next[child]);
        let mut starts = Packed::new(next.len(), bits_of(next[BUCKET] as u64), ready_pages)?;
        next.iter().enumerate().for_each(|(child, &start)| starts.set(child, start as u128));
        let mut parents = Packed::new(next[BUCKET], node_bits, ready_pages)?;
        for (parent, child) in self.moves() {
            parents.set(next[child], parent.into());
            next[child] += 1;
        }
        Ok(Sorted { starts, parents })
    }
}

/// The moves into each node.
pub(crate) struct Parents(Vec<Sorted>);

struct Sorted {
    starts: Packed,
    parents: Packed,
}

impl Parents {
    /// Calls `each` with the place of each of some children, and the parent of each move into it.
    /// Each stage has a loop of its own, so that its cache misses overlap.
    #[inline]
    pub fn each(&self, children: &[u32], mut each: impl FnMut(usize, u32)) {
        let bucket = |child: u32| &self.0[child as usize / BUCKET];
        let start = |child: u32, next| bucket(child).starts.get(child as usize % BUCKET + next);
        for &child in children {
            bucket(child).starts.prefetch(child as usize % BUCKET);
        }
        for &child in children {
            bucket(child).parents.prefetch(start(child, 0) as usize);
        }
        for (place, &child) in children.iter().enumerate() {
            for at in start(child, 0) as usize..start(child, 1) as usize {
                each(place, bucket(child).parents.get(at) as u32);
            }
        }
    }
}
