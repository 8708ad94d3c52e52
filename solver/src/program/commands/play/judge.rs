//! What hints and the review know of a position: the table's word, or else a short search's.

use std::time::Duration;

use crate::{Bytes, Position, Rules, Searcher, Table, Verdict};

use crate::program::Result;

const SEARCH_TIME: Duration = Duration::from_secs(1);

pub struct Judge<'a> {
    pub table: Option<&'a Table>,
    searcher: Searcher<'a>,
}

pub struct Ruling {
    /// For the side to move.
    pub verdict: Verdict,
    /// The first-ranked move, unless the game is over or the time ran out.
    pub best: Option<String>,
}

impl<'a> Judge<'a> {
    pub fn new(rules: &Rules, table: Option<&'a Table>, memory: Bytes) -> Self {
        Judge { table, searcher: Searcher::new(rules).memory(memory).time(SEARCH_TIME) }
    }

    /// `None` if the position's value is not known.
    pub fn rule(&mut self, position: &Position) -> Result<Option<Ruling>> {
        if let Some(table) = self.table
            && let Some(verdict) = table.probe(position)?
        {
            let best = table.moves(position)?.into_iter().next().map(|best| best.name);
            return Ok(Some(Ruling { verdict, best }));
        }
        let finding = self.searcher.search(position)?;
        let best = finding.line.into_iter().next().map(|best| best.name);
        Ok(finding.verdict.map(|verdict| Ruling { verdict, best }))
    }
}
