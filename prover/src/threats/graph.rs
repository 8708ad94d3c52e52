//! Best-first search of an AND/OR graph, which all threads share.
//!
//! Each visit goes down the moves that `selection` chooses, expands one position, and backs its
//! value or its proof up.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::DashMap;
use kalmar_learner::Network;
use rustc_hash::FxBuildHasher;

use super::answers::Answers;
use super::board::{ATTACKER, Board, DEFENDER};
use super::cousins::Cousins;
use super::evaluation::Chance;
use super::expansion::{Breadth, Expansion, attacks, defences, edges, expand};
use super::history::History;
use super::patterns::{Patterns, Recall};
use super::proof::Proof;
use super::rules::Cell;
use super::selection::{Child, FAILED, Hint, Moves};
use super::tree::{Ranks, Tree};
use super::zone::Loads;

/// The bonus of a move that has won from the same pattern elsewhere.
const SAME_PATTERN: f32 = 0.2;
/// After so many visits, a position gets more attacks.
const WIDENING_VISITS: u32 = 2048;

#[derive(Default)]
pub struct Graph {
    nodes: DashMap<u64, Entry, FxBuildHasher>,
    cousins: Cousins,
    /// Roughly what the two take.
    bytes: AtomicUsize,
}

enum Entry {
    Proved(Tree),
    Open(Open),
    Failed,
}

struct Open {
    moves: Moves,
    /// Those to the defender's moves that are no longer listed.
    answers: Vec<Tree>,
}

pub enum Visit {
    Proved(Proof),
    Open(Chance),
}

impl Graph {
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Forgets the proofs, and then the least visited positions until the rest take so many bytes.
    /// The most visited stay even if they take more, since their answers are all the progress.
    pub fn shrink_to(&mut self, bytes: usize) {
        self.cousins = Cousins::default();
        let mut min_visits: u32 = 2;
        let visits =
            |entry: &Entry| if let Entry::Open(open) = entry { open.moves.visits } else { 0 };
        let most = self.nodes.iter().map(|entry| visits(&entry)).max().unwrap_or(0);
        while self.bytes() > bytes && min_visits <= most.max(2) {
            self.nodes.retain(|_, entry| visits(entry) >= min_visits);
            self.bytes = self.count_bytes().into();
            let Some(next) = min_visits.checked_mul(4) else { break };
            min_visits = next;
        }
        self.nodes.shrink_to_fit();
    }

    fn count_bytes(&mut self) -> usize {
        let nodes = std::mem::take(&mut self.nodes).into_read_only();
        let mut ranks = Ranks::default();
        for entry in nodes.values() {
            if let Entry::Open(open) = entry {
                open.answers.iter().for_each(|tree| ranks.add(tree));
            }
        }
        let bytes = nodes.values().map(Entry::bytes).sum::<usize>() + ranks.bytes();
        self.nodes = nodes.into_inner();
        bytes
    }

    fn charge(&self, bytes: usize) {
        self.bytes.fetch_add(bytes, Relaxed);
    }
}

pub struct Walker<'a> {
    pub graph: &'a Graph,
    pub patterns: &'a Patterns,
    pub network: &'a Network,
}

