//! Retrograde analysis of any game, from its plain rules.
//!
//! 1. [`estimate`] the size, and refuse a game that cannot fit.
//! 2. Find the [`ClassGraph`], and log its moves.
//! 3. Work back from the ends, in an [`Analysis`].
//! 4. Sort the classes into [`blocks`].
//!
//! Where symmetries move the start, the nodes are whole orbits, and [`reach`] finds which of their
//! classes can arise. Otherwise the rules generate each move once. `docs/solving.md` has the costs and the limits.

mod blocks;
mod checkpoint;
mod estimate;
pub(crate) mod graph;
mod reach;

use blocks::{Blocks, Nodes};
use checkpoint::Checkpoints;
pub(super) use estimate::Estimator;
use estimate::{Obstacle, Size};
use kalmar_system::Instant;

use crate::Result;
use crate::solve::Solver;
use crate::solve::graph::{Analysis, ClassGraph};
use crate::table::{Contents, Draft, IndexRecord};
use crate::util::memory::{Bytes, check_room_for_moves};

/// A table may be this many times smaller than planned.
const BEST_COMPRESSION: u64 = 16;

/// Before this many seconds, the clock says more of the machine than of the game.
const CLOCK_SETTLES: f64 = 0.05;

/// Solves the game, and appends its blocks to the draft. It gives `None` once it is plain that this
/// takes over `seconds`.
pub(super) fn solve(
    estimator: &mut Estimator,
    seconds: f64,
    draft: &mut Draft,
) -> Result<Option<Contents>> {
    let checkpoints = Checkpoints::open(draft)?;
    check_room_for_moves(&estimator.solver.rules.start(), estimator.solver.memory)?;
    // A trial has been weighed already.
    if seconds.is_infinite() {
        estimator.check_may_fit()?;
    }
    let solver = &Solver { rules: &estimator.rules, ..estimator.solver };
    let Solver { rules, progress, .. } = *solver;
    let least = estimator.decisive();
    draft.reserve(Bytes(least.disk(rules).0 / BEST_COMPRESSION))?;

    let discovery = Discovery { solver, draft, checkpoints, least, seconds };
    let Some((graph, analysis)) = discovery.run()? else { return Ok(None) };
    let reach = reach::find(&graph, progress)?;
    let start = rules.start().class_key().map(|key| graph.index.number(key));
    let keys = graph.index.into_keys();
    let states = analysis.finish(progress)?;
    let start = start.and_then(|node| states.get(node as usize));
    let start = start.map(|state| state.verdict(rules.start().side()));
    let Blocks { blocks, census } = Blocks::new(&estimator.solver, &Nodes { keys, states, reach })?;

    draft.restart(Bytes(blocks.iter().map(|(_, frame)| frame.len()).sum()))?;
    let append = |(record, frame)| Ok(IndexRecord { verdicts: draft.append(&frame)?, ..record });
    let index = blocks.into_iter().map(append).collect::<Result<_>>()?;
    let start = start.map(|start| if solver.depths { start } else { start.without_depth() });
    Ok(Some(Contents { start, census, index }))
}

/// The forward half of a solve, which keeps to the budget and saves its work.
struct Discovery<'a, 'd> {
    solver: &'a Solver<'a>,
    draft: &'d mut Draft,
    checkpoints: Checkpoints,
    least: Size,
    /// The time that the solve must beat.
    seconds: f64,
}

