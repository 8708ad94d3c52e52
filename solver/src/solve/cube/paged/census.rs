//! Finding the lanes that can arise, a batch at a time.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Context;
use super::sweep::{Loaded, Sweep};
use super::tier::PagedTier;
use super::windows::{Wanted, Windows};
use crate::Result;
use crate::kernel::Scratch;
use crate::solve::cube::compiler::Flow;
use crate::solve::cube::driver::Driver;
use crate::solve::cube::planes::Planes;
use crate::solve::cube::program::Program;
use crate::solve::cube::reach::{self, Frontier, Targets};
use crate::solve::cube::schedule::Role;
use crate::solve::cube::worker::Worker;

pub fn seed(context: &Context, tier: &PagedTier) -> Result<()> {
    let Context { job, communicator, store, .. } = context;
    let mut pages = communicator.own_pages(0..tier.pages.len());
    pages.retain(|&page| reach::has_seeds(job, &tier.index, &tier.pages[page]));
    pages.into_par_iter().try_for_each_init(Worker::default, |worker, page| {
        let mut planes = store.load(Role::Reach, tier, page, job.cubes.views())?;
        reach::seed(job, worker, &tier.index, &tier.pages[page], planes.view_mut());
        store.save(Role::Reach, tier, page, &planes)
    })
}

pub fn spread_within(context: &Context, driver: &mut Driver, tier: &PagedTier) -> Result<()> {
    let spread = Spread::new(context, tier, vec![tier], Steps::Within);
    let own = context.communicator.own_pages(0..tier.pages.len());
    let has_grown = |&page: &usize| spread.has_grown[0][page].load(Relaxed);
    while context.communicator.any(own.iter().any(has_grown)) {
        spread.run(driver)?;
    }
    context.store.forget((Role::Followed, tier.number()));
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Steps {
    Onward,
    Within,
    Symmetries,
}

/// One kind of step, from the reach of a tier to that of its targets.
pub struct Spread<'a> {
    context: &'a Context<'a>,
    tier: &'a PagedTier,
    targets: Vec<&'a PagedTier>,
    steps: Steps,
    /// For each target, the pages with lanes that have not been followed.
    has_grown: Vec<Vec<AtomicBool>>,
}

struct Page {
    number: usize,
    /// The lanes whose steps are to be followed.
    lanes: Planes,
    /// For each slab, its steps into each target in turn.
    program: Program,
}

impl Loaded for Page {
    fn bytes(&self) -> u64 {
        self.lanes.bytes() + self.program.bytes()
    }
}

impl<'a> Spread<'a> {
    pub fn new(
        context: &'a Context<'a>,
        tier: &'a PagedTier,
        targets: Vec<&'a PagedTier>,
        steps: Steps,
    ) -> Self {
        let all_pages = |target: &&PagedTier| target.pages.iter().map(|_| true.into()).collect();
        let has_grown = targets.iter().map(all_pages).collect();
        Spread { context, tier, targets, steps, has_grown }
    }

    /// Follows each step once.
    pub fn run(&self, driver: &mut Driver) -> Result<()> {
        let mut sweep = Sweep::new(self.context, driver, self.tier, self.context.job.cubes.views());
        while let Some(batch) = sweep.next(driver, |worker, page| self.load(worker, page))? {
            for target in 0..self.targets.len() {
                // Each cube of a window has a lock too, which may take as much as its planes.
                self.push(&batch, target, sweep.window_bytes / 2)?;
            }
            sweep.advance(if self.steps == Steps::Onward { batch.len() } else { 0 });
        }
        Ok(())
    }

    fn load(&self, worker: &mut Worker, number: usize) -> Result<Option<Page>> {
        let Spread { context: Context { job, store, .. }, tier, .. } = self;
        let is_stale =
            self.steps == Steps::Within && !self.has_grown[0][number].swap(false, Relaxed);
        if is_stale || !store.has((Role::Reach, tier.number()), number) {
            return Ok(None);
        }
        let is_symmetric = |slab| {
            worker.describe_symmetries(job, &slab);
            !worker.cube.steps.is_empty()
        };
        let mut slabs = tier.index.slabs(&tier.pages[number]);
        if self.steps == Steps::Symmetries && !slabs.any(is_symmetric) {
            return Ok(None);
        }
        let mut lanes = store.load(Role::Reach, tier, number, job.cubes.views())?;
        if self.steps == Steps::Within {
            let followed = store.load(Role::Followed, tier, number, lanes.count())?;
            store.save(Role::Followed, tier, number, &lanes)?;
            for (lanes, &followed) in
                lanes.view_mut().flat().iter_mut().zip(followed.view().vectors)
            {
                *lanes &= !followed;
            }
        }
        let mut all = lanes.view_mut();
        job.simd.run(
            #[inline(always)]
            |simd| -> Result<()> {
                for slab in tier.index.slabs(&tier.pages[number]) {
                    let mut lanes = all.of(&slab);
                    if !lanes.flat().iter().any(|lanes| lanes.any()) {
                        worker.cube.reset(slab.first, slab.axes);
                    } else if self.steps == Steps::Symmetries {
                        worker.describe_symmetries(job, &slab);
                    } else {
                        worker.describe(job, &tier.index, &slab)?;
                        worker.find_finished(job, &slab);
                        for (views, terminal) in lanes.each().zip(worker.terminals.iter()) {
                            views.iter_mut().for_each(|view| *view &= !terminal.all);
                        }
                    }
                    for target in &self.targets {
                        worker.compile(simd, &tier.index, &target.index, Flow::Forward);
                    }
                }
                Ok(())
            },
        )?;
        let mut program = worker.compiler.finish();
        program.sort();
        Ok(Some(Page { number, lanes, program }))
    }

    /// Follows a batch's steps into the target with this number.
    fn push(&self, batch: &[Page], number: usize, window_bytes: u64) -> Result<()> {
        let (job, tier, target) = (self.context.job, self.tier, self.targets[number]);
        let slot = |slab: usize| slab * self.targets.len() + number;
        let wanted = Wanted::new(target);
        batch.par_iter().for_each(|page| {
            let slabs = 0..tier.pages[page.number].cubes.len();
            slabs.for_each(|slab| wanted.mark(page.program.slab(slot(slab)).others()));
        });
        let views = 0..job.cubes.views();
        let windows = Windows::new(self.context, target, views, window_bytes, wanted)?;
        windows.add(&self.has_grown[number], |cubes, planes| {
            let mut targets = Targets::new(job, &target.index, cubes.clone(), planes);
            if self.steps == Steps::Symmetries {
                targets = targets.for_symmetries();
            }
            batch.par_iter().for_each_init(
                <(Scratch, Frontier)>::default,
                |(scratch, frontier), page| {
                    for (number, slab) in tier.index.slabs(&tier.pages[page.number]).enumerate() {
                        let ops = page.program.slab(slot(number)).within(&cubes);
                        if ops.list.is_empty() {
                            continue;
                        }
                        let lanes = page.lanes.view().skip(slab.vectors.start);
                        job.simd.run(
                            #[inline(always)]
                            |_| frontier.fill(lanes, slab.vectors.len(), |_, _, lanes| lanes),
                        );
                        if !frontier.is_empty() {
                            targets.add(job, scratch, ops, frontier);
                        }
                    }
                },
            );
        })
    }
}
