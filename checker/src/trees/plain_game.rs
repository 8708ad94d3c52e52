//! Games that exist only in Rust, played on their notation.

use super::{Key, TreeGame};
use crate::claim::Claim;
use crate::fault::{Result, ensure, excerpt};
use crate::game::{Game, Side, Winner};

/// The rules of a game whose proof has no rules file. The checker trusts them.
///
/// The last letter of a position is the side to move. A child may have the same one.
pub trait PlainRules: Sync {
    /// How a position has ended, or else its children.
    ///
    /// # Errors
    /// If the text is no position.
    fn expand(&self, position: &str) -> std::result::Result<Expansion, String>;

    /// One representative of a position's class, under symmetries that do not swap the sides.
    ///
    /// # Errors
    /// If the text is no position.
    fn canonical(&self, position: &str) -> std::result::Result<String, String>;
}

/// What follows a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// The winner, or `None` for a draw.
    Over(Option<Side>),
    /// At least one. The checker sorts them, and drops duplicates.
    Children(Vec<String>),
}

/// A claim is about one side, so it would not survive a symmetry that swaps them.
pub fn canonical(rules: &dyn PlainRules, position: &str) -> Result<String> {
    let canonical = rules.canonical(position)?;
    let keeps_sides = Side::to_move(&canonical)? == Side::to_move(position)?;
    ensure!(keeps_sides, "the canonical form of {} swaps the sides", excerpt(position));
    Ok(canonical)
}

impl TreeGame for &dyn PlainRules {
    type Position = String;

    fn read(&self, text: &str) -> Result<String> {
        Ok(text.to_owned())
    }

    fn write(&self, position: &String) -> String {
        position.clone()
    }

    fn to_move(&self, position: &String) -> Result<Side> {
        Side::to_move(position)
    }

    fn play(
        &self,
        position: &String,
        children: Option<&mut Vec<String>>,
    ) -> Result<Option<Winner>> {
        let mut found = match self.expand(position)? {
            Expansion::Over(winner) => return Ok(Some(winner)),
            Expansion::Children(found) => found,
        };
        ensure!(!found.is_empty(), "the rules give neither an ending nor a child");
        if let Some(children) = children {
            found.sort_unstable();
            found.dedup();
            *children = found;
        }
        Ok(None)
    }

    fn key(&self, position: &String) -> Result<Key> {
        Ok(Key::from_slice(canonical(*self, position)?.as_bytes()))
    }

    fn lemma(&self, token: &str, _: &String, _: Claim) -> Result<()> {
        Err(format!("{} is no token for a game without a rules file", excerpt(token)).into())
    }
}

impl PlainRules for Game {
    fn expand(&self, position: &str) -> std::result::Result<Expansion, String> {
        let mut children = Vec::new();
        let ending =
            self.notation.read(position).and_then(|it| self.play(&it, Some(&mut children)));
        let written =
            Expansion::Children(children.iter().map(|it| self.notation.write(it)).collect());
        Ok(ending.map_err(|fault| fault.to_string())?.map_or(written, Expansion::Over))
    }

    /// The position itself, since symmetries come with a proof.
    fn canonical(&self, position: &str) -> std::result::Result<String, String> {
        let position = self.notation.read(position).map_err(|fault| fault.to_string())?;
        Ok(self.notation.write(&position))
    }
}
