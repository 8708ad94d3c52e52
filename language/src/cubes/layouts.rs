//! Numbering the layouts.
//!
//! A layout's number is the first number of its sector plus its rank there. For the rank, each group
//! but the first chooses its cells among those that earlier ones have left, and the choices are
//! digits in the combinatorial number system:
//!
//! ```text
//! rank = (choice of group 1 × ways of group 2 + choice of group 2) × ways of group 3 + ...
//! choice = C(first cell, 1) + C(second cell, 2) + ...
//! ```

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::partition::{MAX_GROUPS, Sizes};
use crate::bits::ones;
use crate::ground::symmetry::Symmetry;
use crate::limits;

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
    pub groups: usize,
    /// For each byte of a mask and each of its values, the images under every symmetry.
    images: Vec<u64>,
    symmetries: usize,
    /// For each symmetry, the cell whose image each cell is.
    pub origins: Vec<[u8; 64]>,
}

impl Geometry {
    pub fn new(cells: usize, groups: usize, symmetries: &[Symmetry]) -> Geometry {
        let mut images = Vec::new();
        for (byte, value) in
            (0..cells.div_ceil(8)).flat_map(|byte| (0..256).map(move |it| (byte, it)))
        {
            let image = |it: &Symmetry| {
                ones(value << (8 * byte))
                    .filter_map(|cell| it.cells.get(cell))
                    .fold(0, |all, to| all | 1 << to)
            };
            images.extend(symmetries.iter().map(image));
        }
        let origins = |symmetry: &Symmetry| {
            let mut origins = [0; 64];
            (0..)
                .zip(&symmetry.cells)
                .for_each(|(cell, &image)| origins[usize::from(image)] = cell);
            origins
        };
        Geometry {
            cells,
            groups,
            images,
            symmetries: symmetries.len(),
            origins: symmetries.iter().map(origins).collect(),
        }
    }

    pub fn board(&self) -> u64 {
        u64::MAX >> (64 - self.cells)
    }

    #[inline]
    pub fn image(&self, symmetry: usize, mask: u64) -> u64 {
        let image = |byte: usize| {
            self.images
                [(256 * byte + (mask >> (8 * byte) & 255) as usize) * self.symmetries + symmetry]
        };
        (0..self.cells.div_ceil(8)).fold(0, |all, byte| all | image(byte))
    }

    /// Of some symmetries, the first that gives the least image: by the cells of group 1, then by
    /// those of group 2, and so on.
    #[inline]
    pub fn least(&self, masks: &Masks, symmetries: std::ops::Range<usize>) -> usize {
        // The images under all symmetries lie side by side, so they are found in vectors.
        let mut images = [0; limits::SYMMETRIES];
        let images = &mut images[..symmetries.len()];
        for (byte, value) in
            masks[1].to_le_bytes().into_iter().enumerate().take(self.cells.div_ceil(8))
        {
            let row = &self.images[(256 * byte + usize::from(value)) * self.symmetries..]
                [symmetries.clone()];
            images.iter_mut().zip(row).for_each(|(image, part)| *image |= part);
        }
        let mut least = (images[0], symmetries.start);
        for (&image, symmetry) in images.iter().zip(symmetries).skip(1) {
            let is_less = image < least.0
                || self.groups > 2
                    && image == least.0
                    && self.is_less_later(masks, symmetry, least.1);
            least = std::hint::select_unpredictable(is_less, (image, symmetry), least);
        }
        least.1
    }

    fn is_less_later(&self, masks: &Masks, a: usize, b: usize) -> bool {
        let images =
            |symmetry| masks[..self.groups].iter().skip(2).map(move |&it| self.image(symmetry, it));
        images(a).lt(images(b))
    }

    /// Whether none of so many symmetries gives a lesser image.
    fn is_least(&self, masks: &Masks, symmetries: usize) -> bool {
        (1..symmetries).all(|symmetry| match self.image(symmetry, masks[1]).cmp(&masks[1]) {
            std::cmp::Ordering::Equal => !self.is_less_later(masks, symmetry, 0),
            order => order.is_gt(),
        })
    }

    #[inline]
    pub fn images(&self, symmetry: usize, masks: &Masks) -> Masks {
        let mut images = [0; MAX_GROUPS];
        images[0] = self.board();
        for group in 1..self.groups {
            images[group] = self.image(symmetry, masks[group]);
            images[0] ^= images[group];
        }
        images
    }

    /// How many layouts have these sizes, before symmetry. `None` if that overflows.
    pub fn count(&self, sizes: &Sizes) -> Option<u64> {
        self.ways(sizes).try_fold(1, u64::checked_mul)
    }

    /// How many choices each group from 1 on has.
    fn ways(&self, sizes: &Sizes) -> impl Iterator<Item = u64> {
        sizes[1..self.groups].iter().scan(self.cells, |free, &size| {
            let ways = CHOOSE[usize::from(size)][*free];
            *free -= usize::from(size);
            Some(ways)
        })
    }

    #[inline]
    pub fn rank(&self, masks: &Masks) -> u64 {
        let choose = &*CHOOSE;
        let mut free = self.board();
        let mut rank = 0;
        for &mask in &masks[1..self.groups] {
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
            free ^= mask;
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
            let mut unseen = free;
            for place in (0..free.count_ones() as usize).rev() {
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

    /// The ranks, rising, of the layouts that are least under so many symmetries.
    pub fn least_ranks(&self, sizes: &Sizes, symmetries: usize) -> Vec<u64> {
        let mut ranks = Vec::new();
        let mut rank = 0;
        let mut masks = [0; MAX_GROUPS];
        self.each_layout(sizes, &mut masks, 1, self.board(), &mut |masks| {
            ranks.extend(self.is_least(masks, symmetries).then_some(rank));
            rank += 1;
        });
        ranks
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
        let cells: Vec<usize> = ones(free).collect();
        let mut choice: u64 = !u64::MAX.unbounded_shl(sizes[group].into());
        for _ in 0..CHOOSE[usize::from(sizes[group])][cells.len()] {
            masks[group] = if free == self.board() {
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

/// For each of some sizes, how many layouts are least under a group. By Burnside's lemma that is
/// the mean number that a symmetry keeps, which it does if each of its cycles has one group.
pub fn count_least(symmetries: &[Symmetry], groups: usize, wanted: &[Sizes]) -> Vec<f64> {
    // Only sizes on the way to a wanted one are followed.
    let most: Sizes =
        std::array::from_fn(|group| wanted.iter().map(|it| it[group]).max().unwrap_or(0));
    let fewest_first = wanted.iter().map(|it| it[0]).min().unwrap_or(0);
    let mut totals = vec![0.0; wanted.len()];
    for symmetry in symmetries {
        let most_others = symmetry.cells.len() as u8 - fewest_first;
        let mut ways = FxHashMap::from_iter([(Sizes::default(), 1.0)]);
        for len in cycles(symmetry) {
            let mut longer: FxHashMap<Sizes, f64> = FxHashMap::default();
            for (sizes, count) in ways {
                for group in (0..groups).filter(|&group| sizes[group] + len <= most[group]) {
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

/// The lengths of a symmetry's cycles.
fn cycles(symmetry: &Symmetry) -> Vec<u8> {
    let cycle = |first: u16| {
        let next = move |&cell: &u16| {
            Some(symmetry.cells[usize::from(cell)]).filter(|&next| next != first)
        };
        std::iter::successors(Some(first), next)
    };
    let firsts =
        (0..symmetry.cells.len() as u16).filter(|&first| cycle(first).all(|cell| cell >= first));
    firsts.map(|first| cycle(first).count() as u8).collect()
}
