//! `kalmar prove`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kalmar_bitboards::{Position, Rules};
use serde_json::Value as Json;

use super::probe::standing;
use super::search::advised;
use crate::api::documents;
use crate::api::documents::{UNKNOWN, UNREACHABLE};
use crate::cli::args::{At, Game, seconds};
use crate::cli::batch::{Answer, BatchFile};
use crate::cli::output::{BOLD, Columns, PLAIN, paint, thousands};
use crate::cli::progress::Bar;
use crate::cli::{Context, Failure, Result, drawing, output};
use crate::prove::{Proved, Prover};
use crate::table::Verdict;
use crate::util::deadline::Deadline;

/// Prove who wins, far beyond any table, with a certificate that anyone can check
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar prove breakthrough size=5x5 --out breakthrough.proof",
    "kalmar prove hex size=4x4 --each-move",
    "kalmar prove othello size=8x8 --batch endgames.csv --margin --time 60"
))]
pub struct Args {
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    at: At,
    /// Answer each row of a CSV with a position or a moves column (- is standard input)
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves", "out"])]
    batch: Option<PathBuf>,
    /// Give up on a position after this long [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<Duration>,
    /// Prove the value of every move too
    #[arg(long)]
    each_move: bool,
    /// In a game with a score, prove the lead at the end too
    #[arg(long)]
    margin: bool,
    /// Write the certificate to this file. The same command resumes an interrupted proof
    #[arg(long, value_name = "F.proof")]
    out: Option<PathBuf>,
    /// Let the certificate stop where a stored table knows the value, so that it needs that table
    #[arg(long, requires = "out", conflicts_with = "no_tables")]
    lean_on_tables: bool,
    /// Do not use the stored tables of the game or of its endgames
    #[arg(long)]
    no_tables: bool,
    /// One more column for a batch: a move that keeps the value
    #[arg(long, value_name = "COLUMN", value_parser = ["best"], requires = "batch")]
    with: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result {
    let end = Deadline::after(args.time);
    let rules = args.game.rules(context)?;
    let (tables, memory) = context.aids(&rules, !args.no_tables);
    let prover = Prover::new(&rules).memory(memory).time(args.time).tables(&tables);
    let prover = prover.each_move(args.each_move).margin(args.margin);
    prover.check()?;
    if let Some(path) = &args.batch {
        return run_batch(path, prover, &rules, &args, context);
    }
    let position = args.at.position(&rules)?;
    if args.out.as_ref().is_some_and(|path| path == "-") {
        return Err(Failure::Input("a certificate is binary, so --out takes a file".to_owned()));
    }
    let bar = Bar::new();
    // Reading the rules and opening the tables count against the time.
    let mut prover = prover.time(end.left()).lean_on_tables(args.lean_on_tables).progress(&bar);
    let proved = match &args.out {
        Some(path) => prover.certify(&position, path),
        None => prover.prove(&position),
    };
    drop(prover);
    drop(bar);
    let proved = proved.map_err(advised)?;
    if args.out.is_some() && proved.certificate.is_none() {
        output::note("the time ran out before the certificate was whole; the same command goes on");
    }
    match context.json {
        true => output::json(&documents::prove(&position, &proved)),
        false => print(&position, &proved),
    }
}

fn run_batch(path: &Path, prover: Prover, rules: &Rules, args: &Args, context: &Context) -> Result {
    let wanted =
        [("best", args.with.is_some()), ("margin", args.margin), ("moves", args.each_move)];
    let columns = Vec::from_iter(wanted.into_iter().filter(|it| it.1).map(|it| it.0));
    let bar = Bar::beside_results();
    let mut prover = prover.best(args.with.is_some()).progress(&bar);
    let mut answer = |position: &Position| {
        if position.is_contradictory() {
            return Ok(Answer::new(None, UNREACHABLE));
        }
        let proved = prover.prove(position).map_err(advised)?;
        let mut document = documents::prove(position, &proved);
        if args.each_move && !context.json {
            document["moves"] = ranked_moves(&proved);
        }
        let mut answer = Answer::new(proved.value.map(Verdict::of_value), UNKNOWN);
        answer.cells = columns.iter().map(|&column| document[column].take()).collect();
        Ok(answer)
    };
    BatchFile::open(path, rules, context)?
        .answer(&columns, 1, |positions| positions.iter().map(&mut answer).collect())
}

/// The moves as the column of `probe --with moves` has them, which a batch can read again.
fn ranked_moves(proved: &Proved) -> Json {
    let known = proved.moves.iter().filter_map(|(legal, value)| Some((&legal.name, (*value)?)));
    known.map(|(name, value)| format!("{name}:{value}:")).collect()
}

fn print(position: &Position, proved: &Proved) -> Result {
    say!("{}\n\n{}", drawing::draw(&position.board()), paint(BOLD, position))?;
    match proved.value {
        Some(value) => say!("{}", standing(position, Some(Verdict::of_value(value))))?,
        None => say!("{} to move: {UNKNOWN}, for the time ran out", output::side(position.side()))?,
    }
    let mut facts = Columns::default();
    if let Some(best) = &proved.best {
        facts.fact("Best move", &best.name);
    }
    match proved.margin {
        Some(margin) => facts.fact("Margin", format_args!("{margin:+}")),
        None if !proved.wanted.margin => {}
        None if proved.out_of_time => facts.fact("Margin", UNKNOWN),
        None => facts.fact("Margin", "none, since the score alone does not decide"),
    }
    if let Some(written) = &proved.certificate {
        let (path, nodes) = (written.path.display(), thousands(written.nodes));
        facts.fact("Certificate", format_args!("{path} ({nodes} nodes, {})", written.size));
    }
    let (visited, seconds) = (thousands(proved.visited), proved.seconds);
    facts.fact("Visited", format_args!("{visited} positions in {seconds:.2} s"));
    say!("\n{facts}")?;
    if proved.moves.is_empty() {
        return Ok(());
    }
    let mut columns = Columns::new(["Result", "Moves"]);
    for equal in proved.moves.chunk_by(|a, b| a.1 == b.1) {
        let names = Vec::from_iter(equal.iter().map(|it| &it.0.name[..]));
        let result =
            equal[0].1.map_or(UNKNOWN.to_owned(), |it| output::verdict(Verdict::of_value(it)));
        columns.wrapped_row(&[&result], &names.join(" "), PLAIN, 64);
    }
    say!("\n{columns}")
}
