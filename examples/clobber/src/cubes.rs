use std::ops::RangeInclusive;

use kalmar::bitboards::geometry::Cells;
use kalmar::bitboards::stone_cubes::{CubeBuilder, Owners};

impl Owners for super::Clobber {
    /// Every move takes a piece, so each number of pieces is a tier, and none has cycles.
    fn tiers(&self) -> Vec<(RangeInclusive<u32>, bool)> {
        (1..=self.grid.area() as u32).rev().map(|pieces| (pieces..=pieces, false)).collect()
    }

    fn movers_share(&self, pieces: u32) -> RangeInclusive<u32> {
        0..=pieces
    }

    fn describe(&self, cube: &mut CubeBuilder) {
        for from in cube.occupied.iter() {
            for to in (self.neighbours[from] & cube.occupied).iter() {
                let when = cube.mine_and_theirs(Cells::of(from), Cells::of(to));
                cube.step(when, cube.occupied.without(from), |cell| (cell != to).then_some(cell));
            }
        }
    }
}
