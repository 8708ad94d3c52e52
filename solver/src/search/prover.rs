//! Narrowing a score, by alpha-beta and by exhausting the graph in turns.

use std::time::{Duration, Instant};

use kalmar_bitboards::internal::Walk;
use kalmar_bitboards::{Position, Score};
use rustc_hash::FxHashMap;

use super::alphabeta::{Attempt, History};
use super::bounds::{Bounds, MAX_PLIES, Target};
use super::deepening::IterativeDeepening;
use super::graph::Graph;
use super::limits::{Limits, Stop};
use super::tables::Tables;
use super::transpositions::Transpositions;
use crate::util::memory::Bytes;
use crate::{Error, Result};

/// The size of the table until a search needs more.
const FIRST_TABLE: Bytes = Bytes(1 << 18);
/// How many positions a question may take before other threads are woken for it.
const SERIAL_NODES: u64 = 1 << 11;
/// With no win in sight after this many plies, the graph is the likelier to end the search.
const DRAWISH_HORIZON: u32 = 32;
/// A thread's line of play may take this much, whatever the budget.
const MIN_PATH_BYTES: usize = 1 << 20;
/// Once no draw can be proved, a search with no time limit seeks a win among some more positions:
/// one for each byte of the budget, which fills its table many times over, and at least this many.
const MIN_EXTRA_NODES: u64 = 1 << 24;

/// What is kept from one search of a game to the next.
pub(super) struct Prover<'a> {
    budget: Bytes,
    tables: Tables<'a>,
    transpositions: Transpositions,
    histories: Vec<History>,
    /// The scores of the positions of exhausted graphs.
    solved: FxHashMap<u128, Score>,
    /// How many positions the present search has visited.
    pub visited: u64,
}

/// The work on one position.
struct Goal<'a> {
    position: &'a Position,
    limits: &'a Limits<'a>,
    /// `None` in a game that alpha-beta can finish, and once the graph has outgrown the budget.
    graph: Option<Graph>,
    /// For how long the graph may be explored before it is alpha-beta's turn again.
    credit: Duration,
    /// How many positions had been visited when the graph outgrew the budget.
    outgrown_at: Option<u64>,
}

impl<'a> Prover<'a> {
    pub fn new(budget: Bytes, tables: Tables<'a>) -> Result<Self> {
        Ok(Prover {
            budget,
            tables,
            transpositions: Transpositions::new(FIRST_TABLE.min(Bytes(budget.0 / 3)))?,
            histories: vec![History::new()],
            solved: FxHashMap::default(),
            visited: 0,
        })
    }

    /// What is known of a walk's current position without any more search.
    pub fn known(&self, walk: &mut dyn Walk) -> Result<Bounds> {
        let fingerprint = walk.fingerprint();
        let solved = self.solved.get(&fingerprint).map(|&score| Bounds::exactly(score));
        let remembered = solved.or(self.transpositions.get(fingerprint)).unwrap_or(Bounds::ANY);
        Ok(remembered.and(self.tables.bounds(walk)?))
    }

    pub fn begin_search(&mut self) {
        self.visited = 0;
        self.transpositions.grow_older();
        if self.solved_size() > self.budget.0 / 4 {
            self.solved = FxHashMap::default();
        }
    }

    /// Narrows what is `known` of a position's score until that is exact or `is_enough`.
    /// Where the caller has one question in mind, it is asked first.
    pub fn narrow(
        &mut self,
        position: &Position,
        known: &mut Bounds,
        mut question: Option<Target>,
        is_enough: impl Fn(Bounds) -> bool,
        limits: &Limits,
    ) -> Result<(), Stop> {
        let mut walk = position.walk();
        let plies_left = walk.plies_left();
        let is_short = plies_left.is_some_and(|plies| plies <= MAX_PLIES);
        let graph = (!is_short).then(|| Graph::new(position));
        let mut goal = Goal { position, limits, graph, credit: Duration::ZERO, outgrown_at: None };
        let mut deepening = IterativeDeepening::new(plies_left);
        let before = self.visited;
        let mut node_limit = SERIAL_NODES;
        loop {
            *known = known.and(self.known(walk.as_mut())?);
            if known.lower > known.upper {
                let cause = format!("a table contradicts the rules after '{position}'; verify it");
                return Err(Error::Input(cause).into());
            }
            if known.is_exact() || is_enough(*known) {
                return Ok(());
            }
            if self.visited > 0 {
                limits.check()?;
            }
            question = (question
                .filter(|it| it.horizon() <= MAX_PLIES && it.answer(*known).is_none()))
            .or_else(|| deepening.next(*known, self.visited - before));
            let began = Instant::now();
            let Some(target) = question else {
                self.exhaust(&mut goal)?;
                continue;
            };
            match self.attempt(&goal, target, node_limit)? {
                Some(answer) => {
                    *known = known.and(target.learnt(answer));
                    node_limit = SERIAL_NODES;
                }
                None => node_limit = node_limit.saturating_mul(4).min(self.visited.max(1 << 16)),
            }
            if self.visited - before > SERIAL_NODES && known.value().is_none() {
                let is_drawish = deepening.horizon() >= DRAWISH_HORIZON;
                goal.credit += if is_drawish { began.elapsed() * 2 } else { began.elapsed() / 8 };
                self.explore(&mut goal)?;
                self.check_extra_nodes(&goal, *known)?;
            }
        }
    }

