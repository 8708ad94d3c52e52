//! Numbering the layouts.
//!
//! A layout's number is the first number of its sector plus its rank there. For the rank, each group
//! but the first chooses its cells among those that earlier ones have left in its region, and the
//! choices are digits in the combinatorial number system:
//!
//! ```text
//! rank = (choice of group 1 × ways of group 2 + choice of group 2) × ways of group 3 + ...
//! choice = C(first cell, 1) + C(second cell, 2) + ...
//! ```

use std::cmp::Ordering;
use std::sync::LazyLock;

use kalmar_bitboards::geometry::{Cells, Symmetries};
use rustc_hash::FxHashMap;

use super::partition::{MAX_GROUPS, Partition, Sizes};
use super::regions::{REGIONS, Regions};
use crate::bits::ones;
use crate::ground::symmetry::Symmetry;

/// The cells of each group.
pub type Masks = [u64; MAX_GROUPS];

/// `C(n, k)` is at `[k][n]`.
static CHOOSE: LazyLock<[[u64; 65]; 65]> = LazyLock::new(|| {
    let mut choose = [[0; 65]; 65];
    choose[0] = [1; 65];
    for k in 1..65 {
        for n in 1..65 {
            choose[k][n] = choose[k][n - 1] + choose[k - 1][n - 1];
        }
    }
    choose
});

/// The layouts of a board, under its symmetries.
pub struct Geometry {
    pub cells: usize,
    groups: usize,
    /// The cells of each region, and the region of each group.
    regions: [u64; REGIONS],
    region_of: [usize; MAX_GROUPS],
    /// The symmetries that keep the sides, and those that swap them, which are numbered next.
    cosets: [Symmetries; 2],
}

impl Geometry {
    pub fn new(regions: &Regions, groups: &Partition, symmetries: &[Symmetry]) -> Geometry {
        let (keeping, swapping) = symmetries.split_at(symmetries.partition_point(|it| !it.swaps));
        let map = |it: &Symmetry| it.cells.iter().map(|&cell| usize::from(cell)).collect();
        let cosets =
            [keeping, swapping].map(|it| Symmetries::in_order(it.iter().map(map).collect()));
        let region_of =
            |group| groups.0.get(group).map_or(0, |it: &Vec<_>| regions.of_letter(it[0]));
        Geometry {
            cells: regions.plain.board.len(),
            groups: groups.len(),
            regions: regions.cells,
            region_of: std::array::from_fn(region_of),
            cosets,
        }
    }

    fn board(&self) -> u64 {
        u64::MAX >> (64 - self.cells)
    }

    /// The cells that a group may have.
    fn region(&self, group: usize) -> u64 {
        self.regions[self.region_of[group]]
    }

    /// For each cell, the one whose image it is.
    #[inline]
    pub fn origins(&self, symmetry: usize) -> &[usize] {
        match symmetry.checked_sub(self.cosets[0].all().len()) {
            Some(swapping) => self.cosets[1].origins(swapping),
            None => self.cosets[0].origins(symmetry),
        }
    }

    /// Turns a layout into its least image: by the cells of group 1, then by those of group 2, and
    /// so on. Gives the first symmetry that leads there, among those that do or do not swap sides.
    #[inline]
    pub fn minimise(&self, masks: &mut Masks, swaps: bool) -> usize {
        let coset = &self.cosets[usize::from(swaps)];
        let (first, tied) = coset.least_with_ties(masks[1]);
        let mut least = tied.trailing_zeros() as usize;
        masks[0] = self.board() ^ first;
        masks[1] = first;
        if self.groups > 2 {
            for symmetry in ones(tied).skip(1) {
                if self.later(coset, symmetry, masks).lt(self.later(coset, least, masks)) {
                    least = symmetry;
                }
            }
            for group in 2..self.groups {
                masks[group] = image(coset, least, masks[group]);
                masks[0] ^= masks[group];
            }
        }
        least + usize::from(swaps) * self.cosets[0].all().len()
    }

    /// The images of the groups from 2 on.
    fn later(&self, coset: &Symmetries, by: usize, masks: &Masks) -> impl Iterator<Item = u64> {
        masks[..self.groups].iter().skip(2).map(move |&mask| image(coset, by, mask))
    }

    /// How a layout's image compares with it, under a symmetry that keeps the sides.
    #[inline]
    pub fn compare_image(&self, symmetry: usize, masks: &Masks) -> Ordering {
        let groups = masks[1..self.groups].iter();
        groups.clone().map(|&mask| image(&self.cosets[0], symmetry, mask)).cmp(groups.copied())
    }

    fn is_least(&self, masks: &Masks) -> bool {
        self.cosets[0].all().skip(1).all(|symmetry| self.compare_image(symmetry, masks).is_ge())
    }

    /// How many layouts have these sizes, before symmetry. `None` if that overflows.
    pub fn count(&self, sizes: &Sizes) -> Option<u64> {
        self.ways(sizes).try_fold(1, u64::checked_mul)
    }

    /// How many choices each group from 1 on has.
    fn ways(&self, sizes: &Sizes) -> impl Iterator<Item = u64> {
        let mut free = self.regions.map(u64::count_ones);
        (1..self.groups).map(move |group| {
            let free = &mut free[self.region_of[group]];
            let ways = CHOOSE[usize::from(sizes[group])][*free as usize];
            *free -= u32::from(sizes[group]);
            ways
        })
    }

