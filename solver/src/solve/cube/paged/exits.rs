//! The best move out of a tier, a batch at a time.

use rayon::prelude::*;

use super::Desk;
use super::ledger::Ledger;
use super::shelves::Role;
use super::sweep::{Loaded, Sweep};
use super::tier::PagedTier;
use super::windows::{Flags, Windows};
use crate::Result;
use crate::solve::cube::cycles::close;
use crate::solve::cube::exits;
use crate::solve::cube::exits::Child;
use crate::solve::cube::kernel::{Scratch, Vector};
use crate::solve::cube::planes::{LOST, Planes, WON, planes_for};
use crate::solve::cube::program::Program;
use crate::solve::cube::worker::{Flow, Terminal, Worker};

struct Page {
    number: usize,
    values: Planes,
    /// The lanes in which the game is won and lost. One that is both is drawn, or no position.
    endings: Planes,
    /// For each slab, its steps into each child in turn.
    program: Program,
}

impl Loaded for Page {
    fn bytes(&self) -> u64 {
        self.values.bytes() + self.endings.bytes() + self.program.bytes()
    }
}

/// Shelves a tier's verdicts or, if it has cycles, what its passes begin with.
pub fn solve(desk: &Desk, ledger: &mut Ledger, tier: &PagedTier) -> Result<()> {
    let job = desk.job;
    let depths = ledger.state.deepest.clone();
    let mut children = Vec::from_iter(job.children[tier.number()].iter().map(|it| &desk.tiers[it]));
    let plies = exits::order(job, &mut children, |child| child.number());
    let deepest =
        exits::deepest(job, children.iter().map(|it| (it.number(), depths[&it.number()])));
    ledger.state.deepest.insert(tier.number(), deepest);
    let planes = planes_for(deepest);
    let mut sweep = Sweep::new(desk, ledger, tier, planes);
    let load =
        |worker: &mut Worker, page| load(desk, worker, tier, &children, page, planes).map(Some);
    while let Some(mut batch) = sweep.next(ledger, load)? {
        for (number, child) in children.iter().enumerate() {
            let slot = |slab: usize| slab * children.len() + number;
            let wanted = Flags::new(child, false);
            batch.par_iter().for_each(|page| {
                let slabs = 0..tier.pages[page.number].cubes.len();
                wanted.mark(child, slabs.flat_map(|slab| page.program.slab(slot(slab)).list));
            });
            let child_planes = planes_for(depths[&child.number()]);
            let windows = Windows::new(desk, child, child_planes, sweep.window_bytes, wanted)?;
            windows.read(Role::Values, |cubes, verdicts| {
                let child = Child { index: &child.index, verdicts };
                batch.par_iter_mut().for_each_init(Scratch::default, |scratch, page| {
                    for (number, slab) in tier.index.slabs(&tier.pages[page.number]).enumerate() {
                        let ops = page.program.slab(slot(number)).within(cubes);
                        if !ops.list.is_empty() {
                            child.offer(
                                job,
                                scratch,
                                ops,
                                planes,
                                &mut page.values.view_mut().of(&slab),
                            );
                        }
                    }
                });
            })?;
            if number + 1 == plies {
                batch
                    .par_iter_mut()
                    .for_each(|page| page.values.view_mut().each().for_each(exits::add_ply));
            }
        }
        sweep.advance(batch.len());
        batch.into_par_iter().try_for_each(|page| shelve(desk, tier, page))?;
    }
    Ok(())
}

fn load(
    Desk { job, shelves, .. }: &Desk,
    worker: &mut Worker,
    tier: &PagedTier,
    children: &[&PagedTier],
    number: usize,
    planes: usize,
) -> Result<Page> {
    let span = &tier.pages[number];
    let mut values = Planes::of_part(&shelves.stock, span.vectors.len(), planes)?;
    values.view_mut().each().for_each(|verdicts| verdicts[LOST] = Vector::ONES);
    let mut endings = Planes::to_fill(&shelves.stock, span.vectors.len(), 2)?;
    job.simd.run(
        #[inline(always)]
        |simd| {
            for slab in tier.index.slabs(span) {
                worker.describe(job, &tier.index, &slab);
                for child in children {
                    worker.compile(simd, &tier.index, &child.index, Flow::Back);
                }
                worker.find_terminal(job, &slab);
                for (endings, it) in slab.part(endings.pairs_mut()).iter_mut().zip(&worker.terminal)
                {
                    *endings = [it.all & !it.lost, it.all & !it.won];
                }
            }
        },
    );
    let mut program = worker.compiler.finish();
    program.sort();
    Ok(Page { number, values, endings, program })
}

fn shelve(
    desk: &Desk,
    tier: &PagedTier,
    Page { number, mut values, mut endings, .. }: Page,
) -> Result<()> {
    let is_cyclic = desk.job.tiers[tier.number()].cyclic;
    for (verdicts, endings) in values.view_mut().each().zip(endings.pairs_mut()) {
        let [won, lost] = [endings[WON] & !endings[LOST], endings[LOST] & !endings[WON]];
        let terminal = Terminal { all: endings[WON] | endings[LOST], won, lost };
        if is_cyclic {
            close(verdicts, terminal.all, 0);
            *endings = [won, lost];
        } else {
            exits::end(verdicts, &terminal);
        }
    }
    if is_cyclic {
        desk.shelves.store(Role::Settled, tier, number, &endings)?;
    }
    desk.shelves.store(Role::Values, tier, number, &values)
}
