//! Turning and mirroring sets of cells.

use super::Cells;

/// A group of permutations of a board's cells, numbered from 0, the identity first.
#[derive(Clone, Debug)]
pub struct Symmetries {
    maps: Vec<Vec<usize>>,
    inverses: Vec<Vec<usize>>,
    /// On boards of up to 64 cells: for each symmetry and each byte of a set, every value's image.
    by_byte: Vec<Vec<[u64; 256]>>,
}

impl Symmetries {
    /// The group of these permutations, each of which lists the image of every cell.
    pub fn new(maps: impl IntoIterator<Item = Vec<usize>>) -> Symmetries {
        let mut maps: Vec<Vec<usize>> = maps.into_iter().collect();
        maps.sort_unstable();
        maps.dedup();
        Symmetries::in_order(maps)
    }

    fn in_order(maps: Vec<Vec<usize>>) -> Symmetries {
        let images_of_byte = |targets: &[usize]| -> [u64; 256] {
            std::array::from_fn(|byte| {
                targets.iter().enumerate().map(|(bit, to)| (byte as u64 >> bit & 1) << to).sum()
            })
        };
        let small = maps.iter().filter(|map| map.len() <= 64);
        let by_byte = small.map(|map| map.chunks(8).map(images_of_byte).collect()).collect();
        let inverse = |map: &Vec<usize>| {
            let mut origins: Vec<usize> = (0..map.len()).collect();
            origins.sort_unstable_by_key(|&cell| map[cell]);
            origins
        };
        Symmetries { inverses: maps.iter().map(inverse).collect(), maps, by_byte }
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
        let Some(tables) = self.by_byte.get(symmetry) else {
            return cells.iter().map(|cell| self.cell(symmetry, cell)).collect();
        };
        let bytes = cells.words()[0].to_le_bytes();
        let mut words = [0; N];
        for (table, byte) in tables.iter().zip(bytes) {
            words[0] |= table[usize::from(byte)];
        }
        Cells::from_words(words)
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
