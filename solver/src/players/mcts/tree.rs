//! The search tree: selection, expansion and backpropagation.

use std::f32::consts::LN_2;
use std::ops::Range;

use kalmar_bitboards::internal::{Candidate, Expanded, Walk};
use kalmar_bitboards::{LimitError, Outcome, Score, Side};
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::playout::{ANY_WIN, Mean, MoveHash, Playouts, argmax, outcome, reward};
use crate::Result;
use crate::players::{Random, Thinker};
use crate::util::memory::Bytes;

/// The tree stops growing at this size, and its playouts go on.
const MAX_BYTES: u64 = 256 << 20;
/// What an edge takes, with its share of a node and of the vectors' spare capacity.
const EDGE_BYTES: u64 = 3 * size_of::<Edge>() as u64;
/// The solver's exploration constant, and the weight of the prior beside it.
const EXPLORATION: f32 = 0.15;
const PRIOR_WEIGHT: f32 = 0.3;
/// An edge's RAVE statistics count for at most this many of its own games.
const RAVE_EQUIVALENCE: f32 = 100.0;
/// The root's index, which as a child means that there is none.
const ROOT: u32 = 0;
/// A move on which the game has no advice.
const UNADVISED: Candidate = Candidate {
    fingerprint: 0,
    played: 0,
    ordering_score: 0,
    move_hash: 0,
    moves_again: false,
    rank: 0,
};

/// About the memory of a tree with this many nodes, and moves in each.
pub(in crate::players) fn tree_bytes(nodes: u32, moves: f64) -> Bytes {
    Bytes(((f64::from(nodes) * moves) as u64 * EDGE_BYTES).min(MAX_BYTES))
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Variant {
    /// UCB1 and uniform playouts, by the plain rules.
    #[default]
    Uct,
    /// MCTS-Solver, RAVE and guided playouts, with the game's advice and tables.
    Solver,
}

/// A move, with its results for its player.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Its index for [`Walk::enter`]. At the root that is its index among all the legal moves.
    pub index: u32,
    pub proven: Option<Score>,
    child: u32,
    visits: u32,
    /// The games that began with this move.
    own: Mean,
    /// The games from its position in which its player made it at any time (all moves as first).
    rave: Mean,
    /// The game's advice, scaled from 0 for the position's worst move to 1 for its best.
    prior: f32,
    hash: MoveHash,
}

struct Node {
    edges: Range<usize>,
    side: Side,
    visits: u32,
    /// The score of the best move that needs no edge.
    settled: Score,
}

#[derive(Default)]
pub(in crate::players) struct Tree {
    variant: Variant,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    max_edges: usize,
    /// The mean length of the simulations so far.
    mean_plies: f32,
    /// The node and the edge of each step of the current simulation.
    path: Vec<(usize, usize)>,
    playouts: Playouts,
    /// For each [`MoveHash`], the last simulation that played it, counted from 1.
    last_played: Vec<u32>,
}

impl Tree {
    /// Begins a search of the walk's position, which it leaves expanded.
    pub(super) fn reset(
        &mut self,
        variant: Variant,
        walk: &mut dyn Walk,
        memory: Bytes,
        random: &mut Random,
    ) -> Result<()> {
        self.variant = variant;
        self.nodes.clear();
        self.edges.clear();
        self.max_edges = (memory.0.min(MAX_BYTES) / EDGE_BYTES) as usize;
        let settled = self.list_moves(walk, true)?;
        match variant {
            Variant::Uct => self.playouts.open.shuffle(random),
            Variant::Solver => {
                self.mean_plies = 0.0;
                self.last_played.clear();
                self.last_played.resize(MoveHash::COUNT, 0);
                self.playouts.reset_history();
                self.index_root_moves(walk, settled, random)?;
            }
        }
        self.add_node(walk.side(), Score::loss(0));
        Ok(())
    }

    /// Indexes the open moves among all the legal ones, shuffles them, and merges symmetric ones.
    fn index_root_moves(
        &mut self,
        walk: &mut dyn Walk,
        settled: Score,
        random: &mut Random,
    ) -> Result<()> {
        let open = &mut self.playouts.open;
        let advised: FxHashMap<_, _> = open.drain(..).map(|it| (it.fingerprint, it)).collect();
        // A survey tells that there is a win or a draw, but not by which move.
        let tries_all = advised.is_empty() || settled >= Score::DRAW;
        let mut order: Vec<usize> = (0..walk.expand()?.moves()).collect();
        order.shuffle(random);
        let mut seen = FxHashSet::default();
        for index in order {
            walk.enter(index);
            let fingerprint = walk.fingerprint();
            walk.leave();
            let known = advised.get(&fingerprint).copied();
            if (tries_all || known.is_some()) && seen.insert(fingerprint) {
                open.push(Candidate { played: index as u32, ..known.unwrap_or(UNADVISED) });
            }
        }
        Ok(())
    }

