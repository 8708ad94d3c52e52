//! `kalmar stats`.

use std::path::PathBuf;
use std::time::Duration;

use super::info::{self, plies};
use crate::analysis::odds::{Method, Odds};
use crate::analysis::stats::{Handicap, ScoreMargin, Stats, Zugzwangs};
use crate::cli::args::{Subject, seconds};
use crate::cli::out_file::OutFolder;
use crate::cli::output::{BOLD, Columns, DIM, paint, thousands};
use crate::cli::progress::Bar;
use crate::cli::{Context, Result, output};
use crate::solve::Needs;
use crate::table::{Counts, Value};

/// How many of a long list fit on the screen. The files have them all.
const NAMES_SHOWN: usize = 16;
const DEPTHS_SHOWN: usize = 10;
const ZUGZWANGS_SHOWN: usize = 2;

/// Report on the first player's advantage: openings, skill curve, handicap, sharpness, zugzwangs
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar stats pentana", "kalmar stats shove-off --out report"))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Also write the full report into this folder, as CSV files and SVG plots
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Take about this long after the solve, with wider margins if need be
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<Duration>,
}

pub fn run(args: Args, context: &Context) -> Result {
    context.rules(&args.subject)?;
    let folder = args.out.as_deref().map(OutFolder::new).transpose()?;
    let table = context.cached(context.table(&args.subject, Needs::ALL)?);
    let stats = Stats::within(&table, context.uncached(), args.time, &Bar::new())?;
    if let Some((folder, path)) = folder.zip(args.out.as_ref()) {
        folder.write(stats.files().into_iter().map(|file| (file.name, file.text)))?;
        output::note(format_args!("the CSV files and plots are in {}", path.display()));
    }
    if context.json {
        return output::json(&crate::api::documents::stats(&table, &stats));
    }
    info::print(&table)?;
    say!("\n{}", perfect_play(&stats))?;
    say!("\n{}", skill_curve(&stats))?;
    say!("\n{}", pitfalls(&stats))
}

fn perfect_play(stats: &Stats) -> Columns {
    let mut facts = Columns::default();
    let mut name = "Openings";
    for alike in stats.openings.chunk_by(|a, b| a.verdict == b.verdict) {
        let names: Vec<&str> = alike.iter().map(|opening| opening.name.as_str()).collect();
        let verdict = output::verdict(alike[0].verdict);
        facts.fact(std::mem::take(&mut name), format_args!("{verdict}: {}", some_of(&names)));
    }
    let pie = if stats.pie == Value::Draw { "a draw for" } else { "a loss for" };
    facts.fact(
        "Pie rule",
        format_args!("{pie} the person who opens (this counts persons, not colours)"),
    );
    if let Some(margin) = stats.score_margin {
        facts.fact("Margin", score_margin(margin));
    }
    for (side, counts) in &stats.census.by_side {
        facts.fact(&format!("{side} to move"), shares(counts));
    }
    if let Some(longest) = &stats.longest_win {
        facts.fact(
            "Longest win",
            format_args!("{} from {}", plies(longest.depth), longest.position),
        );
        longest.line.chunks(NAMES_SHOWN).take(4).for_each(|moves| facts.fact("", moves.join(" ")));
        if longest.line.len() > 4 * NAMES_SHOWN {
            facts.fact("", "...");
        }
    }
    facts
}

fn some_of(names: &[&str]) -> String {
    match names.split_at_checked(NAMES_SHOWN) {
        Some((shown, more @ [_, ..])) => format!("{} and {} more", shown.join(" "), more.len()),
        _ => names.join(" "),
    }
}

fn shares(counts: &Counts) -> String {
    let [win, loss, draw] =
        [counts.win, counts.loss, counts.draw].map(|it| percent(it as f64 / counts.total as f64));
    format!("{} positions: {win} won, {loss} lost, {draw} drawn", thousands(counts.total))
}

