//! `kalmar grade`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use kalmar_bitboards::{Move, Position, Rules};
use serde_json::json;

use crate::analysis::review::{Evaluator, Grade, Review};
use crate::api::documents::UNKNOWN;
use crate::cli::args::{Named, Subject, seconds};
use crate::cli::batch::Games;
use crate::cli::progress::Bar;
use crate::cli::{Context, Failure, Result, batch, output, quick_table};
use crate::search::Searcher;
use crate::solve::{Needs, Plan};
use crate::table::Table;
use crate::util::progress::Progress;

const COLUMNS: [&str; 7] = ["game", "ply", "side", "move", "value", "best", "lost"];
const GAMES_AT_ONCE: usize = 256;
/// A solve that looks like taking more seconds is left for the user to ask for.
const MAX_SOLVE_SECONDS: f64 = 600.0;

/// Say of every move in a file of games whether it threw a win or a draw away
///
/// It writes game,ply,side,move,value,best,lost: the value after the move and the best before it,
/// both for its player. Where there is no table, it searches back from the end of each game.
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar grade shove-off games.csv",
    "kalmar grade mnk size=4x4 line=3 games.txt --json",
    "kalmar grade connect-four games.csv --time 10"
))]
#[command(override_usage = "kalmar grade [OPTIONS] <SUBJECT>... <FILE>")]
#[command(mut_arg("words", |words| words.help(
    "A game and its options, or the path of a table; then a file with one list of moves a row, \
     or with records in the style of PGN (- is standard input)"
)))]
pub struct Args {
    // The file is its last word. As an argument of its own, no flag could come before it.
    #[command(flatten)]
    subject: Subject,
    /// Give up on a position that no table holds after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(default_value = "1", allow_negative_numbers = true)]
    time: Duration,
}

pub fn run(mut args: Args, context: &Context) -> Result {
    let usage = || Failure::Input("grade takes a game or a table, and then a file of games".into());
    let path: PathBuf = args.subject.pop().ok_or_else(usage)?;
    let rules = context.rules(&args.subject)?;
    let games = Games::open(&path, &rules, context)?;
    let table = table(&args.subject, &rules, context)?.map(|table| context.cached(table));
    let searcher = Searcher::new(&rules).memory(context.uncached()).time(args.time).line(false);
    let mut evaluator = Evaluator::new(table.as_ref(), searcher);
    if !context.json {
        say!("{}", COLUMNS.join(","))?;
    }
    let bar = Bar::beside_results();
    bar.begin("grading", None);
    games.read(if table.is_some() { GAMES_AT_ONCE } else { 1 }, |games| {
        let mut rows = String::new();
        for batch::Game { number, origin, played } in games {
            let review = evaluator.review(origin, played)?;
            for (ply, grade) in grades(&review).enumerate() {
                let row = Row { game: *number, origin, played: &played[..=ply], grade };
                row.write(context.json, &mut rows);
            }
            bar.advance(1);
        }
        let mut out = std::io::stdout().lock();
        Ok(out.write_all(rows.as_bytes()).and_then(|()| out.flush())?)
    })
}

/// The subject's table, unless it would have to be made and that is out of reach.
fn table(subject: &Subject, rules: &Rules, context: &Context) -> Result<Option<Table>> {
    let is_in_reach = |plan: Plan| plan.fits != Some(false) && plan.seconds < MAX_SOLVE_SECONDS;
    if matches!(subject.named(context)?, Named::File(_))
        || context.stored(rules)?.is_some()
        || quick_table::has_keys(rules)
            && context.solver(rules, &Bar::new()).plan().is_ok_and(is_in_reach)
    {
        return context.table(subject, Needs::VALUES).map(Some);
    }
    output::note(format_args!("{rules} has no table and is large, so it is graded by search"));
    Ok(None)
}

/// One for each ply.
fn grades(review: &Review) -> impl Iterator<Item = Option<&Grade>> {
    std::iter::repeat_n(None, review.unjudged).chain(review.grades.iter().map(Some))
}

/// The last of the moves that were `played`.
struct Row<'a> {
    game: u64,
    origin: &'a Position,
    played: &'a [Move],
    grade: Option<&'a Grade>,
}

impl Row<'_> {
    fn write(&self, is_json: bool, out: &mut String) {
        let (last, earlier) = self.played.split_last().expect("a row is of a move");
        let lost = |grade: &Grade| if grade.is_mistake() { "yes" } else { "no" };
        let cells = [
            json!(self.game),
            json!(self.played.len()),
            json!(earlier.last().map_or(self.origin, |it| &it.to).side().letter()),
            json!(last.name),
            json!(self.grade.map_or(UNKNOWN, |grade| grade.after.name())),
            json!(self.grade.map_or(UNKNOWN, |grade| grade.before.value.name())),
            json!(self.grade.map_or(UNKNOWN, lost)),
        ];
        batch::write_row(COLUMNS.into_iter().zip(cells), is_json, out);
    }
}
