//! Retrograde analysis of any game, from its plain rules.
//!
//! 1. [`estimate`] the size, and refuse a game that cannot fit.
//! 2. Find the [`ClassGraph`], and log its moves.
//! 3. Work back from the ends, in an [`Analysis`].
//! 4. Sort the classes into [`blocks`].
//!
//! Where symmetries move the start, the nodes are whole orbits, and [`reach`] finds which of their
//! classes can arise. Otherwise the rules generate each move once. `docs/general-engine.md` has the costs and the limits.

mod blocks;
mod checkpoint;
mod estimate;
mod placements;
mod reach;
mod sample;
mod size;

use kalmar_language::internal::Compiled;

use crate::graph::{Analysis, ClassGraph};
use crate::memory::check_room_for_moves;
use crate::table::{Contents, Draft, Record};
use crate::{Bytes, Engine, Plan, Result, Solver};
use blocks::{Blocks, Nodes};
use checkpoint::Checkpoints;
use estimate::Estimate;
use size::{Obstacle, Size};

/// A table may be this many times smaller than planned.
const BEST_COMPRESSION: u64 = 16;

/// What a solve would take.
pub(super) fn plan(solver: &Solver) -> Result<Plan> {
    let folded = Compiled::folded(solver.rules);
    let solver = &Solver { rules: folded.as_ref().unwrap_or(solver.rules), ..*solver };
    let Solver { rules, memory: budget, .. } = *solver;
    let estimate = estimate::for_a_plan(solver)?;
    let Estimate { likely, most, .. } = estimate;
    let least = estimate.decisive(rules);
    let obstacle = least.obstacle(rules, budget);
    if let Some(obstacle @ Obstacle::Keys) = obstacle {
        return Err(obstacle.error(rules, least.classes, least.memory(rules)));
    }
    let surely_fits = estimate.surely_fits(rules, budget);
    // A ceiling that is over the budget says less than a floor does.
    let ceiling = most.filter(|&most| surely_fits || most == least);
    let size = ceiling.unwrap_or(least);
    Ok(Plan {
        engine: Engine::General,
        entries: size.classes.round(),
        memory: ceiling.map_or(least.memory(rules), |most| most.most_memory(rules)),
        disk: size.disk(rules),
        scratch: Bytes(0),
        seconds: likely.seconds(),
        certain: ceiling.is_some(),
        fits: if obstacle.is_some() { Some(false) } else { surely_fits.then_some(true) },
    })
}

/// Whether a solve seems to fit, and to take under so many seconds.
pub(super) fn is_quicker(solver: &Solver, seconds: f64) -> Result<bool> {
    /// So many nodes and moves are counted for each second that is at stake.
    const EFFORT: f64 = 1e5;
    /// Under so many seconds, a sample would cost more than it could save.
    const WORTH_A_SAMPLE: f64 = 10.0;
    /// A sample misses what random play seldom reaches, by about this factor.
    const MISSED: f64 = 8.0;
    let folded = Compiled::folded(solver.rules);
    let solver = &Solver { rules: folded.as_ref().unwrap_or(solver.rules), ..*solver };
    let will_do = |size: Size, factor: f64| {
        factor * size.seconds() < seconds && size.obstacle(solver.rules, solver.memory).is_none()
    };
    let counted = estimate::quickly(solver, (seconds * EFFORT).clamp(2e3, 2e6))?;
    // A built-in game's own bound is close, and a solve that is sure to fit beats one that may.
    let is_bounded = counted.most.is_some() && solver.rules.definition().source().is_none();
    if counted.most == Some(counted.least)
        || seconds < WORTH_A_SAMPLE
        || is_bounded && seconds.is_finite()
    {
        return Ok(counted.most.is_some_and(|most| will_do(most, 1.0)));
    }
    let sampled = estimate::with_sample(solver, counted, |size| !will_do(size, MISSED))?;
    Ok(will_do(sampled.likely, MISSED))
}

/// Whether a moment's work shows that a solve fits.
pub(super) fn plainly_fits(solver: &Solver) -> bool {
    let estimate = estimate::quickly(solver, 20.0 * estimate::AT_ONCE);
    estimate.is_ok_and(|it| it.surely_fits(solver.rules, solver.memory))
}

