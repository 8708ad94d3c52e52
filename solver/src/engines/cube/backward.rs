//! The backward half of a solve: each tier after all those that it leads to.
//!
//! Only the tier in hand and its children have to be in memory. Others that will be needed again stay
//! while there is room to spare, and are otherwise read back from the draft. Half-moves are never
//! written, and are worked out just before each of their parents.

use std::collections::BTreeMap;

use super::index::TierIndex;
use super::{Job, SolvedTier, Written, blocks, cycles, estimate, exits};
use crate::Result;
use crate::table::Draft;

struct Backward<'a> {
    job: &'a Job<'a>,
    written: &'a mut Written,
    draft: &'a mut Draft,
    held: BTreeMap<usize, SolvedTier>,
    /// The tier that was solved last, until it is written.
    unwritten: Option<usize>,
    /// For each tier, the first whole tier that needs it.
    last_needed_by: Vec<usize>,
}

/// Solves and writes every tier that `written` lacks.
pub fn solve(job: &Job, written: &mut Written, draft: &mut Draft) -> Result<()> {
    let unsolved = job.first..written.deepest.keys().next().map_or(job.tiers.len(), |&tier| tier);
    let work = |tier: usize| {
        let weight = if job.tiers[tier].cyclic { 1 + cycles::WEIGHT } else { 1 };
        estimate::vectors(&job.tiers[tier]) * weight as f64
    };
    job.meter.begin("solving", unsolved.clone().map(work).sum());
    let mut last_needed_by = vec![usize::MAX; job.tiers.len()];
    for tier in unsolved.clone() {
        let parent = if job.tiers[tier].half_move { last_needed_by[tier] } else { tier };
        job.children[tier]
            .iter()
            .for_each(|&it| last_needed_by[it] = last_needed_by[it].min(parent));
    }
    let mut backward =
        Backward { job, written, draft, held: BTreeMap::new(), unwritten: None, last_needed_by };
    for tier in unsolved.rev().filter(|&tier| !job.tiers[tier].half_move) {
        backward.solve(tier, tier)?;
        backward.unwritten = Some(tier);
    }
    backward.write()
}

impl Backward<'_> {
    /// Solves a whole tier, or one of the half-moves of a `whole` one.
    fn solve(&mut self, tier: usize, whole: usize) -> Result<()> {
        let job = self.job;
        let is_half = |tier: &usize| job.tiers[*tier].half_move;
        let halves = Vec::from_iter(job.children[whole].iter().copied().filter(is_half));
        for &half in halves.iter().filter(|_| tier == whole) {
            self.solve(half, whole)?;
        }
        let children = &job.children[tier];
        self.release(&[&children[..], &halves].concat(), whole + 1)?;
        for &child in children {
            if !self.held.contains_key(&child) {
                let deepest = self.written.deepest[&child];
                let solved =
                    blocks::read_verdicts(job, child, &self.written.records, deepest, self.draft)?;
                self.held.insert(child, solved);
            }
        }
        // Writing a tier has parts that only one thread can do, so it goes on beside other work.
        let unwritten = self.unwritten.take().map(|tier| &self.held[&tier]);
        let children: Vec<&SolvedTier> = children.iter().map(|child| &self.held[child]).collect();
        let (saved, exits) = rayon::join(
            || unwritten.map_or(Ok(()), |solved| write(job, solved, self.written, self.draft)),
            || exits::solve(job, TierIndex::new(job, tier)?, &children),
        );
        let mut solved = saved.and(exits)?;
        if tier == whole {
            self.release(&[], whole)?;
        }
        if job.tiers[tier].cyclic {
            solved = cycles::solve(job, solved)?;
        }
        self.held.insert(tier, solved);
        Ok(())
    }

    /// Lets go of all tiers but the `needed` ones, and those that are small enough to keep for the
    /// tiers before `unsolved`.
    fn release(&mut self, needed: &[usize], unsolved: usize) -> Result<()> {
        let mut room = self.job.budget.well_over();
        let mut released = Vec::new();
        for (&tier, solved) in self.held.iter().rev().filter(|(tier, _)| !needed.contains(tier)) {
            let is_wanted = !self.job.tiers[tier].half_move && self.last_needed_by[tier] < unsolved;
            match room.checked_sub(solved.bytes()).filter(|_| is_wanted) {
                Some(left) => room = left,
                None => released.push(tier),
            }
        }
        if self.unwritten.is_some_and(|tier| released.contains(&tier)) {
            self.write()?;
        }
        self.held.retain(|tier, _| !released.contains(tier));
        Ok(())
    }

    fn write(&mut self) -> Result<()> {
        let Some(tier) = self.unwritten.take() else { return Ok(()) };
        write(self.job, &self.held[&tier], self.written, self.draft)
    }
}

fn write(job: &Job, solved: &SolvedTier, written: &mut Written, draft: &mut Draft) -> Result<()> {
    let tier = solved.index.tier;
    let reach = written.reach.get(tier - job.first).map_or(&[][..], Vec::as_slice);
    let blocks = blocks::write_verdicts(job, solved, reach, draft)?;
    let start = job.start.filter(|start| start.tier == tier);
    let start = start.map(|start| solved.verdict(start, job.depths));
    written.add_tier(tier, blocks, solved.deepest, start);
    if tier > job.first && draft.checkpoint_is_due() { draft.checkpoint(written) } else { Ok(()) }
}
