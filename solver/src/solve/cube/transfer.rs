//! Moving a tier between a store and the leader's draft, a chunk of pages at a time.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::blocks::Decoded;
use super::communicator::Communicator;
use super::driver::{Blocks, Driver, Writer};
use super::index::{Span, TierIndex, chunks};
use super::planes::{Planes, View, verdict_at};
use super::schedule::Role;
use super::{Job, blocks};
use crate::Result;
use crate::kernel::Vector;
use crate::table::IndexRecord;

/// The transfer of one tier's reach or values. Each rank encodes and decodes the pages that it
/// owns.
pub struct Transfer<'a> {
    pub job: &'a Job<'a>,
    pub communicator: &'a dyn Communicator,
    pub role: Role,
    pub index: &'a TierIndex,
    pub pages: &'a [Span],
    pub chunk_pages: usize,
    /// Called before each chunk, with the page at which the task would resume. It may save a
    /// checkpoint, or cancel the solve.
    pub pause: &'a dyn Fn(&mut Driver, usize) -> Result<()>,
}

/// The planes of one page, as a store hands them over.
pub enum Page<'a> {
    Borrowed(View<'a>),
    Owned(Planes),
}

impl Page<'_> {
    fn view(&self) -> View<'_> {
        match self {
            Page::Borrowed(view) => *view,
            Page::Owned(planes) => planes.view(),
        }
    }
}

