//! A uniform sample of rows, without replacement.
//!
//! A few rows of many are found by rejection sampling, which tries entries at random.
//! More are found by selection sampling: a scan takes each with the chance `wanted / remaining`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use kalmar_bitboards::internal::{Key, Random};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::filter::Exporter;
use super::read::{Take, Work, in_parallel};
use super::rows::Class;
use crate::Result;
use crate::util::progress::Progress;

/// The most entries that are tried at a time, and the most rows that are held in memory.
const MAX_BATCH: u64 = 1 << 20;
/// About the memory of one try, or of one row that was found.
const BYTES_PER_TRY: u64 = 100;
/// Rejection sampling may take this much under any budget.
const MIN_MEMORY: u64 = 4 << 20;
/// How many entries a scan reads in the time of one try.
const ENTRIES_PER_TRY: u64 = 16;

/// A class, and the number of one of its rows.
type SampledRow = (Class, Option<u32>);

impl Exporter<'_> {
    pub fn sample<T: Send>(
        &self,
        wanted: u64,
        progress: &dyn Progress,
        work: Work<T>,
        take: Take<T>,
    ) -> Result<()> {
        let mut random = Random::seed_from_u64(self.export.seed);
        let work = |rows: &[SampledRow]| work(self.rows(rows.iter().copied()));
        let Some(rows) = self.by_rejection(wanted, &mut random, progress)? else {
            return self
                .by_selection(wanted, &mut random, progress, &mut |rows| take(work(&rows)?));
        };
        for some in rows.chunks(self.rows_at_once().min(1 << 14)) {
            progress.step(0)?;
            if in_parallel(some, work, take)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// `None` once it is clear that a scan is cheaper. That depends on how many rows were found
    /// and never on which, so the sample stays uniform.
    fn by_rejection(
        &self,
        wanted: u64,
        random: &mut Random,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<SampledRow>>> {
        if wanted > MAX_BATCH.min(self.estimate() / 2) {
            return Ok(None);
        }
        let entries = self.table.entries(&self.pieces);
        let slots = if self.export.canonical { 1 } else { self.batch.symmetries() };
        let mut tries_each = entries as f64 * f64::from(slots) / self.estimate() as f64;
        let (mut found, mut tried) = (BTreeMap::<(Key, u32), Class>::new(), 0);
        progress.begin("sampling", Some(wanted));
        while (found.len() as u64) < wanted {
            let missing = wanted as usize - found.len();
            let needed = ((missing + 8) as f64 * tries_each * 1.2) as u64;
            if needed.saturating_add(tried) > entries / ENTRIES_PER_TRY {
                return Ok(None);
            }
            let tries = needed.min(MAX_BATCH);
            if (wanted + tries) * BYTES_PER_TRY > self.memory.max(MIN_MEMORY) {
                progress
                    .note("the sample is too large to draw in memory, so it is drawn by a scan");
                return Ok(None);
            }
            let classes = self.table.classes_at_random(&self.pieces, tries as usize, random)?;
            let passed = self.filter(&classes)?;
            // Every row of every class is one slot of one entry, and so is equally likely.
            let draw = |(&class, rows): (&Class, u32)| {
                Some(random.random_range(0..slots))
                    .filter(|&row| row < rows)
                    .map(|row| (class, row))
            };
            let mut drawn: Vec<_> =
                passed.iter().zip(self.row_counts(&passed)).filter_map(draw).collect();
            drawn.shuffle(random);
            for (class, row) in drawn {
                if (found.len() as u64) < wanted {
                    found.insert((class.key, row), class);
                }
            }
            progress.step((found.len() + missing) as u64 - wanted)?;
            tried += tries;
            tries_each = tried as f64 / (found.len() as f64).max(0.5);
        }
        Ok(Some(found.into_iter().map(|((_, row), class)| (class, Some(row))).collect()))
    }

    fn by_selection(
        &self,
        mut wanted: u64,
        random: &mut Random,
        progress: &dyn Progress,
        take: Take<Vec<SampledRow>>,
    ) -> Result<()> {
        let mut remaining = self.count(u64::MAX, progress)?;
        let sized = |classes: Vec<Class>| Ok((self.row_counts(&classes), classes));
        self.scan("sampling", progress, sized, |(sizes, classes)| {
            let mut rows: Vec<SampledRow> = Vec::new();
            for (class, size) in classes.into_iter().zip(sizes) {
                for row in 0..size {
                    if random.random_range(0..remaining.max(1)) < wanted {
                        rows.push((class, Some(row)));
                        wanted -= 1;
                    }
                    remaining = remaining.saturating_sub(1);
                }
            }
            let flow = take(rows)?;
            Ok(if wanted == 0 { ControlFlow::Break(()) } else { flow })
        })
    }
}
