//! Shares the work on a position between its two sides as attackers, and between search and learning.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use kalmar_bitboards::Side;
use kalmar_learner::{Examples, Network, Trainer};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::board::Board;
use super::evaluation::{self_play, untrained};
use super::graph::{Graph, Visit, Walker};
use super::history::History;
use super::patterns::Patterns;
use super::proof::Proof;
use super::rules::{Position, Rules};
use super::selection::FAILED;
use super::tree::Tree;
use super::zone::Loads;
use crate::monitor::{Monitor, Stop};

/// The visits before the first learning, which is as much as most positions need.
const FIRST_VISITS: u64 = 256;
/// The visits between two choices of the attacker.
const MAX_SLICE: u64 = 1 << 12;
/// The examples between two updates of the network.
const BATCH: usize = 512;
/// The examples that it learns from for each visit, and the most in all.
const EXAMPLES_PER_VISIT: u64 = 2;
const MAX_EXAMPLES: u64 = 1 << 21;
/// The score of an attacker that wins no game of self-play.
const MIN_SCORE: f32 = 0.05;
/// After so many visits, a position is given up if neither side wins in self-play.
const PATIENCE: u64 = 1 << 16;

pub struct Search {
    pub trainer: Trainer,
    pub network: Network,
    pub patterns: Patterns,
    graph: Graph,
    memory: usize,
    /// The memory that the patterns left to the graph when they were last counted.
    room: usize,
    question: Option<Question>,
}

/// The work on one position so far. It goes in rounds, each of which doubles the visits.
struct Question {
    position: Position,
    /// Those of each side.
    attacks: [Attack; 2],
    round_end: u64,
}

#[derive(Clone, Copy)]
struct Attack {
    visits: u64,
    /// The share of the games of self-play that it won at the last count, or 0 once it has failed.
    score: f32,
}

impl Question {
    fn new(position: Position) -> Question {
        let attacks = [Attack { visits: 0, score: 1.0 }; 2];
        Question { position, attacks, round_end: FIRST_VISITS }
    }

    /// The side whose attack is worth more. The mover has a tie.
    fn better(&self, worth: impl Fn(Attack) -> f32) -> Side {
        let mover = self.position.side;
        if worth(self.attacks[mover]) >= worth(self.attacks[!mover]) { mover } else { !mover }
    }

    fn visits(&self) -> u64 {
        self.attacks.iter().map(|attack| attack.visits).sum()
    }

    fn is_hopeless(&self) -> bool {
        let least = if self.visits() < PATIENCE { 0.0 } else { MIN_SCORE };
        self.attacks.iter().all(|attack| attack.score <= least)
    }
}

impl Search {
    pub fn new(memory: usize) -> Search {
        let trainer = untrained();
        let (network, patterns, graph) = (trainer.network(), Patterns::default(), Graph::default());
        Search { trainer, network, patterns, graph, memory, room: memory, question: None }
    }

    /// The winner and its strategy, or `None` if neither side's attack is going to succeed.
    pub fn winner(
        &mut self,
        rules: &Rules,
        position: &Position,
        monitor: &dyn Monitor,
    ) -> Result<Option<(Side, Tree)>, Stop> {
        let resumed = self.question.take().filter(|it| it.position == *position);
        let mut question = resumed.unwrap_or(Question::new(*position));
        let boards = Side::BOTH.map(|attacker| Board::new(rules, position, attacker));
        while !question.is_hopeless() {
            if monitor.should_stop() {
                self.question = Some(question);
                return Err(Stop::Interrupted);
            }
            if question.visits() >= question.round_end {
                let wanted = (EXAMPLES_PER_VISIT * question.round_end).min(MAX_EXAMPLES);
                if self.trainer.seen() < wanted {
                    self.learn(&boards[question.better(|attack| attack.score)], monitor);
                    continue;
                }
                for (attack, board) in question.attacks.iter_mut().zip(&boards) {
                    attack.score = self.play(board, monitor).1.max(MIN_SCORE);
                }
                question.round_end *= 2;
            }
            if self.graph.bytes() > self.room {
                self.make_room();
                self.graph.shrink_to(self.room / 4);
                if self.graph.bytes() > self.room / 4 * 3 {
                    return Err(Stop::TooLarge);
                }
            }
            let attacker = question.better(|it| it.score.powi(3) / (1 + it.visits) as f32);
            let attack = &mut question.attacks[attacker];
            let slice = (attack.visits / 4).clamp(1, MAX_SLICE);
            attack.visits += slice;
            match self.explore(&boards[attacker], slice, monitor) {
                Visit::Open(FAILED) => attack.score = 0.0,
                Visit::Open(_) => {}
                Visit::Proved(Proof { tree, zone }) => {
                    let board = &boards[attacker];
                    assert!(zone.includes(board, &Loads::of(board)), "the proof is wrong");
                    return Ok(Some((attacker, tree)));
                }
            }
        }
        Ok(None)
    }

    /// Makes about so many visits from a root.
    fn explore(&self, root: &Board, visits: u64, monitor: &dyn Monitor) -> Visit {
        let walker =
            Walker { graph: &self.graph, patterns: &self.patterns, network: &self.network };
        let begun = AtomicU64::new(1);
        let threads = rayon::current_num_threads().min(visits as usize / 16).max(1);
        (0..threads).into_par_iter().for_each(|_| {
            let mut board = root.clone();
            while begun.fetch_add(1, Relaxed) < visits && !monitor.should_stop() {
                monitor.advance(1);
                if let Visit::Proved(_) = walker.visit(&mut board, History::default(), None) {
                    break;
                }
            }
        });
        monitor.advance(1);
        walker.visit(&mut root.clone(), History::default(), None)
    }

    /// One batch of self-play, and the share of its games that the attacker won.
    fn play(&self, root: &Board, monitor: &dyn Monitor) -> (Examples, f32) {
        let threads = rayon::current_num_threads();
        let play = |thread: usize| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(self.trainer.seen() + thread as u64);
            let (mut examples, mut results) = (Examples::default(), Vec::new());
            while examples.len() * threads < BATCH {
                results.push(self_play(root.clone(), &self.network, &mut random, &mut examples));
            }
            (examples, results)
        };
        let (batches, results): (Vec<_>, Vec<_>) = (0..threads).into_par_iter().map(play).unzip();
        let (mut examples, results) = (Examples::default(), results.concat());
        batches.into_iter().for_each(|batch| examples.append(batch));
        monitor.advance(examples.len() as u64);
        let wins = results.iter().filter(|&&is_won| is_won).count();
        (examples, wins as f32 / results.len() as f32)
    }

    /// Trains on one batch. The graph's estimates are then out of date.
    fn learn(&mut self, root: &Board, monitor: &dyn Monitor) {
        let (examples, _) = self.play(root, monitor);
        self.trainer.train(examples);
        self.trainer.update(&mut self.network);
        if self.graph.bytes() > 0 {
            self.graph = Graph::default();
            self.make_room();
        }
    }

    fn make_room(&mut self) {
        self.room = self.memory - self.patterns.shrink_to(self.memory / 2);
    }
}
