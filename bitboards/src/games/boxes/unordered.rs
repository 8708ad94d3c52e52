//! Moves whose cells may be written in any order, such as the two ends of a line.

use crate::Game;

/// Where the move leads whose name has the parts of `text`, which `joint` separates.
pub(super) fn spelt_in_any_order<G: Game>(
    game: &G,
    position: &G::Position,
    text: &str,
    joint: char,
) -> Option<G::Position> {
    let parts = |name: &str| {
        let mut parts = Vec::from_iter(name.split(joint).map(str::to_owned));
        parts.sort_unstable();
        parts
    };
    let (typed, mut meant) = (parts(text), None);
    game.moves(position, |played, child| {
        meant = meant.or((parts(&game.move_name(position, played)) == typed).then_some(child));
    });
    meant
}
