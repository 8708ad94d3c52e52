//! The transposition table, which all threads share and none waits for.
//!
//! A bucket is one cache line with three entries, each of which has its whole fingerprint:
//!
//! ```text
//! | version | record, 3 times | fingerprint, 3 times |     4 + 3 * 4 + 3 * 16 bytes
//!
//! record:  31  29 28   24 23         12 11          0
//!          | age | work  | upper bound | lower bound |     0 is an empty entry
//! ```
//!
//! The version is odd while a thread writes. A writer that finds it odd drops its entry, and a
//! reader that sees it change has found nothing, so nobody ever reads half of an entry.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use kalmar_bitboards::Score;
use memmap2::MmapRaw;

use super::bounds::{Bounds, MAX_PLIES};
use crate::Result;
use crate::util::memory::Bytes;
use crate::util::mmap::huge_pages;

const WAYS: usize = 3;

#[repr(C, align(64))]
struct Bucket {
    version: AtomicU32,
    records: [AtomicU32; WAYS],
    fingerprints: [[AtomicU64; 2]; WAYS],
}

impl Bucket {
    #[inline]
    fn fingerprint(&self, way: usize) -> u128 {
        let [low, high] = &self.fingerprints[way];
        u128::from(low.load(Relaxed)) | u128::from(high.load(Relaxed)) << 64
    }

    /// The record with this fingerprint, or an empty one.
    #[inline]
    fn record(&self, fingerprint: u128) -> Record {
        let found = |way: usize| {
            self.records[way].load(Relaxed) * u32::from(self.fingerprint(way) == fingerprint)
        };
        Record((0..WAYS).fold(0, |record, way| record | found(way)))
    }
}

#[derive(Clone, Copy)]
struct Record(u32);

/// A bound is kept as its distance from the weakest one, on a scale where this is a draw.
const DRAW: u32 = MAX_PLIES + 1;

impl Record {
    #[inline]
    fn new(bounds: Bounds, work: u32, age: u32) -> Record {
        Record(pack(bounds.lower) | pack(-bounds.upper) << 12 | work.min(31) << 24 | age << 29)
    }

    #[inline]
    fn bounds(self) -> Bounds {
        Bounds { lower: unpack(self.0 & 0xfff), upper: -unpack(self.0 >> 12 & 0xfff) }
    }

    /// The logarithm of how many positions were searched to learn it.
    #[inline]
    fn work(self) -> u32 {
        self.0 >> 24 & 31
    }

    /// How much it would hurt to lose it. What earlier searches left goes first.
    #[inline]
    fn worth(self, age: u32) -> u32 {
        self.work() + if self.0 >> 29 == age && self.0 != 0 { 6 } else { 0 }
    }
}

/// A lower bound in 12 bits. A bound that is too deep is weakened.
#[inline]
fn pack(lower: Score) -> u32 {
    match lower.plies() {
        Some(plies) if lower < Score::DRAW => plies.min(MAX_PLIES),
        Some(plies) if plies <= MAX_PLIES => 2 * DRAW - plies,
        _ => DRAW,
    }
}

#[inline]
fn unpack(bits: u32) -> Score {
    let decided = if bits < DRAW { Score::loss(bits) } else { Score::win(2 * DRAW - bits) };
    if bits == DRAW { Score::DRAW } else { decided }
}

/// Folds a fingerprint into 64 bits, of which the high ones are well mixed.
#[inline]
pub(super) fn spread(fingerprint: u128) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let folded =
        (fingerprint as u64 ^ ((fingerprint >> 64) as u64).wrapping_mul(ODD)).wrapping_mul(ODD);
    (folded ^ folded >> 32).wrapping_mul(ODD)
}

pub(super) struct Transpositions {
    memory: MmapRaw,
    age: u32,
}

impl Transpositions {
    /// An empty table of about this size.
    pub fn new(size: Bytes) -> Result<Transpositions> {
        let bytes = (size.0 as usize / size_of::<Bucket>()).max(1) * size_of::<Bucket>();
        Ok(Transpositions { memory: huge_pages(bytes)?.into(), age: 0 })
    }

    pub fn size(&self) -> Bytes {
        Bytes(self.memory.len() as u64)
    }

