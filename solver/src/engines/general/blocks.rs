//! From settled nodes to the blocks of a table, and its census.
//!
//! Blocks are cut from the sorted keys, so they do not depend on how the nodes were numbered.

use bytemuck::{Pod, Zeroable};
use kalmar_bitboards::internal::Key;
use rayon::prelude::*;

use crate::graph::State;
use crate::graph::packed::Packed;
use crate::pages::huge_pages;
use crate::table::keyed::{self, BLOCK_ENTRIES};
use crate::table::{Census, Classes, Frame, Record};
use crate::{Result, Solver, Verdict};

/// Blocks that are not in a file yet, with the census of their positions.
#[derive(Default)]
pub(super) struct Blocks {
    pub blocks: Vec<(Record, Frame)>,
    pub census: Census,
}

/// A node while it is sorted.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Entry<K> {
    key: K,
    state: u32,
}

/// The memory that sorting takes for each node, with its tier.
pub(super) fn sorting_bytes(key_bits: u32) -> usize {
    1 + if key_bits <= u64::BITS { size_of::<Entry<u64>>() } else { size_of::<Entry<u128>>() }
}

impl Blocks {
    pub fn new(solver: &Solver, keys: &Packed, states: &[State]) -> Result<Blocks> {
        if solver.rules.batch().key_bits() <= u64::BITS {
            Blocks::sorted(solver, keys, states, |key| key as u64)
        } else {
            Blocks::sorted(solver, keys, states, |key| key)
        }
    }

    fn sorted<K: Pod + Ord + Into<Key> + Send + Sync>(
        solver: &Solver,
        keys: &Packed,
        states: &[State],
        narrow: impl Fn(Key) -> K,
    ) -> Result<Blocks> {
        solver.progress.begin("writing", Some(states.len() as u64));
        let tier = |node| keyed::tier(solver.rules, keys.get(node)) as u8;
        let tiers: Vec<u8> = (0..states.len()).into_par_iter().map(tier).collect();
        let mut sizes = [0; 256];
        tiers.iter().for_each(|&tier| sizes[usize::from(tier)] += 1);
        let mut pages = huge_pages(states.len() * size_of::<Entry<K>>())?;
        let mut rest: &mut [Entry<K>] = bytemuck::cast_slice_mut(&mut pages);
        let by_tier = sizes.map(|size| rest.split_off_mut(..size).unwrap_or_default());
        for (node, (&tier, &state)) in tiers.iter().zip(states).enumerate() {
            let unfilled = &mut sizes[usize::from(tier)];
            *unfilled -= 1;
            let entry = Entry { key: narrow(keys.get(node)), state: bytemuck::cast(state) };
            by_tier[usize::from(tier)][*unfilled] = entry;
        }
        let blocks = by_tier.into_par_iter().enumerate().flat_map(|(tier, entries)| {
            entries.par_sort_unstable_by_key(|entry| entry.key);
            entries.par_chunks(BLOCK_ENTRIES).map(move |it| Blocks::one(solver, tier as u32, it))
        });
        blocks.try_reduce(Blocks::default, |mut first, second| {
            first.blocks.extend(second.blocks);
            Ok(Blocks { census: first.census.merged(second.census), ..first })
        })
    }

    fn one<K: Copy + Into<Key>>(
        solver: &Solver,
        tier: u32,
        entries: &[Entry<K>],
    ) -> Result<Blocks> {
        solver.progress.step(entries.len() as u64)?;
        let batch = solver.rules.batch();
        let judge = |&Entry { key, state }: &Entry<K>| {
            let verdict = bytemuck::cast::<u32, State>(state).verdict(batch.side(key.into()));
            (key.into(), if solver.depths { verdict } else { verdict.without_depth() })
        };
        let entries: Vec<(Key, Verdict)> = entries.iter().map(judge).collect();
        let (keys, verdicts) = entries.iter().copied().unzip();
        let census = solver.census.then(|| Census::of(solver.rules, &Classes { keys, verdicts }));
        Ok(Blocks {
            blocks: vec![keyed::encode(tier, &entries)],
            census: census.unwrap_or_default(),
        })
    }
}
