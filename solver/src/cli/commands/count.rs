//! `kalmar count`.

use kalmar_bitboards::Side;
use serde_json::json;

use crate::analysis::count::{count, count_all_boards};
use crate::cli::args::Subject;
use crate::cli::progress::Bar;
use crate::cli::{Context, Failure, Result, output};
use crate::solve::Needs;
use crate::table::Counts;

/// Count the wins, losses and draws that can arise, by each side's pieces, as CSV
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar count quixo size=4x4", "kalmar count my.kalmar --side o --all-boards"))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// The side to move, whose wins and losses they are
    #[arg(long, value_name = "x|o", default_value = "x", value_parser = crate::api::filters::side)]
    side: Side,
    /// Count also the boards that cannot arise, which only a table of the cube engine holds
    #[arg(long)]
    all_boards: bool,
}

pub fn run(args: Args, context: &Context) -> Result {
    let counts = if args.all_boards {
        let table = context.table(&args.subject, Needs::VALUES)?;
        count_all_boards(&table, args.side, &Bar::new())?
    } else {
        let table = context.table(&args.subject, Needs::CENSUS).map_err(advised)?;
        count(&table, args.side, &Bar::new())?
    };
    let mut rows = counts.into_iter();
    if context.json {
        let row = |([x, o], Counts { win, loss, draw, .. }): ([u32; 2], _)| json!({"x": x, "o": o, "wins": win, "losses": loss, "draws": draw});
        return output::json(&rows.map(row).collect::<Vec<_>>());
    }
    say!("x,o,wins,losses,draws")?;
    rows.try_for_each(|([x, o], it)| say!("{x},{o},{},{},{}", it.win, it.loss, it.draw))
}

fn advised(failure: Failure) -> Failure {
    match &failure {
        Failure::Input(cause) | Failure::Other(cause) if cause.contains("--no-census") => {
            failure.advising("--all-boards needs no census")
        }
        _ => failure,
    }
}
