//! A certificate's strategy as rows of `position,move`.

use std::io::{BufWriter, Write};
use std::path::Path;

use kalmar_bitboards::{Position, Side};
use rustc_hash::FxHashSet;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_128;

use super::Export;
use super::format::{Format, compress};
use super::text::TextFormat;
use crate::prove::{Certificate, Strategy};
use crate::table::{Value, output_file};
use crate::util::memory::{Bytes, available_memory};
use crate::util::progress::{Progress, Silent};
use crate::{Error, Result};

/// What the hash of a position takes, while the set grows too.
const SEEN_BYTES: usize = 60;

impl Export {
    /// Writes `position,move`, as CSV or JSON, for every position that can arise when a strategy's
    /// player follows it, and returns how many rows there were. Of the filters it takes only
    /// `limit`, and the `side` that says whose strategy it is in a draw.
    ///
    /// # Errors
    /// If another filter is set, if the positions do not fit in memory, and if writing fails.
    pub fn write_strategy(
        &self,
        strategy: &Strategy,
        mut out: impl Write,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let text = if self.json { TextFormat::JsonList } else { TextFormat::CSV };
        self.strategy_as(text, strategy, (&mut out, Path::new("the export")), progress)
    }

    /// [`Export::write_strategy`] to a file, in any format of text that [`Export::save`] writes.
    ///
    /// # Errors
    /// As [`Export::write_strategy`] and [`Export::save`], and if `path` holds a certificate.
    pub fn save_strategy(
        &self,
        strategy: &Strategy,
        path: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let path = path.as_ref();
        let refusal = |cause: &str| Err(Error::Input(format!("{}: {cause}", path.display())));
        let Format::Text(text) = Format::of(path, self)? else {
            return refusal("a strategy is written as .csv, .tsv, .json or .jsonl");
        };
        if path.is_file() && Certificate::is_certificate(path) {
            return refusal("it is a certificate, so it is left alone; choose another name");
        }
        output_file::write(path, progress, |file| {
            compress(path, file, |out| self.strategy_as(text, strategy, (out, path), progress))
        })
    }

    /// The side whose strategy is wanted. It fails unless the settings suit a strategy.
    pub(crate) fn strategist(&self, certificate: &Certificate) -> Result<Side> {
        let Export { pieces, value, depth, winning, sample, columns, .. } = self;
        let has_range = [pieces, depth, winning].iter().any(|range| range.is_some());
        let has_filter = has_range || value.is_some() || sample.is_some() || self.canonical;
        let refusal = |cause: &str| Err(Error::Input(cause.to_owned()));
        if has_filter || self.shuffle || !columns.is_empty() {
            return refusal(
                "a strategy has no filters and no more columns, only a side and a limit",
            );
        }
        let wins = |&side: &Side| certificate.claim(side) == Some(Value::Win);
        match (self.side, Side::BOTH.into_iter().find(wins)) {
            (None, None) => refusal("a draw has a strategy for each side, so give --side x or o"),
            (Some(side), Some(winner)) if side != winner => {
                refusal(&format!("{side} loses, so the certificate has only {winner}'s strategy"))
            }
            (Some(side), _) | (_, Some(side)) => Ok(side),
        }
    }

    fn strategy_as(
        &self,
        text: TextFormat,
        strategy: &Strategy,
        (out, name): (&mut dyn Write, &Path),
        progress: &dyn Progress,
    ) -> Result<u64> {
        let side = self.strategist(strategy.certificate())?;
        let mut out = BufWriter::new(out);
        let mut write = |text: &str| out.write_all(text.as_bytes()).map_err(Error::io(name));
        write(&text.header(&["position", "move"]))?;
        let count = self.walk(strategy, side, progress, |number, position, played| {
            let object = || json!({ "position": position.to_string(), "move": played });
            write(&match text {
                TextFormat::Separated(separator) => format!("{position}{separator}{played}\n"),
                TextFormat::JsonList if number > 0 => format!(",{}\n", object()),
                TextFormat::JsonList | TextFormat::JsonLines => format!("{}\n", object()),
            })
        })?;
        write(text.footer())?;
        out.flush().map_err(Error::io(name))?;
        Ok(count)
    }

    /// Gives `take` each row with its number, depth first, and counts them.
    fn walk(
        &self,
        strategy: &Strategy,
        side: Side,
        progress: &dyn Progress,
        mut take: impl FnMut(u64, &Position, &str) -> Result<()>,
    ) -> Result<u64> {
        let memory = self.memory.unwrap_or_else(available_memory);
        let root = strategy.certificate().position();
        let hash = |position: &Position| xxh3_128(position.to_string().as_bytes());
        let mut seen = FxHashSet::from_iter([hash(root)]);
        let mut waiting = vec![root.clone()];
        let mut count = 0;
        progress.begin("following the strategy", None);
        while let Some(position) = waiting.pop().filter(|_| count < self.max_rows()) {
            let mut moves = Vec::new();
            if position.side() != side {
                moves = position.try_moves()?;
            } else if let Some(chosen) = strategy.choose(&position, None, &Silent(progress))? {
                take(count, &position, &chosen.name)?;
                count += 1;
                progress.step(1)?;
                moves.push(chosen);
            }
            let children = moves.into_iter().rev().map(|legal| legal.to);
            waiting.extend(children.filter(|it| it.outcome().is_none() && seen.insert(hash(it))));
            let needed = Bytes((seen.len() * SEEN_BYTES + waiting.len() * root.bytes()) as u64);
            if needed > memory {
                return Err(Error::TooLarge(format!(
                    "the strategy has over {count} positions, and to list each just once takes \
                     more than {memory} of memory"
                )));
            }
        }
        Ok(count)
    }
}
