//! The counting lemma, for games in which moves only fill empty cells and the last mover wins: a
//! side wins if it can reserve more moves than the other has room for.
//!
//! `docs/proof-format.md` has the argument, and fixes the order of each greedy choice.

use kalmar_bitboards::Side;

use crate::bits::{lowest, tune};
use crate::rules::position::EMPTY;
use crate::rules::stencil::Stencil;
use crate::rules::{Lead, Rules};

/// The one shape of each side.
pub struct Counting([Shape; 2]);

struct Shape {
    stencil: Stencil,
    /// The distances between the anchors of two instances that overlap.
    overlaps: Vec<u32>,
}

impl Counting {
    /// How many planes [`Counting::features`] has.
    pub const PLANES: usize = 4;

    pub fn new(rules: &Rules) -> Option<Counting> {
        let shape = |side: Side| {
            let [stencil] = &rules.moves[side][..] else { return None };
            let shifts = || stencil.terms.iter().map(|term| term.shift);
            let overlaps = shifts().flat_map(|high| shifts().filter(move |&it| it < high).map(move |low| high - low));
            let only_fills = stencil.terms.iter().all(|term| term.fits == EMPTY && term.puts > EMPTY);
            only_fills.then(|| Shape { stencil: stencil.clone(), overlaps: overlaps.collect() })
        };
        let last_mover_wins = rules.stuck < 0 && rules.ends.iter().all(Vec::is_empty);
        Some(Counting([shape(Side::X)?, shape(Side::O)?])).filter(|_| last_mover_wins)
    }

    #[inline(always)]
    fn legal(&self, side: Side, empty: u64) -> Moves<'_> {
        let shape = &self.0[side];
        Moves { shape, anchors: shape.stencil.anchors }.avoiding(!empty)
    }

    /// For each side, the moves that it could make in a row, and those that cannot be spoilt. It
    /// also tells whether the side to move is outlasted, where those counts make that likely.
    #[inline(always)]
    pub fn features(&self, mover: Side, empty: u64) -> ([u64; Counting::PLANES], bool) {
        let (own, other) = (self.legal(mover, empty), self.legal(!mover, empty));
        let real = [own.packing(), other.packing()];
        let safe = [own.avoiding(other.cells()).packing(), other.avoiding(own.cells()).packing()];
        let is_likely = real[1].count() + safe[1].count() + tune!("SLACK", 3.0) as i32 >= 2 * real[0].count();
        let planes = [real[0].anchors, real[1].anchors, safe[0].anchors, safe[1].anchors];
        (planes, is_likely && outlasts(other, own, false))
    }

    /// The lead of the side to move, if counting shows it.
    #[inline(always)]
    pub fn lead(&self, mover: Side, empty: u64) -> Option<Lead> {
        let (own, other) = (self.legal(mover, empty), self.legal(!mover, empty));
        if own.anchors == 0 {
            return Some(-1);
        }
        // Only the side with more room can outlast the other.
        let (own_room, other_room) = (own.packing().count(), other.packing().count());
        match own_room > other_room {
            true => outlasts(own, other, true).then_some(1),
            false => outlasts(other, own, false).then_some(-1),
        }
    }
}

#[derive(Clone, Copy)]
struct Moves<'a> {
    shape: &'a Shape,
    anchors: u64,
}

