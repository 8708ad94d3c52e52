//! The loops that both stores share: over the tasks of a solve, and over the passes of a tier.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Job;
use super::cycles::{self, Pass};
use super::estimate::TierSize;
use super::index::TierIndex;
use super::journal::Journal;
use super::planes::planes_for;
use super::schedule::{Action, Role, State, Task};
use crate::Result;
use crate::table::{Census, Draft, Extent, IndexRecord, Verdict};

pub struct Driver<'a, 'b> {
    pub job: &'a Job<'a>,
    pub state: State,
    /// Only the leader has one.
    pub writer: Option<&'a mut Writer<'b>>,
}

/// The files of a solve.
pub struct Writer<'a> {
    pub written: Written,
    pub draft: &'a mut Draft,
    pub journal: Journal,
}

/// What is in the draft. The draft's checkpoints save this.
#[derive(Default, Serialize, Deserialize)]
pub struct Written {
    /// The reach of each tier from the first on, block by block; none for a half-move.
    pub reach: Vec<Vec<Extent>>,
    /// Whether the census has shown that an endgame does not hold the start.
    pub lacks_start: bool,
    /// The blocks of the solved tiers, the last tier first.
    pub records: Vec<IndexRecord>,
    pub census: Census,
    /// The greatest depth of each tier that is solved.
    pub deepest: BTreeMap<usize, u32>,
    pub start: Option<Verdict>,
    /// The first blocks of the tier whose reach, or else whose verdicts, are being written.
    pub begun_reach: Vec<Extent>,
    pub begun: Blocks,
}

/// Some blocks of one tier.
#[derive(Default, Serialize, Deserialize)]
pub struct Blocks {
    pub records: Vec<IndexRecord>,
    /// Their positions that can arise, times the census's unit.
    pub census: Census,
}

/// Where the driver stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// The next point at which a solve in memory can take over from one in pages.
    TierIsWritten,
    Finished,
}

impl Driver<'_, '_> {
    /// How many planes a tier's reach has, or its values once it is solved.
    pub fn planes(&self, role: Role, tier: usize) -> usize {
        match role {
            Role::Reach => self.job.cubes.views(),
            _ => planes_for(self.state.deepest[&tier]),
        }
    }

    /// Has a store `run` each task in turn.
    pub fn run_tasks(
        &mut self,
        until: Until,
        mut run: impl FnMut(&mut Self, &Action, usize) -> Result<()>,
    ) -> Result<()> {
        let job = self.job;
        let work = |(action, tier): &Task| job.tiers[*tier].vectors() * action.weight() as f64;
        let mut phase = "";
        while let Some((action, tier)) = self.state.tasks.front().cloned() {
            if phase != action.phase() {
                phase = action.phase();
                let tasks = self.state.tasks.iter().filter(|(it, _)| it.phase() == phase);
                job.meter.begin(phase, tasks.map(work).sum());
            }
            run(self, &action, tier)?;
            self.state.tasks.pop_front();
            if matches!(action, Action::Write(_)) && until == Until::TierIsWritten {
                break;
            }
        }
        Ok(())
    }

    /// Has a store `run` passes over a tier with cycles until nothing more can change. The store
    /// sets [`State::last_change`] when it settles a lane. Returns the tier's greatest depth.
    pub fn run_passes(
        &mut self,
        index: &TierIndex,
        mut run: impl FnMut(&mut Self, Pass) -> Result<()>,
    ) -> Result<u32> {
        let job = self.job;
        let deepest_exit = self.state.deepest[&index.tier];
        let mut work_left = cycles::WEIGHT * index.vectors();
        loop {
            let depth = self.state.finished_passes + 1;
            let exits_remain = depth <= deepest_exit;
            let planes = planes_for(if job.depths { depth.max(deepest_exit) } else { 0 });
            run(self, Pass { depth, exits_remain, planes })?;
            self.state.finished_passes = depth;
            if self.state.last_change < depth && !exits_remain {
                break;
            }
            // The number of passes is not known, but each tends to cost less than the one before.
            job.meter.advance(work_left / 10);
            work_left -= work_left / 10;
        }
        job.meter.advance(work_left);
        let deepest = if job.depths { self.state.last_change } else { 0 };
        self.state.deepest.insert(index.tier, deepest);
        self.state.finished_passes = 0;
        self.state.last_change = 0;
        Ok(deepest)
    }
}
