//! Saving and restoring a tier with cycles between two rounds. It goes to the journal as pages, so
//! either store can resume from it.

use kalmar_system::Instant;
use rayon::prelude::*;

use super::passes::Beginning;
use super::{MemoryStore, ResidentTier};
use crate::Result;
use crate::solve::cube::compressed::{CompressedPage, Effort};
use crate::solve::cube::driver::{Driver, Writer};
use crate::solve::cube::index::{TierIndex, chunks};
use crate::solve::cube::journal::{Entry, Sink};
use crate::solve::cube::planes::{Planes, planes_for};
use crate::solve::cube::schedule::{Action, Role, State};
use crate::solve::cube::{Job, blocks};

/// How many pages each thread compresses before they are written.
const PAGES_A_THREAD: usize = 4;

/// False if the journal holds work that only a solve in pages can carry on.
pub fn can_resume(job: &Job, writer: &Writer) -> bool {
    writer.journal.state(writer.draft).is_none_or(|state| state.with_one_tier(job).is_some())
}

/// Saves the tier in hand. A solve in memory can do without the journal, so a failure only gets a
/// note.
pub fn save_if_due(driver: &mut Driver, index: &TierIndex, roles: &[(Role, &Planes)]) {
    let job = driver.job;
    let Some(writer) = driver.writer.as_mut().filter(|it| it.journal.is_due()) else { return };
    let began = Instant::now();
    let state = driver.state.with_one_tier(job).expect("the solve is between two rounds");
    let pages = blocks::pages(job, index);
    let fill = |sink: Sink| {
        for chunk in chunks(0..pages.len(), PAGES_A_THREAD * rayon::current_num_threads()) {
            for &(role, planes) in roles {
                let entries = chunk.clone().into_par_iter().map(|page| {
                    let vectors = &pages[page].vectors;
                    let view = planes.view().skip(vectors.start);
                    let compressed = CompressedPage::new(view, vectors.len(), Effort::Small);
                    Entry::Page((role, index.tier), page, compressed)
                });
                entries.collect::<Vec<_>>().into_iter().try_for_each(&mut *sink)?;
            }
        }
        Ok(())
    };
    if let Err(error) = writer.commit(&state, true, fill) {
        writer.journal.forget_state();
        job.meter.progress.note(&format!("the tier in hand could not be saved: {error}"));
    }
    writer.journal.postpone(began);
}

impl MemoryStore<'_> {
    /// Loads the tier that the journal has in hand, if any, and returns the state to carry on from.
    pub(super) fn restore(&mut self, writer: &mut Writer) -> Result<State> {
        let job = self.job;
        let Some(state) = writer.journal.state(writer.draft).and_then(|it| it.with_one_tier(job))
        else {
            return Ok(State::after(job, &writer.written));
        };
        let (own_role, mut resident) = match state.tasks[0] {
            (Action::SpreadWithin, tier) => (Role::Reach, self.take_reach(tier)?),
            (Action::Passes, tier) => {
                let count = planes_for(if job.depths {
                    state.deepest[&tier].max(state.finished_passes)
                } else {
                    0
                });
                let values = ResidentTier::for_values(job, tier, count)?;
                self.beginning = Some(Beginning::new(job, &values.index)?);
                (Role::Values, values)
            }
            _ => unreachable!("no other task has only one tier"),
        };
        let pages = blocks::pages(job, &resident.index);
        for entry in writer.journal.replay()? {
            let Entry::Page((role, tier), page, compressed) = entry? else { continue };
            let planes = match &mut self.beginning {
                _ if tier != resident.index.tier => continue,
                _ if role == own_role => &mut resident.planes,
                Some(beginning) if role == Role::Settled => &mut beginning.settled,
                _ => continue,
            };
            let out = pages.get(page..=page).and_then(|span| planes.split(span).pop());
            out.and_then(|out| compressed.unpack(0, out)).ok_or_else(|| writer.draft.damaged())?;
        }
        self.tiers.insert(resident.index.tier, resident);
        Ok(state)
    }
}
