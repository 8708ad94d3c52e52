//! What has lately been settled in each cube of a tier.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::is_small;
use crate::Result;
use crate::kernel::VECTOR_AXES;
use crate::solve::cube::Job;
use crate::solve::cube::budget::Lease;
use crate::solve::cube::index::{Slab, TierIndex};
use crate::solve::cube::planes::{LOST, Pair, WON};

/// The most changed lanes of a slab that are worth listing: about one for each vector, and some for
/// setting a pull up.
#[inline(always)]
fn max_listed(slab: &Slab) -> usize {
    if is_small(slab.vectors.len()) { 0 } else { slab.vectors.len() + 6 }
}

/// The cubes that a slab's steps lead to.
pub trait Children: ExactSizeIterator<Item = u32> + Clone {}

impl<T: ExactSizeIterator<Item = u32> + Clone> Children for T {}

/// A lane of a cube, and whether it is won or lost: `| lane | plane 1 |`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Settled(u32);

impl Settled {
    #[inline(always)]
    pub fn new(lane: u32, plane: usize) -> Settled {
        Settled(lane << 1 | plane as u32)
    }

    #[inline(always)]
    pub fn lane(self) -> u32 {
        self.0 >> 1
    }

    #[inline(always)]
    pub fn plane(self) -> usize {
        self.0 as usize & 1
    }
}

/// What one round has settled in one slab.
pub struct Change {
    pub slab: Slab,
    /// Whether any lane is won, and whether any is lost.
    pub planes: [bool; 2],
    /// The lanes, if they are few.
    pub lanes: Option<Vec<Settled>>,
}

impl Change {
    /// The change of some lanes, if there are any.
    pub fn of_lanes(slab: Slab, lanes: Vec<Settled>) -> Option<Change> {
        let planes = [WON, LOST].map(|plane| lanes.iter().any(|lane| lane.plane() == plane));
        (!lanes.is_empty()).then_some(Change { slab, planes, lanes: Some(lanes) })
    }

    /// Its lanes, if they are few enough to be followed one by one.
    pub fn listed(&self) -> Option<&[Settled]> {
        self.lanes.as_deref().filter(|lanes| lanes.len() <= max_listed(&self.slab))
    }
}

pub struct Changes {
    /// For each cube, the last round in which its won and its lost lanes changed.
    last: Vec<[u32; 2]>,
    /// The same for any cube. Where the winner makes the last move, a pass changes only one plane.
    latest: [u32; 2],
    /// The lanes that the pass before this one has settled, and those of this one.
    lists: [Lists; 2],
    _memory: Lease,
}

/// The lanes that one pass has settled, cube after cube.
struct Lists {
    /// It never grows past its first capacity.
    lanes: Vec<Settled>,
    segments: Vec<Segment>,
    /// The rounds of the pass that have changed anything. Earlier segments are left over.
    rounds: Range<u32>,
}

/// Where the lanes of one cube are in their [`Lists`].
#[derive(Clone, Default)]
struct Segment {
    /// [`Segment::UNLISTED`] if they were too many.
    lanes: Range<u32>,
    /// The last round that has added to it.
    round: u32,
}

/// Some newly settled lanes of the child of one op.
pub struct News {
    pub op: usize,
    pass: usize,
    lanes: Range<u32>,
}

impl Segment {
    const UNLISTED: Range<u32> = u32::MAX..u32::MAX;
}

impl Changes {
    /// The most that the lanes in the lists take: three for each vector in each of two passes. A
    /// tier whose `largest` cube is small has no lists.
    pub fn list_bytes(vectors: f64, largest: usize) -> f64 {
        if is_small(largest) { 0.0 } else { vectors * (2 * 3 * size_of::<Settled>()) as f64 }
    }

    /// What the rest takes for each cube.
    pub fn bytes_per_cube(largest: usize) -> u64 {
        let segments = if is_small(largest) { 0 } else { 2 * size_of::<Segment>() };
        (size_of::<[u32; 2]>() + segments) as u64
    }

    /// [`Changes::list_bytes`] of a tier.
    pub fn list_bytes_of(index: &TierIndex) -> usize {
        Changes::list_bytes(index.vectors() as f64, index.largest_cube()) as usize
    }

