//! The passes over a tier with cycles, a batch of pages at a time.
//!
//! A batch goes through three steps:
//!
//! 1. **Load** each page that has a slab to visit, and choose each visit's mode.
//! 2. **Play** the visits' steps against the settled lanes, one window at a time.
//! 3. **Conclude** the visits, store the changed pages, and describe the changes as [`Deltas`].
//!
//! At the end of a round the ranks exchange their deltas. So every rank knows which cubes have
//! changed, and loads no page that the changes do not concern.

use std::sync::Mutex;

use kalmar_system::lock;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Context;
use super::sweep::{Loaded, Sweep};
use super::tier::PagedTier;
use super::windows::{PageFlags, Windows};
use crate::Result;
use crate::kernel::Scratch;
use crate::solve::cube::budget::Quota;
use crate::solve::cube::cycles::{
    self, Candidates, Changes, Mode, Round, Settled, SlabStatus, Updates,
};
use crate::solve::cube::driver::Driver;
use crate::solve::cube::index::Slab;
use crate::solve::cube::planes::{LOST, Planes, Window, planes_for};
use crate::solve::cube::program::{Op, Ops, Program};
use crate::solve::cube::schedule::Role;
use crate::solve::cube::worker::{Flow, Worker};

/// What the passes keep for each cube, besides its [`Changes`] and its [`ChildLists`].
pub const BYTES_PER_CYCLIC_CUBE: u64 = (size_of::<SlabStatus>() + size_of::<Delta>()) as u64;

struct Passes<'a> {
    context: &'a Context<'a>,
    tier: &'a PagedTier,
    pages: Vec<Mutex<PageState>>,
    /// The memory for child lists, and for the lanes of one pass's deltas.
    child_quota: Quota,
    delta_quota: Quota,
}

/// What a page keeps from pass to pass. It is empty until the page's first round.
#[derive(Default)]
struct PageState {
    statuses: Vec<SlabStatus>,
    /// Empty if there was no memory for them. Each open slab must then be compiled in every round,
    /// just to see whether a change concerns it.
    children: ChildLists,
}

/// For each slab of a page, the cubes of its own tier that its steps lead to.
///
/// ```text
/// | count | cube ... | count | cube ... | ...
/// ```
#[derive(Default)]
struct ChildLists(Vec<u32>);

/// A page of a batch.
struct Page {
    number: usize,
    values: Planes,
    /// What the steps of the dense visits have found.
    found: Planes,
    program: Program,
    visits: Vec<Visit>,
}

/// A slab that a round concerns, with its numbers in its page and in the page's program.
struct CompiledSlab {
    slab: Slab,
    in_page: usize,
    in_program: usize,
}

/// A slab whose steps are to be played.
struct Visit {
    compiled: CompiledSlab,
    mode: Mode,
    candidates: Candidates,
}

/// A change in one cube: whether any lane is newly won, and whether any is newly lost.
type Delta = (u32, [bool; 2]);

/// Some changes, as the ranks exchange them.
#[derive(Default, Serialize, Deserialize)]
struct Deltas {
    unlisted: Vec<Delta>,
    /// Those whose lanes are few.
    listed: Vec<(Delta, Box<[Settled]>)>,
}

impl Deltas {
    fn is_empty(&self) -> bool {
        self.unlisted.is_empty() && self.listed.is_empty()
    }

    fn append(&mut self, mut more: Deltas) {
        self.unlisted.append(&mut more.unlisted);
        self.listed.append(&mut more.listed);
    }
}

