//! `kalmar play`.

mod review;
mod session;

use std::time::{Duration, Instant};

use crate::{Engine, Judge, Needs, Player, Position, Progress, Rules, Searcher, Side, Table};

use crate::program::args::{At, Named, Subject};
use crate::program::progress::Bar;
use crate::program::{Context, Result, output};
use session::Session;

/// The player that `mcts` alone names.
const TREE_SEARCH: Player = Player::Mcts(2000);
/// How long hints and the review search a position that no table holds.
const SEARCH_TIME: Duration = Duration::from_secs(1);
/// A table that looked quick to make is given up after this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// Play a game in the terminal, against a program or another person
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar play shove-off",
    "kalmar play connect-four --x mcts:5000",
    "kalmar play pentana --x human --o human"
))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    at: At,
    /// Who plays x: human, random, perfect, skill:P, lookahead:K, mcts:N or engine:N. Name one
    /// side, and the other is its opponent [default: you play the side to move]
    #[arg(long, value_name = "PLAYER", value_parser = seat)]
    x: Option<Seat>,
    /// Who plays o [default: perfect where a table exists or is quick to make, else engine]
    #[arg(long, value_name = "PLAYER", value_parser = seat)]
    o: Option<Seat>,
    /// Make the programs' choices repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop a game between two programs after so many plies
    #[arg(long, value_name = "N", default_value_t = 200)]
    plies: usize,
    /// Use no stored table and make none, unless a player cannot do without
    #[arg(long)]
    no_tables: bool,
}

/// Who makes a side's moves.
#[derive(Clone, Copy, PartialEq)]
enum Seat {
    Human,
    Program(Player),
}

fn seat(text: &str) -> crate::Result<Seat> {
    match text.to_ascii_lowercase().as_str() {
        "human" | "person" => Ok(Seat::Human),
        "mcts" => Ok(Seat::Program(TREE_SEARCH)),
        "engine" => Ok(Seat::Program(Player::OPPONENT)),
        _ => text.parse().map(Seat::Program),
    }
}

pub fn run(args: Args, context: &Context) -> Result {
    let rules = context.rules(&args.subject)?;
    let (origin, played) = args.at.line(&rules)?;
    let position = played.last().map_or(&origin, |last| &last.to);
    let table = table(&args, &rules, context)?;
    let seats = seats([args.x, args.o], position.side(), opponent(table.as_ref(), position)?);
    let searcher = Searcher::new(&rules).memory(context.memory()).time(SEARCH_TIME);
    let mut session = Session {
        judge: Judge::new(table.as_ref(), searcher),
        table: table.as_ref(),
        seed: args.seed.unwrap_or_else(rand::random),
        json: context.json,
        seats,
        origin,
        played,
    };
    session.play(&rules, args.plies)?;
    review::print(&mut session)
}

/// A side that is not named gets a program if the other is a person, and the other way round.
fn seats(mut named: [Option<Seat>; 2], to_move: Side, opponent: Player) -> [Seat; 2] {
    if named == [None, None] {
        named[to_move] = Some(Seat::Human);
    }
    let against =
        |seat| if seat == Some(Seat::Human) { Seat::Program(opponent) } else { Seat::Human };
    Side::BOTH.map(|side| named[side].unwrap_or(against(named[!side])))
}

fn opponent(table: Option<&Table>, position: &Position) -> Result<Player> {
    match table {
        Some(table) if table.probe(position)?.is_some() => Ok(Player::Perfect),
        _ => Ok(Player::OPPONENT),
    }
}

/// A table with depths, if one is named, needed, stored or quick to make.
fn table(args: &Args, rules: &Rules, context: &Context) -> Result<Option<Table>> {
    let needs_table = |seat| matches!(seat, Some(Seat::Program(player)) if player.needs_table());
    if needs_table(args.x)
        || needs_table(args.o)
        || matches!(args.subject.named(context)?, Named::File(_))
    {
        return context.table(&args.subject, Needs::DEPTHS).map(Some);
    }
    if args.no_tables {
        return Ok(None);
    }
    let stored = context.stored(rules)?.filter(|table| table.summary().has_depths);
    if stored.is_some() || context.no_solve {
        return Ok(stored);
    }
    let progress = Impatient { bar: Bar::new(), deadline: Instant::now() + PATIENCE };
    let solver = context.solver(rules, &progress.bar).progress(&progress);
    if !solver.plan().is_ok_and(|plan| is_quick(&plan) && plan.memory <= context.memory()) {
        return Ok(None);
    }
    progress.note(&format!("there is no table of {rules} yet; solving it first"));
    let solved = context.store()?.table(solver, Needs::DEPTHS);
    drop(progress);
    let give_up = |error: &_| output::note(format_args!("playing without a table ({error})"));
    Ok(solved.inspect_err(give_up).ok())
}

/// Whether a solve takes a few seconds.
fn is_quick(plan: &crate::Plan) -> bool {
    plan.entries < if plan.engine == Engine::Cube { 3e8 } else { 3e6 }
}

/// A progress bar that cancels its work at a deadline, since a plan may guess far too low.
struct Impatient {
    bar: Bar,
    deadline: Instant,
}

impl Progress for Impatient {
    fn begin(&self, phase: &str, total: Option<u64>) {
        self.bar.begin(phase, total);
    }

    fn advance(&self, units: u64) {
        self.bar.advance(units);
    }

    fn note(&self, message: &str) {
        self.bar.note(message);
    }

    fn cancelled(&self) -> bool {
        Instant::now() > self.deadline
    }
}
