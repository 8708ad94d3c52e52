//! Where the spots of a board lie in a plane.

use std::collections::{BTreeSet, HashMap};

use kalmar_bitboards::board::{At, Board, Shade, Shape, Spot};

/// A rectangle that has a place for every cell of a game.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub height: usize,
    pub width: usize,
    /// The index in a plane of each cell. The top rank comes first.
    pub indices: HashMap<At, usize>,
}

/// The column of each cell, and its row from the bottom.
type Coordinates = HashMap<At, (usize, usize)>;

impl Grid {
    /// The grid of the boards of a game's starts.
    pub fn new(boards: &[Board]) -> Grid {
        let places = BTreeSet::from_iter(boards.iter().flat_map(cells).map(|spot| spot.at));
        let named = by_names(&boards[0]).filter(|named| named.len() == places.len());
        let coordinates = named.unwrap_or_else(|| by_picture(&places));
        let width = coordinates.values().map(|&(column, _)| column + 1).max().unwrap_or(0);
        let height = coordinates.values().map(|&(_, row)| row + 1).max().unwrap_or(0);
        let index = |(at, (column, row))| (at, (height - 1 - row) * width + column);
        Grid { height, width, indices: coordinates.into_iter().map(index).collect() }
    }

    pub fn area(&self) -> usize {
        self.height * self.width
    }
}

/// The spots that can hold a piece, in the order of reading.
pub(super) fn cells(board: &Board) -> Vec<&Spot> {
    let is_hole =
        |it: &Spot| it.shade == Shade::Blocked && it.name.is_empty() && it.piece.is_none();
    let is_cell = |spot: &&Spot| !matches!(spot.shape, Shape::Arrow(_)) && !is_hole(spot);
    let mut cells = Vec::from_iter(board.spots.iter().filter(is_cell));
    cells.sort_by_key(|spot| (-spot.at.1, spot.at.0));
    cells
}

/// The file and rank of each cell, if each has a name of its own such as `c3`. So hexagons make
/// a plain grid, and holes keep their place.
fn by_names(board: &Board) -> Option<Coordinates> {
    let named = |spot: &&Spot| {
        let file = spot.name.bytes().next().filter(u8::is_ascii_lowercase)? - b'a';
        let rank: u8 = spot.name[1..].parse().ok()?;
        Some((spot.at, (usize::from(file), usize::from(rank))))
    };
    let mut coordinates: Coordinates = cells(board).iter().map(named).collect::<Option<_>>()?;
    let first_rank = coordinates.values().map(|&(_, rank)| rank).min()?.min(1);
    coordinates.values_mut().for_each(|(_, rank)| *rank -= first_rank);
    let are_distinct = BTreeSet::from_iter(coordinates.values()).len() == coordinates.len();
    are_distinct.then_some(coordinates)
}

/// A column for each `x` of the picture, and a row for each `y`.
fn by_picture(places: &BTreeSet<At>) -> Coordinates {
    let (xs, ys): (BTreeSet<i32>, BTreeSet<i32>) = places.iter().copied().unzip();
    let cell = |&(x, y): &At| ((x, y), (xs.range(..x).count(), ys.range(..y).count()));
    places.iter().map(cell).collect()
}
