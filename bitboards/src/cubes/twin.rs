//! Cubes through the rules compiler, for a built-in game that a rules file can describe too.
//!
//! The m,n,k-games, Connect Four, Push and Chek-Ro each have such a *twin*, on up to 30 cells. The
//! language cannot say Megiddo's waves, Lancelot's count along the line of a move, or an extra move
//! that is a ply of its own, so the games that need those describe their cubes in Rust.

use crate::geometry::Stones;
use crate::types::key::Key;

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
