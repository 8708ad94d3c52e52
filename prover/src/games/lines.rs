//! Straight lines of one length, in up to four directions at once.

use crate::bits::{Lanes, lanes, union};
use crate::rules::stencil::Stencil;

#[derive(Clone, PartialEq)]
pub struct Lines {
    pub len: usize,
    /// For each direction, the distance between neighbouring bits, and the lowest cells.
    steps: Lanes,
    anchors: Lanes,
}

impl Lines {
    /// `None` unless the stencils are such lines.
    pub fn new(stencils: &[Stencil]) -> Option<Lines> {
        let len = stencils.first()?.terms.len();
        let mut lines = Lines { len, steps: [0; 4], anchors: [0; 4] };
        for (lane, stencil) in stencils.iter().enumerate() {
            let step = stencil.terms.get(1)?.shift;
            let shifts = stencil.terms.iter().map(|term| term.shift);
            if !shifts.eq((0..len as u32).map(|place| place * step)) {
                return None;
            }
            *lines.steps.get_mut(lane)? = step.into();
            lines.anchors[lane] = stencil.anchors;
        }
        Some(lines)
    }

    /// The anchors of the lines that lie within some cells.
    #[inline(always)]
    pub fn within(&self, cells: u64) -> Lanes {
        let mut runs = [cells; 4];
        for _ in 1..self.len {
            runs = lanes(|lane| cells & runs[lane] >> (self.steps[lane] & 63));
        }
        lanes(|lane| runs[lane] & self.anchors[lane])
    }

    #[inline(always)]
    pub fn any_within(&self, cells: u64) -> bool {
        union(self.within(cells)) != 0
    }

    /// For each number below `N`, the anchors of the lines that have so many empty cells and
    /// stones in the rest.
    #[inline(always)]
    pub fn by_missing<const N: usize>(&self, stones: u64, empty: u64) -> [Lanes; N] {
        let mut missing = [[0; 4]; N];
        missing[0] = self.anchors;
        let (mut stones, mut empty) = ([stones; 4], [empty; 4]);
        for _ in 0..self.len {
            for count in (1..N).rev() {
                let [fewer, same] = [missing[count - 1], missing[count]];
                missing[count] = lanes(|lane| same[lane] & stones[lane] | fewer[lane] & empty[lane]);
            }
            missing[0] = lanes(|lane| missing[0][lane] & stones[lane]);
            stones = lanes(|lane| stones[lane] >> (self.steps[lane] & 63));
            empty = lanes(|lane| empty[lane] >> (self.steps[lane] & 63));
        }
        missing
    }

    /// The cells of the lines at some anchors.
    #[inline(always)]
    pub fn cover(&self, anchors: Lanes) -> u64 {
        let mut cells = anchors;
        for _ in 1..self.len {
            cells = lanes(|lane| anchors[lane] | cells[lane] << (self.steps[lane] & 63));
        }
        union(cells)
    }

    /// The empty cells that would complete a line.
    #[inline(always)]
    pub fn threats(&self, stones: u64, empty: u64) -> u64 {
        self.cover(self.by_missing::<2>(stones, empty)[1]) & empty
    }
}