/// Solves the game, and appends its blocks to the draft.
pub(super) fn solve(asked: &Solver, draft: &mut Draft) -> Result<Contents> {
    let folded = Compiled::folded(asked.rules);
    let solver = &Solver { rules: folded.as_ref().unwrap_or(asked.rules), ..*asked };
    let Solver { rules, memory, progress, .. } = *solver;
    let checkpoints = Checkpoints::open(draft)?;
    check_room_for_moves(&rules.start(), memory)?;
    let least = estimate::before_a_solve(solver)?.decisive(rules);
    if let Some(obstacle) = least.obstacle(rules, memory) {
        return Err(obstacle.error(rules, least.classes, least.memory(rules)));
    }
    draft.reserve(Bytes(least.disk(rules).0 / BEST_COMPRESSION))?;

    let (graph, analysis) = Discovery { solver, draft, checkpoints, least }.run()?;
    let reach = reach::find(&graph, progress)?;
    let start = rules.start().class_key().map(|key| graph.index.number(key));
    let keys = graph.index.into_keys();
    let states = analysis.finish(progress)?;
    let start = start.and_then(|node| states.get(node as usize));
    let start = start.map(|state| state.verdict(rules.start().side()));
    let Blocks { blocks, census } = Blocks::new(asked, &Nodes { keys, states, reach })?;

    draft.restart(Bytes(blocks.iter().map(|(_, frame)| frame.len()).sum()))?;
    let append = |(record, frame)| Ok(Record { verdicts: draft.append(&frame)?, ..record });
    let index = blocks.into_iter().map(append).collect::<Result<_>>()?;
    let start = start.map(|start| if solver.depths { start } else { start.without_depth() });
    Ok(Contents { start, census, index })
}

/// The forward half of a solve, which keeps to the budget and saves its work.
struct Discovery<'a, 'd> {
    solver: &'a Solver<'a>,
    draft: &'d mut Draft,
    checkpoints: Checkpoints,
    least: Size,
}

impl<'a> Discovery<'a, '_> {
    fn run(mut self) -> Result<(ClassGraph<'a>, Analysis)> {
        let progress = self.solver.progress;
        let (mut graph, mut analysis) = self.resume()?;
        progress.begin("finding positions", None);
        progress.advance(analysis.states.len() as u64);
        let mut round = graph.round(analysis.states.len())?;
        while !round.nodes.is_empty() {
            graph.admit(&mut round, self.growth_check(&analysis))?;
            let mut add = || analysis.add(&graph, &round);
            let next = || graph.round(round.nodes.end);
            let is_narrow = graph.is_narrow(round.nodes.end);
            let (added, next) = if is_narrow { (add(), next()) } else { rayon::join(add, next) };
            added?;
            let going_on = progress.step(round.nodes.len() as u64);
            if going_on.is_err() || self.checkpoints.is_due() {
                self.checkpoints.save(self.draft, &graph, &analysis)?;
            }
            going_on?;
            round = next?;
        }
        self.growth_check(&analysis)(graph.len())?;
        Ok((graph, analysis))
    }

    /// The graph as the last checkpoint has it, or else just the start.
    fn resume(&self) -> Result<(ClassGraph<'a>, Analysis)> {
        let Solver { rules, progress, .. } = *self.solver;
        let mut graph = ClassGraph::of_roots(rules)?;
        let mut analysis = Analysis::default();
        let (classes, log) = self.checkpoints.contents(rules.batch().key_bits());
        if classes > 0 {
            self.check_memory(Size::new(classes as f64, 0.0), log, 0)?;
            progress.note(&format!("resuming an interrupted solve, with {classes} classes found"));
            self.checkpoints.load(self.draft, &mut graph, &mut analysis)?;
        }
        Ok((graph, analysis))
    }

    /// A check that fails if a solve of so many classes could not be finished in the budget, even
    /// if no more moves were found.
    fn growth_check(&self, analysis: &Analysis) -> impl Fn(usize) -> Result<()> {
        let lens = || analysis.log.logs().map(<[u8]>::len);
        let log = lens().sum();
        let longest = lens().max().unwrap_or(0);
        let moves = analysis.log.moves as f64;
        move |classes| self.check_memory(Size::new(classes as f64, moves), log, longest)
    }

    fn check_memory(&self, size: Size, log: usize, longest: usize) -> Result<()> {
        let Solver { rules, memory, .. } = *self.solver;
        let needed = size.memory_with_log(rules, log as f64, longest as f64);
        if needed <= memory {
            return Ok(());
        }
        let classes = size.classes.max(self.least.classes);
        Err(Obstacle::Memory(memory).error(rules, classes, needed.max(self.least.memory(rules))))
    }
}
