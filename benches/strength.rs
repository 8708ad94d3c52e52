//! `engine` against `mcts`, with the same time for each move.
//!
//! `cargo bench -p kalmar-benches --bench strength -- [MILLISECONDS [GAMES [GAME...]]]`

use std::time::{Duration, Instant};

use kalmar::{Outcome, Player, Result, Rules, Side, Thinker, game};

const GAMES: [&str; 4] =
    ["connect-four", "mnk size=15x15 line=5", "breakthrough size=6x6", "megiddo"];
/// So much work that only the clock stops them.
const PLAYERS: [Player; 2] = [Player::Engine(1_000_000_000), Player::Mcts(1_000_000)];
const MAX_PLIES: u64 = 400;

/// One player's results, and the time that it took.
#[derive(Default)]
struct Record {
    wins: u64,
    moves: u32,
    time: Duration,
}

/// Plays a game, in which the engine begins if its number is even.
fn play(rules: &Rules, time: Duration, number: u64, records: &mut [Record; 2]) -> Result<()> {
    let seat = |side: Side| (side as usize + number as usize) % 2;
    let mut position = rules.start();
    for ply in 0..MAX_PLIES {
        let mover = seat(position.side());
        let thinker = Thinker::new(PLAYERS[mover]).time(time);
        let began = Instant::now();
        let Some(chosen) = thinker.choose(&position, number * MAX_PLIES + ply)? else { break };
        records[mover].time += began.elapsed();
        records[mover].moves += 1;
        position = chosen.to;
    }
    if let Some(Outcome::Won(winner)) = position.outcome() {
        records[seat(winner)].wins += 1;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let time = Duration::from_millis(words.next().map_or(Ok(10), |word| word.parse())?);
    let games: u64 = words.next().map_or(Ok(200), |word| word.parse())?;
    let named: Vec<String> = words.collect();
    println!("{:24} score  won drawn  lost  ms a move: engine  mcts", "game");
    for name in if named.is_empty() { GAMES.map(String::from).to_vec() } else { named } {
        let rules = game(&name)?;
        let mut records = [Record::default(), Record::default()];
        (0..games).try_for_each(|number| play(&rules, time, number, &mut records))?;
        let [won, lost] = records.each_ref().map(|record| record.wins);
        let drawn = games - won - lost;
        let score = 100.0 * (won as f64 + drawn as f64 / 2.0) / games as f64;
        let [engine, mcts] = records.map(|it| 1e3 * it.time.as_secs_f64() / f64::from(it.moves));
        println!("{name:24} {score:4.1}% {won:4} {drawn:5} {lost:5} {engine:18.1} {mcts:5.1}");
    }
    Ok(())
}
