//! The cube engine: retrograde analysis on 512 positions at a time.
//!
//! A game describes itself as [`Cubes`]. The census then goes through the tiers forwards
//! ([`reach`]) and the solve backwards ([`exits`], [`cycles`]), both on the one [`kernel`]. At most
//! two tiers are in memory. Each is written as soon as it is done, and a solve can resume there.

mod blocks;
mod budget;
mod cycles;
mod estimate;
mod exits;
mod index;
pub(crate) mod kernel;
mod meter;
mod planes;
mod program;
mod reach;
mod tally;
mod worker;

use kalmar_bitboards::internal::{Cubes, Place, Tier};
use serde::{Deserialize, Serialize};

pub(super) use estimate::overhead;
pub(crate) use tally::tally;

use crate::table::{Census, Contents, Draft, Extent, Record};
use crate::{Bytes, Plan, Result, Solver, Verdict};
use budget::Budget;
use index::TierIndex;
use kernel::Simd;
use meter::Meter;
use planes::{DEPTH, LOST, Planes, WON};

/// Larger cubes are cut into slabs of so many axes, which threads share and the cache holds.
const SLAB_AXES: u32 = 20;
/// A table may be this many times smaller than planned.
const BEST_COMPRESSION: u64 = 32;

/// A game that this engine can solve: it has cubes, and one of them holds its start.
#[derive(Clone, Copy)]
pub(crate) struct CubeGame<'a> {
    cubes: &'a dyn Cubes,
    start: Place,
}

/// What every part of one solve needs.
struct Job<'a> {
    cubes: &'a dyn Cubes,
    tiers: Vec<Tier>,
    misere: bool,
    depths: bool,
    simd: Simd,
    budget: Budget,
    meter: Meter<'a>,
}

/// A tier's verdicts.
struct SolvedTier {
    index: TierIndex,
    planes: Planes,
    /// No depth in it is greater.
    deepest: u32,
}

/// What is in the draft. A checkpoint saves this.
#[derive(Default, Serialize, Deserialize)]
struct Written {
    /// The reach of each tier from the start's on, block by block; none for a half-move.
    reach: Vec<Vec<Extent>>,
    #[serde(rename = "index")]
    records: Vec<Record>,
    census: Census,
    /// The tier that was solved last, and its greatest depth.
    solved: Option<(usize, u32)>,
}

impl<'a> CubeGame<'a> {
    pub fn new(solver: &Solver<'a>) -> Option<Self> {
        let cubes = solver.rules.batch().cubes()?;
        Some(CubeGame { cubes, start: cubes.locate(solver.rules.start().key()?)? })
    }

    pub fn plan(self, solver: &Solver) -> Plan {
        estimate::plan(&self.cubes.tiers()[self.start.tier..], solver)
    }

    /// The memory without which the solve cannot even be tried: a plan also allows for great depths.
    pub fn least_memory(self, solver: &Solver) -> Bytes {
        estimate::memory(&self.cubes.tiers()[self.start.tier..], solver, estimate::LIKELY_DEPTH)
    }

    pub fn solve(self, solver: &Solver, simd: Simd, draft: &mut Draft) -> Result<Contents> {
        let plan = self.plan(solver);
        let first = self.start.tier;
        let job = Job {
            cubes: self.cubes,
            tiers: self.cubes.tiers(),
            misere: solver.rules.setting("misere") == Some("yes"),
            depths: solver.depths,
            simd,
            budget: Budget::new(solver.memory, plan.memory, estimate::overhead()),
            meter: Meter::new(solver.progress),
        };
        let resumed = draft.resume::<Written>()?;
        if resumed.is_some() {
            solver.progress.note("resuming from the last finished tier");
        }
        let mut written = resumed.unwrap_or_default();
        draft.reserve(Bytes(plan.disk.0 / BEST_COMPRESSION))?;
        if solver.census && first + written.reach.len() < job.tiers.len() {
            job.find_reach(self.start, &mut written, draft)?;
        }
        let solved = job.solve_back_to(first, &mut written, draft)?;
        Ok(Contents {
            start: Some(solved.verdict(self.start, job.depths)),
            census: written.census,
            index: written.records,
        })
    }
}

