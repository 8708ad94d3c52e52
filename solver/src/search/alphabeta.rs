//! Alpha-beta with a null window, on one thread or several.
//!
//! Moves are ordered by the game's ordering score, and then by the history heuristic.
//!
//! Threads share the work as in ABDADA. All start from the same position. Each marks the positions
//! that it has been working on for a while, and the others defer those until they have tried the
//! remaining moves. A thread drops a position as soon as it sees that another has answered it.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use kalmar_bitboards::internal::{Candidate, Walk};
use kalmar_bitboards::{Position, Score};
use kalmar_prover::SharedTable;

use super::bounds::{Bounds, Target};
use super::limits::Limits;
use super::tables::Tables;
use super::transpositions::Transpositions;
use crate::util::pace::Pace;
use crate::{Error, Result};

/// How many positions a thread visits between two looks at the other threads.
const POLL: u64 = 256;
/// A question that looks less far ahead is quicker to answer again than to look up.
const KEPT_HORIZON: u32 = 2;
/// With this many moves open, one more ply may take much memory.
const MANY_CANDIDATES: usize = 1 << 12;
/// The rank of a move that was deferred, which is below all others.
const DEFERRED: i32 = i32::MIN;

/// One try at one question, which ends without an answer if it takes too long.
pub(super) struct Attempt<'a> {
    transpositions: &'a Transpositions,
    tables: &'a Tables<'a>,
    limits: &'a Limits<'a>,
    /// About how many positions it may visit.
    node_limit: u64,
    /// The bytes that one thread's line of play may take.
    path_bytes: usize,
    visited: AtomicU64,
    answer: OnceLock<Result<Score>>,
    /// Hashes of the positions that threads are working on. It is empty if there is one thread.
    busy: Vec<AtomicU32>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        transpositions: &'a Transpositions,
        tables: &'a Tables<'a>,
        limits: &'a Limits<'a>,
        node_limit: u64,
        path_bytes: usize,
    ) -> Self {
        Attempt {
            transpositions,
            tables,
            limits,
            node_limit,
            path_bytes,
            visited: AtomicU64::new(0),
            answer: OnceLock::new(),
            busy: Vec::new(),
        }
    }

    /// Runs a thread for each history. Gives any answer, and how many positions were visited.
    pub fn run(
        mut self,
        position: &Position,
        target: Target,
        histories: &mut [History],
    ) -> Result<(Option<Score>, u64)> {
        if let [history] = histories {
            self.work(position, target, history);
        } else if let [own, others @ ..] = histories {
            self.busy.resize_with(1024 * others.len().next_power_of_two(), AtomicU32::default);
            let attempt = &self;
            rayon::in_place_scope(|scope| {
                for history in others {
                    scope.spawn(move |_| attempt.work(position, target, history));
                }
                attempt.work(position, target, own);
            });
        }
        Ok((self.answer.into_inner().transpose()?, self.visited.into_inner()))
    }

    fn work(&self, position: &Position, target: Target, history: &mut History) {
        let mut walk = position.walk();
        let fingerprint = walk.fingerprint();
        let mut worker = Worker {
            attempt: self,
            walk,
            history,
            candidates: Vec::new(),
            path: Vec::new(),
            marked: 0,
            visited: 0,
            pace: self.limits.deadline.is_set().then(Pace::default),
        };
        if let Ok(answer) = worker.ask(fingerprint, target) {
            self.answer.get_or_init(|| Ok(answer));
        }
        self.visited.fetch_add(worker.visited % POLL, Relaxed);
    }

    /// Where a position is marked as busy, and with what.
    #[inline]
    fn mark(&self, fingerprint: u128) -> Option<(&AtomicU32, u32)> {
        let hash = SharedTable::hash(fingerprint);
        let place = (hash >> 40) as usize & self.busy.len().checked_sub(1)?;
        Some((&self.busy[place], hash as u32 | 1))
    }

    #[inline]
    fn is_busy(&self, fingerprint: u128) -> bool {
        self.mark(fingerprint).is_some_and(|(place, mark)| place.load(Relaxed) == mark)
    }
}

/// The history heuristic: how well the moves with each hash have done lately. It orders moves that
/// have no ordering score.
#[derive(Clone)]
pub(super) struct History(Box<[i16; History::SLOTS]>);

