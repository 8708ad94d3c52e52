//! Counting every board of a table, by each side's pieces.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use kalmar_bitboards::internal::Cubes;
use kalmar_bitboards::{Position, Side};
use rayon::prelude::*;

use crate::engines::count_boards;
use crate::table::Classes;
use crate::{Counts, Progress, Result, Table, Value};

/// So many boards with these pieces of `x` and `o` have this value.
type Found = Vec<([u32; 2], Value, u64)>;

/// Counts the boards of a table with `side` to move, by how many pieces `x` and `o` have on them,
/// with no reduction by symmetry.
///
/// A table of the cube engine holds boards whether or not they can arise in play, and they all
/// count. One of the general engine holds only those that can.
///
/// # Errors
/// If the table is damaged.
pub fn count(
    table: &Table,
    side: Side,
    progress: &dyn Progress,
) -> Result<BTreeMap<[u32; 2], Counts>> {
    let mut counts: BTreeMap<[u32; 2], Counts> = BTreeMap::new();
    let mut add = |found: Found| {
        found.into_iter().for_each(|(pieces, value, boards)| {
            counts.entry(pieces).or_default().add(value, boards)
        });
    };
    match table.cubes() {
        Some(cubes) => {
            progress.begin("counting", Some(table.index().len() as u64));
            for records in table.index().chunks(1024) {
                let count = |record| count_boards(cubes, &table.cube_block(record, false)?, side);
                records
                    .par_iter()
                    .map(count)
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .for_each(&mut add);
                progress.step(records.len() as u64)?;
            }
        }
        None => {
            let count = |classes: &Classes| Ok(count_classes(table, classes, side));
            table.scan(0..=u32::MAX, ("counting", progress), count, |found| {
                add(found);
                Ok(ControlFlow::Continue(()))
            })?;
        }
    }
    let unit = table.cubes().map_or(1, Cubes::census_unit);
    for Counts { total, win, loss, draw } in counts.values_mut() {
        [total, win, loss, draw].into_iter().for_each(|count| *count /= unit);
    }
    Ok(counts)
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
