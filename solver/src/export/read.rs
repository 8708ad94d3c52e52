//! The rows of an export, in their order and up to the limit.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::filter::Exporter;
use super::shuffle::{HashedRow, Shuffle};
use super::{Export, Rows};
use crate::Result;
use crate::table::Value;
use crate::util::progress::Progress;

/// The parallel stage, which turns some rows into a result.
pub(super) type Work<'a, T> = &'a (dyn Fn(Rows) -> Result<T> + Sync);
/// The serial stage, which consumes the results in order.
pub(super) type Take<'a, T> = &'a mut (dyn FnMut(T) -> Result<ControlFlow<()>> + Send);

/// How many rows of a sample or a shuffle make one task.
const TASK_ROWS: usize = 256;

impl Exporter<'_> {
    /// Works on the rows in parallel, takes the results in order, and returns the number of rows.
    pub fn read<T: Send>(
        &self,
        progress: &dyn Progress,
        work: &(dyn Fn(&Rows) -> Result<T> + Sync),
        mut take: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<u64> {
        let Export { columns, limit, .. } = self.export;
        let max = self.export.max_rows();
        let process = |rows: Rows| {
            let rows = rows.with(columns, self.table)?;
            // Under a limit the rows are kept, since the last ones must be cut and done again.
            Ok((work(&rows)?, rows.len() as u64, limit.map(|_| rows)))
        };
        let mut count = 0;
        let mut take = |(mut result, mut len, kept): (T, u64, Option<Rows>)| {
            if let Some(rows) = kept.filter(|_| len > max - count) {
                (result, len, _) = process(rows.first((max - count) as usize))?;
            }
            if len > 0 {
                take(result)?;
            }
            count += len;
            Ok(if count < max { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        match self.export.shuffle {
            _ if max == 0 => Ok(()),
            true => self.shuffled(progress, &process, &mut take),
            false => self.in_order(progress, &process, &mut take),
        }?;
        Ok(count)
    }

    fn in_order<T: Send>(
        &self,
        progress: &dyn Progress,
        work: Work<T>,
        take: Take<T>,
    ) -> Result<()> {
        let Some(wanted) = self.export.sample else {
            let work = |classes: Vec<_>| work(self.rows(classes.into_iter().map(|it| (it, None))));
            return self.scan("exporting", progress, work, take);
        };
        if !self.export.balance {
            return self.sample(wanted, progress, work, take);
        }
        let mut is_done = false;
        for (export, quota) in self.quotas(wanted, progress)? {
            if quota > 0 && !is_done {
                let mut take = |done| take(done).inspect(|flow| is_done = flow.is_break());
                Exporter::new(&export, self.table)?.sample(quota, progress, work, &mut take)?;
            }
        }
        Ok(())
    }

    /// Shares a sample equally among the values. What a scarce one cannot fill goes to the others.
    fn quotas(&self, wanted: u64, progress: &dyn Progress) -> Result<Vec<(Export, u64)>> {
        let mut quotas = Vec::new();
        for value in [Value::Win, Value::Draw, Value::Loss] {
            if self.export.value.is_none_or(|only| only == value) {
                let export = Export { value: Some(value), ..self.export.clone() };
                let supply = Exporter::new(&export, self.table)?.count(wanted, progress)?;
                quotas.push((export, supply));
            }
        }
        let mut scarcest_first = Vec::from_iter(&mut quotas);
        scarcest_first.sort_by_key(|(_, supply)| *supply);
        let mut left = wanted;
        for (sharers, (export, quota)) in
            (1..=scarcest_first.len() as u64).rev().zip(scarcest_first)
        {
            if let Some(value) = export.value.filter(|_| *quota < left / sharers) {
                progress.note(&format!("only {quota} of the rows are a {value}"));
            }
            *quota = (left / sharers).min(*quota);
            left -= *quota;
        }
        Ok(quotas)
    }

    fn shuffled<T: Send>(
        &self,
        progress: &dyn Progress,
        work: Work<T>,
        take: Take<T>,
    ) -> Result<()> {
        let scratch = self.export.scratch();
        let limit = self.export.max_rows();
        let mut shuffle = Shuffle::new(self.export.seed, limit, self.memory / 4, &scratch);
        self.in_order(progress, &Ok, &mut |rows| shuffle.add(&rows).map(ControlFlow::Continue))?;
        let count = shuffle.len();
        progress.begin("shuffling", Some(count as u64));
        let mut hashed = shuffle.sorted()?.take(count);
        loop {
            let chunk: Vec<_> = hashed.by_ref().take(self.rows_at_once()).collect::<Result<_>>()?;
            progress.step(chunk.len() as u64)?;
            let rows = |hashed: &[HashedRow]| {
                let mut rows = Rows::new(self.table.rules());
                hashed.iter().for_each(|row| rows.push(&[row.key()], row.verdict()));
                work(rows)
            };
            if chunk.is_empty() || in_parallel(&chunk, rows, take)?.is_break() {
                return Ok(());
            }
        }
    }
}

/// Works on the items, a few at a time, and takes the results in order.
pub(super) fn in_parallel<I: Sync, T: Send>(
    items: &[I],
    work: impl Fn(&[I]) -> Result<T> + Sync + Send,
    take: Take<T>,
) -> Result<ControlFlow<()>> {
    for done in items.par_chunks(TASK_ROWS).map(work).collect::<Result<Vec<T>>>()? {
        if take(done)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}
