//! Working back from the ends.
//!
//! Nodes are settled in order of depth. A node is won as soon as a child is won for its mover, and
//! lost when its last child is won for the other side. So the winner gets the least depth and the
//! loser the greatest. What is never settled is drawn. A settled node names the winner and not a
//! value, so extra turns need no care.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bitvec::vec::BitVec;
use kalmar_bitboards::internal::Node;
use kalmar_bitboards::{Outcome, Side};
use rayon::prelude::*;

use super::classes::{ClassGraph, Round};
use super::parents::{MoveLog, Parents};
use crate::table::Verdict;
use crate::util::prefetch::prefetch;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// The children of one task.
const TASK_CHILDREN: usize = 512;

/// What is known of a node.
///
/// ```text
///  31   30       29                              0
/// | 0 | mover  | moves that are not known to lose |     open
/// | 1 | winner | depth                            |     settled
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct State(u32);

impl State {
    const LARGEST: u32 = (1 << 30) - 1;

    fn open(mover: Side, moves: u32) -> State {
        State((mover as u32) << 30 | moves)
    }

    fn settled(winner: Side, depth: u32) -> State {
        State(1 << 31 | (winner as u32) << 30 | depth)
    }

    fn side(self) -> Side {
        Side::BOTH[(self.0 >> 30 & 1) as usize]
    }

    fn depth(self) -> Option<u32> {
        (self.0 >> 31 == 1).then_some(self.0 & State::LARGEST)
    }

    /// What an open node becomes when one of its moves turns out to be won for `winner`.
    #[inline]
    fn after_child(self, winner: Side, depth: u32) -> Option<State> {
        let decides = self.side() == winner || self.0 & State::LARGEST == 1;
        let next = if decides { State::settled(winner, depth) } else { State(self.0 - 1) };
        self.depth().is_none().then_some(next)
    }

    /// The verdict for `mover`, once nothing more can be settled.
    pub fn verdict(self, mover: Side) -> Verdict {
        match self.depth() {
            Some(depth) if self.side() == mover => Verdict::win(depth),
            Some(depth) => Verdict::loss(depth),
            None => Verdict::DRAW,
        }
    }
}

/// For each side, the nodes that it has won by the rules. Moves into those are not logged, nor is
/// any move of a node that wins at once: in most games that is over half of them.
#[derive(Default)]
pub(crate) struct Terminals {
    won_by: [BitVec; 2],
}

impl Terminals {
    /// Takes in the nodes that the graph has gained.
    pub fn mark(&mut self, graph: &ClassGraph) {
        let batch = graph.rules.batch();
        let unmarked = self.won_by[0].len()..graph.len();
        self.won_by.iter_mut().for_each(|nodes| nodes.resize(graph.len(), false));
        for node in unmarked {
            if let Some(Outcome::Won(side)) = batch.ending(graph.key(node as u32)) {
                self.won_by[side].set(node, true);
            }
        }
    }

    /// The children that do not lose at once, or `None` if one wins at once.
    #[inline]
    pub fn open_moves(&self, node: &Node, children: &[u32]) -> Option<impl Iterator<Item = u32>> {
        let [wins, losses] = [node.side, !node.side].map(|side| self.won_by[side].as_bitslice());
        let open = children.iter().copied().filter(|&child| !losses[child as usize]);
        children.iter().all(|&child| !wins[child as usize]).then_some(open)
    }
}

/// The states of the nodes that have been expanded, and the moves that can yet change them.
#[derive(Default)]
pub(crate) struct Analysis {
    pub states: Vec<State>,
    pub log: MoveLog,
    terminals: Terminals,
}

impl Analysis {
    /// Takes in the next nodes.
    pub fn add(&mut self, graph: &ClassGraph, round: &Round) -> Result<()> {
        self.cover(graph)?;
        self.link_all(round)
    }

    /// The half of [`Analysis::add`] that needs the graph: it makes room for the nodes that are new.
    pub fn cover(&mut self, graph: &ClassGraph) -> Result<()> {
        self.terminals.mark(graph);
        Ok(self.log.cover(graph.len())?)
    }

    /// The other half.
    pub fn link_all(&mut self, round: &Round) -> Result<()> {
        round.iter().try_for_each(|(node, children)| {
            let state = self.link(node, children)?;
            self.states.push(state);
            Ok(())
        })
    }

