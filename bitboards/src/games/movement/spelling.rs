//! Finding a turn by any of its spellings.

use crate::Game;

/// Where the turn called `text`, in either letter case, leads. `turns` offers them all, even those
/// that [`Game::moves`] leaves out because an earlier one has the same result.
pub(super) fn find_spelling<G: Game>(
    game: &G,
    position: &G::Position,
    text: &str,
    turns: impl FnOnce(&mut dyn FnMut(G::Move, G::Position)),
) -> Option<G::Position> {
    let mut meant = None;
    turns(&mut |turn, child| {
        if meant.is_none() && game.move_name(position, turn).eq_ignore_ascii_case(text) {
            meant = Some(child);
        }
    });
    meant
}
