//! Answers about a whole game: the report, the statistics, and a table's rows as CSV.

use serde_json::json;

use super::queries::{ExportQuery, Flag, ReportQuery, StatsQuery, time_limit};
use super::{Api, ApiError, Result, documents};
use crate::analysis::odds::Match;
use crate::analysis::report::Reporter;
use crate::analysis::stats::Stats;
use crate::export::Export;
use crate::solve::Needs;
use crate::table::Table;
use crate::util::progress::Progress;

/// An export that has been checked, and is ready to be written.
pub struct Download {
    pub file_name: String,
    pub export: Export,
    pub table: Table,
}

impl Api {
    pub fn report(&self, query: ReportQuery, progress: &dyn Progress) -> Result {
        let rules = self.playable_rules(&query.game, query.rules, progress)?;
        let table = self.table_to_scan(&rules, Needs::DEPTHS).ok();
        let report = Reporter::new(&rules)
            .table(table.as_ref())
            .time(time_limit(query.time.unwrap_or(10.0), 120.0)?)
            .seed(query.seed.unwrap_or(Match::SEED))
            .memory(self.half_memory())
            .progress(progress)
            .report()?;
        let mut document = json!(report);
        document["html"] = report.html().into();
        Ok(document)
    }

    pub fn stats(&self, query: StatsQuery, progress: &dyn Progress) -> Result {
        let rules = self.sources.rules(&query.game, query.rules, progress)?;
        let table = self.table_to_scan(&rules, Needs::ALL)?;
        let stats = Stats::of(&table, self.half_memory(), progress)?;
        let mut document = documents::stats(&table, &stats);
        if query.files == Some(Flag::Yes) {
            document["files"] = json!(stats.files());
        }
        Ok(document)
    }

    pub fn count(&self, query: ExportQuery, progress: &dyn Progress) -> Result {
        let (export, table) = self.selection(query, progress)?;
        Ok(json!({ "rows": export.count(&table, progress)? }))
    }

    pub fn export(&self, query: ExportQuery, progress: &dyn Progress) -> Result<Download> {
        let (export, table) = self.selection(query, progress)?;
        if export.estimate(&table)? > Export::MAX_ROWS {
            let cause = "that is over a billion rows; take fewer, or run `kalmar export --force`";
            return Err(ApiError::invalid(cause));
        }
        let stem = self.file_stem(table.rules());
        let file_name = match export.sample {
            Some(rows) => format!("{stem}.sample-{rows}.seed-{}.csv", export.seed),
            None => format!("{stem}.csv"),
        };
        Ok(Download { file_name, export, table })
    }

    fn selection(&self, query: ExportQuery, progress: &dyn Progress) -> Result<(Export, Table)> {
        let export = Export {
            pieces: query.pieces.map(|it| it.0),
            value: query.value.map(|it| it.0),
            depth: query.depth.map(|it| it.0),
            side: query.side.map(|it| it.0),
            winning: query.winning.map(|it| it.0),
            canonical: query.canonical == Some(Flag::Yes),
            columns: query.with.map(|it| it.0).unwrap_or_default(),
            limit: query.limit,
            sample: query.sample,
            seed: query.seed.unwrap_or_default(),
            ..Export::default()
        };
        let rules = self.sources.rules(&query.game, query.rules, progress)?;
        let table = self.table_to_scan(&rules, export.needs())?;
        Ok((export, table))
    }
}
