//! `kalmar report`.

use std::path::PathBuf;
use std::time::Duration;

use crate::analysis::odds::Match;
use crate::analysis::report::{Effort, Reporter};
use crate::cli::args::{Subject, seconds};
use crate::cli::out_file::OutFile;
use crate::cli::output::{BOLD, paint};
use crate::cli::progress::Bar;
use crate::cli::quick_table::Want;
use crate::cli::{Context, Failure, Result, output, quick_table};
use crate::util::deadline::Deadline;

/// A solve may take this share of the time.
const SOLVE_SHARE: f64 = 0.35;

/// Write one page on how a game plays: balance, draws, length, depth, openings and puzzles
///
/// The game need not be solvable. If its table is stored, or can be made in a third of the time,
/// the report has the exact result too.
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar report connect-four --out connect-four.html",
    "kalmar report megiddo pairs=4 --time 120 --json"
))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Write the page to this HTML file (- is standard output) [default: print only the verdict]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Take about this long. Longer gives stronger players and narrower margins [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<Duration>,
    /// Instead, do just the work that an earlier report states, and so make it again
    #[arg(long, value_name = "EFFORT", conflicts_with = "time")]
    effort: Option<Effort>,
    /// The seed of the games
    #[arg(long, value_name = "N", default_value_t = Match::SEED)]
    seed: u64,
    /// A game that has not ended after this many plies is unfinished
    #[arg(long, value_name = "N", default_value_t = Match::PLIES)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    plies: u32,
    /// Use no stored table, and make none
    #[arg(long)]
    no_tables: bool,
}

pub fn run(args: Args, context: &Context) -> Result {
    let time = args.time.unwrap_or(Reporter::TIME);
    let end = Deadline::after(time);
    let rules = context.rules(&args.subject)?;
    let file = args.out.as_deref().map(OutFile::new).transpose()?;
    let is_piped = file.as_ref().is_some_and(OutFile::is_standard_output);
    if is_piped && context.json {
        return Err(Failure::Input("--json and --out - cannot share standard output".to_owned()));
    }
    let want = match args.effort {
        _ if args.no_tables => Want::None,
        None => Want::IfQuick,
        Some(effort) if effort.is_solved() => Want::Needed,
        Some(_) => Want::None,
    };
    let patience = time.mul_f64(SOLVE_SHARE);
    let table = quick_table::within(patience, patience, &args.subject, want, context)?
        .map(|table| context.cached(table));
    let memory = if table.is_some() { context.uncached() } else { context.memory() };
    let reporter = Reporter::new(&rules).table(table.as_ref()).memory(memory).seed(args.seed);
    let reporter = reporter.plies(args.plies).effort(args.effort);
    let report =
        reporter.time(end.left().unwrap_or(Duration::MAX)).progress(&Bar::new()).report()?;
    if let Some(file) = &file {
        file.write(&report.html())?;
    }
    if context.json {
        return output::json(&report);
    }
    if !is_piped {
        say!("{}\n", paint(BOLD, &rules))?;
        report.verdict.iter().try_for_each(|finding| say!("{}", output::wrap("- ", finding)))?;
        say!("\nTo repeat it: --seed {} --effort {}", report.seed, report.effort)?;
    }
    if file.is_none() {
        output::note("--out FILE.html writes the whole report");
    }
    Ok(())
}