/// Turns a tier's stored exits into its verdicts.
pub fn solve(context: &Context, driver: &mut Driver, tier: &PagedTier) -> Result<()> {
    let (job, index) = (context.job, &tier.index);
    let _per_cube = job.budget.take(index.cubes() as u64 * BYTES_PER_CYCLIC_CUBE)?;
    let list_bytes = Changes::list_bytes(index.vectors() as f64, index.largest_cube()) as usize;
    let list_bytes = list_bytes.min(job.budget.free() as usize / 12);
    let mut changes = Changes::new(job, index, list_bytes)?;
    let passes = Passes {
        context,
        tier,
        pages: tier.pages.iter().map(|_| Mutex::default()).collect(),
        delta_quota: job.budget.quota(list_bytes as u64)?,
        child_quota: job.budget.quota(job.budget.free() / 6)?,
    };
    // The whole first pass is round 0, after which everything counts as new once more. So a solve
    // that resumes within a pass misses nothing that it had settled before.
    let mut number = 0;
    let deepest = driver.run_passes(index, |driver, pass| {
        changes.begin_pass(number);
        passes.delta_quota.refill();
        let mut sweep = Sweep::new(context, driver, tier, pass.planes);
        let mut deltas = Deltas::default();
        loop {
            let round = Round { job, index, changes: &changes, number, pass };
            let load = |worker: &mut Worker, page| passes.load(&round, worker, page);
            let Some(mut batch) = sweep.next(driver, load)? else { break };
            passes.play(&round, &mut batch, sweep.window_bytes)?;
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

impl Passes<'_> {
    /// A page with its visits, unless the round has nothing new for it.
    fn load(&self, round: &Round, worker: &mut Worker, number: usize) -> Result<Option<Page>> {
        let store = &self.context.store;
        let state = &mut *lock(&self.pages[number]);
        let (slabs, mut program) = self.compile(round, worker, number, state)?;
        if slabs.is_empty() {
            return Ok(None);
        }
        program.sort();
        let values = store.load(Role::Values, self.tier, number, round.pass.planes)?;
        let found = Planes::to_fill(&store.pool, self.tier.pages[number].vectors.len(), 2)?;
        let mut page =
            Page { number, values, found, program, visits: Vec::with_capacity(slabs.len()) };
        page.add_visits(round, slabs, &mut state.statuses);
        Ok(Some(page))
    }

    /// The slabs of a page that a round concerns, and their program.
    fn compile(
        &self,
        round: &Round,
        worker: &mut Worker,
        page: usize,
        state: &mut PageState,
    ) -> Result<(Vec<CompiledSlab>, Program)> {
        let (job, index, span) = (round.job, round.index, &self.tier.pages[page]);
        let is_first_round = state.statuses.is_empty();
        state.statuses.resize(span.cubes.len(), SlabStatus::NEW);
        let mut new_lists = ChildLists::default();
        let mut slabs = Vec::new();
        job.simd.run(
            #[inline(always)]
            |simd| -> Result<()> {
                let mut known_lists = state.children.iter();
                let mut in_program = 0;
                for (in_page, slab) in index.slabs(span).enumerate() {
                    let status = state.statuses[in_page];
                    let may_concern = match known_lists.next() {
                        Some(children) => round.concerns(status, children),
                        None => status.is_open(),
                    };
                    if !may_concern {
                        continue;
                    }
                    worker.describe(job, index, &slab)?;
                    worker.compile(simd, index, index, Flow::Back);
                    let children = worker.compiler.program.slab(in_program).others;
                    if is_first_round {
                        new_lists.push(children);
                    }
                    if round.concerns(status, children) {
                        slabs.push(CompiledSlab { slab, in_page, in_program });
                    }
                    in_program += 1;
                }
                Ok(())
            },
        )?;
        if is_first_round && self.child_quota.take(size_of_val(&new_lists.0[..])) {
            new_lists.0.shrink_to_fit();
            state.children = new_lists;
        }
        Ok((slabs, worker.compiler.finish()))
    }

    /// Plays the steps of all a batch's visits.
    fn play(&self, round: &Round, batch: &mut [Page], window_bytes: u64) -> Result<()> {
        let wanted = PageFlags::new(self.tier, false);
        batch.par_iter().for_each(|page| {
            for visit in &page.visits {
                let ops = page.program.slab(visit.compiled.in_program).list;
                wanted.mark(self.tier, ops.iter().filter(|op| visit.needs(round, op)));
            }
        });
        let windows = Windows::new(self.context, self.tier, 2, window_bytes, wanted)?;
        windows.read(Role::Settled, |cubes, settled| {
            batch.par_iter_mut().for_each_init(Scratch::default, |scratch, page| {
                for visit in &mut page.visits {
                    let ops = page.program.slab(visit.compiled.in_program).within(cubes);
                    if !ops.list.is_empty() {
                        visit.play(round, scratch, ops, settled, &mut page.found);
                    }
                }
            });
        })
    }

    /// Closes the lanes that a page's visits have settled, and stores the page if there are any.
    fn conclude(&self, round: &Round, mut page: Page) -> Result<Deltas> {
        let (store, tier) = (&self.context.store, self.tier);
        let mut updates = Updates::default();
        updates.max_fresh = tier.pages[page.number].vectors.len();
        page.conclude_visits(round, &mut lock(&self.pages[page.number]).statuses, &mut updates);
        if updates.changes.is_empty() {
            return Ok(Deltas::default());
        }
        let mut deltas = Deltas::default();
        for change in &updates.changes {
            let delta = (change.slab.cube as u32, change.planes);
            let bytes = |lanes: &[Settled]| size_of_val(lanes) + size_of::<(Delta, &[Settled])>();
            match change.listed().filter(|lanes| self.delta_quota.take(bytes(lanes))) {
                Some(lanes) => deltas.listed.push((delta, lanes.into())),
                None => deltas.unlisted.push(delta),
            }
        }
        // After a resume, this pass may have changed the page before.
        let has_next = store.has((Role::Next, tier.number()), page.number);
        let role = if has_next { Role::Next } else { Role::Settled };
        let mut settled = store.load(role, tier, page.number, 2)?;
        updates.commit(settled.pairs_mut());
        store.save(Role::Next, tier, page.number, &settled)?;
        store.save(Role::Values, tier, page.number, &page.values)?;
        Ok(deltas)
    }

    /// Lets later rounds, on all ranks, see what this one has settled.
    fn end_round(&self, deltas: Deltas, changes: &mut Changes, round: u32) {
        let tier = self.tier.number();
        self.context.store.merge((Role::Next, tier), (Role::Settled, tier));
        let mut listed = Vec::new();
        for deltas in self.context.communicator.all_gather(deltas) {
            for (cube, planes) in deltas.unlisted {
                changes.record(cube as usize, planes, None, round);
            }
            listed.extend(deltas.listed);
        }
        // The slabs of a cube can be listed only if they come together.
        listed.sort_by_key(|&((cube, _), _)| cube);
        for ((cube, planes), lanes) in listed {
            changes.record(cube as usize, planes, Some(&lanes), round);
        }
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
    fn push(&mut self, children: &[u32]) {
        let mut cubes = children.to_vec();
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

impl Page {
    /// Adds a visit for each of some slabs in which a lane may change.
    fn add_visits(&mut self, round: &Round, slabs: Vec<CompiledSlab>, statuses: &mut [SlabStatus]) {
        let mut values = self.values.view_mut();
        round.job.simd.run(
            #[inline(always)]
            |_| {
                for compiled in slabs {
                    let slab = &compiled.slab;
                    let values = &mut values.of(slab);
                    let ops = self.program.slab(compiled.in_program);
                    let status = &mut statuses[compiled.in_page];
                    let mut candidates = Candidates::default();
                    let mode = round.choose_mode(slab, ops, status, values, &mut candidates);
                    let Some(mode) = mode else { continue };
                    if let Mode::Dense(_) = mode {
                        let found = slab.part(self.found.pairs_mut());
                        for (found, verdicts) in found.iter_mut().zip(values.each()) {
                            *found = cycles::nothing_found(verdicts);
                        }
                        candidates = Candidates::default();
                    }
                    candidates.news = Vec::new();
                    candidates.winning.shrink_to_fit();
                    candidates.losing.shrink_to_fit();
                    self.visits.push(Visit { compiled, mode, candidates });
                }
            },
        );
    }

    fn conclude_visits(
        &mut self,
        round: &Round,
        statuses: &mut [SlabStatus],
        updates: &mut Updates,
    ) {
        let mut values = self.values.view_mut();
        round.job.simd.run(
            #[inline(always)]
            |_| {
                for Visit { compiled, mode, candidates } in self.visits.drain(..) {
                    let CompiledSlab { slab, in_page, .. } = compiled;
                    let values = &mut values.of(&slab);
                    match mode {
                        Mode::Sparse => round.conclude_sparsely(slab, &candidates, values, updates),
                        Mode::Dense(query) => {
                            let found = slab.part(self.found.pairs_mut());
                            let status = &mut statuses[in_page];
                            round.conclude_densely(slab, query, status, values, found, updates);
                        }
                    }
                }
            },
        );
    }
}

impl Loaded for Page {
    fn bytes(&self) -> u64 {
        let of_visit = |Visit { candidates: Candidates { winning, losing, .. }, .. }: &Visit| {
            size_of::<Visit>() + size_of_val(&winning[..]) + size_of_val(&losing[..])
        };
        let visits: usize = self.visits.iter().map(of_visit).sum();
        self.values.bytes() + self.found.bytes() + self.program.bytes() + visits as u64
    }
}

impl Visit {
    /// Whether it reads the cube that one of its ops leads to.
    fn needs(&self, round: &Round, op: &Op) -> bool {
        match self.mode {
            Mode::Sparse => !self.candidates.losing.is_empty(),
            Mode::Dense(query) => {
                query.may_lose || round.changes.has_new(op.other.cube, LOST, query.seen)
            }
        }
    }

    /// Plays the `ops` that lead into one window.
    fn play(
        &mut self,
        round: &Round,
        scratch: &mut Scratch,
        ops: Ops,
        settled: Window,
        found: &mut Planes,
    ) {
        match self.mode {
            Mode::Sparse => round.job.simd.run(
                #[inline(always)]
                |_| self.candidates.confirm_losses(ops, settled),
            ),
            Mode::Dense(query) => {
                let found = self.compiled.slab.part(found.pairs_mut());
                round.play_densely(scratch, ops, settled, query, found);
            }
        }
    }
}