impl Walker<'_> {
    /// `last` is the move that has led to the position.
    pub fn visit(&self, board: &mut Board, history: History, last: Option<Cell>) -> Visit {
        let entered = match self.graph.nodes.get_mut(&board.key()).as_deref_mut() {
            Some(Entry::Open(Open { moves, .. })) => match moves.enter(board.mover) {
                Some(child) => Some((child, moves.visits)),
                // Another thread has answered the last reply, and is listing more.
                None => return Visit::Open(moves.value(board.mover)),
            },
            Some(entry) => return entry.visit(board),
            None => None,
        };
        let Some((child @ Child { cell, .. }, visits)) = entered else {
            return self.first_visit(board, history, last);
        };
        if board.mover == ATTACKER && visits == WIDENING_VISITS {
            let edges = attacks(board, history, self.network, Breadth::WIDE);
            self.update(board, |open| open.moves.extend(ATTACKER, &edges));
        }
        match board.after(cell, |board| self.visit(board, child.history, Some(cell))) {
            Visit::Open(value) => self.update(board, |open| open.moves.leave(cell, value)),
            Visit::Proved(proof) if board.mover == ATTACKER => {
                self.prove(board, proof.after(board.rules, cell))
            }
            Visit::Proved(proof) => self.answer(board, child, proof),
        }
    }

    fn first_visit(&self, board: &mut Board, history: History, last: Option<Cell>) -> Visit {
        let cousins = &self.graph.cousins;
        let mut moves = Moves::default();
        if board.mover == ATTACKER {
            if let Some(proof) = cousins.proof(board) {
                return Visit::Proved(proof);
            }
            moves.hint = match self.patterns.recall(board) {
                Some(Recall::Proof { proof, new_bytes }) => {
                    self.graph.charge(new_bytes);
                    return self.prove(board, proof);
                }
                Some(Recall::Move(cell)) => Some(Hint { cell, bonus: SAME_PATTERN }),
                None => last.and_then(|reply| cousins.hint(board, reply)),
            };
        }
        let entry = match expand(board, history, self.network, Some(cousins)) {
            // It is quicker to find again than most entries are to keep.
            Expansion::Proved(proof) => return Visit::Proved(proof),
            Expansion::Failed => Entry::Failed,
            Expansion::Open { edges: mut listed, answers } => {
                let is_new = |cell: &Cell| listed.iter().all(|edge| edge.cell != *cell);
                let hinted = moves.hint.map(|hint| hint.cell).filter(is_new);
                listed.extend(edges(board, history, self.network, hinted));
                moves.extend(board.mover, &listed);
                Entry::Open(Open { moves, answers })
            }
        };
        self.graph.charge(entry.bytes());
        self.graph.nodes.entry(board.key()).or_insert(entry);
        self.update(board, |_| ())
    }

    /// Takes in the answer to one of the defender's moves, which may answer others too.
    fn answer(&self, board: &mut Board, child: Child, proof: Proof) -> Visit {
        let replies = proof.zone.replies_into(board, &Loads::of(board));
        let remembered = self.graph.cousins.remember(board, child.cell, &proof);
        self.graph.charge(remembered + proof.tree.bytes());
        let mut earlier = None;
        let visit = self.update(board, |open| {
            let was_open = !open.moves.children.is_empty();
            open.moves.leave(child.cell, child.value);
            open.moves.remove(replies);
            if was_open && open.moves.children.is_empty() {
                earlier = Some(open.answers.clone());
            }
            open.answers.push(proof.tree.clone());
        });
        let Some(earlier) = earlier else { return visit };
        let mut answers = Answers::new(board);
        earlier.into_iter().for_each(|tree| answers.add(board, Proof::new(board.rules, tree)));
        answers.add(board, proof);
        let history = child.history.with_threat(true);
        match defences(board, history, self.network, answers) {
            Expansion::Proved(proof) => self.prove(board, proof),
            Expansion::Open { edges, .. } => {
                self.update(board, |open| open.moves.extend(DEFENDER, &edges))
            }
            Expansion::Failed => unreachable!("some replies are open"),
        }
    }

    fn prove(&self, board: &Board, proof: Proof) -> Visit {
        let tree = &proof.tree;
        self.patterns.remember(board, tree);
        let premises = tree.premises.iter().map(|premise| premise.bytes());
        let new_premises = if board.mover == DEFENDER { premises.sum() } else { 0 };
        self.graph.charge(tree.bytes() + new_premises);
        self.graph.nodes.insert(board.key(), Entry::Proved(tree.clone()));
        Visit::Proved(proof)
    }

    /// Changes the position's node, unless another thread has settled it.
    fn update(&self, board: &Board, change: impl FnOnce(&mut Open)) -> Visit {
        let mut entry = self.graph.nodes.get_mut(&board.key()).expect("a visited node stays");
        if let Entry::Open(open) = &mut *entry {
            change(open);
            if open.moves.has_failed(board.mover) {
                *entry = Entry::Failed;
            }
        }
        entry.visit(board)
    }
}

impl Entry {
    /// What it takes in memory, without its premises.
    fn bytes(&self) -> usize {
        let contents = match self {
            Entry::Proved(tree) => tree.bytes(),
            Entry::Open(Open { moves, answers }) => {
                moves.bytes() + answers.iter().map(Tree::bytes).sum::<usize>()
            }
            Entry::Failed => 0,
        };
        // A hash table is about half full.
        2 * size_of::<Entry>() + contents
    }

    fn visit(&self, board: &Board) -> Visit {
        match self {
            Entry::Proved(tree) => Visit::Proved(Proof::new(board.rules, tree.clone())),
            Entry::Open(open) => Visit::Open(open.moves.value(board.mover)),
            Entry::Failed => Visit::Open(FAILED),
        }
    }
}
