//! The printed board: where its boxes and places are, and how it is written and drawn.

use crate::Error;
use crate::board::{At, Board, Piece, Shade, Shape, Spot};
use crate::geometry::{Cells, Grid, Symmetries};

/// What fences are made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Material {
    /// A stick on each side of a box.
    Sticks,
    /// A peg on each side and each corner.
    Pegs,
}

#[derive(Clone)]
pub(super) struct Lattice {
    /// The lattice's cells: boxes, sides and corners.
    grid: Grid,
    material: Material,
    /// The cell of each place that is open at the start, in rising order.
    pub places: Vec<usize>,
    /// The cell and the points of each box.
    pub boxes: Vec<(usize, i32)>,
}

impl Lattice {
    /// The lattice around a rectangle of boxes. The closures tell which sides stand from the
    /// start, and which boxes count double.
    pub fn new(
        size: Grid,
        material: Material,
        is_wall: impl Fn(At) -> bool,
        is_gold: impl Fn(At) -> bool,
    ) -> Lattice {
        let grid = Grid::new(2 * size.width() + 1, 2 * size.height() + 1);
        let (mut places, mut boxes) = (Vec::new(), Vec::new());
        for cell in 0..grid.area() {
            let at = grid.place(cell);
            match (at.0 % 2, at.1 % 2) {
                (1, 1) => boxes.push((cell, if is_gold(at) { 2 } else { 1 })),
                (0, 0) if material == Material::Sticks => {}
                _ if is_wall(at) => {}
                _ => places.push(cell),
            }
        }
        Lattice { grid, material, places, boxes }
    }

    fn place_at(&self, cell: usize) -> Option<usize> {
        self.places.binary_search(&cell).ok()
    }

    /// The places next to a box's cell.
    pub fn around(&self, centre: usize) -> impl Iterator<Item = usize> {
        Grid::COMPASS.into_iter().filter_map(move |way| self.place_at(self.grid.step(centre, way)?))
    }

    /// The permutations of the places that keep the walls and the gold.
    pub fn symmetries(&self) -> Symmetries {
        let gold = self.boxes.iter().filter(|(_, points)| *points > 1).map(|&(cell, _)| cell);
        let kept: [Cells<16>; 2] = [self.places.iter().copied().collect(), gold.collect()];
        let places: Vec<[usize; 2]> = self.places.iter().map(|&cell| [cell; 2]).collect();
        self.grid.symmetries().keeping(&kept).of_links(&places)
    }

    fn dots(&self) -> Grid {
        Grid::new(self.grid.width().div_ceil(2), self.grid.height().div_ceil(2))
    }

    /// The name of the dot at a cell of the lattice, or else just below it or to its left.
    fn dot_name(&self, x: i32, y: i32) -> String {
        let dots = self.dots();
        dots.name((y / 2) as usize * dots.width() + (x / 2) as usize)
    }

    /// The name of the move that fills a place.
    pub fn name(&self, place: usize) -> String {
        let cell = self.places[place];
        let (x, y) = self.grid.place(cell);
        match self.material {
            Material::Sticks => format!("{}-{}", self.dot_name(x, y), self.dot_name(x + 1, y + 1)),
            Material::Pegs => self.grid.name(cell),
        }
    }

    /// A cell's letter when nothing is open.
    fn full_letter(&self, cell: usize) -> char {
        let (x, y) = self.grid.place(cell);
        match (self.material, x % 2, y % 2) {
            (_, 1, 1) => '_',
            (Material::Sticks, 1, 0) => '-',
            (Material::Sticks, 0, 1) => '|',
            _ => '*',
        }
    }

    pub fn write(&self, is_open: impl Fn(usize) -> bool, out: &mut String) {
        let is_open = |cell| self.place_at(cell).is_some_and(&is_open);
        self.grid.write(out, |cell| if is_open(cell) { '.' } else { self.full_letter(cell) });
    }

    /// Reads what [`Lattice::write`] wrote: the open places.
    pub fn read(&self, text: &str) -> Result<Vec<usize>, Error> {
        let mut open = Vec::new();
        for (cell, letter) in self.grid.read(text, ".*_-|")?.into_iter().enumerate() {
            match self.place_at(cell) {
                Some(place) if letter == '.' => open.push(place),
                _ if letter == self.full_letter(cell) => {}
                _ => {
                    let (x, y) = self.grid.place(cell);
                    let (column, row) = (x + 1, self.grid.height() as i32 - y);
                    let cause = format!("letter {column} of row {row} cannot be '{letter}'");
                    return Err(Error::position(cause));
                }
            }
        }
        Ok(open)
    }

    pub fn board(&self, is_open: &dyn Fn(usize) -> bool) -> Board {
        let spots = (0..self.grid.area()).map(|cell| self.spot(cell, is_open)).collect();
        let named = if self.material == Material::Pegs { self.grid } else { self.dots() };
        Board { spots, labels: named.labels(2), ..Board::default() }
    }

    /// What fills a place.
    pub fn pieces(&self) -> Vec<Piece> {
        let letters = if self.material == Material::Pegs { "*" } else { "-|" };
        letters.chars().map(Piece::neutral).collect()
    }

    fn spot(&self, cell: usize, is_open: &dyn Fn(usize) -> bool) -> Spot {
        let pegs = self.material == Material::Pegs;
        let at = if pegs { self.grid.at(cell) } else { self.grid.place(cell) };
        let letter = self.full_letter(cell);
        let shape = match letter {
            '_' => {
                let is_taken = !self.around(cell).any(is_open);
                let (shade, mark) = match is_taken {
                    true => (Shade::Dark, "#"),
                    false if self.boxes.contains(&(cell, 2)) => (Shade::Yellow, "2"),
                    false => (if pegs { Shade::Blocked } else { Shade::Plain }, " "),
                };
                let plain = Spot { is_taken, ..Spot::new("", at, Shape::Square) };
                return plain.shaded(shade).marked(mark);
            }
            '-' => Shape::Segment((1, 0)),
            '|' => Shape::Segment((0, 1)),
            _ if pegs => Shape::Point,
            _ => return Spot::new(self.dot_name(at.0, at.1), at, Shape::Point),
        };
        let place = self.place_at(cell);
        let piece = (!place.is_some_and(is_open)).then(|| Piece::neutral(letter));
        Spot::new(place.map(|place| self.name(place)).unwrap_or_default(), at, shape).holding(piece)
    }
}
