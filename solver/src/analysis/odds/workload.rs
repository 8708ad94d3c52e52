//! How much work and memory the games of a match take.

use kalmar_bitboards::{Position, Rules};
use rand::{RngExt, SeedableRng};

use super::Match;
use crate::games::Walker;
use crate::players::{Player, Random};
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;

/// Looking a move up in a table costs about as much as generating so many.
const LOOK_UP: f64 = 12.0;
/// What a generated move takes besides its position's key, with the room that its vector keeps.
const MOVE_BYTES: f64 = 128.0;

/// How long and how wide random games are: a measure of work that is the same on every machine.
#[derive(Clone, Copy)]
pub(crate) struct Workload {
    pub plies: f64,
    /// The mean number of moves in a position, and the most.
    pub moves: f64,
    pub most_moves: usize,
}

impl Workload {
    pub fn of(position: &Position) -> Workload {
        Workload::before(position, Deadline::NONE)
    }

    /// The same in a small share of the time up to a deadline, and rougher if need be.
    pub fn before(position: &Position, deadline: Deadline) -> Workload {
        const GAMES: u32 = 32;
        const ENOUGH_MOVES: usize = 5_000_000;
        let deadline = deadline.part(0.1);
        let mut random = Random::seed_from_u64(0);
        let mut widths = Vec::new();
        let mut games = 0;
        while games < GAMES && widths.iter().sum::<usize>() < ENOUGH_MOVES {
            let mut line = Walker::new(position);
            for _ in 0..Match::PLIES {
                let Ok(moves) = line.walk().expand() else { break };
                line.play(random.random_range(0..moves), moves);
                widths.push(moves);
                if deadline.has_passed() {
                    break;
                }
            }
            games += 1;
            if deadline.has_passed() {
                break;
            }
        }
        Workload {
            plies: widths.len() as f64 / f64::from(games),
            moves: widths.iter().sum::<usize>() as f64 / widths.len().max(1) as f64,
            most_moves: widths.into_iter().max().unwrap_or(0),
        }
    }

    /// A round number of games, from 100 to 100,000, that generates about so many moves.
    pub fn games(self, players: [Player; 2], has_table: bool, moves: f64) -> u64 {
        let turn = players.map(|player| self.moves * (1.0 + self.thought(player, has_table)));
        let affordable = moves / (self.plies * (turn[0] + turn[1]) / 2.0);
        let round = [100_000, 50_000, 20_000, 10_000, 5000, 2000, 1000, 500, 200];
        round.into_iter().find(|&games| games as f64 <= affordable).unwrap_or(100)
    }

    /// The moves that a player generates to weigh one move.
    fn thought(self, player: Player, has_table: bool) -> f64 {
        match player {
            Player::Random | Player::Lookahead(0) => 0.0,
            Player::Perfect | Player::Skill(_) => LOOK_UP,
            // A shallow search is reckoned without the table, so that one changes no sample.
            Player::Lookahead(_) if has_table && player.wants_table() => LOOK_UP,
            Player::Lookahead(plies) => (0..=plies.min(40) / 2).map(|_| self.moves).product(),
            Player::Mcts(playouts) => f64::from(playouts) * self.plies / 2.0,
            Player::Engine(positions) => 4.0 * f64::from(positions),
        }
    }

    /// The memory of the moves that one game holds at a time: those of its players' deepest line.
    pub fn line_bytes(self, rules: &Rules, players: [Player; 2]) -> Bytes {
        let widest = self.most_moves as f64;
        let whole_game = 2.0 * self.plies * self.moves;
        let held = |player| match player {
            Player::Lookahead(plies) => (f64::from(plies) * widest).min(whole_game),
            Player::Mcts(_) | Player::Engine(_) => whole_game,
            _ => 0.0,
        };
        let moves = widest + held(players[0]).max(held(players[1]));
        Bytes((moves * (MOVE_BYTES + f64::from(rules.batch().key_bits() / 8))) as u64)
    }
}
