//! How large a class graph is, judged by random games.
//!
//! This is capture-recapture. If `once` classes came up in just one game and `twice` in two, then
//! at least about `once² / (2 twice)` came up in none (Chao's estimator). That holds however
//! unevenly the games are spread, so the estimate errs on the low side, which is the side on which
//! it is safe to refuse a solve. It is the closer the more alike the classes' chances are, so it is
//! made apart for each piece count and stage of the game. No sample can tell a huge game from a
//! large one, so [`placements`] adds a bound for the games that fill a board.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use kalmar_bitboards::internal::{Batch, Expansion, Key, Random, Walk};
use kalmar_bitboards::{Outcome, Rules};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::bounds::SizeBounds;
use super::size::Size;
use super::{Estimator, placements};
use crate::Result;
use crate::solve::graph::index::hash;
use crate::util::deadline::Deadline;
use crate::util::pace::Pace;

const MAX_GAME_PLIES: u32 = 128;
/// How often a game tries another move rather than end, so as to reach the late positions.
const RETRIES: u32 = 3;
const FIRST_GAMES: usize = 64;
/// The sample doubles until it has this many sightings, unless it is good enough sooner.
const MAX_SIGHTINGS: usize = 3_000_000;
/// A sample also stops after this much work: one for each move generated, and more for each
/// sighting.
pub(super) const MAX_WORK: usize = 20_000_000;
const SIGHTING_WORK: usize = 20;
/// Piece counts above this are not told apart, or each would have too few sightings.
const MAX_PIECES: u32 = 128;
/// The bytes at which a game begins a new walk.
const MAX_WALK_BYTES: usize = 1 << 20;
/// Moves are counted in this many games.
const SURVEYED_GAMES: usize = 16;
/// The moves of a position with few pieces, roughly.
const ENDGAME_MOVES: f64 = 8.0;

impl Estimator<'_> {
    /// Adds a sample: a floor that bad luck cannot have raised above the truth, and a likely size.
    /// It doubles until the estimate stops rising, the bounds `will_do`, or the work or time is
    /// spent.
    pub(super) fn sample(
        &mut self,
        max_work: usize,
        will_do: impl Fn(SizeBounds) -> bool,
    ) -> Result<()> {
        let (rules, known) = (&self.rules, self.bounds);
        if self.sampled >= max_work || known.is_settled(rules) {
            return Ok(());
        }
        // Random games begin at the start, and say nothing of an endgame.
        if rules.endgame().is_some() {
            let classes = known.least.classes;
            self.bounds = known.likely_at_least(Size::new(classes, classes * ENDGAME_MOVES));
            return Ok(());
        }
        self.sampled = max_work;
        let deadline = self.deadline(0.5);
        let placed = placements::classes(rules, deadline.part(0.3));
        let moves = logged_moves(rules, deadline.part(0.3))?;
        let capacity = MAX_SIGHTINGS.min(self.solver.memory.0 as usize / 8 / size_of::<Sighting>());
        let work = AtomicUsize::new(0);
        let mut sightings = Vec::new();
        let mut games = 0;
        let mut likely_before = placed;
        self.bounds = known.at_least(Size::new(placed, 0.0));
        loop {
            self.solver.progress.step(0)?;
            let more = games..FIRST_GAMES.max(2 * games);
            games = more.end;
            let play = |game| play(rules, game, &work, deadline);
            let played: Vec<_> = more.into_par_iter().map(play).collect::<Result<_>>()?;
            sightings.extend(played.into_iter().flatten());
            if deadline.has_passed() {
                return Ok(());
            }
            sightings.par_sort_unstable();
            let [likely, least] = classes(&sightings, games).map(|sampled| sampled.max(placed));
            // Positions that come up in games may have more moves than most.
            let floor = Size::new(least, least * moves / 4.0);
            self.bounds = known.likely_at_least(Size::new(likely, likely * moves)).at_least(floor);
            let is_steady = least > 0.7 * likely && likely < 1.03 * likely_before;
            let is_spent = work.load(Relaxed) > max_work || 2 * sightings.len() > capacity;
            if will_do(self.bounds) || is_steady || is_spent {
                return Ok(());
            }
            likely_before = likely;
        }
    }
}

/// A class that came up in a game.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    pieces: u32,
    stage: u32,
    class: u64,
}

