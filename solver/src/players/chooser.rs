//! A player at work on a line of play, with its table and buffers.

use kalmar_bitboards::internal::Walk;
use rand::RngExt;

use super::horizon::Horizon;
use super::{Aids, Player, Policy, Random, engine, mcts, not_in_table};
use crate::Result;
use crate::table::{Table, Verdict};

/// Chooses one player's moves. What it remembers between calls only saves time.
pub(crate) struct Chooser<'a> {
    player: Player,
    aids: Aids<'a>,
    horizon: Horizon<'a>,
    search: engine::Search,
    order: Vec<usize>,
}

impl<'a> Chooser<'a> {
    /// A chooser for a player that has passed [`Player::check`] with these tables.
    pub fn new(player: Player, aids: Aids<'a>) -> Self {
        let horizon = Horizon::new(aids.progress, aids.memory);
        Chooser { player, aids, horizon, search: engine::Search::default(), order: Vec::new() }
    }

    /// The number of a move in the walk's current position, just expanded into so many `moves`.
    pub fn choose(
        &mut self,
        walk: &mut dyn Walk,
        moves: usize,
        random: &mut Random,
    ) -> Result<usize> {
        if let Player::Mcts(playouts) = self.player {
            return mcts::choose(walk, moves, playouts, &self.aids, random);
        }
        let policy = self.player.policy().unwrap_or(Policy::PERFECT);
        if !random.random_bool(policy.skill) {
            return Ok(random.random_range(0..moves));
        }
        if let Some((table, verdict)) = self.aids.tables.find(walk)? {
            let is_best = |worth| policy.likes(worth, verdict);
            return self.by_table(walk, moves, table, is_best, random);
        }
        match self.player {
            Player::Engine(positions) => {
                self.search.choose(walk, moves, positions, &self.aids, random)
            }
            Player::Lookahead(sight) => {
                let best = self.horizon.best_moves(walk, moves, sight)?;
                let found = self.first(moves, random, |it| Ok(best.binary_search(&it).is_ok()))?;
                Ok(found.unwrap_or(best[0]))
            }
            _ => Err(not_in_table(&walk.position())),
        }
    }

    /// A move whose worth `is_best`, in a position that the table holds.
    fn by_table(
        &mut self,
        walk: &mut dyn Walk,
        moves: usize,
        table: &Table,
        is_best: impl Fn(Verdict) -> bool,
        random: &mut Random,
    ) -> Result<usize> {
        let mover = walk.side();
        let tables = self.aids.tables;
        let found = self.first(moves, random, |played| {
            walk.enter(played);
            let child = tables.look_up(table, walk);
            let moves_again = walk.side() == mover;
            walk.leave();
            Ok(child?.is_some_and(|child| is_best(child.before_move(moves_again))))
        })?;
        found.ok_or_else(|| table.damaged(format!("no move of {} has its value", walk.position())))
    }

    /// The first move in a random order that `is_best`: a uniform choice that spares look-ups.
    fn first(
        &mut self,
        moves: usize,
        random: &mut Random,
        mut is_best: impl FnMut(usize) -> Result<bool>,
    ) -> Result<Option<usize>> {
        self.order.clear();
        self.order.extend(0..moves);
        for left in (1..=moves).rev() {
            let played = self.order.swap_remove(random.random_range(0..left));
            if is_best(played)? {
                return Ok(Some(played));
            }
        }
        Ok(None)
    }
}
