//! One slab of a game with [`ScoringGame`], while the game plays its moves there in all lanes at once.

use smallvec::SmallVec;

use super::scoring_cubes::{LayoutHeader, ScoringCubes, ScoringGame, layout};
use crate::cubes::{CONSTANT, Cube, End, Ending, Filter, Guard, Lanes, Logic, Step};
use crate::geometry::Cells;

/// A board in the middle of a move, and the lanes in which it comes about.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub lanes: Lanes,
    pub marked: Cells,
    /// The cells that are 0, and those that are 1, whatever their axis was.
    known: [Cells; 2],
}

impl Branch {
    /// This branch with some cells set to one value.
    pub fn setting(self, cells: Cells, value: bool) -> Branch {
        let mut known = self.known.map(|known| known - cells);
        known[usize::from(value)] |= cells;
        Branch { known, ..self }
    }

    pub fn marking(self, cell: usize) -> Branch {
        Branch { marked: self.marked.with(cell), ..self }
    }

    pub fn unmarking(self, cells: Cells) -> Branch {
        Branch { marked: self.marked - cells, ..self }
    }
}

pub(crate) struct SlabBuilder<'a, G> {
    /// The board before the move, in all lanes.
    pub start: Branch,
    cubes: &'a ScoringCubes<G>,
    header: LayoutHeader,
    axis_of: [u8; 64],
    cube: &'a mut Cube,
}

impl<'a, G: ScoringGame> SlabBuilder<'a, G> {
    pub(super) fn new(
        cubes: &'a ScoringCubes<G>,
        header: LayoutHeader,
        marked: Cells,
        cube: &'a mut Cube,
    ) -> Self {
        let mut start = Branch { lanes: Lanes::ALL, marked, known: [Cells::EMPTY; 2] };
        let mut axis_of = [CONSTANT; 64];
        for (axis, cell) in (0..).zip(cubes.game.axes(marked).iter()) {
            if axis < cube.axes {
                axis_of[cell] = axis as u8;
            } else {
                start = start.setting(Cells::of(cell), cube.first >> axis & 1 == 1);
            }
        }
        SlabBuilder { start, cubes, header, axis_of, cube }
    }

    pub fn logic(&mut self) -> Logic<'_> {
        Logic { leaves: &mut self.cube.leaves }
    }

    /// The subset of `lanes` in which all these cells of a board have an axis with this value.
    pub fn reading(&self, board: &Branch, cells: Cells, value: bool, lanes: Lanes) -> Lanes {
        let unknown = cells - board.known[usize::from(value)];
        let has_axes = self.cubes.game.axes(board.marked).covers(cells);
        if !has_axes || unknown.meets(board.known[usize::from(!value)]) {
            return Lanes::NONE;
        }
        let axes = unknown.iter().fold(0, |axes, cell| axes | 1 << self.axis_of[cell]);
        lanes.fixing(axes, if value { axes } else { 0 })
    }

    /// The lanes in which `accept` takes the number of these cells that have this value.
    pub fn counting(
        &mut self,
        board: &Branch,
        cells: Cells,
        value: bool,
        accept: impl Fn(u32) -> bool,
    ) -> Lanes {
        let term = |cell| (1, self.reading(board, Cells::of(cell), value, Lanes::ALL));
        let terms: SmallVec<[_; 32]> = cells.iter().map(term).collect();
        self.logic().weighted(&terms, &|count| accept(count as u32))
    }

    /// The part of a branch that is in some lanes, if any is.
    pub fn within(&mut self, branch: Branch, lanes: Lanes) -> Option<Branch> {
        Some(Branch { lanes: self.logic().meet(branch.lanes, lanes)?, ..branch })
    }

    /// The part of a branch that is not in some lanes, if any is.
    pub fn outside(&mut self, branch: Branch, lanes: Lanes) -> Option<Branch> {
        Some(Branch { lanes: self.logic().without(branch.lanes, lanes)?, ..branch })
    }

    /// Closes all other lanes as draws, which no position ever looks at.
    pub(super) fn keep_to(&mut self, positions: Lanes) {
        let others = self.logic().not(positions);
        self.end(others, Ending::Drawn);
    }

    /// Ends the game in some lanes. Of several endings, the first to be added decides.
    pub fn end(&mut self, lanes: Lanes, ending: Ending) {
        let end = End { when: lanes.guard(), filter: lanes.filter, ending };
        self.cube.endings.extend((!lanes.is_none()).then_some(end));
    }

    /// Ends the game for the numbers of ones that `is_over` takes, and tells whether that is all.
    pub fn end_by_ones(&mut self, is_over: impl Fn(u32) -> bool, ending: Ending) -> bool {
        let all = self.cubes.ones(self.header, self.start.marked);
        let mut is_all = true;
        for ones in all.into_iter().flatten() {
            match is_over(ones) {
                true => self.cube.end(Guard::ALL.counting(ones, ones), ending),
                false => is_all = false,
            }
        }
        is_all
    }

    /// Makes it a draw where the mover has no move. Otherwise that is a loss.
    pub fn draw_if_blocked(&mut self) {
        let end = End { when: Guard::ALL, filter: Filter::ALL, ending: Ending::Drawn };
        self.cube.blocked.push(end);
    }

    /// Adds the move that leaves a branch's board, with this header.
    pub fn step(&mut self, branch: Branch, header: LayoutHeader) {
        let ScoringCubes { game, symmetries } = self.cubes;
        let (marked, symmetry) = self.cubes.least(branch.marked);
        // Only lanes that are finished, or are no positions, lead to a layout with no position.
        if self.cubes.ones(header, marked).is_none() {
            return;
        }
        let mut step = Step {
            when: branch.lanes.guard(),
            filter: branch.lanes.filter,
            onward: header.tier - self.header.tier,
            keeps_turn: header.side == self.header.side,
            child: layout(header, marked),
            ..Step::STAY
        };
        for (axis, cell) in game.axes(marked).iter().enumerate() {
            let origin = symmetries.origin(symmetry, cell);
            let [is_zero, is_one] = branch.known.map(|known| known.has(origin));
            step.sources[axis] = if is_zero || is_one { CONSTANT } else { self.axis_of[origin] };
            step.flips |= u32::from(is_one) << axis;
        }
        self.cube.steps.push(step);
    }
}
