//! The planes of one page as a block of the table, and back again.

use serde::{Deserialize, Serialize};

use super::Job;
use super::index::{Slab, Span, TierIndex};
use super::planes::{View, ViewMut};
use super::tally::{Grouping, tally};
use crate::kernel::{Vector, vectors};
use crate::table::cubes::{Codec, Shape};
use crate::table::{Census, Frame, IndexRecord, cubes};
use crate::{Error, Result};

/// A reader of a block that is coded by groups asks the rules about each of its cubes. With more
/// than this many, that would take longer than unpacking a plain block does.
const MAX_GROUPED_CUBES: usize = 24;

/// The spans that become blocks. They depend only on the rules and the kind of table.
pub fn pages(job: &Job, index: &TierIndex) -> Vec<Span> {
    let axes = if job.depths { 18 } else { 19 };
    let pages = index.spans(vectors(axes), usize::MAX, axes);
    let middle = pages.get(pages.len() / 2).filter(|page| page.cubes.len() > MAX_GROUPED_CUBES);
    match middle {
        Some(page) if codec(job, index, page).stored_share() < 1.0 => {
            index.spans(vectors(axes), MAX_GROUPED_CUBES, axes)
        }
        _ => pages,
    }
}

/// The verdicts of one page, ready to be appended to a draft.
#[derive(Serialize, Deserialize)]
pub struct Encoded {
    /// The record has no extents yet.
    pub record: IndexRecord,
    pub frame: Frame,
    /// The page's positions that can arise, times the census's unit.
    pub census: Census,
}

pub fn encode_reach(job: &Job, index: &TierIndex, span: &Span, reach: View) -> Frame {
    codec(job, index, span).encode_reach(to_bytes(job, index, span, reach))
}

/// Also counts the positions in `reach`, which is the uncompressed frame of the page's reach.
pub fn encode_verdicts(
    job: &Job,
    index: &TierIndex,
    span: &Span,
    verdicts: View,
    reach: Option<Vec<u8>>,
) -> Result<Encoded> {
    let codec = codec(job, index, span);
    let verdicts = to_bytes(job, index, span, verdicts);
    let (record, frame) = codec.encode_verdicts(&verdicts, job.tiers[index.tier].cyclic);
    let mut census = Census::default();
    if let Some(reach) = reach {
        let reach = codec.decode_reach(reach).ok_or_else(mismatch)?;
        let block = codec.into_block(verdicts, reach, job.depths);
        for ([pieces, _], side, verdict, positions) in
            tally(job.simd, job.cubes, &block, Grouping::Census)
        {
            census.add(pieces, side, verdict, positions);
        }
    }
    Ok(Encoded { record, frame, census })
}

/// The planes of one page, one after another.
pub struct Decoded<'a> {
    index: &'a TierIndex,
    span: &'a Span,
    bytes: Vec<u8>,
}

impl<'a> Decoded<'a> {
    /// From an uncompressed frame: of verdicts if it has a `record`, and else of reach.
    pub fn new(
        job: &Job,
        index: &'a TierIndex,
        span: &'a Span,
        record: Option<IndexRecord>,
        frame: Vec<u8>,
    ) -> Result<Self> {
        let bytes = match record {
            Some(it) => Codec::decode_verdicts(job.cubes, job.simd, &it, frame).map(|it| it.1),
            None => codec(job, index, span).decode_reach(frame),
        };
        Ok(Decoded { index, span, bytes: bytes.ok_or_else(mismatch)? })
    }

    /// Overwrites all of `planes`.
    pub fn copy_to(&self, planes: &mut ViewMut) -> Result<()> {
        let mut rest = &self.bytes[..];
        for plane in 0..planes.view().planes {
            for slab in self.index.slabs(self.span) {
                for vector in slab.vectors.clone() {
                    let bytes = rest.split_off(..vector_bytes(&slab)).ok_or_else(mismatch)?;
                    planes.at(vector)[plane] = Vector::from_bytes(bytes);
                }
            }
        }
        Ok(())
    }
}

fn mismatch() -> Error {
    let cause = "the unfinished table is not of these cubes; remove it, and solve again";
    Error::Input(cause.to_owned())
}

fn codec<'a>(job: &Job<'a>, index: &TierIndex, span: &Span) -> Codec<'a> {
    let layouts = index.slabs(span).map(|slab| slab.layout).collect();
    let first_lane = index.slabs(span).next().map_or(0, |slab| slab.first);
    let shape = Shape::new(job.cubes, layouts, first_lane, plane_bytes(index, span));
    Codec::new(job.cubes, job.simd, index.tier, shape.expect("a page's slabs fill it"))
}

fn plane_bytes(index: &TierIndex, span: &Span) -> usize {
    index.slabs(span).map(|slab| cubes::bytes_of(slab.axes)).sum()
}

/// The planes of a span, one after another.
fn to_bytes(job: &Job, index: &TierIndex, span: &Span, source: View) -> Vec<u8> {
    let len = plane_bytes(index, span);
    let mut bytes = vec![0; len * source.planes];
    let mut at = 0;
    job.simd.run(
        #[inline(always)]
        |_| {
            for slab in index.slabs(span) {
                let used = vector_bytes(&slab);
                for vector in slab.vectors.clone() {
                    for (plane, bits) in source.at(vector).iter().enumerate() {
                        bits.write_to(&mut bytes[plane * len + at..][..used]);
                    }
                    at += used;
                }
            }
        },
    );
    bytes
}

/// How much of each of its vectors a slab fills.
fn vector_bytes(slab: &Slab) -> usize {
    cubes::bytes_of(slab.axes).min(size_of::<Vector>())
}
