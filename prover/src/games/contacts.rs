//! How pieces touch one another, for the network of a game that falls apart into regions.

use kalmar_bitboards::Side;

use crate::bits::ones;
use crate::rules::Rules;
use crate::rules::links::{self, Link};
use crate::rules::position::{STONES, Sets, stone};
use crate::rules::stencil::Stencil;

/// The most directions that get planes of their own.
const MAX_DIRECTIONS: usize = 4;

/// Cells are neighbours if they follow one another in some move.
#[derive(PartialEq)]
pub struct Contacts(Vec<Link>);

impl Contacts {
    pub fn new(rules: &Rules) -> Option<Contacts> {
        let stencils = || rules.moves.iter().flatten();
        let links = links::of_pairs(stencils().flat_map(neighbouring));
        let reads_stones = stencils().flat_map(|it| &it.terms).any(|term| term.fits & STONES != 0);
        let has_ends = rules.ends.iter().any(|ends| !ends.is_empty());
        (reads_stones && !has_ends && links.len() <= MAX_DIRECTIONS).then_some(Contacts(links))
    }

    pub fn planes(&self) -> usize {
        2 * (3 + self.0.len())
    }

    /// For each side: its pieces with at most one neighbour, with no enemy beside them, and with no
    /// friend; and in each direction its pairs.
    #[inline(always)]
    pub fn features(&self, sets: &Sets, mut push: impl FnMut(u64)) {
        let crowded = links::beside_two(&self.0, sets.of(STONES));
        let beside = Side::BOTH.map(|side| links::neighbours(&self.0, sets.of(stone(side))));
        for side in Side::BOTH {
            let pieces = sets.of(stone(side));
            push(pieces & !crowded);
            push(pieces & !beside[!side]);
            push(pieces & !beside[side]);
            for &(by, lows) in &self.0 {
                push(pieces & lows & pieces >> by);
            }
        }
    }
}

fn neighbouring(stencil: &Stencil) -> impl Iterator<Item = (u32, u32)> {
    let at = |anchor: u32| {
        stencil.terms.windows(2).map(move |pair| (anchor + pair[0].shift, anchor + pair[1].shift))
    };
    ones(stencil.anchors).flat_map(at)
}
