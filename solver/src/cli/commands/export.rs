//! `kalmar export`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use kalmar_bitboards::Side;

use crate::Error;
use crate::api::filters::{range, side, value};
use crate::cli::args::{Subject, With};
use crate::cli::out_file::OutFile;
use crate::cli::output::thousands;
use crate::cli::progress::Bar;
use crate::cli::{Context, Failure, Result, certificates, output};
use crate::export::Export;
use crate::prove::Certificate;
use crate::table::{Table, Value};
use crate::util::memory::Bytes;

/// Under this much for the work, a table's default cache would break the budget.
const SMALL_BUDGET: Bytes = Bytes(32 << 20);

/// Write an endgame table as CSV (position,value,depth), Parquet or NumPy arrays; or a proof's strategy
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar export pentana --out pentana.csv.gz",
    "kalmar export shove-off --winning 1 --depth 5..9 --sample 20 --with best",
    "kalmar export teeko --sample 90000 --balance value --shuffle --out train.npz",
    "kalmar export caesars --pieces 5 --count",
    "kalmar export hex.proof --out strategy.csv"
))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Write to this file: .csv, .tsv, .json or .jsonl, perhaps with .gz or .zst; .parquet; .npz
    #[arg(long, value_name = "FILE", conflicts_with = "count")]
    out: Option<PathBuf>,
    /// Only positions with so many of the players' pieces on the board
    #[arg(long, value_name = "A[..B]", value_parser = range)]
    pieces: Option<RangeInclusive<u32>>,
    /// Only this value for the side to move: win, loss or draw
    #[arg(long, value_name = "V", value_parser = value)]
    value: Option<Value>,
    /// Only wins and losses in so many plies
    #[arg(long, value_name = "A[..B]", value_parser = range)]
    depth: Option<RangeInclusive<u32>>,
    /// Only this side to move. For the certificate of a draw, whose strategy
    #[arg(long, value_name = "x|o", value_parser = side)]
    side: Option<Side>,
    /// Only positions with so many winning moves; 1 finds puzzles
    #[arg(long, value_name = "A[..B]", value_parser = range)]
    winning: Option<RangeInclusive<u32>>,
    /// Only the least position of each symmetry class
    #[arg(long)]
    canonical: bool,
    #[command(flatten)]
    with: With,
    /// Only the first N rows
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Only N rows, drawn uniformly without replacement
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// Give each value an equal share of the sample, as far as it has the rows
    #[arg(long, value_name = "value", value_parser = ["value"], requires = "sample")]
    #[arg(ignore_case = true, hide_possible_values = true)]
    balance: Option<String>,
    /// Put the rows in a random order
    #[arg(long)]
    shuffle: bool,
    /// The seed of the sample and of the order
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print only how many rows there are
    #[arg(long)]
    count: bool,
    /// Write even over a billion rows
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, context: &Context) -> Result {
    let export = args.export(context)?;
    if let Some(path) = &args.out {
        export.check_name(path)?;
        OutFile::new(path)?;
    }
    if let Some(certificate) = certificates::of_subject(&args.subject, context)? {
        return write_strategy(args, &export, certificate, context);
    }
    let mut table = context.table(&args.subject, export.needs())?;
    // A sample fills the cache too, but gains nothing from a large one.
    if export.probes() || context.uncached() < SMALL_BUDGET {
        table = context.cached(table);
    }
    context.reading(|| write(args, &export, &table))
}

fn write(args: Args, export: &Export, table: &Table) -> Result {
    let bar = Bar::new();
    if args.count {
        let rows = export.count(table, &bar)?;
        drop(bar);
        return say!("{rows}");
    }
    if !args.force {
        check_size(export, table)?;
    }
    let Some(path) = args.out.filter(|path| path != Path::new("-")) else {
        export.write(table, std::io::stdout(), &Bar::beside_results())?;
        return Ok(());
    };
    let rows = export.save(table, &path, &bar)?;
    drop(bar);
    note_written(rows, &path);
    Ok(())
}

fn write_strategy(
    args: Args,
    export: &Export,
    certificate: Certificate,
    context: &Context,
) -> Result {
    export.strategist(&certificate)?;
    let strategy = certificates::strategy(certificate, context.uncached(), context)?;
    let written = match args.out.as_ref().filter(|path| *path != "-") {
        Some(path) => export.save_strategy(&strategy, path, &Bar::new()),
        None if args.count => export.write_strategy(&strategy, std::io::sink(), &Bar::new()),
        None => export.write_strategy(&strategy, std::io::stdout(), &Bar::beside_results()),
    };
    let rows = written.map_err(|error| match error {
        Error::TooLarge(_) => Failure::from(error).advising("raise --memory, or give a --limit"),
        error => error.into(),
    })?;
    args.out.iter().filter(|path| *path != "-").for_each(|path| note_written(rows, path));
    if args.count { say!("{rows}") } else { Ok(()) }
}

fn note_written(rows: u64, path: &Path) {
    output::note(format_args!("wrote {} rows to {}", thousands(rows), path.display()));
}

impl Args {
    fn export(&self, context: &Context) -> Result<Export> {
        Ok(Export {
            pieces: self.pieces.clone(),
            value: self.value,
            depth: self.depth.clone(),
            side: self.side,
            winning: self.winning.clone(),
            canonical: self.canonical,
            sample: self.sample,
            balance: self.balance.is_some(),
            shuffle: self.shuffle,
            seed: self.seed,
            limit: self.limit,
            columns: self.with.columns()?,
            json: context.json,
            memory: Some(context.uncached()),
            scratch: None,
        })
    }
}

fn check_size(export: &Export, table: &Table) -> Result {
    let rows = export.estimate(table)?;
    if rows <= Export::MAX_ROWS {
        return Ok(());
    }
    let about = match (&export.winning, export.canonical) {
        (Some(_), _) => "up to ",
        (None, true) => "at least ",
        (None, false) => "",
    };
    Err(Failure::Input(format!(
        "that is {about}{} rows, and over a billion need --force; or take fewer with --pieces, \
         --depth, --limit or --sample",
        thousands(rows)
    )))
}
