//! The cube engine's blocks: the planes of a few cubes, or of one slab of a large one.
//!
//! A plane has one bit for each lane, cube after cube, and each cube takes at least a byte. The
//! planes are "won", "lost", and the bits of the depth from the lowest.
//!
//! ```text
//! verdicts   | planes or bytes | later layouts | count of planes 1 | coding 1 |
//! reach      | a plane for each view | 1 if the later ones are XORed with the first |
//!
//! later layouts   each one's distance from the one before, in LEB128
//! coding          0: plane after plane    1: a byte for each lane, whose bit p is plane p
//! address         | layout 64 | lane 32 |
//! entry           bit of the plane × views + view
//! ```

use std::ops::Range;

use kalmar_bitboards::internal::{Cubes, Key, Layout, MAX_AXES, Step};

use super::block::{Address, Block, Classes};
use super::keyed::{read_varint, write_varint};
use super::{Extent, Frame, IndexRecord, Table};
use crate::table::Verdict;
use crate::util::bits::transposed;

const MAX_PLANES: usize = 34;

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
    layouts: Vec<Layout>,
    axes: Vec<u8>,
    /// Where each cube starts in a plane, and then a plane's length, in bytes.
    starts: Vec<u32>,
    first_lane: u32,
    verdicts: Vec<u8>,
    planes: usize,
    has_depths: bool,
    views: usize,
    /// A plane for each view, or none.
    reach: Vec<u8>,
}

/// The part of a cube that a block holds.
pub(crate) struct Slab {
    pub layout: Layout,
    /// Its first lane, and how many axes vary in it.
    pub first: u32,
    pub axes: u32,
    /// Where it is in each plane.
    pub bytes: Range<usize>,
}

impl CubeBlock {
    pub fn new(
        cubes: &dyn Cubes,
        layouts: Vec<Layout>,
        first_lane: u32,
        verdicts: Vec<u8>,
        planes: usize,
        has_depths: bool,
    ) -> CubeBlock {
        let max_axes = ((verdicts.len() / planes).max(1).ilog2() + 3).min(MAX_AXES);
        let axes: Vec<u8> =
            layouts.iter().map(|&layout| cubes.axes(layout).min(max_axes) as u8).collect();
        let mut starts = vec![0u32];
        for (cube, &axes) in axes.iter().enumerate() {
            starts.push(starts[cube].saturating_add(bytes_of(axes.into()) as u32));
        }
        CubeBlock {
            layouts,
            axes,
            starts,
            first_lane,
            verdicts,
            planes,
            has_depths,
            views: cubes.views(),
            reach: Vec::new(),
        }
    }

    /// The block's record, but for its extents, and its verdicts. The many depths of a tier with
    /// cycles compress better as a byte for each lane.
    pub fn encode(&self, cubes: &dyn Cubes, tier: usize, cyclic: bool) -> (IndexRecord, Frame) {
        let as_bytes = cyclic && (5..=8).contains(&self.planes);
        let mut plain = if as_bytes { self.lane_bytes() } else { self.verdicts.clone() };
        for pair in self.layouts.windows(2) {
            write_varint((pair[1] - pair[0]).into(), &mut plain);
        }
        plain.extend([self.planes as u8, as_bytes.into()]);
        let pieces = self
            .layouts
            .iter()
            .flat_map(|&layout| <[u32; 2]>::from(cubes.pieces(layout).into_inner()));
        let record = IndexRecord {
            tier: tier as u32,
            first: place(self.layouts[0], self.first_lane),
            pieces: pieces
                .fold((u32::MAX, 0), |(fewest, most), it: u32| (fewest.min(it), most.max(it))),
            entries: (8 * self.views * self.len()) as u32,
            verdicts: Extent::default(),
            reach: Extent::default(),
        };
        (record, Frame::new(&plain, 1))
    }

    /// `None` if the bytes are not such a block.
    pub fn decode(
        cubes: &dyn Cubes,
        record: &IndexRecord,
        mut plain: Vec<u8>,
        has_depths: bool,
    ) -> Option<CubeBlock> {
        let as_bytes = plain.pop()? == 1;
        let planes = usize::from(plain.pop()?);
        let len = record.entries as usize / (8 * cubes.views());
        let max_planes = if as_bytes { 8 } else { MAX_PLANES };
        let data_len = len * if as_bytes { 8 } else { planes };
        let mut distances = plain.get(data_len..).filter(|_| (2..=max_planes).contains(&planes))?;
        let mut layouts = vec![(record.first >> 32) as Layout];
        while !distances.is_empty() {
            let distance = read_varint(&mut distances)?.try_into().ok()?;
            layouts.push(layouts.last()?.checked_add(distance)?);
        }
        if !layouts.iter().all(|&layout| cubes.has_layout(record.tier as usize, layout)) {
            return None;
        }
        plain.truncate(data_len);
        let verdicts = if as_bytes { planes_from_lane_bytes(&plain, planes) } else { plain };
        let block =
            CubeBlock::new(cubes, layouts, record.first as u32, verdicts, planes, has_depths);
        let is_within = |slab: Slab| {
            slab.first.trailing_zeros() >= slab.axes && slab.first >> cubes.axes(slab.layout) == 0
        };
        (8 * block.views * block.len() == record.entries as usize && block.slabs().all(is_within))
            .then_some(block)
    }

