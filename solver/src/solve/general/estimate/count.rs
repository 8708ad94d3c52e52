//! Counting a class graph, as far as some limits allow.

use std::ops::ControlFlow;

use super::bounds::SizeBounds;
use super::size::Size;
use super::{Estimator, FIRST_COUNT};
use crate::Result;
use crate::solve::Solver;
use crate::solve::graph::parents::BUCKET;
use crate::solve::graph::{ClassGraph, Terminals};

/// An unfinished count is taken to grow by at most this factor.
const MAX_GROWTH: f64 = 4.0;
const NODES_BETWEEN_CHECKS: usize = 1024;

/// A count that was broken off.
#[derive(Clone, Copy)]
struct Unfinished {
    floor: Size,
    /// How many of its classes were expanded.
    expanded: f64,
}

impl Estimator<'_> {
    /// Adds a count of at most `effort` nodes and moves, in a `share` of the time that is left.
    /// It also ends once the floor is over the memory budget, or would take over `seconds` to
    /// solve.
    pub(super) fn count(&mut self, effort: f64, seconds: f64, share: f64) -> Result<()> {
        let (rules, Solver { memory, progress, .. }) = (&self.rules, self.solver);
        let roots = Size::of_roots(rules);
        let has_too_many_roots =
            roots.classes > effort || roots.memory(rules) > memory && roots.classes > 1.0;
        if has_too_many_roots
            || self.bounds.is_settled(rules)
            || rules.batch().key_bits() > u128::BITS
        {
            return Ok(());
        }
        let deadline = self.deadline(share);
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
            // It goes node by node, since rounds end where the threads happen to be.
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
                if spent > effort || is_checked && spent > FIRST_COUNT && is_too_large() {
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

        self.bounds = match unfinished {
            None => {
                let busiest = moves_by_bucket.into_iter().max().unwrap_or(0) as f64;
                SizeBounds::exactly(Size { busiest, ..size })
            }
            Some(Unfinished { floor, expanded }) => {
                // A count that still finds far more than it has expanded is far from its end.
                let growth = (floor.classes / expanded).powi(6).min(MAX_GROWTH);
                let likely = Size::new(floor.classes * growth, floor.moves * growth);
                self.bounds.likely_at_least(likely).at_least(floor)
            }
        };
        Ok(())
    }
}
