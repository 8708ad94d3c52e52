//! `kalmar search`.

use std::path::PathBuf;
use std::time::Duration;

use kalmar_bitboards::Position;

use super::info::plies;
use super::probe::standing;
use crate::api::documents;
use crate::api::documents::{UNKNOWN, UNREACHABLE};
use crate::cli::args::{At, Game, seconds};
use crate::cli::batch::{Answer, BatchFile};
use crate::cli::output::{BOLD, paint};
use crate::cli::progress::Bar;
use crate::cli::{Context, Failure, Result, drawing, output};
use crate::prove::{Finding, Searcher};
use crate::table::Verdict;
use crate::util::deadline::Deadline;

/// Prove a position's value and depth by searching forwards, without solving the game
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar search connect-four --moves 32751571231557",
    "kalmar search mnk size=5x5 line=4 --json",
    "kalmar search connect-four --batch games.csv --time 10"
))]
pub struct Args {
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    at: At,
    /// Answer each row of a CSV with a position or a moves column (- is standard input)
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    batch: Option<PathBuf>,
    /// Give up on a position after this long [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<Duration>,
    /// Leave out the best line, which can take longer to find than the value
    #[arg(long)]
    no_line: bool,
    /// Do not use the stored tables of the game or of its endgames
    #[arg(long)]
    no_tables: bool,
    /// One more column for a batch: the best moves, or a guess where the time ran out
    #[arg(long, value_name = "COLUMN", value_parser = ["best"], requires = "batch")]
    with: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result {
    let end = Deadline::after(args.time);
    let rules = args.game.rules(context)?;
    let (tables, memory) = context.aids(&rules, !args.no_tables);
    let searcher = Searcher::new(&rules).memory(memory).time(args.time).tables(&tables);
    if let Some(path) = &args.batch {
        let mut searcher = searcher.line(false);
        let columns: &[&str] = if args.with.is_some() { &["best"] } else { &[] };
        return BatchFile::open(path, &rules, context)?.answer(columns, 1, |positions| {
            positions.iter().map(|it| answer(&mut searcher, it, args.with.is_some())).collect()
        });
    }
    let position = args.at.position(&rules)?;
    // Reading the rules and opening the tables count against the time.
    let searcher = searcher.time(end.left());
    let finding = searcher.line(!args.no_line).progress(&Bar::new()).search(&position);
    let finding = finding.map_err(advised)?;
    if finding.out_of_time && finding.verdict.is_some() {
        output::note("the value is proved, but the time ran out before the end of the best line");
    }
    print(&position, &finding, context)
}

fn answer(searcher: &mut Searcher, position: &Position, with_best: bool) -> Result<Answer> {
    if position.is_contradictory() {
        return Ok(Answer::new(None, UNREACHABLE));
    }
    let finding = searcher.search(position).map_err(advised)?;
    // The time may have run out between proving the value and finding the depth.
    let verdict = finding.verdict.or(finding.value.map(Verdict::of_value));
    let mut answer = Answer::new(verdict, UNKNOWN);
    if with_best {
        let best = match finding.best {
            Some(guess) => vec![guess],
            None => searcher.best_moves(position).map_err(advised)?,
        };
        answer.cells.push(best.into_iter().map(|it| it.name).collect());
    }
    Ok(answer)
}

pub fn advised(error: crate::Error) -> Failure {
    match error {
        crate::Error::TooLarge(_) => Failure::from(error).advising("raise --memory, or try solve"),
        error => error.into(),
    }
}

fn print(position: &Position, finding: &Finding, context: &Context) -> Result {
    if context.json {
        return output::json(&documents::search(position, finding));
    }
    let line = Vec::from_iter(finding.line.iter().map(|best| &best.name[..]));
    say!("{}\n\n{}", drawing::draw(&position.board()), paint(BOLD, position))?;
    match finding.verdict {
        Some(_) => say!("{}", standing(position, finding.verdict))?,
        None => say!("{} to move: {}", output::side(position.side()), unsettled(finding))?,
    }
    if let Some(best) = finding.best.as_ref().filter(|_| line.is_empty()) {
        say!("\nBest guess: {}", best.name)?;
    }
    if !line.is_empty() {
        say!("\n{}", output::wrap("Best line: ", &line.join(" ")))?;
    }
    Ok(())
}

/// What was proved before the time ran out.
fn unsettled(finding: &Finding) -> String {
    let within = plies(finding.no_win_within.unwrap_or_default());
    let value =
        finding.value.map_or(UNKNOWN.to_owned(), |value| format!("{value} of unknown depth"));
    format!("{value}, for the time ran out; no side can force a win within {within}")
}
