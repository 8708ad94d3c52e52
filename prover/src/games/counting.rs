//! The counting lemma, for games in which moves only fill empty cells and the last mover wins: a
//! side wins if it can reserve more moves than the other has room for.
//!
//! `docs/proof-format.md` has the argument, and fixes the order of each greedy choice.

use kalmar_bitboards::Side;

use crate::bits::{highest, lowest, tune};
use crate::rules::position::EMPTY;
use crate::rules::stencil::Stencil;
use crate::rules::{Lead, Rules};

/// The one shape of each side.
pub struct Counting([Stencil; 2]);

impl Counting {
    pub fn new(rules: &Rules) -> Option<Counting> {
        let shape = |side: Side| match &rules.moves[side][..] {
            [only] if only.terms.iter().all(|it| it.fits == EMPTY && it.puts > EMPTY) => Some(only.clone()),
            _ => None,
        };
        let last_mover_wins = rules.stuck < 0 && rules.ends.iter().all(Vec::is_empty);
        Some(Counting([shape(Side::X)?, shape(Side::O)?])).filter(|_| last_mover_wins)
    }

    /// The lead of the side to move, if counting shows it.
    #[inline(always)]
    pub fn lead(&self, mover: Side, empty: u64) -> Option<Lead> {
        let legal = |side: Side| {
            let shape = &self.0[side];
            Moves { shape, anchors: shape.anchors & !shape.touching(!empty) }
        };
        let (own, other) = (legal(mover), legal(!mover));
        if own.anchors == 0 {
            return Some(-1);
        }
        let excess = own.anchors.count_ones() as i32 - other.anchors.count_ones() as i32;
        if excess >= tune!("EXC", 0.0) as i32 && outlasts(own, other, true) {
            return Some(1);
        }
        (-excess >= tune!("EXC", 0.0) as i32 && outlasts(other, own, false)).then_some(-1)
    }
}

#[derive(Clone, Copy)]
struct Moves<'a> {
    shape: &'a Stencil,
    anchors: u64,
}

impl Moves<'_> {
    /// Those that cover none of some cells.
    #[inline(always)]
    fn avoiding(self, cells: u64) -> Self {
        Moves { anchors: self.anchors & !self.shape.touching(cells), ..self }
    }

    #[inline(always)]
    fn cells(self) -> u64 {
        self.shape.cover(self.anchors)
    }

    /// Disjoint moves, chosen from the first: their number and their cells.
    #[inline(always)]
    fn packing(mut self) -> (i32, u64) {
        let (mut count, mut packed) = (0, 0);
        while self.anchors != 0 {
            let cells = self.shape.cover(lowest(self.anchors));
            (count, packed) = (count + 1, packed | cells);
            self = self.avoiding(cells);
        }
        (count, packed)
    }

    /// Cells of which every move covers one, chosen from the first move on, and from the last.
    #[inline(always)]
    fn hitting_sets(self) -> [u64; 2] {
        let (mut forwards, mut backwards, mut marks) = (self, self, [0; 2]);
        while forwards.anchors | backwards.anchors != 0 {
            marks[0] |= highest(self.shape.cover(lowest(forwards.anchors)));
            marks[1] |= highest(backwards.anchors);
            forwards = forwards.avoiding(marks[0]);
            backwards = backwards.avoiding(marks[1]);
        }
        marks
    }
}

#[inline(always)]
fn outlasts(own: Moves, other: Moves, moves_first: bool) -> bool {
    let marks = other.hitting_sets();
    let weight = |cells: u64| ((marks[0] & cells).count_ones() + (marks[1] & cells).count_ones()) as i32;
    let (safe, taken) = own.avoiding(other.cells()).packing();
    let mut free = own.avoiding(taken);

    let (mut worths, mut areas) = ([0; 64], 0);
    for must_protect in [true, false] {
        let mut untried = free.anchors;
        while untried & free.anchors != 0 {
            let anchor = lowest(untried & free.anchors);
            untried &= !anchor;
            let cells = own.shape.cover(anchor);
            let spared = other.avoiding(cells);
            let (protected, more_cells) = match must_protect {
                true => free.avoiding(cells | spared.cells()).packing(),
                false => (0, 0),
            };
            if must_protect && protected == 0 {
                continue;
            }
            worths[areas] = 2 * (1 + protected) + weight(cells | more_cells);
            areas += 1;
            let spoiling = other.shape.cover(other.anchors ^ spared.anchors);
            free = free.avoiding(cells | more_cells | spoiling);
        }
    }

    // The sides pick the areas in turn, the best first.
    worths[..areas].sort_unstable_by(|a, b| b.cmp(a));
    let gained: i32 = worths[..areas].iter().skip(usize::from(!moves_first)).step_by(2).sum();
    2 * safe + gained + if moves_first { 0 } else { 2 } > weight(u64::MAX)
}
