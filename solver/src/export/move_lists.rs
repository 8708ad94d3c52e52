//! The ranked moves of many rows, in a few flat buffers.

use std::ops::Range;

use kalmar_bitboards::internal::{Expansion, Key};
use rustc_hash::FxHashMap;

use super::rows::lacks_a_child;
use crate::Result;
use crate::table::{Table, Verdict};

#[derive(Clone, Debug, Default)]
pub(super) struct MoveLists {
    names: String,
    /// Where each move's name is, and its verdict for the mover, row after row.
    moves: Vec<(Range<usize>, Verdict)>,
    /// Where each row's moves end.
    ends: Vec<usize>,
}

impl MoveLists {
    /// The moves of some positions, which come in `runs` of one symmetry class.
    pub fn new(table: &Table, mut keys: &[Key], runs: &[u32]) -> Result<MoveLists> {
        let batch = table.rules().batch();
        let mut lists = MoveLists::default();
        let mut expansion = Expansion::default();
        // The positions of a class have the same children, which are looked up once.
        let mut known: FxHashMap<Key, Verdict> = FxHashMap::default();
        for class in runs.iter().map_while(|&run| keys.split_off(..run as usize)) {
            let MoveLists { names, moves, ends } = &mut lists;
            let first = moves.len();
            batch.expand(class, &mut expansion)?;
            batch.name_moves(class, &mut |name| {
                moves.push((names.len()..names.len() + name.len(), Verdict::DRAW));
                names.push_str(name);
            })?;
            known.clear();
            for node in &expansion.nodes {
                let own = &mut moves[first..][node.children()];
                for ((_, verdict), child) in own.iter_mut().zip(node.children()) {
                    let key = expansion.children[child];
                    let of_child = match known.get(&key) {
                        Some(&known) => known,
                        None => {
                            let found = table.get(key)?.ok_or_else(|| lacks_a_child(table))?;
                            *known.entry(key).or_insert(found)
                        }
                    };
                    *verdict = of_child.before_move(expansion.child_sides[child] == node.side);
                }
                let name = |at: &Range<usize>| names.as_bytes()[at.clone()].iter();
                own.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| name(&a.0).cmp(name(&b.0))));
                ends.push(first + node.children().end);
            }
        }
        Ok(lists)
    }

    /// A row's moves, best first and then by name.
    pub fn of(&self, row: usize) -> impl Iterator<Item = (&str, Verdict)> {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        let moves = self.moves[start..self.ends[row]].iter();
        moves.map(|(name, verdict)| (&self.names[name.clone()], *verdict))
    }
}
