//! Turning and mirroring sets of cells.

use std::hint::select_unpredictable;

use super::Cells;

/// A group of permutations of a board's cells, numbered from 0, the identity first.
#[derive(Clone, Debug)]
pub struct Symmetries {
    maps: Vec<Vec<usize>>,
    inverses: Vec<Vec<usize>>,
    /// On boards of up to 64 cells: a table for each [`AT_ONCE`] symmetries and each byte of a set.
    tables: Vec<ByteTable>,
    /// How many bytes of a set those are for, or 0 on a larger board.
    bytes: usize,
    cells: usize,
}

/// For each value of a byte, its images side by side. The last symmetry fills up the row.
type ByteTable = [[u64; AT_ONCE]; 256];

/// How many images are found together, in vector registers.
const AT_ONCE: usize = 8;
/// The most bits of the numbers that [`minimum`] takes, and of each set of a pair.
const COMPARED_BITS: usize = 61;
const HALF: usize = COMPARED_BITS / 2;
/// The most symmetries that [`Symmetries::least_with_ties`] takes.
const MAX_TIES: usize = u64::BITS as usize;

impl Symmetries {
    /// The group of these permutations, each of which lists the image of every cell.
    pub fn new(maps: impl IntoIterator<Item = Vec<usize>>) -> Symmetries {
        let mut maps: Vec<Vec<usize>> = maps.into_iter().collect();
        maps.sort_unstable();
        maps.dedup();
        Symmetries::in_order(maps)
    }

