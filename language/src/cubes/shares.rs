//! Parting the lanes of a slab by the pieces that each side has.

use std::collections::BTreeMap;

use kalmar_bitboards::internal::{Cube, Filter, Layout, Leaf, Logic, Share};

use super::FileCubes;
use super::board::Board;
use super::layouts::Masks;
use super::sectors::Sector;
use crate::ground::effects::Counts;

/// With fewer layouts, a sector's shares would take too much memory for the time that they save.
const MANY_LAYOUTS: u64 = 1024;

/// The shares of a whole cube, which are the same for all the layouts of a sector.
pub struct Shares {
    list: Vec<Share>,
    leaves: Vec<Leaf>,
}

impl Shares {
    /// The same shares in another cube, which gets their leaves.
    fn copy_to(&self, cube: &mut Cube) -> impl Iterator<Item = Share> {
        let offset = cube.leaves.len() as u32;
        cube.leaves.extend_from_slice(&self.leaves);
        self.list.iter().map(move |&share| match share.filter {
            Filter::ALL => share,
            filter => Share { filter: Filter { start: filter.start + offset, ..filter }, ..share },
        })
    }
}

impl FileCubes {
    /// Adds the shares of a slab, with the pieces of the sides as they are stored.
    pub(super) fn add_shares(&self, layout: Layout, cube: &mut Cube, out: &mut Vec<Share>) {
        let (sector, masks) = self.split(layout);
        if cube.axes < sector.axes || sector.layouts < MANY_LAYOUTS {
            return out.extend(self.find_shares(sector, masks, cube));
        }
        let shares = sector.shares.get_or_init(|| {
            let mut whole = Cube::default();
            whole.reset(0, sector.axes);
            Shares { list: self.find_shares(sector, masks, &mut whole), leaves: whole.leaves }
        });
        out.extend(shares.copy_to(cube));
    }

    fn find_shares(&self, sector: &Sector, masks: Masks, cube: &mut Cube) -> Vec<Share> {
        let mut parts: BTreeMap<[u32; 2], Vec<Counts>> = BTreeMap::new();
        for counts in &sector.materials {
            parts.entry(self.regions.pieces(counts)).or_default().push(*counts);
        }
        let share = |(pieces, materials): (_, Vec<Counts>)| {
            self.share(sector, masks, cube, &materials, pieces)
        };
        parts.into_iter().filter_map(share).collect()
    }

    /// The lanes of a slab that have one of some materials, if there are any.
    pub(super) fn share(
        &self,
        sector: &Sector,
        masks: Masks,
        cube: &mut Cube,
        materials: &[Counts],
        pieces: [u32; 2],
    ) -> Option<Share> {
        let board = Board::new(&self.scheme.groups, masks, 0, cube.first, cube.axes);
        let lanes =
            self.lanes_with(sector, &board, &mut Logic { leaves: &mut cube.leaves }, materials);
        (!lanes.is_none()).then(|| Share { when: lanes.guard(), filter: lanes.filter, pieces })
    }
}
