//! Puzzles from the end of a game, proved by a short search.
//!
//! The search is limited by the moves that it generates and not by time, so that a seed always
//! gives the same puzzles.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use kalmar_bitboards::internal::Walk;
use kalmar_bitboards::{Move, Outcome, Position, Score, Side};

use super::Puzzle;
use crate::Result;
use crate::analysis::arena::Played;
use crate::util::progress::Progress;

/// About how many moves may be generated for one position's solution, and again for the proof that
/// no other move wins at all.
const MOVES: usize = 1_500_000;
/// No search is tried that is deeper than this.
const DEEPEST: u32 = 64;
/// A move is shown not to win if it loses within so many plies.
const REFUTATION: u32 = 5;

/// The puzzles among the winner's last turns.
pub(super) fn puzzles(
    game: &Played,
    depths: &RangeInclusive<u32>,
    progress: &dyn Progress,
) -> Result<Vec<Puzzle>> {
    let Some(Outcome::Won(winner)) = game.outcome else { return Ok(Vec::new()) };
    let deepest = DEEPEST.min(*depths.end());
    let turns = game.positions.iter().zip(&game.widths).rev().take(deepest as usize + 4);
    let mut found = Vec::new();
    for (position, &moves) in turns.filter(|(it, moves)| it.side() == winner && **moves > 1) {
        let search = || WinSearch { visits_left: MOVES / moves.max(16), progress };
        let solution = search().solution(position, *depths.start()..=deepest);
        progress.step(0)?;
        // Earlier positions would take longer still.
        let Some(line) = solution else { break };
        if !line.is_empty() {
            let sole_win = search().has_no_other_win(position, &line) == Some(true);
            progress.step(0)?;
            found.push(Puzzle::new(
                position,
                line.into_iter().map(|it| it.name).collect(),
                sole_win,
            ));
        }
    }
    Ok(found)
}

/// A search whose every answer is `None` once its visits have run out, or it is cancelled.
struct WinSearch<'a> {
    visits_left: usize,
    progress: &'a dyn Progress,
}

impl WinSearch<'_> {
    /// The mover's quickest win. It is empty if its depth is not one of these, or if at some turn
    /// a second move wins as soon.
    fn solution(&mut self, start: &Position, depths: RangeInclusive<u32>) -> Option<Vec<Move>> {
        let winner = start.side();
        let mut depth = 1;
        while depth <= *depths.end() && !self.wins(start, winner, depth)? {
            depth += 1;
        }
        let mut line: Vec<Move> = Vec::new();
        for left in (0..depth).rev().filter(|_| depths.contains(&depth)) {
            let position = line.last().map_or(start, |last| &last.to);
            let is_winners_turn = position.side() == winner;
            let mut best = Vec::new();
            for legal in position.moves() {
                if is_winners_turn && self.wins(&legal.to, winner, left)? {
                    best.push(legal);
                } else if !is_winners_turn
                    && (left == 0 || !self.wins(&legal.to, winner, left - 1)?)
                {
                    best.push(legal);
                    break;
                }
            }
            let Ok([only]) = <[Move; 1]>::try_from(best) else { return Some(Vec::new()) };
            line.push(only);
        }
        Some(line)
    }

    /// Whether every move by which the winner could leave the line is shown not to win.
    fn has_no_other_win(&mut self, start: &Position, line: &[Move]) -> Option<bool> {
        let winner = start.side();
        let positions = [start].into_iter().chain(line.iter().map(|played| &played.to));
        let turns = Vec::from_iter(positions.zip(line).filter(|(it, _)| it.side() == winner));
        for (position, played) in turns.into_iter().rev() {
            for other in position.moves().into_iter().filter(|it| it.name != played.name) {
                if !self.never_wins(&other.to, winner)? {
                    return Some(false);
                }
            }
        }
        Some(true)
    }

    /// Whether `side` is shown to have no win: by a quick loss, or by a search to the very end.
    fn never_wins(&mut self, position: &Position, side: Side) -> Option<bool> {
        if let Some(outcome) = position.outcome() {
            return Some(outcome != Outcome::Won(side));
        }
        for plies in 1..=REFUTATION {
            if self.wins(position, !side, plies)? {
                return Some(true);
            }
        }
        match position.walk().plies_left() {
            Some(plies @ ..=DEEPEST) => Some(!self.wins(position, side, plies)?),
            _ => Some(false),
        }
    }

    /// Whether `side` can force a win within so many plies.
    fn wins(&mut self, position: &Position, side: Side, plies: u32) -> Option<bool> {
        self.search(position.walk().as_mut(), side, plies)
    }

    fn search(&mut self, walk: &mut dyn Walk, side: Side, plies: u32) -> Option<bool> {
        self.visits_left = self.visits_left.checked_sub(1)?;
        if self.visits_left.is_multiple_of(64) && self.progress.cancelled() {
            return None;
        }
        // The mover needs one move that reaches its target: a win in time, or a loss that is not.
        let attacks = walk.side() == side;
        let target = if attacks { Score::win(plies) } else { Score::loss(plies + 1) };
        let mut open = Vec::new();
        if walk.survey(target, false, &mut open) >= target {
            return Some(attacks);
        }
        open.sort_by_key(|candidate| Reverse(candidate.promise));
        for candidate in open {
            walk.enter(candidate.played as usize);
            let wins = self.search(walk, side, plies - 1)?;
            walk.leave();
            if wins == attacks {
                return Some(attacks);
            }
        }
        Some(!attacks)
    }
}
