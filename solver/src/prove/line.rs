//! From a position's score to its best moves, and a guess where there is no score.

use std::collections::HashSet;
use std::time::Duration;

use kalmar_bitboards::{Move, Position, Score};
use rustc_hash::FxHashMap;

use super::portfolio::Portfolio;
use crate::Result;
use crate::search::{Bounds, Limits, Stop, Target};
use crate::table::Value;
use crate::util::deadline::Deadline;

/// Adds to `line` the first-ranked moves from a position with this score.
pub(super) fn follow(
    portfolio: &mut Portfolio,
    mut position: Position,
    mut score: Score,
    line: &mut Vec<Move>,
    limits: &Limits,
) -> Result<(), Stop> {
    let mut seen = HashSet::new();
    while seen.insert(position.to_string()) {
        let mut moves = by_name(&position)?;
        // If no other move keeps the score, the last one must.
        let Some(mut best) = moves.pop() else { break };
        for legal in moves {
            if keeps_score(portfolio, &position, score, &legal, limits)? {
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
    portfolio: &mut Portfolio,
    position: &Position,
    score: Score,
    limits: &Limits,
) -> Result<Vec<Move>, Stop> {
    let mut best = Vec::new();
    for legal in by_name(position)? {
        if keeps_score(portfolio, position, score, &legal, limits)? {
            best.push(legal);
        }
    }
    Ok(best)
}

/// The move that looks best by what has been proved: the prover's, the surest win, or else the one
/// that is not known to lose and is known to hold out longest, or else the game's own favourite.
/// `moves` are the position's.
pub(super) fn guess(
    portfolio: &Portfolio,
    position: &Position,
    moves: Vec<Move>,
) -> Result<Option<Move>> {
    /// The time is up already, and in a wide game a look at every reply would take seconds.
    const GRACE: Duration = Duration::from_millis(10);
    /// What was proved is looked up for this many moves, however late it is.
    const RANKED_ANYWAY: usize = 4096;
    if let Some(child) = portfolio.proved_best(position) {
        return Ok(moves.into_iter().find(|legal| legal.to.to_string() == child));
    }
    let mut walk = position.walk();
    let mut advised = Vec::new();
    walk.survey(Target::survive(2).0, true, &mut advised)?;
    let ordering =
        FxHashMap::from_iter(advised.iter().map(|it| (it.fingerprint, it.ordering_score)));
    let grace = Deadline::after(GRACE);
    let mut ranks = Vec::new();
    for played in 0..walk.expand()?.moves() {
        let is_late = grace.has_passed();
        if is_late && played >= RANKED_ANYWAY {
            break;
        }
        walk.enter(played);
        let mut known = portfolio.remembered(walk.as_mut())?;
        if !is_late {
            known = known.and(after_one_ply(&walk.position())?);
        }
        let Bounds { lower, upper } = known.before_move(walk.side() == position.side());
        let ordering_score: Option<u16> = ordering.get(&walk.fingerprint()).copied();
        ranks.push((upper.min(Score::DRAW), lower, ordering_score));
        walk.leave();
    }
    let ranked = moves.into_iter().zip(ranks);
    let best = ranked.max_by(|a, b| a.1.cmp(&b.1).then_with(|| b.0.name.cmp(&a.0.name)));
    Ok(best.map(|(legal, _)| legal))
}

/// [`Bounds::without_search`], or a win if one move makes it.
fn after_one_ply(position: &Position) -> Result<Bounds> {
    let wins = position.outcome().is_none()
        && position.walk().survey(Score::win(1), false, &mut Vec::new())? >= Score::win(1);
    Ok(if wins { Bounds::exactly(Score::win(1)) } else { Bounds::without_search(position) })
}

pub(super) fn by_name(position: &Position) -> Result<Vec<Move>> {
    let mut moves = position.try_moves()?;
    moves.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(moves)
}

/// The score of the position that a best move leads to.
fn after_best_move(score: Score, moves_again: bool) -> Score {
    let sooner = Score(score.0 + score.0.signum());
    if moves_again { sooner } else { -sooner }
}

/// Whether a move of a position with this score is a best one.
fn keeps_score(
    portfolio: &mut Portfolio,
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
    let mut known = possible.and(Bounds::without_search(&legal.to));
    let is_excluded = |known: Bounds| best < known.lower || best > known.upper;
    if best == Score::DRAW {
        return Ok(portfolio.value_from(&legal.to, &mut known, limits)? == Value::Draw);
    }
    portfolio.narrow(&legal.to, &mut known, Some(Target(threshold)), is_excluded, limits)?;
    Ok(!is_excluded(known))
}
