//! The passes over a tier with cycles, a batch at a time.
//!
//! Every member knows which cubes have changed, so a page is unpacked only if that concerns it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Desk;
use super::ledger::Ledger;
use super::shelves::Role;
use super::sweep::{Loaded, Sweep};
use super::tier::PagedTier;
use super::windows::{Flags, Windows};
use crate::Result;
use crate::solve::cube::cycles;
use crate::solve::cube::cycles::{Changes, Frontier, Look, Round, Settled, Suspects, Watch};
use crate::solve::cube::index::Slab;
use crate::solve::cube::kernel::Scratch;
use crate::solve::cube::planes::{LOST, Planes, Window, planes_for};
use crate::solve::cube::program::{Ops, Program};
use crate::solve::cube::worker::{Flow, Worker};

/// What is kept for each cube from pass to pass, besides its children.
pub const BYTES_PER_CUBE: u64 =
    (size_of::<Watch>() + Changes::BYTES_PER_CUBE + size_of::<News>()) as u64;

/// What a page keeps from pass to pass.
#[derive(Default)]
struct Memory {
    watches: Vec<Watch>,
    /// For each slab, how many cubes of the tier its steps lead to, and then those. Without room
    /// for that, only describing a slab tells whether a change concerns it.
    children: Option<Box<[u32]>>,
}

/// A slab whose steps are to be played.
struct Visit {
    number: usize,
    slab: Slab,
    /// Its place in the page's program.
    slot: usize,
    look: Look,
    suspects: Suspects,
}

struct Page {
    number: usize,
    values: Planes,
    /// What the steps have found, where a slab is played densely.
    found: Planes,
    program: Program,
    visits: Vec<Visit>,
}

/// A change in a cube, as all members are told of it.
#[derive(Serialize, Deserialize)]
struct News {
    cube: u32,
    planes: [bool; 2],
    lanes: Option<Box<[Settled]>>,
}

struct Passes<'a> {
    desk: &'a Desk<'a>,
    tier: &'a PagedTier,
    memories: Vec<Mutex<Memory>>,
    /// The bytes that are left for lists of children, and for the lanes of news that waits.
    room_for_children: AtomicU64,
    room_for_news: AtomicU64,
}

/// Finishes a tier whose best exits are shelved.
pub fn solve(desk: &Desk, ledger: &mut Ledger, tier: &PagedTier) -> Result<()> {
    let job = desk.job;
    let _per_cube = job.budget.take(tier.index.cubes() as u64 * BYTES_PER_CUBE)?;
    let lists =
        (tier.index.vectors() * Changes::BYTES_PER_VECTOR).min(job.budget.free() as usize / 12);
    let mut changes = Changes::within(job, &tier.index, lists)?;
    let news_room = job.budget.take(lists as u64 / 4)?;
    let children_room = job.budget.take(job.budget.free() / 6)?;
    let passes = Passes {
        desk,
        tier,
        memories: tier.pages.iter().map(|_| Mutex::default()).collect(),
        room_for_children: children_room.bytes().into(),
        room_for_news: AtomicU64::new(0),
    };
    let deepest_exit = ledger.state.deepest[&tier.number()];
    let mut work_left = cycles::WEIGHT * tier.index.vectors();
    // A whole first pass is round 0, after which everything counts as new once more. So a solve
    // that resumes within a pass misses nothing that it had settled before.
    let mut number = 0;
    loop {
        let depth = ledger.state.finished_passes + 1;
        let exits_remain = depth <= deepest_exit;
        let planes = planes_for(if job.depths { depth.max(deepest_exit) } else { 0 });
        changes.begin_pass(number);
        passes.room_for_news.store(news_room.bytes(), Relaxed);
        let mut sweep = Sweep::new(desk, ledger, tier, planes);
        let mut news = Vec::new();
        loop {
            let round =
                Round { job, index: &tier.index, changes: &changes, number, depth, exits_remain };
            let load = |worker: &mut Worker, page| passes.load(&round, worker, page, planes);
            let Some(batch) = sweep.next(ledger, load)? else { break };
            let before = news.len();
            news.extend(passes.play(&round, batch, sweep.window_bytes)?);
            if desk.team.any(news.len() > before) {
                ledger.state.last_change = depth;
            }
            // Without depths, a pass may see its own results.
            if !job.depths {
                passes.publish(&mut news, &mut changes, number);
                number += u32::from(number > 0);
            }
        }
        passes.publish(&mut news, &mut changes, number);
        number += 1;
        ledger.state.finished_passes = depth;
        job.meter.advance(work_left / 10);
        work_left -= work_left / 10;
        if ledger.state.last_change < depth && !exits_remain {
            break;
        }
    }
    job.meter.advance(work_left);
    let deepest = if job.depths { ledger.state.last_change } else { 0 };
    ledger.state.deepest.insert(tier.number(), deepest);
    ledger.state.finished_passes = 0;
    ledger.state.last_change = 0;
    passes.finish(planes_for(deepest))
}

