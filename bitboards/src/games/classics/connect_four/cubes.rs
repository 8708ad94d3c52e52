//! Connect Four as cubes, for a board on which the twin's would have too many axes.
//!
//! The layout is the occupied cells and the owners of the bottom rank. Each other piece is an axis,
//! which says whether it is `x`'s.
//!
//! ```text
//!  63              48 47             0
//! | x's on rank 1    | occupied cells |
//! ```
//!
//! Two choices make a large solve quicker. The bottom rank comes first in a layout's number and
//! hardly changes, so a layout's children lie near each other. And the axes go file by file from the
//! outside in, so most rows lie on the high axes, and rule out whole vectors.

use std::ops::RangeInclusive;

use super::ConnectFour;
use super::columns::Word;
use crate::cubes::{
    CONSTANT, Cube, Cubes, Ending, Filter, Guard, Lanes, Layout, Logic, MAX_AXES, Place, Share,
    Step, Tier, choose, deposit,
};
use crate::geometry::{Cells, Stones, Symmetries};
use crate::types::key::Key;
use crate::{Game, KeyReader, KeyWriter, LimitError, Side};

const OWNERS_SHIFT: u32 = 48;

pub(super) struct ColumnCubes<W> {
    game: ConnectFour<W>,
    bottom: Cells,
    /// The cells above the bottom rank, in the order of their axes.
    upper: Vec<usize>,
    rows: Vec<Cells>,
    symmetries: Symmetries,
}

fn layout(occupied: Cells, bottom_of_x: Cells) -> Layout {
    bottom_of_x.words()[0] << OWNERS_SHIFT | occupied.words()[0]
}

fn occupied(layout: Layout) -> Cells {
    Cells::from_words([layout & ((1 << OWNERS_SHIFT) - 1)])
}

fn bottom_of_x(layout: Layout) -> Cells {
    Cells::from_words([layout >> OWNERS_SHIFT])
}

fn mover(occupied: Cells) -> Side {
    Side::BOTH[occupied.count() as usize % 2]
}

impl<W: Word> ColumnCubes<W> {
    /// `None` if even these would have too many axes.
    pub fn new(game: &ConnectFour<W>, symmetric: bool) -> Option<Self> {
        let (width, area) = (game.grid.width(), game.grid.area());
        if area - width > MAX_AXES as usize {
            return None;
        }
        let mirrored = |cell: usize| cell / width * width + width - 1 - cell % width;
        let mut upper = Vec::from_iter(width..area);
        upper.sort_by_key(|&cell| ((cell % width).min(mirrored(cell) % width), cell % width));
        let maps = [(0..area).collect(), (0..area).map(mirrored).collect()];
        Some(ColumnCubes {
            game: game.clone(),
            bottom: (0..width).collect(),
            upper,
            rows: game.grid.lines(game.line),
            symmetries: Symmetries::new(maps).if_used(symmetric),
        })
    }

    /// The cell of each axis.
    fn axis_cells(&self, occupied: Cells) -> impl Iterator<Item = usize> {
        self.upper.iter().copied().filter(move |&cell| occupied.has(cell))
    }

    fn axis_of(&self, occupied: Cells) -> [u8; 64] {
        let mut axes = [CONSTANT; 64];
        self.axis_cells(occupied).zip(0..).for_each(|(cell, axis)| axes[cell] = axis);
        axes
    }

    fn image(&self, symmetry: usize, of: Layout) -> Layout {
        let image = |cells| self.symmetries.image(symmetry, cells);
        layout(image(occupied(of)), image(bottom_of_x(of)))
    }

    /// The least image of a layout, and the symmetry that gives it.
    fn least(&self, layout: Layout) -> (Layout, usize) {
        let images = self.symmetries.all().map(|symmetry| (self.image(symmetry, layout), symmetry));
        images.fold((layout, 0), Ord::min)
    }

    /// The step to an image of a board. Its `new` pieces are `x`'s, and have no axis yet.
    fn step(&self, axis_of: &[u8; 64], board: Layout, symmetry: usize, new: Cells) -> Step {
        let mut step = Step { child: self.image(symmetry, board), ..Step::STAY };
        for (axis, cell) in self.axis_cells(occupied(step.child)).enumerate() {
            let origin = self.symmetries.origin(symmetry, cell);
            step.sources[axis] = axis_of[origin];
            step.flips |= u32::from(new.has(origin)) << axis;
        }
        step
    }

    /// The lowest empty cell of each file that is not full.
    fn playable(&self, occupied: Cells) -> Cells {
        let supported = Cells::from_words([occupied.words()[0] << self.game.grid.width()]);
        ((supported | self.bottom) & self.game.grid.all()) - occupied
    }

    /// The full rows that a side cannot hold. Only the last move can have made one, and its piece
    /// has nothing on top.
    fn forbidden_rows(&self, occupied: Cells, side: Side) -> impl Iterator<Item = Cells> {
        self.rows_within(if side == mover(occupied) { occupied } else { self.covered(occupied) })
    }

