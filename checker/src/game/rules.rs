//! Ground rules: a file with its options filled in and its patterns laid on the board.

use super::Side;
use super::condition::{Condition, Sum};
use super::pattern::Pattern;
use super::position::Counter;

/// The rules with one side to move.
#[derive(PartialEq, Eq)]
pub struct Turn {
    /// Tested in order before it moves.
    pub ends: Vec<End>,
    /// `moves`, and then the parts. Of each, only the first section with a legal entry counts.
    pub lists: Vec<Vec<Section>>,
    pub after: Vec<Rule>,
    /// The outcome if it has no move, or `None` if it then passes.
    pub stuck: Option<Outcome>,
    /// Its own score, before `komi` and the bonus.
    pub score: Sum,
    pub bonus: Sum,
}

#[derive(PartialEq, Eq)]
pub struct End {
    pub outcome: Outcome,
    pub when: Condition,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The side that wins once `misere` is applied.
    Wins(Side),
    Draw,
    Score,
}

/// The entries from one `otherwise` to the next.
#[derive(Default, PartialEq, Eq)]
pub struct Section {
    pub entries: Vec<Entry>,
    pub has_pass: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub rule: Rule,
    pub when: Condition,
    /// The list with which the turn goes on, if a condition holds.
    pub then: Option<(usize, Condition)>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub pattern: Pattern,
    /// In order, since each is clamped.
    pub changes: Vec<(Counter, i64)>,
}