    #[inline]
    pub fn rank(&self, masks: &Masks) -> u64 {
        let choose = &*CHOOSE;
        let mut taken = 0;
        let mut rank = 0;
        for (&mask, &region) in masks[..self.groups].iter().zip(&self.region_of).skip(1) {
            let free = self.regions[region] & !taken;
            let place = |cell: usize| {
                if free == self.board() {
                    cell
                } else {
                    (free & ((1 << cell) - 1)).count_ones() as usize
                }
            };
            let choice: u64 =
                ones(mask).zip(&choose[1..]).map(|(cell, row)| row[place(cell)]).sum();
            if rank > 0 {
                rank *= choose[mask.count_ones() as usize][free.count_ones() as usize];
            }
            rank += choice;
            taken |= mask;
        }
        rank
    }

    pub fn unrank(&self, sizes: &Sizes, mut rank: u64) -> Masks {
        let choose = &*CHOOSE;
        let mut choices = [0; MAX_GROUPS];
        choices[1..].iter_mut().zip(self.ways(sizes)).for_each(|(choice, ways)| *choice = ways);
        for choice in choices[1..self.groups].iter_mut().rev() {
            (rank, *choice) = (rank / *choice, rank % *choice);
        }
        let mut masks = [0; MAX_GROUPS];
        let mut free = self.board();
        for group in 1..self.groups {
            let mut left = usize::from(sizes[group]);
            let mut unseen = free & self.region(group);
            for place in (0..unseen.count_ones() as usize).rev() {
                let cell = 1 << unseen.ilog2();
                unseen ^= cell;
                if left > 0 && choose[left][place] <= choices[group] {
                    choices[group] -= choose[left][place];
                    masks[group] |= cell;
                    left -= 1;
                }
            }
            free ^= masks[group];
        }
        masks[0] = free;
        masks
    }

    /// The ranks, rising, of the layouts that are least under the symmetries that keep the sides.
    pub fn least_ranks(&self, sizes: &Sizes) -> Vec<u64> {
        let mut ranks = Vec::new();
        let mut rank = 0;
        let mut masks = [0; MAX_GROUPS];
        self.each_layout(sizes, &mut masks, 1, self.board(), &mut |masks| {
            ranks.extend(self.is_least(masks).then_some(rank));
            rank += 1;
        });
        ranks
    }

    /// For each of some sizes, how many layouts are least under a group. By Burnside's lemma that is
    /// the mean number that a symmetry keeps, which it does if each of its cycles has one group.
    pub fn count_least(&self, symmetries: &[Symmetry], wanted: &[Sizes]) -> Vec<f64> {
        // Only sizes on the way to a wanted one are followed.
        let most: Sizes =
            std::array::from_fn(|group| wanted.iter().map(|it| it[group]).max().unwrap_or(0));
        let fewest_first = wanted.iter().map(|it| it[0]).min().unwrap_or(0);
        let mut totals = vec![0.0; wanted.len()];
        for symmetry in symmetries {
            let most_others = symmetry.cells.len() as u8 - fewest_first;
            let mut ways = FxHashMap::from_iter([(Sizes::default(), 1.0)]);
            for (cell, len) in cycles(symmetry) {
                let fits = |group: usize, sizes: &Sizes| {
                    self.region(group) >> cell & 1 == 1 && sizes[group] + len <= most[group]
                };
                let mut longer: FxHashMap<Sizes, f64> = FxHashMap::default();
                for (sizes, count) in ways {
                    for group in (0..self.groups).filter(|&group| fits(group, &sizes)) {
                        let mut sizes = sizes;
                        sizes[group] += len;
                        if sizes[1..].iter().sum::<u8>() <= most_others {
                            *longer.entry(sizes).or_default() += count;
                        }
                    }
                }
                ways = longer;
            }
            for (total, sizes) in totals.iter_mut().zip(wanted) {
                *total += ways.get(sizes).unwrap_or(&0.0);
            }
        }
        totals.into_iter().map(|total| (total / symmetries.len() as f64).round()).collect()
    }

    /// Calls `each` with every way for the groups from `group` on to share the `free` cells.
    fn each_layout(
        &self,
        sizes: &Sizes,
        masks: &mut Masks,
        group: usize,
        free: u64,
        each: &mut impl FnMut(&Masks),
    ) {
        if group >= self.groups {
            return each(masks);
        }
        let cells: Vec<usize> = ones(free & self.region(group)).collect();
        let mut choice: u64 = !u64::MAX.unbounded_shl(sizes[group].into());
        for _ in 0..CHOOSE[usize::from(sizes[group])][cells.len()] {
            masks[group] = if cells.len() == self.cells {
                choice
            } else {
                ones(choice).fold(0, |all, at| all | 1 << cells[at])
            };
            self.each_layout(sizes, masks, group + 1, free ^ masks[group], each);
            // Carry the lowest run of ones up by one place, and send the rest of it to the bottom.
            let carried = choice.wrapping_add(choice & choice.wrapping_neg());
            choice = carried | (choice ^ carried).unbounded_shr(2 + choice.trailing_zeros());
        }
    }
}

#[inline]
fn image(symmetries: &Symmetries, symmetry: usize, mask: u64) -> u64 {
    symmetries.image(symmetry, Cells::from_words([mask])).words()[0]
}

/// The first cell and the length of each of a symmetry's cycles.
fn cycles(symmetry: &Symmetry) -> Vec<(u16, u8)> {
    let cycle = |first: u16| {
        let next = move |&cell: &u16| {
            Some(symmetry.cells[usize::from(cell)]).filter(|&next| next != first)
        };
        std::iter::successors(Some(first), next)
    };
    let firsts =
        (0..symmetry.cells.len() as u16).filter(|&first| cycle(first).all(|cell| cell >= first));
    firsts.map(|first| (first, cycle(first).count() as u8)).collect()
}
