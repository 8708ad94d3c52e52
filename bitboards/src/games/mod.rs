//! The games, one file each, in a folder for each kind.

mod boxes;
mod classics;
mod decisive;
mod headline;
mod king_steps;
mod lines;
mod movement;
mod score;
mod stones;

use crate::Family;

/// The catalogue, in the order in which it is listed.
pub(crate) const GROUPS: &[&[&Family]] =
    &[headline::FAMILIES, classics::FAMILIES, lines::FAMILIES, boxes::FAMILIES, movement::FAMILIES];
