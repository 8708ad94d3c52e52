//! What a solve will take, judged from the sizes of the tiers alone.

use kalmar_bitboards::internal::{LayoutCost, SLAB_AXES, Tier};

use super::CubeGame;
use super::cycles::{self, Changes};
use super::index::TierIndex;
use super::kernel::{VECTOR_AXES, Vector};
use super::planes::{Pair, planes_for};
use crate::solve::{Plan, Solver};
use crate::table::Engine;
use crate::util::memory::Bytes;

/// The depth that a tier with cycles is given room for at first.
pub const LIKELY_DEPTH: u32 = 63;
/// The depth that a plan allows for.
pub const PLANNED_DEPTH: u32 = 127;
/// How much of its plain size a table tends to keep.
const COMPRESSED: f64 = 0.35;
/// A game may count its layouts a little short.
pub const MARGIN: f64 = 1.03;
/// The program itself, and the buffers of each thread.
const PROGRAM_BYTES: u64 = 12 << 20;
const THREAD_BYTES: u64 = 4 << 20;

/// The memory that does not grow with the game.
pub fn overhead() -> u64 {
    PROGRAM_BYTES + THREAD_BYTES * rayon::current_num_threads() as u64
}

pub fn vectors(tier: &Tier) -> f64 {
    total(tier, |axes| f64::from(axes.saturating_sub(VECTOR_AXES)).exp2())
}

fn lanes(tier: &Tier) -> f64 {
    total(tier, |axes| f64::from(axes).exp2())
}

pub fn cubes(tier: &Tier) -> f64 {
    total(tier, |_| 1.0)
}

fn total(tier: &Tier, per_cube: impl Fn(u32) -> f64) -> f64 {
    tier.sizes.iter().map(|&(axes, layouts)| layouts * per_cube(axes)).sum()
}

/// The plan of a solve that is all in memory.
pub fn plan(game: &CubeGame, solver: &Solver) -> Plan {
    let planes = planes(game, solver, LIKELY_DEPTH);
    let stored =
        || game.tiers.iter().zip(&planes).skip(game.first).filter(|(tier, _)| !tier.half_move);
    let bits: f64 = stored().map(|(tier, planes)| lanes(tier) * planes).sum();
    let memory = memory(game, solver, PLANNED_DEPTH);
    Plan {
        engine: Engine::Cube,
        entries: stored().map(|(tier, _)| lanes(tier)).sum(),
        memory,
        disk: Bytes((bits / 8.0 * COMPRESSED * game.cubes().share_of_positions() + 4096.0) as u64),
        scratch: Bytes(0),
        seconds: seconds(game, solver),
        certain: true,
        fits: Some(memory <= solver.memory),
    }
}

/// The peak if no tier with cycles is deeper than `cyclic_depth`.
pub fn memory(game: &CubeGame, solver: &Solver, cyclic_depth: u32) -> Bytes {
    let CubeGame { tiers, children, first, .. } = game;
    let planes = planes(game, solver, cyclic_depth);
    let solved = |tier: usize| bytes(&tiers[tier], planes[tier]);
    let halves = |tier: usize| children[tier].iter().copied().filter(|&it| tiers[it].half_move);
    // The children that are written can be read back one at a time.
    let of_children = |tier: usize| {
        let written = children[tier].iter().copied().filter(|&it| !tiers[it].half_move);
        halves(tier).map(solved).sum::<f64>() + written.map(solved).fold(0.0, f64::max)
    };
    let mut peak = if solver.census { census_memory(game) } else { 0.0 };
    for tier in (*first..tiers.len()).filter(|&tier| !tiers[tier].half_move) {
        let working = if tiers[tier].cyclic { of_passes(&tiers[tier], solver) } else { 0.0 };
        peak = peak.max(solved(tier) + f64::max(of_children(tier), working));
        let of_halves = halves(tier).map(solved).sum::<f64>();
        peak = peak.max(of_halves + halves(tier).map(of_children).fold(0.0, f64::max));
    }
    Bytes((peak * MARGIN + overhead() as f64) as u64)
}

