//! Counting the positions of a table, by each side's pieces.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use kalmar_bitboards::{Position, Side};
use rayon::prelude::*;

use crate::solve::count_boards;
use crate::table::{Classes, Counts, Table, Value};
use crate::util::progress::Progress;
use crate::{Error, Result};

/// The counts for each number of pieces of `x` and of `o`.
type ByPieces = BTreeMap<[u32; 2], Counts>;
/// The pieces of `x` and `o`, a value, and the number of boards that have both.
type Found = Vec<([u32; 2], Value, u64)>;

/// Counts the positions that can arise with `side` to move, by how many pieces `x` and `o` have on
/// the board, with no reduction by symmetry.
///
/// # Errors
/// If the table has no census, or is damaged.
pub fn count(table: &Table, side: Side, progress: &dyn Progress) -> Result<ByPieces> {
    if !table.summary().has_census {
        let path = table.path().display();
        return Err(Error::Input(format!(
            "{path} has no census, so it cannot count what can arise"
        )));
    }
    if table.cubes().is_some() {
        return count_cubes(table, side, true, progress);
    }
    let mut counts = ByPieces::new();
    let count = |classes: &Classes| Ok(count_classes(table, classes, side));
    table.scan(0..=u32::MAX, ("counting", progress), count, |found| {
        add(&mut counts, found);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(counts)
}

/// As [`count`], but of every board that a table of the cube engine holds, whether or not it can
/// arise. It needs no census.
///
/// # Errors
/// If the table is of the general engine, or is damaged.
pub fn count_all_boards(table: &Table, side: Side, progress: &dyn Progress) -> Result<ByPieces> {
    count_cubes(table, side, false, progress)
}

fn count_cubes(
    table: &Table,
    side: Side,
    only_reachable: bool,
    progress: &dyn Progress,
) -> Result<ByPieces> {
    let cubes = table.cubes().ok_or_else(|| {
        Error::Input(format!(
            "{} holds only the positions that can arise; the cube engine solves all boards",
            table.path().display()
        ))
    })?;
    let mut counts = ByPieces::new();
    progress.begin("counting", Some(table.index().len() as u64));
    for records in table.index().chunks(1024) {
        let count = |record| count_boards(cubes, &table.cube_block(record, only_reachable)?, side);
        let blocks: Vec<Found> = records.par_iter().map(count).collect::<Result<_>>()?;
        blocks.into_iter().for_each(|found| add(&mut counts, found));
        progress.step(records.len() as u64)?;
    }
    for Counts { total, win, loss, draw } in counts.values_mut() {
        [total, win, loss, draw].into_iter().for_each(|count| *count /= cubes.census_unit());
    }
    Ok(counts)
}

fn add(counts: &mut ByPieces, found: Found) {
    for (pieces, value, boards) in found {
        counts.entry(pieces).or_default().add(value, boards);
    }
}

fn count_classes(table: &Table, classes: &Classes, side: Side) -> Found {
    let rules = table.rules();
    let mut weights = Vec::new();
    rules.batch().weights(&classes.keys, &mut weights);
    let classes = classes.keys.iter().zip(&classes.verdicts).zip(weights);
    let wanted = classes.filter(|((key, _), _)| rules.batch().side(**key) == side);
    wanted
        .map(|((&key, verdict), weight)| (pieces(&rules.unpack(key)), verdict.value, weight.into()))
        .collect()
}

/// Each side's pieces, as the board shows them.
fn pieces(position: &Position) -> [u32; 2] {
    let mut pieces = [0; 2];
    for piece in position.board().spots.into_iter().filter_map(|spot| spot.piece) {
        piece.owner.into_iter().chain(piece.beneath).for_each(|owner| pieces[owner] += 1);
    }
    pieces
}
