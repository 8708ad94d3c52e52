//! Exhausting the graph: every position that can follow one, valued by retrograde analysis.
//!
//! No look ahead of a fixed number of plies can show that play may go on for ever. This can, and
//! it finds wins of any length, but it needs all of the graph in memory.

use std::cmp::Reverse;
use std::collections::VecDeque;

use kalmar_bitboards::internal::Expanded;
use kalmar_bitboards::{Position, Score, Side};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::limits::{Limits, Stop};
use super::tables::Tables;
use crate::Result;
use crate::util::memory::Bytes;

/// The memory of the positions that one step of the exploration makes, more or less.
const STEP_BYTES: usize = 2 << 20;

/// The positions found so far, numbered in the order in which they were found.
pub(super) struct Graph {
    numbers: FxHashMap<u128, u32>,
    /// One for each position that has been expanded.
    nodes: Vec<Node>,
    /// The rest.
    waiting: VecDeque<Position>,
    /// The children of the nodes, node after node.
    children: Vec<u32>,
    /// What a waiting position takes, with its place in a list.
    position_bytes: usize,
}

struct Node {
    side: Side,
    /// How many of its moves are not yet known to lose.
    open: u32,
    /// A draw until something else is known.
    score: Score,
}

/// A position that a move leads to.
enum Child {
    Numbered(u32),
    New(u128, Position),
}

impl Graph {
    pub fn new(root: &Position) -> Graph {
        let numbers = FxHashMap::from_iter([(root.walk().fingerprint(), 0)]);
        Graph {
            numbers,
            nodes: Vec::new(),
            waiting: [root.clone()].into(),
            children: Vec::new(),
            position_bytes: root.bytes() + size_of::<Child>(),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The memory that it takes to grow, and then to be solved, with spare capacity allowed for.
    pub fn bytes(&self) -> u64 {
        let waiting = self.position_bytes.max(256) * self.waiting.len();
        (140 * self.numbers.len() + waiting + 12 * self.children.len()) as u64
    }

    pub fn fits(&self, budget: Bytes) -> bool {
        self.bytes() <= budget.0 && self.numbers.len() < 1 << 29 && self.children.len() < 1 << 31
    }

    /// Expands a few more positions, and says how many.
    pub fn explore(&mut self, tables: &Tables) -> Result<u64> {
        let branching = (self.children.len() + 256).div_ceil(self.nodes.len() + 1);
        let count = STEP_BYTES.div_ceil(self.position_bytes * branching).min(self.waiting.len());
        let positions: Vec<Position> = self.waiting.drain(..count).collect();
        let expand = |position| self.expand(position, tables);
        let expanded: Vec<_> =
            positions.par_iter().with_min_len(32).map(expand).collect::<Result<_>>()?;
        for (node, children) in expanded {
            self.nodes.push(node);
            for child in children {
                let number = self.number(child);
                self.children.push(number);
            }
        }
        Ok(count as u64)
    }

    fn expand(&self, position: &Position, tables: &Tables) -> Result<(Node, Vec<Child>)> {
        let mut walk = position.walk();
        let side = position.side();
        let known = tables.bounds(walk.as_ref())?;
        if known.is_exact() {
            return Ok((Node { side, open: 0, score: known.lower }, Vec::new()));
        }
        let (moves, score) = match walk.expand()? {
            Expanded::Moves(moves) => (moves, Score::DRAW),
            Expanded::Ended(outcome) => (0, Score::of_ending(outcome, side)),
        };
        let child = |played| {
            walk.enter(played);
            let fingerprint = walk.fingerprint();
            let child = match self.numbers.get(&fingerprint) {
                Some(&number) => Child::Numbered(number),
                None => Child::New(fingerprint, walk.position()),
            };
            walk.leave();
            child
        };
        Ok((Node { side, open: moves as u32, score }, (0..moves).map(child).collect()))
    }

    fn number(&mut self, child: Child) -> u32 {
        let next = self.numbers.len() as u32;
        match child {
            Child::Numbered(number) => number,
            Child::New(fingerprint, position) => {
                *self.numbers.entry(fingerprint).or_insert_with(|| {
                    self.waiting.push_back(position);
                    next
                })
            }
        }
    }

    /// The fingerprint and score of every position of a whole graph.
    pub fn solve(mut self, limits: &Limits) -> Result<impl Iterator<Item = (u128, Score)>, Stop> {
        let (starts, parents) = self.parents();
        let ended = |&number: &usize| self.nodes[number].score != Score::DRAW;
        // Positions are decided in order of depth: a win by its first move, a loss by its last.
        // A leaf from a table has a depth already, and waits for its turn.
        let mut leaves: Vec<usize> = (0..self.nodes.len()).filter(ended).collect();
        leaves.sort_unstable_by_key(|&leaf| Reverse(self.nodes[leaf].score.plies()));
        let mut decided: VecDeque<usize> = VecDeque::new();
        loop {
            let depth = |node: usize| self.nodes[node].score.plies();
            let is_due =
                |leaf: &mut usize| decided.front().is_none_or(|&it| depth(*leaf) <= depth(it));
            let Some(child) = leaves.pop_if(is_due).or_else(|| decided.pop_front()) else { break };
            if child.is_multiple_of(1024) {
                limits.check()?;
            }
            let Node { side, score, .. } = self.nodes[child];
            for &parent in &parents[starts[child] as usize..starts[child + 1] as usize] {
                let node = &mut self.nodes[parent as usize];
                let score = score.before_move(node.side == side);
                node.open -= 1;
                if node.score == Score::DRAW && (score > Score::DRAW || node.open == 0) {
                    node.score = score;
                    decided.push_back(parent as usize);
                }
            }
        }
        let Graph { numbers, nodes, .. } = self;
        Ok(numbers.into_iter().map(move |(print, number)| (print, nodes[number as usize].score)))
    }

    /// Where each node's parents start, and the parents, node after node.
    fn parents(&self) -> (Vec<u32>, Vec<u32>) {
        let mut starts = vec![0; self.nodes.len() + 1];
        self.children.iter().for_each(|&child| starts[child as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut parents = vec![0; self.children.len()];
        let mut children = self.children.iter();
        for (parent, node) in self.nodes.iter().enumerate() {
            for &child in children.by_ref().take(node.open as usize) {
                starts[child as usize] -= 1;
                parents[starts[child as usize] as usize] = parent as u32;
            }
        }
        (starts, parents)
    }
}
