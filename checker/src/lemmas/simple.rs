//! Simple rules: a move is one instance of one pattern, and nothing else happens in a turn.

use crate::game::condition::Condition;
use crate::game::pattern::{Instance, Pattern};
use crate::game::rules::{Outcome, Section, Turn};
use crate::game::{Game, Side};

pub struct Simple {
    /// The instances of each side.
    pub moves: [Pattern; 2],
    /// The outcome if that side has no move.
    pub stuck: [Outcome; 2],
}

impl Simple {
    pub fn of(game: &Game) -> Option<Simple> {
        let moves = |side: Side| moves(&game.turns[side]);
        let stuck = |side: Side| game.turns[side].stuck.filter(|&it| it != Outcome::Score);
        game.notation.counters.is_empty().then_some(Simple {
            moves: [moves(Side::X)?, moves(Side::O)?],
            stuck: [stuck(Side::X)?, stuck(Side::O)?],
        })
    }

    /// The instances of both sides.
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.moves.iter().flat_map(Pattern::instances)
    }

    pub fn last_mover_wins(&self) -> bool {
        Side::BOTH.into_iter().all(|side| self.stuck[side] == Outcome::Wins(!side))
    }
}

fn moves(turn: &Turn) -> Option<Pattern> {
    let entries = match &turn.lists[0][..] {
        [] => &[][..],
        [Section { entries, has_pass: false }] => entries,
        _ => return None,
    };
    let is_plain = entries.iter().all(|entry| {
        entry.when == Condition::Always(true)
            && entry.then.is_none()
            && !entry.rule.pattern.needs_focus()
    });
    let instances = entries.iter().flat_map(|entry| entry.rule.pattern.instances());
    (is_plain && turn.after.is_empty()).then(|| Pattern::new(instances.cloned().collect()))
}
