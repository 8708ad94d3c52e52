//! The exits whose depth has come.

use super::round::within;
use super::sparse::Candidates;
use crate::kernel::{VECTOR_AXES, Vector};
use crate::solve::cube::planes::{DEPTH, LOST, ViewMut, WON};

/// What a scan of the best exits of a slab's open lanes has found.
#[derive(Clone, Copy, Default)]
pub struct Due {
    /// Whether some exit wins at this depth, and whether some loses.
    pub planes: [bool; 2],
    /// Whether those lanes were too many to list as candidates.
    pub are_many: bool,
}

/// Lists the open lanes whose best exit has exactly this depth, and also gives the next depth at
/// which there are any.
#[inline(always)]
pub fn find_due(
    values: &mut ViewMut,
    max_listed: usize,
    depth: u32,
    candidates: &mut Candidates,
) -> (Due, u32) {
    let mut due = Due::default();
    let mut next = u32::MAX;
    for (first, verdicts) in (0u32..).step_by(1 << VECTOR_AXES).zip(values.each()) {
        // A closed lane is both won and lost, and a drawn exit is neither.
        let decided = verdicts[WON] ^ verdicts[LOST];
        if !decided.any() {
            continue;
        }
        let depths = &verdicts[DEPTH..];
        let so_far = within(depths, depth);
        let later = decided & !so_far;
        if next > depth + 1 && later.any() {
            next = next.min(least(depths, later));
        }
        let now = decided & so_far & !within(depths, depth - 1);
        if !now.any() {
            continue;
        }
        let [won, lost] = [now & verdicts[WON], now & verdicts[LOST]];
        due.planes = [due.planes[WON] | won.any(), due.planes[LOST] | lost.any()];
        due.are_many |=
            candidates.winning.len() + candidates.losing.len() + now.count() as usize > max_listed;
        if !due.are_many {
            candidates.winning.extend(won.lanes().map(|lane| first + lane));
            candidates.losing.extend(lost.lanes().map(|lane| (first + lane, 0)));
        }
    }
    (due, next)
}

/// The least depth of some lanes.
#[inline(always)]
fn least(depths: &[Vector], mut lanes: Vector) -> u32 {
    let mut least = 0;
    for (place, &bit) in depths.iter().enumerate().rev() {
        if (lanes & !bit).any() { lanes &= !bit } else { least |= 1 << place }
    }
    least
}
