//! Puzzles from a table.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};

use kalmar_bitboards::internal::{Expansion, Key};
use kalmar_bitboards::{Position, Side};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::{Composer, Puzzle};
use crate::players::Random;
use crate::table::{Classes, RankedMove, Table, Tally, Value, Verdict};
use crate::{Error, Result};

/// A table with more won positions of the right depths than this is sampled, not scanned.
const MAX_READ: u64 = 1 << 19;
const SAMPLE: usize = 1 << 16;
/// How many positions all the samples may have.
const MAX_SAMPLED: usize = 1 << 21;
const CHUNK: usize = 512;
/// The fewest candidates that are sought for each puzzle.
const MIN_CHOICE: usize = 8;
/// About how much memory a position of a sample takes on its way, and a puzzle that may be chosen.
const SAMPLED_BYTES: usize = 256;
const CANDIDATE_BYTES: usize = 2048;
/// The memory that is used even under a smaller budget.
const MIN_BYTES: usize = 1 << 20;

/// Several times as many puzzles as are wanted, if the table has them, in a random order.
pub(super) fn candidates(composer: &Composer, table: &Table) -> Result<Vec<Puzzle>> {
    let Composer { setup, count, depths } = composer;
    let progress = setup.progress;
    let census = table.census().filter(|_| table.summary().has_depths).ok_or_else(|| {
        Error::Input("puzzles need a table solved without --values-only or --no-census".to_owned())
    })?;
    let tallies = Vec::from_iter(census.tallies().filter(|it| is_sought(it.verdict, depths)));
    let sought: u64 = tallies.iter().map(|tally| tally.positions).sum();
    let total = table.summary().positions.map_or(0, |counts| counts.total);
    let reads_all = sought <= MAX_READ || sought < total / 1000;
    // The positions and the puzzles each have a quarter of the budget.
    let bytes = (setup.budget().0 as usize / 4).max(MIN_BYTES);
    let max_keys = (bytes / size_of::<Key>()).min(MAX_READ as usize);
    let sample = (bytes / SAMPLED_BYTES).min(SAMPLE);
    let mut enough = (100 + 10 * count).min((bytes / CANDIDATE_BYTES).max(2 * count));
    let mut random = Random::seed_from_u64(setup.seed);
    let mut found = Vec::new();
    for _ in 0..if reads_all { 1 } else { MAX_SAMPLED / sample } {
        let mut keys = match reads_all {
            true => scan(composer, table, &tallies, max_keys, &mut random)?,
            false => sought_keys(&table.sample(sample, random.random())?, depths),
        };
        keys.shuffle(&mut random);
        progress.begin("looking for puzzles", None);
        for keys in keys.chunks(CHUNK) {
            let at = |&key: &Key| puzzle(table, &table.rules().unpack(key), depths).transpose();
            found.extend(keys.par_iter().filter_map(at).collect::<Result<Vec<_>>>()?);
            progress.step(keys.len() as u64)?;
            if found.len() >= enough {
                return Ok(found);
            }
        }
        // Where puzzles are rare, a wide choice is not worth the wait.
        enough = (enough / 2).max(MIN_CHOICE * count).min(enough);
    }
    Ok(found)
}

/// A reservoir sample of the sought positions, from the piece counts that `tallies` have.
fn scan(
    composer: &Composer,
    table: &Table,
    tallies: &[Tally],
    size: usize,
    random: &mut Random,
) -> Result<Vec<Key>> {
    let pieces = || tallies.iter().map(|tally| tally.pieces);
    let Some((min, max)) = pieces().min().zip(pieces().max()) else { return Ok(Vec::new()) };
    let mut reservoir = Vec::with_capacity(size);
    let mut read = 0;
    let phase = ("reading positions", composer.setup.progress);
    let select = |classes: &Classes| Ok(sought_keys(classes, &composer.depths));
    table.scan(min..=max, phase, select, |keys| {
        for key in keys {
            read += 1;
            if reservoir.len() < size {
                reservoir.push(key);
            } else if let Some(kept) = reservoir.get_mut(random.random_range(0..read)) {
                *kept = key;
            }
        }
        Ok(if read as u64 > MAX_READ { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(reservoir)
}

fn sought_keys(classes: &Classes, depths: &RangeInclusive<u32>) -> Vec<Key> {
    let all = classes.keys.iter().zip(&classes.verdicts);
    all.filter(|(_, it)| is_sought(**it, depths)).map(|(key, _)| *key).collect()
}

fn is_sought(verdict: Verdict, depths: &RangeInclusive<u32>) -> bool {
    verdict.value == Value::Win && verdict.depth.is_some_and(|it| it > 0 && depths.contains(&it))
}

/// The position as a puzzle, if it is one.
pub(super) fn puzzle(
    table: &Table,
    position: &Position,
    depths: &RangeInclusive<u32>,
) -> Result<Option<Puzzle>> {
    let is_won = table.probe(position)?.is_some_and(|verdict| is_sought(verdict, depths));
    if !is_won || position.move_count()? == 1 {
        return Ok(None);
    }
    // Depth first through the longest defences, for one that leaves the winner no second way.
    let winner = position.side();
    let mut line: Vec<String> = Vec::new();
    let mut untried = vec![continuations(table, position, winner)?];
    let mut seen = HashSet::new();
    while let Some(moves) = untried.last_mut() {
        let Some(next) = moves.pop() else {
            untried.pop();
            line.pop();
            continue;
        };
        if next.to.outcome().is_some() {
            line.push(next.name);
            return Ok(Some(Puzzle::new(position, line, true)));
        }
        if seen.insert(next.to.class_key()) {
            untried.push(continuations(table, &next.to, winner)?);
            line.push(next.name);
        }
    }
    Ok(None)
}

/// The winner's winning move if there is just one, or the loser's longest defences, first one last.
fn continuations(table: &Table, position: &Position, winner: Side) -> Result<Vec<RankedMove>> {
    if position.side() == winner && has_second_win(table, position)? {
        return Ok(Vec::new());
    }
    let mut moves = table.moves(position)?;
    let best = moves.first().map(|first| first.verdict);
    moves.retain(|ranked| Some(ranked.verdict) == best);
    moves.reverse();
    Ok(moves)
}

/// Whether two moves win. That is so in most won positions, and shows without naming any move.
fn has_second_win(table: &Table, position: &Position) -> Result<bool> {
    let mut expansion = Expansion::default();
    table.rules().batch().expand(position.key().as_slice(), &mut expansion)?;
    let mut wins = 0;
    for (&child, &side) in expansion.children.iter().zip(&expansion.child_sides) {
        let verdict = table.get(child)?.map(|it| it.before_move(side == position.side()));
        wins += usize::from(verdict.is_some_and(|it| it.value == Value::Win));
        if wins == 2 {
            return Ok(true);
        }
    }
    Ok(false)
}
