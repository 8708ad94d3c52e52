//! The statistics as CSV files and SVG plots, in memory.

use std::collections::BTreeMap;
use std::fmt::Display;

use maud::Render;

use super::{Stats, plots};
use crate::table::Counts;

/// One file of the statistics.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct File {
    /// Its name, which ends in `.csv` or `.svg`.
    pub name: &'static str,
    /// What it holds.
    pub text: String,
}

/// A row of cells of any printable types.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { [$($cell.to_string()),*].to_vec() };
}

impl Stats {
    /// The statistics in full: the CSV files, and then the plots.
    pub fn files(&self) -> Vec<File> {
        let tables = [
            ("summary.csv", self.summary_csv()),
            ("openings.csv", self.openings_csv()),
            ("sides.csv", counts_csv("side", &self.census.by_side)),
            ("pieces.csv", counts_csv("pieces", &self.census.by_pieces)),
            ("depths.csv", counts_csv("depth", &self.census.by_depth)),
            ("skill.csv", self.skill_csv()),
            ("handicap.csv", self.handicap_csv()),
            ("sharpness.csv", self.sharpness_csv()),
            ("zugzwangs.csv", self.zugzwangs_csv()),
        ];
        let plots = plots::all(self).map(|(name, chart)| (name, chart.render().into_string()));
        tables.into_iter().chain(plots).map(|(name, text)| File { name, text }).collect()
    }

    fn summary_csv(&self) -> String {
        let Stats { summary, zugzwangs, .. } = self;
        let longest = self.longest_win.as_ref();
        let options: Vec<_> =
            summary.options.iter().map(|(name, it)| format!("{name}={it}")).collect();
        let counts = summary.positions.unwrap_or_default();
        let rows = [
            row!["game", as_text(&summary.game)],
            row!["options", options.join(" ")],
            row!["value", summary.verdict.value],
            row!["depth", or_empty(summary.verdict.depth)],
            row!["pie", self.pie],
            row!["score_margin", or_empty(self.score_margin.and_then(|it| it.points))],
            row!["total", counts.total],
            row!["win", counts.win],
            row!["loss", counts.loss],
            row!["draw", counts.draw],
            row!["longest_win", or_empty(summary.longest.win)],
            row!["longest_loss", or_empty(summary.longest.loss)],
            row!["longest_win_position", or_empty(longest.map(|it| &it.position))],
            row!["longest_win_line", or_empty(longest.map(|it| it.line.join(" ")))],
            row!["zugzwangs", zugzwangs.positions],
            row!["zugzwangs_mutual", zugzwangs.mutual],
            row!["zugzwangs_among", zugzwangs.among],
            row!["zugzwangs_method", zugzwangs.method],
            row!["zugzwangs_margin", zugzwangs.margin],
        ];
        csv("figure,value", rows.into_iter())
    }

    fn openings_csv(&self) -> String {
        let rows = self.openings.iter();
        csv(
            "move,value,depth",
            rows.map(|it| row![it.name, it.verdict.value, or_empty(it.verdict.depth)]),
        )
    }

    fn skill_csv(&self) -> String {
        let rows = self.skill_curve.iter().map(|point| {
            let odds = point.odds;
            let figures =
                [odds.x, odds.o, odds.draw, odds.unfinished, odds.mean_plies, odds.advantage];
            let method = row![odds.method, fixed(odds.margin), or_empty(odds.games)];
            [row![point.skill], figures.map(fixed).to_vec(), method].concat()
        });
        csv("skill,x,o,draw,unfinished,mean_plies,advantage,method,margin,games", rows)
    }

    fn handicap_csv(&self) -> String {
        let rows = self.handicaps.iter().map(|it| {
            let [break_even, handicap] = [it.break_even, it.handicap].map(or_empty);
            row![it.against, or_empty(it.favoured), break_even, handicap, it.method, it.margin]
        });
        csv("against,favoured,break_even,handicap,method,margin", rows)
    }

    fn sharpness_csv(&self) -> String {
        let rows = self.sharpness.iter().map(|it| {
            let [keeping, only_move] = [it.keeping, it.only_move].map(fixed);
            row![it.depth, it.examined, keeping, only_move, it.method, fixed(it.margin)]
        });
        csv("depth,examined,keeping,only_move,method,margin", rows)
    }

    fn zugzwangs_csv(&self) -> String {
        let rows = self.zugzwangs.examples.iter();
        let rows = rows
            .map(|it| row![it.position, it.verdict.value, or_empty(it.verdict.depth), it.passing]);
        csv("position,value,depth,passing", rows)
    }
}

fn counts_csv(group: &str, groups: &BTreeMap<impl Display, Counts>) -> String {
    let rows = groups.iter().map(|(key, it)| row![key, it.total, it.win, it.loss, it.draw]);
    csv(&format!("{group},total,win,loss,draw"), rows)
}

fn csv(header: &str, mut rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(format!("{header}\n").into_bytes());
    rows.try_for_each(|row| writer.write_record(row)).expect("the rows are of one length");
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A name from a rules file, marked as text if a spreadsheet would take it for a formula.
fn as_text(name: &str) -> String {
    if name.starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name.to_owned() }
}

fn fixed(figure: f64) -> String {
    format!("{figure:.8}")
}

fn or_empty(cell: Option<impl Display>) -> String {
    cell.map_or_else(String::new, |cell| cell.to_string())
}
