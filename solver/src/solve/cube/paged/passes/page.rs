//! A page while it is in a batch.
//!
//! It holds little but what its steps have found, since every batch unpacks the settled lanes again.

use std::ops::Range;

use crate::kernel::Scratch;
use crate::solve::cube::cycles::{self, Candidates, Mode, Round, SlabStatus, Updates, is_small};
use crate::solve::cube::index::{Slab, Span};
use crate::solve::cube::paged::sweep::Loaded;
use crate::solve::cube::paged::windows::Wanted;
use crate::solve::cube::planes::{LOST, Pair, Planes, WON, Window};
use crate::solve::cube::program::{OpList, Ops, Program, Transforms};

pub struct Page<'a> {
    pub number: usize,
    span: &'a Span,
    /// What the steps of the dense visits have found, if there are any.
    found: Option<Planes>,
    /// Its ops, unless they are stored.
    pub program: Option<Program>,
    visits: Vec<Visit>,
}

/// A slab whose steps are to be played, by its number in the page.
struct Visit {
    slab: u32,
    mode: Mode,
    /// Only a sparse visit has any.
    candidates: Option<Box<Candidates>>,
}

impl<'a> Page<'a> {
    /// A page with no visits. `found` has two planes, which may hold anything.
    pub fn new(number: usize, span: &'a Span, found: Planes) -> Self {
        Page { number, span, found: Some(found), program: None, visits: Vec::new() }
    }

    /// Adds a visit for each slab in which a lane may change, and notes the cubes that it will read.
    pub fn add_visits(
        &mut self,
        round: &Round,
        (list, transforms): (&OpList, &Transforms),
        values: &mut Planes,
        statuses: &mut [SlabStatus],
        wanted: &Wanted,
    ) {
        let mut values = values.view_mut();
        let mut candidates = Candidates::default();
        let found = pairs(&mut self.found);
        round.job.simd.run(
            #[inline(always)]
            |_| {
                for (number, slab) in round.index.slabs(self.span).enumerate() {
                    let values = &mut values.of(&slab);
                    let (ops, status) = (list.slab(number, transforms), &mut statuses[number]);
                    let mode = round.choose_mode(&slab, ops, status, values, &mut candidates);
                    let Some(mode) = mode else { continue };
                    let mut visit = Visit { slab: number as u32, mode, candidates: None };
                    if let Mode::Dense(_) = mode {
                        for (found, verdicts) in slab.part(found).iter_mut().zip(values.each()) {
                            *found = cycles::nothing_found(verdicts);
                        }
                    } else {
                        let (winning, losing) =
                            (candidates.winning.clone(), candidates.losing.clone());
                        visit.candidates =
                            Some(Box::new(Candidates { winning, losing, news: Vec::new() }));
                    }
                    visit.mark(round, &slab, ops, wanted);
                    self.visits.push(visit);
                }
            },
        );
        self.visits.shrink_to_fit();
        self.found.take_if(|_| self.visits.iter().all(|it| matches!(it.mode, Mode::Sparse)));
    }

    /// Whether its visits read the won lanes, and whether they read the lost ones.
    pub fn planes_read(&self) -> [bool; 2] {
        [WON, LOST].map(|plane| self.visits.iter().any(|it| it.planes().contains(&plane)))
    }

    /// Plays some ops, which all lead into one window.
    pub fn play(
        &mut self,
        round: &Round,
        scratch: &mut Scratch,
        (list, transforms): (&OpList, &Transforms),
        settled: Window,
    ) {
        for visit in &mut self.visits {
            let ops = list.slab(visit.slab as usize, transforms);
            match (visit.mode, &mut visit.candidates) {
                _ if ops.list.is_empty() => {}
                (Mode::Dense(query), _) => {
                    let slab = round.index.slab(self.span, visit.slab as usize);
                    let found = slab.part(pairs(&mut self.found));
                    round.play_densely(scratch, ops, settled, query, found);
                }
                (Mode::Sparse, candidates) => round.job.simd.run(
                    #[inline(always)]
                    |_| candidates.iter_mut().for_each(|it| it.confirm_losses(ops, settled)),
                ),
            }
        }
    }

    /// Closes the lanes that its visits have settled.
    pub fn conclude(
        mut self,
        round: &Round,
        values: &mut Planes,
        statuses: &mut [SlabStatus],
    ) -> Updates {
        let mut updates = Updates::default();
        updates.max_fresh = self.span.vectors.len();
        let mut values = values.view_mut();
        round.job.simd.run(
            #[inline(always)]
            |_| {
                for Visit { slab: number, mode, candidates } in self.visits {
                    let slab = round.index.slab(self.span, number as usize);
                    let values = &mut values.of(&slab);
                    if let Mode::Dense(query) = mode {
                        let found = slab.part(pairs(&mut self.found));
                        let status = &mut statuses[number as usize];
                        round.conclude_densely(slab, query, status, values, found, &mut updates);
                    } else if let Some(candidates) = candidates {
                        round.conclude_sparsely(slab, &candidates, values, &mut updates);
                    }
                }
            },
        );
        updates
    }
}

fn pairs(found: &mut Option<Planes>) -> &mut [Pair] {
    found.as_mut().map_or(&mut [], Planes::pairs_mut)
}

impl Loaded for Page<'_> {
    fn bytes(&self) -> u64 {
        let of_lanes = |Candidates { winning, losing, .. }: &Candidates| {
            size_of::<Candidates>() + size_of_val(&winning[..]) + size_of_val(&losing[..])
        };
        let lanes: usize =
            self.visits.iter().filter_map(|it| it.candidates.as_deref()).map(of_lanes).sum();
        let visits = (size_of_val(&self.visits[..]) + lanes) as u64;
        self.found.as_ref().map_or(0, Planes::bytes)
            + self.program.as_ref().map_or(0, Program::bytes)
            + visits
    }
}

impl Visit {
    /// The planes of the settled lanes that it reads.
    #[inline(always)]
    fn planes(&self) -> Range<usize> {
        match (self.mode, &self.candidates) {
            (Mode::Dense(query), _) => query.planes(),
            (_, Some(candidates)) if !candidates.losing.is_empty() => WON..WON + 1,
            _ => 0..0,
        }
    }

    /// Notes the cubes that it reads.
    #[inline(always)]
    fn mark(&self, round: &Round, slab: &Slab, ops: Ops, wanted: &Wanted) {
        match self.mode {
            _ if self.planes().is_empty() => {}
            // A small slab plays every step, whether its child has news or not.
            Mode::Dense(query) if !query.may_lose && !is_small(slab.vectors.len()) => {
                wanted.mark(ops.others().filter(|&it| round.changes.has_new(it, LOST, query.seen)));
            }
            _ => wanted.mark(ops.others()),
        }
    }
}
