//! The passes over a tier with cycles, a batch of pages at a time.
//!
//! A batch goes through three steps:
//!
//! 1. **Load** each [`page`] that has a slab to visit, and choose each visit's mode.
//! 2. **Play** the visits' steps against the settled lanes, one window at a time.
//! 3. **Conclude** the visits, store the changed pages, and describe the changes as [`Deltas`].
//!
//! At the end of a round the ranks exchange their deltas. So every rank knows which cubes have
//! changed, and loads no page that the changes do not concern.

mod deltas;
mod page;
mod stored_ops;

use std::sync::Mutex;

use deltas::{Delta, Deltas};
use kalmar_system::lock;
use page::Page;
use rayon::prelude::*;
use stored_ops::StoredOps;
pub use stored_ops::stores_ops;

use super::Context;
use super::sweep::Sweep;
use super::tier::PagedTier;
use super::windows::{Wanted, Windows};
use crate::Result;
use crate::kernel::Scratch;
use crate::solve::cube::budget::Quota;
use crate::solve::cube::compiler::Flow;
use crate::solve::cube::cycles::{self, Changes, Children, Round, SlabStatus};
use crate::solve::cube::driver::Driver;
use crate::solve::cube::planes::{DEPTH, LOST, Planes, WON, planes_for};
use crate::solve::cube::program::{OpList, Program, Transforms};
use crate::solve::cube::schedule::Role;
use crate::solve::cube::worker::Worker;

/// What the passes keep for each cube, besides its [`Changes`] and its [`ChildLists`].
pub const BYTES_PER_CYCLIC_CUBE: u64 = (size_of::<SlabStatus>() + size_of::<Delta>()) as u64;

struct Passes<'a> {
    context: &'a Context<'a>,
    tier: &'a PagedTier,
    pages: Vec<Mutex<PageState>>,
    stored: StoredOps<'a>,
    /// The memory for child lists, and for the lanes of one pass's deltas.
    child_quota: Quota,
    delta_quota: Quota,
}

/// What a page keeps from pass to pass. It is empty until the page's first round.
#[derive(Default)]
struct PageState {
    statuses: Vec<SlabStatus>,
    /// Empty if its ops are stored, or there was no memory. In that case each open slab must be
    /// compiled in every round, just to see whether a change concerns it.
    children: ChildLists,
}

/// For each slab of a page, the cubes of its own tier that its steps lead to.
///
/// ```text
/// | count | cube ... | count | cube ... | ...
/// ```
#[derive(Default)]
struct ChildLists(Vec<u32>);

/// Turns a tier's stored exits into its verdicts.
pub fn solve(context: &Context, driver: &mut Driver, tier: &PagedTier) -> Result<()> {
    let (job, index) = (context.job, &tier.index);
    let _per_cube = job.budget.take(index.cubes() as u64 * BYTES_PER_CYCLIC_CUBE)?;
    let list_bytes = Changes::list_bytes_of(index).min(job.budget.free() as usize / 12);
    let mut changes = Changes::new(job, index, list_bytes)?;
    let stored = StoredOps::new(context, tier)?;
    let is_stored = stored.has_most(tier.pages.len());
    let passes = Passes {
        context,
        tier,
        pages: tier.pages.iter().map(|_| Mutex::default()).collect(),
        stored,
        delta_quota: job.budget.quota(list_bytes as u64)?,
        child_quota: job.budget.quota(if is_stored { 0 } else { job.budget.free() / 6 })?,
    };
    // The whole first pass is round 0, after which everything counts as new once more. So a solve
    // that resumes within a pass misses nothing that it had settled before.
    let mut number = 0;
    let deepest = driver.run_passes(index, |driver, pass| {
        changes.begin_pass(number);
        passes.delta_quota.refill();
        let mut sweep = Sweep::new(context, driver, tier, pass.planes);
        if is_stored {
            // Each window reads the ops again.
            sweep.give_window_half();
        }
        let mut deltas = Deltas::default();
        loop {
            let round = Round { job, index, changes: &changes, number, pass };
            let wanted = Wanted::new(tier);
            let load = |worker: &mut Worker, page| passes.load(&round, worker, page, &wanted);
            let Some(mut batch) = sweep.next(driver, load)? else { break };
            passes.play(&round, &mut batch, wanted, sweep.window_bytes)?;
            let concluded = batch.into_par_iter().map(|page| passes.conclude(&round, page));
            let concluded = concluded.collect::<Result<Vec<_>>>()?;
            if context.communicator.any(concluded.iter().any(|deltas| !deltas.is_empty())) {
                driver.state.last_change = pass.depth;
            }
            concluded.into_iter().for_each(|more| deltas.append(more));
            // Without depths, a pass may see its own results, so each batch is a round.
            if !job.depths {
                passes.end_round(std::mem::take(&mut deltas), &mut changes, number);
                number += u32::from(number > 0);
            }
        }
        passes.end_round(deltas, &mut changes, number);
        number += 1;
        Ok(())
    })?;
    passes.finish(planes_for(deepest))
}

