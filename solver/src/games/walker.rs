//! A game in progress.

use kalmar_bitboards::Position;
use kalmar_bitboards::internal::Walk;

/// A walk keeps the moves of every ply, so a game begins a new one once it holds so many.
const MAX_HELD: usize = 1 << 11;

/// A line of play that only goes forwards, and so takes little memory however long or wide it is.
pub(crate) struct Walker {
    walk: Box<dyn Walk>,
    held: usize,
}

impl Walker {
    pub fn new(position: &Position) -> Walker {
        Walker { walk: position.walk(), held: 0 }
    }

    /// The walk whose current position is the line's last.
    pub fn walk(&mut self) -> &mut dyn Walk {
        self.walk.as_mut()
    }

    /// Plays one of the `moves` that the last position has just been expanded into.
    pub fn play(&mut self, played: usize, moves: usize) {
        self.walk.enter(played);
        self.held += moves;
        if self.held > MAX_HELD {
            *self = Walker::new(&self.walk.position());
        }
    }
}
