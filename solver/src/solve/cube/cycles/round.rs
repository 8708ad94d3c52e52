//! One visit to a slab: whether it needs one, and which of its lanes that settles.

use std::ops::Range;

use super::changes::{Change, Changes, Children};
use super::due::{Due, find_due};
use super::sparse::Candidates;
use super::{Pass, is_small};
use crate::kernel::{VECTOR_AXES, Vector};
use crate::solve::cube::Job;
use crate::solve::cube::index::{Slab, TierIndex};
use crate::solve::cube::planes::{DEPTH, LOST, Pair, ViewMut, WON};
use crate::solve::cube::program::Ops;

/// What a slab's steps find, for each vector: the lanes with a step that wins, and the lanes that
/// are safe, having a step that does not lose.
pub const WINNING: usize = 0;
pub const SAFE: usize = 1;

/// What a slab keeps from pass to pass.
#[derive(Clone, Copy)]
pub struct SlabStatus {
    /// The round in which it was last visited, or `None` once nothing is open.
    seen: Option<u32>,
    /// The next depth that the best exit of an open lane may have.
    next_due: u32,
}

/// How a slab's steps are to be played.
#[derive(Clone, Copy)]
pub enum Mode {
    /// Only in the lanes of its [`Candidates`].
    Sparse,
    Dense(Query),
}

/// What is asked of all the lanes of a slab.
#[derive(Clone, Copy)]
pub struct Query {
    /// The first round whose changes are new to it.
    pub seen: u32,
    /// Whether a lane may have lost its last safe step.
    pub may_lose: bool,
    /// Whether a step may lead to a new loss.
    pub step_wins: bool,
    /// Whether an exit may win at this depth.
    exit_wins: bool,
}

impl Query {
    /// The planes of the settled lanes that it asks about.
    #[inline(always)]
    pub fn planes(self) -> Range<usize> {
        usize::from(!self.may_lose)..1 + usize::from(self.step_wins)
    }
}

/// What a round has settled in one span, and other slabs must not see before the round ends.
#[derive(Default)]
pub struct Updates {
    pub changes: Vec<Change>,
    /// The planes that have changed, of the changes that do not list their lanes.
    fresh: Vec<Vector>,
    /// The vectors of the span, for which `fresh` gets room once it is needed.
    pub max_fresh: usize,
}

/// What every slab sees in one round: a pass, or without depths a part of one.
pub struct Round<'a> {
    pub job: &'a Job<'a>,
    pub index: &'a TierIndex,
    pub changes: &'a Changes,
    pub number: u32,
    pub pass: Pass,
}

impl SlabStatus {
    pub const NEW: SlabStatus = SlabStatus { seen: Some(0), next_due: 1 };

    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.seen.is_some()
    }
}

/// What a vector's steps have found before any is played. Only an open lane whose best exit loses
/// has to find a safe one.
#[inline(always)]
pub fn nothing_found(verdicts: &[Vector]) -> Pair {
    [Vector::ZERO, verdicts[WON] | !verdicts[LOST]]
}

impl Updates {
    /// Moves the updates into the span's settled lanes.
    pub fn commit(&mut self, settled: &mut [Pair]) {
        let mut fresh = self.fresh.drain(..);
        for Change { slab, lanes, planes } in self.changes.drain(..) {
            let settled = slab.part(settled);
            let Some(lanes) = lanes else {
                for plane in [WON, LOST].into_iter().filter(|&plane| planes[plane]) {
                    settled.iter_mut().zip(&mut fresh).for_each(|(old, new)| old[plane] |= new);
                }
                continue;
            };
            for new in lanes {
                let vector = ((new.lane() - slab.first) >> VECTOR_AXES) as usize;
                settled[vector][new.plane()].set(new.lane());
            }
        }
    }
}

