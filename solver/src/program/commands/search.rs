//! `kalmar search`.

use std::path::PathBuf;
use std::time::Duration;

use crate::documents::{self, UNKNOWN};
use crate::{Finding, Position, Searcher};

use super::info::plies;
use super::probe::standing;
use crate::program::args::{At, Game, seconds};
use crate::program::batch::{Answer, Batch};
use crate::program::output::{self, BOLD, paint};
use crate::program::progress::Bar;
use crate::program::{Context, Failure, Result, drawing};

/// Prove a position's value and depth by searching forwards, with no table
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
}

pub fn run(args: Args, context: &Context) -> Result {
    let rules = args.game.rules(context)?;
    let searcher = Searcher::new(&rules).memory(context.memory()).time(args.time);
    if let Some(path) = &args.batch {
        let mut searcher = searcher.line(false);
        return Batch::open(path, &rules, &[], context)?.answer(1, |positions| {
            let answer = |it| Ok(Answer::new(search(&mut searcher, it)?.verdict, UNKNOWN));
            positions.iter().map(answer).collect()
        });
    }
    let position = args.at.position(&rules)?;
    let finding = search(&mut searcher.line(!args.no_line).progress(&Bar::new()), &position)?;
    if finding.out_of_time && finding.verdict.is_some() {
        output::note("the value is proved, but the time ran out before the end of the best line");
    }
    print(&position, &finding, context)
}

fn search(searcher: &mut Searcher, position: &Position) -> Result<Finding> {
    searcher.search(position).map_err(|error| match error {
        crate::Error::TooLarge(_) => Failure::from(error).advising("raise --memory, or try solve"),
        error => error.into(),
    })
}

fn best_line(finding: &Finding) -> Vec<&str> {
    finding.line.iter().map(|best| &best.name[..]).collect()
}

fn print(position: &Position, finding: &Finding, context: &Context) -> Result {
    if context.json {
        return output::json(&documents::search(position, finding));
    }
    let line = best_line(finding);
    say!("{}\n\n{}", drawing::draw(&position.board()), paint(BOLD, position))?;
    match finding.verdict {
        Some(_) => say!("{}", standing(position, finding.verdict))?,
        None => say!("{} to move: {}", output::side(position.side()), unsettled(finding))?,
    }
    if !line.is_empty() {
        say!("\n{}", output::wrap("Best line: ", &line.join(" ")))?;
    }
    Ok(())
}

/// What was proved before the time ran out.
fn unsettled(finding: &Finding) -> String {
    let within = plies(finding.no_win_within.unwrap_or_default());
    let value = finding.value.map(|value| format!("\nIt is a {value}, of a depth not yet known"));
    let value = value.unwrap_or_default();
    format!("{UNKNOWN}, for the time ran out; no side can force a win within {within}{value}")
}
