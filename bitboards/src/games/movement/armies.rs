//! Every way to set some pieces on a board, from which an endgame table begins.

use std::ops::ControlFlow;

use crate::Side;
use crate::cubes::choose;
use crate::geometry::{Cells, Stones};

/// Where each side's pieces may stand, and how many it may have.
pub(super) struct Armies<const N: usize> {
    pub ground: [Cells<N>; 2],
    pub most: [u32; 2],
}

impl<const N: usize> Armies<N> {
    /// Calls `each` with every placement of so many pieces, with either side to move.
    pub fn each(
        &self,
        pieces: u32,
        each: &mut dyn FnMut(Stones<N>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.shares(pieces).try_for_each(|[of_x, of_o]| {
            subsets(self.ground[Side::X], of_x, Cells::EMPTY, &mut |x| {
                subsets(self.ground[Side::O] - x, of_o, Cells::EMPTY, &mut |o| {
                    Side::BOTH.into_iter().try_for_each(|side| each(Stones { of: [x, o], side }))
                })
            })
        })
    }

    /// How many there are.
    pub fn count(&self, pieces: u32) -> f64 {
        let [ground_x, ground_o] = self.ground.map(Cells::count);
        let shared = (self.ground[Side::X] & self.ground[Side::O]).count();
        let boards = |[of_x, of_o]: [u32; 2]| {
            let with = |in_the_way: u32| {
                let of_x =
                    choose(shared, in_the_way) * choose(ground_x - shared, of_x - in_the_way);
                of_x * choose(ground_o - in_the_way, of_o)
            };
            (0..=of_x.min(shared)).map(with).sum::<f64>()
        };
        2.0 * self.shares(pieces).map(boards).sum::<f64>()
    }

    /// The ways to share so many pieces between the sides.
    fn shares(&self, pieces: u32) -> impl Iterator<Item = [u32; 2]> {
        let of_x = pieces.saturating_sub(self.most[Side::O])..=pieces.min(self.most[Side::X]);
        of_x.map(move |of_x| [of_x, pieces - of_x])
    }
}

/// Calls `each` with `chosen` and every choice of `count` more cells from `pool`.
fn subsets<const N: usize>(
    mut pool: Cells<N>,
    count: u32,
    chosen: Cells<N>,
    each: &mut dyn FnMut(Cells<N>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if count == 0 {
        return each(chosen);
    }
    pool.iter().try_for_each(|cell| {
        pool = pool.without(cell);
        subsets(pool, count - 1, chosen.with(cell), each)
    })
}