impl Loaded for Page {
    fn bytes(&self) -> u64 {
        let of_visit = |Visit { suspects, .. }: &Visit| {
            size_of::<Visit>()
                + size_of_val(&suspects.winning[..])
                + size_of_val(&suspects.doubtful[..])
        };
        let visits: usize = self.visits.iter().map(of_visit).sum();
        self.values.bytes() + self.found.bytes() + self.program.bytes() + visits as u64
    }
}

/// Takes some bytes of a room, if it has them.
fn take(room: &AtomicU64, bytes: usize) -> bool {
    room.try_update(Relaxed, Relaxed, |left| left.checked_sub(bytes as u64)).is_ok()
}

impl Passes<'_> {
    fn memory(&self, page: usize) -> MutexGuard<'_, Memory> {
        self.memories[page].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A page with its visits, unless the round has nothing new for it.
    fn load(
        &self,
        round: &Round,
        worker: &mut Worker,
        number: usize,
        planes: usize,
    ) -> Result<Option<Page>> {
        let span = &self.tier.pages[number];
        let memory = &mut *self.memory(number);
        let (slabs, mut program) = self.compile(round, worker, number, memory);
        if slabs.is_empty() {
            return Ok(None);
        }
        program.sort();
        let mut values = self.desk.shelves.load(Role::Values, self.tier, number, planes)?;
        let mut found = Planes::to_fill(&self.desk.shelves.stock, span.vectors.len(), 2)?;
        let mut visits = Vec::with_capacity(slabs.len());
        let mut all = values.view_mut();
        round.job.simd.run(
            #[inline(always)]
            |simd| {
                for (number, slab, slot) in slabs {
                    let values = &mut all.of(&slab);
                    let watch = &mut memory.watches[number];
                    let mut suspects = Suspects::default();
                    let look =
                        round.look(simd, &slab, program.slab(slot), watch, values, &mut suspects);
                    if let Some(Look::Dense(_)) = look {
                        for (found, verdicts) in
                            slab.part(found.pairs_mut()).iter_mut().zip(values.each())
                        {
                            *found = cycles::nothing_found(verdicts);
                        }
                        suspects = Suspects::default();
                    }
                    suspects.winning.shrink_to_fit();
                    suspects.doubtful.shrink_to_fit();
                    visits.extend(look.map(|look| Visit { number, slab, slot, look, suspects }));
                }
            },
        );
        Ok(Some(Page { number, values, found, program, visits }))
    }

    /// The slabs of a page that a round concerns, each with its number and its place in the program.
    fn compile(
        &self,
        round: &Round,
        worker: &mut Worker,
        page: usize,
        memory: &mut Memory,
    ) -> (Vec<(usize, Slab, usize)>, Program) {
        let (job, index, span) = (round.job, round.index, &self.tier.pages[page]);
        let is_first = memory.watches.is_empty();
        memory.watches.resize(span.cubes.len(), Watch::NEW);
        let mut known = memory.children.as_deref();
        let mut learnt = Vec::new();
        let mut slabs = Vec::new();
        let mut slots = 0..;
        job.simd.run(
            #[inline(always)]
            |simd| {
                for (number, slab) in index.slabs(span).enumerate() {
                    let watch = memory.watches[number];
                    let children = known.as_mut().and_then(|known| {
                        let count = *known.split_off_first()?;
                        known.split_off(..count as usize)
                    });
                    if !children
                        .map_or(watch.is_open(), |it| round.concerns(watch, it.iter().copied()))
                    {
                        continue;
                    }
                    worker.describe(job, index, &slab);
                    worker.compile(simd, index, index, Flow::Back);
                    let slot = slots.next().unwrap_or_default();
                    let children =
                        worker.compiler.program.slab(slot).list.iter().map(|op| op.other.cube);
                    if is_first {
                        let mut children: Vec<u32> = children.clone().collect();
                        children.sort_unstable();
                        children.dedup();
                        learnt.push(children.len() as u32);
                        learnt.append(&mut children);
                    }
                    if round.concerns(watch, children) {
                        slabs.push((number, slab, slot));
                    }
                }
            },
        );
        if is_first && take(&self.room_for_children, size_of_val(&learnt[..])) {
            memory.children = Some(learnt.into());
        }
        (slabs, worker.compiler.finish())
    }

    /// Plays a batch's steps, shelves what they settle, and tells of that.
    fn play(&self, round: &Round, mut batch: Vec<Page>, window_bytes: u64) -> Result<Vec<News>> {
        let wanted = Flags::new(self.tier, false);
        batch.par_iter().for_each(|page| {
            for Visit { slot, look, suspects, .. } in &page.visits {
                let is_wanted = |op: &_| match look {
                    Look::Sparse => !suspects.doubtful.is_empty(),
                    Look::Dense(it) => it.may_lose || round.changes.has_new(op, LOST, it.seen),
                };
                wanted.mark(
                    self.tier,
                    page.program.slab(*slot).list.iter().filter(|op| is_wanted(op)),
                );
            }
        });
        Windows::new(self.desk, self.tier, 2, window_bytes, wanted)?.read(
            Role::Settled,
            |cubes, settled| {
                batch.par_iter_mut().for_each_init(Scratch::default, |scratch, page| {
                    for visit in &mut page.visits {
                        let ops = page.program.slab(visit.slot).within(cubes);
                        visit.play(round, scratch, ops, settled, &mut page.found);
                    }
                });
            },
        )?;
        let news = batch.into_par_iter().map(|page| self.conclude(round, page));
        Ok(news.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn conclude(&self, round: &Round, page: Page) -> Result<Vec<News>> {
        let Page { number: page, mut values, mut found, visits, .. } = page;
        let watches = &mut self.memory(page).watches;
        let mut frontier = Frontier::default();
        frontier.most_fresh = self.tier.pages[page].vectors.len();
        let mut all = values.view_mut();
        round.job.simd.run(
            #[inline(always)]
            |_| {
                for Visit { number, slab, look, suspects, .. } in visits {
                    let values = &mut all.of(&slab);
                    match look {
                        Look::Sparse => {
                            round.conclude_sparsely(slab, &suspects, values, &mut frontier)
                        }
                        Look::Dense(questions) => {
                            let found = slab.part(found.pairs_mut());
                            round.conclude_densely(
                                slab,
                                questions,
                                &mut watches[number],
                                values,
                                found,
                                &mut frontier,
                            );
                        }
                    }
                }
            },
        );
        let news = frontier.changes.iter().map(|change| News {
            cube: change.slab.cube as u32,
            planes: change.planes,
            lanes: change
                .listed()
                .filter(|it| take(&self.room_for_news, size_of_val(*it)))
                .map(Box::from),
        });
        let news: Vec<News> = news.collect();
        if !news.is_empty() {
            let shelves = &self.desk.shelves;
            // After a resume, this pass may have been here before.
            let is_again = shelves.has((Role::Next, self.tier.number()), page);
            let mut settled = shelves.load(
                if is_again { Role::Next } else { Role::Settled },
                self.tier,
                page,
                2,
            )?;
            frontier.commit(settled.pairs_mut());
            shelves.store(Role::Next, self.tier, page, &settled)?;
            shelves.store(Role::Values, self.tier, page, &values)?;
        }
        Ok(news)
    }

    /// Lets later rounds see what has been settled.
    fn publish(&self, news: &mut Vec<News>, changes: &mut Changes, round: u32) {
        let tier = self.tier.number();
        self.desk.shelves.transfer((Role::Next, tier), (Role::Settled, tier));
        for News { cube, planes, lanes } in
            self.desk.team.share(std::mem::take(news)).into_iter().flatten()
        {
            changes.record(cube as usize, planes, lanes.as_deref(), round);
        }
    }

    /// Turns the shelved planes into so many of verdicts.
    fn finish(&self, planes: usize) -> Result<()> {
        let (shelves, tier) = (&self.desk.shelves, self.tier);
        self.desk.own(0..tier.pages.len()).into_par_iter().try_for_each(|page| {
            let mut values = shelves.load(Role::Values, tier, page, planes)?;
            cycles::finish(
                &mut values.view_mut(),
                shelves.load(Role::Settled, tier, page, 2)?.pairs(),
            );
            shelves.store(Role::Values, tier, page, &values)
        })?;
        shelves.forget((Role::Settled, tier.number()));
        Ok(())
    }
}

impl Visit {
    /// Plays those of its steps that lead into one window.
    fn play(
        &mut self,
        round: &Round,
        scratch: &mut Scratch,
        ops: Ops,
        settled: Window,
        found: &mut Planes,
    ) {
        match self.look {
            _ if ops.list.is_empty() => {}
            Look::Sparse => round.job.simd.run(
                #[inline(always)]
                |simd| self.suspects.acquit(simd, ops, settled),
            ),
            Look::Dense(questions) => {
                round.play_densely(
                    scratch,
                    ops,
                    settled,
                    questions,
                    self.slab.part(found.pairs_mut()),
                );
            }
        }
    }
}
