//! From a board's half cells to the units of its picture, where a cell is 2 wide and `y` is down.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::ops::Mul;

use kalmar_bitboards::board::{At, Board, Shape, Spot};

/// The distance between rows of regular hexagons, as a share of that within a row.
const HEXAGON_ROWS: f64 = 0.866_025_4;

#[derive(Clone, Copy)]
pub(super) struct Offset {
    pub x: f64,
    pub y: f64,
}

impl Offset {
    pub const ORIGIN: Offset = Offset { x: 0.0, y: 0.0 };

    /// Its direction from the origin, clockwise from east.
    pub fn degrees(self) -> f64 {
        self.y.atan2(self.x).to_degrees()
    }

    pub fn distance(self, other: Offset) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

impl Mul<f64> for Offset {
    type Output = Offset;

    fn mul(self, factor: f64) -> Offset {
        Offset { x: self.x * factor, y: self.y * factor }
    }
}

impl fmt::Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = [self.x, self.y].map(|it| (it * 1000.0).round() / 1000.0 + 0.0);
        write!(f, "{x} {y}")
    }
}

pub(super) struct ViewBox {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

pub(super) struct Projection {
    /// Where the board's `(1, 1)` lies.
    unit: Offset,
    is_hexagonal: bool,
    /// The radius of a piece.
    pub radius: f64,
}

impl Projection {
    pub fn new(board: &Board) -> Projection {
        let has = |shape| board.spots.iter().any(|spot| spot.shape == shape);
        let is_hexagonal = has(Shape::RowHexagon) || has(Shape::ColumnHexagon);
        let has_borders = board.spots.iter().any(|spot| matches!(spot.shape, Shape::Border(_)));
        // Hexagons with borders come spread out, to give each border a place of its own.
        let scale = if is_hexagonal && has_borders { 0.5 } else { 1.0 };
        let x = if has(Shape::ColumnHexagon) { HEXAGON_ROWS } else { 1.0 };
        let y = if has(Shape::RowHexagon) { -HEXAGON_ROWS } else { -1.0 };
        let projection = Projection { unit: Offset { x, y } * scale, is_hexagonal, radius: 0.0 };
        let pitch = if is_hexagonal || has(Shape::Square) { 2.0 } else { projection.pitch(board) };
        Projection { radius: 0.39 * pitch, ..projection }
    }

    pub fn place(&self, (x, y): At) -> Offset {
        Offset { x: f64::from(x) * self.unit.x, y: f64::from(y) * self.unit.y }
    }

    /// From the centre of a segment or a border to one of its ends.
    pub fn half_edge(&self, spot: &Spot) -> Option<Offset> {
        match spot.shape {
            Shape::Segment(toward) => Some(self.place(toward)),
            Shape::Border(toward) => {
                let Offset { x, y } = self.place(toward);
                let length = if self.is_hexagonal { 0.5 / HEXAGON_ROWS } else { 1.0 };
                Some(Offset { x: -y, y: x } * length)
            }
            _ => None,
        }
    }

    /// The box round all that is drawn.
    pub fn bounds(&self, board: &Board) -> ViewBox {
        let spots = board.spots.iter().map(|spot| (spot.at, 0.67 + self.radius));
        let labels = board.labels.iter().map(|label| (label.0, 0.8));
        let ends = board.lines.iter().flat_map(|&(from, to)| [(from, 0.8), (to, 0.8)]);
        let mut xs = Vec::new();
        let mut ys = Vec::new();
        for (at, margin) in spots.chain(labels).chain(ends) {
            let Offset { x, y } = self.place(at);
            xs.extend([x - margin, x + margin]);
            ys.extend([y - margin, y + margin]);
        }
        let [left, top] = [&xs, &ys].map(|it| it.iter().copied().reduce(f64::min).unwrap_or(-4.0));
        let [right, foot] = [&xs, &ys].map(|it| it.iter().copied().reduce(f64::max).unwrap_or(4.0));
        ViewBox { left, top, width: right - left, height: foot - top }
    }

    /// The least distance between two points, up to the diagonal of a cell.
    fn pitch(&self, board: &Board) -> f64 {
        let points = board.spots.iter().filter(|spot| spot.shape == Shape::Point);
        let places: Vec<Offset> = points.map(|spot| self.place(spot.at)).collect();
        let distances = places.iter().flat_map(|a| places.iter().map(|&b| a.distance(b)));
        distances.filter(|&it| it > 0.0).reduce(f64::min).unwrap_or(2.0).min(2.0 * SQRT_2)
    }
}
