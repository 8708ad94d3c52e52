//! Proof that play always ends, by a linear ranking function: a weight for each atom, such that
//! every move lowers the sum. The perceptron algorithm finds one if there is one with small weights.

use super::stencil::Stencil;
use crate::bits::ones;

const MAX_SWEEPS: usize = 2000;
/// A search recurses once for each ply.
const MAX_PLIES: i64 = 1000;

/// Whether play with these moves is shown to be short.
pub fn is_finite(stencils: &[&Stencil]) -> bool {
    // Weights that differ by letter alone give the tightest bound, where they do.
    [0, 63].into_iter().any(|cell_mask| is_ranked(stencils, cell_mask))
}

/// Cells share their weights if they agree in the bits of `cell_mask`.
fn is_ranked(stencils: &[&Stencil], cell_mask: u32) -> bool {
    let mut weights = [[0i64; 4]; 64];
    for _ in 0..MAX_SWEEPS {
        let mut is_ranking = true;
        for (stencil, anchor) in stencils.iter().flat_map(|it| ones(it.anchors).map(move |at| (it, at))) {
            // Each written cell, with the lightest letter that it may lose and the one that it gets.
            let changes = stencil.terms.iter().filter(|term| term.puts != 0).map(|term| {
                let cell = ((anchor + term.shift) & cell_mask) as usize;
                let lightest = ones(term.fits.into()).min_by_key(|&it| weights[cell][it as usize]);
                (cell, lightest.unwrap_or(0) as usize, term.puts.trailing_zeros() as usize)
            });
            let changes = Vec::from_iter(changes);
            let fall = changes.iter().map(|&(cell, from, to)| weights[cell][from] - weights[cell][to]);
            if fall.sum::<i64>() <= 0 {
                is_ranking = false;
                for (cell, from, to) in changes {
                    weights[cell][from] += 1;
                    weights[cell][to] -= 1;
                }
            }
        }
        if is_ranking {
            return longest_fall(&weights, stencils, cell_mask) <= MAX_PLIES;
        }
    }
    false
}

/// The range of the sum, over the least that a move lowers it.
fn longest_fall(weights: &[[i64; 4]; 64], stencils: &[&Stencil], cell_mask: u32) -> i64 {
    let cells = stencils.iter().fold(0, |cells, it| cells | it.cover(it.anchors));
    let range = |cell: u32| {
        let weights = weights[(cell & cell_mask) as usize];
        weights.iter().max().unwrap_or(&0) - weights.iter().min().unwrap_or(&0)
    };
    ones(cells).map(range).sum()
}