/// Plays the random game with this number, and shows `see` each position with its ply.
/// Gives the work that it took. It ends early at the deadline.
fn random_game(
    rules: &Rules,
    game: usize,
    deadline: Deadline,
    mut see: impl FnMut(&mut dyn Walk, u32),
) -> Result<usize> {
    if deadline.has_passed() {
        return Ok(0);
    }
    let mut pace = Pace::default();
    let mut random = Random::seed_from_u64(game as u64);
    let mut walk = rules.start().walk();
    let mut moves = walk.expand()?.moves();
    let mut ply = 1;
    let mut retries = 0;
    let mut work = moves;
    see(walk.as_mut(), 0);
    while moves > 0 && ply < MAX_GAME_PLIES && retries <= RETRIES {
        if pace.step().is_some() && deadline.has_passed() {
            break;
        }
        walk.enter(random.random_range(0..moves));
        let replies = walk.expand()?.moves();
        work += replies + SIGHTING_WORK;
        see(walk.as_mut(), ply);
        if replies > 0 {
            // A walk keeps the moves of every ply.
            if walk.bytes() > MAX_WALK_BYTES {
                walk = walk.position().walk();
                work += walk.expand()?.moves();
            }
            moves = replies;
            ply += 1;
            retries = 0;
        } else {
            walk.leave();
            retries += 1;
        }
    }
    Ok(work)
}

/// The distinct sightings of one game.
fn play(
    rules: &Rules,
    game: usize,
    work: &AtomicUsize,
    deadline: Deadline,
) -> Result<Vec<Sighting>> {
    let mut sightings = Vec::new();
    let spent = random_game(rules, game, deadline, |walk, ply| {
        let class = hash(walk.class_key().unwrap_or_else(|| walk.fingerprint()));
        let pieces = walk.pieces().min(MAX_PIECES);
        sightings.push(Sighting { pieces, stage: ply.max(8).ilog2(), class });
    })?;
    work.fetch_add(spent, Relaxed);
    sightings.sort_unstable();
    sightings.dedup();
    Ok(sightings)
}

/// The likely and the least number of classes, from the sorted sightings of some games.
fn classes(sightings: &[Sighting], games: usize) -> [f64; 2] {
    // Piece counts part the classes, but a class may come up at several stages.
    let of_tier = |tier: &[Sighting]| {
        let stages = tier.chunk_by(|a, b| a.stage == b.stage).map(|stage| chao(stage, games));
        stages.fold([0.0, 0.0], |a, b| [f64::max(a[0], b[0]), f64::max(a[1], b[1])])
    };
    let tiers = sightings.chunk_by(|a, b| a.pieces == b.pieces).map(of_tier);
    tiers.fold([0.0, 0.0], |a, b| [a[0] + b[0], a[1] + b[1]])
}

/// Chao's estimate, and the same as if repeats had been very much rarer than usual.
fn chao(sightings: &[Sighting], games: usize) -> [f64; 2] {
    let mut seen = 0.0;
    let mut once = 0.0;
    let mut twice = 0.0;
    for same in sightings.chunk_by(|a, b| a == b) {
        seen += 1.0;
        once += f64::from(same.len() == 1);
        twice += f64::from(same.len() == 2);
    }
    // Two games that meet may stay together, so repeats come in clumps of up to this size.
    let clump = f64::max(once / games as f64, 1.0);
    let most_twice = twice + 3.0 * f64::sqrt(twice * clump) + 5.0 * clump;
    [twice + 1.0, most_twice].map(|twice| seen + once * (once - 1.0) / (2.0 * twice))
}

/// How many moves a class has logged, on average, in the second halves of a few games.
fn logged_moves(rules: &Rules, deadline: Deadline) -> Result<f64> {
    let survey = |game| -> Result<Vec<usize>> {
        let mut keys = Vec::new();
        random_game(rules, game, deadline.part(0.5), |walk, _| keys.extend(walk.class_key()))?;
        let late = keys[keys.len() / 2..].iter().take_while(|_| !deadline.has_passed());
        Ok(late.filter_map(|&key| logged_moves_of(rules.batch(), key)).collect())
    };
    let games = (0..SURVEYED_GAMES).into_par_iter().map(survey);
    let counts = games.collect::<Result<Vec<_>>>()?.concat();
    Ok(counts.iter().sum::<usize>() as f64 / counts.len().max(1) as f64)
}

/// `None` if a child has no key.
fn logged_moves_of(batch: &dyn Batch, key: Key) -> Option<usize> {
    let mut expansion = Expansion::default();
    batch.expand(&[key], &mut expansion).ok()?;
    let endings = Vec::from_iter(expansion.children.iter().map(|&child| batch.ending(child)));
    if endings.contains(&Some(Outcome::Won(batch.side(key)))) {
        return Some(0);
    }
    Some(endings.iter().filter(|ending| !matches!(ending, Some(Outcome::Won(_)))).count())
}
