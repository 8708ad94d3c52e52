//! `kalmar verify`.

use crate::api::documents;
use crate::cli::args::Subject;
use crate::cli::output::{BOLD, Columns, GOOD, paint, thousands};
use crate::cli::progress::Bar;
use crate::cli::{Context, Result, output};
use crate::solve::Needs;
use crate::table::Verifier;

/// Check a table's checksums, and its entries against their children by the plain rules
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar verify pentana", "kalmar verify my.kalmar --sample 1000000"))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Check only this many entries, drawn at random
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// Which sample to draw
    #[arg(long, value_name = "N", default_value_t, requires = "sample")]
    seed: u64,
}

pub fn run(args: Args, context: &Context) -> Result {
    let table = context.cached(context.table(&args.subject, Needs::VALUES)?);
    let bar = Bar::new();
    let verifier = Verifier::new(&table).sample(args.sample).seed(args.seed);
    let verifier = verifier.memory(context.memory()).progress(&bar);
    let verified = context.reading(|| Ok(verifier.verify()?))?;
    drop(bar);
    if context.json {
        let mut document = documents::info(&table);
        document["verified"] = serde_json::json!(verified);
        return output::json(&document);
    }
    let (entries, moves) = (thousands(verified.entries), thousands(verified.moves));
    let which = if verified.complete { "all" } else { "a sample of" };
    let mut facts = Columns::default();
    facts.fact("Table", table.path().display());
    facts.fact("Checksums", "all right");
    facts.fact("Entries", format_args!("{which} {entries} agree with their {moves} moves"));
    if verified.complete && table.summary().has_census {
        facts.fact("Census", "the same when counted again");
    }
    if !table.summary().has_depths {
        facts.fact("Depths", "not stored, so wins that go round in a cycle would pass");
    }
    say!("{}: {}\n\n{facts}", paint(BOLD, table.rules()), paint(GOOD, "verified"))
}
