//! Playing a slab's steps only in the lanes that lead to a change.
//!
//! Most lanes of a large cube are settled in a few passes, and the rest in a long tail of passes
//! that each settle a handful. Those are found by taking the steps back, one lane at a time.

use kalmar_bitboards::internal::{CONSTANT, Step, submasks};

use super::changes::{Change, News, Settled};
use super::round::{Round, Updates, close, within};
use crate::kernel::{VECTOR_AXES, Vector};
use crate::solve::cube::index::Slab;
use crate::solve::cube::planes::{DEPTH, LOST, ViewMut, WON, Window};
use crate::solve::cube::program::Ops;
use crate::util::prefetch::prefetch;

/// The candidate parents of what has changed: the lanes that a round may settle.
#[derive(Default)]
pub struct Candidates {
    /// The lanes with a step or an exit that wins.
    pub winning: Vec<u32>,
    /// The lanes that may have lost their last safe step, each with scratch for a child's lane.
    pub losing: Vec<(u32, u32)>,
    /// What they are found from.
    pub news: Vec<News>,
}

/// A step taken back, from a lane of its child to the lanes that lead there.
struct Inverse {
    step: Step,
    /// The child's axes that no axis of the parent feeds.
    constant: u32,
    /// The parent's axes that the child does not tell: those that the guard fixes, with its values,
    /// and those that may be anything.
    given: u32,
    lost: u32,
}

impl Inverse {
    #[inline(always)]
    fn new(step: Step, parent_axes: u32) -> Inverse {
        let mut copied = 0;
        let mut constant = 0;
        for to in 0..32 {
            // A constant sets bit 31, which no lane has.
            copied |= 1 << (step.sources[to] % 32);
            constant |= u32::from(step.sources[to] == CONSTANT) << to;
        }
        let uncopied = ((1 << parent_axes) - 1) & !copied;
        Inverse {
            step,
            constant,
            given: uncopied & step.when.value,
            lost: uncopied & !step.when.fixed,
        }
    }

    /// Calls `each` with the lanes that pass the step's guard and lead to `child`.
    #[inline(always)]
    fn parents(&self, child: u32, mut each: impl FnMut(u32)) {
        let bits = child ^ self.step.flips;
        if bits & self.constant != 0 {
            return;
        }
        let mut known = self.given;
        for to in 0..32 {
            known |= (bits >> to & 1) << (self.step.sources[to] % 32);
        }
        for chosen in submasks(self.lost) {
            let parent = known | chosen;
            if self.step.when.holds(parent) {
                each(parent);
            }
        }
    }
}

#[inline(always)]
fn vector(lane: u32) -> usize {
    (lane >> VECTOR_AXES) as usize
}

#[inline(always)]
fn has(values: &mut ViewMut, plane: usize, lane: u32) -> bool {
    values.at(vector(lane))[plane].has(lane)
}

impl Candidates {
    /// Keeps only the losing candidates that have no safe step among `ops`.
    #[inline(always)]
    pub fn confirm_losses(&mut self, ops: Ops, settled: Window) {
        const ILLEGAL: u32 = u32::MAX;
        for op in ops.list {
            if self.losing.is_empty() {
                break;
            }
            let step = ops.step(op);
            let settled = settled.from(op.other.start);
            for (lane, child) in &mut self.losing {
                *child = ILLEGAL;
                if step.when.holds(*lane) && ops.leaf(step.filter, vector(*lane)).has(*lane) {
                    *child = step.apply(*lane);
                    prefetch(&settled.at(vector(*child))[WON]);
                }
            }
            self.losing.retain(|&(_, child)| {
                child == ILLEGAL || settled.at(vector(child))[WON].has(child)
            });
        }
    }
}

impl Round<'_> {
    /// Adds the lanes that lead to the `candidates`' news to them.
    #[inline(always)]
    pub fn find_candidates(
        &self,
        slab: &Slab,
        ops: Ops,
        candidates: &mut Candidates,
        values: &mut ViewMut,
    ) {
        let Candidates { winning, losing, news } = candidates;
        // A step to a new loss wins, and a step to a new win may have been the last safe one.
        for news in &*news {
            let op = &ops.list[news.op];
            let inverse = Inverse::new(ops.step(op), slab.axes);
            for child in self.changes.lanes(news) {
                inverse.parents(
                    child.lane(),
                    #[inline(always)]
                    |lane| {
                        if !ops.leaf(inverse.step.filter, vector(lane)).has(lane) {
                            return;
                        }
                        prefetch(&values.at(vector(lane))[WON]);
                        prefetch(&values.at(vector(lane))[LOST]);
                        if child.plane() == LOST {
                            winning.push(lane)
                        } else {
                            losing.push((lane, 0))
                        }
                    },
                );
            }
        }
        losing.retain(|&(lane, _)| has(values, LOST, lane) & !has(values, WON, lane));
    }

    /// Closes the candidates that are left once the losses are confirmed against all steps.
    #[inline(always)]
    pub fn conclude_sparsely(
        &self,
        slab: Slab,
        Candidates { winning, losing, .. }: &Candidates,
        values: &mut ViewMut,
        updates: &mut Updates,
    ) {
        let lost = losing.iter().map(|&(lane, _)| (lane, LOST));
        let mut settled = Vec::new();
        for (lane, plane) in winning.iter().map(|&lane| (lane, WON)).chain(lost) {
            let is_closed = has(values, WON, lane) && has(values, LOST, lane);
            let depths = &values.at(vector(lane))[DEPTH..];
            let has_deeper_exit = || {
                plane == LOST
                    && self.pass.exits_remain
                    && !within(depths, self.pass.depth).has(lane)
            };
            if !is_closed && !has_deeper_exit() {
                let mut alone = Vector::ZERO;
                alone.set(lane);
                close(values.at(vector(lane)), alone, self.pass.depth);
                settled.push(Settled::new(slab.first + lane, plane));
            }
        }
        updates.changes.extend(Change::of_lanes(slab, settled));
    }
}
