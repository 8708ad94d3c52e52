//! Odds from games that are played out.
//!
//! Each game has a seed of its own and the tallies are whole numbers, so the result does not
//! depend on how the games are shared among threads.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::{Match, Method, Odds, Results, Workload};
use crate::games::Walker;
use crate::players::{Aids, Chooser, Player, Random};
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;
use crate::util::progress::{Progress, Silent};
use crate::util::sample::Sample;
use crate::{Error, Result};

/// Plays so many games of a match, or the first of them that its time allows.
pub(super) fn odds(
    the: &Match,
    games: u64,
    workload: Workload,
    deadline: Deadline,
) -> Result<Odds> {
    let first_seed: u64 = Random::seed_from_u64(the.seed).random();
    let room = Allotment::new(the, workload)?;
    let cutoff = cutoff(the, deadline);
    let next = AtomicU64::new(0);
    let play_share = |results: &mut Results, progress: &dyn Progress| {
        let aids = |player| Aids {
            tables: the.tables,
            memory: room.for_thought(player),
            progress,
            ..Aids::NONE
        };
        let mut choosers = the.players.map(|player| Chooser::new(player, aids(player)));
        while next.load(Relaxed) == 0 || !deadline.has_passed() {
            let game = next.fetch_add(1, Relaxed);
            if game >= games {
                break;
            }
            let mut random = Random::seed_from_u64(first_seed.wrapping_add(game));
            *results = *results + play(the, &mut choosers, &mut random)?;
            the.progress.step(1)?;
        }
        Ok(())
    };
    let worker = |_| {
        let mut results = Results::default();
        let ended = cutoff.attempt(&Silent(the.progress), |it| play_share(&mut results, it));
        // One that fails leaves the others no game to begin.
        ended.inspect_err(|_| next.store(games, Relaxed)).map(|_| results)
    };
    let workers = (0..room.games_at_once).into_par_iter().with_max_len(1);
    let results = workers.map(worker).try_reduce(Results::default, |a, b| Ok(a + b))?;
    if results.units == [0; 4] {
        let [x, o] = the.players;
        return Err(Error::Input(format!("no game between {x} and {o} ended in the time given")));
    }
    Ok(results.sampled())
}

/// When the games that are under way are given up. Without a search they are quickly over.
fn cutoff(the: &Match, deadline: Deadline) -> Deadline {
    /// They may run over by this share of the time, and a moment.
    const OVERRUN: f64 = 0.1;
    const MOMENT: Duration = Duration::from_millis(20);
    let searches =
        |it: &Player| matches!(it, Player::Lookahead(1..) | Player::Mcts(_) | Player::Engine(_));
    let left = deadline.left().filter(|_| the.players.iter().any(searches));
    Deadline::after(left.map(|left| left.saturating_add(left.mul_f64(OVERRUN) + MOMENT)))
}

impl Results {
    /// The odds, if the units are games.
    pub(super) fn sampled(self) -> Odds {
        let [x, o, drawn, unfinished] = self.units.map(|units| units as f64);
        let margin = Sample::of_scores(x, drawn + unfinished, o).share_margin();
        Odds { margin, games: Some(self.units.iter().sum()), ..self.odds(Method::Sampled) }
    }
}

fn play(the: &Match, choosers: &mut [Chooser; 2], random: &mut Random) -> Result<Results> {
    let mut line = Walker::new(&the.position);
    let mut ply = 0;
    loop {
        let walk = line.walk();
        let moves = match walk.expand() {
            Err(outcome) => return Ok(Results::of(Some(outcome), ply, 1)),
            Ok(_) if ply == the.plies => return Ok(Results::of(None, ply, 1)),
            Ok(moves) => moves,
        };
        let played = choosers[walk.side()].choose(walk, moves, random)?;
        line.play(played, moves);
        ply += 1;
        if ply % 256 == 0 {
            the.progress.step(0)?;
        }
    }
}

/// How a match shares its memory out. What depends on the threads changes no move.
pub(crate) struct Allotment {
    pub games_at_once: usize,
    /// What the budget leaves the players of one game, once it has its line of play.
    spare: u64,
}

impl Allotment {
    /// Fails with [`Error::TooLarge`] if not even one game fits.
    pub fn new(the: &Match, workload: Workload) -> Result<Allotment> {
        let budget = the.budget().0;
        let line = workload.line_bytes(the.rules, the.players).0;
        let trees = the.players.map(|player| player.tree_bytes(workload.moves).0);
        // An engine makes do with a smaller tree, and the two searches of mcts:N take turns.
        let rigid = the.players.into_iter().zip(trees).filter(|it| matches!(it.0, Player::Mcts(_)));
        let least = line + rigid.map(|(_, bytes)| bytes).max().unwrap_or(0);
        if least > budget {
            let [x, o] = the.players;
            return Err(Error::TooLarge(format!(
                "a game of {} between {x} and {o}, with up to {} moves in a position, needs {}, \
                 which is over {}",
                the.rules,
                workload.most_moves,
                Bytes(least),
                the.budget_text()
            )));
        }
        let fitting = budget / (2 * line + trees[0] + trees[1]).max(1);
        let games_at_once = fitting.clamp(1, rayon::current_num_threads() as u64) as usize;
        Ok(Allotment { games_at_once, spare: budget - least })
    }

    /// The memory for what one player of one game remembers.
    pub fn for_thought(&self, player: Player) -> Bytes {
        match player {
            Player::Engine(_) => Bytes(self.spare / 2),
            _ => Bytes(self.spare / 4 / self.games_at_once as u64),
        }
    }
}
