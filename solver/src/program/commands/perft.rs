//! `kalmar perft`.

use crate::program::args::{At, Game};
use crate::program::output::{self, Columns, thousands};
use crate::program::progress::Bar;
use crate::program::{Context, Result};

/// Count the sequences of moves of each length, to check a game's rules
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar perft shove-off --plies 5",
    "kalmar perft connect-four --moves 4453 --plies 8 --json"
))]
pub struct Args {
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    at: At,
    /// The longest sequences to count
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    plies: u32,
}

pub fn run(args: Args, context: &Context) -> Result {
    let position = args.at.position(&args.game.rules(context)?)?;
    let counts = crate::perft(&position, args.plies, &Bar::new())?;
    if context.json {
        return output::json(&serde_json::json!({ "counts": counts }));
    }
    let mut columns = Columns::new(["plies", "sequences"]).right([0, 1]);
    for (plies, &count) in counts.iter().enumerate() {
        columns.row([plies.to_string(), thousands(count)]);
    }
    say!("{columns}")
}
