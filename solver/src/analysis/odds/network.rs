//! The graph that exact odds flow through, with the moves that the players like marked.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use kalmar_bitboards::internal::Node;
use kalmar_bitboards::{Outcome, Side};

use super::tiles::Tiles;
use super::{Match, Workload};
use crate::players::{Player, Policy};
use crate::solve::Solver;
use crate::solve::graph::{Analysis, ClassGraph, Round};
use crate::table::{Engine, Table, Verdict};
use crate::util::memory::Bytes;
use crate::util::progress::Progress;
use crate::{Error, Result};

/// The bytes of a node: its status, its number of moves, its probability and its share.
const NODE: u64 = 1 + 4 + 8 + 8;
/// What it adds if moves are ranked: its verdict, its number of best moves and their share.
const RANKED_NODE: u64 = 12 + 4 + 8;
/// What a node and a move add if the verdicts have to be worked out.
const ANALYSED_NODE: u64 = 12;
const ANALYSED_MOVE: u64 = 4;

/// How large a graph is worth following.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FlowLimits {
    /// Its moves.
    pub moves: u64,
    /// About how often a move is followed, over all plies.
    pub steps: u64,
}

impl FlowLimits {
    pub const NONE: FlowLimits = FlowLimits { moves: u64::MAX, steps: u64::MAX };
}

/// What happens at a node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    XMoves,
    OMoves,
    XHasWon,
    OHasWon,
    Drawn,
}

impl Status {
    pub const ALL: [Status; 5] =
        [Status::XMoves, Status::OMoves, Status::XHasWon, Status::OHasWon, Status::Drawn];

    fn of(node: &Node) -> Status {
        match node.outcome {
            None => [Status::XMoves, Status::OMoves][node.side],
            Some(Outcome::Won(side)) => [Status::XHasWon, Status::OHasWon][side],
            Some(Outcome::Draw) => Status::Drawn,
        }
    }

    pub fn mover(self) -> Option<Side> {
        Side::BOTH.get(self as usize).copied()
    }

    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Status::XMoves | Status::OMoves => None,
            Status::XHasWon => Some(Outcome::Won(Side::X)),
            Status::OHasWon => Some(Outcome::Won(Side::O)),
            Status::Drawn => Some(Outcome::Draw),
        }
    }
}

/// The classes that can arise from a match's position, by their numbers, and their moves.
#[derive(Default)]
pub(super) struct Network {
    pub statuses: Vec<Status>,
    /// How many moves each node has.
    pub moves: Vec<u32>,
    /// How many of them its mover likes, unless both players are random.
    pub best_moves: Option<Vec<u32>>,
    pub tiles: Tiles,
    /// Whether some move leads back, so that a node may hold probability at many plies.
    returns: bool,
    layer: Layer,
}

/// The nodes that are equally far from the root. Their numbers are consecutive.
#[derive(Default)]
struct Layer {
    plies: u32,
    last: u32,
    last_child: u32,
}

/// Where the nodes' verdicts come from.
enum Ranker<'a> {
    Nobody,
    Table(&'a Table),
    Analysis(Analysis),
}

impl Network {
    pub fn new(
        the: &Match,
        policies: [Policy; 2],
        limits: FlowLimits,
        workload: Workload,
    ) -> Result<Network> {
        // Each thread holds the moves of at least one position, and their keys.
        let widest = workload.line_bytes(the.rules, [Player::Random; 2]).0;
        let expanding = 2 * widest * rayon::current_num_threads() as u64;
        let memory = Bytes(the.budget().0.saturating_sub(expanding));
        if memory == Bytes(0) || is_hopeless(the, limits, memory)? {
            return Err(too_large(the));
        }
        let mut network = Network::default();
        let mut ranker = Ranker::new(the, policies)?;
        let horizon = the.plies.saturating_add(ranker.sight(policies));
        let visit = |graph: &ClassGraph, round: &Round| {
            if let Ranker::Analysis(analysis) = &mut ranker {
                analysis.add(graph, round)?;
            }
            let flow = network.add(graph, round, horizon);
            let fits =
                network.bytes(graph, &ranker) <= memory && network.is_within(limits, the.plies);
            if fits { Ok(flow) } else { Err(too_large(the)) }
        };
        let graph = ClassGraph::discover(the.rules, &the.position, the.progress, visit)?;
        if let Some(verdicts) = ranker.verdicts(the, graph)? {
            network.rank(&verdicts, policies);
        }
        Ok(network)
    }

    /// Takes in a round's nodes, and breaks off at one that is over `horizon` plies away.
    fn add(&mut self, graph: &ClassGraph, round: &Round, horizon: u32) -> ControlFlow<()> {
        self.tiles.cover(graph.len());
        for (node, children) in round.iter() {
            let number = self.statuses.len() as u32;
            if number > self.layer.last {
                self.layer.last = self.layer.last_child;
                self.layer.plies += 1;
            }
            if self.layer.plies > horizon {
                return ControlFlow::Break(());
            }
            for &child in children {
                self.returns |= child <= number;
                self.layer.last_child = self.layer.last_child.max(child);
            }
            self.tiles.push(number as usize, children);
            self.statuses.push(Status::of(node));
            self.moves.push(children.len() as u32);
        }
        ControlFlow::Continue(())
    }

