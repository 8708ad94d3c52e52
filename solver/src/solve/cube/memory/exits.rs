//! The exits of a tier that is whole in memory.

use std::ops::Range;

use kalmar_bitboards::internal::SLAB_AXES;
use rayon::prelude::*;

use super::ResidentTier;
use super::passes::{Beginning, begin_slab};
use crate::Result;
use crate::kernel::Vector;
use crate::solve::cube::Job;
use crate::solve::cube::compiler::Flow;
use crate::solve::cube::exits::{Child, Exits, add_ply, end};
use crate::solve::cube::index::{Slab, Span, TierIndex};
use crate::solve::cube::planes::{LOST, ViewMut};
use crate::solve::cube::program_cache::Compilers;
use crate::solve::cube::worker::Worker;

/// Plays a tier's steps into some `children`, which have these `numbers` among the exits'. After
/// the last child, a tier without cycles gets its endings too. One with cycles gets the
/// `beginning` of its passes, if there is one to fill, which spares describing each slab again.
pub fn gather(
    job: &Job,
    exits: &Exits,
    numbers: Range<usize>,
    children: &[Child],
    ResidentTier { index, planes }: &mut ResidentTier,
    beginning: Option<&mut Beginning>,
) -> Result<()> {
    let is_last = numbers.end == exits.children.len();
    let ends = is_last && !job.tiers[index.tier].cyclic;
    let sweep = Sweep { job, exits, numbers, children, index, ends };
    let spans = index.tasks(SLAB_AXES);
    let tasks = (planes.split(&spans), &spans).into_par_iter().with_max_len(4);
    let step = |span: &Span| job.meter.step(if is_last { span.vectors.len() } else { 0 });
    let Some(Beginning { settled, programs }) = beginning else {
        return tasks.try_for_each_init(Worker::default, |worker, (mut values, span)| {
            for slab in index.slabs(span) {
                if !children.is_empty() || ends {
                    worker.describe(job, index, &slab)?;
                }
                sweep.gather(worker, &slab, &mut values.of(&slab));
            }
            step(span)
        });
    };
    let compilers = Compilers::new();
    let tasks = tasks.zip(settled.split_pairs(&spans));
    let compiled = tasks.map_init(Worker::default, |worker, ((mut values, span), settled)| {
        compilers.compile_in_memory(&job.budget, |compiler| {
            for slab in index.slabs(span) {
                let mut values = values.of(&slab);
                worker.describe(job, index, &slab)?;
                sweep.gather(worker, &slab, &mut values);
                begin_slab(job, worker, compiler, index, &slab, values, slab.part(settled));
            }
            step(span)
        })
    });
    *programs = Some((compiled.collect::<Result<_>>()?, compilers.finish()));
    Ok(())
}

/// What all the slabs of one [`gather`] share.
struct Sweep<'a> {
    job: &'a Job<'a>,
    exits: &'a Exits,
    numbers: Range<usize>,
    children: &'a [Child<'a>],
    index: &'a TierIndex,
    /// Whether the slabs get their endings.
    ends: bool,
}

impl Sweep<'_> {
    /// Plays the steps of a slab, which is described if there is anything to play or to end.
    fn gather(&self, worker: &mut Worker, slab: &Slab, values: &mut ViewMut) {
        let Sweep { job, exits, index, .. } = *self;
        job.simd.run(
            #[inline(always)]
            |simd| {
                if self.numbers.start == 0 {
                    for verdicts in values.each() {
                        for (plane, bits) in verdicts.iter_mut().enumerate() {
                            *bits = Vector::splat(plane == LOST);
                        }
                    }
                }
                worker.note_child_tiers(index);
                for (number, child) in self.numbers.clone().zip(self.children) {
                    if worker.leads_to(child.index) {
                        worker.compile_alone(simd, index, child.index, Flow::Back);
                        let ops = worker.compiler.last_slab();
                        child.offer(job, &mut worker.scratch, ops, exits.planes, values);
                    }
                    if exits.adds_ply_after(number) {
                        for verdicts in values.each() {
                            add_ply(verdicts);
                        }
                    }
                }
                if self.ends {
                    worker.find_terminal(job, slab);
                    for (verdicts, terminal) in values.each().zip(worker.terminals.iter()) {
                        end(verdicts, &terminal);
                    }
                }
            },
        );
    }
}