    /// Moves the entries to a table of another size.
    pub fn resize(&mut self, size: Bytes) -> Result<()> {
        let resized = Transpositions { age: self.age, ..Transpositions::new(size)? };
        self.entries().for_each(|(fingerprint, bounds, work)| {
            resized.store(fingerprint, bounds, work);
        });
        *self = resized;
        Ok(())
    }

    /// The fingerprint, the bounds and the work of each entry. No thread may write meanwhile.
    pub fn entries(&self) -> impl Iterator<Item = (u128, Bounds, u32)> {
        let ways = self.buckets().iter().flat_map(|bucket| (0..WAYS).map(move |it| (bucket, it)));
        ways.filter_map(|(bucket, way)| {
            let record = Record(bucket.records[way].load(Relaxed));
            (record.0 != 0).then(|| (bucket.fingerprint(way), record.bounds(), record.work()))
        })
    }

    /// Marks what the table holds as left by an earlier search.
    pub fn grow_older(&mut self) {
        self.age = (self.age + 1) % 8;
    }

    /// Starts to bring a position's bucket into the cache.
    #[inline]
    pub fn touch(&self, fingerprint: u128) {
        std::hint::black_box(self.bucket(fingerprint).version.load(Relaxed));
    }

    /// What is known of a position.
    #[inline]
    pub fn get(&self, fingerprint: u128) -> Option<Bounds> {
        let bucket = self.bucket(fingerprint);
        let version = bucket.version.load(Acquire);
        let record = bucket.record(fingerprint);
        fence(Acquire);
        let is_whole = version.is_multiple_of(2) && bucket.version.load(Relaxed) == version;
        (record.0 != 0 && is_whole).then(|| record.bounds())
    }

    /// Adds to what is known of a position. `work` is the logarithm of what that cost.
    #[inline]
    pub fn store(&self, fingerprint: u128, bounds: Bounds, work: u32) {
        let bucket = self.bucket(fingerprint);
        let version = bucket.version.fetch_or(1, Acquire);
        if version % 2 == 1 {
            return;
        }
        fence(Release);
        let record = |way: usize| Record(bucket.records[way].load(Relaxed));
        let own = (0..WAYS).find(|&way| bucket.fingerprint(way) == fingerprint);
        let cheapest = || (0..WAYS).min_by_key(|&way| record(way).worth(self.age)).unwrap_or(0);
        let way = own.unwrap_or_else(cheapest);
        let (bounds, work) = match own.map(record) {
            Some(old) => (bounds.and(old.bounds()), work.max(old.work())),
            None => (bounds, work),
        };
        bucket.records[way].store(Record::new(bounds, work, self.age).0, Relaxed);
        bucket.fingerprints[way][0].store(fingerprint as u64, Relaxed);
        bucket.fingerprints[way][1].store((fingerprint >> 64) as u64, Relaxed);
        bucket.version.store(version.wrapping_add(2), Release);
    }

    #[inline]
    fn bucket(&self, fingerprint: u128) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(spread(fingerprint)) * buckets.len() as u128) >> 64) as usize]
    }

    #[inline]
    #[allow(unsafe_code, reason = "huge pages need memory that is mapped by hand")]
    fn buckets(&self) -> &[Bucket] {
        let len = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the map is writable, page-aligned, `len` buckets long, and lives as long as
        // `self`. A bucket is atomic integers, for which any bits are valid, and a raw map
        // lends out no other reference to its bytes.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), len) }
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn bounds_are_kept_or_weakened() {
        for plies in [0, 1, 2, 999, 1000, 1001, 1002, 4096, 70_000] {
            for score in [Score::win(plies), Score::loss(plies), Score::DRAW] {
                let kept = Record::new(Bounds::exactly(score), 99, 7).bounds();
                assert!(kept.lower <= score && score <= kept.upper);
                assert_eq!(kept.is_exact(), plies <= MAX_PLIES || score == Score::DRAW);
            }
        }
    }

    #[test]
    fn threads_that_fight_over_one_bucket_never_read_a_mixture() {
        let table = Transpositions::new(Bytes(1)).unwrap();
        let entry = |n: u32| (u128::from(n / 3) << 64 | u128::from(n % 3), Score::win(n));
        (0..2_000_000u32).into_par_iter().for_each(|turn| {
            let (stored, score) = entry(turn % 9);
            let (sought, expected) = entry(turn % 7);
            table.store(stored, Bounds::exactly(score), turn % 5);
            assert!(table.get(sought).is_none_or(|found| found == Bounds::exactly(expected)));
        });
    }
}
