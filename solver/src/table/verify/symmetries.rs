//! Trying a game's symmetries on its plain rules.
//!
//! An entry stands for all images of one position. That is right if each image ends as that
//! position does, and its moves lead to the same classes.

use std::collections::BTreeSet;

use kalmar_bitboards::internal::{Batch, Expansion, Key};
use rayon::prelude::*;

use crate::Result;
use crate::table::Table;

/// How many of the first entries are all tried. Trying one costs as much as checking a few.
const ALWAYS_TRIED: u64 = 1 << 14;
/// The stride among later entries. A prime does not fall in step with the lanes of a cube.
const STRIDE: u64 = 127;

/// Tries the symmetries on some entries, which follow `checked` others.
pub(super) fn check(table: &Table, keys: &[Key], checked: u64) -> Result<()> {
    let rules = table.rules();
    let is_tried = |number: u64| number < ALWAYS_TRIED || number.is_multiple_of(STRIDE);
    let tried = keys.par_iter().enumerate().filter(|(at, _)| is_tried(checked + *at as u64));
    let Some(pair) = tried.find_map_first(|(_, &key)| unlike_images(rules.batch(), key)) else {
        return Ok(());
    };
    let [one, other] = pair.map(|key| rules.unpack(key));
    Err(table.damaged(format!("it takes {one} and {other} to be alike, but the rules do not")))
}

/// Two images of a position that do not play alike, if it has such.
fn unlike_images(batch: &dyn Batch, key: Key) -> Option<[Key; 2]> {
    let mut images = Vec::new();
    batch.images(key, &mut images);
    if images.len() < 2 {
        return None;
    }
    let mut expansion = Expansion::default();
    // If this fails, so does the check of the entry itself.
    batch.expand(&images, &mut expansion).ok()?;
    let play = |image: usize| {
        let node = &expansion.nodes[image];
        (node.side, node.outcome, BTreeSet::from_iter(&expansion.children[node.children()]))
    };
    let first = play(0);
    let unlike = (1..images.len()).find(|&image| play(image) != first)?;
    Some([images[0], images[unlike]])
}
