//! The games, one file each, in a folder for each kind.

mod boxes;
pub(crate) mod catalogue;
pub(crate) mod classics;
mod common;
mod headline;
mod lines;
mod movement;

use crate::Family;

/// The catalogue, in the order in which it is listed.
const GROUPS: &[&[&Family]] =
    &[headline::FAMILIES, classics::FAMILIES, lines::FAMILIES, boxes::FAMILIES, movement::FAMILIES];
