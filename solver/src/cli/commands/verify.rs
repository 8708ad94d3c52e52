//! `kalmar verify`.

use crate::api::documents;
use crate::cli::args::Subject;
use crate::cli::output::{BOLD, Columns, GOOD, paint, thousands};
use crate::cli::progress::Bar;
use crate::cli::{Context, Failure, Result, certificates, output};
use crate::prove::Certificate;
use crate::solve::Needs;
use crate::table::Verifier;
use crate::util::memory::Bytes;

const SAMPLE_CACHE: Bytes = Bytes(512 << 20);

/// Check a certificate, or a table's checksums and entries, by the plain rules
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar verify pentana", "kalmar verify my.kalmar --sample 1000000", "kalmar verify hex.proof"))]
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
    if let Some(certificate) = certificates::of_subject(&args.subject, context)? {
        if args.sample.is_some() {
            return Err(Failure::Input("a certificate is checked whole, with no --sample".into()));
        }
        return verify_certificate(&certificate, context);
    }
    let table = context.table(&args.subject, Needs::VALUES)?;
    // A sample seldom comes back to a block of a large table.
    let table = match args.sample {
        Some(_) if context.uncached().0 > 2 * SAMPLE_CACHE.0 => table.with_cache(SAMPLE_CACHE),
        _ => context.cached(table),
    };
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
    let is_whole = verified.complete || args.sample.is_none();
    let which = if is_whole { "all" } else { "a sample of" };
    let mut facts = Columns::default();
    facts.fact("Table", table.path().display());
    facts.fact("Checksums", "all right");
    facts.fact("Entries", format_args!("{which} {entries} agree with their {moves} moves"));
    if is_whole && table.summary().has_census {
        facts.fact("Census", "the same when counted again");
    }
    if !table.summary().has_depths {
        let wins = match verified.complete {
            true => "but every win is shown to end",
            false => "so wins that go round in a cycle would pass",
        };
        facts.fact("Depths", format_args!("not stored, {wins}"));
    }
    say!("{}: {}\n\n{facts}", paint(BOLD, table.rules()), paint(GOOD, "verified"))
}

fn verify_certificate(certificate: &Certificate, context: &Context) -> Result {
    let tables = certificates::trusted_tables(certificate, context.uncached(), context)?;
    let nodes = certificate.verify(&tables, context.beside(&tables), &Bar::new())?;
    for table in &tables {
        let path = table.path().display();
        output::note(format_args!("trusted the table {path}, which `kalmar verify` can check too"));
    }
    if context.json {
        let mut document = documents::certificate(certificate);
        document["nodes"] = nodes.into();
        return output::json(&document);
    }
    let (headline, mut facts) = certificates::describe(certificate);
    facts.fact("Nodes", format_args!("all {} are valid", thousands(nodes)));
    tables.iter().for_each(|table| facts.fact("Trusted", table.path().display()));
    say!("{headline}: {}\n\n{facts}", paint(GOOD, "verified"))
}
