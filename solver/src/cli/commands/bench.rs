//! `kalmar bench`.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::cli::machine::Machine;
use crate::cli::output::{BOLD, Columns, DIM, paint, thousands};
use crate::cli::progress::Bar;
use crate::cli::{Context, Failure, Result, output};
use crate::export::Export;
use crate::games::game;
use crate::search::Searcher;
use crate::solve::Solver;
use crate::table::{Engine, Table};

/// A member that the general engine solves in a few seconds, and that both engines are timed on.
const SHARED: &str = "shove-off size=4x4 pieces=4";
const HEADLINE: &str = "shove-off";
const SEARCHED: &str = "connect-four";
/// How long a task that has no natural end runs, and the least that a quick one is repeated for.
const MOMENT: Duration = Duration::from_millis(700);

/// Measure this machine: the engines, search, probes and export, on one thread and on all
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar bench", "kalmar bench --threads 4 --csv"))]
pub struct Args {
    /// Print the rows as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    machine: Machine,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    task: &'static str,
    engine: Option<Engine>,
    game: &'static str,
    threads: usize,
    unit: &'static str,
    count: u64,
    seconds: f64,
    per_second: f64,
    /// For a solve of the baseline's game: its speed over that of the general engine on one thread.
    speedup: Option<f64>,
}

pub fn run(args: Args, context: &Context) -> Result {
    let folder = tempfile::tempdir()?;
    let mut thread_counts = vec![1, rayon::current_num_threads()];
    thread_counts.dedup();
    let (bar, mut rows) = (Bar::new(), Vec::new());
    crate::util::progress::Progress::begin(&bar, "measuring", Some(thread_counts.len() as u64));
    for threads in thread_counts {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Failure::Other(format!("cannot start threads: {error}")))?;
        rows.extend(pool.install(|| measure(context, &folder.path().join("bench.kalmar")))?);
        crate::util::progress::Progress::advance(&bar, 1);
    }
    drop(bar);
    let baseline = rows[0].per_second;
    for row in rows.iter_mut().filter(|row| row.game == SHARED) {
        row.speedup = Some(row.per_second / baseline);
    }
    let report = Report { machine: Machine::now()?, rows };
    match (context.json, args.csv) {
        (true, _) => output::json(&report),
        (_, true) => print_csv(&report),
        _ => print(&report),
    }
}

/// Every row for the current pool, the baseline first.
fn measure(context: &Context, path: &Path) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (engine, name) in
        [(Engine::General, SHARED), (Engine::Cube, SHARED), (Engine::Cube, HEADLINE)]
    {
        let rules = game(name).map_err(crate::Error::from)?;
        let solver = Solver::new(&rules).engine(engine).memory(context.memory());
        let solve = || Ok(solver.solve(path)?.summary().positions.map_or(0, |it| it.total));
        rows.push(Row { engine: Some(engine), ..timed("solve", name, "positions", solve)? });
    }

    let rules = game(SEARCHED).map_err(crate::Error::from)?;
    let mut searcher = Searcher::new(&rules).memory(context.uncached()).time(MOMENT);
    rows.push(timed("search", SEARCHED, "nodes", || Ok(searcher.search(&rules.start())?.visited))?);

    let table = context.cached(Table::open(path)?);
    let positions = sample(&table)?;
    let probe = || {
        use rayon::prelude::*;
        positions.par_iter().try_for_each(|position| table.probe(position).map(drop))?;
        Ok(positions.len() as u64)
    };
    rows.push(timed("probe", HEADLINE, "probes", probe)?);

    let export = Export { limit: Some(10_000_000), ..Export::default() };
    rows.push(timed("export", HEADLINE, "rows", || export.write(&table, std::io::sink(), &()))?);
    Ok(rows)
}

/// Repeats `work`, which returns how much it did, for at least a moment.
fn timed(
    task: &'static str,
    game: &'static str,
    unit: &'static str,
    mut work: impl FnMut() -> crate::Result<u64>,
) -> Result<Row> {
    let (began, mut count) = (Instant::now(), 0);
    while began.elapsed() < MOMENT {
        count += work()?;
    }
    let (seconds, threads) = (began.elapsed().as_secs_f64(), rayon::current_num_threads());
    let per_second = count as f64 / seconds;
    Ok(Row { task, engine: None, game, threads, unit, count, seconds, per_second, speedup: None })
}

/// Positions from all over a table, in no order.
fn sample(table: &Table) -> Result<Vec<kalmar_bitboards::Position>> {
    let (mut export, mut csv) = (Export::default(), Vec::new());
    export.sample = Some(100_000);
    export.write(table, &mut csv, &())?;
    let csv = String::from_utf8_lossy(&csv);
    let mut texts: Vec<&str> =
        csv.lines().skip(1).filter_map(|row| row.split(',').next()).collect();
    texts.sort_by_cached_key(|text| crc32fast::hash(text.as_bytes()));
    texts.into_iter().map(|text| Ok(table.rules().parse(text)?)).collect()
}

fn print_csv(Report { machine, rows }: &Report) -> Result {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter()
        .try_for_each(|row| writer.serialize((row, machine)))
        .map_err(std::io::Error::from)?;
    let text = writer.into_inner().map_err(|error| error.into_error())?;
    say!("{}", String::from_utf8_lossy(&text).trim_end())
}

fn print(Report { machine, rows }: &Report) -> Result {
    let mut table =
        Columns::new(["task", "game", "threads", "per second", "", "speed-up"]).right([2, 3, 5]);
    for row in rows {
        table.row([
            row.engine.map_or(row.task.to_owned(), |engine| format!("{}, {engine}", row.task)),
            row.game.to_owned(),
            row.threads.to_string(),
            thousands(row.per_second as u64),
            row.unit.to_owned(),
            row.speedup.map(|speedup| format!("{speedup:.1}")).unwrap_or_default(),
        ]);
    }
    let peak = machine.peak_memory.map_or("unknown".to_owned(), |peak| peak.to_string());
    say!(
        "{}, vector path {}, peak memory {peak}\n\n{table}\n",
        paint(BOLD, &machine.cpu),
        machine.vector_path
    )?;
    say!("{}", paint(DIM, "Positions count as in the census. The speed-up is over the first row."))
}
