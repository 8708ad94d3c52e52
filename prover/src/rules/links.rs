//! Which cells are neighbours, in a form that steps from all cells at once.

use std::collections::BTreeMap;

/// A distance between neighbouring bits, and the lower bit of each such pair.
pub type Link = (u32, u64);

/// The links of some pairs of bits.
pub fn of_pairs(pairs: impl IntoIterator<Item = (u32, u32)>) -> Vec<Link> {
    let mut links: BTreeMap<u32, u64> = BTreeMap::new();
    for (a, b) in pairs {
        *links.entry(a.abs_diff(b)).or_default() |= 1 << a.min(b);
    }
    links.into_iter().collect()
}

#[inline(always)]
pub fn neighbours(links: &[Link], cells: u64) -> u64 {
    links.iter().fold(0, |all, &(by, lows)| all | (cells & lows) << by | cells >> by & lows)
}

/// The cells that have at least two neighbours among some cells.
#[inline(always)]
pub fn beside_two(links: &[Link], cells: u64) -> u64 {
    let (mut once, mut twice) = (0, 0);
    for &(by, lows) in links {
        let (above, below) = ((cells & lows) << by, cells >> by & lows);
        twice |= once & (above | below) | above & below;
        once |= above | below;
    }
    twice
}

/// Those of some cells that they connect to one of the `seeds`.
#[inline(always)]
pub fn flood(links: &[Link], cells: u64, seeds: u64) -> u64 {
    let (mut group, mut before) = (cells & seeds, 0);
    while group != before {
        before = group;
        group |= neighbours(links, group) & cells;
    }
    group
}
