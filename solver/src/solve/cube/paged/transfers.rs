//! Between the members' shelves and the leader's draft.

use std::ops::Range;

use kalmar_bitboards::internal::Place;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::Desk;
use super::journal::Writer;
use super::ledger::Ledger;
use super::shelves::Role;
use super::tier::{PagedTier, chunks};
use crate::solve::cube::blocks;
use crate::solve::cube::planes::{Planes, planes_for, verdict_at};
use crate::{Error, Result};

pub fn write_reach(desk: &Desk, ledger: &mut Ledger, tier: &PagedTier) -> Result<()> {
    let job = desk.job;
    let load = |page| desk.shelves.load(Role::Reach, tier, page, job.cubes.views());
    let begun = desk.team.heed(ledger.writer.as_ref().map(|it| it.written.begun_reach.len()));
    for pages in chunks(begun..tier.pages.len(), desk.at_once) {
        ledger.pause(desk)?;
        let encode = |page| {
            Ok((page, blocks::encode_reach(&tier.index, &tier.pages[page], load(page)?.view())))
        };
        let frames = collect(desk, desk.own(pages).into_par_iter().map(encode))?;
        let Some(writer) = &mut ledger.writer else { continue };
        for frame in &frames {
            writer.written.begun_reach.push(writer.draft.append(frame)?);
        }
    }
    let has_start = at_start(desk, tier, load, |planes, vector, start| {
        planes.view().at(vector)[start.view].has(start.lane)
    })?;
    let Some(Writer { written, draft, .. }) = &mut ledger.writer else { return Ok(()) };
    written.lacks_start |= has_start == Some(false);
    written.end_reach(job, tier.number());
    if draft.checkpoint_is_due() { draft.checkpoint(written) } else { Ok(()) }
}

pub fn read_reach(desk: &Desk, ledger: &mut Ledger, tier: &PagedTier) -> Result<()> {
    let job = desk.job;
    let mut left = chunks(ledger.state.next_page..tier.pages.len(), desk.at_once);
    while let Some(pages) = ledger.take(desk, &mut left)? {
        let read = |Writer { written, draft, .. }: &Writer, page: usize| {
            draft.frame(written.reach[tier.number() - job.first][page]).map(ByteBuf::from)
        };
        hand_out(desk, ledger, pages, read)?.into_par_iter().try_for_each(|(page, plain)| {
            let span = &tier.pages[page];
            let mut reach =
                Planes::to_fill(&desk.shelves.stock, span.vectors.len(), job.cubes.views())?;
            blocks::decode_reach(job, &tier.index, span, plain.into_vec(), reach.view_mut())
                .ok_or_else(misfit)?;
            desk.shelves.store(Role::Reach, tier, page, &reach)
        })?;
    }
    Ok(())
}

pub fn write_verdicts(desk: &Desk, ledger: &mut Ledger, tier: &PagedTier) -> Result<()> {
    let job = desk.job;
    let deepest = ledger.state.deepest[&tier.number()];
    let load = |page| desk.shelves.load(Role::Values, tier, page, planes_for(deepest));
    let begun = desk.team.heed(ledger.writer.as_ref().map(|it| it.written.begun.records.len()));
    for pages in chunks(begun..tier.pages.len(), desk.at_once) {
        ledger.pause(desk)?;
        let read = |Writer { written, draft, .. }: &Writer, page: usize| {
            let reach = written.reach.get(tier.number() - job.first);
            reach.map(|extents| draft.frame(extents[page]).map(ByteBuf::from)).transpose()
        };
        let encode = |(page, reach): (usize, Option<ByteBuf>)| {
            let reach = reach.map(ByteBuf::into_vec);
            let block = blocks::encode_verdicts(
                job,
                &tier.index,
                &tier.pages[page],
                load(page)?.view(),
                reach,
            );
            Ok((page, block.ok_or_else(misfit)?))
        };
        let blocks =
            collect(desk, hand_out(desk, ledger, pages, read)?.into_par_iter().map(encode))?;
        let Some(Writer { written, draft, .. }) = &mut ledger.writer else { continue };
        let reach = written.reach.get(tier.number() - job.first).map_or(&[][..], Vec::as_slice);
        blocks.into_iter().try_for_each(|block| written.begun.append(block, reach, draft))?;
    }
    let start = at_start(desk, tier, load, |planes, vector, start| {
        verdict_at(planes.view().at(vector), start.lane, job.depths)
    })?;
    let Some(Writer { written, draft, .. }) = &mut ledger.writer else { return Ok(()) };
    written.end_tier(job, tier.number(), deepest, start);
    if tier.number() > job.first && draft.checkpoint_is_due() {
        draft.checkpoint(written)
    } else {
        Ok(())
    }
}

