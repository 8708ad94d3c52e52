//! The planes of one page as a block of the table, and back again.

use serde::{Deserialize, Serialize};

use super::Job;
use super::index::{Slab, Span, TierIndex};
use super::kernel::{Vector, vectors};
use super::planes::{View, ViewMut};
use super::tally::{Grouping, tally};
use crate::table::cubes::CubeBlock;
use crate::table::{Census, Frame, IndexRecord, cubes};
use crate::{Error, Result};

/// The spans that become blocks. They depend only on the layouts and the kind of table.
pub fn pages(job: &Job, index: &TierIndex) -> Vec<Span> {
    let axes = if job.depths { 18 } else { 19 };
    index.spans(vectors(axes), axes)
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

pub fn encode_reach(index: &TierIndex, span: &Span, reach: View) -> Frame {
    cubes::encode_reach(to_bytes(index, span, reach), reach.planes)
}

/// Also counts the positions in `reach`, which is the uncompressed frame of the page's reach.
pub fn encode_verdicts(
    job: &Job,
    index: &TierIndex,
    span: &Span,
    verdicts: View,
    reach: Option<Vec<u8>>,
) -> Result<Encoded> {
    let slabs: Vec<Slab> = index.slabs(span).collect();
    let layouts = slabs.iter().map(|slab| slab.layout).collect();
    let bytes = to_bytes(index, span, verdicts);
    let mut block =
        CubeBlock::new(job.cubes, layouts, slabs[0].first, bytes, verdicts.planes, job.depths);
    let (record, frame) = block.encode(job.cubes, index.tier, job.tiers[index.tier].cyclic);
    let mut census = Census::default();
    if let Some(reach) = reach {
        block.set_reach(reach).ok_or_else(mismatch)?;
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
            Some(it) => {
                CubeBlock::decode(job.cubes, &it, frame, job.depths).map(CubeBlock::into_planes)
            }
            None => cubes::decode_reach(frame, job.cubes.views()),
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

/// The planes of a span, one after another.
fn to_bytes(index: &TierIndex, span: &Span, source: View) -> Vec<u8> {
    let len: usize = index.slabs(span).map(|slab| cubes::bytes_of(slab.axes)).sum();
    let mut bytes = vec![0; len * source.planes];
    let mut at = 0;
    for slab in index.slabs(span) {
        let used = vector_bytes(&slab);
        for vector in slab.vectors.clone() {
            for (plane, bits) in source.at(vector).iter().enumerate() {
                bytes[plane * len + at..][..used]
                    .copy_from_slice(&bytemuck::bytes_of(bits)[..used]);
            }
            at += used;
        }
    }
    bytes
}

/// How much of each of its vectors a slab fills.
fn vector_bytes(slab: &Slab) -> usize {
    cubes::bytes_of(slab.axes).min(size_of::<Vector>())
}
