//! What has lately been settled in each cube of a tier.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::solve::cube::Job;
use crate::solve::cube::budget::Lease;
use crate::solve::cube::index::{Slab, TierIndex};
use crate::solve::cube::kernel::VECTOR_AXES;
use crate::solve::cube::planes::{LOST, Pair, WON};
use crate::solve::cube::program::Op;

/// Listing lanes pays only where cubes have, on average, at least this many vectors.
const LARGE_CUBE: usize = 4;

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
        self.lanes.as_deref().filter(|lanes| lanes.len() <= self.slab.vectors.len())
    }
}

pub struct Changes {
    /// For each cube, the last round in which its won and its lost lanes changed.
    last: Vec<[u32; 2]>,
    /// A list for each cube, or none at all if the tier's cubes are small.
    lists: Vec<List>,
    /// The first rounds of the pass before this one, and of this one.
    pass_starts: [u32; 2],
    /// How many lanes the lists have, and how many they may have.
    listed: usize,
    max_listed: usize,
    _memory: Lease,
}

/// The lanes of a cube that were settled in this pass and the one before, each with its round.
#[derive(Clone, Default)]
struct List {
    lanes: Vec<(u32, Settled)>,
    /// The last round whose lanes were too many to list: over one for each vector.
    overflowed: u32,
}

impl Changes {
    /// The most that the lists take for each vector: a lane in each of two passes, and spare room.
    pub const BYTES_PER_VECTOR: usize = 3 * size_of::<(u32, Settled)>();

    /// What the rest takes for each cube.
    pub const BYTES_PER_CUBE: usize = size_of::<[u32; 2]>() + size_of::<List>();

    /// Changes whose lists take at most `bytes`.
    pub fn new(job: &Job, index: &TierIndex, bytes: usize) -> Result<Changes> {
        let listed = if index.vectors() >= LARGE_CUBE * index.cubes() { index.cubes() } else { 0 };
        Ok(Changes {
            last: vec![[0; 2]; index.cubes()],
            lists: vec![List::default(); listed],
            pass_starts: [0; 2],
            listed: 0,
            max_listed: 2 * (bytes / Changes::BYTES_PER_VECTOR),
            _memory: job.budget.take(bytes as u64)?,
        })
    }

    /// Forgets what every slab has seen by now.
    pub fn begin_pass(&mut self, round: u32) {
        self.pass_starts = [self.pass_starts[1], round];
        for list in &mut self.lists {
            list.lanes.retain(|&(round, _)| round >= self.pass_starts[0]);
            list.lanes.shrink_to_fit();
        }
        self.listed = self.lists.iter().map(|list| list.lanes.len()).sum();
    }

    /// A slab's newly won and lost lanes as a list, if they are worth listing.
    #[inline(always)]
    pub fn list(&self, slab: &Slab, fresh: &[Pair]) -> Option<Vec<Settled>> {
        if self.lists.is_empty() {
            return None;
        }
        let mut lanes = Vec::new();
        for (vector, fresh) in (0..).zip(fresh) {
            for plane in [WON, LOST].into_iter().filter(|&plane| fresh[plane].any()) {
                let first = slab.first + (vector << VECTOR_AXES);
                lanes.extend(fresh[plane].lanes().map(|lane| Settled::new(first + lane, plane)));
            }
            if lanes.len() > slab.vectors.len() {
                return None;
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
        }
        let Some(list) = self.lists.get_mut(cube) else { return };
        match lanes.filter(|lanes| self.listed + lanes.len() <= self.max_listed) {
            Some(lanes) => {
                self.listed += lanes.len();
                list.lanes.extend(lanes.iter().map(|&lane| (round, lane)));
            }
            None => list.overflowed = round,
        }
    }

    /// Whether a plane of an op's child has changed in round `seen` or later.
    #[inline(always)]
    pub fn has_new(&self, op: &Op, plane: usize, seen: u32) -> bool {
        self.last[op.other.cube as usize][plane] >= seen
    }

    /// Whether any child has new won lanes since round `seen`, and whether any has new lost ones.
    #[inline(always)]
    pub fn new_planes(&self, children: impl Iterator<Item = u32>, seen: u32) -> [bool; 2] {
        let lasts = children.map(|cube| self.last[cube as usize]);
        let latest = lasts.fold([0; 2], |a, b| [a[WON].max(b[WON]), a[LOST].max(b[LOST])]);
        latest.map(|round| round >= seen)
    }

    /// Whether all that is new in the children is listed, and is quicker to follow lane by lane
    /// than to pull `vectors` vectors through each op.
    #[inline(always)]
    pub fn are_few(&self, ops: &[Op], seen: u32, vectors: usize) -> bool {
        let mut lanes = 0;
        let mut changed =
            ops.iter().filter(|op| self.has_new(op, WON, seen) || self.has_new(op, LOST, seen));
        !self.lists.is_empty()
            && changed.all(|op| {
                lanes += self.new_lanes(op, seen).len();
                self.lists[op.other.cube as usize].overflowed < seen && lanes < ops.len() * vectors
            })
    }

    /// The listed lanes of an op's child that were settled in round `seen` or later.
    #[inline(always)]
    pub fn new_lanes(&self, op: &Op, seen: u32) -> impl ExactSizeIterator<Item = Settled> + Clone {
        let has_any = self.has_new(op, WON, seen) || self.has_new(op, LOST, seen);
        let lanes = if has_any { &self.lists[op.other.cube as usize].lanes[..] } else { &[] };
        lanes[lanes.partition_point(|&(round, _)| round < seen)..].iter().map(|&(_, lane)| lane)
    }
}
