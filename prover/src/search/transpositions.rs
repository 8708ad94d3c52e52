//! The transposition table, which all threads share and none waits for.
//!
//! A bucket is one cache line with three entries, each of which has its whole key:
//!
//! ```text
//! | version | record, 3 times | key, 3 times |     4 + 3 * 4 + 3 * 16 bytes
//!
//! record:  31   30     29  24 23         12 11          0
//!          | 1 | side | work | upper bound | lower bound |     0 is an empty entry
//! ```
//!
//! The version is odd while a thread writes. A writer that finds it odd drops its entry, and a
//! reader that sees it change has found nothing, so nobody ever reads half of an entry.

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use kalmar_bitboards::Side;
use memmap2::{MmapMut, MmapRaw};
use rayon::prelude::*;

use crate::rules::Lead;
use crate::rules::position::Position;

const WAYS: usize = 3;
/// Beyond any lead.
const FAR: Lead = 2047;

#[repr(C, align(64))]
struct Bucket {
    version: AtomicU32,
    records: [AtomicU32; WAYS],
    keys: [[AtomicU64; 2]; WAYS],
}

/// What is known of a position's lead.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Record {
    lower: Lead,
    upper: Lead,
    /// The binary logarithm of the positions that it took.
    pub work: u32,
}

impl Record {
    #[inline(always)]
    pub fn new(answer: Lead, need: Lead, work: u32) -> Record {
        let (lower, upper) = if answer >= need { (answer, FAR) } else { (-FAR, answer) };
        Record { lower, upper, work }
    }

    #[inline(always)]
    pub fn answer(self, need: Lead) -> Option<Lead> {
        if self.lower >= need { Some(self.lower) } else { (self.upper < need).then_some(self.upper) }
    }

    #[inline(always)]
    fn and(self, other: Record) -> Record {
        let (lower, upper) = (self.lower.max(other.lower), self.upper.min(other.upper));
        Record { lower, upper, work: self.work.max(other.work) }
    }

    #[inline(always)]
    fn pack(self, side: Side) -> u32 {
        tag(side) << 30 | self.work << 24 | ((self.upper + FAR) as u32) << 12 | (self.lower + FAR) as u32
    }

    #[inline(always)]
    fn unpack(bits: u32) -> Record {
        let bound = |bits: u32| (bits & 0xfff) as Lead - FAR;
        Record { lower: bound(bits), upper: bound(bits >> 12), work: bits >> 24 & 63 }
    }
}

#[inline(always)]
fn tag(side: Side) -> u32 {
    2 | side as u32
}

impl Bucket {
    #[inline(always)]
    fn find(&self, key: &Position) -> Option<(usize, Record)> {
        (0..WAYS).find_map(|way| {
            let [a, b] = &self.keys[way];
            let bits = self.records[way].load(Relaxed);
            let differences = (a.load(Relaxed) ^ key.planes[0]) | (b.load(Relaxed) ^ key.planes[1]);
            (differences == 0 && bits >> 30 == tag(key.side)).then(|| (way, Record::unpack(bits)))
        })
    }

    /// No thread may be writing.
    fn entries(&self) -> impl Iterator<Item = (Position, Record)> {
        (0..WAYS).filter_map(|way| {
            let bits = Some(self.records[way].load(Relaxed)).filter(|&bits| bits != 0)?;
            let planes = self.keys[way].each_ref().map(|plane| plane.load(Relaxed));
            Some((Position { planes, side: Side::BOTH[bits as usize >> 30 & 1] }, Record::unpack(bits)))
        })
    }
}

pub struct Transpositions(MmapRaw);

impl Transpositions {
    pub fn new(bytes: usize) -> io::Result<Transpositions> {
        let memory = MmapMut::map_anon(bytes.max(size_of::<Bucket>()))?;
        // Nothing needs huge pages, so a refusal does no harm.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Transpositions(memory.into()))
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn capacity(&self) -> u64 {
        (WAYS * self.buckets().len()) as u64
    }

    pub fn resized(&self, bytes: usize) -> io::Result<Transpositions> {
        let resized = Transpositions::new(bytes)?;
        let entries = self.buckets().par_iter().flat_map_iter(Bucket::entries);
        entries.for_each(|(key, record)| resized.store(&key, record));
        Ok(resized)
    }

    /// The entries that took at least some work.
    pub fn costly(&self, work: u32) -> Vec<(Position, Record)> {
        let entries = self.buckets().par_iter().flat_map_iter(Bucket::entries);
        entries.filter(|(_, record)| record.work >= work).collect()
    }

    /// Starts to load a key's bucket into the cache.
    #[inline(always)]
    pub fn touch(&self, key: &Position) {
        std::hint::black_box(self.bucket(key).version.load(Relaxed));
    }

    #[inline(always)]
    pub fn get(&self, key: &Position) -> Option<Record> {
        let bucket = self.bucket(key);
        let version = bucket.version.load(Acquire);
        let (_, record) = bucket.find(key)?;
        fence(Acquire);
        (version.is_multiple_of(2) && bucket.version.load(Relaxed) == version).then_some(record)
    }

    /// Adds to the key's entry, or else replaces the one that took least work.
    #[inline(always)]
    pub fn store(&self, key: &Position, record: Record) {
        let bucket = self.bucket(key);
        let version = bucket.version.load(Relaxed) & !1;
        if bucket.version.compare_exchange(version, version + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let (way, record) = match bucket.find(key) {
            Some((way, known)) => (way, known.and(record)),
            None => {
                let worth = |way: &usize| bucket.records[*way].load(Relaxed) >> 24 & 0b1011_1111;
                ((0..WAYS).min_by_key(worth).unwrap_or(0), record)
            }
        };
        bucket.keys[way][0].store(key.planes[0], Relaxed);
        bucket.keys[way][1].store(key.planes[1], Relaxed);
        bucket.records[way].store(record.pack(key.side), Relaxed);
        bucket.version.store(version.wrapping_add(2), Release);
    }

    /// The order of the buckets is that of the hashes, so that resizing goes through memory in order.
    #[inline(always)]
    fn bucket(&self, key: &Position) -> &Bucket {
        let mix = |word: u64| (word ^ word >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = mix(mix(key.planes[0]).rotate_left(32) ^ mix(key.planes[1]));
        let buckets = self.buckets();
        &buckets[((u128::from(hash) * buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    #[allow(unsafe_code, reason = "huge pages need memory that is mapped by hand")]
    fn buckets(&self) -> &[Bucket] {
        let len = self.0.len() / size_of::<Bucket>();
        // SAFETY: the map is writable, page-aligned, `len` buckets long, and lives as long as
        // `self`. A bucket is atomic integers, for which any bits are valid, and a raw map
        // lends out no other reference to its bytes.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), len) }
    }
}
