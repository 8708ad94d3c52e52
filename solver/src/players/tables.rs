//! The tables that a player probes.

use kalmar_bitboards::Score;
use kalmar_bitboards::internal::Walk;

use crate::Result;
use crate::table::{Table, Value, Verdict};

/// A game's tables. One without depths is ignored, since moves that merely keep a win can cycle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tables<'a> {
    /// The table of the game itself.
    pub whole: Option<&'a Table>,
    pub endgames: &'a [Table],
}

impl<'a> Tables<'a> {
    pub fn iter(self) -> impl Iterator<Item = &'a Table> {
        self.whole.into_iter().chain(self.endgames).filter(|table| table.summary().has_depths)
    }

    /// The first table that holds the walk's position, and its verdict there.
    pub fn find(self, walk: &dyn Walk) -> Result<Option<(&'a Table, Verdict)>> {
        for table in self.iter() {
            if let Some(verdict) = self.look_up(table, walk)? {
                return Ok(Some((table, verdict)));
            }
        }
        Ok(None)
    }

    /// What the move with this index is worth to its player, by one of the tables.
    pub fn look_up_move(
        self,
        table: &Table,
        walk: &mut dyn Walk,
        index: usize,
    ) -> Result<Option<Verdict>> {
        let mover = walk.side();
        walk.enter(index);
        let after = self.look_up(table, walk);
        let moves_again = walk.side() == mover;
        walk.leave();
        Ok(after?.map(|verdict| verdict.before_move(moves_again)))
    }

    fn look_up(self, table: &Table, walk: &dyn Walk) -> Result<Option<Verdict>> {
        if self.whole.is_some_and(|whole| std::ptr::eq(whole, table)) {
            return walk.class_key().map_or(Ok(None), |key| table.get(key));
        }
        // An endgame table has keys of its own.
        table.look_up(&walk.position())
    }

    /// The score of the walk's position, if a table holds it.
    #[inline]
    pub fn score(self, walk: &dyn Walk) -> Result<Option<Score>> {
        Ok(self.find(walk)?.map(|(_, verdict)| match verdict.value {
            Value::Win => Score::win(verdict.depth.unwrap_or(0)),
            Value::Draw => Score::DRAW,
            Value::Loss => Score::loss(verdict.depth.unwrap_or(0)),
        }))
    }
}
