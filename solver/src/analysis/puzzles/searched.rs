//! Puzzles from the end of a game, proved by a short search.
//!
//! The search is limited by the moves that it generates and not by time, so that a seed always
//! gives the same puzzles.

use std::ops::RangeInclusive;

use kalmar_bitboards::{Move, Outcome, Position, Side};

use super::Puzzle;
use crate::Result;
use crate::players::WinSearch;
use crate::util::progress::Progress;

/// About how many moves may be generated for one position's solution, and again for the proof that
/// no other move wins at all.
const MAX_MOVES: usize = 1_500_000;
const MAX_DEPTH: u32 = 64;
/// How deep the search goes for a refutation of another move.
const REFUTATION_DEPTH: u32 = 5;

/// The puzzles among the winner's last turns.
pub(super) fn puzzles(
    positions: &[Position],
    winner: Side,
    depths: &RangeInclusive<u32>,
    progress: &dyn Progress,
) -> Result<Vec<Puzzle>> {
    let max_depth = MAX_DEPTH.min(*depths.end());
    let last = positions.iter().rev().take(max_depth as usize + 4);
    let mut found = Vec::new();
    for position in last.filter(|it| it.side() == winner) {
        let moves = position.move_count()?;
        if moves < 2 {
            continue;
        }
        let nodes = MAX_MOVES / moves.max(16);
        let search = || WinSearch::new(progress).with_advice().max_nodes(nodes);
        let solution = solution(&mut search(), position, *depths.start()..=max_depth);
        progress.step(0)?;
        // The search has run out of nodes, and earlier positions would need more still.
        let Ok(solution) = solution else { break };
        if let Some(line) = solution {
            let sole_win = has_no_other_win(&mut search(), position, &line).unwrap_or(false);
            progress.step(0)?;
            let names = line.into_iter().map(|it| it.name).collect();
            found.push(Puzzle::new(position, names, sole_win));
        }
    }
    Ok(found)
}

/// The mover's quickest win, if its depth is one of these and at no turn a second move wins as soon.
fn solution(
    search: &mut WinSearch,
    start: &Position,
    depths: RangeInclusive<u32>,
) -> Result<Option<Vec<Move>>> {
    let winner = start.side();
    let mut wins =
        |position: &Position, plies| search.wins(position.walk().as_mut(), winner, plies);
    let mut depth = 1;
    while depth <= *depths.end() && !wins(start, depth)? {
        depth += 1;
    }
    if !depths.contains(&depth) {
        return Ok(None);
    }
    let mut line: Vec<Move> = Vec::new();
    for left in (0..depth).rev() {
        let position = line.last().map_or(start, |last| &last.to);
        let is_winners_turn = position.side() == winner;
        let mut best = Vec::new();
        for legal in position.try_moves()? {
            if is_winners_turn && wins(&legal.to, left)? {
                best.push(legal);
            } else if !is_winners_turn && (left == 0 || !wins(&legal.to, left - 1)?) {
                best.push(legal);
                break;
            }
        }
        let Ok([only]) = <[Move; 1]>::try_from(best) else { return Ok(None) };
        line.push(only);
    }
    Ok(Some(line))
}

/// Whether every move by which the winner could leave the line is shown not to win.
fn has_no_other_win(search: &mut WinSearch, start: &Position, line: &[Move]) -> Result<bool> {
    let winner = start.side();
    let positions = [start].into_iter().chain(line.iter().map(|played| &played.to));
    let turns = Vec::from_iter(positions.zip(line).filter(|(it, _)| it.side() == winner));
    for (position, played) in turns.into_iter().rev() {
        for other in position.try_moves()?.into_iter().filter(|it| it.name != played.name) {
            if !never_wins(search, &other.to, winner)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Whether `side` is shown to have no win: by a quick loss, or by a search to the very end.
fn never_wins(search: &mut WinSearch, position: &Position, side: Side) -> Result<bool> {
    if let Some(outcome) = position.outcome() {
        return Ok(outcome != Outcome::Won(side));
    }
    let mut walk = position.walk();
    for plies in 1..=REFUTATION_DEPTH {
        if search.wins(walk.as_mut(), !side, plies)? {
            return Ok(true);
        }
    }
    match walk.plies_left() {
        Some(plies @ ..=MAX_DEPTH) => Ok(!search.wins(walk.as_mut(), side, plies)?),
        _ => Ok(false),
    }
}
