//! How large a class graph is, by the surest way that is quick.
//!
//! | Way | Gives |
//! |---|---|
//! | Counting it | the size, or a floor if the count is cut short |
//! | The game's own bounds | a floor and a ceiling |
//! | A [`sample`] of random games | a floor, and a likelier size |
//!
//! Effort is measured in moves, so the figures are the same in every run. Only rules that are slow
//! to play are cut short by the clock, which leaves lower floors.

use std::ops::ControlFlow;
use std::time::Duration;

use kalmar_bitboards::Rules;

use super::sample::{MAX_WORK, sample};
use super::size::Size;
use crate::Result;
use crate::solve::Solver;
use crate::solve::graph::parents::BUCKET;
use crate::solve::graph::{ClassGraph, Terminals};
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;

/// So many nodes and moves are counted before anything else is tried.
pub(super) const AT_ONCE: f64 = 5e4;
/// A plan counts up to so many, which in a quick game takes under a second.
const FOR_A_PLAN: f64 = 2e7;
/// A sample adds nothing to a floor of so many nodes and moves, and may choke on them.
const BEYOND_SAMPLING: f64 = 1e9;

/// An unfinished count is taken to grow by at most this factor.
const MAX_GROWTH: f64 = 4.0;

/// What is known of the size of a graph.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub least: Size,
    pub likely: Size,
    /// Only if it is proved.
    pub most: Option<Size>,
    /// The work of the largest sample so far.
    sampled: usize,
}

impl Estimate {
    fn exactly(size: Size) -> Estimate {
        Estimate { least: size, likely: size, most: Some(size), sampled: 0 }
    }

    fn at_least(self, floor: Size) -> Estimate {
        Estimate { least: self.least.max(floor), likely: self.likely.max(floor), ..self }
    }

    /// Whether random games meet often enough for the likely size to mean something.
    pub fn is_dense(self) -> bool {
        self.least.classes > 0.4 * self.likely.classes
    }

    /// Whether they meet so often that the floor is near the likely size.
    pub fn is_close(self) -> bool {
        self.least.classes > 0.7 * self.likely.classes
    }

    /// The size by which a solve is refused. That is the floor, since a likelier figure can err on
    /// the high side. But where random games hardly ever meet, the floor tells only how small the
    /// sample was, the truth lies far above either figure, and finding that out would take long.
    pub fn decisive(self, rules: &Rules) -> Size {
        /// Filling this much memory takes a minute.
        const COSTLY_TO_TRY: Bytes = Bytes(4 << 30);
        let is_sparse = self.least.classes < self.likely.classes / 3.0;
        let is_costly = self.likely.memory(rules) > COSTLY_TO_TRY;
        if is_sparse && is_costly && self.most.is_none_or(|it| it.classes > self.likely.classes) {
            self.likely
        } else {
            self.least
        }
    }

    /// Whether the solve is sure to stay within a budget.
    pub fn surely_fits(self, rules: &Rules, budget: Bytes) -> bool {
        let fits = |most: Size| {
            most.obstacle(rules, budget).is_none() && most.most_memory(rules) <= budget
        };
        self.most.is_some_and(fits)
    }
}

/// Makes estimates, within a time for them all.
pub(super) struct Estimator {
    time: Option<Duration>,
    end: Deadline,
}

impl Estimator {
    pub fn new(time: Option<Duration>) -> Estimator {
        Estimator { time, end: Deadline::after(time) }
    }

    /// What the game's bounds tell, and a count of so many nodes and moves.
    pub fn quickly(&self, solver: &Solver, effort: f64) -> Result<Estimate> {
        let rules = solver.rules;
        let mut estimate = Estimate { most: None, ..Estimate::exactly(Size::default()) };
        if let Some(bounds) = rules.start().size_bounds().filter(|_| rules.endgame().is_none()) {
            let classes = bounds.of_classes(rules.batch().symmetries());
            let moves = classes.most * classes.mean_moves;
            estimate.most = Some(Size { classes: classes.most, moves, busiest: moves });
            estimate = estimate.at_least(Size::new(classes.fewest, 0.0));
        }
        let estimate = estimate.at_least(Size::new(rules.batch().count_roots().floor(), 0.0));
        counted(solver, estimate, effort, f64::INFINITY, self.deadline(0.05))
    }

    /// All that a second or so can tell, or enough to see that a solve takes over so many `seconds`.
    pub fn for_a_plan(&self, solver: &Solver, known: Estimate, seconds: f64) -> Result<Estimate> {
        let is_countable = |it: Estimate| it.is_dense() && work(it.likely) < FOR_A_PLAN / 16.0;
        let sampled = self.with_sample(solver, known, MAX_WORK, is_countable)?;
        if work(sampled.least) > FOR_A_PLAN {
            return Ok(sampled);
        }
        self.with_count(solver, sampled, seconds, FOR_A_PLAN)
    }

    /// Enough to refuse a hopeless solve, and no more where the budget is ample.
    pub fn before_a_solve(&self, solver: &Solver, known: Estimate) -> Result<Estimate> {
        /// A solve begins on a rough estimate if the budget is this many times as large.
        const AMPLE: u64 = 64;
        let Solver { rules, memory, .. } = *solver;
        if known.surely_fits(rules, memory) {
            return Ok(known);
        }
        let is_ample = |it: Estimate| it.likely.obstacle(rules, Bytes(memory.0 / AMPLE)).is_none();
        self.with_sample(solver, known, MAX_WORK, |it| it.is_dense() && is_ample(it))
    }

