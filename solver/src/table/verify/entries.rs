//! Checking entries against their children.
//!
//! The children of a few entries lie all over a table. So they are gathered until there are enough
//! to be worth reading every block for.

use kalmar_bitboards::internal::{Expansion, Key, Node};
use kalmar_bitboards::{LimitError, Position, Side};
use rayon::prelude::*;

use super::symmetries;
use crate::table::{Classes, Table, Verdict};
use crate::util::memory::Bytes;
use crate::{Error, Result};

/// What a key takes until it has been looked up.
const LOOKUP_BYTES: u64 = 96;
const MIN_LOOKUPS: u64 = 1 << 18;
const MAX_LOOKUPS: u64 = 1 << 26;
/// About how many moves one task generates, and how many tasks run at once.
const TASK_MOVES: usize = 2048;
const TASKS_AT_ONCE: usize = 64;

pub(super) struct EntryChecker<'a> {
    table: &'a Table,
    /// Entries that have yet to be expanded, and how many of them make a task.
    waiting: Classes,
    task_entries: usize,
    /// Entries that have yet to be compared, and the keys to look up for them.
    tasks: Vec<Expanded>,
    lookups: Vec<Key>,
    enough_lookups: usize,
    entries: u64,
    moves: u64,
}

/// Some entries, expanded. Its lookups are its nodes' children, and then the nodes themselves.
struct Expanded {
    first_lookup: usize,
    verdicts: Vec<Verdict>,
    nodes: Vec<Node>,
    child_sides: Vec<Side>,
}

impl<'a> EntryChecker<'a> {
    pub fn new(table: &'a Table, memory: Bytes) -> Self {
        let worthwhile = (table.size().0 / 4).clamp(MIN_LOOKUPS, MAX_LOOKUPS);
        EntryChecker {
            table,
            waiting: Classes::default(),
            task_entries: 1,
            tasks: Vec::new(),
            lookups: Vec::new(),
            enough_lookups: worthwhile.min(memory.0 / LOOKUP_BYTES) as usize,
            entries: 0,
            moves: 0,
        }
    }

    /// Checks these entries, now or later.
    pub fn add(&mut self, classes: Classes) -> Result<()> {
        self.waiting.extend(classes);
        let is_enough = self.waiting.keys.len() >= self.task_entries * TASKS_AT_ONCE;
        if is_enough { self.expand_waiting() } else { Ok(()) }
    }

    /// Checks what is left, and tells how many entries and moves there were in all.
    pub fn finish(mut self) -> Result<(u64, u64)> {
        self.expand_waiting()?;
        self.compare()?;
        Ok((self.entries, self.moves))
    }

    fn expand_waiting(&mut self) -> Result<()> {
        let Classes { keys, verdicts } = std::mem::take(&mut self.waiting);
        let mut first = 0;
        while first < keys.len() {
            let end = keys.len().min(first + self.task_entries * TASKS_AT_ONCE);
            self.expand(&keys[first..end], &verdicts[first..end])?;
            if self.lookups.len() >= self.enough_lookups {
                self.compare()?;
            }
            first = end;
        }
        Ok(())
    }

    fn expand(&mut self, keys: &[Key], verdicts: &[Verdict]) -> Result<()> {
        symmetries::check(self.table, keys, self.entries)?;
        let batch = self.table.rules().batch();
        let expand = |keys: &[Key]| {
            let mut expansion = Expansion::default();
            batch.expand(keys, &mut expansion)?;
            for &key in keys {
                expansion.children.push(batch.class_key(key).ok_or(LimitError::Key)?);
            }
            Ok(expansion)
        };
        let expanded: Vec<_> = match keys.par_chunks(self.task_entries).map(expand).collect() {
            Err(LimitError::Key) => return Err(self.table.damaged("it holds an impossible key")),
            expanded => expanded?,
        };
        let before = self.lookups.len();
        for (expansion, verdicts) in expanded.into_iter().zip(verdicts.chunks(self.task_entries)) {
            let Expansion { nodes, children, child_sides } = expansion;
            let first_lookup = self.lookups.len();
            let verdicts = verdicts.to_vec();
            self.entries += nodes.len() as u64;
            self.moves += child_sides.len() as u64;
            self.tasks.push(Expanded { first_lookup, verdicts, nodes, child_sides });
            self.lookups.extend(children);
        }
        let fitting = TASK_MOVES * keys.len() / (self.lookups.len() - before);
        self.task_entries = fitting.clamp(1, (2 * self.task_entries).min(256));
        Ok(())
    }

    fn compare(&mut self) -> Result<()> {
        let found = self.table.get_many(&self.lookups)?;
        let first_fault = self.tasks.par_iter().find_map_first(|task| {
            let (children, own) = found[task.first_lookup..].split_at(task.child_sides.len());
            let at = (0..task.nodes.len()).find(|&at| {
                let node = &task.nodes[at];
                let stored = Some(task.verdicts[at]);
                let moves = node.children().map(|at| (children[at], task.child_sides[at]));
                own[at] != stored || self.deduce(node, moves) != stored
            })?;
            Some((self.lookups[task.first_lookup + children.len() + at], task.verdicts[at]))
        });
        if let Some((key, stored)) = first_fault {
            return Err(self.explain(&self.table.rules().unpack(key), stored)?);
        }
        self.tasks.clear();
        self.lookups.clear();
        Ok(())
    }

    /// The verdict that the rules give a node, from each child's verdict and side to move.
    fn deduce(
        &self,
        node: &Node,
        mut moves: impl Iterator<Item = (Option<Verdict>, Side)>,
    ) -> Option<Verdict> {
        let ending = node.outcome.map(|outcome| Verdict::of_ending(outcome, node.side));
        let best = moves.try_fold(ending, |best, (child, side)| {
            Some(best.max(Some(child?.before_move(side == node.side))))
        })??;
        Some(if self.table.summary().has_depths { best } else { best.without_depth() })
    }

    /// The error for a wrong entry. A wrong child makes its parents look wrong, so it is named too.
    fn explain(&self, position: &Position, stored: Verdict) -> Result<Error> {
        let Some(mut reason) = self.fault(position, stored)? else {
            return Ok(self.table.damaged(format!("its entries for {position} disagree")));
        };
        for legal in position.try_moves()? {
            let Some(stored) = self.table.probe(&legal.to)? else { continue };
            if let Some(cause) = self.fault(&legal.to, stored)? {
                reason += &format!(", and after {} {cause}", legal.name);
                break;
            }
        }
        Ok(self.table.damaged(reason))
    }

    /// Why a position cannot have this verdict, if it cannot.
    fn fault(&self, position: &Position, stored: Verdict) -> Result<Option<String>> {
        let rules = self.table.rules();
        let mut expansion = Expansion::default();
        rules.batch().expand(position.key().as_slice(), &mut expansion)?;
        let Some(node) = expansion.nodes.first() else { return Ok(None) };
        let children = self.table.get_many(&expansion.children)?;
        if let Some(lacking) = children.iter().position(Option::is_none) {
            let child = rules.unpack(expansion.children[lacking]);
            return Ok(Some(format!("it holds {position} but lacks its child {child}")));
        }
        let due = self.deduce(node, children.into_iter().zip(expansion.child_sides));
        let wrong = |due| format!("it holds {stored} for {position}, where the rules give {due}");
        Ok(due.filter(|&due| due != stored).map(wrong))
    }
}
