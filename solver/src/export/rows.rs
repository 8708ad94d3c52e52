//! Rows of a table as typed columns, and the one place where those are worked out.

use std::iter::repeat_n;
use std::str::FromStr;

use kalmar_bitboards::internal::{Expansion, Key, quote};
use kalmar_bitboards::{Position, Rules};
use serde_json::{Value as Json, json};

use super::move_lists::{ListedMove, MoveLists};
use crate::table::{Table, Value, Verdict};
use crate::{Error, Result};

/// A column that may follow `position,value,depth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The best-ranked moves.
    Best,
    /// How many moves there are.
    Legal,
    /// How many moves win.
    Winning,
    /// How many positions the symmetry class has.
    Weight,
    /// Every legal move with its verdict, best first.
    Moves,
    /// For each [action](super::Planes::actions), whether it is legal. Only an array can hold it.
    LegalMask,
    /// For each action, whether it is a best-ranked move. Only an array can hold it.
    BestMask,
}

impl Column {
    /// Its heading.
    pub const fn name(self) -> &'static str {
        match self {
            Column::Best => "best",
            Column::Legal => "legal",
            Column::Winning => "winning",
            Column::Weight => "weight",
            Column::Moves => "moves",
            Column::LegalMask => "legal_mask",
            Column::BestMask => "best_mask",
        }
    }

    /// Whether it is made from a list of moves. The other columns but `legal_mask` are counts, alike
    /// throughout a symmetry class.
    pub const fn lists_moves(self) -> bool {
        matches!(self, Column::Best | Column::Moves | Column::BestMask)
    }

    pub(super) const fn is_mask(self) -> bool {
        matches!(self, Column::LegalMask | Column::BestMask)
    }

    /// Fails if one of them is only for arrays.
    pub(crate) fn check_no_mask(columns: &[Column]) -> Result<()> {
        columns.iter().find(|column| column.is_mask()).map_or(Ok(()), |column| {
            Err(Error::Input(format!(
                "the column {} is only for arrays, as in .npz",
                column.name()
            )))
        })
    }

    pub(crate) fn check_distinct(columns: &[Column]) -> Result<()> {
        match columns.iter().enumerate().find(|&(i, column)| columns[..i].contains(column)) {
            Some((_, it)) => Err(Error::Input(format!("the column {} is there twice", it.name()))),
            None => Ok(()),
        }
    }
}

impl FromStr for Column {
    type Err = Error;

    fn from_str(text: &str) -> Result<Column> {
        let all = [
            Column::Best,
            Column::Moves,
            Column::Legal,
            Column::Winning,
            Column::Weight,
            Column::LegalMask,
            Column::BestMask,
        ];
        all.into_iter().find(|it| it.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let names = all.map(Column::name).join(", ");
            Error::Input(format!("{} is none of the columns {names}", quote(text)))
        })
    }
}

/// Some rows of a table, from [`Export::read`](super::Export::read) or [`Table::rows`].
/// Asking for a [`Column`] that was not asked for there gives nothing, or panics for one row.
#[derive(Clone, Debug)]
pub struct Rows {
    rules: Rules,
    pub(super) keys: Vec<Key>,
    verdicts: Vec<Verdict>,
    /// The lengths of the runs of rows that are of one symmetry class.
    pub(super) runs: Vec<u32>,
    legal: Vec<u32>,
    winning: Vec<u32>,
    weight: Vec<u32>,
    moves: MoveLists,
}

impl Rows {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The position of a row.
    pub fn position(&self, row: usize) -> Position {
        self.rules.unpack(self.keys[row])
    }

    /// The notation of every position, each on a line.
    pub fn notation(&self) -> String {
        let mut lines = String::new();
        self.rules.batch().write(&self.keys, "\n", &mut lines);
        lines
    }

    /// The verdict of every position.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// The whole of a column that is a count.
    pub fn counts(&self, column: Column) -> &[u32] {
        match column {
            Column::Legal => &self.legal,
            Column::Winning => &self.winning,
            Column::Weight => &self.weight,
            _ => &[],
        }
    }

    /// The moves that a column lists for a row, best first and then by name, each with what it is
    /// worth to its player.
    pub fn moves(&self, column: Column, row: usize) -> impl Iterator<Item = (&str, Verdict)> {
        self.listed(column, row).map(|it| (it.name, it.verdict))
    }

