//! Showing that the wins of a table without depths really end.
//!
//! Its entries agree with their children, but wrong wins could support each other around a cycle.
//! So they are put in order, as in a topological sort: a position is *ranked* once one of the
//! winner's moves, or all of the loser's, lead to ranked positions.

use std::ops::ControlFlow;

use kalmar_bitboards::internal::{Expansion, Key};
use kalmar_bitboards::{LimitError, Outcome, Side};
use rayon::prelude::*;

use crate::table::{Classes, Table, Value};
use crate::util::memory::Bytes;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// How many positions one task expands, and how many tasks run at once.
const TASK_KEYS: usize = 256;
const TASKS_AT_ONCE: usize = 64;
/// A position's key, its count and its place in the stack.
const POSITION_BYTES: usize = size_of::<Key>() + 2 * size_of::<u32>();

/// The number of a child, and that of its parent.
type Edge = (u32, u32);

/// Checks that every win of a consistent table ends, and says whether `memory` sufficed for that.
pub(super) fn check(table: &Table, memory: Bytes, progress: &dyn Progress) -> Result<bool> {
    for winner in Side::BOTH {
        let ranking = Ranking { table, winner, memory, progress };
        let Some(keys) = ranking.won_classes()? else { return Ok(false) };
        let Some((needs, edges)) = ranking.moves(&keys)? else { return Ok(false) };
        if let Some(stuck) = first_unranked(needs, &edges) {
            let position = table.rules().unpack(keys[stuck]);
            let cause = format!("it has {winner} win {position}, where play can go on for ever");
            return Err(table.damaged(cause));
        }
    }
    Ok(true)
}

struct Ranking<'a> {
    table: &'a Table,
    winner: Side,
    memory: Bytes,
    progress: &'a dyn Progress,
}

impl Ranking<'_> {
    /// The sorted keys of the classes that the winner has won, unless they are too many.
    /// Those that plainly end the game need no rank, and are left out.
    fn won_classes(&self) -> Result<Option<Vec<Key>>> {
        let batch = self.table.rules().batch();
        let select = |classes: &Classes| {
            let is_won = |&(&key, value): &(&Key, Value)| {
                value == if batch.side(key) == self.winner { Value::Win } else { Value::Loss }
                    && batch.ending(key).is_none()
            };
            let entries = classes.keys.iter().zip(classes.verdicts.iter().map(|it| it.value));
            let class_key = |(&key, _)| batch.class_key(key).ok_or(Error::from(LimitError::Key));
            entries.filter(is_won).map(class_key).collect::<Result<Vec<Key>>>()
        };
        let mut keys = Vec::new();
        self.table.scan(0..=u32::MAX, ("finding the wins", self.progress), select, |more| {
            keys.extend(more);
            Ok(if self.fits(&keys, &[]) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        keys.par_sort_unstable();
        keys.dedup();
        Ok(self.fits(&keys, &[]).then_some(keys))
    }

    /// How many ranked children each class needs, and the sorted moves that can provide them.
    fn moves(&self, keys: &[Key]) -> Result<Option<(Vec<u32>, Vec<Edge>)>> {
        self.progress.begin("ranking the wins", Some(keys.len() as u64));
        let (mut needs, mut edges) = (Vec::with_capacity(keys.len()), Vec::new());
        for round in keys.chunks(TASK_KEYS * TASKS_AT_ONCE) {
            let tasks = round.par_chunks(TASK_KEYS).enumerate();
            let first = needs.len();
            let done = tasks.map(|(task, some)| self.expand(some, first + task * TASK_KEYS, keys));
            for (more_needs, more_edges) in done.collect::<Result<Vec<_>>>()? {
                needs.extend(more_needs);
                edges.extend(more_edges);
            }
            self.progress.step(round.len() as u64)?;
            if !self.fits(keys, &edges) {
                return Ok(None);
            }
        }
        edges.par_sort_unstable();
        Ok(Some((needs, edges)))
    }

    /// [`Ranking::moves`] for `some` of the `keys`, which are numbered from `first`.
    fn expand(&self, some: &[Key], first: usize, keys: &[Key]) -> Result<(Vec<u32>, Vec<Edge>)> {
        let batch = self.table.rules().batch();
        let mut expansion = Expansion::default();
        batch.expand(some, &mut expansion)?;
        let has_won = |&key: &Key| batch.ending(key) == Some(Outcome::Won(self.winner));
        let (mut needs, mut edges) = (Vec::new(), Vec::new());
        for (parent, node) in (first as u32..).zip(&expansion.nodes) {
            let children = &expansion.children[node.children()];
            let unfinished = || children.iter().filter(|child| !has_won(child));
            let count = unfinished().count();
            let need = match node.side == self.winner {
                true => usize::from(count > 0 && count == children.len()),
                false => count,
            };
            if need > 0 {
                let numbers = unfinished().filter_map(|child| keys.binary_search(child).ok());
                edges.extend(numbers.map(|child| (child as u32, parent)));
            }
            needs.push(need as u32);
        }
        Ok((needs, edges))
    }

    fn fits(&self, keys: &[Key], edges: &[Edge]) -> bool {
        let bytes = keys.len() * POSITION_BYTES + size_of_val(edges);
        bytes as u64 <= self.memory.0 && keys.len() <= u32::MAX as usize
    }
}

/// The first class whose needs are never met.
fn first_unranked(mut needs: Vec<u32>, edges: &[Edge]) -> Option<usize> {
    let mut ranked = Vec::from_iter((0..needs.len() as u32).filter(|&it| needs[it as usize] == 0));
    while let Some(child) = ranked.pop() {
        let moves = &edges[edges.partition_point(|edge| edge.0 < child)..];
        for &(_, parent) in moves.iter().take_while(|edge| edge.0 == child) {
            let need = &mut needs[parent as usize];
            if *need == 1 {
                ranked.push(parent);
            }
            *need = need.saturating_sub(1);
        }
    }
    needs.iter().position(|&need| need > 0)
}
