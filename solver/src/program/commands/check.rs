//! `kalmar check`.

use serde_json::json;

use crate::program::args::Game;
use crate::program::output::{self, BOLD, Columns, EVEN, paint, wrap};
use crate::program::progress::Bar;
use crate::program::{Context, Result, drawing};
use crate::{Checked, check};

/// Read a rules file, and show its board, first moves, symmetries and engine
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar check sandwich.toml", "kalmar check sandwich.toml size=5x5 --json"))]
pub struct Args {
    #[command(flatten)]
    game: Game,
}

pub fn run(args: Args, context: &Context) -> Result {
    /// The most first moves that are listed for a person.
    const LISTED: usize = 60;
    let rules = args.game.rules(context)?;
    let checked = check(context.solver(&rules, &Bar::new()))?;
    if context.json {
        return output::json(&json!(checked));
    }
    let Checked { name, cells, symmetries, engine, reason, first_moves, .. } = &checked;
    let start = rules.start();
    say!("{}\n\n{}\n", paint(BOLD, name), drawing::draw(&start.board()))?;
    let mut facts = Columns::default();
    let mut fact = |mut name: &str, text: String| {
        for line in textwrap::wrap(&text, output::wrapping(66)) {
            facts.fact(std::mem::take(&mut name), line);
        }
    };
    fact("Options", Vec::from_iter(rules.options().iter().map(ToString::to_string)).join(" "));
    fact("Start", start.to_string());
    fact("Cells", cells.to_string());
    fact("Symmetries", symmetries.to_string());
    fact(
        "First moves",
        match first_moves.len() {
            0 => "none: the game is over at the start".to_owned(),
            count @ ..=LISTED => format!("{count}: {}", first_moves.join(" ")),
            count => format!("{count}: {} ...", first_moves[..LISTED].join(" ")),
        },
    );
    fact("Engine", format!("{engine}: {reason}"));
    say!("{facts}")?;
    for warning in &checked.warnings {
        say!("\n{} {}", paint(EVEN.bold(), "warning:"), warning.rendered)?;
    }
    if checked.warnings.is_empty() { say!("\n{}", wrap("", "No mistakes found.")) } else { Ok(()) }
}
