//! Any position as an SVG picture, drawn from its [`Board`].
//!
//! Styles are attributes, with no sheet and no ids, so pictures can share a page and open in any
//! editor.

mod pieces;
mod projection;

use kalmar_bitboards::board::{Board, Shade, Shape, Spot};
use kalmar_bitboards::{Outcome, Position};
use projection::{Offset, Projection, ViewBox};

use crate::render::markup::{escape, wrap};

const FRAME: &str = "#d6b884";
const PRINT: &str = "#5c4724";
const HEXAGON: &str = "M0-1.1L.953-.55V.55L0 1.1L-.953 .55V-.55Z";
const ARROW: &str = "M-.52-.11H.18V-.4L.74 0L.18 .4V.11H-.52Z";
/// The width of a letter, as a share of its size.
const LETTER_WIDTH: f64 = 0.6;

/// A position as an SVG picture: its board, whose turn it is, and any state beside the board.
///
/// ```
/// let position = kalmar::game("connect-four")?.start().play("4453")?;
/// assert!(kalmar::svg(&position).contains("x to move"));
/// # Ok::<(), kalmar::Error>(())
/// ```
pub fn svg(position: &Position) -> String {
    let board = position.board();
    let projection = Projection::new(&board);
    let ViewBox { left, top, width, height } = projection.bounds(&board);
    let span = width.max(height);
    let text_size = 0.22 + span / 40.0;
    let captions = captions(position, &board, width / text_size / LETTER_WIDTH);
    let spacing = 1.35 * text_size;
    let full_height = height + spacing * (captions.len() as f64 + 0.3);
    let pixels = (720.0 / span).min(30.0);
    let mut parts = vec![
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='{:.0}' height='{:.0}' \
             viewBox='{left:.3} {top:.3} {width:.3} {full_height:.3}' font-family='sans-serif' \
             font-weight='600' text-anchor='middle' stroke-linecap='round' stroke-linejoin='round'>",
            width * pixels,
            full_height * pixels
        ),
        format!("<title>{}</title>", escape(position)),
        format!(
            "<rect x='{left:.3}' y='{top:.3}' width='{width:.3}' height='{full_height:.3}' \
             rx='{:.3}' fill='{FRAME}'/>",
            span / 40.0
        ),
    ];
    parts.extend(layers(&board, &projection));
    for (at, label) in &board.labels {
        parts.push(text(label, projection.place(*at), text_size.min(1.0), PRINT));
    }
    for (line, caption) in captions.iter().enumerate() {
        let y = top + height + spacing * (line as f64 + 0.4);
        parts.push(text(caption, Offset { x: left + width / 2.0, y }, text_size, PRINT));
    }
    parts.push("</svg>\n".to_owned());
    parts.join("\n")
}

/// The cells, the lines printed over them, the other spots, and the pieces on top.
fn layers(board: &Board, projection: &Projection) -> Vec<String> {
    let is_cell = |spot: &&Spot| {
        matches!(spot.shape, Shape::Square | Shape::RowHexagon | Shape::ColumnHexagon)
    };
    let (cells, others): (Vec<&Spot>, Vec<&Spot>) = board.spots.iter().partition(is_cell);
    let placed = |spot: &Spot, drawing: String| {
        format!("<g transform='translate({})'>{drawing}</g>", projection.place(spot.at))
    };
    let mut parts = Vec::from_iter(cells.iter().map(|spot| placed(spot, ground(spot, projection))));
    for &(from, to) in &board.lines {
        parts.push(stroke(projection.place(from), projection.place(to), "#8d7346", 0.06));
    }
    parts.extend(others.iter().map(|spot| placed(spot, ground(spot, projection))));
    for spot in &board.spots {
        let Some(piece) = &spot.piece else { continue };
        let drawing = match projection.half_edge(spot) {
            Some(end) => pieces::bar(piece, end),
            None => pieces::stack(piece, projection.radius),
        };
        parts.push(placed(spot, drawing));
    }
    parts
}

/// An empty spot at the origin, with its mark.
fn ground(spot: &Spot, projection: &Projection) -> String {
    let fill = colour(spot.shade);
    let is_plain = spot.shade == Shade::Plain && spot.mark.is_empty();
    let outline = match (spot.shape, projection.half_edge(spot)) {
        (_, Some(end)) => stroke(end * -0.8, end * 0.8, "#bfa06c", 0.05),
        (Shape::Square, _) => {
            format!("<rect x='-.96' y='-.96' width='1.92' height='1.92' rx='.16' fill='{fill}'/>")
        }
        (Shape::RowHexagon, _) => format!("<path d='{HEXAGON}' fill='{fill}'/>"),
        (Shape::ColumnHexagon, _) => {
            format!("<path d='{HEXAGON}' transform='rotate(30)' fill='{fill}'/>")
        }
        (Shape::Arrow(toward), _) => {
            let degrees = projection.place(toward).degrees();
            format!("<path d='{ARROW}' transform='rotate({degrees:.0})' fill='#a08555'/>")
        }
        _ if is_plain => format!("<circle r='{:.3}' fill='{PRINT}'/>", 0.26 * projection.radius),
        _ => format!(
            "<circle r='{:.3}' fill='{fill}' stroke='{PRINT}' stroke-width='.04'/>",
            1.2 * projection.radius
        ),
    };
    if spot.mark.is_empty() {
        outline
    } else if spot.piece.is_some() && spot.shape == Shape::Square {
        outline + &text(&spot.mark, Offset { x: -0.72, y: -0.7 }, 0.4, PRINT)
    } else {
        outline + &text(&spot.mark, Offset::ORIGIN, projection.radius, PRINT)
    }
}

/// Whose turn it is, and the board's notes, in lines of about so many letters.
fn captions(position: &Position, board: &Board, letters: f64) -> Vec<String> {
    let mut lines = vec![match position.outcome() {
        None => format!("{} to move", position.side()),
        Some(Outcome::Won(winner)) => format!("{winner} has won"),
        Some(Outcome::Draw) => "drawn".to_owned(),
    }];
    for (name, value) in &board.notes {
        lines.extend(wrap(&format!("{name}: {value}"), letters as usize));
    }
    lines
}

fn colour(shade: Shade) -> &'static str {
    match shade {
        Shade::Dark => "#b8935a",
        Shade::Blocked => "#8a7550",
        Shade::Of(side) => ["#9fa9c4", "#fffaf0"][side],
        Shade::Red => "#dd6a58",
        Shade::Yellow => "#f0bf3c",
        Shade::Green => "#62b27a",
        Shade::Blue => "#5f9be0",
        _ => "#f0dfbb",
    }
}

fn stroke(from: Offset, to: Offset, colour: &str, width: f64) -> String {
    format!("<path d='M{from}L{to}' stroke='{colour}' stroke-width='{width}'/>")
}

/// Text about a centre. It is set large and scaled down, since browsers have a least font size.
fn text(text: &str, centre: Offset, size: f64, colour: &str) -> String {
    format!(
        "<text transform='translate({centre}) scale({:.4})' y='7' font-size='20' \
         fill='{colour}'>{}</text>",
        size / 20.0,
        escape(text)
    )
}
