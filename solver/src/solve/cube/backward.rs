//! The backward half of a solve: each tier after all those that it leads to.
//!
//! Only the tier in hand and one of its children have to be in memory, but each sweep for its exits
//! takes as many children as fit. Others that will be needed again stay while there is room to
//! spare, and are otherwise read back from the draft. Half-moves are never written, and are worked
//! out just before each of their parents.

use std::collections::BTreeMap;

use super::cycles::{self, Unfinished};
use super::exits::Exits;
use super::paged::Writer;
use super::planes::planes_for;
use super::{Job, SolvedTier, blocks, estimate};
use crate::Result;

struct Backward<'a, 'b> {
    job: &'a Job<'a>,
    writer: &'a mut Writer<'b>,
    held: BTreeMap<usize, SolvedTier>,
    /// The tier that was solved last, until it is written.
    unwritten: Option<usize>,
    /// For each tier, the first whole tier that needs it.
    last_needed_by: Vec<usize>,
}

/// Solves and writes every tier that the draft lacks.
pub fn solve(job: &Job, writer: &mut Writer) -> Result<()> {
    let unsolved = job.first..writer.written.first_solved(job);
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
        Backward { job, writer, held: BTreeMap::new(), unwritten: None, last_needed_by };
    for tier in unsolved.rev().filter(|&tier| !job.tiers[tier].half_move) {
        backward.solve(tier)?;
        backward.unwritten = Some(tier);
    }
    backward.write()
}

impl Backward<'_, '_> {
    /// Solves a whole tier.
    fn solve(&mut self, tier: usize) -> Result<()> {
        let job = self.job;
        let unfinished = match self.writer.restore_passes(job, tier)? {
            Some(unfinished) => unfinished,
            None => {
                for half in job.halves_of(tier) {
                    let solved = self.exits(half, tier)?;
                    self.held.insert(half, solved);
                }
                let exits = self.exits(tier, tier)?;
                self.release(&[], tier, u64::MAX)?;
                if !job.tiers[tier].cyclic {
                    self.held.insert(tier, exits);
                    return Ok(());
                }
                Unfinished::new(job, exits)?
            }
        };
        let solved = cycles::solve(job, unfinished, |it| self.writer.save_passes(job, it))?;
        self.held.insert(tier, solved);
        Ok(())
    }

    /// The best exits of a `whole` tier, or of one of its half-moves.
    fn exits(&mut self, tier: usize, whole: usize) -> Result<SolvedTier> {
        let job = self.job;
        let mut exits = Exits::new(job, tier, |child| self.deepest(child));
        let room = self.room_for_children(whole).saturating_sub(exits.bytes(job));
        let mut waiting = exits.children.clone();
        loop {
            let children = Vec::from_iter(waiting.drain(..self.how_many_fit(&waiting, room)));
            self.hold(&children, whole, room)?;
            // Writing a tier has parts that only one thread can do, so it goes on beside other work.
            let unwritten = self.unwritten.take().map(|tier| &self.held[&tier]);
            let children = Vec::from_iter(children.iter().map(|child| &self.held[child]));
            let (saved, gathered) = rayon::join(
                || unwritten.map_or(Ok(()), |solved| write(job, solved, self.writer)),
                || exits.gather(job, &children),
            );
            if let Some(exits) = saved.and(gathered)? {
                return Ok(exits);
            }
        }
    }

    fn deepest(&self, solved: usize) -> u32 {
        self.held.get(&solved).map_or_else(|| self.writer.written.deepest[&solved], |it| it.deepest)
    }

    /// What would be free if only the half-moves of a `whole` tier were held.
    fn room_for_children(&self, whole: usize) -> u64 {
        let halves = Vec::from_iter(self.job.halves_of(whole));
        let others = self.held.iter().filter(|(tier, _)| !halves.contains(tier));
        self.job.budget.free() + others.map(|(_, solved)| solved.bytes()).sum::<u64>()
    }

    /// How much of that room a child takes.
    fn bytes(&self, child: usize) -> u64 {
        let tier = &self.job.tiers[child];
        match self.held.get(&child) {
            Some(_) if tier.half_move => 0,
            Some(held) => held.bytes(),
            None => estimate::most_bytes(tier, planes_for(self.deepest(child))),
        }
    }

    /// How many of some children to take next. The first is taken even if it seems not to fit.
    fn how_many_fit(&self, children: &[usize], room: u64) -> usize {
        let mut bytes = 0;
        let fitting = children.iter().enumerate().take_while(|&(number, &child)| {
            bytes += self.bytes(child);
            number == 0 || bytes <= room
        });
        fitting.count()
    }

    /// Brings some children into their `room`, for a `whole` tier or one of its half-moves.
    fn hold(&mut self, children: &[usize], whole: usize, room: u64) -> Result<()> {
        let job = self.job;
        let needed = Vec::from_iter(job.halves_of(whole).chain(children.iter().copied()));
        let left = room.saturating_sub(children.iter().map(|&child| self.bytes(child)).sum());
        self.release(&needed, whole + 1, left)?;
        for &child in children {
            if !self.held.contains_key(&child) {
                let Writer { written, draft, .. } = &self.writer;
                let deepest = written.deepest[&child];
                let solved = blocks::read_verdicts(job, child, &written.records, deepest, draft)?;
                self.held.insert(child, solved);
            }
        }
        Ok(())
    }

    /// Lets go of all tiers but the `needed` ones, and those that are small enough to keep in `room`
    /// for the tiers before `unsolved`.
    fn release(&mut self, needed: &[usize], unsolved: usize, room: u64) -> Result<()> {
        let mut room = room.min(self.job.budget.well_over());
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
        write(self.job, &self.held[&tier], self.writer)
    }
}

fn write(job: &Job, solved: &SolvedTier, writer: &mut Writer) -> Result<()> {
    let Writer { written, draft, .. } = writer;
    let tier = solved.index.tier;
    let reach = written.reach.get(tier - job.first).map_or(&[][..], Vec::as_slice);
    blocks::write_verdicts(job, solved, reach, &mut written.begun, draft)?;
    let start = job.start.filter(|start| start.tier == tier);
    let start = start.map(|start| solved.verdict(start, job.depths));
    written.end_tier(job, tier, solved.deepest, start);
    if tier > job.first && draft.checkpoint_is_due() { draft.checkpoint(written) } else { Ok(()) }
}
