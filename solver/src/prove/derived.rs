//! The prover of the crate `kalmar-prover`, whose knowledge is derived from a rules file.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use kalmar_bitboards::{Position, Rules};
use kalmar_language::RulesFile;
use kalmar_language::internal::Compiled;
use kalmar_prover::{Claim, Lead, Method, Monitor};

use crate::Error;
use crate::search::{Limits, Stop};
use crate::table::Value;
use crate::util::memory::Bytes;

/// With less memory than this, the general search does the work.
const MIN_MEMORY: Bytes = Bytes(4 << 20);

pub(super) struct Derived {
    prover: Box<dyn Method>,
    last: Option<Answer>,
    /// The positions that it has visited, until they are taken.
    pub visited: u64,
}

/// The last position whose value was proved. Its best move and its certificate ask about it again.
struct Answer {
    position: Position,
    value: Value,
    /// The position after a move that keeps the value, once that has been asked for.
    best: Option<String>,
}

impl Derived {
    /// `None` unless the rules have the form of a file, of a kind that it knows.
    pub fn new(rules: &Rules, memory: Bytes) -> Option<Derived> {
        let file = RulesFile::form_of(rules).filter(|_| memory >= MIN_MEMORY)?;
        let prover = kalmar_prover::method_for(Compiled::of(&file)?, memory.0 as usize)?;
        Some(Derived { prover, last: None, visited: 0 })
    }

    pub fn accepts(&self, position: &Position) -> bool {
        position.outcome().is_none() && self.prover.accepts(&position.to_string())
    }

    pub fn has_margin(&self) -> bool {
        self.prover.has_margin()
    }

    fn last_answer(&self, position: &Position) -> Option<&Answer> {
        self.last.as_ref().filter(|last| last.position == *position)
    }

    /// Whether a position is the last one whose value it has proved.
    pub fn has_just_proved(&self, position: &Position) -> bool {
        self.last_answer(position).is_some()
    }

    /// What [`Derived::best`] has told of that position.
    pub fn last_best(&self, position: &Position) -> Option<&str> {
        self.last_answer(position)?.best.as_deref()
    }

    pub fn value(&mut self, position: &Position, limits: &Limits) -> Result<Value, Stop> {
        if let Some(answer) = self.last_answer(position) {
            return Ok(answer.value);
        }
        let lead =
            self.run(limits, None, |it, monitor| it.value(&position.to_string(), monitor))?;
        let value = [Value::Loss, Value::Draw, Value::Win][(lead + 1) as usize];
        self.last = Some(Answer { position: position.clone(), value, best: None });
        Ok(value)
    }

    /// The position after a move that keeps the value.
    pub fn best(&mut self, position: &Position, limits: &Limits) -> Result<Option<String>, Stop> {
        let value = self.value(position, limits)?;
        let lead = (value != Value::Loss).then_some(Lead::from(value == Value::Win));
        let text = position.to_string();
        let best = self.run(limits, None, |prover, monitor| prover.best(&text, lead, monitor))?;
        self.last = Some(Answer { position: position.clone(), value, best: best.clone() });
        Ok(best)
    }

    /// The lead at the end, and the position after a move that keeps it.
    pub fn margin(
        &mut self,
        position: &Position,
        limits: &Limits,
    ) -> Result<(Lead, Option<String>), Stop> {
        let text = position.to_string();
        self.run(limits, None, |prover, monitor| {
            let lead = prover.margin(&text, monitor)?;
            Ok((lead, prover.best(&text, Some(lead), monitor)?))
        })
    }

    pub fn can_certify(&mut self) -> bool {
        self.prover.certifier().is_some()
    }

    /// Writes the nodes of a true claim to the file at `path`, and counts them, if it
    /// [can](Derived::can_certify).
    pub fn certify(
        &mut self,
        position: &Position,
        claim: Claim,
        (out, path): (&mut (dyn Write + Send), &Path),
        limits: &Limits,
    ) -> Result<u64, Stop> {
        let text = position.to_string();
        self.run(limits, Some(path), |prover, monitor| {
            prover.certifier().expect("the caller has asked").certify(&text, claim, out, monitor)
        })
    }

    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        self.prover.save(out)
    }

    pub fn load(&mut self, saved: &mut dyn Read) -> io::Result<()> {
        self.prover.load(saved)
    }

    fn run<T>(
        &mut self,
        limits: &Limits,
        written: Option<&Path>,
        work: impl FnOnce(&mut dyn Method, &dyn Monitor) -> Result<T, kalmar_prover::Stop>,
    ) -> Result<T, Stop> {
        let monitor = Counting { limits, visited: AtomicU64::new(0) };
        let result = work(&mut *self.prover, &monitor);
        self.visited += monitor.visited.into_inner();
        result.map_err(|stop| match (stop, written) {
            (kalmar_prover::Stop::Interrupted, _) => {
                limits.check().err().unwrap_or(Error::Cancelled.into())
            }
            // As after a pause, the portfolio asks again, and is then told that it is not accepted.
            (kalmar_prover::Stop::Abandoned, _) => Stop::OutOfTime,
            (kalmar_prover::Stop::TooLarge, _) => {
                let what = if written.is_some() { "certificate" } else { "proof" };
                Error::TooLarge(format!("the {what} does not fit in memory")).into()
            }
            (kalmar_prover::Stop::Io(error), Some(path)) => Error::io(path)(error).into(),
            (kalmar_prover::Stop::Io(error), None) => {
                Error::TooLarge(format!("the proof cannot go on: {error}")).into()
            }
        })
    }
}

struct Counting<'a> {
    limits: &'a Limits<'a>,
    visited: AtomicU64,
}

impl Monitor for Counting<'_> {
    fn advance(&self, visited: u64) {
        self.visited.fetch_add(visited, Relaxed);
        self.limits.progress.advance(visited);
    }

    fn should_stop(&self) -> bool {
        self.limits.check().is_err()
    }
}