fn score_margin(margin: ScoreMargin) -> String {
    let lead = match margin.points {
        None => "the score alone does not decide the game".to_owned(),
        Some(0.0) => "level on points".to_owned(),
        Some(points) => {
            let leader = if points > 0.0 { 'x' } else { 'o' };
            let lead = points.abs();
            match lead.fract() {
                0.0 => format!("{leader} ends {lead} ahead"),
                _ => format!(
                    "{leader} ends {} or {} ahead, by the tie rule",
                    lead.floor(),
                    lead.ceil()
                ),
            }
        }
    };
    let wins = [('x', margin.x_wins_at_komi), ('o', margin.o_wins_at_komi)];
    let wins =
        wins.iter().filter_map(|&(side, komi)| Some(format!("; {side} wins at komi={}", komi?)));
    lead + &wins.collect::<String>()
}

fn skill_curve(stats: &Stats) -> String {
    let points = || stats.skill_curve.iter().step_by(2);
    let mut curve = Columns::default().right(1..=points().len());
    let mut row = |name: &str, cell: &dyn Fn(f64, Odds) -> String| {
        let cells = points().map(|point| format!("{:>6}", cell(point.skill, point.odds)));
        curve.row([paint(DIM, name)].into_iter().chain(cells));
    };
    row("Skill of both", &|skill, _| paint(BOLD, format_args!("{skill:.1}")));
    row("x's score", &|_, odds| percent(odds.advantage));
    row("Drawn or unfinished", &|_, odds| percent(odds.undecided()));
    row("Mean plies", &|_, odds| mean_plies(odds));
    let widest = points().map(|point| point.odds.margin).fold(0.0, f64::max);
    let how = match points().filter_map(|point| point.odds.games).min() {
        Some(games) => {
            format!(
                "sampled, at least {} games a point, score ± {}",
                thousands(games),
                percent(widest)
            )
        }
        None => "exact".to_owned(),
    };
    format!("{} ({how})\n{curve}", paint(BOLD, "From random to perfect play"))
}

/// The mean length, marked as a lower bound if the cut-off has stopped a game.
pub fn mean_plies(odds: Odds) -> String {
    format!("{}{:.1}", if odds.unfinished > 0.0 { "≥" } else { "" }, odds.mean_plies)
}

fn pitfalls(stats: &Stats) -> Columns {
    let mut facts = Columns::default();
    let mut name = "Handicap";
    for row in &stats.handicaps {
        facts.fact(std::mem::take(&mut name), handicap(row));
    }
    if let Some(first) = stats.sharpness.first() {
        let rows = stats.sharpness.iter().step_by(stats.sharpness.len().div_ceil(DEPTHS_SHOWN));
        let shares: Vec<_> =
            rows.map(|it| format!("{}: {:.0}%", it.depth, 100.0 * it.keeping)).collect();
        let how = first.method;
        facts.fact(
            "Sharpness",
            format_args!("the share of moves that keep a win, by its depth ({how})"),
        );
        facts.fact("", shares.join("  "));
    }
    facts.fact("Zugzwangs", zugzwangs(&stats.zugzwangs));
    for example in stats.zugzwangs.examples.iter().take(ZUGZWANGS_SHOWN) {
        let position = &example.position;
        let verdict = output::verdict(example.verdict);
        facts.fact("", format_args!("{position}: {verdict}, but a {} by passing", example.passing));
    }
    facts
}

fn handicap(row: &Handicap) -> String {
    let finding = match (row.favoured, row.break_even) {
        (None, _) if row.method == Method::Exact => "neither side is favoured".to_owned(),
        (None, _) => format!("neither side is favoured by more than {:.3} in skill", row.margin),
        (Some(side), None) => format!("{side} is ahead even when playing at random"),
        (Some(side), Some(skill)) if row.method == Method::Exact => {
            format!("{side} breaks even at skill {skill:.3}")
        }
        (Some(side), Some(skill)) => {
            format!("{side} breaks even at skill {skill:.3} ± {:.3}", row.margin)
        }
    };
    format!("against skill {:.1}, {finding} ({})", row.against, row.method)
}

fn zugzwangs(found: &Zugzwangs) -> String {
    let [count, among, margin] = [found.positions, found.among, found.margin].map(thousands);
    match (found.among, found.method) {
        (0, method) => format!("no position was met with both sides to move ({method})"),
        (_, Method::Exact) => format!("{count} of the {among} positions that allow a pass (exact)"),
        _ => format!("{count} ± {margin} of about {among} positions that allow a pass (sampled)"),
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
