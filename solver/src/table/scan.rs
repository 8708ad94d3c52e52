//! Scanning a table, and sampling from it.
//!
//! A table's *classes* are those of its census or, without one, all that it holds. The key of a
//! class is here that of any one of its positions, and so need not be its class key.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use kalmar_bitboards::internal::Random;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::block::Block;
use super::{Classes, IndexRecord, Table};
use crate::Result;
use crate::util::progress::Progress;

/// How many entries a task takes, and how many tasks are under way at once.
const TASK_ENTRIES: usize = 1024;
const TASKS_AT_ONCE: usize = 32;
/// About how many entries that were drawn at random are held at a time.
const TRIES_AT_ONCE: usize = 1 << 18;

impl Table {
    /// Goes through the classes in an order that depends only on the table, in constant memory.
    /// `work` runs in parallel on a thousand or so at a time, and `take` gets its results in order.
    /// Blocks with no position in the range of `pieces` are not read, but other positions may come.
    pub(crate) fn scan<T: Send>(
        &self,
        pieces: RangeInclusive<u32>,
        (phase, progress): (&str, &dyn Progress),
        work: impl Fn(&Classes) -> Result<T> + Sync,
        take: impl FnMut(T) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        progress.begin(phase, Some(self.entries(&pieces)));
        self.scan_within(usize::MAX, pieces, progress, work, take)
    }

    /// [`Table::scan`] with about `classes` in memory at most, in a phase that has begun.
    pub(crate) fn scan_within<T: Send>(
        &self,
        classes: usize,
        pieces: RangeInclusive<u32>,
        progress: &dyn Progress,
        work: impl Fn(&Classes) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        // One round of tasks runs while the last is taken, and an entry may stand for both sides.
        let size = (classes / (4 * TASKS_AT_ONCE)).clamp(1, TASK_ENTRIES) as u32;
        let records = self.index.iter().enumerate().filter(|(_, it)| entries_of(it, &pieces) > 0);
        // A block may make a million tasks, so they are made only as they are needed.
        let mut tasks = records.flat_map(|(number, record)| {
            let (block, error) =
                self.uncached(number).map_or_else(|it| (None, Some(it)), |it| (Some(it), None));
            let tasks =
                ranges(record.entries, size).map_while(move |range| Some((block.clone()?, range)));
            error.map(Err).into_iter().chain(tasks.map(Ok))
        });
        let run = |(block, entries): (Arc<dyn Block>, Range<u32>)| {
            let mut classes = Classes::default();
            progress.step(entries.len() as u64)?;
            block.classes(self, entries, &mut classes);
            work(&classes)
        };
        let mut results = Vec::new();
        loop {
            let next: Vec<_> = tasks.by_ref().take(TASKS_AT_ONCE).collect::<Result<_>>()?;
            let is_last = next.is_empty();
            let take_all = || {
                let mut flows = results.into_iter().map(&mut take);
                flows.find(|flow| !matches!(flow, Ok(ControlFlow::Continue(())))).transpose()
            };
            let run_all = || next.into_par_iter().with_max_len(1).map(run).collect::<Result<_>>();
            let (stop, done): (_, Result<Vec<T>>) = rayon::join(take_all, run_all);
            if stop?.is_some() || is_last {
                return Ok(());
            }
            results = done?;
        }
    }

    /// How many entries the blocks have that may hold a position in the range of `pieces`.
    pub(crate) fn entries(&self, pieces: &RangeInclusive<u32>) -> u64 {
        self.index.iter().map(|record| entries_of(record, pieces)).sum()
    }

