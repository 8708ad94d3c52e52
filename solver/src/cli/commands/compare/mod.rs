//! `kalmar compare`.

mod print;

use std::time::{Duration, Instant};

use kalmar_bitboards::Rules;

use crate::analysis::odds::{Match, Method, Odds};
use crate::analysis::stats::{Balance, Combinations, Fairness};
use crate::cli::args::seconds;
use crate::cli::progress::Bar;
use crate::cli::{Context, Failure, Result};
use crate::players::Player;
use crate::solve::Needs;

/// With --time, a row stops at this many games.
const MAX_GAMES: u64 = 1_000_000;

/// Measure every combination of some options, and list the fairest rules first
///
/// Each combination is solved, unless --player says to measure them by games between programs.
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar compare pentana size=3x3,4x4 corners=win,off",
    "kalmar compare nim heaps=1,2,3 heaps=3,4,5 misere=no,yes --csv",
    "kalmar compare connect-four size=6x6,7x6,8x7 --player engine:1000 --time 20"
))]
pub struct Args {
    /// A game, or a rules file
    #[arg(value_name = "GAME")]
    game: String,
    /// Options with the values to try. Repeat an option whose value is itself a list
    #[arg(value_name = "OPTION=VALUE,VALUE")]
    options: Vec<String>,
    /// Measure each by games of this player against itself, such as engine:1000, at any size
    #[arg(long, value_name = "PLAYER")]
    player: Option<Player>,
    /// How many games the player plays for each row [default: as many as take seconds]
    #[arg(long, value_name = "N", requires = "player")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    games: Option<u64>,
    /// The seed of the player's games
    #[arg(long, value_name = "N", requires = "player", default_value_t = Match::SEED)]
    seed: u64,
    /// Take about this long in all besides the solves, with wider margins if need be
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<Duration>,
    /// Print the result as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

/// One combination: its options' values, and its figures or why it has none.
struct Row<'a> {
    values: Vec<&'a str>,
    found: std::result::Result<Measured, String>,
    /// The numbers, from 1, of the other rows that it cannot be told from.
    tied_with: Vec<usize>,
}

struct Measured {
    /// `None` in a row by a player's games.
    solved: Option<Fairness>,
    /// At each of [`Fairness::SKILLS`], or for the player.
    odds: Vec<Odds>,
    balance: Balance,
}

pub fn run(args: Args, context: &Context) -> Result {
    if args.csv && context.json {
        return Err(Failure::Input("--csv cannot be used with --json".to_owned()));
    }
    let definition = context.catalogue.definition_or_file(&args.game)?;
    let combinations = Combinations::of(&definition, &args.options)?;
    let valid = combinations.members().filter(|(_, rules)| rules.is_ok()).count() as u32;
    let mut budget = TimeBudget { time: args.time, rows: valid };
    let mut rows = Vec::new();
    for (values, rules) in combinations.members() {
        rules.iter().for_each(|rules| crate::cli::warnings::print(rules, context));
        let measure = |rules| measure(&rules, &args, &mut budget, context);
        let found = match rules.map_err(Failure::from).and_then(measure) {
            Ok(measured) => Ok(measured),
            Err(Failure::Input(cause) | Failure::Other(cause)) => Err(cause),
            Err(Failure::Mistake(mistake)) => Err(format!(
                "{}:{}:{}: {}",
                args.game, mistake.line, mistake.column, mistake.message
            )),
            Err(quiet) => return Err(quiet),
        };
        rows.push(Row { values, found, tied_with: Vec::new() });
    }
    rank(&mut rows);
    let listing = print::Listing {
        game: definition.id(),
        names: combinations.names().collect(),
        player: args.player,
        rows,
    };
    if context.json {
        listing.json()?;
    } else if args.csv {
        listing.csv()?;
    } else {
        listing.text()?;
    }
    if valid == 0 {
        return Err(Failure::Input("no combination of these options is valid".to_owned()));
    }
    Ok(())
}

/// The time that is left, and the rows that must share it.
struct TimeBudget {
    time: Option<Duration>,
    rows: u32,
}

fn measure(
    rules: &Rules,
    args: &Args,
    budget: &mut TimeBudget,
    context: &Context,
) -> Result<Measured> {
    let time = budget.time.map(|time| time / budget.rows);
    budget.rows -= 1;
    // A player is given a table only if it needs one, so that it is the same in every row.
    let table = match args.player {
        None => {
            let advice = "--player engine:1000 compares by play instead";
            Some(context.table_of(rules, Needs::ALL).map_err(|it| it.advising(advice))?)
        }
        Some(player) if player.needs_table() => Some(context.table_of(rules, Needs::DEPTHS)?),
        Some(_) => None,
    };
    let table = table.map(|table| context.cached(table));
    let memory = if table.is_some() { context.uncached() } else { context.memory() };
    let began = Instant::now();
    let bar = Bar::new();
    let measured = match (args.player, &table) {
        (Some(player), _) => {
            let games = args.games.or(time.map(|_| MAX_GAMES));
            let sample = Match::new(rules, player, player).method(Method::Sampled).games(games);
            let sample = sample.time(time).seed(args.seed).table(table.as_ref()).memory(memory);
            sample.progress(&bar).odds().map(|odds| (None, vec![odds]))
        }
        (None, Some(table)) => Fairness::of(table, memory, time, &bar).map(|fairness| {
            let odds = fairness.skills.iter().map(|point| point.odds).collect();
            (Some(fairness), odds)
        }),
        (None, None) => unreachable!("a row with no player is solved"),
    };
    budget.time = budget.time.map(|time| time.saturating_sub(began.elapsed()));
    let (solved, odds) = measured?;
    Ok(Measured { solved, balance: Balance::of(&odds), odds })
}

/// Sorts the rows, those with no figures last, and notes which are tied.
fn rank(rows: &mut [Row]) {
    let balance = |row: &Row| Some(row.found.as_ref().ok()?.balance);
    rows.sort_by(|a, b| match (balance(a), balance(b)) {
        (Some(a), Some(b)) => a.order(&b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    });
    let balances: Vec<Balance> = rows.iter().map_while(balance).collect();
    for (index, (row, own)) in rows.iter_mut().zip(&balances).enumerate() {
        let tied = (0..balances.len())
            .filter(|&other| other != index && own.is_tied_with(&balances[other]));
        row.tied_with = tied.map(|other| other + 1).collect();
    }
}
