//! A tier's planes as blocks of the table, and back again.

use rayon::prelude::*;

use super::index::{Slab, Span, TierIndex};
use super::kernel::Vector;
use super::planes::{Planes, planes_for};
use super::reach::Reach;
use super::tally::{Grouping, tally};
use super::{Job, SolvedTier};
use crate::Result;
use crate::table::cubes::{self, CubeBlock};
use crate::table::{Census, Draft, Extent, Record};

/// How many blocks for each thread are compressed before they are written.
const BLOCKS_AT_ONCE: usize = 16;

/// The spans that become blocks. They depend on nothing but the layouts and the kind of table.
fn spans(job: &Job, index: &TierIndex) -> Vec<Span> {
    let axes = if job.depths { 18 } else { 19 };
    index.spans(super::kernel::vectors(axes), axes)
}

fn at_once() -> usize {
    BLOCKS_AT_ONCE * rayon::current_num_threads()
}

/// Writes a tier's reach, and returns where each block's part is.
pub fn write_reach(
    job: &Job,
    Reach { index, planes }: &Reach,
    draft: &mut Draft,
) -> Result<Vec<Extent>> {
    let mut extents = Vec::new();
    for spans in spans(job, index).chunks(at_once()) {
        let encode = |span| {
            cubes::encode_reach(to_bytes(index, span, planes, planes.count()), planes.count())
        };
        for frame in spans.par_iter().map(encode).collect::<Vec<_>>() {
            extents.push(draft.append(&frame)?);
        }
    }
    Ok(extents)
}

/// Writes a tier's verdicts, and counts those of its positions that `reach` has.
pub fn write_verdicts(
    job: &Job,
    solved: &SolvedTier,
    reach: &[Extent],
    draft: &mut Draft,
) -> Result<(Vec<Record>, Census)> {
    let index = &solved.index;
    let planes = planes_for(solved.deepest);
    let mut records = Vec::new();
    let mut census = Census::default();
    for spans in spans(job, index).chunks(at_once()) {
        let encode = |(number, span): (usize, &Span)| {
            let slabs: Vec<Slab> = index.slabs(span).collect();
            let layouts = slabs.iter().map(|slab| slab.layout).collect();
            let verdicts = to_bytes(index, span, &solved.planes, planes);
            let mut block =
                CubeBlock::new(job.cubes, layouts, slabs[0].first, verdicts, planes, job.depths);
            let (mut record, frame) =
                block.encode(job.cubes, index.tier, job.tiers[index.tier].cyclic);
            let mut counts = Vec::new();
            if let Some(&extent) = reach.get(records.len() + number) {
                record.reach = extent;
                block.set_reach(draft.frame(extent)?).ok_or_else(|| draft.damaged())?;
                counts = tally(job.simd, job.cubes, &block, Grouping::Census);
            }
            job.meter.step(0)?;
            Ok((record, frame, counts))
        };
        for (record, frame, counts) in
            spans.par_iter().enumerate().map(encode).collect::<Result<Vec<_>>>()?
        {
            records.push(Record { verdicts: draft.append(&frame)?, ..record });
            for ([pieces, _], side, verdict, positions) in counts {
                census.add(pieces, side, verdict, positions);
            }
        }
    }
    Ok((records, census.divided(job.cubes.census_unit())))
}

/// Reads back what [`write_reach`] wrote.
pub fn read_reach(job: &Job, reach: &mut Reach, extents: &[Extent], draft: &Draft) -> Result<()> {
    read(job, &reach.index, &mut reach.planes, draft, |number| {
        Ok(cubes::decode_reach(draft.frame(extents[number])?, job.cubes.views()))
    })
}

/// The verdicts that [`write_verdicts`] wrote. `records` are those of all tiers, the last first.
pub fn read_verdicts(
    job: &Job,
    tier: usize,
    records: &[Record],
    deepest: u32,
    draft: &Draft,
) -> Result<SolvedTier> {
    let records = &records[records.partition_point(|it| it.tier as usize > tier)..];
    let index = TierIndex::new(job, tier)?;
    let mut planes = Planes::new(job, &index, planes_for(deepest))?;
    read(job, &index, &mut planes, draft, |number| {
        let plain = draft.frame(records[number].verdicts)?;
        Ok(CubeBlock::decode(job.cubes, &records[number], plain, job.depths)
            .map(CubeBlock::into_planes))
    })?;
    Ok(SolvedTier { index, planes, deepest })
}

fn read(
    job: &Job,
    index: &TierIndex,
    planes: &mut Planes,
    draft: &Draft,
    bytes_of: impl Fn(usize) -> Result<Option<Vec<u8>>> + Sync,
) -> Result<()> {
    let count = planes.count();
    let spans = spans(job, index);
    (planes.split(&spans), &spans).into_par_iter().enumerate().try_for_each(
        |(number, (mut vectors, span))| {
            let bytes = bytes_of(number)?.ok_or_else(|| draft.damaged())?;
            let mut bytes = &bytes[..];
            for plane in 0..count {
                for slab in index.slabs(span) {
                    for vector in slab.vectors.clone() {
                        let own = bytes
                            .split_off(..vector_bytes(&slab))
                            .ok_or_else(|| draft.damaged())?;
                        vectors.at(vector)[plane] = Vector::from_bytes(own);
                    }
                }
            }
            job.meter.step(0)
        },
    )
}

/// The first `count` planes of a span, one after another.
fn to_bytes(index: &TierIndex, span: &Span, planes: &Planes, count: usize) -> Vec<u8> {
    let len: usize = index.slabs(span).map(|slab| cubes::bytes_of(slab.axes)).sum();
    let source = planes.view().only(0..count).skip(span.vectors.start);
    let mut bytes = vec![0; len * count];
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
