//! The sectors of a scheme, ready for use.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use kalmar_bitboards::internal::{Lanes, Layout, LayoutCost, Leaf, Logic, MAX_AXES};
use smallvec::SmallVec;

use super::FileCubes;
use super::board::{Board, Content};
use super::budget::SlabLimits;
use super::layouts::Geometry;
use super::patterns::RuleLowering;
use super::regions::Regions;
use super::scheme::{self, Scheme, SectorKey};
use super::shares::Shares;
use crate::Compiled;
use crate::bits::ones;
use crate::ground::effects::Counts;
use crate::ground::letters::Letter;
use crate::ground::views::Views;

pub struct Sector {
    pub key: SectorKey,
    pub tier: usize,
    /// The number of its first layout, and how many it has before symmetry.
    pub first: Layout,
    pub layouts: u64,
    pub axes: u32,
    /// Sorted.
    pub materials: Vec<Counts>,
    /// How many materials its lanes have, positions or not.
    all_materials: usize,
    /// Where its positions are just the lanes with some number of ones: that number.
    pub ones: Option<u32>,
    pub pieces: RangeInclusive<u32>,
    /// The lanes of a whole cube that are positions. All its layouts share them.
    positions: OnceLock<Positions>,
    pub shares: OnceLock<Shares>,
}

/// The lanes of a slab that are positions, and the others.
struct Positions {
    lanes: [Lanes; 2],
    leaves: Vec<Leaf>,
}

impl Sector {
    pub fn end(&self) -> Layout {
        self.first + self.layouts
    }
}

impl FileCubes {
    /// The cubes of a scheme. `None` if it is not one for these rules, a cube has too many axes, or
    /// the layouts are too many to number.
    pub fn new(compiled: &Compiled, scheme: Scheme) -> Option<FileCubes> {
        let regions = Regions::new(&compiled.ground, scheme.goals, &compiled.group)?;
        let ground = &regions.rules()?;
        if !scheme.is_of(ground, &regions, &compiled.group) {
            return None;
        }
        let groups = &scheme.groups;
        let geometry = Geometry::new(&regions, groups, &scheme.symmetries);
        let mut sectors: Vec<Sector> = Vec::new();
        for (tier, plan) in scheme
            .tiers
            .iter()
            .enumerate()
            .flat_map(|(tier, it)| it.sectors.iter().map(move |it| (tier, it)))
        {
            let key = scheme.key(plan);
            let mut materials: Vec<Counts> =
                plan.materials.iter().map(|it| scheme::counts(it)).collect();
            materials.sort_unstable();
            let pieces = materials.iter().map(|it| regions.pieces(it).into_iter().sum::<u32>());
            let sector = Sector {
                key,
                tier,
                first: sectors.last().map_or(0, Sector::end),
                layouts: geometry.count(&key.sizes)?,
                axes: Some(groups.axes(&key.sizes)).filter(|&axes| axes <= MAX_AXES)?,
                all_materials: groups
                    .0
                    .iter()
                    .zip(key.sizes)
                    .map(|(it, size)| ways_to_share(size.into(), it.len()))
                    .product(),
                ones: match (&materials[..], groups.only_axis_letter()) {
                    ([counts], Some(letter)) => Some(counts[usize::from(letter)] as u32),
                    _ => None,
                },
                pieces: pieces.clone().min()?..=pieces.max()?,
                materials,
                positions: OnceLock::new(),
                shares: OnceLock::new(),
            };
            sector.first.checked_add(sector.layouts)?;
            sectors.push(sector);
        }
        let lowering = RuleLowering { ground, groups };
        Some(FileCubes {
            ground: Arc::clone(ground),
            regions,
            keying: compiled.keying.clone(),
            turns: ground.turns.each_ref().map(|turn| lowering.turn(turn)),
            contents: (0..ground.alphabet.len() as Letter)
                .map(|it| Content::of(it, groups))
                .collect(),
            geometry,
            views: Views::new(&scheme.symmetries, ground),
            colour_preserving: scheme.symmetries.partition_point(|it| !it.swaps),
            swapped: groups.swapped(&ground.alphabet).unwrap_or_default(),
            sector_of: sectors.iter().map(|sector| sector.key).zip(0..).collect(),
            sectors: Some(sectors).filter(|sectors| !sectors.is_empty())?,
            found: None,
            ranks: Default::default(),
            mean_cost: LayoutCost::default(),
            slab_limits: SlabLimits::LARGEST,
            scheme,
        })
    }

    /// The lanes of a slab of so many `axes` that are positions, and the others unless their number
    /// of ones tells them. `logic` has made no set yet.
    pub(super) fn positions(
        &self,
        sector: &Sector,
        board: &Board,
        axes: u32,
        logic: &mut Logic,
    ) -> [Lanes; 2] {
        let find = |logic: &mut Logic| {
            let positions = self.lanes_with(sector, board, logic, &sector.materials);
            [positions, if sector.ones.is_some() { Lanes::NONE } else { logic.not(positions) }]
        };
        if axes < sector.axes {
            return find(logic);
        }
        let known = sector
            .positions
            .get_or_init(|| Positions { lanes: find(logic), leaves: logic.leaves.clone() });
        logic.leaves.clone_from(&known.leaves);
        known.lanes
    }

    /// The lanes of a board that have one of some of its sector's materials.
    pub(super) fn lanes_with(
        &self,
        sector: &Sector,
        board: &Board,
        logic: &mut Logic,
        materials: &[Counts],
    ) -> Lanes {
        if materials.is_empty() || materials.len() == sector.all_materials {
            return Lanes::always(!materials.is_empty());
        }
        // A material is one number, with a digit for each letter but the first of its group.
        let mut digits: SmallVec<[(Letter, i64); 8]> = SmallVec::new();
        let mut terms: SmallVec<[(i64, Lanes); 32]> = SmallVec::new();
        let mut weight = 1;
        for (group, letters) in self.scheme.groups.0.iter().enumerate() {
            for (at, &letter) in letters.iter().enumerate().skip(1) {
                let place = 1 << (4 * group + at);
                let cells = ones(board.masks[group]);
                terms.extend(
                    cells.map(|cell| (weight, board.contents[cell].fits(place, Lanes::ALL, logic))),
                );
                digits.push((letter, weight));
                weight *= i64::from(sector.key.sizes[group]) + 1;
            }
        }
        let number = |counts: &Counts| {
            digits
                .iter()
                .map(|&(letter, weight)| weight * i64::from(counts[usize::from(letter)]))
                .sum()
        };
        let mut numbers: SmallVec<[i64; 16]> = materials.iter().map(number).collect();
        numbers.sort_unstable();
        logic.weighted(&terms, &|sum| numbers.binary_search(&sum).is_ok())
    }
}

/// The ways to share so many cells among so many letters, by numbers alone.
fn ways_to_share(cells: usize, letters: usize) -> usize {
    (1..letters).fold(1, |ways, letter| ways * (cells + letter) / letter)
}
