//! Retrograde analysis within a tier whose moves can go round in cycles.
//!
//! Two planes hold the *settled* lanes, won and lost. Pass `d` settles the lanes of depth `d`:
//!
//! ```text
//! won  = open & (its best exit wins in d  |  some step leads to a lost lane)
//! lost = open & its best exit loses within d  &  every step leads to a won lane
//! ```
//!
//! What stays open is drawn. While a lane is open its verdict planes hold its best exit; once it
//! is closed they hold its depth, and both "won" and "lost".
//!
//! A slab is looked at only if one of its children has [`changes`], or an exit is [`due`]. Its steps are then played in all
//! lanes ([`dense`]) or, once changes are rare, only in the lanes that lead to them ([`sparse`]).
//!
//! A pass must not see its own results, or depths would come out too small. Without depths it may,
//! and then a few slabs at a time are settled, which takes fewer passes and less memory.

mod changes;
mod dense;
mod due;
mod round;
mod sparse;
mod whole;

pub use changes::{Changes, Settled};
use kalmar_bitboards::internal::SLAB_AXES;
use rayon::prelude::*;
pub use round::{Frontier, Look, Round, Watch, close, nothing_found};
pub use sparse::Suspects;
use whole::SpanState;

use super::index::Span;
use super::kernel::{VECTOR_AXES, Vector};
use super::planes::{DEPTH, LOST, Pair, Planes, ViewMut, WON, planes_for};
use super::worker::{Flow, Worker};
use super::{Job, SolvedTier};
use crate::Result;

/// The share of a tier's progress that its passes count for, against 1 for its exits.
pub const WEIGHT: usize = 15;

/// A tier between two passes.
pub struct Unfinished {
    /// Its planes hold the best exits of its open lanes.
    pub(super) exits: SolvedTier,
    pub settled: Planes,
    pub finished_passes: u32,
    /// The last pass that settled a lane.
    pub last_change: u32,
}

impl Unfinished {
    /// Before the first pass.
    pub(super) fn new(job: &Job, exits: SolvedTier) -> Result<Unfinished> {
        let settled = Planes::new(job, &exits.index, 2)?;
        Ok(Unfinished { exits, settled, finished_passes: 0, last_change: 0 })
    }
}

/// How many spans are settled at a time, where there are no depths.
fn spans_a_round() -> usize {
    8 * rayon::current_num_threads()
}

/// The most vectors that are settled at a time, in a tier of so many.
pub fn vectors_a_round(vectors: f64, depths: bool) -> f64 {
    let most = spans_a_round() << (SLAB_AXES - VECTOR_AXES);
    if depths { vectors } else { vectors.min(most as f64) }
}

/// Finishes a tier, and shows it to `between` after each pass but the last.
pub fn solve(
    job: &Job,
    mut tier: Unfinished,
    mut between: impl FnMut(&Unfinished),
) -> Result<SolvedTier> {
    let index = &tier.exits.index;
    let spans = index.tasks(SLAB_AXES);
    // A tier is empty if its pieces do not fit on the board.
    let at_once = if job.depths { spans.len().max(1) } else { spans_a_round() };
    let largest = spans.iter().map(|span| span.vectors.len()).max().unwrap_or(0);
    let _fresh = job
        .budget
        .take((index.vectors().min(at_once * largest) * 2 * size_of::<Vector>()) as u64)?;
    let mut changes = Changes::new(job, index)?;
    let mut work_left = WEIGHT * index.vectors();
    let mut states = begin(job, &spans, &mut tier);
    let mut frontiers: Vec<_> = (0..at_once).map(|_| Frontier::default()).collect();
    let mut number = 0;
    loop {
        let Unfinished { exits, settled, finished_passes, last_change } = &mut tier;
        let SolvedTier { index, planes, deepest: deepest_exit } = exits;
        let depth = *finished_passes + 1;
        if job.depths && planes_for(depth) > planes.count() {
            planes.widen(job)?;
        }
        let exits_remain = depth <= *deepest_exit;
        changes.begin_pass(number + 1);
        for (spans, states) in spans.chunks(at_once).zip(states.chunks_mut(at_once)) {
            number += 1;
            let round = Round { job, index, changes: &changes, number, depth, exits_remain };
            let work = (planes.split(spans), spans, states, &mut frontiers).into_par_iter();
            work.try_for_each_init(Worker::default, |worker, (values, span, state, frontier)| {
                job.simd.run(
                    #[inline(always)]
                    |simd| {
                        state.visit(simd, &round, worker, span, settled.window(), values, frontier)
                    },
                );
                job.meter.step(0)
            })?;
            for change in frontiers.iter().flat_map(|frontier| &frontier.changes) {
                changes.record(change.slab.cube, change.planes, change.listed(), number);
                *last_change = depth;
            }
            (settled.split_pairs(spans), &mut frontiers)
                .into_par_iter()
                .for_each(|(settled, frontier)| frontier.commit(settled));
        }
        *finished_passes = depth;
        if *last_change < depth && !exits_remain {
            break;
        }
        between(&tier);
        // The number of passes is not known, but each tends to cost less than the one before.
        job.meter.step(work_left / 10)?;
        work_left -= work_left / 10;
    }
    job.budget.release_spare(states);
    job.meter.step(work_left)?;
    let Unfinished { exits: mut solved, settled, last_change, .. } = tier;
    (solved.planes.split(&spans), &spans).into_par_iter().for_each(|(mut values, span)| {
        finish(&mut values, &settled.pairs()[span.vectors.clone()]);
    });
    Ok(SolvedTier { deepest: if job.depths { last_change } else { 0 }, ..solved })
}

/// Turns the planes of lanes that are open or closed into those of their verdicts.
pub fn finish(values: &mut ViewMut, settled: &[Pair]) {
    for (verdicts, settled) in values.each().zip(settled) {
        verdicts[..DEPTH].copy_from_slice(settled);
        verdicts[DEPTH..].iter_mut().for_each(|bit| *bit &= settled[WON] | settled[LOST]);
    }
}

/// Settles the finished lanes, and compiles the steps.
fn begin(job: &Job, spans: &[Span], tier: &mut Unfinished) -> Vec<SpanState> {
    let Unfinished { exits: SolvedTier { index, planes, .. }, settled, .. } = tier;
    let work = (planes.split(spans), settled.split_pairs(spans), spans).into_par_iter();
    let states = work.map_init(Worker::default, |worker, (mut values, settled, span)| {
        job.simd.run(
            #[inline(always)]
            |simd| {
                for slab in index.slabs(span) {
                    worker.describe(job, index, &slab);
                    worker.compile(simd, index, index, Flow::Back);
                    worker.find_terminal(job, &slab);
                    let mut values = values.of(&slab);
                    let vectors = values.each().zip(slab.part(settled));
                    for ((verdicts, settled), terminal) in vectors.zip(&worker.terminal) {
                        *settled = [settled[WON] | terminal.won, settled[LOST] | terminal.lost];
                        close(verdicts, terminal.all, 0);
                    }
                }
            },
        );
        SpanState::new(span, worker.compiler.keep(&job.budget))
    });
    states.collect()
}
