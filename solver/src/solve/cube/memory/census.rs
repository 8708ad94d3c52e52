//! The loops of the census over tiers that are whole in memory.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use kalmar_bitboards::internal::SLAB_AXES;
use rayon::prelude::*;

use super::{ResidentTier, checkpoint};
use crate::Result;
use crate::solve::cube::Job;
use crate::solve::cube::compiler::Flow;
use crate::solve::cube::driver::Driver;
use crate::solve::cube::index::{Span, TierIndex};
use crate::solve::cube::planes::{Planes, ViewMut};
use crate::solve::cube::program_cache::Compilers;
use crate::solve::cube::reach::{self, Frontier, Targets};
use crate::solve::cube::schedule::Role;
use crate::solve::cube::worker::Worker;

fn targets<'a>(job: &Job, index: &TierIndex, reach: &'a mut Planes) -> Targets<'a> {
    Targets::new(job, index, 0..index.cubes(), reach)
}

pub fn seed(job: &Job, ResidentTier { index, planes }: &mut ResidentTier) {
    let spans = index.tasks(SLAB_AXES);
    let seeded = (planes.split(&spans), &spans).into_par_iter();
    let seeded = seeded.filter(|(_, span)| reach::has_seeds(job, index, span));
    seeded.for_each_init(Worker::default, |worker, (planes, span)| {
        reach::seed(job, worker, index, span, planes);
    });
}

pub fn spread_within(
    driver: &mut Driver,
    ResidentTier { index, planes }: &mut ResidentTier,
) -> Result<()> {
    let job = driver.job;
    let spans = index.tasks(SLAB_AXES);
    // The lanes whose steps have been followed, or that have none to follow.
    let mut followed = Planes::new(job, index, job.cubes.views())?;
    let mut followed = followed.split(&spans);
    let compilers = Compilers::new();
    let begin = |worker: &mut Worker, (followed, span): (&mut ViewMut, &Span)| {
        compilers.compile_in_memory(&job.budget, |compiler| {
            for slab in index.slabs(span) {
                worker.describe(job, index, &slab)?;
                compiler.add(job.simd, &worker.cube, index, index, Flow::Forward);
                worker.find_finished(job, &slab);
                for (views, terminal) in followed.of(&slab).each().zip(worker.terminals.iter()) {
                    views.fill(terminal.all);
                }
            }
            Ok(())
        })
    };
    let programs: Vec<_> = followed
        .par_iter_mut()
        .zip(&spans)
        .map_init(Worker::default, begin)
        .collect::<Result<_>>()?;
    let tables = compilers.finish();
    let has_grown = AtomicBool::new(true);
    while has_grown.swap(false, Relaxed) {
        let targets = targets(job, index, planes);
        let tasks = (&mut followed, &spans, &programs).into_par_iter();
        tasks.try_for_each_init(
            <(Worker, Frontier)>::default,
            |(worker, frontier), (followed, span, cached)| {
                job.simd.run(
                    #[inline(always)]
                    |simd| -> Result<()> {
                        for (number, slab) in index.slabs(span).enumerate() {
                            let mut followed = followed.of(&slab);
                            targets.read(
                                &slab,
                                frontier,
                                #[inline(always)]
                                |vector, view, reached| {
                                    let followed = &mut followed.at(vector)[view];
                                    reached & !std::mem::replace(followed, *followed | reached)
                                },
                            );
                            if frontier.is_empty() {
                                continue;
                            }
                            has_grown.store(true, Relaxed);
                            let ops = match cached {
                                Some(cached) => tables.slab(cached, number),
                                None => {
                                    worker.describe(job, index, &slab)?;
                                    worker.compile_alone(simd, index, index, Flow::Forward);
                                    worker.compiler.last_slab()
                                }
                            };
                            targets.add(job, &mut worker.scratch, ops, frontier);
                        }
                        Ok(())
                    },
                )?;
                job.meter.step(0)
            },
        )?;
        drop(targets);
        checkpoint::save_if_due(driver, index, &[(Role::Reach, planes)]);
    }
    Ok(())
}

pub fn spread_onward(
    job: &Job,
    parent: &ResidentTier,
    children: &mut [ResidentTier],
) -> Result<()> {
    let ResidentTier { index, planes } = parent;
    let children =
        children.iter_mut().map(|it| (&it.index, targets(job, &it.index, &mut it.planes)));
    let children = Vec::from_iter(children);
    let tasks = index.tasks(SLAB_AXES).into_par_iter().with_max_len(4);
    tasks.try_for_each_init(<(Worker, Frontier)>::default, |(worker, frontier), span| {
        job.simd.run(
            #[inline(always)]
            |simd| -> Result<()> {
                for slab in index.slabs(&span) {
                    let len = slab.vectors.len();
                    let reached = planes.view().skip(span.vectors.start + slab.vectors.start);
                    if !reached.vectors[..len * reached.stride].iter().any(|lanes| lanes.any()) {
                        continue;
                    }
                    worker.describe(job, index, &slab)?;
                    worker.find_finished(job, &slab);
                    frontier.fill(
                        reached,
                        len,
                        #[inline(always)]
                        |vector, _, lanes| lanes & !worker.terminals.all[vector],
                    );
                    if frontier.is_empty() {
                        continue;
                    }
                    worker.note_child_tiers(index);
                    for (child, targets) in &children {
                        if !worker.leads_to(child) {
                            continue;
                        }
                        worker.compile_alone(simd, index, child, Flow::Forward);
                        let ops = worker.compiler.last_slab();
                        targets.add(job, &mut worker.scratch, ops, frontier);
                    }
                }
                Ok(())
            },
        )?;
        job.meter.step(span.vectors.len())
    })
}

pub fn symmetrise(job: &Job, ResidentTier { index, planes }: &mut ResidentTier) {
    let targets = targets(job, index, planes).for_symmetries();
    let tasks = index.tasks(SLAB_AXES).into_par_iter();
    tasks.for_each_init(<(Worker, Frontier)>::default, |(worker, frontier), span| {
        for slab in index.slabs(&span) {
            worker.describe_symmetries(job, &slab);
            if worker.cube.steps.is_empty() {
                continue;
            }
            targets.read(&slab, frontier, |_, _, lanes| lanes);
            if !frontier.is_empty() {
                worker.compile_alone(job.simd, index, index, Flow::Forward);
                targets.add(job, &mut worker.scratch, worker.compiler.last_slab(), frontier);
            }
        }
    });
}
