//! The search tree: which move to try next, and what its result teaches.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};
use kalmar_bitboards::internal::{Candidate, Walk};
use kalmar_bitboards::{Outcome, Score, Side};
use rand::seq::SliceRandom;

use super::playout::{Label, Mean, Playouts, outcome, points, position_of_max};
use super::tactics::open_moves;
use crate::Result;
use crate::players::{Aids, Random};
use crate::util::memory::Bytes;

/// The tree stops growing at this size, and its playouts go on.
const LARGEST: u64 = 256 << 20;
/// What a move takes, with its share of a node and of the vectors' spare room.
const EDGE_BYTES: u64 = 3 * size_of::<Edge>() as u64;
/// The weights, in the choice of an edge, of doubt and of the game's promise.
const EXPLORATION: f32 = 0.15;
const PROMISE: f32 = 0.3;
/// The results that a move shares with like ones count for at most so many of its own.
const MAX_SHARED: f32 = 100.0;
/// The root's number, which as a child means none.
const ROOT: u32 = 0;

/// About the most memory that a search of so many positions takes, with so many moves in each.
pub(in crate::players) fn most_bytes(positions: u32, moves: f64) -> Bytes {
    // Each node has taken two descents, and each descent several positions.
    let edges = f64::from(positions) / 4.0 * moves;
    Bytes((edges as u64 * EDGE_BYTES).min(LARGEST))
}

/// A move, with its results for its player.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Its number among the plain moves at the root, and elsewhere among the open ones.
    pub played: u32,
    /// What it is proven to be worth.
    pub proven: Option<Score>,
    child: u32,
    visits: u32,
    /// The games that began with it.
    own: Mean,
    /// The games from its position in which its player made it at any time.
    shared: Mean,
    /// The game's promise for it, from 0 for the least of its position to 1 for the most.
    promise: f32,
    label: Label,
}

struct Node {
    edges: Range<usize>,
    side: Side,
    visits: u32,
    /// The score of the best move that has no edge.
    rest: Score,
}

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    most_edges: usize,
    /// The mean length of the games so far.
    mean_plies: f32,
    /// The node and the edge of each step of the current descent.
    path: Vec<(usize, usize)>,
    playouts: Playouts,
    /// For each label, the last game in which it was played, counted from 1.
    last_played: Vec<u32>,
}

impl Tree {
    /// Begins anew at the walk's position, which it leaves expanded. Symmetric moves share an edge.
    pub fn plant(&mut self, walk: &mut dyn Walk, memory: Bytes, random: &mut Random) {
        self.nodes.clear();
        self.edges.clear();
        self.mean_plies = 0.0;
        self.most_edges = (memory.0.min(LARGEST) / EDGE_BYTES) as usize;
        self.last_played.clear();
        self.last_played.resize(Label::COUNT, 0);
        self.playouts.forget();
        let open = &mut self.playouts.open;
        let rest = open_moves(walk, true, open);
        let advised: AHashMap<_, _> = open.drain(..).map(|it| (it.fingerprint, it)).collect();
        // A survey tells that there is a win or a draw, but not by which move.
        let tries_all = advised.is_empty() || rest >= Score::DRAW;
        let mut order: Vec<usize> = (0..walk.expand().unwrap_or(0)).collect();
        order.shuffle(random);
        let mut seen = AHashSet::new();
        for played in order {
            walk.enter(played);
            let fingerprint = walk.fingerprint();
            walk.leave();
            let known = advised.get(&fingerprint).copied();
            if (tries_all || known.is_some()) && seen.insert(fingerprint) {
                open.push(Candidate { played: played as u32, ..known.unwrap_or(UNKNOWN) });
            }
        }
        self.add_node(walk.side(), Score::loss(0));
    }

    /// Whether more search could not change the choice.
    pub fn is_decided(&self) -> bool {
        let root = &self.nodes[ROOT as usize];
        let may_hold = |edge: &&Edge| edge.proven.is_none_or(|score| score >= Score::DRAW);
        let holding = self.edges[root.edges.clone()].iter().filter(may_hold);
        holding.take(2).count() < 2 || self.proof(root).is_some()
    }

    /// The root's moves, best first.
    pub fn ranking(&self) -> Vec<Edge> {
        let mut edges = self.edges[self.nodes[ROOT as usize].edges.clone()].to_vec();
        let most_visited = edges.iter().filter(|it| it.proven.is_none()).max_by_key(|it| it.visits);
        let seeks_draw = most_visited.is_none_or(|edge| edge.own.score < 0.5);
        let merit = |edge: &Edge| match edge.proven {
            Some(Score::DRAW) if seeks_draw => f32::INFINITY,
            Some(_) => 0.0,
            None => 1.0 + 2.0 * edge.visits as f32 + edge.own.score.clamp(0.0, 1.0) + edge.promise,
        };
        let score = |edge: &Edge| edge.proven.unwrap_or(Score::DRAW);
        edges.sort_by(|a, b| score(b).cmp(&score(a)).then(merit(b).total_cmp(&merit(a))));
        edges
    }

    /// Plays one game through the tree and beyond, and returns how many positions that visited.
    pub fn grow(&mut self, walk: &mut dyn Walk, aids: &Aids, random: &mut Random) -> Result<u64> {
        self.playouts.played.clear();
        self.path.clear();
        let outcome = self.descend(walk, aids, random)?;
        self.path.iter().for_each(|_| walk.leave());
        self.back_up(outcome);
        Ok(std::mem::take(&mut self.playouts.visited))
    }

