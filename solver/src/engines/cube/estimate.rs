//! What a solve will take, judged from the sizes of the tiers alone.

use kalmar_bitboards::internal::Tier;

use super::cycles::Changes;
use super::index::TierIndex;
use super::kernel::{VECTOR_AXES, Vector};
use super::planes::planes_for;
use crate::{Bytes, Engine, Plan, Solver};

/// The depth that a tier with cycles is given room for at first. The tests widen it early.
pub const LIKELY_DEPTH: u32 = if cfg!(test) { 1 } else { 63 };
/// The depth that a plan allows for.
const PLANNED_DEPTH: u32 = 127;
/// How much of its plain size a table tends to keep.
const COMPRESSED: f64 = 0.35;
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

fn cubes(tier: &Tier) -> f64 {
    total(tier, |_| 1.0)
}

fn total(tier: &Tier, per_cube: impl Fn(u32) -> f64) -> f64 {
    tier.sizes.iter().map(|&(axes, layouts)| layouts * per_cube(axes)).sum()
}

pub fn plan(tiers: &[Tier], solver: &Solver) -> Plan {
    let stored = || with_planes(tiers, solver, LIKELY_DEPTH).filter(|(tier, _)| !tier.half_move);
    let bits: f64 = stored().map(|(tier, planes)| lanes(tier) * planes).sum();
    let memory = memory(tiers, solver, PLANNED_DEPTH);
    Plan {
        engine: Engine::Cube,
        entries: stored().map(|(tier, _)| lanes(tier)).sum(),
        memory,
        disk: Bytes((bits / 8.0 * COMPRESSED + 4096.0) as u64),
        scratch: Bytes(0),
        seconds: seconds(tiers, solver),
        certain: true,
        fits: Some(memory <= solver.memory),
    }
}

/// The peak if no tier with cycles is deeper than `cyclic_depth`.
pub fn memory(tiers: &[Tier], solver: &Solver, cyclic_depth: u32) -> Bytes {
    let mut peak = 0f64;
    // Of the tier after this one: the size of one plane, and all its memory.
    let mut next_plane = 0.0;
    let mut next_memory = 0.0;
    for (tier, planes) in with_planes(tiers, solver, cyclic_depth) {
        let plane = vectors(tier) * size_of::<Vector>() as f64;
        let index = cubes(tier) * TierIndex::BYTES_PER_CUBE as f64;
        let memory = index + planes * plane;
        let lists = vectors(tier) * Changes::BYTES_PER_VECTOR as f64;
        let working_planes = if solver.depths { 4.0 } else { 2.0 };
        let working = if tier.cyclic { lists + working_planes * plane } else { 0.0 };
        peak = peak.max(memory + f64::max(next_memory, working));
        if solver.census {
            // Each cube has a lock as well.
            peak = peak.max(3.0 * index + 2.0 * (plane + next_plane));
        }
        next_plane = plane;
        next_memory = memory;
    }
    // A game may count its layouts a little short.
    Bytes((peak * 1.03 + overhead() as f64) as u64)
}

/// The tiers from the last to the first, each with its number of planes.
fn with_planes<'a>(
    tiers: &'a [Tier],
    solver: &Solver,
    cyclic_depth: u32,
) -> impl Iterator<Item = (&'a Tier, f64)> {
    let has_depths = solver.depths;
    tiers.iter().rev().scan(0, move |plies_after, tier| {
        let depth = if tier.cyclic { cyclic_depth } else { *plies_after };
        *plies_after += u32::from(!tier.half_move);
        Some((tier, planes_for(if has_depths { depth } else { 0 }) as f64))
    })
}

/// Fitted to the solves of `docs/performance.md`.
fn seconds(tiers: &[Tier], solver: &Solver) -> f64 {
    let microseconds = |tier: &Tier| match tier.cyclic {
        true => 20.0 * cubes(tier) + 15.0 * vectors(tier),
        false => 2.0 * vectors(tier),
    };
    let share = [solver.depths, solver.census].map(|wanted| if wanted { 1.0 } else { 0.6 });
    let work = tiers.iter().map(microseconds).sum::<f64>() * share[0] * share[1];
    work / 1e6 / rayon::current_num_threads() as f64
}
