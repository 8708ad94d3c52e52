//! What a player may use besides the rules: tables, memory and time.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use kalmar_bitboards::Score;
use kalmar_bitboards::internal::Walk;

use crate::table::{Table, Value, Verdict};
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;
use crate::util::pace::Pace;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// The means of one player.
#[derive(Clone, Copy)]
pub(crate) struct Aids<'a> {
    pub tables: Tables<'a>,
    /// For what it remembers while it thinks.
    pub memory: Bytes,
    /// For the moves along one playout, which ends early if they need more.
    pub line: Bytes,
    /// When a tree search must answer, and a flag that makes it answer at once.
    pub deadline: Deadline,
    pub stop: Option<&'a AtomicBool>,
    pub progress: &'a dyn Progress,
}

impl Aids<'_> {
    /// No table, and no limit but a player's own.
    pub const NONE: Aids<'static> = Aids {
        tables: Tables::NONE,
        memory: Bytes(u64::MAX),
        line: Bytes(u64::MAX),
        deadline: Deadline::NONE,
        stop: None,
        progress: &(),
    };

    /// Whether the time to think is over.
    pub fn is_up(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Relaxed)) || self.deadline.has_passed()
    }

    /// Whether a playout must end at the walk's position, unfinished.
    #[inline]
    pub fn cuts_playout(&self, walk: &dyn Walk, pace: &mut Pace) -> bool {
        walk.bytes() as u64 > self.line.0
            || pace.step().is_some() && (self.is_up() || self.progress.cancelled())
    }

    /// Does work that a move can do without. It gives `None` if the time is up before that is done,
    /// though it has at least a moment.
    pub fn if_in_time<T>(
        &self,
        work: impl FnOnce(&dyn Progress) -> Result<T>,
    ) -> Result<Option<T>> {
        const MOMENT: Duration = Duration::from_millis(10);
        match work(&Hurry { aids: self, grace: Deadline::after(MOMENT) }) {
            Err(Error::Cancelled) if !self.progress.cancelled() => Ok(None),
            done => done.map(Some),
        }
    }
}

/// Cancels work once the time to think and a grace period are both over.
struct Hurry<'a> {
    aids: &'a Aids<'a>,
    grace: Deadline,
}

impl Progress for Hurry<'_> {
    fn cancelled(&self) -> bool {
        self.aids.progress.cancelled() || self.aids.is_up() && self.grace.has_passed()
    }
}

/// The tables that a player looks positions up in. Those without depths are passed over, since
/// moves that merely keep a win can go round in a cycle.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    /// The table of the game itself.
    pub whole: Option<&'a Table>,
    pub endgames: &'a [Table],
}

impl<'a> Tables<'a> {
    pub const NONE: Tables<'static> = Tables { whole: None, endgames: &[] };

    pub fn iter(self) -> impl Iterator<Item = &'a Table> {
        self.whole.into_iter().chain(self.endgames).filter(|table| table.summary().has_depths)
    }

    /// The first table that holds the walk's position, and its verdict there.
    pub fn find(self, walk: &dyn Walk) -> Result<Option<(&'a Table, Verdict)>> {
        for table in self.iter() {
            if let Some(verdict) = self.look_up(table, walk)? {
                return Ok(Some((table, verdict)));
            }
        }
        Ok(None)
    }

    /// The verdict of the walk's position in one of the tables.
    pub fn look_up(self, table: &Table, walk: &dyn Walk) -> Result<Option<Verdict>> {
        if self.whole.is_some_and(|whole| std::ptr::eq(whole, table)) {
            return walk.class_key().map_or(Ok(None), |key| table.get(key));
        }
        // An endgame table has keys of its own.
        table.look_up(&walk.position())
    }

    /// The score of the walk's position, if a table holds it.
    #[inline]
    pub fn score(self, walk: &dyn Walk) -> Result<Option<Score>> {
        Ok(self.find(walk)?.map(|(_, verdict)| match verdict.value {
            Value::Win => Score::win(verdict.depth.unwrap_or(0)),
            Value::Draw => Score::DRAW,
            Value::Loss => Score::loss(verdict.depth.unwrap_or(0)),
        }))
    }
}
