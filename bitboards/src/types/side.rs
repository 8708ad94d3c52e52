//! The two players, and how a game between them ends.

use std::fmt;
use std::ops::{Index, IndexMut, Not};

/// A player. `!side` is the opponent, and a pair `[T; 2]` can be indexed by side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Moves first.
    #[default]
    X,
    /// Moves second.
    O,
}

impl Side {
    /// Both sides, `x` first.
    pub const BOTH: [Side; 2] = [Side::X, Side::O];

    /// `x` or `o`.
    pub const fn letter(self) -> char {
        match self {
            Side::X => 'x',
            Side::O => 'o',
        }
    }

    /// The side with this letter, in either case.
    pub const fn from_letter(letter: char) -> Option<Side> {
        match letter {
            'x' | 'X' => Some(Side::X),
            'o' | 'O' => Some(Side::O),
            _ => None,
        }
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        match self {
            Side::X => Side::O,
            Side::O => Side::X,
        }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// How a finished game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side has won.
    Won(Side),
    /// Neither side has won.
    Draw,
}

impl Outcome {
    /// The win of a side that `has_won`. If both have, it goes to the one that has just moved.
    #[inline]
    pub(crate) fn first_win(to_move: Side, has_won: impl Fn(Side) -> bool) -> Option<Outcome> {
        [!to_move, to_move].into_iter().find(|&side| has_won(side)).map(Outcome::Won)
    }

    /// The end of a scoring game in which `x` leads by `lead` points.
    pub const fn by_lead(lead: i32) -> Outcome {
        match lead {
            0 => Outcome::Draw,
            1.. => Outcome::Won(Side::X),
            _ => Outcome::Won(Side::O),
        }
    }
}
