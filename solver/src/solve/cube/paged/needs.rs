//! What a solve in pages takes, judged from the sizes of the tiers alone.

use kalmar_bitboards::internal::Tier;

use super::passes;
use super::tier::PagedTier;
use crate::solve::Solver;
use crate::solve::cube::kernel::Vector;
use crate::solve::cube::{CubeGame, estimate, kernel};
use crate::util::memory::Bytes;

/// How many pages each thread packs before the team passes them on.
pub const PAGES_A_THREAD: usize = 8;
/// The vectors of a page. One with only two planes may have twice as many.
const PAGE_VECTORS: u64 = 512;
/// A page's record in the table's index and its places on the shelves, with their checkpoints.
const BYTES_PER_PAGE: f64 = 600.0;
/// How much of its plain size a page tends to keep on a shelf.
const PACKED: f64 = 0.3;

pub struct Needs {
    /// The least memory of each member.
    pub memory: Bytes,
    /// The disk of all shelves, and of two journals while one replaces the other.
    pub scratch: Bytes,
}

pub fn needs(game: &CubeGame, solver: &Solver) -> Needs {
    let CubeGame { tiers, children, first, .. } = game;
    let views = if solver.census { game.cubes().views() as f64 } else { 0.0 };
    let planes = estimate::planes(game, solver, estimate::PLANNED_DEPTH);
    let threads = rayon::current_num_threads();
    let at_once = PAGES_A_THREAD * threads * solver.team.map_or(1, |team| team.size());
    let mut memory = 0f64;
    let mut shelved = 0f64;
    for (number, tier) in tiers.iter().enumerate().skip(*first) {
        let family = || {
            children[number].iter().chain([&number]).map(|&it| (&tiers[it], planes[it].max(views)))
        };
        let index = |tier: &Tier| estimate::cubes(tier) * PagedTier::BYTES_PER_CUBE as f64;
        let watches =
            if tier.cyclic { estimate::cubes(tier) * passes::BYTES_PER_CUBE as f64 } else { 0.0 };
        let most_planes = family().map(|(_, planes)| planes).fold(0.0, f64::max);
        let window = family().map(|(tier, _)| largest_cube(tier)).fold(0.0, f64::max) * most_planes;
        let working = window + in_transit(at_once, threads, most_planes as usize) as f64;
        // The lists of a tier with cycles, and a cluster's shelves, take their share of what is free.
        memory = memory
            .max(family().map(|(tier, _)| index(tier)).sum::<f64>() + watches + 2.0 * working);
        let settled = if tier.cyclic { 2.0 * estimate::plane(tier) } else { 0.0 };
        shelved = shelved.max(
            family().map(|(tier, planes)| estimate::plane(tier) * planes).sum::<f64>() + settled,
        );
        if estimate::vectors(tier) >= f64::from(u32::MAX) {
            memory = f64::INFINITY;
        }
    }
    let fixed = (estimate::overhead() + of_records(tiers).min(u64::MAX / 2)) as f64;
    Needs {
        memory: Bytes((memory * estimate::MARGIN + fixed) as u64),
        scratch: Bytes((3.0 * shelved * PACKED * game.cubes().share_of_positions()) as u64),
    }
}

/// The memory that the leader needs to know where the pages are.
pub fn of_records(tiers: &[Tier]) -> u64 {
    let vectors: f64 = tiers.iter().filter(|tier| !tier.half_move).map(estimate::vectors).sum();
    (vectors / PAGE_VECTORS as f64 * BYTES_PER_PAGE) as u64
}

/// The memory of the pages that are on their way, and of those by which a batch may overshoot.
pub fn in_transit(at_once: usize, threads: usize, planes: usize) -> u64 {
    let page = PAGE_VECTORS * (planes.max(4) * size_of::<Vector>()) as u64;
    (at_once + 4 * threads) as u64 * page
}

/// The bytes of one plane of a tier's largest cube.
fn largest_cube(tier: &Tier) -> f64 {
    let axes = tier.sizes.iter().map(|&(axes, _)| axes).max().unwrap_or(0);
    (kernel::vectors(axes) * size_of::<Vector>()) as f64
}