impl Moves<'_> {
    #[inline(always)]
    fn at(self, anchors: u64) -> Self {
        Moves { anchors, ..self }
    }

    #[inline(always)]
    fn count(self) -> i32 {
        self.anchors.count_ones() as i32
    }

    /// Those that cover none of some cells.
    #[inline(always)]
    fn avoiding(self, cells: u64) -> Self {
        self.at(self.anchors & !self.shape.stencil.touching(cells))
    }

    #[inline(always)]
    fn overlapping(self, cells: u64) -> Self {
        self.at(self.anchors & self.shape.stencil.touching(cells))
    }

    /// Removes the first, and gives its cells.
    #[inline(always)]
    fn take_first(&mut self) -> Option<u64> {
        let first = self.at(lowest(self.anchors));
        self.anchors ^= first.anchors;
        (first.anchors != 0).then(|| first.cells())
    }

    #[inline(always)]
    fn cells(self) -> u64 {
        self.shape.stencil.cover(self.anchors)
    }

    /// Those that no earlier one overlaps. A greedy choice in order takes them all.
    #[inline(always)]
    fn firsts(self) -> Self {
        self.at(self.shape.overlaps.iter().fold(self.anchors, |firsts, by| firsts & !(self.anchors << by)))
    }

    #[inline(always)]
    fn lasts(self) -> Self {
        self.at(self.shape.overlaps.iter().fold(self.anchors, |lasts, by| lasts & !(self.anchors >> by)))
    }

    /// Disjoint moves, chosen from the first.
    #[inline(always)]
    fn packing(mut self) -> Self {
        let mut packed = 0;
        while self.anchors != 0 {
            packed |= self.firsts().anchors;
            self = self.avoiding(self.firsts().cells());
        }
        self.at(packed)
    }

    /// Cells of which every move covers one, chosen from the first move on, and from the last.
    #[inline(always)]
    fn hitting_sets(self) -> [u64; 2] {
        let last_cell = self.shape.stencil.terms.last().map_or(0, |term| term.shift);
        let (mut forwards, mut backwards, mut marks) = (self, self, [0; 2]);
        while forwards.anchors | backwards.anchors != 0 {
            marks[0] |= forwards.firsts().anchors << last_cell;
            marks[1] |= backwards.lasts().anchors;
            forwards = forwards.avoiding(marks[0]);
            backwards = backwards.avoiding(marks[1]);
        }
        marks
    }
}

/// Whether a side with the moves `own` is sure to have the last move.
#[inline(always)]
fn outlasts(own: Moves, other: Moves, moves_first: bool) -> bool {
    let marks = other.hitting_sets();
    let weight = |cells: u64| ((marks[0] & cells).count_ones() + (marks[1] & cells).count_ones()) as i32;
    // No move of the other side may overlap two areas.
    let surroundings = |cells: u64| cells | other.overlapping(cells).cells();
    let safe = own.avoiding(other.cells()).packing();
    let (mut worths, mut areas) = ([0; 64], 0);
    let mut add_area = |worth: i32| {
        worths[areas] = worth;
        areas += 1;
    };

    let mut unblocked = own;
    let mut untried = own.avoiding(safe.cells());
    while let Some(cells) = untried.take_first() {
        let protected = unblocked.avoiding(safe.cells() | cells | other.avoiding(cells).cells());
        if protected.anchors != 0 {
            let protected = protected.packing();
            add_area(2 + 2 * protected.count() + weight(cells | protected.cells()));
            unblocked = unblocked.avoiding(surroundings(cells) | protected.cells());
            untried.anchors &= unblocked.anchors;
        }
    }
    while let Some(cells) = unblocked.avoiding(safe.cells()).take_first() {
        add_area(2 + weight(cells));
        unblocked = unblocked.avoiding(surroundings(cells));
    }
    // What is left overlaps safe moves. One that overlaps just one can be played in its place.
    unblocked = unblocked.overlapping(marks[0] | marks[1]);
    while let Some(cells) = unblocked.take_first() {
        let replaced = safe.overlapping(cells);
        if replaced.count() == 1 {
            add_area(weight(cells));
            unblocked = unblocked.avoiding(surroundings(cells) | replaced.cells());
        }
    }

    // The sides pick the areas in turn, the best first.
    worths[..areas].sort_unstable_by(|a, b| b.cmp(a));
    let gained: i32 = worths[..areas].iter().skip(usize::from(!moves_first)).step_by(2).sum();
    2 * safe.count() + gained + if moves_first { 0 } else { 2 } > weight(u64::MAX)
}
