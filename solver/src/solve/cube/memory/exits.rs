//! The exits of a tier that is whole in memory.

use std::ops::Range;

use kalmar_bitboards::internal::SLAB_AXES;
use rayon::prelude::*;

use super::ResidentTier;
use crate::Result;
use crate::solve::cube::Job;
use crate::solve::cube::exits::{Child, Exits, add_ply, end};
use crate::solve::cube::kernel::Vector;
use crate::solve::cube::planes::LOST;
use crate::solve::cube::worker::{Flow, Worker};

/// Plays a tier's steps into some `children`, which have these `numbers` among the exits'. After
/// the last child, a tier without cycles gets its endings too.
pub fn gather(
    job: &Job,
    exits: &Exits,
    numbers: Range<usize>,
    children: &[Child],
    ResidentTier { index, planes }: &mut ResidentTier,
) -> Result<()> {
    let is_last = numbers.end == exits.children.len();
    let ends = is_last && !job.tiers[index.tier].cyclic;
    let spans = index.tasks(SLAB_AXES);
    let tasks = planes.split(&spans).into_par_iter().zip(&spans).with_max_len(4);
    tasks.try_for_each_init(Worker::default, |worker, (mut values, span)| {
        job.simd.run(
            #[inline(always)]
            |simd| -> Result<()> {
                for slab in index.slabs(span) {
                    let mut values = values.of(&slab);
                    if numbers.start == 0 {
                        for verdicts in values.each() {
                            verdicts[LOST] = Vector::ONES;
                        }
                    }
                    if !children.is_empty() || ends {
                        worker.describe(job, index, &slab)?;
                    }
                    for (number, child) in numbers.clone().zip(children) {
                        worker.compile_alone(simd, index, child.index, Flow::Back);
                        let ops = worker.compiler.program.slab(0);
                        child.offer(job, &mut worker.scratch, ops, exits.planes, &mut values);
                        if exits.adds_ply_after(number) {
                            for verdicts in values.each() {
                                add_ply(verdicts);
                            }
                        }
                    }
                    if ends {
                        worker.find_terminal(job, &slab);
                        for (verdicts, terminal) in values.each().zip(&worker.terminal) {
                            end(verdicts, terminal);
                        }
                    }
                }
                Ok(())
            },
        )?;
        job.meter.step(if is_last { span.vectors.len() } else { 0 })
    })
}
