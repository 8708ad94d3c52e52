//! Pairs of stones between two of the other colour: `xoox`.

use crate::geometry::Cells;

/// Four consecutive cells of a line.
pub(super) type Four = [usize; 4];

/// Every place on a board where a pair can be bracketed.
#[derive(Clone)]
pub(super) struct Brackets {
    /// For each cell, the fours of which it is the first, and those of which it is the second.
    by_cell: Vec<[Vec<Four>; 2]>,
}

impl Brackets {
    /// `fours` lists each stretch from both its ends.
    pub fn new(area: usize, fours: impl IntoIterator<Item = Four>) -> Brackets {
        let mut by_cell = vec![[Vec::new(), Vec::new()]; area];
        for four in fours {
            by_cell[four[0]][0].push(four);
            by_cell[four[1]][1].push(four);
        }
        Brackets { by_cell }
    }

    /// The fours of which a cell is the first, and those of which it is the second.
    pub fn at(&self, cell: usize) -> &[Vec<Four>; 2] {
        &self.by_cell[cell]
    }

    /// The pairs of `theirs` that lie between my stone on `cell` and another of `mine`.
    #[inline]
    pub fn closed_by<const N: usize>(
        &self,
        cell: usize,
        mine: Cells<N>,
        theirs: Cells<N>,
    ) -> Cells<N> {
        let closed = self.by_cell[cell][0].iter().filter(|four| reads(four, &mine, &theirs));
        closed.fold(Cells::EMPTY, |pairs, four| pairs.with(four[1]).with(four[2]))
    }

    /// The brackets of `theirs` that enclose my stone on `cell` and another of `mine`.
    #[inline]
    pub fn enclosing<const N: usize>(
        &self,
        cell: usize,
        mine: Cells<N>,
        theirs: Cells<N>,
    ) -> impl Iterator<Item = &Four> {
        self.by_cell[cell][1].iter().filter(move |four| reads(four, &theirs, &mine))
    }
}

#[inline]
fn reads<const N: usize>(four: &Four, outer: &Cells<N>, inner: &Cells<N>) -> bool {
    inner.has(four[1]) && inner.has(four[2]) && outer.has(four[0]) && outer.has(four[3])
}
