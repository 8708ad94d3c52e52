//! A solve as a list of things to do.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::shelves::{Label, Role};
use crate::solve::cube::{Job, Written, cycles, estimate};

/// A solved tier stays on its shelf if one of so many next tiers needs it. Later it is read back.
const SOON: usize = 4;

/// How far a solve has come. All members agree on this.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    /// The first is in hand.
    pub tasks: VecDeque<Task>,
    /// The sweep in hand is done with the pages before this. It may go over later ones again.
    pub next_page: usize,
    /// The greatest depth of each solved tier, and of the exits of the one in hand.
    pub deepest: BTreeMap<usize, u32>,
    /// In a tier with cycles: how many passes are done, and the last that settled a lane.
    pub finished_passes: u32,
    pub last_change: u32,
}

/// Each is for a tier.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    ReadReach(usize),
    Seed(usize),
    SpreadWithin(usize),
    Mirror(usize),
    WriteReach(usize),
    /// Into these children.
    SpreadOnward(usize, Vec<usize>),
    ReadVerdicts(usize),
    Exits(usize),
    Passes(usize),
    WriteVerdicts(usize),
    Forget(Label),
}

impl Task {
    /// The tiers that it works on.
    pub fn tiers(&self, job: &Job) -> Vec<usize> {
        match self {
            Task::SpreadOnward(tier, children) => [&[*tier], &children[..]].concat(),
            Task::Exits(tier) => [&[*tier], &job.children[*tier][..]].concat(),
            Task::Forget(_) => Vec::new(),
            Task::ReadReach(tier)
            | Task::Seed(tier)
            | Task::SpreadWithin(tier)
            | Task::Mirror(tier)
            | Task::WriteReach(tier)
            | Task::ReadVerdicts(tier)
            | Task::Passes(tier)
            | Task::WriteVerdicts(tier) => vec![*tier],
        }
    }

    /// What it counts for in the progress.
    pub fn work(&self, job: &Job) -> f64 {
        match self {
            Task::SpreadOnward(tier, _) | Task::Exits(tier) => estimate::vectors(&job.tiers[*tier]),
            Task::Passes(tier) => estimate::vectors(&job.tiers[*tier]) * cycles::WEIGHT as f64,
            _ => 0.0,
        }
    }
}

impl State {
    /// With nothing on the shelves.
    pub fn after(job: &Job, written: &Written) -> State {
        let mut tasks = Vec::new();
        if job.census && written.deepest.is_empty() {
            add_census(job, job.first + written.reach.len(), &mut tasks);
        }
        add_verdicts(job, written.first_solved(job), &mut tasks);
        State { tasks: tasks.into(), deepest: written.deepest.clone(), ..State::default() }
    }

    /// With only a part of one tier's reach on the shelves.
    pub fn spreading(job: &Job, tier: usize) -> State {
        let mut tasks = vec![Task::SpreadWithin(tier), Task::Mirror(tier), Task::WriteReach(tier)];
        tasks.push(Task::Forget((Role::Reach, tier)));
        add_census(job, tier + 1, &mut tasks);
        add_verdicts(job, job.tiers.len(), &mut tasks);
        State { tasks: tasks.into(), ..State::default() }
    }

    /// With only one tier on the shelves, which is between two passes.
    pub fn passing(job: &Job, written: &Written, tier: usize) -> State {
        let mut tasks = vec![Task::Passes(tier), Task::WriteVerdicts(tier)];
        tasks.push(Task::Forget((Role::Values, tier)));
        add_verdicts(job, tier, &mut tasks);
        State { tasks: tasks.into(), deepest: written.deepest.clone(), ..State::default() }
    }
}

fn add_census(job: &Job, unwritten: usize, tasks: &mut Vec<Task>) {
    let spreads = !job.cubes.all_arise();
    for tier in job.first..job.tiers.len() {
        let mut children = job.children[tier].clone();
        children.retain(|&child| spreads && job.lacks_reach(child, unwritten));
        let is_whole = !job.tiers[tier].half_move;
        if is_whole && tier >= unwritten {
            tasks.push(Task::Seed(tier));
            tasks.extend((spreads && job.tiers[tier].cyclic).then_some(Task::SpreadWithin(tier)));
            tasks.extend(spreads.then_some(Task::Mirror(tier)));
            tasks.push(Task::WriteReach(tier));
        } else if children.is_empty() {
            continue;
        } else if is_whole {
            tasks.push(Task::ReadReach(tier));
        }
        tasks.extend((!children.is_empty()).then_some(Task::SpreadOnward(tier, children)));
        tasks.push(Task::Forget((Role::Reach, tier)));
    }
}

fn add_verdicts(job: &Job, solved: usize, tasks: &mut Vec<Task>) {
    let is_half = |tier: &usize| job.tiers[*tier].half_move;
    let wholes: Vec<usize> = (job.first..solved).rev().filter(|tier| !is_half(tier)).collect();
    let mut shelved = BTreeSet::new();
    for (number, &whole) in wholes.iter().enumerate() {
        for tier in job.halves_of(whole).chain([whole]) {
            let missing = job.children[tier].iter().filter(|&&child| shelved.insert(child));
            tasks.extend(missing.map(|&child| Task::ReadVerdicts(child)));
            tasks.push(Task::Exits(tier));
            shelved.insert(tier);
        }
        let coming =
            wholes[number + 1..].iter().take(SOON).flat_map(|&it| job.halves_of(it).chain([it]));
        let needed: BTreeSet<usize> = coming.flat_map(|tier| job.children[tier].clone()).collect();
        let spent = shelved
            .extract_if(.., |tier| *tier != whole && (is_half(tier) || !needed.contains(tier)));
        tasks.extend(spent.map(|tier| Task::Forget((Role::Values, tier))));
        tasks.extend(job.tiers[whole].cyclic.then_some(Task::Passes(whole)));
        tasks.push(Task::WriteVerdicts(whole));
    }
}