impl<'a> Passes<'a> {
    /// A page with its visits, unless the round has nothing new for it.
    fn load(
        &self,
        round: &Round,
        worker: &mut Worker,
        number: usize,
        wanted: &Wanted,
    ) -> Result<Option<Page<'a>>> {
        let (store, span) = (&self.context.store, &self.tier.pages[number]);
        let state = &mut *lock(&self.pages[number]);
        let is_first_round = state.statuses.is_empty();
        state.statuses.resize(span.cubes.len(), SlabStatus::NEW);
        if !state.statuses.iter().any(|status| status.is_open()) {
            return Ok(None);
        }
        let compile = || self.compile(round, worker, number, state, is_first_round);
        let program = (!self.stored.has(number)).then(compile).transpose()?;
        let list = &mut worker.read_ops;
        let transforms = self.ops_of(number, program.as_ref(), list)?;
        let concerns =
            |(slab, &status)| round.concerns(status, list.slab(slab, transforms).others());
        if !state.statuses.iter().enumerate().any(concerns) {
            return Ok(None);
        }
        let planes = if round.pass.exits_remain { round.pass.planes } else { DEPTH };
        let mut values = store.load(Role::Values, self.tier, number, planes)?;
        let found = Planes::to_fill(&store.pool, span.vectors.len(), 2)?;
        let mut page = Page::new(number, span, found);
        page.add_visits(round, (list, transforms), &mut values, &mut state.statuses, wanted);
        page.program = program;
        Ok(Some(page))
    }

    /// A page's program, in which the slabs that a round cannot concern have no ops.
    fn compile(
        &self,
        round: &Round,
        worker: &mut Worker,
        page: usize,
        state: &mut PageState,
        is_first_round: bool,
    ) -> Result<Program> {
        let (job, index) = (round.job, round.index);
        let mut new_lists = ChildLists::default();
        let mut known_lists = state.children.iter();
        for (slab, &status) in index.slabs(&self.tier.pages[page]).zip(&state.statuses) {
            let may_concern = match known_lists.next() {
                Some(children) => round.concerns(status, children.iter().copied()),
                None => status.is_open(),
            };
            if !may_concern {
                worker.compiler.end_slab();
                continue;
            }
            worker.describe(job, index, &slab)?;
            worker.compile(job.simd, index, index, Flow::Back);
            if is_first_round {
                new_lists.push(worker.compiler.last_slab().others());
            }
        }
        drop(known_lists);
        if is_first_round && self.child_quota.take(size_of_val(&new_lists.0[..])) {
            new_lists.0.shrink_to_fit();
            state.children = new_lists;
        }
        Ok(worker.compiler.finish())
    }

    /// Replaces `list` by a page's ops, from its program or else from the scratch file. Gives their
    /// transforms.
    fn ops_of<'p>(
        &'p self,
        page: usize,
        program: Option<&'p Program>,
        list: &mut OpList,
    ) -> Result<&'p Transforms> {
        let Some(program) = program else { return self.stored.read(page, list) };
        list.ops.clone_from(&program.list.ops);
        list.ends.clone_from(&program.list.ends);
        Ok(&program.transforms)
    }

    /// Plays the steps of all a batch's visits.
    fn play(&self, round: &Round, batch: &mut [Page], wanted: Wanted, bytes: u64) -> Result<()> {
        let own = batch.par_iter().map(Page::planes_read).collect::<Vec<_>>();
        let is_read = |plane: usize| self.context.communicator.any(own.iter().any(|it| it[plane]));
        let planes = usize::from(!is_read(WON))..1 + usize::from(is_read(LOST));
        if planes.is_empty() {
            return Ok(());
        }
        let windows = Windows::new(self.context, self.tier, planes, bytes, wanted)?;
        windows.read(Role::Settled, |cubes, settled| {
            let fresh = <(Scratch, OpList)>::default;
            batch.par_iter_mut().try_for_each_init(fresh, |(scratch, list), page| {
                let program = page.program.take();
                let transforms = self.ops_of(page.number, program.as_ref(), list)?;
                list.keep_within(cubes);
                page.play(round, scratch, (list, transforms), settled);
                page.program = program;
                Ok(())
            })
        })
    }

    /// Closes the lanes that a page's visits have settled, and stores the page if there are any.
    fn conclude(&self, round: &Round, page: Page) -> Result<Deltas> {
        let (store, tier, number) = (&self.context.store, self.tier, page.number);
        let mut values = store.load(Role::Values, tier, number, round.pass.planes)?;
        let mut updates =
            page.conclude(round, &mut values, &mut lock(&self.pages[number]).statuses);
        let deltas = Deltas::of(&updates, &self.delta_quota);
        if deltas.is_empty() {
            return Ok(deltas);
        }
        // After a resume, this pass may have changed the page before.
        let has_next = store.has((Role::Next, tier.number()), number);
        let role = if has_next { Role::Next } else { Role::Settled };
        let mut settled = store.load(role, tier, number, 2)?;
        updates.commit(settled.pairs_mut());
        store.save(Role::Next, tier, number, &settled)?;
        store.save(Role::Values, tier, number, &values)?;
        Ok(deltas)
    }

    /// Lets later rounds, on all ranks, see what this one has settled.
    fn end_round(&self, deltas: Deltas, changes: &mut Changes, round: u32) {
        let tier = self.tier.number();
        self.context.store.merge((Role::Next, tier), (Role::Settled, tier));
        deltas.exchange(self.context.communicator, changes, round);
    }

    /// Turns the stored values into verdicts of `planes` planes.
    fn finish(&self, planes: usize) -> Result<()> {
        let (store, tier) = (&self.context.store, self.tier);
        let own = self.context.communicator.own_pages(0..tier.pages.len());
        own.into_par_iter().try_for_each(|page| {
            let mut values = store.load(Role::Values, tier, page, planes)?;
            let settled = store.load(Role::Settled, tier, page, 2)?;
            cycles::finish(&mut values.view_mut(), settled.pairs());
            store.save(Role::Values, tier, page, &values)
        })?;
        store.forget((Role::Settled, tier.number()));
        Ok(())
    }
}

impl ChildLists {
    /// Adds the list of the next slab.
    fn push(&mut self, children: impl Children) {
        let mut cubes = Vec::from_iter(children);
        cubes.sort_unstable();
        cubes.dedup();
        self.0.push(cubes.len() as u32);
        self.0.extend(cubes);
    }

    fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let count = *rest.split_off_first()?;
            rest.split_off(..count as usize)
        })
    }
}
