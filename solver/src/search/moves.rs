//! From a position's score to its best moves, and a guess where there is no score.

use std::collections::HashSet;

use kalmar_bitboards::internal::Candidate;
use kalmar_bitboards::{Move, Position, Score};

use super::bounds::{Bounds, Target};
use super::limits::{Limits, Stop};
use super::prover::Prover;
use crate::Result;

/// Adds to `line` the first-ranked moves from a position with this score.
pub(super) fn follow(
    prover: &mut Prover,
    mut position: Position,
    mut score: Score,
    line: &mut Vec<Move>,
    limits: &Limits,
) -> Result<(), Stop> {
    let mut seen = HashSet::new();
    while seen.insert(position.to_string()) {
        let mut moves = by_name(&position);
        // If no other move keeps the score, the last one must.
        let Some(mut best) = moves.pop() else { break };
        for legal in moves {
            if keeps_score(prover, &position, score, &legal, limits)? {
                best = legal;
                break;
            }
        }
        score = after_best_move(score, best.to.side() == position.side());
        position = best.to.clone();
        line.push(best);
    }
    Ok(())
}

/// All the moves that keep a position's score.
pub(super) fn best(
    prover: &mut Prover,
    position: &Position,
    score: Score,
    limits: &Limits,
) -> Result<Vec<Move>, Stop> {
    let mut best = Vec::new();
    for legal in by_name(position) {
        if keeps_score(prover, position, score, &legal, limits)? {
            best.push(legal);
        }
    }
    Ok(best)
}

/// The move that looks best by what has been proved: the surest win, or else the one that is not
/// known to lose and is known to hold out longest, or else the game's own favourite.
pub(super) fn guess(prover: &Prover, position: &Position) -> Result<Option<Move>> {
    let mut walk = position.walk();
    let mut advised = Vec::new();
    walk.survey(Target::survive(2).0, false, &mut advised);
    let promise_of = |candidate: &Candidate| {
        walk.enter(candidate.played as usize);
        let fingerprint = walk.fingerprint();
        walk.leave();
        (fingerprint, candidate.promise)
    };
    let promises: ahash::AHashMap<u128, u16> = advised.iter().map(promise_of).collect();
    let mut best = None;
    for legal in by_name(position).into_iter().rev() {
        let mut after = legal.to.walk();
        let mut known = Bounds::at_first_sight(&legal.to).and(prover.known(after.as_mut())?);
        if legal.to.outcome().is_none()
            && after.survey(Score::win(1), false, &mut Vec::new()) >= Score::win(1)
        {
            known = Bounds::exactly(Score::win(1));
        }
        let Bounds { lower, upper } = known.before_move(legal.to.side() == position.side());
        let promise = promises.get(&after.fingerprint()).copied();
        let rank = (upper.min(Score::DRAW), lower, promise);
        if best.as_ref().is_none_or(|(best, _)| rank >= *best) {
            best = Some((rank, legal));
        }
    }
    Ok(best.map(|(_, legal)| legal))
}

fn by_name(position: &Position) -> Vec<Move> {
    let mut moves = position.moves();
    moves.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    moves
}

/// The score of the position that a best move leads to.
fn after_best_move(score: Score, moves_again: bool) -> Score {
    let sooner = Score(score.0 + score.0.signum());
    if moves_again { sooner } else { -sooner }
}

/// Whether a move of a position with this score is a best one.
fn keeps_score(
    prover: &mut Prover,
    position: &Position,
    score: Score,
    legal: &Move,
    limits: &Limits,
) -> Result<bool, Stop> {
    let moves_again = legal.to.side() == position.side();
    let best = after_best_move(score, moves_again);
    // No move does better, so one question tells.
    let (possible, threshold) = match moves_again {
        true => (Bounds { upper: best, ..Bounds::ANY }, best),
        false => (Bounds { lower: best, ..Bounds::ANY }, Score(best.0 + 1)),
    };
    let mut known = possible.and(Bounds::at_first_sight(&legal.to));
    let is_excluded = |known: Bounds| best < known.lower || best > known.upper;
    let question = (best != Score::DRAW).then_some(Target(threshold));
    prover.narrow(&legal.to, &mut known, question, is_excluded, limits)?;
    Ok(!is_excluded(known))
}
