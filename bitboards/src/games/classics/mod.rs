//! Games that others have solved, against which results and speed can be compared.

pub(crate) mod connect_four;
mod mnk;
mod quixo;
mod teeko;

use crate::Family;

pub(super) const FAMILIES: &[&Family] = &[
    &mnk::TIC_TAC_TOE,
    &mnk::FAMILY,
    &mnk::PEG_A_RO,
    &mnk::SPOIL_FIVE,
    &mnk::PEGITY,
    &mnk::QUINTRO,
    &mnk::QUINIO,
    &connect_four::FAMILY,
    &quixo::FAMILY,
    &teeko::FAMILY,
];
