//! The symmetry classes that can arise from a position, numbered breadth first.
//!
//! They are found in rounds. All threads expand the next nodes and look their children up; then
//! one numbers the children that are new, in order. So there is no lock, and the numbers do not
//! depend on the threads or on where the rounds end.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use kalmar_bitboards::internal::{Expansion, Key, Node};
use kalmar_bitboards::{LimitError, Position, Rules};
use rayon::prelude::*;

use super::index::{ABSENT, Index};
use crate::util::deadline::Deadline;
use crate::util::memory::{Bytes, PROGRAM};
use crate::util::progress::Progress;
use crate::{Error, Result};

/// A chunk has about this many moves, and at most this many nodes.
const CHUNK_MOVES: usize = 4096;
const CHUNK_NODES: usize = 128;

/// A round of slow rules ends after this long, so that its caller can stop the work in time.
const ROUND_TIME: Duration = Duration::from_millis(25);

/// A round takes no more chunks once it has this many nodes and moves.
fn round_work() -> usize {
    rayon::current_num_threads().min(8) << 16
}

/// The memory that does not grow with the game: the program, and the rounds that are under way.
pub(crate) fn working_bytes() -> f64 {
    (PROGRAM.0 as usize + 64 * round_work() + (rayon::current_num_threads() << 18)) as f64
}

/// The classes of a game as nodes with dense numbers. The root is 0, and no node is nearer to it
/// than one with a smaller number. Moves are not stored, but generated when they are asked for.
pub(crate) struct ClassGraph<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) index: Index,
    /// The nodes of one chunk, as suits the numbers of moves that the last round had.
    chunk_nodes: usize,
}

/// Some nodes with their moves. Reuse one, so that its buffers are allocated once.
#[derive(Default)]
pub(crate) struct Moves {
    keys: Vec<Key>,
    /// The nodes' sides and endings, and the keys and sides of their children.
    pub expansion: Expansion,
    /// The number of each of `expansion.children`.
    pub children: Vec<u32>,
}

/// Consecutive nodes, expanded.
pub(crate) struct Round {
    pub nodes: Range<usize>,
    chunks: Vec<Chunk>,
}

/// The nodes that one thread expands at a time.
struct Chunk {
    first: usize,
    nodes: Vec<Node>,
    children: Vec<u32>,
    /// The keys of the children that are [`ABSENT`].
    unseen: Vec<Key>,
}

impl<'a> ClassGraph<'a> {
    /// Finds every class that can arise from `root`. `visit` sees each round once it has been
    /// admitted, and may stop the search there.
    pub fn discover(
        rules: &'a Rules,
        root: &Position,
        progress: &dyn Progress,
        visit: impl FnMut(&Self, &Round) -> Result<ControlFlow<()>>,
    ) -> Result<Self> {
        ClassGraph::new(rules, root)?.explore(progress, visit)
    }