impl Job<'_> {
    /// Writes the reach of every tier that `written` lacks.
    fn find_reach(&self, start: Place, written: &mut Written, draft: &mut Draft) -> Result<()> {
        let first = start.tier + written.reach.len().saturating_sub(1);
        self.meter.begin("census", self.tiers[first..].iter().map(estimate::vectors).sum());
        let mut index = TierIndex::new(self, first)?;
        let mut reach = match written.reach.last() {
            Some(extents) => blocks::read_reach(self, &index, extents, draft)?,
            None => {
                let mut reach = Planes::new(self, &index, 2)?;
                reach.view_mut().at(index.vector_of(start))[start.side as usize].set(start.lane);
                reach
            }
        };
        for (number, tier) in self.tiers.iter().enumerate().skip(first) {
            if number > first {
                let next = TierIndex::new(self, number)?;
                reach = reach::spread_onward(self, &index, &reach, &next)?;
                index = next;
            }
            if tier.half_move {
                written.reach.push(Vec::new());
            } else if start.tier + written.reach.len() == number {
                if tier.cyclic {
                    reach::spread_within(self, &index, &mut reach)?;
                }
                reach::close_under_symmetry(self, &index, &mut reach);
                written.reach.push(blocks::write_reach(self, &index, &reach, draft)?);
                if draft.checkpoint_is_due() {
                    draft.checkpoint(written)?;
                }
            }
        }
        Ok(())
    }

    /// Solves and writes every tier down to `first` that `written` lacks, and returns that one.
    fn solve_back_to(
        &self,
        first: usize,
        written: &mut Written,
        draft: &mut Draft,
    ) -> Result<SolvedTier> {
        let mut tier = written.solved.map_or(self.tiers.len(), |(tier, _)| tier);
        let work = |tier: &Tier| {
            estimate::vectors(tier) * if tier.cyclic { 1 + cycles::WEIGHT } else { 1 } as f64
        };
        self.meter.begin("solving", self.tiers[first..tier].iter().map(work).sum());
        let mut next = None;
        if let Some((_, deepest)) = written.solved {
            let records =
                &written.records[written.records.partition_point(|it| it.tier as usize > tier)..];
            next = Some(blocks::read_verdicts(
                self,
                TierIndex::new(self, tier)?,
                records,
                deepest,
                draft,
            )?);
        }
        loop {
            tier -= 1;
            // Writing a tier has parts that only one thread can do, so it goes on beside other work.
            let save = || match &next {
                Some(next)
                    if self.write(next, first, written, draft)? && draft.checkpoint_is_due() =>
                {
                    draft.checkpoint(written)
                }
                _ => Ok(()),
            };
            let (saved, exits) = rayon::join(save, || {
                exits::solve(self, TierIndex::new(self, tier)?, next.as_ref())
            });
            drop(next);
            let mut solved = saved.and(exits)?;
            if self.tiers[tier].cyclic {
                solved = cycles::solve(self, solved)?;
            }
            if tier == first {
                self.write(&solved, first, written, draft)?;
                return Ok(solved);
            }
            next = Some(solved);
        }
    }

    /// Writes a tier unless it is a half-move or is written already, and says whether it did.
    fn write(
        &self,
        solved: &SolvedTier,
        first: usize,
        written: &mut Written,
        draft: &mut Draft,
    ) -> Result<bool> {
        let tier = solved.index.tier;
        if self.tiers[tier].half_move || written.solved.is_some_and(|(last, _)| last == tier) {
            return Ok(false);
        }
        let reach = written.reach.get(tier - first).map_or(&[][..], Vec::as_slice);
        let (records, census) = blocks::write_verdicts(self, solved, reach, draft)?;
        written.records.extend(records);
        written.census = census.merged(std::mem::take(&mut written.census));
        written.solved = Some((tier, solved.deepest));
        Ok(true)
    }
}

impl SolvedTier {
    fn verdict(&self, place: Place, has_depths: bool) -> Verdict {
        let planes = self.planes.view().at(self.index.vector_of(place));
        let depth = planes[DEPTH..]
            .iter()
            .rev()
            .fold(0, |depth, bits| 2 * depth + u32::from(bits.has(place.lane)));
        let verdict = match [WON, LOST].map(|plane| planes[plane].has(place.lane)) {
            [true, _] => Verdict::win(depth),
            [_, true] => Verdict::loss(depth),
            _ => Verdict::DRAW,
        };
        if has_depths { verdict } else { verdict.without_depth() }
    }
}
