//! `engine:N`: a Monte Carlo tree search that also proves what it can.
//!
//! It knows a game only through [`Walk`]. The [`tree`] backs up proven wins, losses and draws as
//! minimax would (Winands's MCTS-Solver), and shares results among like moves (Gelly and Silver's
//! RAVE). The [`playout`]s take wins, and favour moves that have done well before.
//! Both stop at a position that a table holds.

mod playout;
mod tactics;
mod tree;

use kalmar_bitboards::internal::Walk;
use kalmar_bitboards::{Outcome, Score};
pub(crate) use playout::Playouts;
use rand::RngExt;
use tree::Tree;
pub(super) use tree::most_bytes;

use super::horizon::Horizon;
use super::{Aids, Random};
use crate::Result;

/// With more moves than this, even an empty tree takes longer than a player who is out of time has.
const MANY_MOVES: usize = 4096;

/// A search, with the buffers that it reuses. It keeps nothing else from one move to the next.
#[derive(Default)]
pub(super) struct Search {
    tree: Tree,
}

impl Search {
    /// The best move found in about so many `positions`, in a position just expanded into `moves`.
    pub fn choose(
        &mut self,
        walk: &mut dyn Walk,
        moves: usize,
        positions: u32,
        aids: &Aids,
        random: &mut Random,
    ) -> Result<usize> {
        if moves == 1 {
            return Ok(0);
        }
        if let Some(played) = winning_move(walk, moves, aids)? {
            return Ok(played);
        }
        if moves > MANY_MOVES && aids.is_up() {
            let first = random.random_range(0..moves);
            return Ok(first_safe_move(walk, first..moves, aids)?.unwrap_or(first));
        }
        self.tree.plant(walk, aids.memory, random);
        let mut visited = 0;
        while visited < u64::from(positions) && !self.tree.is_decided() && !aids.is_up() {
            let more = self.tree.grow(walk, aids, random)?;
            visited += more;
            aids.progress.step(more)?;
        }
        // However little was searched, the plain rules have the last word on a loss at once.
        let ranked = self.tree.ranking();
        if ranked[0].proven > Some(Score::DRAW) {
            return Ok(ranked[0].played as usize);
        }
        let order = ranked.iter().map(|edge| edge.played as usize).chain(0..moves);
        Ok(first_safe_move(walk, order, aids)?.unwrap_or(ranked[0].played as usize))
    }
}

/// A move that wins at once. To see that one blocks the other side, all replies are generated,
/// which gets only a share of the time.
fn winning_move(walk: &mut dyn Walk, moves: usize, aids: &Aids) -> Result<Option<usize>> {
    const SHARE: f64 = 0.25;
    let mover = walk.side();
    let hurried = Aids { deadline: aids.deadline.part(SHARE), ..*aids };
    let thorough = hurried.if_in_time(|progress| {
        let mut horizon = Horizon::new(progress, aids.memory);
        for played in 0..moves {
            if horizon.wins_after(walk, played, mover, 0)? {
                return Ok(Some(played));
            }
        }
        Ok(None)
    })?;
    let ends_in_win = |&played: &usize| {
        walk.enter(played);
        let ending = walk.ending();
        walk.leave();
        ending == Some(Outcome::Won(mover))
    };
    Ok(thorough.unwrap_or_else(|| (0..moves).find(ends_in_win)))
}

/// The first of some moves that is not seen to lose at once.
fn first_safe_move(
    walk: &mut dyn Walk,
    moves: impl Iterator<Item = usize>,
    aids: &Aids,
) -> Result<Option<usize>> {
    let opponent = !walk.side();
    let mut in_hand = None;
    let found = aids.if_in_time(|progress| {
        let mut horizon = Horizon::new(progress, aids.memory);
        for played in moves {
            in_hand = Some(played);
            if !horizon.wins_after(walk, played, opponent, 1)? {
                return Ok(in_hand);
            }
        }
        Ok(None)
    })?;
    Ok(found.unwrap_or(in_hand))
}
