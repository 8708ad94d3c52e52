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

    /// For each number of cells, how many classes the sets of that size fall into. By Burnside's
    /// lemma that is the mean number that a symmetry keeps, and it keeps the unions of its cycles.
    pub(crate) fn classes_of_sets(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.maps[0].len() + 1];
        for map in &self.maps {
            let mut kept = vec![0.0; sums.len()];
            kept[0] = 1.0;
            for first in 0..map.len() {
                let next = |&cell: &usize| Some(map[cell]).filter(|&next| next != first);
                let cycle = || std::iter::successors(Some(first), next);
                if cycle().all(|cell| cell >= first) {
                    let len = cycle().count();
                    (len..kept.len()).rev().for_each(|size| kept[size] += kept[size - len]);
                }
            }
            sums.iter_mut().zip(kept).for_each(|(sum, kept)| *sum += kept);
        }
        sums.into_iter().map(|sum| sum / self.maps.len() as f64).collect()
    }

    /// No symmetry but the identity has more cycles than this: each cell that moves shares one.
    pub(crate) fn most_cycles(&self) -> i32 {
        let fixed = |map: &[usize]| (0..map.len()).filter(|&cell| map[cell] == cell).count();
        let cycles = self.maps.iter().skip(1).map(|map| (map.len() + fixed(map)) / 2);
        cycles.max().unwrap_or(0) as i32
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
    pub(crate) fn if_used(&self, used: bool) -> Symmetries {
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