    /// Makes the moves that are worth a search the open ones, and returns the best score of the
    /// rest. With no move open, that is the position's score: its value is certain, but its depth
    /// may be too great.
    fn list_moves(&mut self, walk: &mut dyn Walk, fingerprints: bool) -> Result<Score, LimitError> {
        let open = &mut self.playouts.open;
        if self.variant == Variant::Uct {
            open.clear();
            let moves = match walk.expand()? {
                Expanded::Moves(moves) => moves as u32,
                Expanded::Ended(outcome) => return Ok(Score::of_ending(outcome, walk.side())),
            };
            open.extend((0..moves).map(|played| Candidate { played, ..UNADVISED }));
            return Ok(Score::loss(0));
        }
        let mut survey = |target| {
            open.clear();
            walk.survey(target, fingerprints, open)
        };
        let settled = survey(ANY_WIN)?;
        if settled != Score::DRAW {
            return Ok(settled);
        }
        // Some moves cannot win. They may be left out only if a draw is certain.
        match survey(Score::DRAW)? {
            lost if lost < Score::DRAW => Ok(lost),
            _ => survey(ANY_WIN),
        }
    }

    /// Whether more search could not change the choice.
    pub(super) fn is_decided(&self) -> bool {
        let root = &self.nodes[ROOT as usize];
        let may_hold = |edge: &&Edge| edge.proven.is_none_or(|score| score >= Score::DRAW);
        let holding = self.edges[root.edges.clone()].iter().filter(may_hold);
        holding.take(2).count() < 2 || self.proven_score(root).is_some()
    }

    /// The root's moves, best first: by proven score, and then by visits.
    pub(super) fn ranking(&self) -> Vec<Edge> {
        let mut edges = self.edges[self.nodes[ROOT as usize].edges.clone()].to_vec();
        let most_visited = edges.iter().filter(|it| it.proven.is_none()).max_by_key(|it| it.visits);
        let seeks_draw = most_visited.is_none_or(|edge| edge.own.reward < 0.5);
        let tie_break = |edge: &Edge| match edge.proven {
            Some(Score::DRAW) if seeks_draw => f32::INFINITY,
            Some(_) => 0.0,
            None => 1.0 + 2.0 * edge.visits as f32 + edge.own.reward.clamp(0.0, 1.0) + edge.prior,
        };
        let score = |edge: &Edge| edge.proven.unwrap_or(Score::DRAW);
        edges.sort_by(|a, b| score(b).cmp(&score(a)).then(tie_break(b).total_cmp(&tie_break(a))));
        edges
    }

    /// Plays one game through the tree and beyond, and returns how many positions that visited.
    pub(super) fn simulate(
        &mut self,
        walk: &mut dyn Walk,
        thinker: &Thinker,
        random: &mut Random,
    ) -> Result<u64> {
        self.playouts.played.clear();
        self.path.clear();
        let outcome = self.descend(walk, thinker, random)?;
        self.path.iter().for_each(|_| walk.leave());
        let lead = self.lead(outcome);
        self.backpropagate(lead);
        if self.variant == Variant::Solver {
            self.update_rave(lead);
            self.playouts.update_history(lead);
        }
        Ok(std::mem::take(&mut self.playouts.visited))
    }

    /// Selects edges down to a leaf, and plays out from there. A leaf's second visit expands it.
    fn descend(
        &mut self,
        walk: &mut dyn Walk,
        thinker: &Thinker,
        random: &mut Random,
    ) -> Result<Outcome> {
        let solves = self.variant == Variant::Solver;
        let mut node = ROOT as usize;
        loop {
            let mover = self.nodes[node].side;
            let chosen = self.select(&self.nodes[node]);
            let edge = self.edges[chosen];
            walk.enter(edge.index as usize);
            self.path.push((node, chosen));
            self.playouts.visited += 1;
            if let Some(score) = edge.proven {
                return Ok(outcome(score, mover));
            }
            let stored =
                if solves && edge.visits == 0 { thinker.tables.score(walk)? } else { None };
            let score = stored.map_or_else(|| self.list_moves(walk, false), Ok)?;
            if stored.is_some() || self.playouts.open.is_empty() {
                self.edges[chosen].proven = solves.then(|| score.before_move(walk.side() == mover));
                return Ok(outcome(score, walk.side()));
            }
            if edge.child == ROOT {
                if edge.visits == 0 || self.edges.len() >= self.max_edges {
                    return match self.variant {
                        Variant::Uct => self.playouts.uniform(walk, thinker, random),
                        Variant::Solver => self.playouts.guided(walk, thinker, random),
                    };
                }
                self.playouts.open.shuffle(random);
                self.edges[chosen].child = self.add_node(walk.side(), score);
            }
            node = self.edges[chosen].child as usize;
        }
    }

