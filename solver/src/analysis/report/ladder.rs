//! A ladder of players. Each plays itself, which shows how the game goes at that level, and the one
//! below, which rates it.

use std::time::Duration;

use kalmar_bitboards::{Outcome, Side};
use serde::{Deserialize, Serialize};

use super::Figure;
use super::effort::STRENGTHS;
use super::figure::MIN_GAMES;
use crate::Result;
use crate::analysis::arena::{Arena, Contestant, Played, Schedule};
use crate::analysis::odds::{Match, Method};
use crate::players::Player;
use crate::table::{Table, Value, Verdict};
use crate::util::deadline::Deadline;
use crate::util::sample::Sample;

/// The best engine is the strongest that could play so many games in the ladder's time.
const AFFORDABLE_GAMES: u32 = 500;
const TRIAL_GAMES: u32 = 8;
/// The weakest engine would sweep random play, which rates nothing, so careless ones stand between.
const CARES: [u32; 2] = [30, 70];
/// A player who gives up fewer points than this may be any amount stronger.
const MIN_CONCEDED: f64 = 3.0;
/// Random play has exact odds within a moment in a game of up to so many positions.
const FEW_POSITIONS: u64 = 100_000;
/// Into how many stages a game is cut.
pub(super) const STAGES: usize = 5;

/// How the game goes between two players of one kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// The player, as `odds` names it. `30% engine:16` is that player at so many of its turns, and
    /// random at the others.
    pub player: String,
    /// How many games it played against itself.
    pub games: u64,
    /// The first player's score, with a half for a drawn or unfinished game.
    pub score: Figure,
    /// The share of the games that were drawn.
    pub drawn: Figure,
    /// The share that did not end.
    pub unfinished: Figure,
    /// The mean length, which is a lower bound if a game is unfinished.
    /// It is `None` for `perfect`, whose result the table gives.
    pub plies: Option<Figure>,
    /// The mean number of moves to choose from, likewise.
    pub choices: Option<Figure>,
    /// Its score against the level below, with either side equally often.
    pub against_below: Option<Figure>,
    /// How far above random play it is rated, in Elo points, of which 191 mean a score of 75%.
    /// It is only a lower bound if some level hardly ever lost to the one below.
    pub rating: Option<Figure>,
}

/// The rating of a player with these scores against one who is rated `below`.
fn rating_above(below: Figure, scores: Sample) -> Figure {
    let elo = |score: f64| {
        let least = 0.05 / scores.count;
        let score = score.clamp(least, 1.0 - least);
        400.0 * (score / (1.0 - score)).log10()
    };
    let [low, high] = scores.interval().map(elo);
    let step = elo(scores.mean());
    let is_sweep = scores.mean() > 0.75 && scores.count * (1.0 - scores.mean()) < MIN_CONCEDED;
    let gain = if is_sweep { low.max(0.0) } else { step };
    let doubt = if is_sweep { 0.0 } else { (step - low).max(high - step) };
    let sum = Figure::sampled((below.value + gain).round(), below.margin.hypot(doubt).ceil());
    sum.at_least_if(below.at_least || is_sweep)
}

/// What the ladder keeps of a game.
pub(super) struct Scoresheet {
    pub outcome: Option<Outcome>,
    pub plies: u32,
    /// The mean number of moves in a position.
    pub choices: f32,
    /// The number of moves in the middle of each stage.
    pub stages: [u32; STAGES],
}

impl Scoresheet {
    pub fn of(game: &Played) -> Scoresheet {
        let plies = game.widths.len();
        let middle = |stage: usize| game.widths.get((2 * stage + 1) * plies / (2 * STAGES));
        Scoresheet {
            outcome: game.outcome,
            plies: plies as u32,
            choices: game.widths.iter().sum::<usize>() as f32 / plies.max(1) as f32,
            stages: std::array::from_fn(|stage| middle(stage).map_or(0, |&moves| moves as u32)),
        }
    }

    pub fn score(&self, side: Side) -> f64 {
        match self.outcome {
            Some(Outcome::Won(winner)) => f64::from(winner == side),
            _ => 0.5,
        }
    }
}

/// One player's games.
pub(super) struct Rung {
    seat: Contestant,
    /// Those against itself.
    pub games: Vec<Scoresheet>,
    /// Its scores against the player below, as `x` and as `o` in turn.
    scores: Vec<f64>,
}

/// The strongest engine that can play enough games in so much time.
pub(super) fn affordable_strength(arena: &Arena, time: Duration) -> Result<u32> {
    let start = arena.rules.start();
    let games = TRIAL_GAMES.max(rayon::current_num_threads() as u32);
    for pair in STRENGTHS.windows(2) {
        let player = Player::Engine(pair[1]);
        let deadline = Deadline::after(time / AFFORDABLE_GAMES * games.min(AFFORDABLE_GAMES / 16));
        let schedule = Schedule {
            phase: "timing the players",
            numbers: 0..games.into(),
            deadline,
            strongest: player,
        };
        if arena.run(schedule, |bout| bout.play(&start, [player; 2]).map(drop))?.len()
            < games as usize
        {
            return Ok(pair[0]);
        }
    }
    Ok(STRENGTHS[STRENGTHS.len() - 1])
}

