//! Looking positions up.

use std::collections::HashSet;

use kalmar_bitboards::Position;
use kalmar_bitboards::internal::Key;
use rayon::prelude::*;
use serde::Serialize;

use super::block::Address;
use super::{Table, cubes, keyed};
use crate::table::{Engine, Verdict};
use crate::{Error, Result};

/// A move, and what it is worth to the player who makes it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RankedMove {
    /// Its name.
    #[serde(rename = "move")]
    pub name: String,
    /// Its value for the mover, with the move itself counted in the depth.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The position that it leads to.
    #[serde(skip)]
    pub to: Position,
}

impl Table {
    /// The verdict of a position of the table's rules. `None` means that it cannot arise in play.
    /// A table without a census may know the true verdict of such a position, and then gives it.
    ///
    /// # Errors
    /// If the position is of another game or other options, or the part of the file that holds it
    /// is damaged. A table with `start` or `endgame` also takes positions of the game without.
    pub fn probe(&self, position: &Position) -> Result<Option<Verdict>> {
        self.class_key(position)?.map_or(Ok(None), |key| self.get(key))
    }

    /// The verdict of a position of the same game under another `start` or `endgame`, if the table
    /// holds it. Such rules have keys of their own, so it is found by its notation.
    ///
    /// # Errors
    /// If the part of the file that holds it is damaged.
    pub fn look_up(&self, position: &Position) -> Result<Option<Verdict>> {
        if self.rules.owns(position) {
            return self.probe(position);
        }
        if position.pieces() > self.most_pieces {
            return Ok(None);
        }
        self.rules.parse(&position.to_string()).map_or(Ok(None), |own| self.probe(&own))
    }

    /// [`Table::probe`] for many positions, in parallel, reading each block at most once.
    ///
    /// # Errors
    /// As [`Table::probe`].
    pub fn probe_many(&self, positions: &[Position]) -> Result<Vec<Option<Verdict>>> {
        let keys: Vec<Option<Key>> = positions
            .par_iter()
            .with_min_len(256)
            .map(|it| self.class_key(it))
            .collect::<Result<_>>()?;
        let found = self.get_many(&keys.iter().flatten().copied().collect::<Vec<_>>())?;
        let mut found = found.into_iter();
        Ok(keys.iter().map(|key| key.and_then(|_| found.next()?)).collect())
    }

    /// A position's moves, best first and then by name. There are none in a finished position, or
    /// where [`Table::probe`] gives `None`.
    ///
    /// # Errors
    /// If the table is damaged.
    pub fn moves(&self, position: &Position) -> Result<Vec<RankedMove>> {
        if self.probe(position)?.is_none() {
            return Ok(Vec::new());
        }
        let mut ranked = Vec::new();
        for legal in position.try_moves()? {
            let child = self.probe(&legal.to)?;
            let child = child.ok_or_else(|| self.damaged(format!("it lacks {}", legal.to)))?;
            let verdict = child.before_move(legal.to.side() == position.side());
            ranked.push(RankedMove { name: legal.name, verdict, to: legal.to });
        }
        ranked.sort_by(|a, b| b.verdict.cmp(&a.verdict).then_with(|| a.name.cmp(&b.name)));
        Ok(ranked)
    }

    /// The names of the moves that share the first rank, in order.
    ///
    /// # Errors
    /// If the table is damaged.
    pub fn best_moves(&self, position: &Position) -> Result<Vec<String>> {
        let moves = self.moves(position)?;
        let best = moves.first().map(|first| first.verdict);
        Ok(moves.into_iter().take_while(|it| Some(it.verdict) == best).map(|it| it.name).collect())
    }

    /// The first-ranked moves, up to the end or the first repetition. It is empty in a table
    /// without depths, since moves that merely win can go round in a cycle.
    ///
    /// # Errors
    /// If the table is damaged.
    pub fn line(&self, position: &Position) -> Result<Vec<RankedMove>> {
        let mut line = Vec::new();
        let mut seen = HashSet::new();
        let mut position = position.clone();
        while self.summary().has_depths && seen.insert(position.key()) {
            let Some(best) = self.moves(&position)?.into_iter().next() else { break };
            position = best.to.clone();
            line.push(best);
        }
        Ok(line)
    }

    /// A position's key in this table, if it has one.
    fn class_key(&self, position: &Position) -> Result<Option<Key>> {
        if self.rules.owns(position) {
            return Ok(position.class_key());
        }
        let whole = self.whole_game.get_or_init(|| self.rules.without(&["start", "endgame"]).ok());
        if whole.as_ref().is_some_and(|whole| whole.owns(position)) {
            // Keys and symmetries depend on those two options, and the notation does not.
            return Ok(self.rules.parse(&position.to_string()).ok().and_then(|it| it.class_key()));
        }
        Err(Error::Input(format!(
            "{} is a table of {}, and '{position}' is a position of other rules",
            self.path().display(),
            self.rules
        )))
    }

    /// [`Table::probe`] by class key, as [`Batch::expand`](kalmar_bitboards::internal::Batch) and
    /// a walk give them.
    #[inline]
    pub(crate) fn get(&self, class_key: Key) -> Result<Option<Verdict>> {
        let Some((number, address)) = self.find(class_key) else { return Ok(None) };
        match self.cache.pinned(number) {
            Some(block) => Ok(block.get(address)),
            None => Ok(self.cached(number)?.get(address)),
        }
    }

    /// [`Table::get`] for many keys, in parallel. It reads each block at most once, so on a table
    /// that outgrows its cache the more keys a call has, the better.
    pub(crate) fn get_many(&self, class_keys: &[Key]) -> Result<Vec<Option<Verdict>>> {
        let block_of = |(i, &key)| Some((self.find(key)?.0 as u32, i as u32));
        let mut order: Vec<(u32, u32)> =
            class_keys.par_iter().enumerate().filter_map(block_of).collect();
        order.par_sort_unstable();
        let groups = order.par_chunk_by(|a, b| a.0 == b.0).map(|group| {
            let block = self.cached(group[0].0 as usize)?;
            let get = |&(_, i): &(u32, u32)| block.get(self.find(class_keys[i as usize])?.1);
            Ok(group.iter().map(get).collect())
        });
        let groups: Vec<Vec<Option<Verdict>>> = groups.collect::<Result<_>>()?;
        let mut verdicts = vec![None; class_keys.len()];
        for (&(_, i), verdict) in order.iter().zip(groups.into_iter().flatten()) {
            verdicts[i as usize] = verdict;
        }
        Ok(verdicts)
    }

    /// The number of the only block that can hold a position, and the position's address.
    #[inline]
    fn find(&self, class_key: Key) -> Option<(usize, Address)> {
        let address = match self.summary().engine {
            Engine::Cube => cubes::address(self.cubes()?, class_key)?,
            Engine::General => keyed::address(&self.rules, self.orbits.as_deref(), class_key)?,
        };
        let sought = (address.tier, address.place);
        let number =
            self.index.partition_point(|it| (it.tier, it.first) <= sought).checked_sub(1)?;
        (self.index[number].tier == address.tier).then_some((number, address))
    }
}
