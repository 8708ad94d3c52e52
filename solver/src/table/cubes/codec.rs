//! A block's planes as frames, in whichever coding suits it.
//!
//! ```text
//! verdicts, codings 0 and 1   | data | later layouts | count of planes 1 | coding 1 |
//! verdicts, codings 2 and 3   | later layouts | 0 | data | count of planes 1 | coding 1 |
//! reach                       | data | flags 1 |
//!
//! later layouts   each one's distance from the one before, in LEB128
//! ```

use std::cell::OnceCell;

use kalmar_bitboards::internal::{Cubes, Layout};

use super::groups::Groups;
use super::transposed::Matrix;
use super::{CubeBlock, Shape, place, symbols};
use crate::kernel::Simd;
use crate::table::format::MAX_FRAME_BYTES;
use crate::table::keyed::{read_varint, write_varint};
use crate::table::{Extent, Frame, IndexRecord};

/// The codings of verdicts: plane after plane, a byte for each lane, by [`Matrix`], by [`Groups`].
pub(super) const PLANES: u8 = 0;
pub(super) const LANE_BYTES: u8 = 1;
pub(super) const TRANSPOSED: u8 = 2;
pub(super) const GROUPED: u8 = 3;

/// The flags of a reach: its later planes are XORed with the first, and it is coded by [`Groups`].
const IS_XORED: u8 = 1;
const IS_GROUPED: u8 = 2;

/// Two planes for the value, and 32 for the depth.
const MAX_PLANES: usize = 34;
const ZSTD_LEVEL: i32 = 1;

/// Encodes or decodes the frames of one block.
pub(crate) struct Codec<'a> {
    cubes: &'a dyn Cubes,
    simd: Simd,
    tier: usize,
    shape: Shape,
    /// The groups, once they have been asked for. Both frames share them.
    groups: OnceCell<Option<Groups>>,
}

impl<'a> Codec<'a> {
    pub fn new(cubes: &'a dyn Cubes, simd: Simd, tier: usize, shape: Shape) -> Self {
        Codec { cubes, simd, tier, shape, groups: OnceCell::new() }
    }

    /// The block's record, but for its extents, and its verdicts.
    pub fn encode_verdicts(&self, planes: &[u8], is_cyclic: bool) -> (IndexRecord, Frame) {
        let frame = |coding| Frame::new(&self.plain_verdicts(planes, coding), ZSTD_LEVEL);
        if self.suitable_groups().is_some() {
            return (self.record(), frame(GROUPED));
        }
        // The many depths of a tier with cycles compress better as a byte for each lane.
        let as_bytes = is_cyclic && (5..=8).contains(&(planes.len() / self.shape.len()));
        let by_cube = if as_bytes { LANE_BYTES } else { PLANES };
        let by_lane = (is_cyclic && Matrix::of(&self.shape).is_some()).then_some(TRANSPOSED);
        let frames = [by_cube].into_iter().chain(by_lane).map(frame);
        (self.record(), frames.min_by_key(Frame::len).expect("one coding always applies"))
    }

    /// The frame of verdicts, before zstd, in a coding that applies to the block.
    pub(super) fn plain_verdicts(&self, planes: &[u8], coding: u8) -> Vec<u8> {
        let len = self.shape.len();
        let mut later = Vec::new();
        for pair in self.shape.layouts.windows(2) {
            write_varint((pair[1] - pair[0]).into(), &mut later);
        }
        let mut data = Vec::new();
        self.simd.run(
            #[inline(always)]
            |simd| match coding {
                PLANES => data.extend(planes),
                LANE_BYTES => symbols::write_lane_bytes(planes, len, &mut data),
                _ => {
                    data.append(&mut later);
                    data.push(0);
                    let mut planes = planes.to_vec();
                    xor_into(&mut planes, len, DECORRELATION);
                    match coding {
                        GROUPED => {
                            self.groups().expect("it applies").write(simd, &planes, len, &mut data)
                        }
                        _ => Matrix::of(&self.shape).expect("it applies").write(&planes, &mut data),
                    }
                }
            },
        );
        data.extend(later);
        data.extend([(planes.len() / len) as u8, coding]);
        data
    }

    /// The codec and the planes of a frame of verdicts. `None` if it is malformed.
    pub fn decode_verdicts(
        cubes: &'a dyn Cubes,
        simd: Simd,
        record: &IndexRecord,
        mut plain: Vec<u8>,
    ) -> Option<(Self, Vec<u8>)> {
        let coding = plain.pop()?;
        let count = usize::from(plain.pop()?);
        let len = record.entries as usize / (8 * cubes.views());
        let is_sound = (2..=if coding == LANE_BYTES { 8 } else { MAX_PLANES }).contains(&count)
            && 8 * cubes.views() * len == record.entries as usize
            && count.max(cubes.views()) * len <= MAX_FRAME_BYTES as usize;
        let (mut data, later) = match coding {
            _ if !is_sound => return None,
            PLANES => plain.split_at_checked(count * len)?,
            LANE_BYTES => plain.split_at_checked(8 * len)?,
            // No byte of a distance is zero.
            _ => {
                let end = plain.iter().position(|&byte| byte == 0)?;
                (&plain[end + 1..], &plain[..end])
            }
        };
        let shape = Shape::new(cubes, layouts(cubes, record, later)?, record.first as u32, len)?;
        let codec = Codec::new(cubes, simd, record.tier as usize, shape);
        if coding == PLANES {
            plain.truncate(count * len);
            return Some((codec, plain));
        }
        let planes = simd.run(
            #[inline(always)]
            |simd| {
                let mut planes = match coding {
                    LANE_BYTES => {
                        let mut planes = vec![0; count * len];
                        symbols::read_lane_bytes(data, &mut planes);
                        return Some(planes);
                    }
                    TRANSPOSED => Matrix::of(&codec.shape)?.read(&mut data, count)?,
                    GROUPED => codec.groups()?.read(simd, &mut data, count, len)?,
                    _ => return None,
                };
                xor_into(&mut planes, len, DECORRELATION.into_iter().rev());
                data.is_empty().then_some(planes)
            },
        )?;
        Some((codec, planes))
    }