    fn descend(
        &mut self,
        walk: &mut dyn Walk,
        aids: &Aids,
        random: &mut Random,
    ) -> Result<Outcome> {
        let mut node = ROOT as usize;
        loop {
            let mover = self.nodes[node].side;
            let chosen = self.select(&self.nodes[node]);
            let edge = self.edges[chosen];
            walk.enter(edge.played as usize);
            self.path.push((node, chosen));
            self.playouts.visited += 1;
            if let Some(score) = edge.proven {
                return Ok(outcome(score, mover));
            }
            let stored = if edge.visits == 0 { aids.tables.score(walk)? } else { None };
            let score = stored.unwrap_or_else(|| open_moves(walk, false, &mut self.playouts.open));
            if stored.is_some() || self.playouts.open.is_empty() {
                self.edges[chosen].proven = Some(score.before_move(walk.side() == mover));
                return Ok(outcome(score, walk.side()));
            }
            if edge.child == ROOT {
                if edge.visits == 0 || self.edges.len() >= self.most_edges {
                    return self.playouts.play(walk, aids, random);
                }
                self.playouts.open.shuffle(random);
                self.edges[chosen].child = self.add_node(walk.side(), score);
            }
            node = self.edges[chosen].child as usize;
        }
    }

    /// Adds a node whose moves are the playouts' open ones.
    fn add_node(&mut self, side: Side, rest: Score) -> u32 {
        let open = &self.playouts.open;
        let least = open.iter().map(|it| it.promise).min().unwrap_or(0);
        let most = open.iter().map(|it| it.promise).max().unwrap_or(0);
        let first = self.edges.len();
        self.edges.extend(open.iter().map(|candidate| {
            let label = Label::of(side, candidate);
            Edge {
                played: candidate.played,
                proven: None,
                child: ROOT,
                visits: 0,
                own: Mean { score: 0.5, games: 0.0 },
                shared: Mean { score: self.playouts.history(label), games: 2.0 },
                promise: f32::from(candidate.promise - least) / f32::from((most - least).max(1)),
                label,
            }
        }));
        self.nodes.push(Node { edges: first..self.edges.len(), side, visits: 0, rest });
        self.nodes.len() as u32 - 1
    }

    /// The edge with the highest upper bound, of a node that is not proven.
    fn select(&self, node: &Node) -> usize {
        // The platform's logarithm may differ in its last digit, and with it the choice of a move.
        let log_visits = (node.visits + 1).ilog2() as f32 + 1.0;
        let exploration = EXPLORATION * log_visits.sqrt();
        let bound = |edge: &Edge| match edge.proven {
            Some(Score::DRAW) => 0.5,
            Some(_) => f32::NEG_INFINITY,
            None => {
                let shared = edge.shared.games * MAX_SHARED / (edge.shared.games + MAX_SHARED);
                let total = edge.own.score * edge.own.games + edge.shared.score * shared;
                let doubt = (exploration + PROMISE * edge.promise) / (edge.own.games + 1.0).sqrt();
                total / (edge.own.games + shared) + doubt
            }
        };
        node.edges.start + position_of_max(self.edges[node.edges.clone()].iter().map(bound))
    }

    fn back_up(&mut self, outcome: Outcome) {
        let game = self.nodes[ROOT as usize].visits + 1;
        for label in &self.playouts.played {
            self.last_played[label.index()] = game;
        }
        let plies = (self.path.len() + self.playouts.played.len()) as f32;
        let lead = self.lead(outcome, plies, game);
        let mut below: Option<(Score, Side)> = None;
        for &(number, chosen) in self.path.iter().rev() {
            let node = &mut self.nodes[number];
            let points = points(lead, node.side);
            node.visits += 1;
            let edge = &mut self.edges[chosen];
            edge.visits += 1;
            edge.own.add(points);
            if let Some((score, side)) = below {
                edge.proven = Some(score.before_move(side == node.side));
            }
            let is_proven = edge.proven.is_some();
            self.last_played[edge.label.index()] = game;
            self.playouts.played.push(edge.label);
            for sibling in &mut self.edges[node.edges.clone()] {
                if self.last_played[sibling.label.index()] == game {
                    sibling.shared.add(points);
                }
            }
            let node = &self.nodes[number];
            below = is_proven.then(|| Some((self.proof(node)?, node.side))).flatten();
        }
        self.playouts.learn(lead);
    }

    /// By how much a game counts for `x`, beyond a half. A quick result says more of the moves before
    /// it than one that came after much random play, so it counts for more.
    fn lead(&mut self, outcome: Outcome, plies: f32, game: u32) -> f32 {
        self.mean_plies += (plies - self.mean_plies) / game as f32;
        let haste = 2.0 * self.mean_plies / (self.mean_plies + plies);
        match outcome {
            Outcome::Won(winner) => [0.45, -0.45][winner] * haste * haste,
            Outcome::Draw => 0.0,
        }
    }

    /// A node's score, if a move is proven to win or all are proven.
    fn proof(&self, node: &Node) -> Option<Score> {
        let scores = || self.edges[node.edges.clone()].iter().map(|edge| edge.proven);
        let best = scores().max().flatten()?.max(node.rest);
        (best > Score::DRAW || scores().all(|score| score.is_some())).then_some(best)
    }
}

/// A move that the survey of its position left out.
const UNKNOWN: Candidate =
    Candidate { fingerprint: 0, played: 0, promise: 0, label: 0, moves_again: false, rank: 0 };
