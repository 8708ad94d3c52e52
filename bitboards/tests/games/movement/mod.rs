//! One file for each game of `src/games/movement`.

mod attacco;
mod awithlaknakwe;
mod conspirateurs;
mod cubulous;
mod enclos;
mod endgames;
mod maeuschen;
mod oktro;
mod panic_button;
mod patineurs;
mod rescue;
mod swish;
mod tricolor;
mod up_and_add_em;

use kalmar_bitboards::{Position, Side};

use crate::support::names;

/// The names of the moves that begin on a cell, sorted.
fn moves_from(position: &Position, cell: &str) -> Vec<String> {
    let begins_there = |name: &String| name.split(['-', 'x']).next() == Some(cell);
    names(position).into_iter().filter(begins_there).collect()
}

/// The names of the cells that hold a side's pieces, sorted.
fn occupied_by(position: &Position, side: Side) -> Vec<String> {
    let mut spots = position.board().spots;
    spots.retain(|spot| spot.piece.as_ref().is_some_and(|piece| piece.owner == Some(side)));
    let mut cells: Vec<String> = spots.into_iter().map(|spot| spot.name).collect();
    cells.sort();
    cells
}
