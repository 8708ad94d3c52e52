//! What one ply of the rules, and the game's advice, tell of a position.

use kalmar_bitboards::Score;
use kalmar_bitboards::internal::{Candidate, Walk};

/// The least score that is a win.
pub(super) const ANY_WIN: Score = Score(Score::DRAW.0 + 1);

/// Replaces `open` by the moves that are worth a search, and returns the score of the best of the
/// rest. With no move open, that is the position's score. A win may be quicker than it says, and so
/// may a loss; the value is certain.
pub(super) fn open_moves(
    walk: &mut dyn Walk,
    fingerprints: bool,
    open: &mut Vec<Candidate>,
) -> Score {
    let mut survey = |target| {
        open.clear();
        walk.survey(target, fingerprints, open)
    };
    let rest = survey(ANY_WIN);
    if rest != Score::DRAW {
        return rest;
    }
    // Some moves cannot win. They may be left out only if a draw is certain.
    match survey(Score::DRAW) {
        lost if lost < Score::DRAW => lost,
        _ => survey(ANY_WIN),
    }
}
