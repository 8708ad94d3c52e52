//! A game's plain rules on its notation, as the checker takes them.

use std::collections::BTreeMap;

use kalmar_bitboards::{LimitError, Outcome, Position, Rules, Side};
use kalmar_check::{Expansion, PlainRules};

pub(super) struct Plain<'a>(pub &'a Rules);

impl Plain<'_> {
    fn parse(&self, text: &str) -> Result<Position, String> {
        self.0.parse(text).map_err(|error| error.to_string())
    }
}

impl PlainRules for Plain<'_> {
    fn expand(&self, text: &str) -> Result<Expansion, String> {
        let position = self.parse(text)?;
        Ok(match position.outcome() {
            Some(Outcome::Won(winner)) => Expansion::Over(Some(checker_side(winner))),
            Some(Outcome::Draw) => Expansion::Over(None),
            None => {
                let children = children(&position).map_err(|limit| limit.to_string())?;
                Expansion::Children(children.into_keys().collect())
            }
        })
    }

    fn canonical(&self, text: &str) -> Result<String, String> {
        Ok(canonical(&self.parse(text)?))
    }
}

/// The distinct positions that the moves lead to, by their notation.
pub(super) fn children(position: &Position) -> Result<BTreeMap<String, Position>, LimitError> {
    let mut walk = position.walk();
    let moves = walk.expand()?.moves();
    let child = |played| {
        walk.enter(played);
        let child = walk.position();
        walk.leave();
        (child.to_string(), child)
    };
    Ok((0..moves).map(child).collect())
}

/// The notation of the least position of a symmetry class.
pub(super) fn canonical(position: &Position) -> String {
    position.class().first().unwrap_or(position).to_string()
}

pub(super) fn checker_side(side: Side) -> kalmar_check::Side {
    [kalmar_check::Side::X, kalmar_check::Side::O][side]
}
