//! A tier's planes as blocks of the table, and back again.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::index::{Slab, Span, TierIndex};
use super::kernel::Vector;
use super::planes::{Planes, View, ViewMut, planes_for};
use super::reach::Reach;
use super::tally::{Grouping, tally};
use super::{Job, SolvedTier};
use crate::Result;
use crate::table::cubes::CubeBlock;
use crate::table::{Census, Draft, Extent, Frame, IndexRecord, cubes};

/// How many blocks for each thread are compressed before they are written.
const BLOCKS_AT_ONCE: usize = 16;

/// The spans that become blocks. They depend on nothing but the layouts and the kind of table.
pub fn spans(job: &Job, index: &TierIndex) -> Vec<Span> {
    let axes = if job.depths { 18 } else { 19 };
    index.spans(super::kernel::vectors(axes), axes)
}

fn at_once() -> usize {
    BLOCKS_AT_ONCE * rayon::current_num_threads()
}

/// The blocks of one tier that are in a draft.
#[derive(Default, Serialize, Deserialize)]
pub struct Blocks {
    pub records: Vec<IndexRecord>,
    /// Their positions that can arise, times the census's unit.
    pub census: Census,
}

impl Blocks {
    /// Appends the next to a draft. `reach` is where each block of the tier has its own, if any.
    pub fn append(&mut self, block: Encoded, reach: &[Extent], draft: &mut Draft) -> Result<()> {
        let reach = reach.get(self.records.len()).copied().unwrap_or_default();
        self.records.push(IndexRecord {
            verdicts: draft.append(&block.frame)?,
            reach,
            ..block.record
        });
        self.census = std::mem::take(&mut self.census).merged(block.census);
        Ok(())
    }
}

/// Writes the blocks of a tier's reach that `extents` lacks, and adds where they are.
pub fn write_reach(
    job: &Job,
    Reach { index, planes }: &Reach,
    extents: &mut Vec<Extent>,
    draft: &mut Draft,
) -> Result<()> {
    for spans in spans(job, index)[extents.len()..].chunks(at_once()) {
        let encode =
            |span: &Span| encode_reach(index, span, planes.view().skip(span.vectors.start));
        for frame in spans.par_iter().map(encode).collect::<Vec<_>>() {
            extents.push(draft.append(&frame)?);
        }
    }
    Ok(())
}

/// Writes the verdicts of a tier that `blocks` lacks, and counts the positions that `reach` has.
pub fn write_verdicts(
    job: &Job,
    solved: &SolvedTier,
    reach: &[Extent],
    blocks: &mut Blocks,
    draft: &mut Draft,
) -> Result<()> {
    let index = &solved.index;
    let verdicts = solved.planes.view().only(0..planes_for(solved.deepest));
    for spans in spans(job, index)[blocks.records.len()..].chunks(at_once()) {
        let encode = |(number, span): (usize, &Span)| {
            job.meter.step(0)?;
            let extent = reach.get(blocks.records.len() + number);
            let reach = extent.map(|&extent| draft.frame(extent)).transpose()?;
            let block = encode_verdicts(job, index, span, verdicts.skip(span.vectors.start), reach);
            block.ok_or_else(|| draft.damaged())
        };
        for block in spans.par_iter().enumerate().map(encode).collect::<Result<Vec<_>>>()? {
            blocks.append(block, reach, draft)?;
        }
    }
    Ok(())
}

/// Reads back what [`write_reach`] wrote.
pub fn read_reach(job: &Job, reach: &mut Reach, extents: &[Extent], draft: &Draft) -> Result<()> {
    read(job, &reach.index, &mut reach.planes, |number, span, planes| {
        let plain = draft.frame(extents[number])?;
        decode_reach(job, &reach.index, span, plain, planes).ok_or_else(|| draft.damaged())
    })
}

