//! Finding the lanes that can arise, a batch at a time.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Desk;
use super::ledger::Ledger;
use super::shelves::Role;
use super::sweep::{Loaded, Sweep};
use super::tier::PagedTier;
use super::windows::{Flags, Windows};
use crate::Result;
use crate::solve::cube::kernel::Scratch;
use crate::solve::cube::planes::Planes;
use crate::solve::cube::program::Program;
use crate::solve::cube::reach::{Frontier, Targets, add_roots_of};
use crate::solve::cube::worker::{Flow, Worker};

/// Adds what play begins with in a tier: the start, or the roots of an endgame.
pub fn seed(desk: &Desk, tier: &PagedTier) -> Result<()> {
    let job = desk.job;
    let start = job.start.filter(|start| start.tier == tier.number() && !job.is_endgame);
    let start = start.map(|start| (start, tier.locate(tier.index.vector_of(start))));
    let mut pages = desk.own(0..tier.pages.len());
    pages.retain(|&page| job.is_endgame || start.is_some_and(|(_, (own, _))| own == page));
    pages.into_par_iter().try_for_each_init(Worker::default, |worker, page| {
        let mut reach = desk.shelves.load(Role::Reach, tier, page, job.cubes.views())?;
        match start {
            Some((start, (_, vector))) => reach.vector_mut(vector, start.view).set(start.lane),
            None => add_roots_of(job, worker, &tier.index, &tier.pages[page], reach.view_mut()),
        }
        desk.shelves.store(Role::Reach, tier, page, &reach)
    })
}

/// Follows the steps that stay in a tier until they reach nothing new.
pub fn spread_within(desk: &Desk, ledger: &mut Ledger, tier: &PagedTier) -> Result<()> {
    let spread = Spread::new(desk, tier, vec![tier], Steps::Within);
    let own = desk.own(0..tier.pages.len());
    let has_grown = |&page: &usize| spread.has_grown[0].0[page].load(Relaxed);
    while desk.team.any(own.iter().any(has_grown)) {
        spread.run(ledger)?;
    }
    desk.shelves.forget((Role::Followed, tier.number()));
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Steps {
    Onward,
    Within,
    Symmetries,
}

/// One kind of step, from the reach of a tier to that of its targets.
pub struct Spread<'a> {
    desk: &'a Desk<'a>,
    tier: &'a PagedTier,
    targets: Vec<&'a PagedTier>,
    steps: Steps,
    /// For each target, the pages with lanes that have not been followed.
    has_grown: Vec<Flags>,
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
    pub fn onward(desk: &'a Desk<'a>, tier: &'a PagedTier, children: Vec<&'a PagedTier>) -> Self {
        Spread::new(desk, tier, children, Steps::Onward)
    }

    /// To the images of each cube's lanes under its layout's stabiliser.
    pub fn mirror(desk: &'a Desk<'a>, tier: &'a PagedTier) -> Self {
        Spread::new(desk, tier, vec![tier], Steps::Symmetries)
    }

    fn new(
        desk: &'a Desk<'a>,
        tier: &'a PagedTier,
        targets: Vec<&'a PagedTier>,
        steps: Steps,
    ) -> Self {
        let has_grown = targets.iter().map(|target| Flags::new(target, true)).collect();
        Spread { desk, tier, targets, steps, has_grown }
    }

    /// Follows each step once.
    pub fn run(&self, ledger: &mut Ledger) -> Result<()> {
        let mut sweep = Sweep::new(self.desk, ledger, self.tier, self.desk.job.cubes.views());
        while let Some(batch) = sweep.next(ledger, |worker, page| self.load(worker, page))? {
            for target in 0..self.targets.len() {
                // Each cube of a window has a lock too, which may take as much as its planes.
                self.push(&batch, target, sweep.window_bytes / 2)?;
            }
            sweep.advance(if self.steps == Steps::Onward { batch.len() } else { 0 });
        }
        Ok(())
    }

    fn load(&self, worker: &mut Worker, number: usize) -> Result<Option<Page>> {
        let Spread { desk: Desk { job, shelves, .. }, tier, .. } = self;
        let is_stale =
            self.steps == Steps::Within && !self.has_grown[0].0[number].swap(false, Relaxed);
        if is_stale || !shelves.has((Role::Reach, tier.number()), number) {
            return Ok(None);
        }
        let mut lanes = shelves.load(Role::Reach, tier, number, job.cubes.views())?;
        if self.steps == Steps::Within {
            let followed = shelves.load(Role::Followed, tier, number, lanes.count())?;
            shelves.store(Role::Followed, tier, number, &lanes)?;
            for (lanes, &followed) in
                lanes.view_mut().flat().iter_mut().zip(followed.view().vectors)
            {
                *lanes &= !followed;
            }
        }
        let mut all = lanes.view_mut();
        job.simd.run(
            #[inline(always)]
            |simd| {
                for slab in tier.index.slabs(&tier.pages[number]) {
                    let mut lanes = all.of(&slab);
                    if !lanes.flat().iter().any(|lanes| lanes.any()) {
                        worker.cube.reset(slab.first, slab.axes);
                    } else if self.steps == Steps::Symmetries {
                        worker.describe_symmetries(job, &slab);
                    } else {
                        worker.describe(job, &tier.index, &slab);
                        worker.find_finished(job, &slab);
                        for (views, terminal) in lanes.each().zip(&worker.terminal) {
                            views.iter_mut().for_each(|view| *view &= !terminal.all);
                        }
                    }
                    for target in &self.targets {
                        worker.compile(simd, &tier.index, &target.index, Flow::Forward);
                    }
                }
            },
        );
        let mut program = worker.compiler.finish();
        program.sort();
        Ok(Some(Page { number, lanes, program }))
    }

    /// Follows a batch's steps into the target with this number.
    fn push(&self, batch: &[Page], number: usize, window_bytes: u64) -> Result<()> {
        let (job, tier, target) = (self.desk.job, self.tier, self.targets[number]);
        let slot = |slab: usize| slab * self.targets.len() + number;
        let wanted = Flags::new(target, false);
        batch.par_iter().for_each(|page| {
            let slabs = 0..tier.pages[page.number].cubes.len();
            wanted.mark(target, slabs.flat_map(|slab| page.program.slab(slot(slab)).list));
        });
        let windows = Windows::new(self.desk, target, job.cubes.views(), window_bytes, wanted)?;
        windows.add(&self.has_grown[number], |cubes, planes| {
            let mut targets = Targets::of_part(job, &target.index, cubes.clone(), planes);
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