impl History {
    const SLOTS: usize = 1 << 14;

    pub fn new() -> History {
        History(Box::new([0; History::SLOTS]))
    }

    #[inline]
    fn score(&self, move_hash: u16) -> i32 {
        self.0[usize::from(move_hash) % History::SLOTS].into()
    }

    /// Moves a history score towards one end of its range, the further the more `work` the move
    /// took.
    #[inline]
    fn update(&mut self, move_hash: u16, succeeded: bool, work: u32) {
        let score = self.score(move_hash);
        let goal = if succeeded { 8000 } else { -8000 };
        let change = (goal - score) * (work * work).min(256) as i32 / 1024;
        self.0[usize::from(move_hash) % History::SLOTS] = (score + change) as i16;
    }
}

/// Why a thread leaves a position without having answered it.
#[derive(Clone, Copy)]
enum Interrupt {
    /// The attempt is over.
    Over,
    /// Another thread has this answer for the position at this ply of the path.
    Answered(u32, Score),
}

struct Worker<'a> {
    attempt: &'a Attempt<'a>,
    walk: Box<dyn Walk>,
    history: &'a mut History,
    /// The open moves of every position of the path, one position after another.
    candidates: Vec<Candidate>,
    /// The questions in hand, from the root down, as far as the table keeps them.
    path: Vec<(u128, Target)>,
    /// How many of those questions are marked as busy.
    marked: usize,
    visited: u64,
    /// Only if there is a time limit.
    pace: Option<Pace>,
}

