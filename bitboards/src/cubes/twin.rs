//! Cubes through the rules compiler, for a built-in game that a rules file can describe too.

use super::MAX_AXES;
use crate::geometry::Stones;
use crate::key::Key;
use crate::{Game, KeyReader, KeyWriter};

/// A position of a twin: the letters `x` and `o`, and at most one counter.
#[derive(Clone, Copy, Debug)]
pub struct TwinPosition {
    /// The board and the side to move.
    pub stones: Stones,
    /// The counter of each side.
    pub counter: [u16; 2],
}

/// A game as a rules file with the same notation.
pub trait Twin {
    /// The file.
    fn text(&self) -> &'static str;

    /// Its options for this member, parted by spaces.
    fn options(&self) -> String;

    /// Whether the game has no keys for some sets of occupied cells, as under gravity. Its cubes
    /// must then keep to those that can arise.
    fn is_sparse(&self) -> bool;

    /// The position with one of the game's own keys.
    fn position(&self, key: Key) -> TwinPosition;

    /// The game's own key of a position.
    fn key(&self, position: TwinPosition) -> Key;
}

/// What a game says of itself to have a [`Twin`].
pub(crate) trait Twinned: Game {
    const TEXT: &'static str;
    const IS_SPARSE: bool = false;

    fn options(&self) -> String;

    fn twin_position(&self, position: &Self::Position) -> TwinPosition;

    fn own_position(&self, position: TwinPosition) -> Self::Position;
}

/// A game's twin, unless a full board of so many cells would have too many axes.
pub(crate) fn twin_of(game: &impl Twinned, area: usize) -> Option<&dyn Twin> {
    (area <= MAX_AXES as usize).then_some(game)
}

impl<G: Twinned> Twin for G {
    fn text(&self) -> &'static str {
        G::TEXT
    }

    fn options(&self) -> String {
        Twinned::options(self)
    }

    fn is_sparse(&self) -> bool {
        G::IS_SPARSE
    }

    fn position(&self, key: Key) -> TwinPosition {
        self.twin_position(&self.unpack(&mut KeyReader(key)))
    }

    fn key(&self, position: TwinPosition) -> Key {
        KeyWriter::key(|key| self.pack(&self.own_position(position), key))
    }
}
