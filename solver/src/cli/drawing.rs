//! A [`Board`] as text for a terminal.

use std::collections::BTreeMap;

use anstyle::{AnsiColor, Style};
use kalmar_bitboards::board::{At, Board, Piece, Shade, Shape, Spot};

use crate::cli::output::{BOLD, DIM, paint, side_style};

/// The board, and its notes under it, with no line end after the last line.
pub fn draw(board: &Board) -> String {
    let mut canvas = Canvas::fitting(board);
    for &(from, to) in &board.lines {
        canvas.line(from, to, THIN, DIM);
    }
    board.spots.iter().for_each(|spot| canvas.strokes(spot));
    for (at, label) in &board.labels {
        canvas.text(*at, &styled(label, DIM));
    }
    let has_points = board.spots.iter().any(|spot| spot.shape == Shape::Point);
    for spot in &board.spots {
        let is_between_points = has_points && spot.shape == Shape::Square && spot.name.is_empty();
        canvas.text(spot.at, &if is_between_points { filler(spot) } else { face(spot) });
    }
    let mut lines = canvas.lines();
    if !board.notes.is_empty() {
        lines.push(String::new());
    }
    lines.extend(board.notes.iter().map(|(name, text)| format!("  {}: {text}", paint(DIM, name))));
    lines.join("\n")
}

type Glyph = (char, Style);

/// Line-drawing characters: horizontal, vertical, rising and falling.
type Pen = [char; 4];
const THIN: Pen = ['─', '│', '╱', '╲'];
const THICK: Pen = ['━', '┃', '╱', '╲'];

fn styled(text: &str, style: Style) -> Vec<Glyph> {
    text.chars().map(|letter| (letter, style)).collect()
}

/// The text at a spot's centre.
fn face(spot: &Spot) -> Vec<Glyph> {
    let ground = colour(spot.shade).unwrap_or(DIM);
    match (spot.shape, &spot.piece) {
        // Colour alone would not tell whose a stroke is.
        (Shape::Segment(_) | Shape::Border(_), Some(Piece { owner: None, .. })) => Vec::new(),
        (_, Some(piece)) => {
            let beneath = piece.beneath.iter().map(|&side| (side.letter(), side_style(side)));
            beneath.chain(styled(&piece.text, piece_style(piece))).collect()
        }
        (_, None) if !spot.mark.is_empty() => styled(&spot.mark, ground),
        (Shape::Segment(_) | Shape::Border(_), None) => Vec::new(),
        (Shape::Arrow(way), None) => vec![(arrow(way), ground)],
        (_, None) => match spot.shade {
            Shade::Blocked => Vec::new(),
            Shade::Plain | Shade::Dark => vec![('·', ground)],
            _ => vec![('◦', ground)],
        },
    }
}

/// The text of a square between points, which must not look like a point itself.
fn filler(spot: &Spot) -> Vec<Glyph> {
    match spot.shade {
        _ if spot.piece.is_some() || !spot.mark.is_empty() => face(spot),
        Shade::Plain | Shade::Blocked => Vec::new(),
        shade => vec![('▒', colour(shade).unwrap_or(DIM))],
    }
}

fn arrow((east, north): At) -> char {
    let arrows = [['↙', '↓', '↘'], ['←', '·', '→'], ['↖', '↑', '↗']];
    arrows[(north.signum() + 1) as usize][(east.signum() + 1) as usize]
}

fn piece_style(piece: &Piece) -> Style {
    colour(piece.shade).map(Style::bold).or(piece.owner.map(side_style)).unwrap_or(BOLD)
}

fn colour(shade: Shade) -> Option<Style> {
    match shade {
        Shade::Of(side) => Some(side_style(side)),
        Shade::Red => Some(AnsiColor::Red.on_default()),
        Shade::Yellow => Some(AnsiColor::Yellow.on_default()),
        Shade::Green => Some(AnsiColor::Green.on_default()),
        Shade::Blue => Some(AnsiColor::Blue.on_default()),
        _ => None,
    }
}

/// A sparse grid of characters, by row and column.
struct Canvas {
    glyphs: BTreeMap<(i32, i32), Glyph>,
    /// How many columns and rows a whole cell takes.
    pitch: (i32, i32),
}

impl Canvas {
    /// An empty canvas at the smallest scale at which nothing on the board overlaps.
    fn fitting(board: &Board) -> Canvas {
        let pieces = || board.spots.iter().filter_map(|spot| spot.piece.as_ref());
        let places =
            || board.spots.iter().map(|it| it.at).chain(board.labels.iter().map(|it| it.0));
        let has_strokes = !board.lines.is_empty() || pieces().any(|piece| !piece.arms.is_empty());
        let has_half_rows = has_strokes || places().any(|(_, y)| y % 2 != 0);
        let has_half_columns = places().any(|(x, _)| x % 2 != 0);
        let widest = board.spots.iter().map(|spot| face(spot).len() as i32).max().unwrap_or(1);
        let columns = match has_half_rows || has_half_columns {
            true => (widest + 2).max(4) / 2 * 2,
            false => (widest + 1).max(3),
        };
        Canvas { glyphs: BTreeMap::new(), pitch: (columns, if has_half_rows { 2 } else { 1 }) }
    }

