//! The best move out of a tier, a batch at a time.

use rayon::prelude::*;

use super::Context;
use super::sweep::{Loaded, Sweep};
use super::tier::PagedTier;
use super::windows::{Wanted, Windows};
use crate::Result;
use crate::kernel::{Scratch, Terminal, Vector};
use crate::solve::cube::compiler::Flow;
use crate::solve::cube::cycles::close;
use crate::solve::cube::driver::Driver;
use crate::solve::cube::exits::{Child, Exits, add_ply, end};
use crate::solve::cube::planes::{LOST, Planes, WON};
use crate::solve::cube::program::Program;
use crate::solve::cube::schedule::Role;
use crate::solve::cube::worker::Worker;

struct Page {
    number: usize,
    values: Planes,
    /// The lanes in which the game is won and lost. A lane that is both is drawn, or no position.
    endings: Planes,
    /// For each slab, its steps into each child in turn.
    program: Program,
}

impl Loaded for Page {
    fn bytes(&self) -> u64 {
        self.values.bytes() + self.endings.bytes() + self.program.bytes()
    }
}

/// Stores a tier's verdicts or, if it has cycles, what its passes begin with.
pub fn solve(context: &Context, driver: &mut Driver, tier: &PagedTier) -> Result<()> {
    let job = context.job;
    let exits = Exits::new(job, &mut driver.state, tier.number());
    let children = Vec::from_iter(exits.children.iter().map(|child| &context.tiers[child]));
    let mut sweep = Sweep::new(context, driver, tier, exits.planes);
    let load = |worker: &mut Worker, page| {
        load(context, worker, tier, &children, page, exits.planes).map(Some)
    };
    while let Some(mut batch) = sweep.next(driver, load)? {
        for (number, child) in children.iter().enumerate() {
            let slot = |slab: usize| slab * children.len() + number;
            let wanted = Wanted::new(child);
            batch.par_iter().for_each(|page| {
                let slabs = 0..tier.pages[page.number].cubes.len();
                slabs.for_each(|slab| wanted.mark(page.program.slab(slot(slab)).others()));
            });
            let planes = driver.planes(Role::Values, child.number());
            let windows = Windows::new(context, child, 0..planes, sweep.window_bytes, wanted)?;
            windows.read(Role::Values, |cubes, verdicts| {
                let child = Child { index: &child.index, verdicts };
                batch.par_iter_mut().for_each_init(Scratch::default, |scratch, page| {
                    let mut values = page.values.view_mut();
                    for (number, slab) in tier.index.slabs(&tier.pages[page.number]).enumerate() {
                        let ops = page.program.slab(slot(number)).within(cubes);
                        if !ops.list.is_empty() {
                            child.offer(job, scratch, ops, exits.planes, &mut values.of(&slab));
                        }
                    }
                });
                Ok(())
            })?;
            if exits.adds_ply_after(number) {
                batch.par_iter_mut().for_each(|it| it.values.view_mut().each().for_each(add_ply));
            }
        }
        sweep.advance(batch.len());
        batch.into_par_iter().try_for_each(|page| finish(context, tier, page))?;
    }
    Ok(())
}

fn load(
    Context { job, store, .. }: &Context,
    worker: &mut Worker,
    tier: &PagedTier,
    children: &[&PagedTier],
    number: usize,
    planes: usize,
) -> Result<Page> {
    let span = &tier.pages[number];
    let mut values = Planes::of_part(&store.pool, span.vectors.len(), planes)?;
    values.view_mut().each().for_each(|verdicts| verdicts[LOST] = Vector::ONES);
    let mut endings = Planes::to_fill(&store.pool, span.vectors.len(), 2)?;
    job.simd.run(
        #[inline(always)]
        |simd| -> Result<()> {
            for slab in tier.index.slabs(span) {
                worker.describe(job, &tier.index, &slab)?;
                for child in children {
                    worker.compile(simd, &tier.index, &child.index, Flow::Back);
                }
                worker.find_terminal(job, &slab);
                for (endings, it) in
                    slab.part(endings.pairs_mut()).iter_mut().zip(worker.terminals.iter())
                {
                    *endings = [it.all & !it.lost, it.all & !it.won];
                }
            }
            Ok(())
        },
    )?;
    let mut program = worker.compiler.finish();
    program.sort();
    Ok(Page { number, values, endings, program })
}

/// Applies a page's endings, and stores it.
fn finish(
    context: &Context,
    tier: &PagedTier,
    Page { number, mut values, mut endings, .. }: Page,
) -> Result<()> {
    let is_cyclic = context.job.tiers[tier.number()].cyclic;
    for (verdicts, endings) in values.view_mut().each().zip(endings.pairs_mut()) {
        let [won, lost] = [endings[WON] & !endings[LOST], endings[LOST] & !endings[WON]];
        let terminal = Terminal { all: endings[WON] | endings[LOST], won, lost };
        if is_cyclic {
            close(verdicts, terminal.all, 0);
            *endings = [won, lost];
        } else {
            end(verdicts, &terminal);
        }
    }
    if is_cyclic {
        context.store.save(Role::Settled, tier, number, &endings)?;
    }
    context.store.save(Role::Values, tier, number, &values)
}
