//! How far a solve has come, and when to save that.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::tasks::{self, Task};
use super::{Desk, snapshot};
use crate::engines::cube::Written;
use crate::table::Draft;
use crate::{Error, Result};

const SAVE_EVERY: Duration = Duration::from_secs(30);
/// Saving takes at most about one part in so many of the time.
const WORK_PER_SAVE: u32 = 10;

/// The table, as the leader has it.
pub struct Writer<'a> {
    pub(in crate::engines::cube) written: &'a mut Written,
    pub draft: &'a mut Draft,
}

/// All members agree on this.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    /// The first is in hand.
    pub tasks: VecDeque<Task>,
    /// The sweep in hand is done with the pages before this. It may go over later ones again.
    pub next_page: usize,
    /// The greatest depth of each solved tier, and of the exits of the one in hand.
    pub deepest: BTreeMap<usize, u32>,
    /// In a tier with cycles: how many passes are done, and the last that settled a lane.
    pub finished_passes: u32,
    pub last_change: u32,
}

pub struct Ledger<'a> {
    pub state: State,
    pub writer: Option<Writer<'a>>,
    folder: PathBuf,
    next_save: Instant,
}

impl<'a> Ledger<'a> {
    /// Carries on from a snapshot if there is one of this solve, and else from the last whole tier.
    pub fn open(desk: &Desk, folder: &Path, writer: Option<Writer<'a>>) -> Result<Ledger<'a>> {
        let afresh = |Writer { written, .. }: &Writer| State {
            tasks: tasks::left(desk.job, written),
            deepest: written.deepest.clone(),
            ..State::default()
        };
        let state = match snapshot::restore(desk, folder, writer.as_ref())? {
            Some(state) => state,
            None => desk.team.heed(writer.as_ref().map(afresh)),
        };
        Ok(Ledger {
            state,
            writer,
            folder: folder.to_owned(),
            next_save: Instant::now() + SAVE_EVERY,
        })
    }

    /// Between two batches: whether any member has a `next` page. It may save, and stop the solve.
    pub fn goes_on(&mut self, desk: &Desk, next: Option<usize>) -> Result<bool> {
        let is_due = self.writer.is_some() && Instant::now() >= self.next_save;
        let votes = desk.team.share((next, is_due, desk.job.meter.progress.cancelled()));
        let next = votes.iter().filter_map(|&(next, ..)| next).min();
        self.state.next_page = next.unwrap_or(0);
        if next.is_none() {
            return Ok(false);
        }
        let is_cancelled = votes.iter().any(|&(.., is_cancelled)| is_cancelled);
        if is_cancelled || votes.iter().any(|&(_, is_due, _)| is_due) {
            let began = Instant::now();
            snapshot::save(desk, &self.folder, &self.state, self.writer.as_mut())?;
            self.next_save = Instant::now() + SAVE_EVERY.max(WORK_PER_SAVE * began.elapsed());
        }
        if is_cancelled { Err(Error::Cancelled) } else { Ok(true) }
    }
}
