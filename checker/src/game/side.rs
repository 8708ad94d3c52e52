//! The two players.

use std::fmt;
use std::ops::{Index, Not};

use crate::fault::{Result, excerpt};

/// A player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The side for which a rules file is written.
    X,
    /// The other side.
    O,
}

impl Side {
    pub(crate) const BOTH: [Side; 2] = [Side::X, Side::O];

    pub(crate) fn read(text: &str) -> Result<Side> {
        match text {
            "x" => Ok(Side::X),
            "o" => Ok(Side::O),
            _ => Err(format!("a side is x or o, unlike {}", excerpt(text)).into()),
        }
    }

    /// The side to move, which is the last letter of any game's notation.
    pub(crate) fn to_move(position: &str) -> Result<Side> {
        Side::read(&position[position.floor_char_boundary(position.len().saturating_sub(1))..])
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        if self == Side::X { Side::O } else { Side::X }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["x", "o"][*self])
    }
}
