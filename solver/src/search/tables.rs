//! The solved tables that a search may probe instead of looking further.

use std::ops::RangeInclusive;

use kalmar_bitboards::Rules;
use kalmar_bitboards::internal::Walk;

use super::bounds::Bounds;
use crate::games::plays_alike;
use crate::table::{Table, Verdict};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Tables<'a>(Vec<Probed<'a>>);

struct Probed<'a> {
    table: &'a Table,
    /// Whether its keys are those of the search. If not, a position goes by its notation.
    has_same_keys: bool,
    pieces: RangeInclusive<u32>,
}

impl<'a> Tables<'a> {
    /// Fails unless every table is of these rules, but for where play begins.
    pub fn new(rules: &Rules, tables: &'a [Table]) -> Result<Tables<'a>> {
        let probed = |table: &'a Table| {
            let has_same_keys = table.rules() == rules;
            if !has_same_keys && !plays_alike(table.rules(), rules) {
                let path = table.path().display();
                return Err(Error::Input(format!("{path} is not a table of {rules}")));
            }
            let fewest = table.index().iter().map(|block| block.pieces.0).min().unwrap_or(1);
            Ok(Probed { table, has_same_keys, pieces: fewest..=table.most_pieces() })
        };
        tables.iter().map(probed).collect::<Result<_>>().map(Tables)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What the tables tell of a walk's current position.
    pub fn bounds(&self, walk: &dyn Walk) -> Result<Bounds> {
        let mut known = Bounds::ANY;
        for probed in self.0.iter().filter(|it| it.pieces.contains(&walk.pieces())) {
            known = known.and(Bounds::of_verdict(probed.verdict(walk)?));
            if known.is_exact() {
                break;
            }
        }
        Ok(known)
    }
}

impl Probed<'_> {
    fn verdict(&self, walk: &dyn Walk) -> Result<Option<Verdict>> {
        if self.has_same_keys {
            return walk.class_key().map_or(Ok(None), |key| self.table.get(key));
        }
        self.table.look_up(&walk.position())
    }
}
