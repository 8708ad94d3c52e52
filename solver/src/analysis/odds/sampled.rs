//! Odds from games that are played out.

use std::collections::HashSet;
use std::time::Duration;

use rand::{RngExt, SeedableRng};

use super::{Match, Method, Odds, Results};
use crate::analysis::runner::{Batch, Runner};
use crate::players::{Player, Random, Thinker};
use crate::util::deadline::Deadline;
use crate::{Error, Result};

/// The default number of games: as many as generate this many moves, or a fixed number with agents.
const DEFAULT_MOVES: f64 = 1e9;
const DEFAULT_AGENT_GAMES: u64 = 100;
/// The games under way at a deadline may overrun it by this share of the time, plus a grace period.
const OVERRUN: f64 = 0.1;
const GRACE: Duration = Duration::from_millis(20);

/// What one thread has seen.
#[derive(Default)]
struct Seen {
    results: Results,
    /// Up to two different games with an agent, which show that it does not just repeat itself.
    games: HashSet<Vec<String>>,
}

/// Plays a match's games, or as many of them as there is time for.
pub(crate) fn sampled_odds(runner: &Runner, deadline: Deadline) -> Result<Odds> {
    let setup @ Match { players, tables, progress, .. } = &runner.setup;
    players.iter().try_for_each(|player| player.check(*tables))?;
    let games = setup.games.unwrap_or_else(|| match setup.has_agent() {
        true => DEFAULT_AGENT_GAMES,
        false => {
            runner.workload.games(*players, setup.table_with_depths().is_some(), DEFAULT_MOVES)
        }
    });
    progress.begin("playing games", (!deadline.is_set()).then_some(games));
    let first_seed = Random::seed_from_u64(setup.seed).random();
    let batch =
        Batch { numbers: 0..games, first_seed, deadline, cutoff: cutoff(players, deadline) };
    let thinkers = players.map(|player| Thinker { tables: *tables, ..Thinker::new(player) });
    let seen = runner.fold(batch, |seen: &mut Seen, worker| {
        seen.results += Results::of(worker.play(&setup.position, thinkers, |_, _| {})?, 1);
        if setup.has_agent() && seen.games.len() < 2 {
            seen.games.insert(worker.history.iter().map(|it| it.name.clone()).collect());
        }
        progress.step(1)
    })?;
    let mut results = Results::default();
    seen.iter().for_each(|seen| results += seen.results);
    let odds = results.odds(Method::Sampled);
    match odds.games {
        Some(0) => {
            let [x, o] = players;
            return Err(Error::Input(format!(
                "no game between {x} and {o} ended in the time given"
            )));
        }
        Some(games @ 2..) if seen[0].games.len() == 1 => {
            progress.note(&format!("all {games} games had the same moves"));
        }
        _ => {}
    }
    Ok(odds)
}

/// When the games under way are abandoned: never, if nobody searches, since they end soon anyway.
fn cutoff(players: &[Player], deadline: Deadline) -> Deadline {
    let searches =
        |it: &Player| matches!(it, Player::Lookahead(1..) | Player::Mcts(_) | Player::Engine(_));
    let left = deadline.left().filter(|_| players.iter().any(searches));
    Deadline::after(left.map(|left| left.saturating_add(left.mul_f64(OVERRUN) + GRACE)))
}
