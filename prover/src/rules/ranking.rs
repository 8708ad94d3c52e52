//! Proof that play always ends, by a linear ranking function: a weight for each atom, such that
//! every move lowers the sum. The perceptron algorithm finds one if there is one with small weights.

use super::stencil::Stencil;
use crate::bits::ones;

/// How many instances are tested in all before it gives up.
const MAX_TESTS: usize = 1 << 20;
/// A search recurses once for each ply.
const MAX_PLIES: i64 = 2000;

/// Whether play with these moves is shown to be short.
pub fn is_finite(stencils: &[&Stencil]) -> bool {
    // Weights that differ by letter alone give the tightest bound, where they do.
    [0, 63].into_iter().any(|cell_mask| Ranking { weights: [[0; 4]; 64], cell_mask }.fit(stencils))
}

struct Ranking {
    weights: [[i64; 4]; 64],
    /// Cells share their weights if they agree in these bits.
    cell_mask: u32,
}

impl Ranking {
    fn fit(&mut self, stencils: &[&Stencil]) -> bool {
        let instances = stencils.iter().flat_map(|it| ones(it.anchors).map(move |at| (it, at)));
        let mut changes = Vec::new();
        for _ in 0..MAX_TESTS / (1 + instances.clone().count()) {
            let (before, mut is_ranking) = (self.weights, true);
            for (stencil, anchor) in instances.clone() {
                changes.clear();
                changes.extend(self.changes(stencil, anchor));
                let fall = |&(cell, from, to): &(usize, usize, usize)| {
                    self.weights[cell][from] - self.weights[cell][to]
                };
                if changes.iter().map(fall).sum::<i64>() <= 0 {
                    is_ranking = false;
                    for &(cell, from, to) in &changes {
                        self.weights[cell][from] += 1;
                        self.weights[cell][to] -= 1;
                    }
                }
            }
            // If the corrections have cancelled out, they always will.
            if self.weights == before {
                return is_ranking && self.range(stencils) <= MAX_PLIES;
            }
        }
        false
    }

    /// Each cell that an instance writes, the lightest letter that it may lose, and the one it gets.
    fn changes(
        &self,
        stencil: &Stencil,
        anchor: u32,
    ) -> impl Iterator<Item = (usize, usize, usize)> {
        stencil.terms.iter().filter(|term| term.puts != 0).map(move |term| {
            let cell = ((anchor + term.shift) & self.cell_mask) as usize;
            let letters = ones(term.fits.into()).map(|letter| letter as usize);
            let lightest = letters.min_by_key(|&letter| self.weights[cell][letter]);
            (cell, lightest.unwrap_or(0), term.puts.trailing_zeros() as usize)
        })
    }

    /// How far the sum can fall, which bounds the plies.
    fn range(&self, stencils: &[&Stencil]) -> i64 {
        let cells = stencils.iter().fold(0, |cells, it| cells | it.cover(it.anchors));
        let range = |cell: u32| {
            let weights = self.weights[(cell & self.cell_mask) as usize];
            weights.iter().max().unwrap_or(&0) - weights.iter().min().unwrap_or(&0)
        };
        ones(cells).map(range).sum()
    }
}
