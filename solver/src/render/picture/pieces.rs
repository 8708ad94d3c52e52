//! Pieces, drawn at the origin.

use kalmar_bitboards::Side;
use kalmar_bitboards::board::{Piece, Shade};

use super::projection::Offset;
use super::{colour, stroke, text};

/// A stack shows at most this many discs under its top. Its text gives the height.
const MAX_BENEATH: usize = 7;
const DARK_PAINT: &str = "#20252f";

struct Colours {
    body: &'static str,
    rim: &'static str,
    paint: &'static str,
}

impl Colours {
    fn of(owner: Option<Side>) -> Colours {
        match owner {
            Some(Side::X) => Colours { body: "#1f2a44", rim: "#6b7799", paint: "#f3efe4" },
            Some(Side::O) => Colours { body: "#fffaf0", rim: "#85744f", paint: "#4a4434" },
            None => Colours { body: "#a59c8c", rim: "#575043", paint: DARK_PAINT },
        }
    }
}

/// A piece on an edge, which reaches from `end` to its opposite.
pub(super) fn bar(piece: &Piece, end: Offset) -> String {
    let Colours { body, rim, .. } = Colours::of(piece.owner);
    let core = match (piece.shade, piece.owner) {
        (Shade::Plain, Some(_)) => body,
        (Shade::Plain, None) => rim,
        (shade, _) => colour(shade),
    };
    stroke(end * -1.0, end, rim, 0.3) + &stroke(end * -1.0, end, core, 0.22)
}

/// A piece of this radius, on the pieces beneath it.
pub(super) fn stack(piece: &Piece, radius: f64) -> String {
    let beneath = &piece.beneath[piece.beneath.len().saturating_sub(MAX_BENEATH)..];
    let height = beneath.len() as f64;
    let rise = radius * (0.9 / height).min(0.24);
    let scale = if beneath.is_empty() { radius } else { 0.86 * radius };
    let under = beneath.iter().map(|&side| disc(Some(side)));
    let discs = under.chain([disc(piece.owner) + &face(piece)]);
    let lifted = |(level, drawing): (usize, String)| {
        let y = rise * (height / 2.0 - level as f64);
        format!("<g transform='translate(0 {y:.3}) scale({scale:.3})'>{drawing}</g>")
    };
    discs.enumerate().map(lifted).collect()
}

fn disc(owner: Option<Side>) -> String {
    let Colours { body, rim, .. } = Colours::of(owner);
    format!("<circle r='1' fill='{body}' stroke='{rim}' stroke-width='.06'/>")
}

/// What is painted on a piece: its arms, or else its colour and its text. The owner's letter is a
/// cross or a ring, and in upper case it lies on gold.
fn face(piece: &Piece) -> String {
    let paint = Colours::of(piece.owner).paint;
    if !piece.arms.is_empty() {
        let arm = |&(east, north): &(i32, i32)| {
            let toward = Offset { x: east.into(), y: (-north).into() };
            let tip = toward * (0.78 / toward.distance(Offset::ORIGIN).max(1.0));
            stroke(Offset::ORIGIN, tip, paint, 0.14)
        };
        return piece.arms.iter().map(arm).collect();
    }
    let first = piece.text.chars().next();
    let is_lettered = piece.owner.is_some() && first.and_then(Side::from_letter) == piece.owner;
    let rest = if is_lettered || piece.text == "*" { &piece.text[1..] } else { &piece.text };
    let shade = match piece.shade {
        Shade::Plain if is_lettered && first.is_some_and(char::is_uppercase) => Shade::Yellow,
        shade => shade,
    };
    if shade == Shade::Plain {
        return sign(piece.owner, rest, 2.4, paint);
    }
    let centre = format!("<circle r='.7' fill='{}'/>", colour(shade));
    centre + &sign(piece.owner, rest, 1.6, DARK_PAINT)
}

/// The `writing` within so much `room`, or if there is none the owner's sign.
fn sign(owner: Option<Side>, writing: &str, room: f64, paint: &str) -> String {
    let pen = format!("fill='none' stroke='{paint}' stroke-width='.14'");
    match (writing.chars().count(), owner) {
        (0, Some(Side::X)) => format!("<path d='M-.3-.3l.6.6m0-.6l-.6.6' {pen}/>"),
        (0, Some(Side::O)) => format!("<circle r='.35' {pen}/>"),
        (0, None) => String::new(),
        (letters, _) => text(writing, Offset::ORIGIN, (room / letters as f64).min(1.1), paint),
    }
}