    /// Decodes the block's reach frame. `None` if it is malformed.
    pub fn set_reach(&mut self, plain: Vec<u8>) -> Option<()> {
        self.reach = decode_reach(plain, self.views)
            .filter(|reach| reach.len() == self.views * self.len())?;
        Some(())
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    #[inline(always)]
    pub fn plane(&self, plane: usize) -> &[u8] {
        &self.verdicts[plane * self.len()..][..self.len()]
    }

    pub fn into_planes(self) -> Vec<u8> {
        self.verdicts
    }

    /// The lanes that can arise in a view, if that is known.
    #[inline(always)]
    pub fn reach(&self, view: usize) -> Option<&[u8]> {
        self.reach.get(view * self.len()..(view + 1) * self.len())
    }

    pub fn slabs(&self) -> impl Iterator<Item = Slab> + '_ {
        (0..self.layouts.len()).map(|cube| self.slab(cube))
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
        self.starts[self.layouts.len()] as usize
    }

    fn slab(&self, cube: usize) -> Slab {
        let bytes = self.starts[cube] as usize..self.starts[cube + 1] as usize;
        Slab {
            layout: self.layouts[cube],
            first: self.first_lane,
            axes: self.axes[cube].into(),
            bytes,
        }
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

    fn lane_bytes(&self) -> Vec<u8> {
        let mut squares = vec![[0u8; 8]; self.len()];
        for plane in 0..self.planes {
            for (square, &byte) in squares.iter_mut().zip(self.plane(plane)) {
                square[plane] = byte;
            }
        }
        for square in &mut squares {
            *square = transposed(u64::from_le_bytes(*square)).to_le_bytes();
        }
        squares.into_flattened()
    }
}

fn planes_from_lane_bytes(lane_bytes: &[u8], planes: usize) -> Vec<u8> {
    let squares =
        lane_bytes.as_chunks().0.iter().map(|&square| transposed(u64::from_le_bytes(square)));
    let squares: Vec<u64> = squares.collect();
    (0..planes)
        .flat_map(|plane| squares.iter().map(move |square| (square >> (8 * plane)) as u8))
        .collect()
}

/// Where cubes serve both sides, their planes are nearly equal, and their XOR is nearly empty.
pub(crate) fn encode_reach(mut planes: Vec<u8>, views: usize) -> Frame {
    let (first, later) = planes.split_at(planes.len() / views);
    let differences = |plane: &[u8]| plane.iter().zip(first).filter(|(a, b)| a != b).count();
    let differing: usize = later.chunks(first.len()).map(differences).sum();
    let is_alike = differing < later.iter().filter(|&&byte| byte != 0).count();
    if is_alike {
        xor_with_first(&mut planes, views);
    }
    planes.push(is_alike.into());
    Frame::new(&planes, 1)
}

pub(crate) fn decode_reach(mut plain: Vec<u8>, views: usize) -> Option<Vec<u8>> {
    if plain.pop()? == 1 {
        xor_with_first(&mut plain, views);
    }
    Some(plain)
}

fn xor_with_first(planes: &mut [u8], views: usize) {
    let (first, later) = planes.split_at_mut(planes.len() / views);
    for plane in later.chunks_mut(first.len().max(1)) {
        plane.iter_mut().zip(&*first).for_each(|(byte, first)| *byte ^= first);
    }
}

impl Block for CubeBlock {
    fn bytes(&self) -> usize {
        self.verdicts.capacity() + self.reach.capacity() + 13 * self.layouts.len()
    }

    fn get(&self, address: Address) -> Option<Verdict> {
        let slab = self.slab(self.layouts.binary_search(&((address.place >> 32) as Layout)).ok()?);
        let lane =
            (address.place as u32).checked_sub(slab.first).filter(|lane| lane >> slab.axes == 0)?;
        self.verdict(8 * slab.bytes.start + lane as usize, address.view)
    }

    fn classes(&self, table: &Table, entries: Range<u32>, out: &mut Classes) {
        let Some(cubes) = table.cubes() else { return };
        let views = self.views as u32;
        let first_entry = |cube: usize| 8 * views * self.starts[cube];
        let first = self.starts.partition_point(|&start| 8 * views * start <= entries.start) - 1;
        let mut symmetries: Vec<Step> = Vec::new();
        let mut wanted = Vec::new();
        let mut verdicts = Vec::new();
        let mut keys = Vec::new();
        for cube in (first..self.layouts.len()).take_while(|&cube| first_entry(cube) < entries.end)
        {
            let slab = self.slab(cube);
            let start = first_entry(cube);
            symmetries.clear();
            cubes.symmetries(slab.layout, &mut symmetries);
            for entry in entries.start.max(start)..entries.end.min(start + (views << slab.axes)) {
                let lane = slab.first + (entry - start) / views;
                let view = (entry % views) as usize;
                // The least entry of a class stands for it.
                let image = |it: &Step| (it.apply(lane), cubes.view_after(view, it.frame, false));
                let is_least = || {
                    symmetries.iter().all(|it| !it.when.holds(lane) || image(it) >= (lane, view))
                };
                if let Some(verdict) = self.verdict((entry / views) as usize, view)
                    && is_least()
                {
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
