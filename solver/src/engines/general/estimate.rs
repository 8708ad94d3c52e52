//! How large a class graph is, by the surest way that is quick.
//!
//! | Way | Gives |
//! |---|---|
//! | Counting it | the size, or a floor if the count is cut short |
//! | The game's own bounds | a floor and a ceiling |
//! | A [`sample`] of random games | a floor, and a likelier size |
//!
//! Effort is measured in moves and never by the clock, so the figures are the same in every run.

use std::ops::ControlFlow;

use kalmar_bitboards::Rules;

use super::sample::sample;
use super::size::Size;
use crate::graph::parents::BUCKET;
use crate::graph::{ClassGraph, Terminals};
use crate::{Bytes, Result, Solver};

/// So many nodes and moves are counted before anything else is tried.
pub(super) const AT_ONCE: f64 = 5e4;
/// A plan counts up to so many, which takes a second or two.
const FOR_A_PLAN: f64 = 2e7;
/// A sample adds nothing to a floor of so many nodes and moves, and may choke on them.
const BEYOND_SAMPLING: f64 = 1e9;

/// What is known of the size of a graph.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub least: Size,
    pub likely: Size,
    /// Only if it is proved.
    pub most: Option<Size>,
}

impl Estimate {
    fn exactly(size: Size) -> Estimate {
        Estimate { least: size, likely: size, most: Some(size) }
    }

    fn at_least(self, floor: Size) -> Estimate {
        Estimate { least: self.least.max(floor), likely: self.likely.max(floor), ..self }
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

/// All that a few seconds can tell.
pub(super) fn for_a_plan(solver: &Solver) -> Result<Estimate> {
    let mut estimate = quickly(solver, AT_ONCE)?;
    if is_settled(solver.rules, estimate) {
        return Ok(estimate);
    }
    estimate = with_sample(solver, estimate, |likely| work(likely) < FOR_A_PLAN / 16.0)?;
    let is_too_large = estimate.least.memory(solver.rules) > solver.memory;
    if work(estimate.least) > FOR_A_PLAN
        || is_too_large && solver.rules.endgame().is_some()
        || solver.rules.batch().key_bits() > u128::BITS
    {
        return Ok(estimate);
    }
    Ok(match count(solver, FOR_A_PLAN)? {
        ControlFlow::Continue(size) => Estimate::exactly(size),
        ControlFlow::Break(floor) => estimate.at_least(floor),
    })
}

/// Enough to refuse a hopeless solve, and no more where the budget is ample.
pub(super) fn before_a_solve(solver: &Solver) -> Result<Estimate> {
    /// A solve begins on a rough estimate if the budget is this many times as large.
    const AMPLE: u64 = 64;
    let Solver { rules, memory, .. } = *solver;
    let estimate = quickly(solver, AT_ONCE)?;
    if is_settled(rules, estimate) || estimate.surely_fits(rules, memory) {
        return Ok(estimate);
    }
    with_sample(solver, estimate, |size| size.obstacle(rules, Bytes(memory.0 / AMPLE)).is_none())
}

/// What the game's bounds tell, and a count of so many nodes and moves.
pub(super) fn quickly(solver: &Solver, effort: f64) -> Result<Estimate> {
    let rules = solver.rules;
    let mut estimate = Estimate { least: Size::default(), likely: Size::default(), most: None };
    if let Some(bounds) = rules.start().size_bounds().filter(|_| rules.endgame().is_none()) {
        let classes = bounds.of_classes(rules.batch().symmetries());
        let moves = classes.most * classes.mean_moves;
        estimate.most = Some(Size { classes: classes.most, moves, busiest: moves });
        estimate = estimate.at_least(Size::new(classes.fewest, 0.0));
    }
    let roots = Size::new(rules.batch().count_roots().floor(), 0.0);
    estimate = estimate.at_least(roots);
    let is_beyond_counting =
        roots.classes > effort || roots.memory(rules) > solver.memory && roots.classes > 1.0;
    if is_beyond_counting || is_settled(rules, estimate) || rules.batch().key_bits() > u128::BITS {
        return Ok(estimate);
    }
    Ok(match count(solver, effort)? {
        ControlFlow::Continue(size) => Estimate::exactly(size),
        ControlFlow::Break(floor) => estimate.at_least(floor),
    })
}

/// Whether more effort would tell nothing.
fn is_settled(rules: &Rules, estimate: Estimate) -> bool {
    let width = rules.start().size_bounds().map_or(1.0, |bounds| 1.0 + bounds.mean_moves);
    estimate.most == Some(estimate.least) || estimate.least.classes * width > BEYOND_SAMPLING
}

fn work(size: Size) -> f64 {
    size.classes + size.moves
}

pub(super) fn with_sample(
    solver: &Solver,
    known: Estimate,
    will_do: impl Fn(Size) -> bool,
) -> Result<Estimate> {
    /// The moves of a position with few pieces, roughly.
    const ENDGAME_MOVES: f64 = 8.0;
    // Random games begin at the start, and say nothing of an endgame.
    if solver.rules.endgame().is_some() {
        let likely = Size::new(known.least.classes, known.least.classes * ENDGAME_MOVES);
        return Ok(Estimate { likely: known.likely.max(likely), ..known });
    }
    let [least, likely] = sample(solver, will_do)?;
    Ok(Estimate { likely: known.likely.max(likely), ..known }.at_least(least))
}

/// Counts the graph. It breaks with a floor after so many nodes and moves, or once the floor is
/// over the budget. It goes node by node, since rounds end where the threads happen to be.
fn count(solver: &Solver, effort: f64) -> Result<ControlFlow<Size, Size>> {
    const NODES_BETWEEN_CHECKS: usize = 1024;
    let Solver { rules, memory, progress, .. } = *solver;
    let mut terminals = Terminals::default();
    let roots = ClassGraph::of_roots(rules)?;
    let mut size = Size::new(roots.len() as f64, 0.0);
    let mut moves_by_bucket: Vec<u64> = Vec::new();
    let mut spent = 0.0;
    let mut is_whole = true;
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
            if spent > effort || is_checked && spent > AT_ONCE && size.memory(rules) > memory {
                is_whole = false;
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let busiest = moves_by_bucket.into_iter().max().unwrap_or(0) as f64;
    Ok(if is_whole {
        ControlFlow::Continue(Size { busiest, ..size })
    } else {
        ControlFlow::Break(size)
    })
}