    /// The memory that the odds would take if nothing more were found.
    fn bytes(&self, graph: &ClassGraph, ranker: &Ranker) -> Bytes {
        let nodes = graph.len() as u64;
        let ranking = match ranker {
            Ranker::Nobody => 0,
            Ranker::Table(_) => nodes * RANKED_NODE,
            Ranker::Analysis(_) => {
                nodes * (RANKED_NODE + ANALYSED_NODE) + self.tiles.moves * ANALYSED_MOVE
            }
        };
        Bytes(graph.bytes().0 + nodes * NODE + self.tiles.bytes() + ranking)
    }

    fn is_within(&self, limits: FlowLimits, plies: u32) -> bool {
        // At any ply, half of the nodes are the other side's. Most flows run dry long before a high
        // limit of plies, so that is left for the flow to find out.
        let visits = if self.returns { plies.min(Match::PLIES) / 2 } else { 2 };
        let moves = self.tiles.moves;
        moves <= limits.moves && moves.saturating_mul(visits.into()) <= limits.steps
    }

    /// Marks and counts the moves that the movers like, given each node's verdict for `x`.
    fn rank(&mut self, verdicts: &[Verdict], policies: [Policy; 2]) {
        let counts: Vec<AtomicU32> = self.statuses.iter().map(|_| AtomicU32::new(0)).collect();
        self.tiles.mark(|source, target| {
            let policy = policies[self.statuses[source].mover().unwrap_or_default()];
            let is_best = policy.likes(verdicts[target].before_move(true), verdicts[source]);
            if is_best {
                counts[source].fetch_add(1, Relaxed);
            }
            is_best
        });
        self.best_moves = Some(counts.into_iter().map(AtomicU32::into_inner).collect());
    }
}

impl<'a> Ranker<'a> {
    fn new(the: &Match<'a>, policies: [Policy; 2]) -> Result<Self> {
        if policies.iter().all(|policy| policy.skill == 0.0) {
            return Ok(Ranker::Nobody);
        }
        Ok(match the.tables.whole.filter(|table| table.summary().has_depths) {
            Some(table) if table.probe(&the.position)?.is_some() => Ranker::Table(table),
            _ => Ranker::Analysis(Analysis::default()),
        })
    }

    /// How many plies beyond a node the graph must reach for its moves to be ranked.
    fn sight(&self, policies: [Policy; 2]) -> u32 {
        let sights = policies.iter().filter(|it| it.skill > 0.0).map(|it| it.sight);
        sights.max().filter(|_| matches!(self, Ranker::Analysis(_))).unwrap_or(0)
    }

    /// Each node's verdict for `x`, whoever moves there.
    fn verdicts(self, the: &Match, graph: ClassGraph) -> Result<Option<Vec<Verdict>>> {
        Ok(match self {
            Ranker::Nobody => None,
            Ranker::Table(table) => Some(look_up(table, &graph, the.progress)?),
            Ranker::Analysis(analysis) => {
                let states = analysis.finish(the.progress)?;
                let known = states.into_iter().map(|state| state.verdict(Side::X));
                Some(known.chain(std::iter::repeat(Verdict::DRAW)).take(graph.len()).collect())
            }
        })
    }
}

fn look_up(table: &Table, graph: &ClassGraph, progress: &dyn Progress) -> Result<Vec<Verdict>> {
    const AT_ONCE: usize = 1 << 16;
    progress.begin("looking positions up", Some(graph.len() as u64));
    let mut verdicts = Vec::with_capacity(graph.len());
    while verdicts.len() < graph.len() {
        let nodes = (verdicts.len()..graph.len()).take(AT_ONCE);
        let keys: Vec<_> = nodes.map(|node| graph.key(node as u32)).collect();
        for (found, &key) in table.get_many(&keys)?.into_iter().zip(&keys) {
            let found = found.ok_or_else(|| table.damaged("it lacks a position that can arise"))?;
            let is_x = table.rules().batch().side(key) == Side::X;
            verdicts
                .push(Verdict { value: if is_x { found.value } else { !found.value }, ..found });
        }
        progress.step(keys.len() as u64)?;
    }
    Ok(verdicts)
}

/// Whether the match needs the whole game, and that is known beforehand to be too large.
fn is_hopeless(the: &Match, limits: FlowLimits, memory: Bytes) -> Result<bool> {
    if the.position != the.rules.start() || the.plies < Match::PLIES {
        return Ok(false);
    }
    if let Some(counts) = the.tables.whole.and_then(|table| table.summary().positions) {
        let classes = counts.total / u64::from(the.rules.batch().symmetries());
        return Ok(classes > limits.moves / 2 || classes.saturating_mul(2 * NODE) > memory.0);
    }
    let solver = Solver::new(the.rules).engine(Engine::General).memory(memory);
    Ok(limits == FlowLimits::NONE && solver.plan()?.memory > memory)
}

fn too_large(the: &Match) -> Error {
    Error::TooLarge(format!("exact odds of {} need more than {}", the.rules, the.budget_text()))
}