impl<'a> Discovery<'a, '_> {
    fn run(mut self) -> Result<Option<(ClassGraph<'a>, Analysis)>> {
        let progress = self.solver.progress;
        let (mut graph, mut analysis) = self.resume()?;
        progress.begin("finding positions", None);
        progress.advance(analysis.states.len() as u64);
        let (began, resumed) = (Instant::now(), analysis.states.len());
        let mut round = graph.round(resumed)?;
        graph.admit(&mut round, self.growth_check(&analysis))?;
        while !round.nodes.is_empty() {
            // Linking one round and admitting the next take a thread each, so they go side by side.
            let is_narrow = graph.is_narrow(round.nodes.end);
            let (covered, next) =
                both(is_narrow, || analysis.cover(&graph), || graph.round(round.nodes.end));
            covered?;
            let mut next = next?;
            let may_grow = self.growth_check(&analysis);
            let (linked, admitted) =
                both(is_narrow, || analysis.link_all(&round), || graph.admit(&mut next, may_grow));
            linked.and(admitted)?;
            let going_on = progress.step(round.nodes.len() as u64);
            if going_on.is_err() || self.checkpoints.is_due() {
                self.checkpoints.save(self.draft, &graph, &analysis)?;
            }
            going_on?;
            round = next;
            let size = Size::new(graph.len() as f64, analysis.log.moves as f64);
            let all = size.classes.max(self.least.classes);
            let done = (round.nodes.end - resumed) as f64 / (all - resumed as f64);
            if self.is_beaten(size, began.elapsed().as_secs_f64(), done) {
                return Ok(None);
            }
        }
        self.growth_check(&analysis)(graph.len())?;
        Ok(Some((graph, analysis)))
    }

    /// Whether the rival is plainly quicker, if `spent` seconds have expanded the share `done` of
    /// the classes that are known of. Counts decide alike in every run, and the clock sees slow rules.
    fn is_beaten(&self, found: Size, spent: f64, done: f64) -> bool {
        let by_clock = spent / done;
        let is_late = spent > CLOCK_SETTLES && by_clock > self.seconds;
        // What is nearly done is finished, since the rival would begin from nothing.
        let is_nearly_done = by_clock - spent < self.seconds / 4.0;
        (found.seconds() > self.seconds || is_late) && !is_nearly_done
    }

    /// The graph as the last checkpoint has it, or else just the start.
    fn resume(&self) -> Result<(ClassGraph<'a>, Analysis)> {
        let Solver { rules, progress, .. } = *self.solver;
        let mut graph = ClassGraph::of_roots(rules)?;
        let mut analysis = Analysis::default();
        let (classes, log) = self.checkpoints.contents(rules.batch().key_bits());
        if classes > 0 {
            check_memory(self.solver, self.least, Size::new(classes as f64, 0.0), log, 0)?;
            progress.note(&format!("resuming an interrupted solve, with {classes} classes found"));
            self.checkpoints.load(self.draft, &mut graph, &mut analysis)?;
        }
        Ok((graph, analysis))
    }

    /// A check that fails if a solve of that many classes could not be finished in the budget, even
    /// if no more moves were found.
    fn growth_check(&self, analysis: &Analysis) -> impl Fn(usize) -> Result<()> + Send + use<'a> {
        let lens = || analysis.log.logs().map(<[u8]>::len);
        let log = lens().sum();
        let longest = lens().max().unwrap_or(0);
        let moves = analysis.log.moves as f64;
        let (solver, least) = (self.solver, self.least);
        move |classes| check_memory(solver, least, Size::new(classes as f64, moves), log, longest)
    }
}

/// Fails unless a solve of this `size` fits, with a `log` of moves whose `longest` bucket is given.
/// The error tells at least the `least` size that the game can have.
fn check_memory(
    solver: &Solver,
    least: Size,
    size: Size,
    log: usize,
    longest: usize,
) -> Result<()> {
    let Solver { rules, memory, .. } = *solver;
    let needed = size.memory_with_log(rules, log as f64, longest as f64);
    if needed <= memory {
        return Ok(());
    }
    let classes = size.classes.max(least.classes);
    Err(Obstacle::Memory(memory).error(rules, classes, needed.max(least.memory(rules))))
}

/// Runs two jobs side by side or, if they are too small to share, in turn.
fn both<A: Send, B: Send>(
    are_small: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if are_small { (first(), second()) } else { rayon::join(first, second) }
}
