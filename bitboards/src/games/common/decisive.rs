//! The cells that have won a game, for [`Board::decided`](crate::board::Board::decided).

use crate::geometry::{Cells, Grid, Runs};

/// The cells of those `patterns` that `pieces` fill.
pub(crate) fn filled<const N: usize>(patterns: &[Cells<N>], pieces: Cells<N>) -> Vec<usize> {
    let whole = patterns.iter().filter(|&&pattern| pieces.covers(pattern));
    whole.flat_map(|pattern| pattern.iter()).collect()
}

/// The `pieces` that are in a row of a length that `wins`.
pub(crate) fn in_rows<const N: usize>(
    grid: Grid,
    pieces: Cells<N>,
    wins: impl Fn(u32) -> bool,
) -> Vec<usize> {
    let runs = Runs::new(grid);
    let is_in_row = |&cell: &usize| (0..4).any(|line| wins(runs.through(pieces, cell, line)));
    pieces.iter().filter(is_in_row).collect()
}
