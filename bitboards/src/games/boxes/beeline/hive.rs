//! Beeline's board: upright columns of hexagons, numbered column by column from the foot.
//!
//! ```text
//!       6
//!   2       9
//!       5
//!   1       8
//!       4
//!   0       7
//!       3
//!   a   b   c
//! ```

use crate::board::At;
use crate::geometry::Cells;
use crate::{Error, Options, Side};

/// Room for the cells of the largest board.
pub(super) const MAX_CELLS: usize = 384;

/// One of the six directions, clockwise from north.
pub(super) type Way = u8;

/// Each way's name, and its step in a picture.
pub(super) const WAYS: [(&str, At); 6] = [
    ("n", (0, 2)),
    ("ne", (2, 1)),
    ("se", (2, -1)),
    ("s", (0, -2)),
    ("sw", (-2, -1)),
    ("nw", (-2, 1)),
];

pub(super) struct Hive {
    /// The cells of each column.
    pub columns: Vec<std::ops::Range<usize>>,
    /// Where each cell lies in a picture.
    pub places: Vec<At>,
    steps: Vec<[Option<u16>; 6]>,
    pub usable: [Cells<{ MAX_CELLS / 64 }>; 2],
    pub homes: [usize; 2],
}

impl Hive {
    /// Declares the options `columns`, `height` and `rim`.
    pub fn from_options(options: &mut Options) -> Result<Hive, Error> {
        let columns: usize = options.number("columns", 21, 1..=25, "The columns, an odd number")?;
        let height = options.number("height", 17, 3..=21, "The cells of the middle column")?;
        let rim = options.flag("rim", true, "Whether each player has half the rim alone")?;
        if columns.is_multiple_of(2) {
            return Err(Error::option(format!("columns must be odd, unlike {columns}")));
        }
        if height <= columns / 2 {
            let least = columns / 2 + 1;
            return Err(Error::option(format!("columns={columns} needs height={least} or more")));
        }
        if rim && height < 7 {
            return Err(Error::option("rim=yes needs height=7 or more, to keep the homes apart"));
        }
        Ok(Hive::new(columns, height, rim))
    }

    fn new(width: usize, height: usize, has_rim: bool) -> Hive {
        let mut columns = Vec::new();
        let mut places = Vec::new();
        let mut usable = [Cells::EMPTY; 2];
        for column in 0..width {
            let out = column.abs_diff(width / 2);
            let length = height - out;
            columns.push(places.len()..places.len() + length);
            for row in 0..length {
                let y = 2 * row + out;
                let from_end = row.min(length - 1 - row);
                let is_rim = out == width / 2 || from_end == 0 || from_end == 1 && out <= 1;
                for (cells, is_far_half) in usable.iter_mut().zip([y >= height, y + 1 < height]) {
                    if is_far_half || !(has_rim && is_rim) {
                        *cells = cells.with(places.len());
                    }
                }
                places.push((2 * column as i32, y as i32));
            }
        }
        let cell_at = |at: At| places.binary_search(&at).ok().map(|cell| cell as u16);
        let around = |&(x, y): &At| WAYS.map(|(_, (dx, dy))| cell_at((x + dx, y + dy)));
        let steps = places.iter().map(around).collect();
        let middle = &columns[width / 2];
        let inset = if has_rim { 2 } else { 0 };
        let homes = [middle.start + inset, middle.end - 1 - inset];
        Hive { columns, places, steps, usable, homes }
    }

    pub fn cells(&self) -> std::ops::Range<usize> {
        0..self.places.len()
    }

    /// All cells but the homes, whose nodes never change.
    pub fn open_cells(&self) -> impl Iterator<Item = usize> {
        self.cells().filter(|cell| !self.homes.contains(cell))
    }

    #[inline]
    pub fn step(&self, cell: usize, way: Way) -> Option<usize> {
        self.steps[cell][usize::from(way)].map(usize::from)
    }

    #[inline]
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.steps[cell].into_iter().flatten().map(usize::from)
    }

    #[inline]
    pub fn touch(&self, a: usize, b: usize) -> bool {
        self.steps[a].contains(&Some(b as u16))
    }

    /// Whose home a cell is, or who alone may use it.
    pub fn owner(&self, cell: usize) -> Option<Side> {
        let is_sole_user = |side: Side| (self.usable[side] - self.usable[!side]).has(cell);
        Side::BOTH.into_iter().find(|&side| self.homes[side] == cell || is_sole_user(side))
    }

    fn column_and_row(&self, cell: usize) -> (usize, usize) {
        let column = self.places[cell].0 as usize / 2;
        (column, cell - self.columns[column].start)
    }

    /// The cell's image in the middle column.
    pub fn mirror(&self, cell: usize) -> usize {
        let (column, row) = self.column_and_row(cell);
        self.columns[self.columns.len() - 1 - column].start + row
    }

    pub fn name(&self, cell: usize) -> String {
        let (column, row) = self.column_and_row(cell);
        format!("{}{}", char::from(b'a' + column as u8), row + 1)
    }
}