    /// Gives alpha-beta a turn. What it learns stays in the table, so the next goes on from there.
    fn attempt(&mut self, goal: &Goal, target: Target, node_limit: u64) -> Result<Option<Score>> {
        self.grow_table(self.visited.saturating_add(node_limit))?;
        let threads = if node_limit > SERIAL_NODES { rayon::current_num_threads() } else { 1 };
        if self.histories.len() < threads {
            self.histories.resize(threads, self.histories[0].clone());
        }
        if node_limit > 1 << 16 {
            goal.limits.progress.begin(&format!("Looking {} plies ahead", target.horizon()), None);
        }
        // Beside the transpositions and the graph, a sixth of the budget is left for the paths.
        let path_bytes = (self.budget.0 as usize / 6 / threads).max(MIN_PATH_BYTES);
        let attempt =
            Attempt::new(&self.transpositions, &self.tables, goal.limits, node_limit, path_bytes);
        let (answer, visited) =
            attempt.run(goal.position, target, &mut self.histories[..threads])?;
        self.visited += visited;
        Ok(answer)
    }

    /// Lets the table grow with the search, up to a third of the budget. Beside the one that it
    /// replaces, that makes half at most, and the other half is the graph's.
    fn grow_table(&mut self, positions: u64) -> Result<()> {
        let size = self.transpositions.size().0;
        let most = self.budget.0 / 3;
        if positions.saturating_mul(8) > size && 2 * size <= most {
            self.transpositions.resize(Bytes(most.min(4 * size)))?;
        }
        Ok(())
    }

    /// Gives the graph all the time that it needs.
    fn exhaust(&mut self, goal: &mut Goal) -> Result<(), Stop> {
        goal.graph.get_or_insert_with(|| Graph::new(goal.position));
        goal.credit = Duration::MAX;
        goal.limits.progress.begin("Exhausting the positions", None);
        if self.explore(goal)? {
            return Ok(());
        }
        Err(Stop::Failed(Error::TooLarge(format!(
            "no side can force a win within {MAX_PLIES} plies, and to see further the search \
             needs more than {} of memory",
            self.budget
        ))))
    }

    /// Gives the graph a turn, and says whether that solved it.
    fn explore(&mut self, goal: &mut Goal) -> Result<bool, Stop> {
        let room = Bytes((self.budget.0 / 2).saturating_sub(self.solved_size()));
        let began = Instant::now();
        while let Some(graph) = goal.graph.as_mut().filter(|_| began.elapsed() < goal.credit) {
            goal.limits.check()?;
            let expanded = graph.explore(&self.tables)?;
            goal.limits.progress.advance(expanded);
            self.visited += expanded;
            if let Some(graph) = goal.graph.take_if(|graph| graph.is_whole()) {
                self.solved.extend(graph.solve(goal.limits)?);
                return Ok(true);
            }
            if goal.graph.take_if(|graph| !graph.fits(room)).is_some() {
                self.note_outgrown(goal);
            }
        }
        goal.credit = Duration::ZERO;
        Ok(false)
    }

    fn note_outgrown(&self, goal: &mut Goal) {
        goal.outgrown_at = Some(self.visited);
        if !goal.limits.deadline.is_set() {
            goal.limits.progress.note(&format!(
                "the positions that can follow have outgrown {} of memory, so a win can still be \
                 proved, but not endless play",
                self.budget
            ));
        }
    }

    /// Ends a search that would go on for ever if the position is drawn.
    fn check_extra_nodes(&self, goal: &Goal, known: Bounds) -> Result<()> {
        let max_extra = self.budget.0.max(MIN_EXTRA_NODES);
        if goal.limits.deadline.is_set()
            || goal.outgrown_at.is_none_or(|it| self.visited - it < max_extra)
        {
            return Ok(());
        }
        let soonest = known.soonest_wins().into_iter().flatten().min().unwrap_or(1);
        Err(Error::TooLarge(format!(
            "no side can force a win within {} plies, and to prove a draw the search needs more \
             than {} of memory; with a time limit it looks further for a win",
            soonest - 1,
            self.budget
        )))
    }

    fn solved_size(&self) -> u64 {
        (self.solved.capacity() * size_of::<(u128, Score)>()) as u64
    }
}
