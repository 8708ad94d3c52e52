//! A solve as a list of tasks.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use Action::{Exits, Forget, Passes, Read, Seed, SpreadOnward, SpreadWithin, Symmetrise, Write};
use Role::{Reach, Values};
use serde::{Deserialize, Serialize};

use super::driver::Written;
use super::{Job, cycles};

/// A solved tier stays in the store if one of the next `LOOKAHEAD` tiers needs it.
const LOOKAHEAD: usize = 4;

/// How far a solve has come. All ranks agree on this.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    /// The first task is in hand.
    pub tasks: VecDeque<Task>,
    /// The sweep in hand is done with the pages before this. It may go over later ones again.
    pub next_page: usize,
    /// The greatest depth of each solved tier, and of the exits of the tier in hand.
    pub deepest: BTreeMap<usize, u32>,
    /// In a tier with cycles: how many passes are done, and the last that settled a lane.
    pub finished_passes: u32,
    pub last_change: u32,
}

/// One step of a solve: what to do, and to which tier.
pub type Task = (Action, usize);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// Reads the reach or the values back from the draft.
    Read(Role),
    Write(Role),
    Forget(Role),
    /// Adds the start, or the roots of an endgame, to the reach.
    Seed,
    /// Follows the steps that stay in the tier until they reach nothing new.
    SpreadWithin,
    /// Closes each cube's reach under its layout's stabiliser.
    Symmetrise,
    /// Follows the steps into these children.
    SpreadOnward(Vec<usize>),
    Exits,
    Passes,
}

/// The pages of one tier in one role.
pub type PageSet = (Role, usize);

/// What some planes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// The lanes that are known to arise.
    Reach,
    /// The reached lanes whose steps have been followed.
    Followed,
    /// Best exits, and in the end verdicts.
    Values,
    /// The won and the lost lanes that a pass sees.
    Settled,
    /// [`Role::Settled`] with what the pass in hand has added, for the pages that it has changed.
    Next,
}

impl Action {
    /// The name under which its progress is shown.
    pub fn phase(&self) -> &'static str {
        match self {
            Read(Values) | Write(Values) | Forget(Values) | Exits | Passes => "solving",
            _ => "census",
        }
    }

    /// What each vector counts for in that progress.
    pub fn weight(&self) -> usize {
        match self {
            Write(Reach) | SpreadOnward(_) | Exits => 1,
            Passes => cycles::WEIGHT,
            _ => 0,
        }
    }
}

impl State {
    /// All that a draft lacks, beginning with an empty store.
    pub fn after(job: &Job, written: &Written) -> State {
        let mut tasks = Vec::new();
        if job.census && written.deepest.is_empty() {
            add_census(job, job.first + written.reach.len(), &mut tasks);
        }
        let first_solved = written.deepest.keys().next().map_or(job.tiers.len(), |&tier| tier);
        add_verdicts(job, first_solved, &mut tasks);
        State { tasks: tasks.into(), deepest: written.deepest.clone(), ..State::default() }
    }

    /// The same point in the solve, for a store that holds only the tier in hand. That is what a
    /// solve in memory saves and restores. `None` except between two rounds of a tier with cycles.
    pub fn with_one_tier(&self, job: &Job) -> Option<State> {
        let mut tasks = Vec::new();
        match *self.tasks.front()? {
            (SpreadWithin, tier) => {
                tasks.extend(
                    [SpreadWithin, Symmetrise, Write(Reach), Forget(Reach)].map(|it| (it, tier)),
                );
                add_census(job, tier + 1, &mut tasks);
                add_verdicts(job, job.tiers.len(), &mut tasks);
            }
            // With depths, half a pass has results that the other half must not see.
            (Passes, tier) if !job.depths || self.next_page == 0 => {
                tasks.extend([Passes, Write(Values), Forget(Values)].map(|it| (it, tier)));
                add_verdicts(job, tier, &mut tasks);
            }
            _ => return None,
        }
        Some(State { tasks: tasks.into(), next_page: 0, deepest: self.deepest.clone(), ..*self })
    }
}

/// Adds the census of the tiers from `unwritten` on, in the order of play.
fn add_census(job: &Job, unwritten: usize, tasks: &mut Vec<Task>) {
    let spreads = !job.cubes.all_arise();
    for tier in job.first..job.tiers.len() {
        let mut children = job.children[tier].clone();
        children.retain(|&child| spreads && lacks_reach(job, child, unwritten));
        if tier < unwritten && children.is_empty() {
            continue;
        }
        if job.is_half_move(tier) {
            // Its parents have filled in its reach, which is not written.
        } else if tier < unwritten {
            tasks.push((Read(Reach), tier));
        } else {
            tasks.push((Seed, tier));
            tasks.extend((spreads && job.tiers[tier].cyclic).then_some((SpreadWithin, tier)));
            tasks.extend(spreads.then_some((Symmetrise, tier)));
            tasks.push((Write(Reach), tier));
        }
        tasks.extend((!children.is_empty()).then_some((SpreadOnward(children), tier)));
        tasks.push((Forget(Reach), tier));
    }
}

/// Whether a tier's reach is still to be found, or is a half-move's on the way to one that is.
fn lacks_reach(job: &Job, tier: usize, unwritten: usize) -> bool {
    let leads_on = || job.children[tier].iter().any(|&child| lacks_reach(job, child, unwritten));
    tier >= unwritten || job.is_half_move(tier) && leads_on()
}

/// Adds the solving of the tiers before `solved`, each after all that it leads to. Half-moves are
/// never written, and are worked out just before each of their parents.
fn add_verdicts(job: &Job, solved: usize, tasks: &mut Vec<Task>) {
    let with_half_moves = |whole: usize| {
        job.children[whole].iter().copied().filter(|&child| job.is_half_move(child)).chain([whole])
    };
    let wholes = Vec::from_iter((job.first..solved).rev().filter(|&tier| !job.is_half_move(tier)));
    let mut stored = BTreeSet::new();
    for (number, &whole) in wholes.iter().enumerate() {
        for tier in with_half_moves(whole) {
            let missing = job.children[tier].iter().filter(|&&child| stored.insert(child));
            tasks.extend(missing.map(|&child| (Read(Values), child)));
            tasks.push((Exits, tier));
            stored.insert(tier);
        }
        let coming = wholes[number + 1..].iter().take(LOOKAHEAD).copied().flat_map(with_half_moves);
        let needed = BTreeSet::from_iter(coming.flat_map(|tier| &job.children[tier]));
        let is_spent =
            |tier: &usize| *tier != whole && (job.is_half_move(*tier) || !needed.contains(tier));
        tasks.extend(stored.extract_if(.., is_spent).map(|tier| (Forget(Values), tier)));
        tasks.extend(job.tiers[whole].cyclic.then_some((Passes, whole)));
        tasks.push((Write(Values), whole));
    }
}