/// What the passes of a tier with cycles take: its settled lanes, those of one round, and the lists.
fn of_passes(tier: &Tier, solver: &Solver) -> f64 {
    let pairs = vectors(tier) + cycles::vectors_a_round(vectors(tier), solver.depths);
    pairs * size_of::<Pair>() as f64 + vectors(tier) * Changes::BYTES_PER_VECTOR as f64
}

/// The most memory that a solved tier takes, with so many planes.
pub fn most_bytes(tier: &Tier, planes: usize) -> u64 {
    (bytes(tier, planes as f64) * MARGIN) as u64
}

fn bytes(tier: &Tier, planes: f64) -> f64 {
    index(tier) + planes * plane(tier)
}

/// A tier's reach is in memory from its first parent's turn to its own.
fn census_memory(game: &CubeGame) -> f64 {
    let views = game.cubes().views() as f64;
    // Each cube has a lock as well.
    let reach = |tier: usize| 3.0 * index(&game.tiers[tier]) + views * plane(&game.tiers[tier]);
    let mut is_begun = vec![false; game.tiers.len()];
    let mut begin =
        |tier: usize| if std::mem::replace(&mut is_begun[tier], true) { 0.0 } else { reach(tier) };
    let mut held = 0.0;
    let mut peak = 0f64;
    for tier in game.first..game.tiers.len() {
        held += begin(tier);
        if !game.cubes().all_arise() {
            peak = peak.max(
                held + if game.tiers[tier].cyclic { views * plane(&game.tiers[tier]) } else { 0.0 },
            );
            held += game.children[tier].iter().map(|&child| begin(child)).sum::<f64>();
        }
        peak = peak.max(held);
        held -= reach(tier);
    }
    peak
}

pub fn plane(tier: &Tier) -> f64 {
    vectors(tier) * size_of::<Vector>() as f64
}

fn index(tier: &Tier) -> f64 {
    cubes(tier) * TierIndex::BYTES_PER_CUBE as f64
}

/// How many planes each tier has. One without cycles is a ply deeper than its children.
pub fn planes(game: &CubeGame, solver: &Solver, cyclic_depth: u32) -> Vec<f64> {
    let mut depths = vec![0; game.tiers.len()];
    for tier in (0..depths.len()).rev().filter(|_| solver.depths) {
        let through = |&child: &usize| depths[child] + u32::from(!game.tiers[child].half_move);
        let by_exits = game.children[tier].iter().map(through).max().unwrap_or(0);
        depths[tier] = if game.tiers[tier].cyclic { cyclic_depth } else { by_exits };
    }
    depths.into_iter().map(|depth| planes_for(depth) as f64).collect()
}

/// Fitted to solves of rules files and of the built-in games.
fn seconds(game: &CubeGame, solver: &Solver) -> f64 {
    /// A layout of a game whose cubes are made to measure.
    const USUAL: LayoutCost = LayoutCost { steps: 24.0, seconds: 6e-6 };
    /// How often a slab is described in one solve.
    const DESCRIPTIONS: f64 = 3.0;
    /// The microseconds that a vector takes: for a step, for one in a tier with cycles, and for a view.
    const STEP: f64 = 0.05;
    const CYCLIC_STEP: f64 = 0.3;
    const VIEW: f64 = 0.1;
    let cost = game.cubes().mean_cost().unwrap_or(USUAL);
    let microseconds = |tier: &Tier| {
        let slabs = total(tier, |axes| f64::from(axes.saturating_sub(SLAB_AXES)).exp2());
        let step = if tier.cyclic { CYCLIC_STEP } else { STEP };
        let vector = (cost.steps + 2.0) * step + game.cubes().views() as f64 * VIEW;
        vectors(tier) * vector + slabs * DESCRIPTIONS * cost.seconds * 1e6
    };
    let share = [solver.depths, solver.census].map(|wanted| if wanted { 1.0 } else { 0.6 });
    let work = game.tiers[game.first..].iter().map(microseconds).sum::<f64>() * share[0] * share[1];
    work / 1e6 / rayon::current_num_threads() as f64
}
