//! `kalmar count`.

use crate::{Counts, Needs, Side};
use serde_json::json;

use crate::program::args::Subject;
use crate::program::progress::Bar;
use crate::program::{Context, Result, output};

/// Count wins, losses and draws over all boards of a table, by each side's pieces, as CSV
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar count quixo size=4x4", "kalmar count my.kalmar --side o"))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// The side to move, whose wins and losses they are
    #[arg(long, value_name = "x|o", default_value = "x", value_parser = super::export::side)]
    side: Side,
}

pub fn run(args: Args, context: &Context) -> Result {
    let table = context.table(&args.subject, Needs::VALUES)?;
    let mut rows = crate::count(&table, args.side, &Bar::new())?.into_iter();
    if context.json {
        let row = |([x, o], it): ([u32; 2], Counts)| json!({"x": x, "o": o, "wins": it.win, "losses": it.loss, "draws": it.draw});
        return output::json(&rows.map(row).collect::<Vec<_>>());
    }
    say!("x,o,wins,losses,draws")?;
    rows.try_for_each(|([x, o], it)| say!("{x},{o},{},{},{}", it.win, it.loss, it.draw))
}