/// The verdicts that [`write_verdicts`] wrote. `records` are those of all tiers, the last first.
pub fn read_verdicts(
    job: &Job,
    tier: usize,
    records: &[IndexRecord],
    deepest: u32,
    draft: &Draft,
) -> Result<SolvedTier> {
    let records = records_of(records, tier);
    let index = TierIndex::new(job, tier)?;
    let mut planes = Planes::new(job, &index, planes_for(deepest))?;
    read(job, &index, &mut planes, |number, span, planes| {
        let plain = draft.frame(records[number].verdicts)?;
        decode_verdicts(job, &index, span, &records[number], plain, planes)
            .ok_or_else(|| draft.damaged())
    })?;
    Ok(SolvedTier { index, planes, deepest })
}

/// The records of all tiers, the last first, from those of this tier on.
pub fn records_of(records: &[IndexRecord], tier: usize) -> &[IndexRecord] {
    &records[records.partition_point(|it| it.tier as usize > tier)..]
}

fn read(
    job: &Job,
    index: &TierIndex,
    planes: &mut Planes,
    fill: impl Fn(usize, &Span, ViewMut) -> Result<()> + Sync,
) -> Result<()> {
    let spans = spans(job, index);
    let blocks = (planes.split(&spans), &spans).into_par_iter().enumerate();
    blocks
        .try_for_each(|(number, (planes, span))| fill(number, span, planes).and(job.meter.step(0)))
}

/// The verdicts of one span, ready to be appended to a draft.
#[derive(Serialize, Deserialize)]
pub struct Encoded {
    /// It has no extents yet.
    pub record: IndexRecord,
    pub frame: Frame,
    /// Its positions that can arise, times the census's unit.
    pub census: Census,
}

pub fn encode_reach(index: &TierIndex, span: &Span, reach: View) -> Frame {
    cubes::encode_reach(to_bytes(index, span, reach), reach.planes)
}

/// `None` if `reach` is not the plain bytes of the span's reach.
pub fn encode_verdicts(
    job: &Job,
    index: &TierIndex,
    span: &Span,
    verdicts: View,
    reach: Option<Vec<u8>>,
) -> Option<Encoded> {
    let slabs: Vec<Slab> = index.slabs(span).collect();
    let layouts = slabs.iter().map(|slab| slab.layout).collect();
    let bytes = to_bytes(index, span, verdicts);
    let mut block =
        CubeBlock::new(job.cubes, layouts, slabs[0].first, bytes, verdicts.planes, job.depths);
    let (record, frame) = block.encode(job.cubes, index.tier, job.tiers[index.tier].cyclic);
    let mut census = Census::default();
    if let Some(reach) = reach {
        block.set_reach(reach)?;
        for ([pieces, _], side, verdict, positions) in
            tally(job.simd, job.cubes, &block, Grouping::Census)
        {
            census.add(pieces, side, verdict, positions);
        }
    }
    Some(Encoded { record, frame, census })
}

/// Fills a span's planes from the plain bytes of its reach. `None` if they are not that.
pub fn decode_reach(
    job: &Job,
    index: &TierIndex,
    span: &Span,
    plain: Vec<u8>,
    reach: ViewMut,
) -> Option<()> {
    from_bytes(index, span, &cubes::decode_reach(plain, job.cubes.views())?, reach)
}

/// The same for its verdicts.
pub fn decode_verdicts(
    job: &Job,
    index: &TierIndex,
    span: &Span,
    record: &IndexRecord,
    plain: Vec<u8>,
    verdicts: ViewMut,
) -> Option<()> {
    let block = CubeBlock::decode(job.cubes, record, plain, job.depths)?;
    from_bytes(index, span, &block.into_planes(), verdicts)
}

fn from_bytes(index: &TierIndex, span: &Span, mut bytes: &[u8], mut planes: ViewMut) -> Option<()> {
    for plane in 0..planes.view().planes {
        for slab in index.slabs(span) {
            for vector in slab.vectors.clone() {
                planes.at(vector)[plane] =
                    Vector::from_bytes(bytes.split_off(..vector_bytes(&slab))?);
            }
        }
    }
    Some(())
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