impl Round<'_> {
    /// Whether anything may be new to a slab whose steps lead to these cubes.
    pub fn concerns(&self, status: SlabStatus, children: impl Children) -> bool {
        let is_due = self.pass.exits_remain && status.next_due <= self.pass.depth;
        status.seen.is_some_and(|seen| {
            seen == 0 || is_due || self.changes.new_planes(children, seen).contains(&true)
        })
    }

    /// How a slab is to be played, unless nothing can change in it.
    #[inline(always)]
    pub fn choose_mode(
        &self,
        slab: &Slab,
        ops: Ops,
        status: &mut SlabStatus,
        values: &mut ViewMut,
        candidates: &mut Candidates,
    ) -> Option<Mode> {
        let seen = std::mem::replace(status.seen.as_mut()?, self.number);
        candidates.winning.clear();
        candidates.losing.clear();
        let is_small = is_small(slab.vectors.len());
        let mut due = Due::default();
        if self.pass.exits_remain && status.next_due <= self.pass.depth {
            let max_listed = if is_small { 0 } else { 2 * slab.vectors.len() };
            (due, status.next_due) = find_due(values, max_listed, self.pass.depth, candidates);
        }
        // A lane can only become won through a new loss, and lost through a new win.
        let new = self.changes.new_planes(ops.others(), seen);
        let may_lose = seen == 0 || new[WON] || due.planes[LOST];
        if !may_lose && !new[LOST] && !due.planes[WON] {
            return None;
        }
        if seen > 0
            && !is_small
            && !due.are_many
            && self.changes.find_news(ops.others(), seen, slab.axes, &mut candidates.news)
        {
            self.find_candidates(slab, ops, candidates, values);
            return Some(Mode::Sparse);
        }
        let exit_wins = seen == 0 || due.planes[WON];
        Some(Mode::Dense(Query { seen, may_lose, step_wins: new[LOST], exit_wins }))
    }

    /// Closes the lanes that are settled by what all a slab's steps have `found`.
    #[inline(always)]
    pub fn conclude_densely(
        &self,
        slab: Slab,
        query: Query,
        status: &mut SlabStatus,
        values: &mut ViewMut,
        found: &mut [Pair],
        updates: &mut Updates,
    ) {
        let [won, lost, open] = self.settle(values, found, query.exit_wins, query.may_lose);
        if !open {
            status.seen = None;
        }
        if won || lost {
            let planes = [won, lost];
            let lanes = Changes::list(&slab, found);
            if lanes.is_none() {
                updates.fresh.reserve_exact(2 * updates.max_fresh - updates.fresh.len());
                for plane in [WON, LOST].into_iter().filter(|&plane| planes[plane]) {
                    for found in &*found {
                        updates.fresh.push(found[plane]);
                    }
                }
            }
            updates.changes.push(Change { slab, planes, lanes });
        }
    }

    /// Turns what the steps have `found` into the newly won and lost lanes, and closes those.
    /// Unless an `exit_wins` at this depth, only steps can win.
    /// Returns whether any lane is newly won, is newly lost, and is still open.
    #[inline(always)]
    fn settle(
        &self,
        values: &mut ViewMut,
        found: &mut [Pair],
        exit_wins: bool,
        may_lose: bool,
    ) -> [bool; 3] {
        let mut any = [Vector::ZERO; 3];
        for (verdicts, found) in values.each().zip(found) {
            let open = !(verdicts[WON] & verdicts[LOST]);
            let mut won = open & verdicts[WON] & Vector::splat(exit_wins);
            // A step that wins is safe, though it may not have been asked that.
            let safe = found[SAFE] | found[WINNING];
            let mut lost = open & !safe & verdicts[LOST] & Vector::splat(may_lose);
            // The depths are in other cache lines, so they are read only when they matter.
            if self.pass.exits_remain && (won | lost).any() {
                let due = within(&verdicts[DEPTH..], self.pass.depth);
                won &= due;
                lost &= due;
            }
            won |= open & found[WINNING];
            if (won | lost).any() {
                close(verdicts, won | lost, self.pass.depth);
            }
            *found = [won, lost];
            any = [any[0] | won, any[1] | lost, any[2] | open & !won & !lost];
        }
        [any[0].any(), any[1].any(), any[2].any()]
    }
}

/// Closes some lanes at a depth.
#[inline(always)]
pub fn close(verdicts: &mut [Vector], lanes: Vector, depth: u32) {
    verdicts[WON] |= lanes;
    verdicts[LOST] |= lanes;
    for (place, bit) in verdicts[DEPTH..].iter_mut().enumerate() {
        *bit = lanes.select(Vector::splat(depth >> place & 1 == 1), *bit);
    }
}

/// The lanes whose depth is at most `most`.
#[inline(always)]
pub fn within(depths: &[Vector], most: u32) -> Vector {
    let mut within = Vector::ONES;
    for (place, &bit) in depths.iter().enumerate() {
        within = if most >> place & 1 == 1 { within | !bit } else { within & !bit };
    }
    within
}
