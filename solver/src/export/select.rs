//! The classes that pass an export's filters. Every filter treats a class's positions alike.

use std::ops::{ControlFlow, RangeInclusive};

use kalmar_bitboards::Rules;
use kalmar_bitboards::internal::{Batch, Key};

use super::rows::{Class, weights, winning_moves};
use super::{Export, Rows};
use crate::solve::Needs;
use crate::table::{Classes, Table, Tally, Value, Verdict};
use crate::util::memory::available_memory;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// An export, as it applies to one table.
pub(super) struct Selection<'a> {
    pub export: &'a Export,
    pub table: &'a Table,
    pub rules: &'a dyn Batch,
    /// The piece counts at which the census has anything that may pass.
    pub pieces: RangeInclusive<u32>,
    /// How many positions pass the filters that the census can judge.
    positions: u64,
    /// The budget, the table's cache apart.
    pub memory: u64,
    pub row_bytes: u64,
}

impl<'a> Selection<'a> {
    pub fn new(export: &'a Export, table: &'a Table) -> Result<Self> {
        export.check()?;
        let lacks = export.needs().unmet_by(table);
        let (Some(census), Needs::VALUES) = (table.census(), lacks) else {
            let what = if lacks.depths { "depths" } else { "census" };
            let path = table.path().display();
            return Err(Error::Input(format!("{path} has no {what}, which this export needs")));
        };
        let passes = |tally: &Tally| {
            export.allows(tally.verdict)
                && export.side.is_none_or(|side| side == tally.side)
                && within(&export.pieces, tally.pieces)
        };
        let tallies = || census.tallies().filter(passes);
        let counts = || tallies().map(|tally| tally.pieces);
        let pieces = counts().min().unwrap_or(0)..=counts().max().unwrap_or(0);
        let positions = tallies().fold(0, |sum: u64, tally| sum.saturating_add(tally.positions));
        Ok(Selection {
            export,
            table,
            rules: table.rules().batch(),
            pieces,
            positions,
            memory: export.memory.unwrap_or_else(available_memory).0,
            row_bytes: row_bytes(export, table.rules()),
        })
    }

    /// See [`Export::estimate`].
    pub fn estimate(&self) -> u64 {
        let per_row = if self.export.canonical { self.rules.symmetries() } else { 1 };
        self.positions.div_ceil(per_row.into())
    }

    /// How many rows pass, or `most` if that is fewer.
    pub fn count(&self, most: u64, progress: &dyn Progress) -> Result<u64> {
        if self.export.winning.is_none() && (!self.export.canonical || self.estimate() >= most) {
            return Ok(self.positions.min(most));
        }
        let mut total = 0;
        let rows = |chosen: Vec<Class>| Ok(self.rows_of(&chosen).into_iter().sum::<u32>());
        self.scan("counting", progress, rows, |rows| {
            total += u64::from(rows);
            Ok(if total < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(total.min(most))
    }

    /// How many rows each class makes.
    pub fn rows_of(&self, classes: &[Class]) -> Vec<u32> {
        if self.export.canonical {
            return vec![1; classes.len()];
        }
        weights(self.table.rules(), classes)
    }

    /// [`Table::scan`] of the classes that pass.
    pub fn scan<T: Send>(
        &self,
        phase: &str,
        progress: &dyn Progress,
        work: impl Fn(Vec<Class>) -> Result<T> + Sync,
        take: impl FnMut(T) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        if self.positions == 0 {
            return Ok(());
        }
        let work = |classes: &Classes| work(self.choose(classes)?);
        progress.begin(phase, Some(self.table.entries(&self.pieces)));
        let classes = self.rows_at_once() / self.rules.symmetries() as usize;
        self.table.scan_within(classes, self.pieces.clone(), progress, work, take)
    }

    pub fn choose(&self, classes: &Classes) -> Result<Vec<Class>> {
        let Export { side, pieces, winning, .. } = self.export;
        let passes = |&(&key, &verdict): &(&Key, &Verdict)| {
            self.export.allows(verdict)
                && side.is_none_or(|side| side == self.rules.side(key))
                && pieces.as_ref().is_none_or(|pieces| pieces.contains(&self.rules.pieces(key)))
        };
        let mut chosen = Vec::with_capacity(classes.keys.len());
        let passed = classes.keys.iter().zip(&classes.verdicts).filter(passes);
        chosen.extend(passed.map(|(&key, &verdict)| Class { key, verdict }));
        if let Some(winning) = winning {
            let mut counts = winning_moves(self.table, &chosen)?.into_iter();
            chosen.retain(|_| counts.next().is_some_and(|count| winning.contains(&count)));
        }
        Ok(chosen)
    }

    /// For each class, the row with this number within it, or else all its rows.
    pub fn rows(&self, classes: impl Iterator<Item = (Class, Option<u32>)>) -> Rows {
        let mut rows = Rows::new(self.table.rules());
        let mut images = Vec::new();
        let mut scratch = String::new();
        for (class, only) in classes {
            images.clear();
            self.rules.images(class.key, &mut images);
            let keys = match only {
                _ if self.export.canonical => &images[self.least(&images, &mut scratch)..][..1],
                Some(row) => &images[row as usize..][..1],
                None => &images[..],
            };
            rows.push(keys, class.verdict);
        }
        rows
    }

    /// Which position's text is least.
    fn least(&self, keys: &[Key], scratch: &mut String) -> usize {
        scratch.clear();
        self.rules.write(keys, "\n", scratch);
        scratch.lines().enumerate().min_by_key(|&(_, text)| text).map_or(0, |(index, _)| index)
    }

    /// How many rows may be under way.
    pub fn rows_at_once(&self) -> usize {
        (self.memory / 4 / self.row_bytes).clamp(1 << 8, 1 << 20) as usize
    }
}

/// About how much memory a row takes on its way out.
fn row_bytes(export: &Export, rules: &Rules) -> u64 {
    const RANKED_MOVE: usize = 200;
    let start = rules.start();
    let lists_moves = export.columns.iter().any(|column| column.lists_moves());
    let moves = if lists_moves { start.moves().len().max(8) } else { 0 };
    (64 + 4 * start.to_string().len() + RANKED_MOVE * moves) as u64
}

impl Export {
    /// Whether a position with this verdict may pass.
    fn allows(&self, Verdict { value, depth }: Verdict) -> bool {
        let must_win = self.winning.as_ref().is_some_and(|winning| *winning.start() > 0);
        self.value.is_none_or(|wanted| wanted == value)
            && self.depth.as_ref().is_none_or(|range| depth.is_some_and(|it| range.contains(&it)))
            && (!must_win || value == Value::Win && depth != Some(0))
    }
}

fn within(filter: &Option<RangeInclusive<u32>>, number: u32) -> bool {
    filter.as_ref().is_none_or(|range| range.contains(&number))
}
