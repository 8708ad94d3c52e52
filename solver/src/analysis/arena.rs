//! Numbered games between programs, as many as there is time for.
//!
//! A bout depends only on the seed and its number, and the result is always the first so many
//! bouts. So what a deadline has cut short can be repeated exactly, by asking for that many.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use kalmar_bitboards::{Outcome, Position, Rules};
use rand::{RngExt, SeedableRng};

use crate::Result;
use crate::analysis::odds::{Allotment, Match, Workload};
use crate::games::Walker;
use crate::players::{Aids, Chooser, Player, Random, Tables};
use crate::table::Table;
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;
use crate::util::progress::{Progress, Silent};

/// The units of progress of a schedule.
const WHOLE: u64 = 1000;

/// Where and how games are played.
#[derive(Clone, Copy)]
pub(crate) struct Arena<'a> {
    pub rules: &'a Rules,
    /// For `perfect` alone: the other players must be the same in a solved game and any other.
    pub table: Option<&'a Table>,
    /// A game that has not ended after so many plies is unfinished.
    pub plies: u32,
    pub seed: u64,
    pub memory: Bytes,
    pub workload: Workload,
    pub progress: &'a dyn Progress,
}

/// Some bouts of one kind.
pub(crate) struct Schedule {
    /// What a listener is told, which also sets these bouts' seeds apart from those of others.
    pub phase: &'static str,
    pub numbers: std::ops::Range<u64>,
    pub deadline: Deadline,
    /// The player who takes the most memory.
    pub strongest: Player,
}

/// One bout, with its random numbers.
pub(crate) struct Bout<'a> {
    pub number: u64,
    pub random: Random,
    pub progress: &'a dyn Progress,
    arena: &'a Arena<'a>,
    room: &'a Allotment,
}

/// A player who thinks only at some of its turns, and at the others moves at random.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Contestant {
    pub player: Player,
    /// The share of its turns, in per cent.
    pub care: u32,
}

impl From<Player> for Contestant {
    fn from(player: Player) -> Contestant {
        Contestant { player, care: 100 }
    }
}

impl std::fmt::Display for Contestant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.care {
            100 => self.player.fmt(f),
            care => write!(f, "{care}% {}", self.player),
        }
    }
}

/// A game that has been played.
pub(crate) struct Played {
    /// Every position from the first to the last.
    pub positions: Vec<Position>,
    /// How many moves each but the last has.
    pub widths: Vec<usize>,
    /// `None` if it is unfinished.
    pub outcome: Option<Outcome>,
}

impl Arena<'_> {
    /// The results of a schedule's bouts in order, up to the first that the deadline cuts short.
    pub fn run<T: Send>(
        &self,
        schedule: Schedule,
        work: impl Fn(&mut Bout) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let Schedule { phase, numbers, deadline, strongest } = schedule;
        let heaviest = Match::new(self.rules, strongest, strongest).memory(self.memory);
        let room = Allotment::new(&heaviest, self.workload)?;
        let first_seed = xxhash_rust::xxh3::xxh3_64_with_seed(phase.as_bytes(), self.seed);
        let time = deadline.left();
        let next = AtomicU64::new(numbers.start);
        let shown = AtomicU64::new(0);
        let results = Mutex::new(Vec::new());
        let show = |number: u64| {
            let by_count = WHOLE * (number + 1 - numbers.start) / (numbers.end - numbers.start);
            let left = deadline.left().zip(time).map_or(1.0, |(a, b)| a.div_duration_f64(b));
            let done = by_count.max((WHOLE as f64 * (1.0 - left)) as u64);
            self.progress.advance(done.saturating_sub(shown.fetch_max(done, Relaxed)));
        };
        let run_share = |progress: &dyn Progress| loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= numbers.end {
                return Ok(());
            }
            progress.step(0)?;
            let random = Random::seed_from_u64(first_seed.wrapping_add(number));
            let result = work(&mut Bout { number, random, progress, arena: self, room: &room })?;
            results.lock().expect("pushing does not panic").push((number, result));
            show(number);
        };
        // One that fails leaves the others no bout to begin.
        let worker = || {
            let ended = deadline.attempt(&Silent(self.progress), run_share);
            ended.inspect_err(|_| next.store(numbers.end, Relaxed)).map(drop)
        };
        self.progress.begin(phase, Some(WHOLE));
        // Threads of its own, since it would hold rayon's for as long as it runs.
        std::thread::scope(|scope| {
            let workers = Vec::from_iter((0..room.games_at_once).map(|_| scope.spawn(worker)));
            let joined = workers.into_iter().map(|worker| worker.join());
            joined
                .map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .fold(Ok(()), Result::and)
        })?;
        let mut results = results.into_inner().expect("pushing does not panic");
        results.sort_unstable_by_key(|(number, _)| *number);
        let unbroken = results.into_iter().zip(numbers).take_while(|(it, due)| it.0 == *due);
        Ok(unbroken.map(|((_, result), _)| result).collect())
    }
}

impl Bout<'_> {
    /// Plays a game between the players of `x` and `o`.
    pub fn play(&mut self, from: &Position, seats: [impl Into<Contestant>; 2]) -> Result<Played> {
        let seats: [Contestant; 2] = seats.map(Into::into);
        let mut choosers = seats.map(|Contestant { player, .. }| {
            let whole = self.arena.table.filter(|_| player.needs_table());
            let aids = Aids {
                tables: Tables { whole, ..Tables::NONE },
                memory: self.room.for_thought(player),
                progress: self.progress,
                ..Aids::NONE
            };
            Chooser::new(player, aids)
        });
        let mut game = Played { positions: Vec::new(), widths: Vec::new(), outcome: None };
        let mut line = Walker::new(from);
        loop {
            self.progress.step(0)?;
            let walk = line.walk();
            game.positions.push(walk.position());
            let moves = match walk.expand() {
                Err(outcome) => return Ok(Played { outcome: Some(outcome), ..game }),
                Ok(_) if game.widths.len() == self.arena.plies as usize => return Ok(game),
                Ok(moves) => moves,
            };
            let mover = walk.side();
            let played = match self.random.random_ratio(seats[mover].care, 100) {
                true => choosers[mover].choose(walk, moves, &mut self.random)?,
                false => self.random.random_range(0..moves),
            };
            line.play(played, moves);
            game.widths.push(moves);
        }
    }
}
