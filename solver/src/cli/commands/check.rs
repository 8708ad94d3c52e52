//! `kalmar check`.

use kalmar_language::internal::{EndedBy, Ending};

use crate::analysis::check::{Checked, check};
use crate::cli::args::Game;
use crate::cli::output::{BOLD, Columns, DIM, EVEN, PLAIN, paint, thousands};
use crate::cli::progress::Bar;
use crate::cli::{Context, Result, drawing, output};

/// Read a rules file, and show its board, first moves, endings and likely slips
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar check sandwich.toml", "kalmar check sandwich.toml size=5x5 --json"))]
pub struct Args {
    #[command(flatten)]
    game: Game,
}

pub fn run(args: Args, context: &Context) -> Result {
    /// The most first moves that are listed for a person.
    const MAX_LISTED: usize = 60;
    let rules = args.game.rules_without_warnings(context)?;
    let checked = check(context.solver(&rules, &Bar::new()))?;
    if context.json {
        return output::json(&checked);
    }
    let Checked { name, cells, symmetries, engine, reason, first_moves, .. } = &checked;
    let start = rules.start();
    say!("{}\n\n{}\n", paint(BOLD, name), drawing::draw(&start.board()))?;
    let mut facts = Columns::default();
    let mut fact = |name, text: String| facts.wrapped_row(&[&paint(DIM, name)], &text, PLAIN, 66);
    fact("Options", Vec::from_iter(rules.options().iter().map(ToString::to_string)).join(" "));
    fact("Start", start.to_string());
    fact("Cells", cells.to_string());
    fact("Symmetries", symmetries.to_string());
    fact(
        "First moves",
        match first_moves.len() {
            0 => "none: the game is over at the start".to_owned(),
            count @ ..=MAX_LISTED => format!("{count}: {}", first_moves.join(" ")),
            count => format!("{count}: {} ...", first_moves[..MAX_LISTED].join(" ")),
        },
    );
    fact("Engine", format!("{engine}: {reason}"));
    say!("{facts}")?;
    print_endings(&checked.endings)?;
    for warning in &checked.warnings {
        say!("\n{} {}", paint(EVEN.bold(), "warning:"), warning.rendered)?;
    }
    if checked.warnings.is_empty() { say!("\nNo mistakes found.") } else { Ok(()) }
}

fn print_endings(endings: &[Ending]) -> Result {
    let total: usize = endings.iter().map(|ending| ending.games).sum();
    if total == 0 {
        return Ok(());
    }
    let mut columns = Columns::new(["Games", "x won", "o won", "Drawn", "Ended by"]).right(0..4);
    for ending in endings {
        let [games, x, o, draw] =
            [ending.games, ending.x, ending.o, ending.draw].map(|it| thousands(it as u64));
        columns.row([games, x, o, draw, cause(ending)]);
    }
    let games = if total == 1 { "game" } else { "games" };
    say!("\nHow {} random {games} ended:\n{columns}", thousands(total as u64))
}

fn cause(ending: &Ending) -> String {
    match (ending.by, ending.line.zip(ending.rule.as_ref())) {
        (EndedBy::Ends, Some((line, rule))) => format!("line {line}: {rule}"),
        (EndedBy::Stuck, Some((line, rule))) => {
            format!("no move, and line {line}: stuck = \"{rule}\"")
        }
        (EndedBy::Stuck, None) => "no move, and the default: stuck = \"lose\"".to_owned(),
        _ => "nothing: still going on when cut off".to_owned(),
    }
}