    /// The cells that have a piece on top.
    fn covered(&self, occupied: Cells) -> Cells {
        Cells::from_words([occupied.words()[0] >> self.game.grid.width()])
    }

    fn rows_within(&self, cells: Cells) -> impl Iterator<Item = Cells> {
        self.rows.iter().copied().filter(move |&row| cells.covers(row))
    }

    fn is_position(&self, stones: &Stones) -> bool {
        let occupied = stones.occupied();
        let is_sound =
            |side| !self.forbidden_rows(occupied, side).any(|row| stones.of[side].covers(row));
        stones.side == mover(occupied)
            && stones.of[Side::X].count() == occupied.count().div_ceil(2)
            && Side::BOTH.into_iter().all(is_sound)
    }

    /// For each side and full row, the lanes in which the side holds it, if there are any.
    fn holding(
        &self,
        layout: Layout,
        rows: impl Iterator<Item = (Side, Cells)>,
    ) -> impl Iterator<Item = Guard> {
        let axis_of = self.axis_of(occupied(layout));
        rows.filter_map(move |(side, row)| {
            let (bottom, of_x) = (row & self.bottom, row & bottom_of_x(layout));
            let (is_held, value) = match side {
                Side::X => (of_x == bottom, u32::MAX),
                Side::O => (of_x.is_empty(), 0),
            };
            let axes = (row - bottom).iter().fold(0, |axes, cell| axes | 1 << axis_of[cell]);
            is_held.then(|| Guard::ALL.fixing(axes, value))
        })
    }

    /// The lanes that hold each forbidden row.
    fn impossible(&self, layout: Layout) -> impl Iterator<Item = Guard> {
        let of_side =
            move |side| self.forbidden_rows(occupied(layout), side).map(move |it| (side, it));
        self.holding(layout, Side::BOTH.into_iter().flat_map(of_side))
    }

    /// Calls `each` with every way to add so many pieces to a `stack`, on the files from this one on.
    fn each_stack(&self, stack: Cells, file: usize, pieces: usize, each: &mut impl FnMut(Cells)) {
        let grid = self.game.grid;
        if pieces == 0 {
            return each(stack);
        }
        if pieces > (grid.width() - file) * grid.height() {
            return;
        }
        for height in 0..=pieces.min(grid.height()) {
            let column: Cells = (0..height).map(|rank| rank * grid.width() + file).collect();
            self.each_stack(stack | column, file + 1, pieces - height, each);
        }
    }
}

impl<W: Word> Cubes for ColumnCubes<W> {
    fn tiers(&self) -> Vec<Tier> {
        let grid = self.game.grid;
        let mut tiers =
            vec![Tier { half_move: false, cyclic: false, sizes: Vec::new() }; grid.area() + 1];
        // For each number of axes, the ways to share them among so many files that are not empty.
        let mut stacks = vec![1.0];
        for files in 0..=grid.width() as u32 {
            let bottoms = choose(grid.width() as u32, files) * f64::from(files).exp2();
            for (axes, ways) in (0..).zip(&stacks) {
                let layouts = (bottoms * ways / self.symmetries.all().len() as f64).ceil();
                tiers[(files + axes) as usize].sizes.push((axes, layouts));
            }
            let ways = |axes: usize| {
                stacks.iter().take(axes + 1).skip((axes + 1).saturating_sub(grid.height())).sum()
            };
            stacks = (0..stacks.len() + grid.height() - 1).map(ways).collect();
        }
        tiers
    }

    fn children(&self, tier: usize) -> Vec<usize> {
        vec![tier + 1]
    }

    fn layouts(&self, tier: usize) -> Vec<Layout> {
        let mut layouts = Vec::new();
        self.each_stack(Cells::default(), 0, tier, &mut |stack| {
            let bottom = stack & self.bottom;
            let owners = |choice| Cells::from_words([deposit(choice, bottom.words()[0])]);
            let all = (0..1 << bottom.count()).map(|choice| layout(stack, owners(choice)));
            layouts.extend(all.filter(|&it| self.least(it).0 == it));
        });
        layouts.sort_unstable();
        layouts
    }

    fn has_layout(&self, tier: usize, layout: Layout) -> bool {
        let occupied = occupied(layout);
        occupied.count() as usize == tier
            && self.game.grid.all().covers(occupied)
            && occupied.covers(self.covered(occupied))
            && (occupied & self.bottom).covers(bottom_of_x(layout))
    }

    /// Only a lane with the right number of `x`'s pieces is one.
    fn share_of_positions(&self) -> f64 {
        let axes = self.upper.len() as u32;
        choose(axes, axes / 2) / f64::from(axes).exp2()
    }

    fn axes(&self, layout: Layout) -> u32 {
        (occupied(layout) - self.bottom).count()
    }

    fn lanes(&self, layout: Layout) -> Guard {
        match occupied(layout).count().div_ceil(2).checked_sub(bottom_of_x(layout).count()) {
            Some(ones) => Guard::ALL.counting(ones, ones),
            None => Guard::ALL.counting(1, 0),
        }
    }

