//! From settled nodes to the blocks of a table, and its census.
//!
//! Blocks are cut from the sorted keys, so they do not depend on how the nodes were numbered.

use bytemuck::{Pod, Zeroable};
use kalmar_bitboards::internal::Key;
use rayon::prelude::*;

use crate::Result;
use crate::solve::Solver;
use crate::solve::graph::State;
use crate::solve::graph::packed::Packed;
use crate::table::keyed::{BLOCK_ENTRIES, Reach};
use crate::table::{Census, Classes, Frame, IndexRecord, Verdict, keyed};
use crate::util::memory::faulted_pages;

/// Blocks that are not in a file yet, with the census of their positions.
#[derive(Default)]
pub(super) struct Blocks {
    pub blocks: Vec<(IndexRecord, Frame)>,
    pub census: Census,
}

/// The settled graph.
pub(super) struct Nodes {
    pub keys: Packed,
    pub states: Vec<State>,
    pub reach: Option<Reach>,
}

/// A node while it is sorted.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Entry<K> {
    key: K,
    node: u32,
}

/// The memory that sorting takes for each node, with its tier.
pub(super) fn sorting_bytes(key_bits: u32) -> usize {
    1 + if key_bits <= u64::BITS { size_of::<Entry<u64>>() } else { size_of::<Entry<u128>>() }
}

impl Blocks {
    pub fn new(solver: &Solver, nodes: &Nodes) -> Result<Blocks> {
        if solver.rules.batch().key_bits() <= u64::BITS {
            Blocks::sorted(solver, nodes, |key| key as u64)
        } else {
            Blocks::sorted(solver, nodes, |key| key)
        }
    }

    fn sorted<K: Pod + Ord + Into<Key> + Send + Sync>(
        solver: &Solver,
        nodes: &Nodes,
        narrow: impl Fn(Key) -> K,
    ) -> Result<Blocks> {
        let Nodes { keys, states, .. } = nodes;
        solver.progress.begin("writing", Some(states.len() as u64));
        let tier = |node| keyed::tier(solver.rules, keys.get(node)) as u8;
        let tiers: Vec<u8> = (0..states.len()).into_par_iter().map(tier).collect();
        let mut sizes = [0; 256];
        tiers.iter().for_each(|&tier| sizes[usize::from(tier)] += 1);
        let mut pages = faulted_pages(states.len() * size_of::<Entry<K>>())?;
        let mut rest: &mut [Entry<K>] = bytemuck::cast_slice_mut(&mut pages);
        let by_tier = sizes.map(|size| rest.split_off_mut(..size).unwrap_or_default());
        for (node, &tier) in tiers.iter().enumerate() {
            let unfilled = &mut sizes[usize::from(tier)];
            *unfilled -= 1;
            let entry = Entry { key: narrow(keys.get(node)), node: node as u32 };
            by_tier[usize::from(tier)][*unfilled] = entry;
        }
        let blocks = by_tier.into_par_iter().enumerate().flat_map(|(tier, entries)| {
            entries.par_sort_unstable_by_key(|entry| entry.key);
            entries
                .par_chunks(BLOCK_ENTRIES)
                .map(move |it| Blocks::one(solver, nodes, tier as u32, it))
        });
        blocks.try_reduce(Blocks::default, |mut first, second| {
            first.blocks.extend(second.blocks);
            Ok(Blocks { census: first.census.merged(second.census), ..first })
        })
    }

    fn one<K: Copy + Into<Key>>(
        solver: &Solver,
        nodes: &Nodes,
        tier: u32,
        entries: &[Entry<K>],
    ) -> Result<Blocks> {
        solver.progress.step(entries.len() as u64)?;
        let batch = solver.rules.batch();
        let states = Vec::from_iter(entries.iter().map(|entry| nodes.states[entry.node as usize]));
        let reach = nodes.reach.as_ref().map(|all| Reach {
            orbits: all.orbits.clone(),
            views: entries.iter().map(|entry| all.views[entry.node as usize]).collect(),
        });
        let judge = |(&Entry { key, .. }, state): (&Entry<K>, State)| {
            let verdict = state.verdict(batch.side(key.into()));
            (key.into(), if solver.depths { verdict } else { verdict.without_depth() })
        };
        let entries: Vec<(Key, Verdict)> = entries.iter().zip(states).map(judge).collect();
        let (record, frame) = keyed::encode(tier, &entries, reach.as_ref());
        let (keys, verdicts) = entries.into_iter().unzip();
        let mut classes = Classes { keys, verdicts };
        if let Some(reach) = reach.filter(|_| solver.census) {
            reach.classes(&std::mem::take(&mut classes), 0..record.entries as usize, &mut classes);
        }
        let census = solver.census.then(|| Census::of(solver.rules, &classes));
        Ok(Blocks { blocks: vec![(record, frame)], census: census.unwrap_or_default() })
    }
}
