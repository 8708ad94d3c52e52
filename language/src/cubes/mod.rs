//! Compiling ground rules to cubes.
//!
//! 1. The [`materials`](crate::ground::materials) say which numbers of pieces can arise.
//! 2. [`choice`] picks the [`regions`] of the board and the [`partition`] of the letters that make
//!    the least work, and with them a [`scheme`] of sectors and tiers.
//! 3. The engine then asks for one layout at a time. The rules are played on a [`board`] whose
//!    letters are axes, in sets of lanes, and each way that a turn can go becomes a step.
//!
//! Three checks guard against a wrong compiler: a move that the materials have no place for is an
//! error, a sample of cubes is compared with the plain rules before each solve, and `verify` uses
//! the plain rules alone.

mod after;
mod board;
mod budget;
mod choice;
mod conditions;
mod describe;
mod layouts;
mod partition;
mod patterns;
mod regional_rules;
mod regions;
mod scheme;
mod sectors;
mod shares;
mod turns;
mod wins;

use std::sync::{Arc, Mutex, PoisonError};

use board::{Board, Content};
use budget::SlabLimits;
pub use budget::{CompileBudget, NoCubes};
use kalmar_bitboards::internal::{
    Cube, Cubes, Guard, Key, Layout, LayoutCost, Place, Share, Step, Tier,
};
use kalmar_bitboards::{LimitError, Side};
use layouts::{Geometry, Masks};
use partition::{MAX_GROUPS, Sizes};
use patterns::SlabRules;
use regions::Regions;
use rustc_hash::FxHashMap;
pub use scheme::Scheme;
use scheme::SectorKey;
use sectors::Sector;

use crate::Compiled;
use crate::bits::ones;
use crate::ground::views::Views;
use crate::ground::{Ground, MOVES, State, effects};
use crate::play::Keying;

/// A rules file as the cube engine needs it.
pub struct FileCubes {
    /// The rules in the letters of the regions, as is all else here.
    ground: Arc<Ground>,
    regions: Regions,
    keying: Arc<dyn Keying>,
    scheme: Scheme,
    turns: [SlabRules; 2],
    /// What a cell with each letter holds.
    contents: Vec<Content>,
    geometry: Geometry,
    views: Views,
    /// The order of the colour-preserving subgroup, whose symmetries come first.
    colour_preserving: usize,
    /// [`Partition::swapped`](partition::Partition::swapped), or nothing.
    swapped: Vec<(usize, usize)>,
    /// In the order of their layouts' numbers, which is that of their tiers.
    sectors: Vec<Sector>,
    sector_of: FxHashMap<SectorKey, usize>,
    /// The layouts that play can lead to, in order, if they were sought. Otherwise all are used.
    found: Option<Vec<Layout>>,
    /// The ranks of the least layouts, for the sizes that have been asked for.
    ranks: Mutex<FxHashMap<Sizes, Arc<[u64]>>>,
    /// What a layout takes, on a sample.
    mean_cost: LayoutCost,
    slab_limits: SlabLimits,
}

impl Compiled {
    /// The game as cubes.
    ///
    /// # Errors
    /// Why it has none.
    pub fn cubes(&self, budget: CompileBudget) -> Result<FileCubes, NoCubes> {
        choice::compile(self, budget)
    }

    /// Whether all symmetries of some cubes are the game's.
    pub fn has_symmetries_of(&self, scheme: &Scheme) -> bool {
        scheme.symmetries().iter().all(|symmetry| self.group.contains(symmetry))
    }
}

impl FileCubes {
    /// The choices that a table must keep.
    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    fn sectors_of(&self, tier: usize) -> &[Sector] {
        let before = |tier: usize| self.sectors.partition_point(|sector| sector.tier < tier);
        &self.sectors[before(tier)..before(tier + 1)]
    }

    #[inline]
    fn sector(&self, layout: Layout) -> &Sector {
        &self.sectors[self.sectors.partition_point(|sector| sector.first <= layout) - 1]
    }

    fn split(&self, layout: Layout) -> (&Sector, Masks) {
        let sector = self.sector(layout);
        (sector, self.geometry.unrank(&sector.key.sizes, layout - sector.first))
    }

    /// The part of the layouts that were found that is in some sectors.
    fn found_in(&self, sectors: &[Sector]) -> Option<&[Layout]> {
        let found = self.found.as_ref()?;
        let before = |layout: Layout| found.partition_point(|&it| it < layout);
        Some(&found[before(sectors.first()?.first)..before(sectors.last()?.end())])
    }