    fn has_exact_counts(&self) -> bool {
        true
    }

    fn views(&self) -> usize {
        1
    }

    fn side(&self, layout: Layout, _: usize) -> Option<Side> {
        Some(mover(occupied(layout)))
    }

    fn view_after(&self, _: usize, _: u8, _: bool) -> usize {
        0
    }

    fn describe(&self, _: usize, parent: Layout, cube: &mut Cube) -> Result<(), LimitError> {
        let (occupied, side) = (occupied(parent), mover(occupied(parent)));
        // Lanes that are no positions are closed as draws, which are zeros and compress well.
        for when in self.impossible(parent) {
            if when.within(cube.first, cube.axes) == Some(Guard::ALL) {
                cube.endings.clear();
                cube.end(Guard::ALL, Ending::Drawn);
                return Ok(());
            }
            cube.end(when, Ending::Drawn);
        }
        let fresh = self.rows_within(occupied).filter(|&row| !self.covered(occupied).covers(row));
        for when in self.holding(parent, fresh.map(|row| (!side, row))) {
            cube.end(when, Ending::Lost);
        }
        if self.playable(occupied).is_empty() {
            cube.end(Guard::ALL, Ending::Drawn);
        }
        let axis_of = self.axis_of(occupied);
        for cell in self.playable(occupied).iter() {
            let piece = Cells::from_iter([cell]);
            let of_x = if side == Side::X { piece } else { Cells::default() };
            let board = layout(occupied | piece, bottom_of_x(parent) | of_x & self.bottom);
            let step = self.step(&axis_of, board, self.least(board).1, of_x);
            cube.steps.push(Step { onward: 1, ..step });
        }
        Ok(())
    }

    fn describe_wins(
        &self,
        tier: usize,
        layout: Layout,
        cube: &mut Cube,
    ) -> Result<(), LimitError> {
        self.describe(tier, layout, cube)?;
        let occupied = occupied(layout);
        let playable = self.playable(occupied);
        let lacks_one = |row: &&Cells| (**row - occupied).count() == 1 && row.meets(playable);
        let threats =
            self.rows.iter().filter(lacks_one).map(|&row| (mover(occupied), row & occupied));
        cube.wins.extend(self.holding(layout, threats).map(|when| (when, Filter::ALL)));
        Ok(())
    }

    fn symmetries(&self, layout: Layout, own: &mut Vec<Step>) -> u32 {
        let before = own.len();
        let keeping = self.symmetries.all().skip(1).filter(|&it| self.image(it, layout) == layout);
        own.extend(keeping.map(|symmetry| {
            self.step(&self.axis_of(occupied(layout)), layout, symmetry, Cells::default())
        }));
        (self.symmetries.all().len() / (1 + own.len() - before)) as u32
    }

    fn pieces(&self, layout: Layout) -> RangeInclusive<u32> {
        occupied(layout).count()..=occupied(layout).count()
    }

    fn shares(&self, layout: Layout, _: usize, cube: &mut Cube, out: &mut Vec<Share>) {
        let rows = self.impossible(layout).filter_map(|it| it.within(cube.first, cube.axes));
        let rows = Vec::from_iter(rows.map(|it| Lanes::ALL.fixing(it.fixed, it.value)));
        let logic = &mut Logic { leaves: &mut cube.leaves };
        let impossible = logic.any(&rows);
        let possible = logic.not(impossible);
        let counted = self.lanes(layout).within(cube.first, cube.axes);
        let pieces = occupied(layout).count();
        out.extend(counted.filter(|_| !possible.is_none()).map(|counted| Share {
            when: counted.fixing(possible.fixed, possible.value),
            filter: possible.filter,
            pieces: [pieces.div_ceil(2), pieces / 2],
        }));
    }

    fn locate(&self, key: Key) -> Option<Place> {
        let stones: Stones = self.game.stones(&self.game.unpack(&mut KeyReader(key))).resized();
        let of_x = stones.of[Side::X];
        let board = layout(stones.occupied(), of_x & self.bottom);
        let step = self.step(&[CONSTANT; 64], board, self.least(board).1, of_x);
        let tier = stones.occupied().count() as usize;
        let place = Place { tier, layout: step.child, lane: step.flips, view: 0 };
        self.is_position(&stones).then_some(place)
    }

    fn keys(&self, layout: Layout, entries: &[(u32, usize)], out: &mut Vec<Option<Key>>) {
        let occupied = occupied(layout);
        out.extend(entries.iter().map(|&(lane, _)| {
            let axes = self.axis_cells(occupied).zip(0..).filter(|(_, axis)| lane >> axis & 1 == 1);
            let of_x = bottom_of_x(layout) | axes.map(|(cell, _)| cell).collect();
            let stones = Stones { of: [of_x, occupied - of_x], side: mover(occupied) };
            let position =
                self.is_position(&stones).then(|| self.game.in_columns(stones.resized()))?;
            Some(KeyWriter::key(|key| self.game.pack(&position, key)))
        }));
    }
}