/// Gives the page with some number.
pub type Load<'a> = &'a (dyn Fn(usize) -> Result<Page<'a>> + Sync);

impl Transfer<'_> {
    /// Appends to the draft the blocks that it lacks.
    pub fn write(&self, driver: &mut Driver, load: Load) -> Result<()> {
        match self.role {
            Role::Reach => self.write_reach(driver, load)?,
            _ => self.write_verdicts(driver, load)?,
        }
        let is_last = self.role == Role::Values && self.index.tier == self.job.first;
        let Some(Writer { written, draft, .. }) = &mut driver.writer else { return Ok(()) };
        if !is_last && draft.checkpoint_is_due() { draft.checkpoint(written) } else { Ok(()) }
    }

    fn write_reach(&self, driver: &mut Driver, load: Load) -> Result<()> {
        let Transfer { job, index, pages, .. } = *self;
        let begun = driver.writer.as_ref().map(|writer| writer.written.begun_reach.len());
        for chunk in self.chunks_from(self.communicator.broadcast(begun)) {
            (self.pause)(driver, 0)?;
            let encode =
                |page, ()| Ok(blocks::encode_reach(job, index, &pages[page], load(page)?.view()));
            let frames = self.map(driver, chunk.clone(), |_, _| Ok(()), encode)?;
            job.meter.advance(pages[chunk].iter().map(|page| page.vectors.len()).sum());
            let Some(Writer { written, draft, .. }) = &mut driver.writer else { continue };
            for frame in &frames {
                written.begun_reach.push(draft.append(frame)?);
            }
        }
        let has_start = self.at_start(load, |views, view, lane| views[view].has(lane))?;
        let Some(Writer { written, .. }) = &mut driver.writer else { return Ok(()) };
        written.lacks_start |= has_start == Some(false);
        // The half-moves before this tier have no reach of their own.
        written.reach.resize(index.tier - job.first, Vec::new());
        written.reach.push(std::mem::take(&mut written.begun_reach));
        Ok(())
    }

    /// Also counts the tier's positions.
    fn write_verdicts(&self, driver: &mut Driver, load: Load) -> Result<()> {
        let Transfer { job, index, pages, .. } = *self;
        let begun = driver.writer.as_ref().map(|writer| writer.written.begun.records.len());
        let read_reach = |writer: &Writer, page| {
            let extent = writer.written.reach.get(index.tier - job.first).map(|it| it[page]);
            extent.map(|extent| writer.draft.frame(extent).map(ByteBuf::from)).transpose()
        };
        let encode = |page: usize, reach: Option<ByteBuf>| {
            let reach = reach.map(ByteBuf::into_vec);
            blocks::encode_verdicts(job, index, &pages[page], load(page)?.view(), reach)
        };
        for chunk in self.chunks_from(self.communicator.broadcast(begun)) {
            (self.pause)(driver, 0)?;
            let blocks = self.map(driver, chunk.clone(), read_reach, encode)?;
            let Some(Writer { written, draft, .. }) = &mut driver.writer else { continue };
            let Blocks { records, census } = &mut written.begun;
            for (page, block) in chunk.zip(blocks) {
                let reach = written.reach.get(index.tier - job.first).map(|it| it[page]);
                let verdicts = draft.append(&block.frame)?;
                records.push(IndexRecord {
                    verdicts,
                    reach: reach.unwrap_or_default(),
                    ..block.record
                });
                *census = std::mem::take(census).merged(block.census);
            }
        }
        let start = self.at_start(load, |planes, _, lane| verdict_at(planes, lane, job.depths))?;
        let Some(Writer { written, .. }) = &mut driver.writer else { return Ok(()) };
        let Blocks { records, census } = std::mem::take(&mut written.begun);
        let census = census.divided(job.cubes.census_unit());
        written.census = census.merged(std::mem::take(&mut written.census));
        written.records.extend(records);
        written.deepest.insert(index.tier, driver.state.deepest[&index.tier]);
        written.start = written.start.or(start);
        Ok(())
    }

    /// Reads the tier back from the draft, and has a store `put` each page in place.
    pub fn read(
        &self,
        driver: &mut Driver,
        put: impl Fn(usize, Decoded) -> Result<()> + Sync,
    ) -> Result<()> {
        let Transfer { job, role, index, pages, .. } = *self;
        let read_frame = |Writer { written, draft, .. }: &Writer, page: usize| {
            let first = written.records.partition_point(|it| it.tier as usize > index.tier);
            let record = (role == Role::Values).then(|| written.records[first + page]);
            let reach = || written.reach[index.tier - job.first][page];
            let frame = draft.frame(record.map_or_else(reach, |record| record.verdicts))?;
            Ok((record, ByteBuf::from(frame)))
        };
        let decode = |page: usize, (record, frame): (Option<IndexRecord>, ByteBuf)| {
            put(page, Decoded::new(job, index, &pages[page], record, frame.into_vec())?)
        };
        for chunk in self.chunks_from(driver.state.next_page) {
            (self.pause)(driver, chunk.start)?;
            self.map(driver, chunk, read_frame, decode)?;
        }
        driver.state.next_page = 0;
        Ok(())
    }

    fn chunks_from(&self, page: usize) -> impl Iterator<Item = Range<usize>> {
        chunks(page..self.pages.len(), self.chunk_pages)
    }

    /// Scatter and gather: the leader `read`s an input for each page, the page's owner does the
    /// `work`, and the leader gets the outputs in the order of the pages.
    fn map<I: Serialize + DeserializeOwned + Send, O: Serialize + DeserializeOwned + Send>(
        &self,
        driver: &Driver,
        pages: Range<usize>,
        read: impl Fn(&Writer, usize) -> Result<I> + Sync,
        work: impl Fn(usize, I) -> Result<O> + Sync,
    ) -> Result<Vec<O>> {
        let communicator = self.communicator;
        let output = |page, input| Ok((0, (page, work(page, input)?)));
        let outputs: Result<_> = match driver.writer.as_deref() {
            Some(writer) => {
                let (own, others): (Vec<_>, Vec<_>) = pages.partition(|&it| communicator.owns(it));
                let input = |page| Ok((communicator.owner(page), (page, read(writer, page)?)));
                communicator.all_to_all(others.into_par_iter().map(input).collect::<Result<_>>()?);
                own.into_par_iter().map(|page| output(page, read(writer, page)?)).collect()
            }
            None => {
                let inputs = communicator.all_to_all::<(usize, I)>(Vec::new());
                inputs.into_par_iter().map(|(page, input)| output(page, input)).collect()
            }
        };
        let mut outputs = communicator.all_to_all(outputs?);
        outputs.sort_unstable_by_key(|(page, _)| *page);
        Ok(outputs.into_iter().map(|(_, output)| output).collect())
    }

    /// What `read` makes of the start's planes, view and lane, if the start is in this tier.
    fn at_start<T: Serialize + DeserializeOwned>(
        &self,
        load: Load,
        read: impl FnOnce(&[Vector], usize, u32) -> T,
    ) -> Result<Option<T>> {
        let locate = |(page, span)| Some((page, self.job.start_in(self.index, span)?));
        let Some((page, (start, vector))) = self.pages.iter().enumerate().find_map(locate) else {
            return Ok(None);
        };
        let own = self.communicator.owns(page).then(|| load(page)).transpose()?;
        let own = own.map(|page| read(page.view().at(vector), start.view, start.lane));
        Ok(self.communicator.all_gather(own).swap_remove(self.communicator.owner(page)))
    }
}
