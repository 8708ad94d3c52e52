//! The census, grouped by side, by piece count and by depth.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::Serialize;

use crate::Result;
use crate::table::{Census, Counts, Table, Tally, Verdict};
use crate::util::progress::Progress;

/// The exact numbers of positions that can arise in play. Values are for the side to move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// By the side to move, `x` or `o`.
    pub by_side: BTreeMap<char, Counts>,
    /// By the number of the players' pieces on the board.
    pub by_pieces: BTreeMap<u32, Counts>,
    /// By depth in plies. Draws have none.
    pub by_depth: BTreeMap<u32, Counts>,
}

impl Breakdown {
    pub(super) fn of(census: &Census) -> Breakdown {
        Breakdown {
            by_side: grouped(census, |tally| Some(tally.side.letter())),
            by_pieces: grouped(census, |tally| Some(tally.pieces)),
            by_depth: grouped(census, |tally| tally.verdict.depth),
        }
    }
}

fn grouped<K: Ord>(census: &Census, group: impl Fn(&Tally) -> Option<K>) -> BTreeMap<K, Counts> {
    let mut groups = BTreeMap::<K, Counts>::new();
    for tally in census.tallies() {
        if let Some(key) = group(&tally) {
            groups.entry(key).or_default().add(tally.verdict.value, tally.positions);
        }
    }
    groups
}

/// A position that takes as long to win as any.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LongestWin {
    /// Its notation.
    pub position: String,
    /// The plies that the win takes.
    pub depth: u32,
    /// The best moves, to the end.
    pub line: Vec<String>,
}

impl LongestWin {
    /// Scans only the piece count in which the census has the greatest share of longest wins.
    pub(super) fn find(
        table: &Table,
        census: &Census,
        progress: &dyn Progress,
    ) -> Result<Option<LongestWin>> {
        let Some(depth) = table.summary().longest.win else { return Ok(None) };
        let sought = Verdict::win(depth);
        let tiers = grouped(census, |tally| Some(tally.pieces));
        let tallies = census.tallies().filter(|tally| tally.verdict == sought);
        let likeliest = tallies.min_by_key(|it| tiers[&it.pieces].total / it.positions);
        let pieces = likeliest.map_or(0, |tally| tally.pieces);
        let mut found = None;
        table.scan(
            pieces..=pieces,
            ("finding the longest win", progress),
            |classes| {
                Ok(classes.verdicts.iter().position(|&it| it == sought).map(|i| classes.keys[i]))
            },
            |key| {
                found = key;
                Ok(if key.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            },
        )?;
        let key = found.ok_or_else(|| table.damaged(format!("it lacks its {sought}")))?;
        let position = table.rules().unpack(key);
        let line = table.line(&position)?.into_iter().map(|best| best.name).collect();
        Ok(Some(LongestWin { position: position.to_string(), depth, line }))
    }
}