impl Worker<'_> {
    /// Answers a question on the walk's current position, and tells the table.
    fn ask(&mut self, fingerprint: u128, target: Target) -> Result<Score, Interrupt> {
        self.visited += 1;
        if self.visited.is_multiple_of(POLL) {
            self.poll()?;
        } else if self.candidates.len() > MANY_CANDIDATES {
            self.check_memory()?;
        }
        if let Some(now) = self.pace.as_mut().and_then(Pace::step)
            && self.attempt.limits.deadline.is_before(now)
        {
            return Err(Interrupt::Over);
        }
        if !self.attempt.tables.is_empty()
            && let Some(answer) = self.probe(fingerprint, target)?
        {
            return Ok(answer);
        }
        let first = self.candidates.len();
        let began = self.visited;
        let is_kept = target.horizon() >= KEPT_HORIZON;
        if is_kept {
            self.path.push((fingerprint, target));
        }
        let answer = self.try_moves(target);
        self.candidates.truncate(first);
        if !is_kept {
            return answer;
        }
        if let Ok(answer) = answer {
            self.attempt.transpositions.store(
                fingerprint,
                target.learnt(answer),
                self.work_since(began),
            );
        }
        self.pop_path();
        match answer {
            Err(Interrupt::Answered(ply, answer)) if ply as usize == self.path.len() => Ok(answer),
            answer => answer,
        }
    }

    #[inline(always)]
    fn try_moves(&mut self, target: Target) -> Result<Score, Interrupt> {
        let first = self.candidates.len();
        let are_kept = target.horizon() > KEPT_HORIZON;
        let surveyed = self.walk.survey(target.0, are_kept, &mut self.candidates);
        let mut best = surveyed.map_err(|limit| self.fail(limit.into()))?;
        if are_kept {
            best = best.max(self.look_up_all(first, target));
        }
        for candidate in &mut self.candidates[first..] {
            candidate.rank = (i32::from(candidate.ordering_score) << 14)
                + self.history.score(candidate.move_hash);
        }
        self.candidates[first..].sort_by_key(|candidate| candidate.rank);
        let mut is_first = true;
        while best < target.0 && self.candidates.len() > first {
            let Some(candidate) = self.candidates.pop() else { break };
            // Since the first look, other moves and other threads have added to the table.
            if are_kept && !is_first {
                if let Some(answer) = self.look_up(&candidate, target) {
                    best = best.max(answer);
                    continue;
                }
                if candidate.rank != DEFERRED && self.attempt.is_busy(candidate.fingerprint) {
                    self.candidates.insert(first, Candidate { rank: DEFERRED, ..candidate });
                    continue;
                }
            }
            is_first = false;
            best = best.max(self.try_move(&candidate, target)?);
        }
        Ok(best)
    }

    #[inline(always)]
    fn try_move(&mut self, candidate: &Candidate, target: Target) -> Result<Score, Interrupt> {
        let began = self.visited;
        self.walk.enter(candidate.played as usize);
        let answer = self.ask(candidate.fingerprint, target.after_move(candidate.moves_again));
        self.walk.leave();
        let answer = answer?.before_move(candidate.moves_again);
        if candidate.move_hash != 0 {
            self.history.update(candidate.move_hash, answer >= target.0, self.work_since(began));
        }
        Ok(answer)
    }

    /// Removes the moves that the table settles, and gives the best of their answers.
    #[inline(always)]
    fn look_up_all(&mut self, first: usize, target: Target) -> Score {
        // The cache misses overlap if nothing lies between them.
        self.candidates[first..]
            .iter()
            .for_each(|it| self.attempt.transpositions.touch(it.fingerprint));
        let mut best = Score::loss(0);
        let mut open = first;
        for index in first..self.candidates.len() {
            let candidate = self.candidates[index];
            if let Some(answer) = self.look_up(&candidate, target) {
                best = best.max(answer);
            } else {
                self.candidates[open] = candidate;
                open += 1;
            }
        }
        self.candidates.truncate(open);
        best
    }

    #[inline(always)]
    fn look_up(&self, candidate: &Candidate, target: Target) -> Option<Score> {
        let known = self.attempt.transpositions.get(candidate.fingerprint)?;
        let answer = target.after_move(candidate.moves_again).answer(known)?;
        Some(answer.before_move(candidate.moves_again))
    }

    #[inline]
    fn work_since(&self, began: u64) -> u32 {
        (self.visited - began + 1).ilog2() + 1
    }

    /// Takes the last question off the path, with its mark.
    #[inline]
    fn pop_path(&mut self) {
        if let Some((fingerprint, _)) = self.path.pop()
            && self.marked > self.path.len()
            && let Some((place, mark)) = self.attempt.mark(fingerprint)
        {
            self.marked = self.path.len();
            let _ = place.compare_exchange(mark, 0, Relaxed, Relaxed);
        }
    }

    /// The answer of the solved tables, if they have one.
    #[inline(never)]
    fn probe(&self, fingerprint: u128, target: Target) -> Result<Option<Score>, Interrupt> {
        let known = self.attempt.tables.bounds(self.walk.as_ref()).map_err(|it| self.fail(it))?;
        // Near the horizon, no fingerprint was worked out.
        if known != Bounds::ANY && target.horizon() >= KEPT_HORIZON {
            self.attempt.transpositions.store(fingerprint, known, 1);
        }
        Ok(target.answer(known))
    }

    #[cold]
    fn check_memory(&self) -> Result<(), Interrupt> {
        if self.walk.bytes() + size_of_val(&self.candidates[..]) <= self.attempt.path_bytes {
            return Ok(());
        }
        let cause = "the moves along one line of the search do not fit in memory";
        Err(self.fail(Error::TooLarge(cause.to_owned())))
    }

    /// Ends the attempt on all threads.
    fn fail(&self, error: Error) -> Interrupt {
        self.attempt.answer.get_or_init(|| Err(error));
        Interrupt::Over
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Interrupt> {
        self.check_memory()?;
        let attempt = self.attempt;
        attempt.limits.progress.advance(POLL);
        let is_spent = attempt.visited.fetch_add(POLL, Relaxed) >= attempt.node_limit;
        if is_spent || attempt.answer.get().is_some() || attempt.limits.check().is_err() {
            return Err(Interrupt::Over);
        }
        for (ply, &(fingerprint, target)) in self.path.iter().enumerate() {
            let Some((place, mark)) = attempt.mark(fingerprint) else { break };
            if let Some(answer) =
                attempt.transpositions.get(fingerprint).and_then(|it| target.answer(it))
            {
                return Err(Interrupt::Answered(ply as u32, answer));
            }
            if ply >= self.marked {
                place.store(mark, Relaxed);
                self.marked = ply + 1;
            }
        }
        Ok(())
    }
}
