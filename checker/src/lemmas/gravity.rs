//! Gravity: the cells of a line game form columns, which fill from the bottom.

use smallvec::SmallVec;

use super::line_game::{LineGame, placed_cell};
use super::simple::Simple;
use crate::game::position::Letter;
use crate::game::{Cell, Side};

pub struct Gravity {
    /// Each from its lowest cell.
    columns: Vec<Vec<Cell>>,
}

impl Gravity {
    pub fn of(game: &LineGame, simple: &Simple, cell_count: usize) -> Option<Gravity> {
        let supports = supports(game, simple, Side::X, cell_count)?;
        if supports != self::supports(game, simple, Side::O, cell_count)? {
            return None;
        }
        // A cell must need the one just below it, and may need any others further down. So while
        // no stone floats, it can be played just when it is the lowest empty cell of its column.
        let next_above = |column: &[Cell]| {
            supports.iter().position(|support| {
                column.last().is_some_and(|top| support.contains(top))
                    && support.iter().all(|cell| column.contains(cell))
            })
        };
        let bottoms = (0..cell_count).filter(|&cell| supports[cell].is_empty());
        let mut columns = Vec::from_iter(bottoms.map(|bottom| vec![bottom]));
        for column in &mut columns {
            while let Some(cell) = next_above(column) {
                column.push(cell);
            }
        }
        let is_complete = columns.iter().map(Vec::len).sum::<usize>() == cell_count;
        is_complete.then_some(Gravity { columns })
    }

    /// The empty cells of each column that is not full, unless a stone is above an empty cell.
    pub fn gaps(&self, cells: &[Letter], empty: Letter) -> Option<SmallVec<[&[Cell]; 8]>> {
        let mut gaps = SmallVec::new();
        for column in &self.columns {
            let gap = &column[column.iter().take_while(|&&cell| cells[cell] != empty).count()..];
            if gap.iter().any(|&cell| cells[cell] != empty) {
                return None;
            }
            gaps.extend((!gap.is_empty()).then_some(gap));
        }
        Some(gaps)
    }
}

/// The cells that must be full before each can be played, if each has exactly one instance.
fn supports(game: &LineGame, simple: &Simple, side: Side, len: usize) -> Option<Vec<Vec<Cell>>> {
    let mut supports = vec![None; len];
    for instance in simple.moves[side].instances() {
        let target = placed_cell(instance, game.empty, game.stones[side])?;
        let support = instance.cells().filter(|&cell| cell != target).collect();
        if supports[target].replace(support).is_some() {
            return None;
        }
    }
    supports.into_iter().collect()
}