    /// As [`ClassGraph::discover`], from the nodes that it has.
    pub fn explore(
        self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&Self, &Round) -> Result<ControlFlow<()>>,
    ) -> Result<Self> {
        progress.begin("finding positions", None);
        let mut graph = self;
        let mut expanded = 0;
        while expanded < graph.len() {
            let mut round = graph.round(expanded)?;
            graph.admit(&mut round, |_| Ok(()))?;
            if visit(&graph, &round)?.is_break() {
                break;
            }
            progress.step(round.nodes.len() as u64)?;
            expanded = round.nodes.end;
        }
        Ok(graph)
    }

    /// A graph of which only the root is known.
    pub(crate) fn new(rules: &'a Rules, root: &Position) -> Result<Self> {
        let mut index = Index::new(rules.batch().key_bits())?;
        index.insert(&[root.class_key().ok_or_else(|| keyless(rules))?], |_| ())?;
        Ok(ClassGraph { rules, index, chunk_nodes: 1 })
    }

    /// A graph of the start or, in an endgame, of all the classes that it begins with.
    pub(crate) fn of_roots(rules: &'a Rules) -> Result<Self> {
        let mut index = Index::new(rules.batch().key_bits())?;
        let mut result = Ok(());
        rules.batch().roots(&mut |key| {
            result = key.ok_or_else(|| keyless(rules)).and_then(|key| index.insert(&[key], drop));
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if result.is_ok() && index.len() == 0 {
            return Err(Error::Input(format!("{rules} has no position with so many pieces")));
        }
        result.map(|()| ClassGraph { rules, index, chunk_nodes: 1 })
    }

    /// How many nodes there are.
    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// The memory that it takes, at most.
    pub fn bytes(&self) -> Bytes {
        let index = Index::peak_bytes(self.len() as f64, self.rules.batch().key_bits());
        Bytes((index + working_bytes()) as u64)
    }

    /// A node's class key.
    pub fn key(&self, node: u32) -> Key {
        self.index.key(node)
    }

    /// Replaces `out` by these nodes' moves. Hundreds of nodes a call are the quickest.
    pub fn expand(&self, nodes: impl IntoIterator<Item = u32>, out: &mut Moves) -> Result<()> {
        out.keys.clear();
        out.keys.extend(nodes.into_iter().map(|node| self.key(node)));
        match self.rules.batch().expand(&out.keys, &mut out.expansion) {
            Err(LimitError::Key) => return Err(keyless(self.rules)),
            expanded => expanded?,
        }
        out.children.clear();
        self.index.numbers(&out.expansion.children, &mut out.children);
        Ok(())
    }

    /// Expands the nodes from `first` on, as many as make a round.
    pub(crate) fn round(&self, first: usize) -> Result<Round> {
        let work = AtomicUsize::new(0);
        let enough = round_work();
        let firsts = (first..self.len()).step_by(self.chunk_nodes);
        let end = Deadline::after(ROUND_TIME);
        let has_room =
            |&next: &usize| next == first || work.load(Relaxed) < enough && !end.has_passed();
        let firsts = firsts.take_while(has_room).fuse();
        let run = |moves: &mut Moves, first| {
            let chunk = self.chunk(first, moves)?;
            work.fetch_add(chunk.nodes.len() + chunk.children.len(), Relaxed);
            Ok(chunk)
        };
        let mut chunks: Vec<Chunk> = if self.is_narrow(first) {
            firsts.map(|first| run(&mut Moves::default(), first)).collect::<Result<_>>()?
        } else {
            firsts.par_bridge().map_init(Moves::default, run).collect::<Result<_>>()?
        };
        chunks.sort_unstable_by_key(|chunk| chunk.first);
        let end = chunks.last().map_or(first, |chunk| chunk.first + chunk.nodes.len());
        Ok(Round { nodes: first..end, chunks })
    }

    /// Whether the nodes from `first` on are too few to share between threads. A deep and narrow
    /// game has such a round for every ply.
    pub(crate) fn is_narrow(&self, first: usize) -> bool {
        self.len() - first <= self.chunk_nodes
    }

    fn chunk(&self, first: usize, moves: &mut Moves) -> Result<Chunk> {
        self.expand(first as u32..self.len().min(first + self.chunk_nodes) as u32, moves)?;
        // A branch on each child would predict badly.
        let keys = &mut moves.expansion.children;
        let mut len = 0;
        for (at, &node) in moves.children.iter().enumerate() {
            keys[len] = keys[at];
            len += usize::from(node == ABSENT);
        }
        let unseen = keys[..len].to_vec();
        Ok(Chunk {
            first,
            nodes: moves.expansion.nodes.clone(),
            children: moves.children.clone(),
            unseen,
        })
    }

    /// Numbers the new children of a round. `may_grow` is asked before each chunk, with the most
    /// nodes that there can then be.
    pub(crate) fn admit(
        &mut self,
        round: &mut Round,
        may_grow: impl Fn(usize) -> Result<()>,
    ) -> Result<()> {
        let fitting = CHUNK_MOVES * round.nodes.len() / round.moves().max(1);
        self.chunk_nodes = fitting.clamp(1, CHUNK_NODES.min(4 * self.chunk_nodes));
        for chunk in &mut round.chunks {
            may_grow(self.len() + chunk.unseen.len())?;
            let mut absent = chunk.children.iter_mut().filter(|child| **child == ABSENT);
            self.index.insert(&std::mem::take(&mut chunk.unseen), |number| {
                *absent.next().expect("each unseen key is a child") = number;
            })?;
        }
        Ok(())
    }
}

impl Round {
    /// How many moves its nodes have.
    pub fn moves(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.children.len()).sum()
    }

    /// Each node with its children, once the round has been admitted.
    pub fn iter(&self) -> impl Iterator<Item = (&Node, &[u32])> {
        self.chunks.iter().flat_map(|chunk| {
            chunk.nodes.iter().map(|node| (node, &chunk.children[node.children()]))
        })
    }
}

fn keyless(rules: &Rules) -> Error {
    Error::TooLarge(format!("{rules} has positions too wide for a table's keys of 128 bits"))
}