    fn place(&self, (x, y): At) -> (i32, i32) {
        (-y * self.pitch.1 / 2, x * self.pitch.0 / 2)
    }

    fn text(&mut self, at: At, text: &[Glyph]) {
        let (row, middle) = self.place(at);
        let columns = middle - text.len() as i32 / 2..;
        self.glyphs.extend(columns.zip(text).map(|(column, &glyph)| ((row, column), glyph)));
    }

    /// Draws a spot's line segment or wall, and its piece's arms.
    fn strokes(&mut self, spot: &Spot) {
        let (Some(piece), (x, y)) = (&spot.piece, spot.at) else { return };
        let style = piece_style(piece);
        match spot.shape {
            Shape::Segment((dx, dy)) => self.line((x - dx, y - dy), (x + dx, y + dy), THICK, style),
            Shape::Border((dx, dy)) => {
                let (dx, dy) = (-dy.signum(), dx.signum());
                self.line((x - dx, y - dy), (x + dx, y + dy), THICK, style);
            }
            _ => {}
        }
        let (row, column) = self.place(spot.at);
        let width = face(spot).len() as i32;
        for &(east, north) in &piece.arms {
            let across = match (east.signum(), north) {
                (-1, 0) => -1 - width / 2,
                (1, 0) => width - width / 2,
                (east, _) => east,
            };
            let tip = (row - north.signum(), column + across);
            self.glyphs.insert(tip, (stroke((east, north), THIN), style));
        }
    }

    /// Draws a line without its two end points.
    fn line(&mut self, from: At, to: At, pen: Pen, style: Style) {
        let letter = stroke((to.0 - from.0, to.1 - from.1), pen);
        let ((row, column), end) = (self.place(from), self.place(to));
        let (down, across) = (end.0 - row, end.1 - column);
        let steps = if down == 0 { across.abs() } else { down.abs() };
        for step in 1..steps {
            let part = |whole: i32| (f64::from(whole * step) / f64::from(steps)).round() as i32;
            let place = (row + part(down), column + part(across));
            let letter = match (self.glyphs.get(&place).map(|glyph| glyph.0), letter) {
                (Some('╱' | '╳'), '╲') | (Some('╲' | '╳'), '╱') => '╳',
                (Some('─' | '┼'), '│') | (Some('│' | '┼'), '─') => '┼',
                _ => letter,
            };
            self.glyphs.insert(place, (letter, style));
        }
    }

    fn lines(&self) -> Vec<String> {
        const MARGIN: i32 = 2;
        let left = self.glyphs.keys().map(|place| place.1).min().unwrap_or(0) - MARGIN;
        let top = self.glyphs.keys().next().map_or(0, |place| place.0);
        let (mut lines, mut next) = (Vec::<String>::new(), left);
        for (&(row, column), &(letter, style)) in &self.glyphs {
            let row = (row - top) as usize;
            if row >= lines.len() {
                lines.resize(row + 1, String::new());
                next = left;
            }
            lines[row] += &(" ".repeat((column - next) as usize) + &paint(style, letter));
            next = column + 1;
        }
        lines
    }
}

fn stroke((east, north): At, pen: Pen) -> char {
    match (east, north) {
        (_, 0) => pen[0],
        (0, _) => pen[1],
        _ if (east > 0) == (north > 0) => pen[2],
        _ => pen[3],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strokes_join_their_points_and_arms_clear_their_text() {
        let point = |at| Spot::new("", at, Shape::Point);
        let side = Spot::new("", (1, 0), Shape::Segment((1, 0))).holding(Piece::neutral('-'));
        let tile = Piece::neutral("xp").reaching(vec![(-1, 0), (1, 0), (0, 1)]);
        let mut board = Board::default().note("score", "level");
        board.spots = [(0, 0), (2, 0), (0, 2), (2, 2)].map(point).into();
        board.spots.extend([side, point((6, 0)).holding(tile)]);
        board.lines = vec![((0, 0), (2, 2)), ((0, 2), (2, 0))];
        let drawn = anstream::adapter::strip_str(&draw(&board)).to_string();
        let lines = ["  ·   ·", "    ╳         │", "  ·━━━·     ─xp─", "", "  score: level"];
        assert_eq!(drawn, lines.join("\n"));
    }
}
