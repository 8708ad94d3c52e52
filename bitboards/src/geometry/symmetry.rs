//! Turning and mirroring sets of cells.

use std::hint::select_unpredictable;

use super::Cells;

/// A group of permutations of a board's cells, numbered from 0, the identity first.
#[derive(Clone, Debug)]
pub struct Symmetries {
    maps: Vec<Vec<usize>>,
    inverses: Vec<Vec<usize>>,
    /// On boards of up to 64 cells: for each byte of a set and each of its values, the images under
    /// all symmetries side by side. Padding at the end lets [`AT_ONCE`] be read from any of them.
    by_byte: Vec<u64>,
    /// How many bytes of a set that is for, or 0 on a larger board.
    bytes: usize,
}

/// How many images are found together, in vector registers.
const AT_ONCE: usize = 8;
/// The most symmetries that `least_with_ties` takes.
const MAX_TIES: usize = u32::BITS as usize;

impl Symmetries {
    /// The group of these permutations, each of which lists the image of every cell.
    pub fn new(maps: impl IntoIterator<Item = Vec<usize>>) -> Symmetries {
        let mut maps: Vec<Vec<usize>> = maps.into_iter().collect();
        maps.sort_unstable();
        maps.dedup();
        Symmetries::in_order(maps)
    }

    fn in_order(maps: Vec<Vec<usize>>) -> Symmetries {
        let cells = maps.first().map_or(0, Vec::len);
        let bytes = if cells <= 64 { cells.div_ceil(8) } else { 0 };
        let mut by_byte = vec![0; 256 * bytes * maps.len() + AT_ONCE];
        for row in (0..256 * bytes).filter(|row| row % 256 != 0) {
            // A value's image is that of its lowest cell, with that of the others.
            let lowest = row.trailing_zeros() as usize;
            let others = row & (row - 1);
            for (symmetry, map) in maps.iter().enumerate() {
                let image = map.get(row / 256 * 8 + lowest).map_or(0, |to| 1 << to);
                by_byte[row * maps.len() + symmetry] =
                    image | by_byte[others * maps.len() + symmetry];
            }
        }
        let inverse = |map: &Vec<usize>| {
            let mut origins: Vec<usize> = (0..map.len()).collect();
            origins.sort_unstable_by_key(|&cell| map[cell]);
            origins
        };
        Symmetries { inverses: maps.iter().map(inverse).collect(), maps, by_byte, bytes }
    }

    /// The subgroup of the permutations that `keep` accepts.
    pub fn such_that(&self, mut keep: impl FnMut(&[usize]) -> bool) -> Symmetries {
        Symmetries::new(self.maps.iter().filter(|map| keep(map)).cloned())
    }

    /// The subgroup that maps each of `sets` onto itself.
    pub fn keeping<const N: usize>(&self, sets: &[Cells<N>]) -> Symmetries {
        self.such_that(|map| sets.iter().all(|set| set.iter().all(|cell| set.has(map[cell]))))
    }

    /// How many classes the ways to colour the board fall into, by the number of cells of a second
    /// colour, up to `most_second`, and then of a first. By Burnside's lemma that is the mean
    /// number that a symmetry keeps, and it keeps those in which each cycle is of one colour.
    pub(crate) fn count_classes(&self, most_second: usize) -> Vec<Vec<f64>> {
        let zeros = vec![vec![0.0; self.maps[0].len() + 1]; most_second + 1];
        let mut means = zeros.clone();
        for map in &self.maps {
            let mut kept = zeros.clone();
            kept[0][0] = 1.0 / self.maps.len() as f64;
            for len in cycle_lengths(map) {
                for second in (0..=most_second).rev() {
                    for first in (0..=map.len()).rev() {
                        let as_first = first.checked_sub(len).map_or(0.0, |it| kept[second][it]);
                        let as_second = second.checked_sub(len).map_or(0.0, |it| kept[it][first]);
                        kept[second][first] += as_first + as_second;
                    }
                }
            }
            let pairs = means.iter_mut().flatten().zip(kept.into_iter().flatten());
            pairs.for_each(|(mean, kept)| *mean += kept);
        }
        means
    }

    /// The most cycles that a symmetry other than the identity has.
    pub(crate) fn most_cycles(&self) -> i32 {
        self.maps.iter().skip(1).map(|map| cycle_lengths(map).count()).max().unwrap_or(0) as i32
    }

    /// The same symmetries, under the same numbers, as permutations of `links`: unordered pairs of
    /// cells, such as walls or segments.
    ///
    /// # Panics
    /// If the image of a link is not a link.
    pub(crate) fn of_links(&self, links: &[[usize; 2]]) -> Symmetries {
        let image = |map: &[usize], [a, b]: [usize; 2]| {
            let is_image = |&link| link == [map[a], map[b]] || link == [map[b], map[a]];
            links.iter().position(is_image).expect("symmetries keep the links")
        };
        let permutation = |map: &Vec<usize>| links.iter().map(|&link| image(map, link)).collect();
        Symmetries::in_order(self.maps.iter().map(permutation).collect())
    }

