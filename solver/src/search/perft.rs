//! Counting move sequences, the usual check of a game's rules against another program's.

use kalmar_bitboards::Position;
use rayon::prelude::*;

use crate::util::memory::{Bytes, available_memory, check_room_for_moves};
use crate::util::progress::Progress;
use crate::{Error, Result};

const MAX_PLIES: u32 = 1_000_000;
/// How many positions a thread expands between two reports.
const REPORT: u64 = 1 << 14;
/// The most positions that are held to be shared among the threads.
const MAX_LEVEL_WIDTH: usize = 1 << 16;

/// How many sequences of moves there are of each length from 0 to `plies`. A finished game is not
/// extended. Each position is visited by the plain rules, so no count can outgrow its 64 bits.
///
/// ```
/// let start = kalmar::game("tic-tac-toe")?.start();
/// assert_eq!(kalmar::perft(&start, 3, &())?, [1, 9, 72, 504]);
/// # Ok::<(), kalmar::Error>(())
/// ```
///
/// # Errors
/// If `plies` is over a million, the lines of play do not fit in memory, the rules go past a
/// limit, or the count is cancelled.
pub fn perft(position: &Position, plies: u32, progress: &dyn Progress) -> Result<Vec<u64>> {
    perft_within(position, plies, available_memory(), progress)
}

/// [`perft`] in a budget.
pub(crate) fn perft_within(
    position: &Position,
    plies: u32,
    memory: Bytes,
    progress: &dyn Progress,
) -> Result<Vec<u64>> {
    if plies > MAX_PLIES {
        return Err(Error::Input(format!("at most {MAX_PLIES} plies can be counted, not {plies}")));
    }
    check_room_for_moves(position, memory)?;
    progress.begin("Counting", None);
    let lengths = plies as usize + 1;
    // The first plies are taken breadth first, until there is enough work to share out.
    let mut counts = vec![1];
    let mut level = vec![position.clone()];
    while counts.len() + 1 < lengths
        && (1..64 * rayon::current_num_threads()).contains(&level.len())
    {
        // A wide game's next level might not fit in memory.
        let width: usize = level.iter().map(Position::move_count).sum::<Result<_, _>>()?;
        if width > MAX_LEVEL_WIDTH {
            break;
        }
        level = level.iter().map(children).collect::<Result<Vec<_>>>()?.concat();
        counts.push(level.len() as u64);
    }
    let rest = lengths - counts.len();
    let below = level.par_iter().map(|position| count_below(position, rest, memory, progress));
    counts.extend(below.try_reduce(Vec::new, |a, b| Ok(add(a, b)))?);
    counts.resize(lengths, 0);
    Ok(counts)
}

/// The positions that the moves lead to, without the cost of naming them.
fn children(position: &Position) -> Result<Vec<Position>> {
    let mut walk = position.walk();
    let moves = walk.expand()?.moves();
    let child = |played| {
        walk.enter(played);
        let child = walk.position();
        walk.leave();
        child
    };
    Ok((0..moves).map(child).collect())
}

/// The counts for lengths 1 to `plies`, as far as play goes.
fn count_below(
    position: &Position,
    plies: usize,
    memory: Bytes,
    progress: &dyn Progress,
) -> Result<Vec<u64>> {
    // A list that grows is held three times over for a moment, and the program needs room too.
    let room = memory.0 as usize / 8 / rayon::current_num_threads();
    let mut walk = position.walk();
    let mut counts = Vec::new();
    let mut expanded = 0u64;
    // For each position of the walk, the moves that are still to be followed.
    let mut untried: Vec<std::ops::Range<usize>> = Vec::new();
    while untried.len() < plies {
        let ply = untried.len();
        let is_last = ply + 1 == plies;
        let moves = if is_last { walk.count_moves()? } else { walk.expand()?.moves() };
        if counts.len() == ply {
            if walk.bytes() + size_of_val(&untried[..]) > room {
                return Err(Error::TooLarge(format!(
                    "a line of play of over {ply} plies does not fit in {memory} of memory; count \
                     fewer plies"
                )));
            }
            counts.push(0);
        }
        counts[ply] += moves as u64;
        untried.push(0..if is_last { 0 } else { moves });
        expanded += 1;
        if expanded.is_multiple_of(REPORT) {
            progress.step(REPORT)?;
        }
        while untried.pop_if(|moves| moves.start == moves.end).is_some() {
            walk.leave();
        }
        let Some(played) = untried.last_mut().and_then(Iterator::next) else { break };
        walk.enter(played);
    }
    progress.step(expanded % REPORT)?;
    Ok(counts)
}

fn add(mut sums: Vec<u64>, counts: Vec<u64>) -> Vec<u64> {
    sums.resize(sums.len().max(counts.len()), 0);
    sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    sums
}
