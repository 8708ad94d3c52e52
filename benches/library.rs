//! Times one feature through the library: `library FEATURE TABLE INPUT` prints its seconds.
//! The input is a file with a position on each line or, for `grade`, with the moves of a game.
//! `python/benches/interfaces.py` sets that beside the same work through the other interfaces.

use std::error::Error;
use std::time::{Duration, Instant};

use kalmar::puzzles::Composer;
use kalmar::stats::Stats;
use kalmar::{
    Column, Evaluator, Export, Match, Player, Position, Prover, Searcher, Side, Solver, Table,
    Thinker, Verifier,
};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// After a call that fills the caches, it is repeated for this long, and the least time counts.
const REPEAT: Duration = Duration::from_millis(300);
const SAMPLE: u64 = 20_000;

fn main() -> Result {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [feature, table, input] = &arguments[..] else {
        return Err("usage: library FEATURE TABLE INPUT".into());
    };
    let table = Table::open(table)?.with_cache("4G".parse()?);
    let input = std::fs::read_to_string(input)?;
    run(feature, &table, &input)?;
    let began = Instant::now();
    let mut least = Duration::MAX;
    while began.elapsed() < REPEAT {
        let call = Instant::now();
        run(feature, &table, &input)?;
        least = least.min(call.elapsed());
    }
    println!("{}", least.as_secs_f64());
    Ok(())
}

fn run(feature: &str, table: &Table, input: &str) -> Result {
    let rules = table.rules();
    let start = rules.start();
    match feature {
        "moves" => drop(start.try_moves()?),
        "probe" => drop(table.moves(&start)?),
        "probe many" => {
            let parsed = input.lines().map(|line| Ok(rules.parse(line)?));
            table.probe_many(&parsed.collect::<Result<Vec<Position>>>()?)?;
        }
        "choose" => drop(Thinker::new(Player::Perfect).table(table).choose(&start, 1)?),
        "export" | "export moves" => {
            let mut export = Export::default();
            export.sample = Some(SAMPLE);
            export.columns.extend((feature != "export").then_some(Column::Moves));
            export.write(table, std::io::sink(), &())?;
        }
        "odds" => drop(
            Match::new(rules, Player::Random, Player::Perfect)
                .table(table)
                .games(1000)
                .method(kalmar::Method::Sampled)
                .odds()?,
        ),
        "prove" => drop(Prover::new(rules).prove(&start)?),
        "search" => drop(Searcher::new(rules).line(false).search(&start)?),
        "grade" => {
            let mut evaluator = Evaluator::new(Some(table), Searcher::new(rules));
            evaluator.review(&start, &start.read_moves(input)?)?;
        }
        "stats" => drop(Stats::of(table, "4G".parse()?, &())?),
        "puzzles" => drop(Composer::new(rules).table(table).count(3).compose()?),
        "count" => drop(kalmar::count(table, Side::X, &())?),
        "verify" => drop(Verifier::new(table).sample(SAMPLE).verify()?),
        "solve" => drop(Solver::new(rules).solve(table.path().with_extension("again"))?),
        _ => return Err(format!("there is no feature {feature}").into()),
    }
    Ok(())
}