    /// Adds a node with an edge for each open move.
    fn add_node(&mut self, side: Side, settled: Score) -> u32 {
        let Playouts { open, history, .. } = &self.playouts;
        let min = open.iter().map(|it| it.ordering_score).min().unwrap_or(0);
        let max = open.iter().map(|it| it.ordering_score).max().unwrap_or(0);
        let first = self.edges.len();
        self.edges.extend(open.iter().map(|candidate| {
            let hash = MoveHash::of(side, candidate);
            let so_far = history.get(hash.index()).map_or(0.5, |mean| mean.reward);
            Edge {
                index: candidate.played,
                proven: None,
                child: ROOT,
                visits: 0,
                own: Mean { reward: 0.5, games: 0.0 },
                rave: Mean { reward: so_far, games: 2.0 },
                prior: f32::from(candidate.ordering_score - min) / f32::from((max - min).max(1)),
                hash,
            }
        }));
        self.nodes.push(Node { edges: first..self.edges.len(), side, visits: 0, settled });
        self.nodes.len() as u32 - 1
    }

    /// The edge with the highest upper confidence bound, of a node that is not proven.
    fn select(&self, node: &Node) -> usize {
        // The platform's logarithm may differ in its last digit, and with it the choice of a move.
        let log_visits = (node.visits + 1).ilog2() as f32 + 1.0;
        let ucb1 = |edge: &Edge| edge.own.reward + (LN_2 * log_visits / edge.own.games).sqrt();
        let rave_bound = |&Edge { proven, own, rave, prior, .. }: &Edge| match proven {
            Some(Score::DRAW) => 0.5,
            Some(_) => f32::NEG_INFINITY,
            None => {
                let rave_games = rave.games * RAVE_EQUIVALENCE / (rave.games + RAVE_EQUIVALENCE);
                let total = own.reward * own.games + rave.reward * rave_games;
                let exploration = EXPLORATION * log_visits.sqrt() + PRIOR_WEIGHT * prior;
                total / (own.games + rave_games) + exploration / (own.games + 1.0).sqrt()
            }
        };
        let edges = self.edges[node.edges.clone()].iter();
        let best = match self.variant {
            // UCB1 first tries each edge once, and they are shuffled.
            Variant::Uct if (node.visits as usize) < edges.len() => node.visits as usize,
            Variant::Uct => argmax(edges.map(ucb1)),
            Variant::Solver => argmax(edges.map(rave_bound)),
        };
        node.edges.start + best
    }

    /// By how much the reward of `x` exceeds a half. The solver gives a quick result more weight,
    /// since it says more of the first moves than one that came after much random play.
    fn lead(&mut self, outcome: Outcome) -> f32 {
        let plies = (self.path.len() + self.playouts.played.len()) as f32;
        self.mean_plies +=
            (plies - self.mean_plies) / (self.nodes[ROOT as usize].visits + 1) as f32;
        let speed = 2.0 * self.mean_plies / (self.mean_plies + plies);
        match (outcome, self.variant) {
            (Outcome::Draw, _) => 0.0,
            (Outcome::Won(winner), Variant::Uct) => [0.5, -0.5][winner],
            (Outcome::Won(winner), Variant::Solver) => [0.45, -0.45][winner] * speed * speed,
        }
    }

    /// Credits each edge of the path with the result, and carries proofs up as far as they hold.
    fn backpropagate(&mut self, lead: f32) {
        let mut proven_child: Option<(Score, Side)> = None;
        for &(index, chosen) in self.path.iter().rev() {
            self.nodes[index].visits += 1;
            let node = &self.nodes[index];
            let edge = &mut self.edges[chosen];
            edge.visits += 1;
            edge.own.add(reward(lead, node.side));
            if let Some((score, side)) = proven_child {
                edge.proven = Some(score.before_move(side == node.side));
            }
            proven_child = edge.proven.and_then(|_| Some((self.proven_score(node)?, node.side)));
        }
    }

    /// At each node of the path, credits every move that its side went on to play.
    fn update_rave(&mut self, lead: f32) {
        let simulation = self.nodes[ROOT as usize].visits;
        for hash in &self.playouts.played {
            self.last_played[hash.index()] = simulation;
        }
        for &(index, chosen) in self.path.iter().rev() {
            let node = &self.nodes[index];
            let hash = self.edges[chosen].hash;
            self.last_played[hash.index()] = simulation;
            self.playouts.played.push(hash);
            for edge in &mut self.edges[node.edges.clone()] {
                if self.last_played[edge.hash.index()] == simulation {
                    edge.rave.add(reward(lead, node.side));
                }
            }
        }
    }

    /// A node's score, if a move is proven to win or all are proven.
    fn proven_score(&self, node: &Node) -> Option<Score> {
        let scores = || self.edges[node.edges.clone()].iter().map(|edge| edge.proven);
        let best = scores().max().flatten()?.max(node.settled);
        (best > Score::DRAW || scores().all(|score| score.is_some())).then_some(best)
    }
}
