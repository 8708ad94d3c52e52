//! `kalmar play`.

mod review;
mod session;

use std::time::Duration;

use kalmar_bitboards::{Position, Side};
use session::Session;

use crate::analysis::judge::Judge;
use crate::cli::args::{At, Subject};
use crate::cli::entrant::{Engines, Entrant};
use crate::cli::quick_table::Want;
use crate::cli::{Context, Result, quick_table};
use crate::players::{Bot, Player};
use crate::search::Searcher;
use crate::table::Table;

/// The player that `mcts` alone names.
const TREE_SEARCH: Player = Player::Mcts(2000);
/// How long hints and the review search a position that no table holds.
const SEARCH_TIME: Duration = Duration::from_secs(1);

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
    /// Who plays x: human, random, perfect, skill:P, lookahead:K, mcts:N, engine:N or ugi:COMMAND.
    /// Name one side, and the other is its opponent [default: you play the side to move]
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
    #[command(flatten)]
    engines: Engines,
}

/// Who makes a side's moves.
#[derive(Clone, PartialEq)]
enum Seat {
    Human,
    Program(Entrant),
}

impl Seat {
    fn own(player: Player) -> Seat {
        Seat::Program(Entrant::Own(player))
    }

    fn entrant(&self) -> Option<&Entrant> {
        match self {
            Seat::Human => None,
            Seat::Program(entrant) => Some(entrant),
        }
    }
}

fn seat(text: &str) -> crate::Result<Seat> {
    match text.to_ascii_lowercase().as_str() {
        "human" | "person" => Ok(Seat::Human),
        "mcts" => Ok(Seat::own(TREE_SEARCH)),
        "engine" => Ok(Seat::own(Player::OPPONENT)),
        _ => text.parse().map(Seat::Program),
    }
}

pub fn run(args: Args, context: &Context) -> Result {
    let rules = context.rules(&args.subject)?;
    let (origin, played) = args.at.line(&rules)?;
    let position = played.last().map_or(&origin, |last| &last.to);
    let named = [args.x, args.o];
    let entrants = named.each_ref().map(|seat| seat.as_ref()?.entrant());
    let want = match args.no_tables {
        _ if entrants.iter().flatten().filter_map(|it| it.own()).any(Player::needs_table) => {
            Want::Needed
        }
        true => Want::None,
        false => Want::IfQuick,
    };
    let table = quick_table::table(&args.subject, want, context)?;
    let endgames = if args.no_tables { Vec::new() } else { quick_table::endgames(&rules, context) };
    let engines = args.engines.start(entrants, &rules, position, &())?;
    engines.iter().flatten().try_for_each(|engine| engine.begin_game(position, &()))?;
    let seats = seats(named, position.side(), opponent(table.as_ref(), position)?);
    let searcher = Searcher::new(&rules).memory(context.uncached()).time(SEARCH_TIME);
    let mut session = Session {
        judge: Judge::new(table.as_ref(), searcher),
        table: table.as_ref(),
        endgames: &endgames,
        seed: args.seed.unwrap_or_else(rand::random),
        memory: context.uncached(),
        json: context.json,
        seats,
        engines,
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
    let against = |seat: &Option<Seat>| match seat {
        Some(Seat::Human) => Seat::own(opponent),
        _ => Seat::Human,
    };
    Side::BOTH.map(|side| named[side].clone().unwrap_or_else(|| against(&named[!side])))
}

fn opponent(table: Option<&Table>, position: &Position) -> Result<Player> {
    match table {
        Some(table) if table.probe(position)?.is_some() => Ok(Player::Perfect),
        _ => Ok(Player::OPPONENT),
    }
}