pub fn read_verdicts(desk: &Desk, ledger: &mut Ledger, tier: &PagedTier) -> Result<()> {
    let job = desk.job;
    let planes = planes_for(ledger.state.deepest[&tier.number()]);
    let mut left = chunks(ledger.state.next_page..tier.pages.len(), desk.at_once);
    while let Some(pages) = ledger.take(desk, &mut left)? {
        let read = |Writer { written, draft, .. }: &Writer, page: usize| {
            let record = blocks::records_of(&written.records, tier.number())[page];
            Ok((record, ByteBuf::from(draft.frame(record.verdicts)?)))
        };
        hand_out(desk, ledger, pages, read)?.into_par_iter().try_for_each(
            |(page, (record, plain))| {
                let span = &tier.pages[page];
                let mut values = Planes::of_part(&desk.shelves.stock, span.vectors.len(), planes)?;
                blocks::decode_verdicts(
                    job,
                    &tier.index,
                    span,
                    &record,
                    plain.into_vec(),
                    values.view_mut(),
                )
                .ok_or_else(misfit)?;
                desk.shelves.store(Role::Values, tier, page, &values)
            },
        )?;
    }
    Ok(())
}

/// Has the leader `read` something for each of some pages, and gives each member its own.
fn hand_out<T: Serialize + DeserializeOwned + Send>(
    desk: &Desk,
    ledger: &Ledger,
    pages: Range<usize>,
    read: impl Fn(&Writer, usize) -> Result<T> + Sync,
) -> Result<Vec<(usize, T)>> {
    let parcels = match &ledger.writer {
        Some(writer) => {
            let parcel = |page| Ok((desk.owner(page), (page, read(writer, page)?)));
            pages.into_par_iter().map(parcel).collect::<Result<_>>()?
        }
        None => Vec::new(),
    };
    Ok(desk.team.post(parcels))
}

/// Gives the leader what the members have made of some pages, in the pages' order.
fn collect<T: Serialize + DeserializeOwned + Send>(
    desk: &Desk,
    made: impl ParallelIterator<Item = Result<(usize, T)>>,
) -> Result<Vec<T>> {
    let parcels = made.map(|item| Ok((0, item?))).collect::<Result<_>>()?;
    let mut arrived = desk.team.post(parcels);
    arrived.sort_unstable_by_key(|(page, _)| *page);
    Ok(arrived.into_iter().map(|(_, item)| item).collect())
}

/// What the owner of the start's page reads in its vector there, if the start is in this tier.
fn at_start<T: Serialize + DeserializeOwned>(
    desk: &Desk,
    tier: &PagedTier,
    load: impl Fn(usize) -> Result<Planes>,
    read: impl Fn(&Planes, usize, Place) -> T,
) -> Result<Option<T>> {
    let Some(start) = desk.job.start.filter(|start| start.tier == tier.number()) else {
        return Ok(None);
    };
    let (page, vector) = tier.locate(tier.index.vector_of(start));
    let planes = (desk.owner(page) == desk.team.rank()).then(|| load(page)).transpose()?;
    Ok(desk
        .team
        .share(planes.map(|planes| read(&planes, vector, start)))
        .swap_remove(desk.owner(page)))
}

fn misfit() -> Error {
    Error::Input(
        "the unfinished table is not of these cubes; remove it, and solve again".to_owned(),
    )
}