    /// Logs the moves of the next node, and gives its first state.
    fn link(&mut self, node: &Node, children: &[u32]) -> Result<State> {
        let mover = node.side;
        match node.outcome {
            Some(Outcome::Won(winner)) => return Ok(State::settled(winner, 0)),
            Some(Outcome::Draw) => return Ok(State::open(mover, 0)),
            None => {}
        }
        let Some(open_moves) = self.terminals.open_moves(node, children) else {
            return Ok(State::settled(mover, 1));
        };
        let mut open = 0;
        for child in open_moves {
            self.log.push(self.states.len() as u32, child)?;
            open += 1;
        }
        Ok(if open == 0 { State::settled(!mover, 1) } else { State::open(mover, open) })
    }

    /// Settles every node that is not drawn, once all have been added.
    pub fn finish(self, progress: &dyn Progress) -> Result<Vec<State>> {
        let parents = self.log.invert(self.states.len(), progress)?;
        progress.begin("working back", Some(self.states.len() as u64));
        let states: Vec<_> = self.states.into_iter().map(|it| AtomicU32::new(it.0)).collect();
        let backward = Backward { states: &states, parents: &parents, progress };
        // The first two depths are the widest, and were partly settled on the way: find them by
        // a scan. Only a blocked side's ending has moves logged into it.
        backward.pass_from_all(0)?;
        let mut frontier = backward.pass_from_all(1)?;
        let mut depth = 2;
        while !frontier.is_empty() {
            if depth == State::LARGEST {
                return Err(Error::TooLarge(format!("a depth is over {depth} plies")));
            }
            frontier = backward.pass(&frontier, depth)?;
            depth += 1;
        }
        Ok(states.into_iter().map(|state| State(state.into_inner())).collect())
    }
}

/// Nodes of one depth, in pieces.
type Frontier = Vec<Vec<u32>>;

struct Backward<'a> {
    states: &'a [AtomicU32],
    parents: &'a Parents,
    progress: &'a dyn Progress,
}

impl Backward<'_> {
    /// [`Backward::pass`] from every node of a depth.
    fn pass_from_all(&self, depth: u32) -> Result<Frontier> {
        const TASK_NODES: usize = 8 * TASK_CHILDREN;
        let run = |(task, states): (usize, &[AtomicU32])| {
            let nodes = (task * TASK_NODES..).zip(states);
            let nodes =
                nodes.filter(|(_, state)| State(state.load(Relaxed)).depth() == Some(depth));
            self.settle_parents(&Vec::from_iter(nodes.map(|(node, _)| node as u32)), depth)
        };
        self.states.par_chunks(TASK_NODES).enumerate().map(run).collect()
    }

    /// Tells the parents of the nodes of one depth, and gives the nodes of the next.
    fn pass(&self, frontier: &Frontier, depth: u32) -> Result<Frontier> {
        let mut next: Frontier = if frontier.iter().map(Vec::len).sum::<usize>() <= TASK_CHILDREN {
            vec![self.settle_parents(&frontier.concat(), depth)?]
        } else {
            let tasks = frontier.par_iter().flat_map(|piece| piece.par_chunks(TASK_CHILDREN));
            tasks.map(|children| self.settle_parents(children, depth)).collect::<Result<_>>()?
        };
        next.retain(|piece| !piece.is_empty());
        Ok(next)
    }

    fn settle_parents(&self, children: &[u32], depth: u32) -> Result<Vec<u32>> {
        self.progress.step(children.len() as u64)?;
        let state = |node: u32| &self.states[node as usize];
        children.iter().for_each(|&child| prefetch(state(child)));
        let mut moves = Vec::with_capacity(4 * children.len());
        self.parents.each(children, |place, parent| {
            prefetch(state(parent));
            moves.push((parent, State(state(children[place]).load(Relaxed)).side()));
        });
        let settles = |&(parent, winner): &(u32, Side)| {
            let update = |before| Some(State(before).after_child(winner, depth + 1)?.0);
            let before = state(parent).try_update(Relaxed, Relaxed, update).ok();
            before.and_then(update).is_some_and(|after| State(after).depth().is_some())
        };
        let mut settled = Vec::from_iter(moves.into_iter().filter(settles).map(|it| it.0));
        settled.shrink_to_fit();
        Ok(settled)
    }
}
