//! `kalmar info`, and the report that `solve` and `stats` share with it.

use crate::{Counts, Needs, Summary, Table, Value, documents};

use crate::program::args::Subject;
use crate::program::output::{self, BOLD, Columns, paint, thousands};
use crate::program::{Context, Result};

/// Say what a table holds: the verdict, the census, and how it was made
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar info pentana corners=off", "kalmar info my.kalmar --json"))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: Args, context: &Context) -> Result {
    let table = context.table(&args.subject, Needs::VALUES)?;
    if context.json { output::json(&documents::info(&table)) } else { print(&table) }
}

pub fn print(table: &Table) -> Result {
    let (summary, rules) = (table.summary(), table.rules());
    say!("{}: {}\n", paint(BOLD, rules), headline(table))?;
    let mut facts = Columns::default();
    let options = rules.options().iter().map(|it| format!("{}={}", it.name, it.value));
    facts.fact("Options", options.collect::<Vec<_>>().join(" "));
    match summary.positions {
        Some(counts) => add_census(&mut facts, counts, summary),
        None => facts.fact("Positions", "not counted (--no-census)"),
    }
    if !summary.has_depths {
        facts.fact("Depths", "not stored (--values-only)");
    }
    facts.fact("Table", format_args!("{} ({})", table.path().display(), table.size()));
    let Summary { version, engine, rules_revision, .. } = summary;
    let maker = format!("Kalmar {version}, {engine} engine, rules revision {rules_revision}");
    facts.fact("Made by", maker);
    say!("{facts}")
}

fn headline(table: &Table) -> String {
    let (verdict, mover) = (table.summary().verdict, table.rules().start().side());
    let (player, winner) = match verdict.value {
        Value::Draw => return format!("a {} with perfect play", output::verdict(verdict)),
        Value::Win => ("first", mover),
        Value::Loss => ("second", !mover),
    };
    let when = verdict.depth.map(|depth| format!(" in {}", plies(depth))).unwrap_or_default();
    format!("the {player} player ({}) wins{when}", output::side(winner))
}

pub fn plies(count: u32) -> String {
    format!("{count} {}", if count == 1 { "ply" } else { "plies" })
}

fn add_census(facts: &mut Columns, counts: Counts, summary: &Summary) {
    let total = thousands(counts.total);
    facts.fact("Positions", format_args!("{total}, by their value for the side to move"));
    for (name, count, longest) in [
        ("  won", counts.win, summary.longest.win),
        ("  lost", counts.loss, summary.longest.loss),
        ("  drawn", counts.draw, None),
    ] {
        let share = 100.0 * count as f64 / counts.total as f64;
        let longest = longest.map(|it| format!("  in at most {}", plies(it))).unwrap_or_default();
        facts.fact(name, format!("{:>1$} {share:5.1}%{longest}", thousands(count), total.len()));
    }
}