    /// Some permutations, numbered as they come. They need not form a group.
    #[doc(hidden)]
    pub fn in_order(maps: Vec<Vec<usize>>) -> Symmetries {
        let cells = maps.first().map_or(0, Vec::len);
        let bytes = if cells <= 64 { cells.div_ceil(8) } else { 0 };
        let tables =
            maps.chunks(AT_ONCE).flat_map(|maps| (0..bytes).map(|byte| byte_table(maps, byte)));
        let tables = tables.collect();
        let inverse = |map: &Vec<usize>| {
            let mut origins: Vec<usize> = (0..map.len()).collect();
            origins.sort_unstable_by_key(|&cell| map[cell]);
            origins
        };
        Symmetries { inverses: maps.iter().map(inverse).collect(), maps, tables, bytes, cells }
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

    /// For each cell, the one whose image it is.
    #[doc(hidden)]
    #[inline]
    pub fn origins(&self, symmetry: usize) -> &[usize] {
        &self.inverses[symmetry]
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
        let rows = self.rows(symmetry / AT_ONCE, cells.words()[0]);
        let mut words = [0; N];
        words[0] = rows.fold(0, |all, row| all | row[symmetry % AT_ONCE]);
        Cells::from_words(words)
    }

    /// Calls `each` with the images of some sets under every symmetry in turn.
    #[inline]
    pub(crate) fn each_image<const N: usize, const K: usize>(
        &self,
        sets: [Cells<N>; K],
        mut each: impl FnMut([Cells<N>; K]),
    ) {
        if self.bytes == 0 {
            return self.all().for_each(|symmetry| each(sets.map(|set| self.image(symmetry, set))));
        }
        for (chunk, maps) in self.maps.chunks(AT_ONCE).enumerate() {
            let images = sets.map(|set| self.images(chunk, set.words()[0]));
            let image = |set: usize, at: usize| Cells::from_words([images[set][at]]).resized();
            (0..maps.len()).for_each(|at| each(std::array::from_fn(|set| image(set, at))));
        }
    }

    /// The least image of a set, and the first symmetry that gives it.
    #[inline]
    pub(crate) fn least(&self, cells: Cells) -> (Cells, usize) {
        if self.bytes == 0 || self.cells + 8 > COMPARED_BITS || self.maps.len() > 256 {
            let images = self.all().map(|symmetry| (self.image(symmetry, cells), symmetry));
            return images.min().expect("a group has an identity");
        }
        // | image | symmetry 8 |
        let mut least = u64::MAX;
        for chunk in self.chunks() {
            let images = self.images(chunk, cells.words()[0]);
            least = least.min(minimum(|at| images[at] << 8 | (AT_ONCE * chunk + at) as u64));
        }
        (Cells::from_words([least >> 8]), usize::from(least as u8))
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
        if K == 2 && self.cells <= HALF {
            let least = self.least_pair(sets[0].words()[0], sets[1].words()[0]);
            return std::array::from_fn(|set| Cells::from_words([least[set]]).resized());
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

    /// The least image of a set on up to 64 cells, and a bit for each symmetry that gives it. It has
    /// no branch that depends on the set.
    #[doc(hidden)]
    #[inline]
    pub fn least_with_ties(&self, set: u64) -> (u64, u64) {
        let mut least = u64::MAX;
        let mut tied = 0;
        for chunk in self.chunks() {
            let images = self.images(chunk, set);
            let own = images.into_iter().fold(least, u64::min);
            let own_ties = images.into_iter().rfold(0, |ties, it| 2 * ties + u64::from(it == own));
            tied = select_unpredictable(own < least, 0, tied) | own_ties << (AT_ONCE * chunk);
            least = own;
        }
        (least, tied & u64::MAX >> (MAX_TIES - self.maps.len()))
    }

    /// The least image of two sets on up to [`HALF`] cells, which compare as the halves of one number.
    #[inline(always)]
    fn least_pair(&self, first: u64, second: u64) -> [u64; 2] {
        let mut least = u64::MAX;
        for chunk in self.chunks() {
            let (firsts, seconds) = (self.images(chunk, first), self.images(chunk, second));
            least = least.min(minimum(|at| firsts[at] << HALF | seconds[at]));
        }
        [least >> HALF, least & ((1 << HALF) - 1)]
    }

    /// The numbers of the runs of [`AT_ONCE`] symmetries.
    #[inline(always)]
    fn chunks(&self) -> std::ops::Range<usize> {
        0..self.maps.len().div_ceil(AT_ONCE)
    }

    /// A set's images under one chunk of the symmetries.
    #[inline(always)]
    fn images(&self, chunk: usize, set: u64) -> [u64; AT_ONCE] {
        let mut images = [0; AT_ONCE];
        for &row in self.rows(chunk, set) {
            images = union(images, row);
        }
        images
    }

    /// The same for each byte of the set alone.
    #[inline(always)]
    fn rows(&self, chunk: usize, mut set: u64) -> impl Iterator<Item = &[u64; AT_ONCE]> {
        self.tables[chunk * self.bytes..][..self.bytes].iter().map(move |table| {
            let byte = set as u8;
            set >>= 8;
            &table[usize::from(byte)]
        })
    }
}

/// The least of a chunk of numbers below `2^COMPARED_BITS`.
///
/// Plain x86-64 compares doubles in vectors, but not integers. Positive doubles are ordered as
/// their bits are, and with the next bit set none is subnormal or a NaN.
#[inline(always)]
fn minimum(number: impl Fn(usize) -> u64) -> u64 {
    const NORMAL: u64 = 1 << COMPARED_BITS;
    let less = |a: f64, b: f64| if a < b { a } else { b };
    let all: [f64; AT_ONCE] = std::array::from_fn(|at| f64::from_bits(number(at) | NORMAL));
    let four: [f64; 4] = std::array::from_fn(|at| less(all[at], all[at + 4]));
    let two: [f64; 2] = std::array::from_fn(|at| less(four[at], four[at + 2]));
    less(two[0], two[1]).to_bits() ^ NORMAL
}

#[inline(always)]
fn union(a: [u64; AT_ONCE], b: [u64; AT_ONCE]) -> [u64; AT_ONCE] {
    std::array::from_fn(|at| a[at] | b[at])
}

fn byte_table(maps: &[Vec<usize>], byte: usize) -> ByteTable {
    let mut table = [[0; AT_ONCE]; 256];
    for bit in 0..8 {
        let of_cell = std::array::from_fn(|at| {
            maps[at.min(maps.len() - 1)].get(8 * byte + bit).map_or(0, |to| 1 << to)
        });
        // A value's image is that of its highest cell, with that of the others.
        for others in 0..1 << bit {
            table[1 << bit | others] = union(table[others], of_cell);
        }
    }
    table
}

/// The length of each cycle of a permutation.
fn cycle_lengths(map: &[usize]) -> impl Iterator<Item = usize> {
    (0..map.len()).filter_map(|least| {
        let next = |&cell: &usize| Some(map[cell]).filter(|&next| next != least);
        let cycle = || std::iter::successors(Some(least), next);
        cycle().all(|cell| cell >= least).then(|| cycle().count())
    })
}
