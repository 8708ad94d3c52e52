//! How far a solve has come, and when to save that.

use std::ops::Range;

use super::journal::Writer;
use super::tasks::State;
use super::{Desk, snapshot};
use crate::{Error, Result};

pub struct Ledger<'a, 'b> {
    pub state: State,
    pub writer: Option<&'a mut Writer<'b>>,
}

impl<'a, 'b> Ledger<'a, 'b> {
    /// Carries on from the journal if that is of this solve, and else from the last whole tier.
    pub fn open(desk: &Desk, mut writer: Option<&'a mut Writer<'b>>) -> Result<Self> {
        let afresh = |writer: &Writer| State::after(desk.job, &writer.written);
        let state = match snapshot::restore(desk, writer.as_deref_mut())? {
            Some(state) => state,
            None => desk.team.heed(writer.as_deref().map(afresh)),
        };
        Ok(Ledger { state, writer })
    }

    /// The next of some chunks of pages that all members go through together, as in
    /// [`Ledger::goes_on`].
    pub fn take(
        &mut self,
        desk: &Desk,
        chunks: &mut impl Iterator<Item = Range<usize>>,
    ) -> Result<Option<Range<usize>>> {
        let pages = chunks.next();
        self.goes_on(desk, pages.as_ref().map(|pages| pages.start))?;
        Ok(pages)
    }

    /// The same within a task for which the draft tells how far it has come.
    pub fn pause(&mut self, desk: &Desk) -> Result<()> {
        self.goes_on(desk, Some(0)).map(drop)
    }

    /// Between two batches: whether any member has a `next` page. It may save, and stop the solve.
    pub fn goes_on(&mut self, desk: &Desk, next: Option<usize>) -> Result<bool> {
        let is_due = self.writer.as_ref().is_some_and(|writer| writer.journal.is_due());
        let votes = desk.team.share((next, is_due, desk.job.meter.progress.cancelled()));
        let next = votes.iter().filter_map(|&(next, ..)| next).min();
        self.state.next_page = next.unwrap_or(0);
        if next.is_none() {
            return Ok(false);
        }
        let is_cancelled = votes.iter().any(|&(.., is_cancelled)| is_cancelled);
        if is_cancelled || votes.iter().any(|&(_, is_due, _)| is_due) {
            snapshot::save(desk, &self.state, self.writer.as_deref_mut())?;
        }
        if is_cancelled { Err(Error::Cancelled) } else { Ok(true) }
    }
}
