//! The passes over a tier with cycles that is whole in memory.

use kalmar_bitboards::internal::SLAB_AXES;
use rayon::prelude::*;

use super::{ResidentTier, checkpoint};
use crate::Result;
use crate::kernel::VECTOR_AXES;
use crate::solve::cube::Job;
use crate::solve::cube::compiler::{Compiler, Flow};
use crate::solve::cube::cycles::{self, Candidates, Changes, Mode, Round, SlabStatus, Updates};
use crate::solve::cube::driver::Driver;
use crate::solve::cube::index::{Slab, Span, TierIndex};
use crate::solve::cube::planes::{LOST, Pair, Planes, ViewMut, WON, Window};
use crate::solve::cube::program_cache::{Compilers, InMemory, Tables};
use crate::solve::cube::schedule::Role;
use crate::solve::cube::worker::Worker;

/// What a span keeps from pass to pass.
struct SpanState<'a> {
    span: &'a Span,
    /// Its compiled steps, if there is memory for them.
    cached: Option<InMemory>,
    statuses: Vec<SlabStatus>,
}

/// How many spans a round has, where there are no depths.
fn spans_a_round() -> usize {
    8 * rayon::current_num_threads()
}

/// The most vectors that one round settles, in a tier of `vectors`.
pub fn vectors_a_round(vectors: f64, depths: bool) -> f64 {
    let most = spans_a_round() << (SLAB_AXES - VECTOR_AXES);
    if depths { vectors } else { vectors.min(most as f64) }
}

/// What the passes begin with, besides the tier's best exits.
pub struct Beginning {
    pub settled: Planes,
    /// `None` until every slab has been through [`begin_slab`].
    pub programs: Option<Programs>,
}

/// For each span, its compiled steps if there is memory for them; and their transforms.
pub type Programs = (Vec<Option<InMemory>>, Tables);

impl Beginning {
    pub fn new(job: &Job, index: &TierIndex) -> Result<Beginning> {
        Ok(Beginning { settled: Planes::new(job, index, 2)?, programs: None })
    }
}

/// Turns a tier's best exits into its verdicts.
pub fn solve(
    driver: &mut Driver,
    tier: &mut ResidentTier,
    beginning: Option<Beginning>,
) -> Result<()> {
    let job = driver.job;
    let Beginning { mut settled, programs } =
        beginning.map_or_else(|| Beginning::new(job, &tier.index), Ok)?;
    let spans = tier.index.tasks(SLAB_AXES);
    // A tier is empty if its pieces do not fit on the board.
    let round_len = if job.depths { spans.len().max(1) } else { spans_a_round() };
    let largest = spans.iter().map(|span| span.vectors.len()).max().unwrap_or(0);
    let vectors = tier.index.vectors();
    let _updates =
        job.budget.take((vectors.min(round_len * largest) * size_of::<Pair>()) as u64)?;
    let mut changes = Changes::new(job, &tier.index, Changes::list_bytes_of(&tier.index))?;
    let (programs, tables) = programs.map_or_else(|| begin(job, &spans, tier, &mut settled), Ok)?;
    let mut states = Vec::from_iter(spans.iter().zip(programs).map(|(span, cached)| SpanState {
        span,
        cached,
        statuses: vec![SlabStatus::NEW; span.cubes.len()],
    }));
    let mut updates = Vec::from_iter((0..round_len).map(|_| Updates::default()));
    let ResidentTier { index, planes } = tier;
    let mut number = 0;
    driver.run_passes(index, |driver, pass| {
        if number > 0 {
            checkpoint::save_if_due(
                driver,
                index,
                &[(Role::Values, planes), (Role::Settled, &settled)],
            );
        }
        if pass.planes > planes.count() {
            planes.widen(job)?;
        }
        changes.begin_pass(number + 1);
        for (spans, states) in spans.chunks(round_len).zip(states.chunks_mut(round_len)) {
            number += 1;
            let round = Round { job, index, changes: &changes, number, pass };
            let work = (planes.split(spans), states, &mut updates).into_par_iter();
            work.try_for_each_init(Worker::default, |worker, (values, state, updates)| {
                job.simd.run(
                    #[inline(always)]
                    |_| state.visit(&round, &tables, worker, settled.window(), values, updates),
                )?;
                job.meter.step(0)
            })?;
            for change in updates.iter().flat_map(|updates| &updates.changes) {
                changes.record(change.slab.cube, change.planes, change.listed(), number);
                driver.state.last_change = pass.depth;
            }
            let work = (settled.split_pairs(spans), &mut updates).into_par_iter();
            work.for_each(|(settled, updates)| updates.commit(settled));
        }
        Ok(())
    })?;
    job.budget.release_spare((states, tables));
    (planes.split(&spans), &spans).into_par_iter().for_each(|(mut values, span)| {
        cycles::finish(&mut values, &settled.pairs()[span.vectors.clone()]);
    });
    Ok(())
}

