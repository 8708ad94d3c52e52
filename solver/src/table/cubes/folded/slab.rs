//! Folding the guards, filters and steps of one slab.
//!
//! A test of the lowest axis becomes a test of the number of ones. No step can copy that axis any
//! more, so each of its values gets a step of its own.

use std::mem::take;

use kalmar_bitboards::internal::{CONSTANT, Cube, End, Filter, Guard, Share, Step};

use crate::kernel::{Selection, Vector, vectors};

/// The folding of one cube, or of one slab.
#[derive(Clone, Copy)]
pub struct Fold {
    /// How many ones its unfolded positions have. It is negative if there are none.
    ones: i8,
}

/// Runs `work` on a slab while it stands for its unfolded lanes.
pub fn unfolded<T>(cube: &mut Cube, work: impl FnOnce(&mut Cube) -> T) -> T {
    let Cube { first, axes, .. } = *cube;
    (cube.first, cube.axes) = (first << 1, axes + 1);
    let result = work(cube);
    (cube.first, cube.axes) = (first, axes);
    result
}

impl Fold {
    /// The fold of a cube with these unfolded `positions`.
    #[inline]
    pub fn new(positions: Guard) -> Fold {
        let (fewest, most) = positions.ones;
        Fold { ones: if fewest == most { most } else { -1 } }
    }

    fn within(self, slab: &Cube) -> Fold {
        Fold { ones: self.ones - slab.first.count_ones() as i8 }
    }

    pub fn positions(self) -> Guard {
        Guard { ones: (self.ones - 1, self.ones), ..Guard::ALL }
    }

    /// If the lane is no position, then neither is the result.
    pub fn unfolded_lane(self, lane: u32) -> u32 {
        lane << 1 | (lane.count_ones() ^ self.ones as u32) & 1
    }

    /// Folds all that the game has appended to a slab. As the game's do, the guards count the ones
    /// of the whole cube.
    pub fn description(self, cube: &mut Cube) {
        let (mut endings, mut blocked) = (take(&mut cube.endings), take(&mut cube.blocked));
        for End { when, filter, .. } in endings.iter_mut().chain(&mut blocked) {
            (*when, *filter) = (self.guard(*when), self.filter(*filter, cube));
        }
        (cube.endings, cube.blocked) = (endings, blocked);

        let mut wins = take(&mut cube.wins);
        for (when, filter) in &mut wins {
            (*when, *filter) = (self.guard(*when), self.filter(*filter, cube));
        }
        cube.wins = wins;

        let mut steps = take(&mut cube.steps);
        // The filter of the last step, unfolded and folded. Many steps share one.
        let mut filters = (Filter::ALL, Filter::ALL);
        split(&mut steps, 0, |step| {
            if step.when.fixed & 1 == 1 && flips_some_copies(step) {
                // Such a step could not be reversed with a count of ones.
                step.filter =
                    self.tabulate(step.filter, Guard::ALL.fixing(1, step.when.value), cube);
                step.when.fixed &= !1;
            } else {
                if step.filter != filters.0 {
                    filters = (step.filter, self.filter(step.filter, cube));
                }
                step.filter = filters.1;
            }
            step.when = self.guard(step.when);
        });
        cube.steps = steps;
    }

    /// Folds the steps from the `first` on, which have no filter and flip nothing.
    pub fn symmetries(self, steps: &mut Vec<Step>, first: usize) {
        split(steps, first, |step| step.when = self.guard(step.when));
    }

    /// Folds a share, which counts the ones of its slab and must hold only positions.
    pub fn share(self, share: Share, cube: &mut Cube) -> Share {
        let slab = self.within(cube);
        let when = slab.guard(share.when);
        let ones = if when.counts() { when.ones } else { slab.positions().ones };
        Share { when: Guard { ones, ..when }, filter: self.filter(share.filter, cube), ..share }
    }

    /// The same positions, and any of the other lanes.
    fn guard(self, Guard { fixed, value, ones: (fewest, most) }: Guard) -> Guard {
        let guard = Guard::ALL.fixing(fixed >> 1, value >> 1);
        let others = self.ones - (value & 1) as i8;
        match fixed & 1 {
            _ if !(fewest..=most).contains(&self.ones) => guard.counting(1, 0),
            1 => Guard { ones: (others, others), ..guard },
            _ => guard,
        }
    }

    fn filter(self, filter: Filter, cube: &mut Cube) -> Filter {
        if filter == Filter::ALL { filter } else { self.tabulate(filter, Guard::ALL, cube) }
    }

    /// A filter of the positions that pass an unfolded filter and guard.
    fn tabulate(self, filter: Filter, when: Guard, cube: &mut Cube) -> Filter {
        let ones = self.within(cube).ones;
        let when = Guard { ones: (ones, ones), ..when };
        let count = vectors(cube.axes);
        let start = cube.leaves.len() as u32;
        for vector in 0..count {
            let positions = Selection::new(cube, when, filter);
            let leaf = folded([positions.lanes(2 * vector), positions.lanes(2 * vector + 1)]);
            cube.leaves.push(leaf.0);
        }
        Filter { start, outer: count as u32 - 1 }
    }
}

/// Renumbers the sources of the steps from the `first` on, and has `finish` fold the lanes of each.
/// A step that copies the lowest axis becomes one for each value that its guard allows there.
fn split(steps: &mut Vec<Step>, first: usize, mut finish: impl FnMut(&mut Step)) {
    let end = steps.len();
    for number in first..end {
        let mut step = steps[number];
        let copy = step.sources.iter().position(|&from| from == 0);
        // Axis 0 wraps round to a constant.
        step.sources = step.sources.map(|from| from.wrapping_sub(u8::from(from != CONSTANT)));
        let Some(to) = copy else {
            finish(steps.push_mut(step));
            continue;
        };
        for value in
            [0, 1].into_iter().filter(|it| (it ^ step.when.value) & step.when.fixed & 1 == 0)
        {
            let (when, flips) = (step.when.fixing(1, value), step.flips ^ value << to);
            finish(steps.push_mut(Step { when, flips, ..step }));
        }
    }
    steps.drain(first..end);
}

/// Whether a step complements some of the axes that it copies, but not all.
fn flips_some_copies(step: &Step) -> bool {
    let mut copies = 0u32;
    for (to, &from) in step.sources.iter().enumerate() {
        copies |= u32::from(from != CONSTANT) << to;
    }
    ![0, copies].contains(&(step.flips & copies))
}

/// For each two lanes of two vectors, whether either is set.
#[inline]
fn folded(unfolded: [Vector; 2]) -> Vector {
    let halved = |mut bits: u32| {
        bits = (bits | bits >> 1) & 0x5555_5555;
        // Each round closes half the gaps.
        bits = (bits | bits >> 1) & 0x3333_3333;
        bits = (bits | bits >> 2) & 0x0f0f_0f0f;
        bits = (bits | bits >> 4) & 0x00ff_00ff;
        (bits | bits >> 8) as u16
    };
    bytemuck::cast(bytemuck::cast::<_, [u32; 32]>(unfolded).map(halved))
}
