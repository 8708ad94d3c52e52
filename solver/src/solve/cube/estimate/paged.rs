//! The memory and the disk of a solve in pages.

use kalmar_bitboards::internal::Tier;

use super::{MARGIN, PLANNED_DEPTH, TierSize, overhead};
use crate::kernel::Vector;
use crate::solve::Solver;
use crate::solve::cube::CubeGame;
use crate::solve::cube::compressed::Effort;
use crate::solve::cube::cycles::Changes;
use crate::solve::cube::index::TierIndex;
use crate::solve::cube::paged::{BYTES_PER_CYCLIC_CUBE, PAGES_A_THREAD, stores_ops};
use crate::solve::cube::program::Op;
use crate::util::memory::Bytes;

/// The vectors of a page. A page with only two planes may have twice as many.
const PAGE_VECTORS: u64 = 512;
/// A page's record in the table's index and its entries in the page store, with their checkpoints.
const BYTES_PER_PAGE: f64 = 600.0;
/// How much of its plain size a page tends to keep in the page store: of the lanes that are positions
/// if zstd packs it, and else of all.
const SMALL_COMPRESSION: f64 = 0.3;
const FAST_COMPRESSION: f64 = 0.6;

pub struct PagedCost {
    /// The least memory of each rank.
    pub memory: Bytes,
    /// The disk of all page stores, and of two journals while one replaces the other.
    pub scratch: Bytes,
}

impl CubeGame {
    pub(in crate::solve::cube) fn paged_cost(&self, solver: &Solver) -> PagedCost {
        let CubeGame { tiers, children, first, .. } = self;
        let views = if solver.census { self.cubes().views() as f64 } else { 0.0 };
        let planes = self.planes(solver, PLANNED_DEPTH);
        let ranks = solver.communicator.map_or(1, |communicator| communicator.size());
        let is_cluster = solver.communicator.is_some();
        let chunk_pages = PAGES_A_THREAD * rayon::current_num_threads() * ranks;
        let mut memory = 0f64;
        let mut stored = 0f64;
        let mut ops = 0f64;
        for (number, tier) in tiers.iter().enumerate().skip(*first) {
            // The tier and its children, each with its number of planes.
            let in_hand = children[number].iter().chain([&number]);
            let in_hand = || in_hand.clone().map(|&it| (&tiers[it], planes[it].max(views)));
            let cubes: f64 = in_hand().map(|(tier, _)| tier.cubes()).sum();
            let max_planes = in_hand().map(|(_, planes)| planes).fold(0.0, f64::max);
            let largest = in_hand().map(|(tier, _)| tier.largest_cube()).max().unwrap_or(0);
            let window = (largest * size_of::<Vector>()) as f64 * max_planes;
            let working = window + bytes_in_transit(chunk_pages, max_planes as usize) as f64;
            let indexes = cubes * TierIndex::BYTES_PER_CUBE as f64;
            let per_cube = BYTES_PER_CYCLIC_CUBE + Changes::bytes_per_cube(tier.largest_cube());
            let passes = if tier.cyclic { tier.cubes() * per_cube as f64 } else { 0.0 };
            // The lists of a tier with cycles, and a cluster's store, take their share of what is
            // free.
            memory = memory.max(indexes + passes + 2.0 * working);
            let values: f64 = in_hand().map(|(tier, planes)| tier.plane_bytes() * planes).sum();
            let settled = if tier.cyclic { 2.0 * tier.plane_bytes() } else { 0.0 };
            let compression = match Effort::of(tier, is_cluster) {
                Effort::Small => SMALL_COMPRESSION * self.cubes().share_of_positions(),
                Effort::Fast => FAST_COMPRESSION,
            };
            stored = stored.max((values + settled) * compression);
            if tier.cyclic && stores_ops(tier.vectors(), tier.cubes(), is_cluster) {
                ops = ops.max(tier.cubes() * self.layout_cost().steps * size_of::<Op>() as f64);
            }
            if tier.vectors() >= f64::from(u32::MAX) {
                memory = f64::INFINITY;
            }
        }
        let fixed = (overhead() + record_bytes(tiers).min(u64::MAX / 2)) as f64;
        PagedCost {
            memory: Bytes((memory * MARGIN + fixed) as u64),
            scratch: Bytes((3.0 * stored + ops) as u64),
        }
    }
}

/// The memory that the leader needs to know where the pages are.
pub fn record_bytes(tiers: &[Tier]) -> u64 {
    let vectors: f64 = tiers.iter().filter(|tier| !tier.half_move).map(Tier::vectors).sum();
    (vectors / PAGE_VECTORS as f64 * BYTES_PER_PAGE) as u64
}

/// The memory of one chunk of pages, and of the pages by which a batch may overshoot.
pub fn bytes_in_transit(chunk_pages: usize, planes: usize) -> u64 {
    let page = PAGE_VECTORS * (planes.max(4) * size_of::<Vector>()) as u64;
    (chunk_pages + 4 * rayon::current_num_threads()) as u64 * page
}