    fn least_ranks(&self, sizes: &Sizes) -> Arc<[u64]> {
        let mut known = self.ranks.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(*sizes).or_insert_with(|| self.geometry.least_ranks(sizes).into()).clone()
    }

    /// The layout of a tier that a random number picks.
    fn some_layout(&self, tier: usize, random: u64) -> Option<Layout> {
        let sectors = self.sectors_of(tier);
        if let Some(found) = self.found_in(sectors) {
            return found.get(random as usize % found.len().max(1)).copied();
        }
        let sector = &sectors[(random >> 48) as usize % sectors.len()];
        let mut masks = self.geometry.unrank(&sector.key.sizes, random % sector.layouts);
        self.geometry.minimise(&mut masks, false);
        Some(sector.first + self.geometry.rank(&masks))
    }

    fn swaps_in(&self, view: usize) -> bool {
        self.views.representatives[view] >= self.colour_preserving
    }

    /// The stored position of a lane.
    fn state(&self, sector: &Sector, masks: &Masks, mut lane: u32, state: &mut State) {
        for (letters, &mask) in self.scheme.groups.0.iter().zip(masks) {
            let size = mask.count_ones();
            let bits = letters.len() as u32 / 2;
            for (axis, cell) in (0..).zip(ones(mask)) {
                let place =
                    (0..bits).map(|bit| (lane >> (axis + bit * size) & 1) << bit).sum::<u32>();
                state.letters[cell] = letters[place as usize];
            }
            lane >>= bits * size;
        }
        state.tallies = sector.key.tallies;
        state.side = sector.key.side;
    }
}

impl Cubes for FileCubes {
    fn tiers(&self) -> Vec<Tier> {
        let sizes: Vec<Sizes> = self.sectors.iter().map(|sector| sector.key.sizes).collect();
        let counts: Vec<f64> = match &self.found {
            Some(_) => self
                .sectors
                .chunks(1)
                .map(|it| self.found_in(it).map_or(0, <[_]>::len) as f64)
                .collect(),
            None => {
                self.geometry.count_least(&self.scheme.symmetries[..self.colour_preserving], &sizes)
            }
        };
        let mut counted =
            self.sectors.iter().zip(counts).map(|(sector, count)| (sector.axes, count));
        let tier = |plan: &scheme::TierPlan| Tier {
            half_move: plan.sectors[0].list != MOVES,
            cyclic: plan.cyclic,
            sizes: counted.by_ref().take(plan.sectors.len()).collect(),
        };
        self.scheme.tiers.iter().map(tier).collect()
    }

    fn children(&self, tier: usize) -> Vec<usize> {
        self.scheme.tiers[tier].children.clone()
    }

    fn mean_cost(&self) -> Option<LayoutCost> {
        Some(self.mean_cost)
    }

    fn layouts(&self, tier: usize) -> Vec<Layout> {
        let sectors = self.sectors_of(tier);
        if let Some(found) = self.found_in(sectors) {
            return found.to_vec();
        }
        let mut layouts = Vec::new();
        for sector in sectors {
            layouts
                .extend(self.least_ranks(&sector.key.sizes).iter().map(|rank| sector.first + rank));
        }
        layouts
    }

    fn has_layout(&self, tier: usize, layout: Layout) -> bool {
        let sector = self.sector(layout);
        let is_found = self.found.as_ref().is_none_or(|found| found.binary_search(&layout).is_ok());
        sector.tier == tier && layout < sector.end() && is_found
    }

    fn some_layouts(&self, tier: usize, random: &[u64], _: f64) -> Vec<Layout> {
        random.iter().filter_map(|&it| self.some_layout(tier, it)).collect()
    }

    fn axes(&self, layout: Layout) -> u32 {
        self.sector(layout).axes
    }

    fn lanes(&self, layout: Layout) -> Guard {
        self.sector(layout).ones.map_or(Guard::ALL, |ones| Guard::ALL.counting(ones, ones))
    }

    fn has_exact_counts(&self) -> bool {
        self.sectors.iter().all(|sector| sector.ones.is_some())
    }

    fn views(&self) -> usize {
        self.views.len()
    }

    fn side(&self, layout: Layout, view: usize) -> Option<Side> {
        let stored = self.sector(layout).key.side;
        Some(if self.swaps_in(view) { !stored } else { stored })
    }

    fn view_after(&self, view: usize, frame: u8, _: bool) -> usize {
        self.views.onward(view, frame.into())
    }

    fn describe(&self, _: usize, layout: Layout, cube: &mut Cube) -> Result<(), LimitError> {
        self.describe_slab(layout, cube)
    }

