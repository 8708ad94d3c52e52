//! `kalmar solve`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use kalmar_bitboards::Rules;

use super::info;
use crate::api::documents;
use crate::cli::args::Game;
use crate::cli::context::unsolved;
use crate::cli::output::{BOLD, Columns, paint, thousands};
use crate::cli::progress::Bar;
use crate::cli::ranks::Ranks;
use crate::cli::{Context, Failure, Result, output, ranks};
use crate::solve::{Plan, Solver};
use crate::table::Engine;
use crate::util::files::folder_of;

/// Solve a game afresh, or resume an interrupted solve, and write its table
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar solve shove-off",
    "kalmar solve mnk size=4x4 line=3 --out mnk.kalmar",
    "kalmar solve caesars --dry-run"
))]
pub struct Args {
    #[command(flatten)]
    game: Game,
    /// Write the table here, not in the tables folder. It replaces only a Kalmar table
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The engine to use
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: EngineChoice,
    /// Leave out depths, without which moves cannot be ranked
    #[arg(long)]
    values_only: bool,
    /// Do not find which positions can arise in play
    #[arg(long)]
    no_census: bool,
    /// Keep here what does not fit in --memory [default: beside the table]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
    /// Share the solve among the ranks of mpirun. --memory and --threads are for each
    #[arg(long, conflicts_with = "dry_run")]
    mpi: bool,
    /// Only say what the solve would take
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum EngineChoice {
    #[default]
    Auto,
    Cube,
    General,
}

pub fn run(args: Args, context: &Context) -> Result {
    match args.mpi {
        true => ranks::run(|ranks| run_as(Some(ranks), args, context)),
        false => run_as(None, args, context),
    }
}

fn run_as(ranks: Option<&Ranks>, args: Args, context: &Context) -> Result {
    let (rules, began) = (args.game.rules(context)?, Instant::now());
    let engine = match args.engine {
        EngineChoice::Auto => None,
        EngineChoice::Cube => Some(Engine::Cube),
        EngineChoice::General if args.mpi => {
            return Err(Failure::Input("--mpi cannot be used with --engine general".to_owned()));
        }
        EngineChoice::General => Some(Engine::General),
    };
    let scratch = match (&args.scratch, &args.out) {
        (Some(folder), _) => folder.clone(),
        _ if ranks.is_some_and(|ranks| !ranks.is_leader()) => std::env::temp_dir(),
        (None, Some(table)) => folder_of(table).to_owned(),
        (None, None) => context.store()?.folder().to_owned(),
    };
    let bar = Bar::new();
    let solver = context.solver(&rules, &bar).engine(engine).scratch(&scratch);
    let solver = solver.depths(!args.values_only).census(!args.no_census);
    if args.dry_run {
        let plan = solver.plan().map_err(|error| unsolved(error, &rules))?;
        drop(bar);
        return print_plan(&rules, &plan, context);
    }
    let solve = |solver: Solver| {
        let table = match &args.out {
            Some(path) => solver.solve(path),
            None => context.store()?.solve(solver),
        };
        table.map_err(|error| unsolved(error, &rules))
    };
    let table = match ranks {
        Some(ranks) => ranks.solve(solver, &scratch, context, solve),
        None => solve(solver).map(Some),
    };
    drop(bar);
    let Some(table) = table? else { return Ok(()) };
    let seconds = began.elapsed().as_secs_f64();
    if context.json {
        let mut document = documents::info(&table);
        document["seconds"] = seconds.into();
        return output::json(&document);
    }
    info::print(&table)?;
    say!("\nSolved in {seconds:.2} s.")
}

fn print_plan(rules: &Rules, plan: &Plan, context: &Context) -> Result {
    let budget = context.memory();
    if context.json {
        return output::json(&serde_json::json!({
            "game": rules.id(),
            "options": documents::options(rules),
            "engine": plan.engine,
            "entries": plan.entries,
            "memory": plan.memory,
            "disk": plan.disk,
            "budget": budget,
            "scratch": plan.scratch,
            "seconds": plan.seconds,
            "certain": plan.certain,
            "fits": plan.fits,
        }));
    }
    let entries = match plan.entries {
        ..1e15 => thousands(plan.entries as u64),
        huge => format!("{huge:.1e}"),
    };
    let bound = match plan.engine {
        _ if !plan.certain => "at least",
        Engine::General => "at most",
        Engine::Cube => "about",
    };
    let fits = match plan.fits {
        Some(true) => format!("yes, in the budget of {budget}"),
        Some(false) => format!("no: the budget is {budget}"),
        None if plan.scratch.0 > 0 => {
            "not known: the disk may have no room for the table too".to_owned()
        }
        None => format!("not known: it may need more than the budget of {budget}"),
    };
    let or_more = if plan.certain { "" } else { ", or far more" };
    let mut facts = Columns::default();
    facts.fact("Engine", plan.engine);
    facts.fact("Entries", format_args!("{bound} {entries}"));
    facts.fact("Memory", format_args!("{bound} {}", plan.memory));
    facts.fact("Table", format_args!("roughly {}{or_more}", plan.disk));
    if plan.scratch.0 > 0 {
        facts.fact("Scratch", format_args!("roughly {}", plan.scratch));
    }
    facts.fact("Time", format_args!("roughly {}{or_more}", duration(plan.seconds)));
    facts.fact("Fits", fits);
    say!("{}: what a solve would take\n\n{facts}", paint(BOLD, rules))
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1.0 => "a second".to_owned(),
        ..1e10 => indicatif::HumanDuration(Duration::from_secs_f64(seconds)).to_string(),
        _ => "centuries".to_owned(),
    }
}