    /// The whole group, or the identity alone.
    pub fn if_used(&self, used: bool) -> Symmetries {
        self.such_that(|map| used || map.is_sorted())
    }

    /// The symmetries' numbers.
    #[inline]
    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.maps.len()
    }

    /// The image of a cell.
    #[inline]
    pub fn cell(&self, symmetry: usize, cell: usize) -> usize {
        self.maps[symmetry][cell]
    }

    /// The cell whose image is `cell`.
    #[inline]
    pub(crate) fn origin(&self, symmetry: usize, cell: usize) -> usize {
        self.inverses[symmetry][cell]
    }

    /// Whether no image of a set is less than it.
    #[inline]
    pub(crate) fn is_least(&self, cells: Cells) -> bool {
        self.all().skip(1).all(|symmetry| self.image(symmetry, cells) >= cells)
    }

    /// The image of a set.
    #[inline]
    pub fn image<const N: usize>(&self, symmetry: usize, cells: Cells<N>) -> Cells<N> {
        if self.bytes == 0 {
            return cells.iter().map(|cell| self.cell(symmetry, cell)).collect();
        }
        let mut words = [0; N];
        words[0] =
            self.rows(cells.words()[0]).fold(0, |all, row| all | self.by_byte[row + symmetry]);
        Cells::from_words(words)
    }

    /// The least image of a set, and the first symmetry that gives it.
    #[inline]
    pub(crate) fn least(&self, cells: Cells) -> (Cells, usize) {
        if self.bytes == 0 || self.maps.len() > MAX_TIES {
            let images = self.all().map(|symmetry| (self.image(symmetry, cells), symmetry));
            return images.min().expect("a group has an identity");
        }
        let (least, tied) = self.least_with_ties(cells.words()[0]);
        (Cells::from_words([least]), tied.trailing_zeros() as usize)
    }

    /// The least image of some sets, as arrays are ordered.
    #[inline]
    pub fn least_image<const N: usize, const K: usize>(
        &self,
        sets: [Cells<N>; K],
    ) -> [Cells<N>; K] {
        let image = |symmetry: usize| sets.map(|set| self.image(symmetry, set));
        if self.bytes == 0 || self.maps.len() > MAX_TIES {
            return self.all().skip(1).map(image).fold(sets, Ord::min);
        }
        let (least_first, mut tied) = self.least_with_ties(sets[0].words()[0]);
        let mut least = sets;
        least[0] = Cells::<1>::from_words([least_first]).resized();
        for (least, &set) in least.iter_mut().zip(&sets).skip(1) {
            *least = self.image(tied.trailing_zeros() as usize, set);
        }
        // Only a set that is itself symmetric has more than one.
        while tied & (tied - 1) != 0 {
            tied &= tied - 1;
            least = least.min(image(tied.trailing_zeros() as usize));
        }
        least
    }

    /// The least image of a set, and a bit for each symmetry that gives it. It has no branch that
    /// depends on the set.
    #[inline]
    fn least_with_ties(&self, set: u64) -> (u64, u32) {
        const BEYOND: &[u64] = [[0; AT_ONCE], [u64::MAX; AT_ONCE]].as_flattened();
        let mut least = u64::MAX;
        let mut tied = 0;
        for first in self.all().step_by(AT_ONCE) {
            let mut images = [0; AT_ONCE];
            for row in self.rows(set) {
                let parts = &self.by_byte[row + first..][..AT_ONCE];
                images = std::array::from_fn(|at| images[at] | parts[at]);
            }
            // What lies beyond the last symmetry is of the next row.
            let beyond = &BEYOND[AT_ONCE - AT_ONCE.min(self.maps.len() - first)..][..AT_ONCE];
            images = std::array::from_fn(|at| images[at] | beyond[at]);
            let own = images.into_iter().fold(least, u64::min);
            let own_ties = images.into_iter().rfold(0, |ties, it| ties << 1 | u32::from(it == own));
            tied = select_unpredictable(own < least, 0, tied) | own_ties << first;
            least = own;
        }
        (least, tied & u32::MAX >> (MAX_TIES - self.maps.len()))
    }

    /// Where the images of each byte of a set begin.
    #[inline]
    fn rows(&self, set: u64) -> impl Iterator<Item = usize> {
        let count = self.maps.len();
        (0..self.bytes).map(move |byte| (256 * byte + (set >> (8 * byte) & 255) as usize) * count)
    }
}

/// The length of each cycle of a permutation.
fn cycle_lengths(map: &[usize]) -> impl Iterator<Item = usize> {
    (0..map.len()).filter_map(|least| {
        let next = |&cell: &usize| Some(map[cell]).filter(|&next| next != least);
        let cycle = || std::iter::successors(Some(least), next);
        cycle().all(|cell| cell >= least).then(|| cycle().count())
    })
}
