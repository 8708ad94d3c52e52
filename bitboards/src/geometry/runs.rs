//! Unbroken rows of pieces along ranks, files and diagonals.

use super::{Cells, Grid};

/// One direction along each kind of line, in which the cells' numbers rise.
const FORWARD: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// Finds runs on a grid. Lines are numbered: rank, file, rising diagonal, falling diagonal.
#[derive(Clone, Debug)]
pub struct Runs<const N: usize = 1> {
    /// For each line, by how much a step forward raises a cell's number.
    strides: [usize; 4],
    /// For each line, the cells from which a step forward stays on the board.
    onward: [Cells<N>; 4],
}

impl<const N: usize> Runs<N> {
    /// The runs of a grid.
    pub fn new(grid: Grid) -> Self {
        let onward = |way| (0..grid.area()).filter(|&c| grid.step(c, way).is_some()).collect();
        let stride = |(east, north): (i32, i32)| (east + north * grid.width() as i32) as usize;
        Runs { strides: FORWARD.map(stride), onward: FORWARD.map(onward) }
    }

    /// Whether `pieces` hold a run of `length` or more.
    #[inline]
    pub fn has(&self, pieces: Cells<N>, length: u32) -> bool {
        (0..4).any(|line| !self.starts(pieces, line, length).is_empty())
    }

    /// Whether `pieces` hold a run of `length` and no more.
    pub fn has_exactly(&self, pieces: Cells<N>, length: u32) -> bool {
        (0..4).any(|line| {
            let is_exact = |cell| self.through(pieces, cell, line) == length;
            self.starts(pieces, line, length).iter().any(is_exact)
        })
    }

    /// The length of the run on a line through `cell`, which counts as one of `pieces`.
    #[inline]
    pub fn through(&self, pieces: Cells<N>, cell: usize, line: usize) -> u32 {
        let [behind, ahead] = self.beside(pieces, cell, line);
        behind + 1 + ahead
    }

    /// The lengths of the runs that touch `cell` on a line, from behind and from ahead.
    #[inline]
    pub fn beside(&self, pieces: Cells<N>, cell: usize, line: usize) -> [u32; 2] {
        let stride = self.strides[line];
        let onward = &self.onward[line];
        let mut first = cell;
        let mut last = cell;
        let mut lengths = [0, 0];
        while first >= stride && onward.has(first - stride) && pieces.has(first - stride) {
            first -= stride;
            lengths[0] += 1;
        }
        while onward.has(last) && pieces.has(last + stride) {
            last += stride;
            lengths[1] += 1;
        }
        lengths
    }

    /// The cells from which `length` of `pieces` stretch forward along a line.
    #[inline]
    pub fn starts(&self, pieces: Cells<N>, line: usize, length: u32) -> Cells<N> {
        let extendable = pieces & self.onward[line];
        (1..length).fold(pieces, |starts, _| extendable & lowered(starts, self.strides[line]))
    }
}

/// The cells with their numbers lowered by less than 64.
#[inline]
fn lowered<const N: usize>(cells: Cells<N>, by: usize) -> Cells<N> {
    let words = cells.words();
    let above = |i: usize| u128::from(words.get(i + 1).copied().unwrap_or(0)) << 64;
    Cells::from_words(std::array::from_fn(|i| {
        ((above(i) | u128::from(words[i])) >> (by % 64)) as u64
    }))
}