    pub(super) fn listed(
        &self,
        column: Column,
        row: usize,
    ) -> impl Iterator<Item = ListedMove<'_>> {
        let best = self.moves.of(row).next().map(|it| it.verdict);
        self.moves.of(row).take_while(move |it| column != Column::Best || Some(it.verdict) == best)
    }

    /// One cell, as JSON has it.
    pub fn cell(&self, column: Column, row: usize) -> Json {
        let ranked = |(name, verdict): (&str, Verdict)| json!({"move": name, "value": verdict.value, "depth": verdict.depth});
        match column {
            Column::Best => self.moves(column, row).map(|(name, _)| name).collect(),
            Column::Moves => self.moves(column, row).map(ranked).collect(),
            _ => self.counts(column)[row].into(),
        }
    }

    pub(super) fn new(rules: &Rules) -> Rows {
        Rows {
            rules: rules.clone(),
            keys: Vec::new(),
            verdicts: Vec::new(),
            runs: Vec::new(),
            legal: Vec::new(),
            winning: Vec::new(),
            weight: Vec::new(),
            moves: MoveLists::default(),
        }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Adds some positions of one class.
    pub(super) fn push(&mut self, keys: &[Key], verdict: Verdict) {
        self.keys.extend(keys);
        self.verdicts.extend(repeat_n(verdict, keys.len()));
        self.runs.push(keys.len() as u32);
    }

    /// The first rows, without their further columns.
    pub(super) fn first(&self, count: usize) -> Rows {
        let mut first = Rows::new(&self.rules);
        (0..count).for_each(|row| first.push(&self.keys[row..=row], self.verdicts[row]));
        first
    }

    /// The rows with these columns worked out.
    pub(super) fn with(mut self, columns: &[Column], table: &Table) -> Result<Rows> {
        if columns.iter().any(|column| column.lists_moves()) {
            self.moves = MoveLists::new(table, &self.keys, &self.runs)?;
        }
        if columns.iter().all(|column| column.lists_moves()) {
            return Ok(self);
        }
        let mut classes = Vec::with_capacity(self.runs.len());
        let mut row = 0;
        for &run in &self.runs {
            classes.push(Class { key: self.keys[row], verdict: self.verdicts[row] });
            row += run as usize;
        }
        let by_row = |counts: Vec<u32>| {
            let runs = counts.into_iter().zip(&self.runs);
            runs.flat_map(|(count, &run)| repeat_n(count, run as usize)).collect()
        };
        if columns.contains(&Column::Legal) {
            self.legal = by_row(count_moves(table, &classes, |_, _, _| Ok(true))?);
        }
        if columns.contains(&Column::Winning) {
            self.winning = by_row(winning_moves(table, &classes)?);
        }
        if columns.contains(&Column::Weight) {
            self.weight = by_row(weights(&self.rules, &classes));
        }
        Ok(self)
    }
}

impl Table {
    /// A row with these columns for each position that the table holds, in order.
    ///
    /// # Errors
    /// As [`Table::probe`].
    pub fn rows(&self, positions: &[Position], columns: &[Column]) -> Result<Rows> {
        let mut rows = Rows::new(self.rules());
        for position in positions {
            let Some(verdict) = self.probe(position)? else { continue };
            // Under another `start` or `endgame`, a position has another key.
            let key = match self.rules().owns(position) {
                true => position.key(),
                false => self.rules().parse(&position.to_string())?.key(),
            };
            rows.push(key.as_slice(), verdict);
        }
        rows.with(columns, self)
    }
}

/// A symmetry class, by the key of any of its positions.
#[derive(Clone, Copy)]
pub(super) struct Class {
    pub key: Key,
    pub verdict: Verdict,
}

/// How many positions each class has.
pub(super) fn weights(rules: &Rules, classes: &[Class]) -> Vec<u32> {
    let mut weights = Vec::new();
    rules.batch().weights(&Vec::from_iter(classes.iter().map(|class| class.key)), &mut weights);
    weights
}

/// How many moves win in each class.
pub(super) fn winning_moves(table: &Table, classes: &[Class]) -> Result<Vec<u32>> {
    count_moves(table, classes, |parent, child, moves_again| {
        if parent.value != Value::Win {
            return Ok(false);
        }
        let verdict = table.get(child)?.ok_or_else(|| lacks_a_child(table))?;
        Ok(verdict.before_move(moves_again).value == Value::Win)
    })
}

/// For each class, the number of moves that `counts` accepts.
/// It is given the parent's verdict, the child, and whether the same side moves again.
fn count_moves(
    table: &Table,
    classes: &[Class],
    counts: impl Fn(Verdict, Key, bool) -> Result<bool>,
) -> Result<Vec<u32>> {
    let mut totals = Vec::with_capacity(classes.len());
    let mut expansion = Expansion::default();
    for classes in classes.chunks(1024) {
        let keys = Vec::from_iter(classes.iter().map(|class| class.key));
        table.rules().batch().expand(&keys, &mut expansion)?;
        for (class, node) in classes.iter().zip(&expansion.nodes) {
            let mut total = 0;
            for child in node.children() {
                let moves_again = expansion.child_sides[child] == node.side;
                total += u32::from(counts(class.verdict, expansion.children[child], moves_again)?);
            }
            totals.push(total);
        }
    }
    Ok(totals)
}

pub(super) fn lacks_a_child(table: &Table) -> Error {
    table.damaged("it lacks a position that a move leads to")
}