    /// Adds a count of so many nodes and moves, which ends once it is past so many `seconds`.
    pub fn with_count(
        &self,
        solver: &Solver,
        known: Estimate,
        seconds: f64,
        effort: f64,
    ) -> Result<Estimate> {
        counted(solver, known, effort, seconds, self.deadline(1.0))
    }

    /// Adds a sample of at most so much work, which ends once its estimate `will_do`.
    pub fn with_sample(
        &self,
        solver: &Solver,
        known: Estimate,
        work: usize,
        will_do: impl Fn(Estimate) -> bool,
    ) -> Result<Estimate> {
        /// The moves of a position with few pieces, roughly.
        const ENDGAME_MOVES: f64 = 8.0;
        if known.sampled >= work || is_settled(solver.rules, known) {
            return Ok(known);
        }
        // Random games begin at the start, and say nothing of an endgame.
        if solver.rules.endgame().is_some() {
            let likely = Size::new(known.least.classes, known.least.classes * ENDGAME_MOVES);
            return Ok(Estimate { likely: known.likely.max(likely), ..known });
        }
        let with = |[least, likely]: [Size; 2]| {
            Estimate { likely: known.likely.max(likely), sampled: work, ..known }.at_least(least)
        };
        sample(solver, work, self.deadline(0.5), |it| will_do(with(it))).map(with)
    }

    /// The end of a share of the time that is left. Compiling cubes may have used that up, so a
    /// part of it is always counted as left.
    fn deadline(&self, share: f64) -> Deadline {
        let left = self.end.left().zip(self.time).map(|(left, time)| left.max(time / 4));
        Deadline::after(left).part(share)
    }
}

/// Whether more effort would tell nothing.
fn is_settled(rules: &Rules, estimate: Estimate) -> bool {
    let width = rules.start().size_bounds().map_or(1.0, |bounds| 1.0 + bounds.mean_moves);
    estimate.most == Some(estimate.least) || estimate.least.classes * width > BEYOND_SAMPLING
}

fn work(size: Size) -> f64 {
    size.classes + size.moves
}

/// An estimate with what [`count`] adds, where that can add anything.
fn counted(
    solver: &Solver,
    known: Estimate,
    effort: f64,
    seconds: f64,
    deadline: Deadline,
) -> Result<Estimate> {
    let rules = solver.rules;
    let roots = Size::new(rules.batch().count_roots().floor(), 0.0);
    let is_beyond_counting =
        roots.classes > effort || roots.memory(rules) > solver.memory && roots.classes > 1.0;
    if is_beyond_counting || is_settled(rules, known) || rules.batch().key_bits() > u128::BITS {
        return Ok(known);
    }
    Ok(match count(solver, effort, seconds, deadline)? {
        ControlFlow::Continue(size) => Estimate::exactly(size),
        ControlFlow::Break(Unfinished { floor, expanded }) => {
            // A count that still finds far more than it has expanded is far from its end.
            let growth = (floor.classes / expanded).powi(6).min(MAX_GROWTH);
            let likely = Size::new(floor.classes * growth, floor.moves * growth);
            Estimate { likely: known.likely.max(likely), ..known }.at_least(floor)
        }
    })
}

/// A count that was broken off.
#[derive(Clone, Copy)]
struct Unfinished {
    floor: Size,
    /// How many of its classes were expanded.
    expanded: f64,
}

/// Counts the graph. It breaks with a floor after so many nodes and moves, at the deadline, or once
/// the floor is over the budget or so many `seconds`. It goes node by node, since rounds end where the threads happen to be.
fn count(
    solver: &Solver,
    effort: f64,
    seconds: f64,
    deadline: Deadline,
) -> Result<ControlFlow<Unfinished, Size>> {
    const NODES_BETWEEN_CHECKS: usize = 1024;
    let Solver { rules, memory, progress, .. } = *solver;
    let mut terminals = Terminals::default();
    let roots = ClassGraph::of_roots(rules)?;
    let mut size = Size::new(roots.len() as f64, 0.0);
    let mut moves_by_bucket: Vec<u64> = Vec::new();
    let mut spent = 0.0;
    let mut unfinished = None;
    // The floor when the work last doubled, which seldom depends on just when the time ran out.
    let mut milestone = (1.0, Unfinished { floor: size, expanded: 1.0 });
    roots.explore(&(), |graph, round| {
        progress.step(0)?;
        terminals.mark(graph);
        moves_by_bucket.resize(graph.len().div_ceil(BUCKET), 0);
        for (number, (node, children)) in round.nodes.clone().zip(round.iter()) {
            let last = children.iter().max().map_or(0.0, |&child| f64::from(child));
            size.classes = size.classes.max(last + 1.0);
            for child in terminals.open_moves(node, children).into_iter().flatten() {
                moves_by_bucket[child as usize / BUCKET] += 1;
                size.moves += 1.0;
            }
            spent += 1.0 + children.len() as f64;
            let is_checked = (number + 1).is_multiple_of(NODES_BETWEEN_CHECKS);
            let so_far = Unfinished { floor: size, expanded: (number + 1) as f64 };
            let is_too_large = || size.memory(rules) > memory || size.seconds() > seconds;
            if spent > effort || is_checked && spent > AT_ONCE && is_too_large() {
                unfinished = Some(so_far);
                return Ok(ControlFlow::Break(()));
            }
            if spent >= 2.0 * milestone.0 {
                milestone = (spent, so_far);
            }
        }
        if round.nodes.end < graph.len() && deadline.has_passed() {
            unfinished = Some(milestone.1);
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let busiest = moves_by_bucket.into_iter().max().unwrap_or(0) as f64;
    Ok(unfinished.map_or(ControlFlow::Continue(Size { busiest, ..size }), ControlFlow::Break))
}
