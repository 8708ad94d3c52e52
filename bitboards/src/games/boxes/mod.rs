//! Games of boxes and paths.

mod beeline;
mod beeline_1984;
mod fences;
mod triade;
mod unordered;

use crate::Family;

pub(super) const FAMILIES: &[&Family] = &[
    &fences::DOTS_AND_BOXES,
    &fences::PEGPEN,
    &fences::SQUARESVILLE,
    &triade::FAMILY,
    &beeline::FAMILY,
    &beeline_1984::FAMILY,
];
