//! A zone: a side to move, and a set of letters for each cell.

use crate::game::pattern::Instance;
use crate::game::position::{Letters, Position};
use crate::game::{Cell, Side};

pub const MAX_CELLS: usize = 64;

#[derive(Clone, Copy)]
pub struct Zone {
    pub side: Side,
    /// [`Letters`], of which there are at most four. Past the last cell they are 0.
    sets: [u8; MAX_CELLS],
}

impl Zone {
    pub fn new(side: Side, sets: impl Iterator<Item = Letters>) -> Zone {
        let mut zone = Zone { side, sets: [0; MAX_CELLS] };
        zone.sets.iter_mut().zip(sets).for_each(|(set, letters)| *set = letters as u8);
        zone
    }

    /// The zone of one position.
    pub fn of(position: &Position) -> Zone {
        Zone::new(position.side, position.cells.iter().map(|letter| 1 << letter))
    }

    pub fn letters(&self, cell: Cell) -> Letters {
        self.sets[cell].into()
    }

    /// Whether a cell fits in every position.
    pub fn must_fit(&self, cell: Cell, fits: Letters) -> bool {
        self.letters(cell) & !fits == 0
    }

    /// Whether a cell fits in some position.
    pub fn may_fit(&self, cell: Cell, fits: Letters) -> bool {
        self.letters(cell) & fits != 0
    }

    pub fn includes(&self, other: &Zone) -> bool {
        // A fold, unlike `all`, is vectorised.
        let outside = self.sets.iter().zip(&other.sets).fold(0, |bits, (a, b)| bits | (b & !a));
        outside == 0 && self.side == other.side
    }

    pub fn image(&self, symmetry: &[Cell]) -> Zone {
        let mut image = *self;
        symmetry.iter().zip(self.sets).for_each(|(&cell, set)| image.sets[cell] = set);
        image
    }

    /// The least zone with every position that a possible instance leads to.
    pub fn after(&self, instance: &Instance) -> Zone {
        let mut after = Zone { side: !self.side, ..*self };
        for touch in &instance.touches {
            after.sets[touch.cell] = instance.results(touch, |cell| self.letters(cell)) as u8;
        }
        after
    }
}
