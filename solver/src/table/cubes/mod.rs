//! The cube engine's blocks: the planes of a few cubes, or of one slab of a large one.
//!
//! A plane has one bit for each lane, cube after cube, and each cube takes at least a byte. The
//! planes are "won", "lost", and the bits of the depth from the lowest. The [`codec`] turns them
//! into frames and back.
//!
//! ```text
//! address   | layout 64 | lane 32 |
//! entry     bit of the plane × views + view
//! ```

mod codec;
mod folded;
mod groups;
mod lane_set;
mod shape;
mod source;
#[cfg(feature = "web")]
mod split;
mod symbols;
#[cfg(test)]
mod tests;
mod transposed;

use std::ops::Range;

pub(crate) use codec::Codec;
pub(crate) use folded::is_worth_folding;
use kalmar_bitboards::internal::{Cubes, Key, Layout, Step};
pub(crate) use shape::{Shape, Slab};
pub(crate) use source::CubeSource;

use super::Table;
use super::block::{Address, Block, Classes};
use crate::table::Verdict;

/// How many bytes a plane of a cube takes.
pub(crate) fn bytes_of(axes: u32) -> usize {
    1 << axes.saturating_sub(3)
}

pub(super) fn address(cubes: &dyn Cubes, key: Key) -> Option<Address> {
    let found = cubes.locate(key)?;
    Some(Address {
        tier: found.tier as u32,
        place: place(found.layout, found.lane),
        view: found.view,
    })
}

fn place(layout: Layout, lane: u32) -> u128 {
    u128::from(layout) << 32 | u128::from(lane)
}

pub(crate) struct CubeBlock {
    pub(super) shape: Shape,
    pub(super) verdicts: Vec<u8>,
    planes: usize,
    has_depths: bool,
    views: usize,
    /// A plane for each view, or none.
    pub(super) reach: Vec<u8>,
}

impl CubeBlock {
    pub fn planes(&self) -> usize {
        self.planes
    }

    #[inline(always)]
    pub fn plane(&self, plane: usize) -> &[u8] {
        &self.verdicts[plane * self.len()..][..self.len()]
    }

    /// The lanes that can arise in a view, if that is known.
    #[inline(always)]
    pub fn reach(&self, view: usize) -> Option<&[u8]> {
        self.reach.get(view * self.len()..(view + 1) * self.len())
    }

    pub fn slabs(&self) -> impl Iterator<Item = Slab> + '_ {
        self.shape.slabs()
    }

    /// The verdict whose bits on the planes are `| depth | lost | won |`.
    #[inline]
    pub fn verdict_of(&self, code: u64) -> Verdict {
        let depth = (code >> 2) as u32;
        let verdict =
            [Verdict::DRAW, Verdict::win(depth), Verdict::loss(depth)][code as usize % 4 % 3];
        if self.has_depths { verdict } else { verdict.without_depth() }
    }

    /// The length of a plane.
    #[inline(always)]
    fn len(&self) -> usize {
        self.shape.len()
    }

    /// The verdict at a bit of the planes, unless it is known to be unreachable.
    #[inline]
    fn verdict(&self, bit: usize, view: usize) -> Option<Verdict> {
        let (byte, shift) = (bit / 8, bit % 8);
        if self.reach(view).is_some_and(|reach| reach[byte] >> shift & 1 == 0) {
            return None;
        }
        let bit_on = |plane: usize| {
            u64::from(self.verdicts[plane * self.len() + byte] >> shift & 1) << plane
        };
        Some(self.verdict_of((0..self.planes).map(bit_on).sum()))
    }
}

impl Block for CubeBlock {
    fn bytes(&self) -> usize {
        self.verdicts.capacity() + self.reach.capacity() + self.shape.bytes()
    }

    fn get(&self, address: Address) -> Option<Verdict> {
        let slab = self.shape.slab_of((address.place >> 32) as Layout)?;
        let lane =
            (address.place as u32).checked_sub(slab.first).filter(|lane| lane >> slab.axes == 0)?;
        self.verdict(8 * slab.bytes.start + lane as usize, address.view)
    }

    fn classes(&self, table: &Table, entries: Range<u32>, out: &mut Classes) {
        let Some(cubes) = table.cubes() else { return };
        let views = self.views as u32;
        let first_entry = |slab: &Slab| 8 * views * slab.bytes.start as u32;
        let slabs = self.shape.slabs_from((entries.start / (8 * views)) as usize);
        let mut symmetries: Vec<Step> = Vec::new();
        let mut wanted = Vec::new();
        let mut verdicts = Vec::new();
        let mut keys = Vec::new();
        for slab in slabs.take_while(|slab| first_entry(slab) < entries.end) {
            let start = first_entry(&slab);
            let held = entries.start.max(start)..entries.end.min(start + (views << slab.axes));
            let mut held = held
                .filter_map(|entry| {
                    let view = (entry % views) as usize;
                    let verdict = self.verdict((entry / views) as usize, view)?;
                    Some((slab.first + (entry - start) / views, view, verdict))
                })
                .peekable();
            if held.peek().is_none() {
                continue;
            }
            symmetries.clear();
            cubes.symmetries(slab.layout, &mut symmetries);
            for (lane, view, verdict) in held {
                // The least entry of a class stands for it.
                let image = |it: &Step| (it.apply(lane), cubes.view_after(view, it.frame, false));
                if symmetries.iter().all(|it| !it.when.holds(lane) || image(it) >= (lane, view)) {
                    wanted.push((lane, view));
                    verdicts.push(verdict);
                }
            }
            cubes.keys(slab.layout, &wanted, &mut keys);
            wanted.clear();
            for (key, verdict) in keys.drain(..).zip(verdicts.drain(..)) {
                out.keys.extend(key);
                out.verdicts.extend(key.map(|_| verdict));
            }
        }
    }
}
