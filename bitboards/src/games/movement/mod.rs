//! Games of movement. The first group of modules holds what they share.

mod armies;
mod chains;
mod distinct;
mod sparse;
mod spelling;

mod attacco;
mod awithlaknakwe;
mod conspirateurs;
mod cubulous;
mod enclos;
mod maeuschen;
mod oktro;
mod panic_button;
mod patineurs;
mod rescue;
mod swish;
mod tricolor;
mod up_and_add_em;

use crate::Family;

pub(super) const FAMILIES: &[&Family] = &[
    &up_and_add_em::FAMILY,
    &rescue::FAMILY,
    &enclos::FAMILY,
    &panic_button::FAMILY,
    &attacco::FAMILY,
    &oktro::FAMILY,
    &conspirateurs::FAMILY,
    &swish::SWISH,
    &swish::MORRO,
    &tricolor::FAMILY,
    &maeuschen::FAMILY,
    &cubulous::FAMILY,
    &patineurs::FAMILY,
    &awithlaknakwe::FAMILY,
];
