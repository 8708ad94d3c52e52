//! All that a search needs of one position, in one call.

use std::hash::{Hash, Hasher};

use super::walk::GameWalk;
use crate::{Game, LimitError, Score};

/// A move that a [`Walk::survey`](super::Walk::survey) could not settle.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The fingerprint of the position that it leads to, if that was asked for.
    pub fingerprint: u128,
    /// Its number, for [`Walk::enter`](super::Walk::enter).
    pub played: u32,
    /// The game's [`Advice::ordering_score`](crate::Advice::ordering_score), or 0.
    pub ordering_score: u16,
    /// Without advice, a hash of what the move changes, which like moves of other positions share.
    pub move_hash: u16,
    /// Whether its player moves again.
    pub moves_again: bool,
    /// The search's own: its place in the order of trial.
    pub rank: i32,
}

impl<G: Game> GameWalk<G> {
    pub(super) fn survey_moves(
        &mut self,
        target: Score,
        fingerprints: bool,
        out: &mut Vec<Candidate>,
    ) -> Result<Score, LimitError> {
        let (position, first) = (self.current.position, out.len());
        self.children.truncate(self.current.first_child);
        if let Some(outcome) = self.member.ending(&position) {
            return Ok(Score::of_ending(outcome, self.member.game.side(&position)));
        }
        let score = match self.by_advice(target, out) {
            Some(score) => score,
            None => self.by_rules(target, out)?,
        };
        if score >= target {
            out.truncate(first);
        } else if fingerprints {
            for candidate in &mut out[first..] {
                let child = self.children[self.current.first_child + candidate.played as usize].1;
                candidate.fingerprint = self.fingerprint_of(&child);
            }
        }
        Ok(score)
    }

    /// The survey of an unfinished position, if the game has advice on it.
    #[inline]
    fn by_advice(&mut self, target: Score, out: &mut Vec<Candidate>) -> Option<Score> {
        let GameWalk { member, current, children, .. } = self;
        if member.misere {
            return None;
        }
        let (side, mut best) = (member.game.side(&current.position), None);
        member.game.advise(&current.position, |played, child, advice| {
            let at_least = advice.at_least.max(Score::loss(1));
            let at_most = advice.at_most.min(Score::win(1));
            let settled = if at_least >= target {
                at_least
            } else if at_most < target {
                at_most
            } else {
                let moves_again = member.game.side(&child) == side;
                let number = children.len() - current.first_child;
                out.push(Candidate {
                    ordering_score: advice.ordering_score,
                    ..candidate(number, moves_again)
                });
                children.push((played, child));
                Score::loss(0)
            };
            best = best.max(Some(settled));
        });
        best
    }

    /// The survey of a position that is unfinished unless it is blocked, by the plain rules.
    fn by_rules(&mut self, target: Score, out: &mut Vec<Candidate>) -> Result<Score, LimitError> {
        let GameWalk { member, current, children, .. } = self;
        let side = member.game.side(&current.position);
        if let Some(outcome) = member.expand(&current.position, children)? {
            return Ok(Score::of_ending(outcome, side));
        }
        if target > Score::win(1) || target <= Score::loss(1) {
            return Ok(if target > Score::DRAW { Score::win(1) } else { Score::loss(1) });
        }
        // The soonest that a move can end the game, if the outcome of its position does not say so.
        let soonest = if G::CAN_BLOCK { 1 } else { 2 };
        let (mut best, before) = (Score::loss(0), LinearHasher::of(&current.position));
        for (number, (_, child)) in children[current.first_child..].iter().enumerate() {
            if let Some(outcome) = member.ending(child) {
                best = best.max(Score::of_ending(outcome, side).before_move(true));
            } else if target <= Score::loss(soonest) {
                best = Score::loss(soonest);
            } else if target > Score::win(soonest) {
                best = best.max(Score::win(soonest));
            } else {
                let move_hash =
                    (LinearHasher::of(child).wrapping_sub(before).wrapping_mul(ODD) >> 48) as u16;
                out.push(Candidate {
                    move_hash,
                    ..candidate(number, member.game.side(child) == side)
                });
            }
            if best >= target {
                break;
            }
        }
        Ok(best)
    }
}

#[inline]
fn candidate(played: usize, moves_again: bool) -> Candidate {
    Candidate {
        fingerprint: 0,
        played: played as u32,
        ordering_score: 0,
        move_hash: 0,
        moves_again,
        rank: 0,
    }
}

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// A linear hash: the difference between two positions' sums depends only on what differs.
struct LinearHasher(u64);

impl LinearHasher {
    #[inline]
    fn of(position: &impl Hash) -> u64 {
        let mut sum = LinearHasher(0);
        position.hash(&mut sum);
        sum.finish()
    }
}

impl Hasher for LinearHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = self.0.wrapping_mul(ODD).wrapping_add(u64::from_le_bytes(word));
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