    fn describe_wins(&self, _: usize, layout: Layout, cube: &mut Cube) -> Result<(), LimitError> {
        self.describe_slab_wins(layout, cube)
    }

    fn roots(&self, layout: Layout, cube: &mut Cube) -> Option<Share> {
        let (sector, masks) = self.split(layout);
        let wanted = self.ground.endgame?.pieces(self.geometry.cells as u32);
        let is_root = |counts: &&effects::Counts| {
            let pieces = self.regions.pieces(counts).into_iter().sum();
            sector.key.tallies == 0 && sector.key.list == MOVES && wanted.contains(&pieces)
        };
        let roots: Vec<_> = sector.materials.iter().filter(is_root).copied().collect();
        self.share(sector, masks, cube, &roots, [0; 2])
    }

    fn all_arise(&self) -> bool {
        let Some(endgame) = self.ground.endgame else { return false };
        let wanted = endgame.pieces(self.geometry.cells as u32);
        let whole = self.sectors.iter().filter(|sector| sector.key.list == MOVES);
        whole.into_iter().all(|it| {
            it.key.tallies == 0
                && wanted.contains(it.pieces.start())
                && wanted.contains(it.pieces.end())
        })
    }

    fn symmetries(&self, layout: Layout, own: &mut Vec<Step>) -> u32 {
        let (sector, masks) = self.split(layout);
        let before = own.len();
        for symmetry in (1..self.colour_preserving)
            .filter(|&it| self.geometry.compare_image(it, &masks).is_eq())
        {
            let board = Board::new(&self.scheme.groups, masks, 0, 0, sector.axes);
            let mut step = Step { child: layout, ..Step::STAY };
            own.extend(self.map_axes(&mut step, &board, &masks, symmetry).map(|()| step));
        }
        (self.colour_preserving / (1 + own.len() - before)) as u32
    }

    fn census_unit(&self) -> u64 {
        (self.colour_preserving / self.views.keeping.len()) as u64
    }

    fn pieces(&self, layout: Layout) -> std::ops::RangeInclusive<u32> {
        self.sector(layout).pieces.clone()
    }

    fn shares(&self, layout: Layout, view: usize, cube: &mut Cube, out: &mut Vec<Share>) {
        let first = out.len();
        self.add_shares(layout, cube, out);
        if self.swaps_in(view) {
            out[first..].iter_mut().for_each(|share| share.pieces.reverse());
        }
    }

    fn locate(&self, key: Key) -> Option<Place> {
        let state = self.keying.state_of(key);
        let mut board = Board::new(&self.scheme.groups, [0; MAX_GROUPS], 0, 0, 0);
        let mut counts = effects::Counts::default();
        for (cell, &letter) in state.letters.iter().enumerate() {
            let letter = self.regions.letter(cell, letter);
            board.contents[cell] = self.contents[usize::from(letter)];
            board.masks[usize::from(board.contents[cell].group)] |= 1 << cell;
            let is_swapped =
                state.side == Side::O && self.scheme.symmetries.len() > self.colour_preserving;
            counts[usize::from(if is_swapped {
                self.ground.alphabet.partner(letter)
            } else {
                letter
            })] += 1;
        }
        let (key, masks, symmetry) = self.stored(&board.masks, state.side, MOVES, state.tallies);
        let sector = &self.sectors[*self.sector_of.get(&key)?];
        sector.materials.binary_search(&counts).ok()?;
        let mut step = Step::STAY;
        self.map_axes(&mut step, &board, &masks, symmetry).ok()?;
        let layout = sector.first + self.geometry.rank(&masks);
        let view = self.views.onward(0, step.frame.into());
        self.has_layout(sector.tier, layout).then_some(Place {
            tier: sector.tier,
            layout,
            lane: step.flips,
            view,
        })
    }

    fn keys(&self, layout: Layout, entries: &[(u32, usize)], out: &mut Vec<Option<Key>>) {
        let (sector, masks) = self.split(layout);
        let plain = &self.regions.plain;
        let mut state = plain.start.clone();
        let mut image = state.clone();
        out.extend(entries.iter().map(|&(lane, view)| {
            self.state(sector, &masks, lane, &mut state);
            let mut counts = effects::Counts::default();
            for letter in &mut state.letters {
                counts[usize::from(*letter)] += 1;
                *letter = self.regions.plain_letter(*letter);
            }
            sector.materials.binary_search(&counts).ok()?;
            self.scheme.symmetries[self.views.representatives[view]].map(&state, plain, &mut image);
            self.keying.key_of(&image)
        }));
    }
}
