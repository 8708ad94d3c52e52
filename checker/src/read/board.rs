//! The points of the grid that exist, and the lines that the file draws through them.

use std::collections::BTreeMap;

use super::cursor::Cursor;
use super::grid::{Grid, Point, Region};
use super::source::Source;
use crate::fault::{Result, ensure, excerpt};
use crate::game::Cell;

pub struct Board {
    pub grid: Grid,
    /// The point of each cell.
    pub points: Vec<Point>,
    /// The cell of each point of the grid.
    cells: Vec<Option<Cell>>,
    /// The diagonal that a hexagonal tiling lacks, as the product of its step's coordinates.
    pub missing_diagonal: Option<i32>,
    pub groups: BTreeMap<String, Vec<Line>>,
}

#[derive(Clone)]
pub struct Line {
    /// A ring does not repeat its first.
    pub cells: Vec<Cell>,
    pub is_ring: bool,
}

impl Board {
    pub fn read(source: &Source) -> Result<Board> {
        let grid = Grid::read(source)?;
        let missing_diagonal = match source.text_of(source.root, "tiling", "square")?.as_str() {
            "square" => None,
            "hex" => Some(-1),
            "hex-nw" => Some(1),
            other => return Err(format!("the tiling {} is unknown", excerpt(other)).into()),
        };
        let mut drawn = BTreeMap::new();
        for (name, node) in source.root.fields_of("lines")? {
            let line = |node| source.parse(node, |cursor| points_of_line(cursor, &grid));
            drawn.insert(name, node.list()?.into_iter().map(line).collect::<Result<Vec<_>>>()?);
        }
        let holes = match source.root.get("holes") {
            Some(node) => grid.fixed(source, node)?,
            None => grid.region(|_, _| false),
        };
        let is_drawn =
            |it| drawn.get("board").is_none_or(|all| all.iter().flatten().any(|&p| p == it));
        let (mut points, mut cells) = (Vec::new(), Vec::new());
        for (point, is_hole) in grid.points().zip(holes) {
            let exists = !is_hole && is_drawn(point);
            cells.push(exists.then_some(points.len()));
            points.extend(exists.then_some(point));
        }
        ensure!(!points.is_empty(), "the board has no cell");
        let mut board = Board { grid, points, cells, missing_diagonal, groups: BTreeMap::new() };
        for (name, lines) in drawn {
            let lines = lines.iter().map(|points| board.line(points)).collect::<Result<_>>()?;
            board.groups.insert(name.to_owned(), lines);
        }
        Ok(board)
    }

    fn line(&self, points: &[Point]) -> Result<Line> {
        let is_ring = points.len() > 3 && points.first() == points.last();
        let mut cells = Vec::new();
        for &point in &points[usize::from(is_ring)..] {
            let cell = self.cell(point).ok_or("a line leaves the board")?;
            ensure!(!cells.contains(&cell), "a line has a cell twice");
            cells.push(cell);
        }
        Ok(Line { cells, is_ring })
    }

    fn cell(&self, point: Point) -> Option<Cell> {
        self.cells[self.grid.index(point)?]
    }

    pub fn step(&self, cell: Cell, (east, north): Point) -> Option<Cell> {
        let (file, rank) = self.points[cell];
        self.cell((file + east, rank + north))
    }

    /// Whether each cell is in a region of the grid.
    pub fn within(&self, region: Region) -> Vec<bool> {
        region
            .into_iter()
            .zip(&self.cells)
            .filter_map(|(is_in, cell)| cell.map(|_| is_in))
            .collect()
    }
}

fn points_of_line(cursor: &mut Cursor, grid: &Grid) -> Result<Vec<Point>> {
    let mut points = vec![grid.point(cursor)?];
    while !cursor.is_done() {
        points.push(grid.point(cursor)?);
    }
    Ok(points)
}
