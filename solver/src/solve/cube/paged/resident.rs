//! Saving a tier with cycles that is all in memory. It goes to the journal as pages, so a solve of
//! either kind can carry on from it.

use std::time::Instant;

use rayon::prelude::*;

use super::journal::{Entry, Sink, Writer};
use super::shelves::{Packed, Role};
use super::tasks::{State, Task};
use crate::Result;
use crate::solve::cube::cycles::Unfinished;
use crate::solve::cube::index::TierIndex;
use crate::solve::cube::planes::Planes;
use crate::solve::cube::reach::Reach;
use crate::solve::cube::{Job, SolvedTier, blocks, exits};

/// How many pages each thread packs before they are written.
const PAGES_A_THREAD: usize = 4;

impl Writer<'_> {
    /// Whether the journal holds work that only a solve in pages can carry on.
    pub(in crate::solve::cube) fn needs_pages(&self, job: &Job) -> bool {
        self.journal.state(self.draft).is_some_and(|state| match state.tasks.front() {
            Some(Task::SpreadWithin(_)) => false,
            // With depths, half a pass has results that the other half must not see.
            Some(Task::Passes(_)) => job.depths && state.next_page > 0,
            _ => true,
        })
    }

    /// Saves a tier's reach so far, if that is due.
    pub(in crate::solve::cube) fn save_reach(&mut self, job: &Job, reach: &Reach) {
        if self.journal.is_due() {
            let state = State::spreading(job, reach.index.tier);
            self.save(job, &state, &reach.index, &[(Role::Reach, &reach.planes)]);
        }
    }

    /// Takes in what was saved of a tier's reach.
    pub(in crate::solve::cube) fn restore_reach(
        &mut self,
        job: &Job,
        Reach { index, planes }: &mut Reach,
    ) -> Result<()> {
        match self.state_in(Task::SpreadWithin(index.tier)) {
            Some(_) => self.restore(job, index, &mut [(Role::Reach, planes)]),
            None => Ok(()),
        }
    }

    /// Saves a tier between two passes, if that is due.
    pub(in crate::solve::cube) fn save_passes(&mut self, job: &Job, tier: &Unfinished) {
        if self.journal.is_due() {
            let SolvedTier { index, planes, deepest } = &tier.exits;
            let mut state = State::passing(job, &self.written, index.tier);
            state.deepest.insert(index.tier, *deepest);
            state.finished_passes = tier.finished_passes;
            state.last_change = tier.last_change;
            self.save(
                job,
                &state,
                index,
                &[(Role::Values, planes), (Role::Settled, &tier.settled)],
            );
        }
    }

    /// A tier as it was saved between two passes, if it was.
    pub(in crate::solve::cube) fn restore_passes(
        &mut self,
        job: &Job,
        tier: usize,
    ) -> Result<Option<Unfinished>> {
        let Some(state) = self.state_in(Task::Passes(tier)) else { return Ok(None) };
        let State { finished_passes, last_change, .. } = state;
        let index = TierIndex::new(job, tier)?;
        let deepest = state.deepest[&tier];
        let mut planes = exits::planes(job, &index, deepest.max(finished_passes))?;
        let mut settled = Planes::new(job, &index, 2)?;
        self.restore(
            job,
            &index,
            &mut [(Role::Values, &mut planes), (Role::Settled, &mut settled)],
        )?;
        let exits = SolvedTier { index, planes, deepest };
        Ok(Some(Unfinished { exits, settled, finished_passes, last_change }))
    }

    /// The journal's state, if it has this task in hand.
    fn state_in(&self, task: Task) -> Option<State> {
        self.journal.state(self.draft).filter(|state| state.tasks.front() == Some(&task)).cloned()
    }

    /// This solve can do without the journal, so a failure only gets a note.
    fn save(&mut self, job: &Job, state: &State, index: &TierIndex, shelves: &[(Role, &Planes)]) {
        let began = Instant::now();
        let pages = Vec::from_iter(blocks::spans(job, index).into_iter().enumerate());
        let fill = |sink: Sink| {
            for chunk in pages.chunks(PAGES_A_THREAD * rayon::current_num_threads()) {
                for &(role, planes) in shelves {
                    let entries = chunk.par_iter().map(|(page, span)| {
                        let planes = planes.view().skip(span.vectors.start);
                        Entry::Page(
                            (role, index.tier),
                            *page,
                            Packed::new(planes, span.vectors.len()),
                        )
                    });
                    entries.collect::<Vec<_>>().into_iter().try_for_each(&mut *sink)?;
                }
            }
            Ok(())
        };
        if let Err(error) = self.commit(state, true, fill) {
            self.journal.forget_state();
            job.meter.progress.note(&format!("the tier in hand could not be saved: {error}"));
        }
        self.journal.rest(began);
    }

    fn restore(
        &mut self,
        job: &Job,
        index: &TierIndex,
        shelves: &mut [(Role, &mut Planes)],
    ) -> Result<()> {
        let pages = blocks::spans(job, index);
        for entry in self.journal.replay()? {
            let Entry::Page(label, page, packed) = entry? else { continue };
            for (_, planes) in shelves.iter_mut().filter(|(role, _)| label == (*role, index.tier)) {
                let out = pages.get(page..=page).and_then(|span| planes.split(span).pop());
                out.and_then(|out| packed.unpack(out)).ok_or_else(|| self.draft.damaged())?;
            }
        }
        Ok(())
    }
}
