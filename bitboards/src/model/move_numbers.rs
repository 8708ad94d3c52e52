//! A fixed number for each move of a game, as a policy network or OpenSpiel needs.
//!
//! ```text
//! | by cells: `cell`, or `from × cells + to` | by the hash of the name: all other moves |
//! ```
//!
//! A hashed move whose number is taken in its position gets the next free one (linear probing).

use std::collections::{BTreeSet, HashSet};

use super::contents::opening;
use crate::board::split_name;
use crate::{LimitError, Move, Position};

/// There is always room for a pass and a few other words.
const MIN_HASHED: usize = 8;

/// The numbering of one game's moves.
#[derive(Clone, Debug)]
pub struct MoveNumbers {
    /// The names of the board's spots, sorted.
    cells: Vec<String>,
    has_two_ends: bool,
    /// How many numbers the hashed moves share.
    hashed: usize,
}

impl MoveNumbers {
    /// The numbering of a game with these `starts`: its usual one first, and any of its own.
    ///
    /// # Errors
    /// If a rules file goes past its limit of turns at once.
    pub fn new(starts: &[Position]) -> Result<MoveNumbers, LimitError> {
        let spots = starts.iter().flat_map(|start| start.board().spots);
        let cells = BTreeSet::from_iter(spots.map(|it| it.name).filter(|it| !it.is_empty()));
        let contents = starts[0].contents();
        let mut numbers = MoveNumbers {
            cells: cells.into_iter().collect(),
            has_two_ends: contents.has_two_ended_moves,
            hashed: contents.compound_moves.max(MIN_HASHED),
        };
        for position in opening(starts) {
            let moves = position.try_moves()?;
            let cells = Vec::from_iter(moves.iter().map(|it| numbers.cells_of(&it.name)));
            numbers.has_two_ends |= cells.iter().flatten().any(|cells| cells.len() == 2);
            let compound = cells.iter().filter(|it| it.as_ref().is_none_or(|it| it.len() > 2));
            numbers.hashed = numbers.hashed.max(4 * compound.count());
        }
        Ok(numbers)
    }

    /// How many numbers there are.
    pub fn count(&self) -> usize {
        self.by_cells() + self.hashed
    }

    /// The number of each of a position's `moves`. `None` if the game declares too few.
    pub fn of(&self, moves: &[Move]) -> Option<Vec<usize>> {
        let mut taken = HashSet::new();
        let number = |played: &Move| {
            let by_cells = self.cells_of(&played.name).and_then(|cells| match cells[..] {
                [cell] if !self.has_two_ends => Some(cell),
                [cell] => Some(cell * self.cells.len() + cell),
                [from, to] if self.has_two_ends => Some(from * self.cells.len() + to),
                _ => None,
            });
            let hash = xxhash_rust::xxh3::xxh3_64(played.name.as_bytes());
            let first = (hash % self.hashed as u64) as usize;
            let hashed = (0..self.hashed).map(|it| self.by_cells() + (first + it) % self.hashed);
            by_cells.into_iter().chain(hashed).find(|&number| taken.insert(number))
        };
        moves.iter().map(number).collect()
    }

    fn by_cells(&self) -> usize {
        self.cells.len().pow(if self.has_two_ends { 2 } else { 1 })
    }

    /// The cells that a move's name mentions, unless it says more than cells and how they join.
    fn cells_of(&self, name: &str) -> Option<Vec<usize>> {
        let mut cells = Vec::new();
        for part in split_name(name, self.cells.iter().map(String::as_str)) {
            match part {
                Ok(cell) => cells.push(cell),
                Err('-' | 'x' | '+' | '/') => {}
                Err(_) => return None,
            }
        }
        Some(cells)
    }
}
