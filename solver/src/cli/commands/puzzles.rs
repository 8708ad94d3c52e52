//! `kalmar puzzles`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use kalmar_bitboards::Rules;

use crate::analysis::odds::Match;
use crate::analysis::puzzles;
use crate::analysis::puzzles::{Composer, Puzzle};
use crate::api::filters::range;
use crate::cli::args::{Named, Subject};
use crate::cli::out_file::OutFile;
use crate::cli::output::{BOLD, paint};
use crate::cli::progress::Bar;
use crate::cli::{Context, Failure, Result, drawing, output};
use crate::solve::Needs;
use crate::table::Table;

/// Find positions with one winning move at each of the winner's turns, and their solutions
///
/// They come from the game's table. Those of a game that is too large to solve come from games
/// between programs, and are proved by a search.
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar puzzles shove-off --count 6 --depth 5..9 --out puzzles.html",
    "kalmar puzzles connect-four --json"
))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// How many to find
    #[arg(long, value_name = "N", default_value_t = Composer::COUNT as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=Composer::MAX as i64))]
    count: u16,
    /// The plies that a win takes: N, A..B, A.. or ..B [default: 3..9]
    #[arg(long, value_name = "A..B", value_parser = range)]
    depth: Option<RangeInclusive<u32>>,
    /// The seed of the choice
    #[arg(long, value_name = "N", default_value_t = Match::SEED)]
    seed: u64,
    /// Write them to this HTML file, for printing (- is standard output)
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Use no stored table, and make none
    #[arg(long)]
    no_tables: bool,
}

pub fn run(args: Args, context: &Context) -> Result {
    let rules = context.rules(&args.subject)?;
    let file = args.out.as_deref().map(OutFile::new).transpose()?;
    if context.json && file.as_ref().is_some_and(OutFile::is_standard_output) {
        return Err(Failure::Input("--json and --out - cannot share standard output".to_owned()));
    }
    let depths = args.depth.clone().unwrap_or(Composer::DEPTHS);
    let count = usize::from(args.count);
    let composer = Composer::new(&rules).count(count).depths(depths).seed(args.seed);
    composer.check()?;
    let table = table(&args, &rules, context)?.map(|table| context.cached(table));
    let memory = if table.is_some() { context.uncached() } else { context.memory() };
    let composer = composer.table(table.as_ref()).memory(memory);
    let compose = || Ok(composer.progress(&Bar::new()).compose()?);
    let found = if table.is_some() { context.reading(compose) } else { compose() }?;
    if found.len() < count {
        output::note(format_args!(
            "only {} found that are unlike each other; try another --depth",
            found.len()
        ));
    }
    let unproved = found.iter().filter(|puzzle| !puzzle.sole_win).count();
    if unproved > 0 {
        output::note(format_args!(
            "in {unproved} of them another move may win too, but more slowly"
        ));
    }
    if let Some(file) = &file {
        file.write(&puzzles::html(&rules, &found))?;
    }
    match file {
        _ if context.json => output::json(&found),
        None => print(&found),
        Some(_) => Ok(()),
    }
}

/// The table, unless the game is too large to solve.
fn table(args: &Args, rules: &Rules, context: &Context) -> Result<Option<Table>> {
    if args.no_tables {
        return Ok(None);
    }
    let is_at_hand =
        matches!(args.subject.named(context)?, Named::File(_)) || context.stored(rules)?.is_some();
    let fits =
        || context.solver(rules, &Bar::new()).plan().is_ok_and(|it| it.memory <= context.memory());
    if is_at_hand || fits() {
        return context.table(&args.subject, Needs::ALL).map(Some);
    }
    output::note(format_args!(
        "{rules} is too large to solve; searching games for puzzles instead"
    ));
    Ok(None)
}

fn print(puzzles: &[Puzzle]) -> Result {
    for (number, Puzzle { position, depth, .. }) in (1..).zip(puzzles) {
        let winner = output::side(position.side());
        say!(
            "{} {winner} wins in {}: {position}\n",
            paint(BOLD, format_args!("{number}.")),
            super::info::plies(*depth)
        )?;
        say!("{}\n", drawing::draw(&position.board()))?;
    }
    if !puzzles.is_empty() {
        say!("{}", paint(BOLD, "Solutions"))?;
    }
    (1..).zip(puzzles).try_for_each(|(number, puzzle)| {
        say!("{}", output::wrap(&format!("{number}. "), &puzzle.line.join(" ")))
    })
}