/// Takes every slab through [`begin_slab`], and gives the programs of the spans.
fn begin(
    job: &Job,
    spans: &[Span],
    ResidentTier { index, planes }: &mut ResidentTier,
    settled: &mut Planes,
) -> Result<Programs> {
    let compilers = Compilers::new();
    let work = (planes.split(spans), settled.split_pairs(spans), spans).into_par_iter();
    let programs = work.map_init(Worker::default, |worker, (mut values, settled, span)| {
        compilers.compile_in_memory(&job.budget, |compiler| {
            for slab in index.slabs(span) {
                worker.describe(job, index, &slab)?;
                let (values, settled) = (values.of(&slab), slab.part(settled));
                begin_slab(job, worker, compiler, index, &slab, values, settled);
            }
            Ok(())
        })
    });
    Ok((programs.collect::<Result<_>>()?, compilers.finish()))
}

/// Settles the terminal lanes of the described slab, and compiles its steps within the tier.
pub fn begin_slab(
    job: &Job,
    worker: &mut Worker,
    compiler: &mut Compiler,
    index: &TierIndex,
    slab: &Slab,
    mut values: ViewMut,
    settled: &mut [Pair],
) {
    compiler.add(job.simd, &worker.cube, index, index, Flow::Back);
    worker.find_terminal(job, slab);
    job.simd.run(
        #[inline(always)]
        |_| {
            for ((verdicts, settled), terminal) in
                values.each().zip(settled).zip(worker.terminals.iter())
            {
                *settled = [settled[WON] | terminal.won, settled[LOST] | terminal.lost];
                cycles::close(verdicts, terminal.all, 0);
            }
        },
    );
}

impl SpanState<'_> {
    /// Closes the lanes that a round settles, and notes them in `updates`.
    #[inline(always)]
    fn visit(
        &mut self,
        round: &Round,
        tables: &Tables,
        worker: &mut Worker,
        settled: Window,
        mut values: ViewMut,
        updates: &mut Updates,
    ) -> Result<()> {
        let mut candidates = Candidates::default();
        updates.max_fresh = self.span.vectors.len();
        for (number, slab) in round.index.slabs(self.span).enumerate() {
            let status = &mut self.statuses[number];
            if !status.is_open() {
                continue;
            }
            let values = &mut values.of(&slab);
            let ops = match &self.cached {
                Some(cached) => tables.slab(cached, number),
                None => {
                    worker.describe(round.job, round.index, &slab)?;
                    worker.compile_alone(round.job.simd, round.index, round.index, Flow::Back);
                    worker.compiler.last_slab()
                }
            };
            match round.choose_mode(&slab, ops, status, values, &mut candidates) {
                None => {}
                Some(Mode::Sparse) => {
                    candidates.confirm_losses(ops, settled);
                    round.conclude_sparsely(slab, &candidates, values, updates);
                }
                Some(Mode::Dense(query)) => {
                    values.prefetch();
                    let (found, scratch) = (&mut worker.found, &mut worker.scratch);
                    found.clear();
                    for verdicts in values.each() {
                        found.push(cycles::nothing_found(verdicts));
                    }
                    round.play_densely(scratch, ops, settled, query, found);
                    round.conclude_densely(slab, query, status, values, found, updates);
                }
            }
        }
        Ok(())
    }
}