    /// Draws `count` classes by rejection sampling, with replacement and weighted by their sizes.
    /// The draw depends only on the table and the seed.
    pub(crate) fn sample(&self, count: usize, seed: u64) -> Result<Classes> {
        let mut random = Random::seed_from_u64(seed);
        let (mut drawn, mut weights) = (Vec::new(), Vec::new());
        let max_weight = self.rules.batch().symmetries();
        let mut tried = 0;
        while drawn.len() < count {
            // Some entries stand for no class, so judge how many to try by the yield so far.
            let tries_each = (tried + 1) as f64 / (drawn.len() + 1) as f64;
            let tries = ((count - drawn.len()) as f64 * tries_each * 1.1).min(4e6) as usize + 16;
            let found = self.classes_at_random(&(0..=u32::MAX), tries, &mut random)?;
            tried += tries;
            if drawn.is_empty() && tried > 100_000_000 {
                return Err(self.damaged("it holds no position"));
            }
            weights.clear();
            self.rules.batch().weights(&found.keys, &mut weights);
            let found = found.keys.into_iter().zip(found.verdicts).zip(&weights);
            let kept = found.filter(|(_, weight)| random.random_range(0..max_weight) < **weight);
            drawn.extend(kept.map(|(class, _)| class));
        }
        let mut chosen = rand::seq::index::sample(&mut random, drawn.len(), count).into_vec();
        chosen.sort_unstable();
        let (keys, verdicts) = chosen.into_iter().map(|i| drawn[i]).unzip();
        Ok(Classes { keys, verdicts })
    }

    /// The classes that `tries` of [`Table::entries`], drawn uniformly, stand for.
    pub(crate) fn classes_at_random(
        &self,
        pieces: &RangeInclusive<u32>,
        tries: usize,
        random: &mut Random,
    ) -> Result<Classes> {
        let mut total = 0;
        let running_total = |record: &IndexRecord| {
            total += entries_of(record, pieces);
            total
        };
        let ends: Vec<u64> = self.index.iter().map(running_total).collect();
        if total == 0 {
            return Err(self.damaged("it holds no position"));
        }
        let locate = |entry: u64| {
            let number = ends.partition_point(|&end| end <= entry);
            (number as u32, self.index[number].entries - (ends[number] - entry) as u32)
        };
        // Each pass repeats the whole draw and keeps one stretch of the table, which bounds memory.
        let stretch = total.div_ceil(tries.div_ceil(TRIES_AT_ONCE).max(1) as u64);
        let before = random.clone();
        let mut all = Classes::default();
        for first in (0..total).step_by(stretch as usize) {
            *random = before.clone();
            let drawn = (0..tries).map(|_| random.random_range(0..total));
            let kept = drawn.filter(|entry| (first..first + stretch).contains(entry));
            let mut entries = Vec::from_iter(kept.map(locate));
            entries.par_sort_unstable();
            let groups = entries.par_chunk_by(|a, b| a.0 == b.0).map(|group| {
                let (block, mut found) = (self.cached(group[0].0 as usize)?, Classes::default());
                group.iter().for_each(|&(_, at)| block.classes(self, at..at + 1, &mut found));
                Ok(found)
            });
            groups.collect::<Result<Vec<Classes>>>()?.into_iter().for_each(|it| all.extend(it));
        }
        Ok(all)
    }

    /// Checks the checksum of every frame.
    pub(crate) fn check_frames(&self, progress: &dyn Progress) -> Result<()> {
        progress.begin("checksums", Some(self.index.len() as u64));
        self.index.par_iter().try_for_each(|record| {
            self.file.checked(record.verdicts)?;
            self.file.checked(record.reach)?;
            progress.step(1)
        })
    }
}

/// A block's entries, or none if it has no position in the range of `pieces`.
fn entries_of(record: &IndexRecord, pieces: &RangeInclusive<u32>) -> u64 {
    let (fewest, most) = record.pieces;
    if fewest <= *pieces.end() && *pieces.start() <= most { record.entries.into() } else { 0 }
}

fn ranges(entries: u32, size: u32) -> impl Iterator<Item = Range<u32>> {
    let starts = (0..entries).step_by(size as usize);
    starts.map(move |start| start..entries.min(start + size))
}