    /// The frame of a plane for each view.
    pub fn encode_reach(&self, mut planes: Vec<u8>) -> Frame {
        let len = self.shape.len();
        let groups = self.suitable_groups();
        let plain = self.simd.run(
            #[inline(always)]
            |simd| {
                let mut flags = 0;
                if are_alike(&planes, len) {
                    xor_into(&mut planes, len, self.with_first_view());
                    flags |= IS_XORED;
                }
                if let Some(groups) = groups {
                    groups.write(simd, &std::mem::take(&mut planes), len, &mut planes);
                    flags |= IS_GROUPED;
                }
                planes.push(flags);
                planes
            },
        );
        Frame::new(&plain, ZSTD_LEVEL)
    }

    /// The plane of each view. `None` if the frame is malformed.
    pub fn decode_reach(&self, mut plain: Vec<u8>) -> Option<Vec<u8>> {
        let (views, len) = (self.cubes.views(), self.shape.len());
        let flags = plain.pop().filter(|flags| flags & !(IS_XORED | IS_GROUPED) == 0)?;
        let mut planes = plain;
        if flags & IS_GROUPED != 0 {
            let groups = self.groups()?;
            let mut data = &planes[..];
            let read = self.simd.run(
                #[inline(always)]
                |simd| groups.read(simd, &mut data, views, len),
            );
            planes = read.filter(|_| data.is_empty())?;
        }
        (planes.len() == views * len).then_some(())?;
        if flags & IS_XORED != 0 {
            xor_into(&mut planes, len, self.with_first_view());
        }
        Some(planes)
    }

    /// The share of the lanes whose verdicts would take up room.
    pub fn stored_share(&self) -> f64 {
        let lanes = 8 * self.shape.len();
        self.suitable_groups().map_or(lanes, Groups::open_lanes) as f64 / lanes as f64
    }

    /// The block with these planes. The `reach` may be empty.
    pub fn into_block(self, verdicts: Vec<u8>, reach: Vec<u8>, has_depths: bool) -> CubeBlock {
        let planes = verdicts.len() / self.shape.len();
        CubeBlock {
            shape: self.shape,
            verdicts,
            planes,
            has_depths,
            views: self.cubes.views(),
            reach,
        }
    }

    fn groups(&self) -> Option<&Groups> {
        self.groups
            .get_or_init(|| Groups::of(self.cubes, self.simd, self.tier, &self.shape))
            .as_ref()
    }

    fn suitable_groups(&self) -> Option<&Groups> {
        self.groups
            .get_or_init(|| Groups::if_suitable(self.cubes, self.simd, self.tier, &self.shape))
            .as_ref()
    }

    /// The pairs for [`xor_into`] that XOR each later view with the first.
    fn with_first_view(&self) -> impl Iterator<Item = [usize; 2]> {
        (1..self.cubes.views()).map(|view| [view, 0])
    }

    fn record(&self) -> IndexRecord {
        let pieces =
            self.shape.layouts.iter().map(|&layout| self.cubes.pieces(layout).into_inner());
        IndexRecord {
            tier: self.tier as u32,
            first: place(self.shape.layouts[0], self.shape.first_lane),
            pieces: pieces.fold((u32::MAX, 0), |all, own| (all.0.min(own.0), all.1.max(own.1))),
            entries: (8 * self.cubes.views() * self.shape.len()) as u32,
            verdicts: Extent::default(),
            reach: Extent::default(),
        }
    }
}

/// A block's layouts, from their `distances`. `None` unless they all are of its tier.
fn layouts(cubes: &dyn Cubes, record: &IndexRecord, mut distances: &[u8]) -> Option<Vec<Layout>> {
    let mut layouts = vec![(record.first >> 32) as Layout];
    while !distances.is_empty() {
        let distance = read_varint(&mut distances)?.try_into().ok()?;
        layouts.push(layouts.last()?.checked_add(distance)?);
    }
    layouts.iter().all(|&layout| cubes.has_layout(record.tier as usize, layout)).then_some(layouts)
}

/// The pairs for [`xor_into`] that turn "lost" into "not drawn", and XOR "won" with the depth's
/// lowest bit. That leaves zeros wherever the winner makes the last move.
const DECORRELATION: [[usize; 2]; 2] = [[1, 0], [0, 2]];

/// For each pair `[to, from]` in turn, XORs plane `from` into plane `to`, if both are there.
#[inline(always)]
fn xor_into(planes: &mut [u8], len: usize, pairs: impl IntoIterator<Item = [usize; 2]>) {
    for pair in pairs {
        if let Ok([to, from]) = planes.get_disjoint_mut(pair.map(|it| it * len..(it + 1) * len)) {
            for (to, from) in to.iter_mut().zip(from) {
                *to ^= *from;
            }
        }
    }
}

/// Whether the later planes are nearer to the first than to zeros, as where cubes serve both sides.
#[inline(always)]
fn are_alike(planes: &[u8], len: usize) -> bool {
    let (first, later) = planes.split_at(len);
    let mut gain = 0i32;
    for plane in later.chunks(len) {
        for (&byte, &first) in plane.iter().zip(first) {
            gain += i32::from(byte != 0) - i32::from(byte != first);
        }
    }
    gain > 0
}
