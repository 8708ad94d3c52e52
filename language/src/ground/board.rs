//! The cells of a board.
//!
//! A *point* is a place on the whole grid. A *cell* is a point that exists, and cells are numbered
//! without gaps from `a1`, rank after rank.

use kalmar_bitboards::geometry::{Cells, Grid};

use crate::limits;

pub type Cell = u16;
/// A set of cells, or of points, on a board of any size.
pub type Zone = Cells<{ limits::WORDS }>;
/// A step in files and ranks.
pub type Direction = (i32, i32);

/// The shape of the cells. A grid of hexagons is a square grid that keeps only one diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiling {
    Square,
    /// Hexagons that touch along `ne` and `sw`, so `a1` is an obtuse corner.
    HexNe,
    /// Hexagons that touch along `nw` and `se`, so `a1` is an acute corner.
    HexNw,
}

impl Tiling {
    /// Whether the board has lines in a compass direction.
    pub fn has_lines(self, (east, north): Direction) -> bool {
        match self {
            Tiling::Square => true,
            Tiling::HexNe => east * north != -1,
            Tiling::HexNw => east * north != 1,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Board {
    pub grid: Grid,
    pub tiling: Tiling,
    /// The point of each cell, and the cell of each point.
    points: Vec<usize>,
    cells: Vec<Option<Cell>>,
    /// The named groups of lines.
    pub groups: Vec<(String, Vec<Line>)>,
}

/// Cells in a row. A ring does not repeat its first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    pub cells: Vec<Cell>,
    pub is_ring: bool,
}

impl Line {
    /// Each two cells that are next to each other.
    pub fn links(&self) -> impl Iterator<Item = (Cell, Cell)> + '_ {
        let closing = self.cells.first().filter(|_| self.is_ring);
        self.cells.iter().copied().zip(self.cells.iter().skip(1).chain(closing).copied())
    }
}

impl Board {
    /// The board of these points, with no lines yet.
    pub fn new(grid: Grid, tiling: Tiling, points: Zone) -> Board {
        let points: Vec<usize> = points.iter().collect();
        let mut cells = vec![None; grid.area()];
        for (cell, &point) in (0..).zip(&points) {
            cells[point] = Some(cell);
        }
        Board { grid, tiling, points, cells, groups: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn cells(&self) -> std::ops::Range<Cell> {
        0..self.len() as Cell
    }

    pub fn cell_of(&self, point: usize) -> Option<Cell> {
        self.cells[point]
    }

    /// The cells of some points.
    pub fn zone_of(&self, points: Zone) -> Zone {
        points.iter().filter_map(|point| self.cells[point].map(usize::from)).collect()
    }

    /// A cell's file and rank, counted from 0.
    pub fn place(&self, cell: Cell) -> (i32, i32) {
        self.grid.place(self.points[usize::from(cell)])
    }

    pub fn at(&self, (file, rank): (i32, i32)) -> Option<Cell> {
        self.cells[self.grid.cell(file, rank)?]
    }

    pub fn step(&self, cell: Cell, (east, north): Direction) -> Option<Cell> {
        let (file, rank) = self.place(cell);
        self.at((file + east, rank + north))
    }

    pub fn name(&self, cell: Cell) -> String {
        self.grid.name(self.points[usize::from(cell)])
    }

    pub fn group(&self, name: &str) -> Option<&[Line]> {
        self.groups.iter().find(|group| group.0 == name).map(|group| &*group.1)
    }

    /// The ranks that have a cell, from the top.
    pub fn ranks(&self) -> Vec<Vec<Cell>> {
        let cells: Vec<Cell> = self.cells().collect();
        let ranks = cells.chunk_by(|&a, &b| self.place(a).1 == self.place(b).1);
        ranks.rev().map(<[Cell]>::to_vec).collect()
    }
}
