//! The ranked moves of many rows, in a few flat buffers.
//!
//! Names and verdicts recur from row to row, so each is kept once, and a move is two numbers.
//! Those are in the order of ranking, which makes sorting a row a sort of integers.
//!
//! ```text
//! move   | number of its verdict 32 | number of its name 32 |
//! ```

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use indexmap::IndexSet;
use kalmar_bitboards::internal::{Expansion, Key};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::rows::lacks_a_child;
use crate::Result;
use crate::table::{Table, Verdict};

#[derive(Clone, Debug, Default)]
pub(super) struct MoveLists {
    names: Vec<String>,
    /// Each verdict for the mover, from the best, with its text in CSV.
    verdicts: Vec<(Verdict, String)>,
    /// The moves, row after row.
    moves: Vec<u64>,
    /// Where each row's moves end.
    ends: Vec<usize>,
}

pub(super) struct ListedMove<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    /// What follows the name in the column `moves` of CSV, such as `:win:5`.
    pub suffix: &'a str,
}

/// Moves whose names and verdicts are numbered as they have come up.
#[derive(Default)]
struct Unranked {
    names: IndexSet<String, FxBuildHasher>,
    verdicts: IndexSet<Reverse<Verdict>, FxBuildHasher>,
    name_of_move: Vec<u32>,
    verdict_of_move: Vec<u32>,
    ends: Vec<usize>,
}

impl MoveLists {
    /// The moves of some positions, which come in `runs` of one symmetry class.
    pub fn new(table: &Table, mut keys: &[Key], runs: &[u32]) -> Result<MoveLists> {
        let batch = table.rules().batch();
        let mut unranked = Unranked::default();
        batch.name_moves(keys, &mut |name| unranked.add_name(name))?;
        let mut expansion = Expansion::default();
        let mut known = FxHashMap::default();
        for class in runs.iter().map_while(|&run| keys.split_off(..run as usize)) {
            batch.expand(class, &mut expansion)?;
            unranked.add_verdicts(table, &expansion, &mut known)?;
        }
        Ok(unranked.ranked())
    }

    /// A row's moves, best first and then by name.
    pub fn of(&self, row: usize) -> impl Iterator<Item = ListedMove<'_>> {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.moves[start..self.ends[row]].iter().map(|&packed| {
            let (verdict, suffix) = &self.verdicts[(packed >> 32) as usize];
            ListedMove { name: &self.names[packed as u32 as usize], verdict: *verdict, suffix }
        })
    }
}

impl Unranked {
    fn add_name(&mut self, name: &str) {
        let number = self.names.get_index_of(name);
        let number = number.unwrap_or_else(|| self.names.insert_full(name.to_owned()).0);
        self.name_of_move.push(number as u32);
    }

    /// Adds the rows of one class. They have the same children, so each is probed once, and its
    /// verdict is then `known`.
    fn add_verdicts(
        &mut self,
        table: &Table,
        class: &Expansion,
        known: &mut FxHashMap<Key, u32>,
    ) -> Result<()> {
        known.clear();
        for node in &class.nodes {
            for child in node.children() {
                let number = match known.entry(class.children[child]) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => {
                        let found = table.get(*entry.key())?.ok_or_else(|| lacks_a_child(table))?;
                        let verdict = found.before_move(class.child_sides[child] == node.side);
                        *entry.insert(self.verdicts.insert_full(Reverse(verdict)).0 as u32)
                    }
                };
                self.verdict_of_move.push(number);
            }
            self.ends.push(self.verdict_of_move.len());
        }
        Ok(())
    }

    fn ranked(self) -> MoveLists {
        let (names, name_ranks) = sorted(self.names);
        let (verdicts, verdict_ranks) = sorted(self.verdicts);
        let packed = |(&verdict, &name): (&u32, &u32)| {
            verdict_ranks[verdict as usize] << 32 | name_ranks[name as usize]
        };
        let mut moves =
            Vec::from_iter(self.verdict_of_move.iter().zip(&self.name_of_move).map(packed));
        let mut start = 0;
        for &end in &self.ends {
            moves[start..end].sort_unstable();
            start = end;
        }
        let verdicts = verdicts.into_iter().map(|Reverse(it)| (it, suffix(it))).collect();
        MoveLists { names, verdicts, moves, ends: self.ends }
    }
}

/// The items in order, and for each item's old index its new one.
fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> (Vec<T>, Vec<u64>) {
    let mut items = Vec::from_iter(items.into_iter().zip(0usize..));
    items.sort_unstable();
    let mut ranks = vec![0; items.len()];
    for (rank, (_, index)) in (0..).zip(&items) {
        ranks[*index] = rank;
    }
    (items.into_iter().map(|(item, _)| item).collect(), ranks)
}

fn suffix(Verdict { value, depth }: Verdict) -> String {
    match depth {
        Some(depth) => format!(":{value}:{depth}"),
        None => format!(":{value}:"),
    }
}
