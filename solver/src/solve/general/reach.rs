//! Which views of each orbit can arise, in a game whose symmetries move the start.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use kalmar_language::internal::Compiled;
use rayon::prelude::*;

use crate::Result;
use crate::solve::graph::ClassGraph;
use crate::table::keyed::Reach;
use crate::util::progress::Progress;

/// What a node takes: its views, its flag, and its place in two frontiers.
pub(super) const BYTES_PER_NODE: f64 = 17.0;
const CHUNK_NODES: usize = 128;

/// Spreads views from the start until no node gains one. `None` if classes are whole orbits.
pub(super) fn find(graph: &ClassGraph, progress: &dyn Progress) -> Result<Option<Reach>> {
    let Some(orbits) = Compiled::of(graph.rules).and_then(Compiled::orbits) else {
        return Ok(None);
    };
    progress.begin("census", None);
    let views: Vec<AtomicU64> = (0..graph.len()).map(|_| AtomicU64::new(0)).collect();
    let is_waiting: Vec<AtomicBool> = (0..graph.len()).map(|_| AtomicBool::new(false)).collect();
    let start = graph.rules.start().key().and_then(|key| orbits.locate(key));
    views[0].store(start.map_or(0, |(_, views)| views), SeqCst);

    let spread = |nodes: &[u32]| -> Result<Vec<u32>> {
        let mut children = Vec::new();
        for &node in nodes {
            // The flag is lowered first, so that a view that comes meanwhile raises it again.
            is_waiting[node as usize].store(false, SeqCst);
            orbits.spread(graph.key(node), views[node as usize].load(SeqCst), &mut children)?;
        }
        let mut numbers = Vec::new();
        graph.index.numbers(&Vec::from_iter(children.iter().map(|it| it.0)), &mut numbers);
        let gains = |&(child, new): &(u32, u64)| {
            let known = &views[child as usize];
            new & !known.load(SeqCst) != 0 && {
                known.fetch_or(new, SeqCst);
                !is_waiting[child as usize].swap(true, SeqCst)
            }
        };
        let reached = numbers.into_iter().zip(children.iter().map(|it| it.1));
        Ok(reached.filter(gains).map(|(child, _)| child).collect())
    };
    let mut frontier = vec![0];
    while !frontier.is_empty() {
        progress.step(frontier.len() as u64)?;
        let chunks = frontier.par_chunks(CHUNK_NODES).map(spread);
        frontier = chunks.collect::<Result<Vec<_>>>()?.concat();
    }
    Ok(Some(Reach { orbits, views: views.into_iter().map(AtomicU64::into_inner).collect() }))
}
