//! The [`Twin`] of a game in Rust.

use crate::cubes::{MAX_AXES, Twin, TwinPosition};
use crate::types::key::Key;
use crate::{Game, KeyReader, KeyWriter};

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