/// Plays the ladder's games in rounds. Returns its rungs, and how many games there were.
pub(super) fn play(
    arena: &Arena,
    strength: u32,
    games: u64,
    deadline: Deadline,
) -> Result<(Vec<Rung>, u64)> {
    let engines = STRENGTHS.into_iter().take_while(|&it| it <= strength).map(Player::Engine);
    let mut players = vec![Contestant::from(Player::Random)];
    players.extend(CARES.map(|care| Contestant { player: Player::Engine(STRENGTHS[0]), care }));
    players.extend(engines.chain(arena.table.map(|_| Player::Perfect)).map(Contestant::from));
    let strongest = Player::Engine(strength);
    // Each game of a round, as the rungs of x and o.
    let mut round: Vec<[usize; 2]> = Vec::new();
    for (rung, &seat) in players.iter().enumerate() {
        let with_itself = match seat.player {
            Player::Random => 8,
            Player::Perfect => 0,
            _ if seat == strongest.into() => 4,
            _ => 2,
        };
        round.extend(vec![[rung; 2]; with_itself]);
        round.extend(
            rung.checked_sub(1).into_iter().flat_map(|below| [[rung, below], [below, rung]]),
        );
    }
    let start = arena.rules.start();
    let schedule = Schedule { phase: "playing the ladder", numbers: 0..games, deadline, strongest };
    let records = arena.run(schedule, |bout| {
        let seats = round[bout.number as usize % round.len()];
        Ok(Scoresheet::of(&bout.play(&start, seats.map(|rung| players[rung]))?))
    })?;
    let played = records.len() as u64;
    let empty = |&seat| Rung { seat, games: Vec::new(), scores: Vec::new() };
    let mut rungs: Vec<Rung> = players.iter().map(empty).collect();
    for (record, &[x, o]) in records.into_iter().zip(round.iter().cycle()) {
        match x.cmp(&o) {
            std::cmp::Ordering::Equal => rungs[x].games.push(record),
            std::cmp::Ordering::Greater => rungs[x].scores.push(record.score(Side::X)),
            std::cmp::Ordering::Less => rungs[o].scores.push(record.score(Side::O)),
        }
    }
    Ok((rungs, played))
}

/// The figures of the rungs, up to the first with too few games. `perfect` needs none.
pub(super) fn levels(
    arena: &Arena,
    rungs: &[Rung],
    solution: Option<Verdict>,
) -> Result<Vec<Level>> {
    let first = arena.rules.start().side();
    let mut rating = Some(Figure::exact(0.0));
    let mut levels = Vec::new();
    for rung in rungs {
        let pairs = &rung.scores[..rung.scores.len() / 2 * 2];
        let scores = (pairs.len() >= MIN_GAMES).then(|| Sample::from_iter(pairs.iter().copied()));
        if rung.seat.player != Player::Random {
            rating = rating.zip(scores).map(|(below, scores)| rating_above(below, scores));
        }
        let level = match solution {
            Some(verdict) if rung.seat.player == Player::Perfect => perfect(verdict.value),
            _ if rung.games.len() < MIN_GAMES => continue,
            _ => sampled(rung, first),
        };
        levels.push(Level { against_below: scores.map(Figure::score), rating, ..level });
    }
    if let Some((table, random)) = arena.table.zip(levels.first_mut().filter(|it| it.games > 0)) {
        make_exact(random, arena, table)?;
    }
    Ok(levels)
}

fn sampled(rung: &Rung, first: Side) -> Level {
    let games = || rung.games.iter();
    let is_cut_off = games().any(|game| game.outcome.is_none());
    Level {
        player: rung.seat.to_string(),
        games: rung.games.len() as u64,
        score: Figure::score(games().map(|game| game.score(first)).collect()),
        drawn: Figure::share(games().map(|game| game.outcome == Some(Outcome::Draw))),
        unfinished: Figure::share(games().map(|game| game.outcome.is_none())),
        plies: Some(Figure::mean(games().map(|game| game.plies.into())).at_least_if(is_cut_off)),
        choices: Some(Figure::mean(games().map(|game| game.choices.into()))),
        against_below: None,
        rating: None,
    }
}

/// The level of perfect play, at which endless play is a draw.
fn perfect(value: Value) -> Level {
    Level {
        player: Player::Perfect.to_string(),
        games: 0,
        score: Figure::exact(f64::from(value as u8) / 2.0),
        drawn: Figure::exact(f64::from(value == Value::Draw)),
        unfinished: Figure::exact(0.0),
        plies: None,
        choices: None,
        against_below: None,
        rating: None,
    }
}

/// Replaces the sampled odds of random play by exact ones, in a very small game.
fn make_exact(random: &mut Level, arena: &Arena, table: &Table) -> Result<()> {
    let is_small = table.summary().positions.is_some_and(|counts| counts.total <= FEW_POSITIONS);
    if !is_small || arena.plies > Match::PLIES {
        return Ok(());
    }
    let the_match = Match::new(arena.rules, Player::Random, Player::Random).table(table);
    let odds = the_match.plies(arena.plies).memory(arena.memory).games(1).odds()?;
    if odds.method == Method::Exact {
        let scores = [odds.advantage, 1.0 - odds.advantage];
        random.score = Figure::exact(scores[arena.rules.start().side()]);
        random.drawn = Figure::exact(odds.draw);
        random.unfinished = Figure::exact(odds.unfinished);
        random.plies = Some(Figure::exact(odds.mean_plies).at_least_if(odds.unfinished > 0.0));
    }
    Ok(())
}
