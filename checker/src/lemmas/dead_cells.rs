//! Dead cells: those whose letter can have no effect on the rest of the game.

use smallvec::smallvec;

use super::line_game::LineGame;
use super::simple::Simple;
use crate::game::Side;
use crate::game::pattern::{Instance, Write};
use crate::game::position::{Letter, Letters, PerCell};

/// For simple rules with no ends: whether each cell is in a possible instance.
pub fn readable_cells(simple: &Simple, cells: &[Letter]) -> PerCell<bool> {
    let mut live: PerCell<bool> = smallvec![false; cells.len()];
    for (_, instance) in possible_instances(simple, cells) {
        instance.cells().for_each(|cell| live[cell] = true);
    }
    live
}

/// The instances that could be played if no letter ever left a cell, each with its side.
pub fn possible_instances<'a>(simple: &'a Simple, cells: &[Letter]) -> Vec<(Side, &'a Instance)> {
    let mut sets: PerCell<Letters> = cells.iter().map(|letter| 1 << letter).collect();
    // The sets grow while they are searched, which reaches the fixed point in fewer rounds.
    let sets = std::cell::Cell::from_mut(&mut sets[..]).as_slice_of_cells();
    let mut possible = Vec::with_capacity(64);
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        possible.clear();
        for (side, moves) in Side::BOTH.into_iter().zip(&simple.moves) {
            for instance in moves.search(None, |cell, fits| sets[cell].get() & fits != 0) {
                possible.push((side, instance));
                for touch in &instance.touches {
                    if touch.write != Write::Keep {
                        let old = sets[touch.cell].get();
                        let new = old | instance.results(touch, |cell| sets[cell].get());
                        sets[touch.cell].set(new);
                        has_grown |= new != old;
                    }
                }
            }
        }
    }
    possible
}

/// For a line game: whether each cell is empty, or has a stone in an open line of its side.
pub fn open_cells(game: &LineGame, cells: &[Letter]) -> PerCell<bool> {
    let mut live: PerCell<bool> = cells.iter().map(|&letter| letter == game.empty).collect();
    let is_live = &mut live[..];
    for side in Side::BOTH {
        for line in game.lines[side].search(None, |cell, _| cells[cell] != game.stones[!side]) {
            line.cells().for_each(|cell| is_live[cell] = true);
        }
    }
    live
}