    /// Changes whose listed lanes take so many `bytes`.
    pub fn new(job: &Job, index: &TierIndex, bytes: usize) -> Result<Changes> {
        let largest = index.largest_cube();
        let per_cube = index.cubes() as u64 * Changes::bytes_per_cube(largest);
        let memory = job.budget.take(bytes as u64 + per_cube)?;
        let capacity = (bytes / 2 / size_of::<Settled>()).min(u32::MAX as usize - 1);
        let lists = [(); 2].map(|()| Lists {
            lanes: Vec::with_capacity(capacity),
            segments: vec![Segment::default(); if is_small(largest) { 0 } else { index.cubes() }],
            rounds: 0..0,
        });
        Ok(Changes { last: vec![[0; 2]; index.cubes()], latest: [0; 2], lists, _memory: memory })
    }

    /// Forgets what every slab has seen by now.
    pub fn begin_pass(&mut self, round: u32) {
        self.lists.swap(0, 1);
        self.lists[1].lanes.clear();
        self.lists[1].rounds = round..round;
    }

    /// A slab's newly won and lost lanes as a list, if they are worth listing.
    #[inline(always)]
    pub fn list(slab: &Slab, fresh: &[Pair]) -> Option<Vec<Settled>> {
        let mut count = 0;
        for fresh in fresh {
            count += (fresh[WON] | fresh[LOST]).count() as usize;
            if count > max_listed(slab) {
                return None;
            }
        }
        let mut lanes = Vec::with_capacity(count);
        for (vector, fresh) in (0..).zip(fresh) {
            for plane in [WON, LOST].into_iter().filter(|&plane| fresh[plane].any()) {
                let first = slab.first + (vector << VECTOR_AXES);
                for lane in fresh[plane].lanes() {
                    lanes.push(Settled::new(first + lane, plane));
                }
            }
        }
        Some(lanes)
    }

    /// Notes which `planes` of a cube have changed, and in which lanes if those are listed.
    pub fn record(
        &mut self,
        cube: usize,
        planes: [bool; 2],
        lanes: Option<&[Settled]>,
        round: u32,
    ) {
        for plane in [WON, LOST].into_iter().filter(|&plane| planes[plane]) {
            self.last[cube][plane] = round;
            self.latest[plane] = round;
        }
        let Lists { lanes: all, segments, rounds } = &mut self.lists[1];
        let Some(segment) = segments.get_mut(cube) else { return };
        let end = all.len() as u32;
        // A large cube comes slab by slab, and can be extended only while it is the last.
        let so_far = if rounds.contains(&segment.round) { segment.lanes.clone() } else { end..end };
        let fits =
            |lanes: &&[Settled]| so_far.end == end && lanes.len() <= all.capacity() - all.len();
        let listed = lanes.filter(fits).map(|lanes| {
            all.extend(lanes);
            so_far.start..all.len() as u32
        });
        *segment = Segment { lanes: listed.unwrap_or(Segment::UNLISTED), round };
        rounds.end = round + 1;
    }

    /// Whether a plane of a cube has changed in round `seen` or later.
    #[inline(always)]
    pub fn has_new(&self, cube: u32, plane: usize, seen: u32) -> bool {
        self.last[cube as usize][plane] >= seen
    }

    /// Whether any child has new won lanes since round `seen`, and whether any has new lost ones.
    #[inline(always)]
    pub fn new_planes(&self, children: impl Children, seen: u32) -> [bool; 2] {
        let has_new = |plane: usize| {
            self.latest[plane] >= seen
                && children.clone().any(|cube| self.has_new(cube, plane, seen))
        };
        [has_new(WON), has_new(LOST)]
    }

    /// Replaces `news` by the ops whose `children` have changed in round `seen` or later. Returns
    /// false if some lanes are not listed, or it is quicker to pull a slab of `axes` through each op.
    /// Following a lane takes about as long as pulling a vector.
    #[inline(always)]
    pub fn find_news(
        &self,
        children: impl Children,
        seen: u32,
        axes: u32,
        news: &mut Vec<News>,
    ) -> bool {
        news.clear();
        let mut left = (children.len() << axes) >> VECTOR_AXES;
        for (pass, lists) in self.lists.iter().enumerate() {
            let since = seen.max(lists.rounds.start);
            if since >= lists.rounds.end {
                continue;
            }
            for (number, cube) in children.clone().enumerate() {
                let segment = &lists.segments[cube as usize];
                if segment.round < since {
                    continue;
                }
                if segment.lanes == Segment::UNLISTED || segment.lanes.len() > left {
                    return false;
                }
                left -= segment.lanes.len();
                news.push(News { op: number, pass, lanes: segment.lanes.clone() });
            }
        }
        true
    }

    /// The lanes of some news. A few may be known already.
    #[inline(always)]
    pub fn lanes(&self, news: &News) -> &[Settled] {
        &self.lists[news.pass].lanes[news.lanes.start as usize..news.lanes.end as usize]
    }
}
