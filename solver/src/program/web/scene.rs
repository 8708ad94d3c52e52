//! A position as the page needs it: its picture, and the spots by which each move is entered.

use crate::bitboards::board::{Board, Piece, Shade, Shape, Spot};
use crate::{Position, Side};
use serde_json::{Value, json};

use super::call::{self, Call};
use super::refusal::{Refusal, Result};

/// The position after `ply` of the `moves`, or after all of them.
pub fn board(call: &Call) -> Result {
    let mut position = call.origin(&call.rules()?)?;
    let moves = position.read_moves(call.text("moves").unwrap_or_default())?;
    let ply = call.optional("ply")?.unwrap_or(moves.len());
    let (mut played, mut shown) = (Vec::new(), (ply == 0).then(|| position.clone()));
    let mut last = Vec::new();
    for legal in moves {
        let board = position.board();
        played.push(entry(&legal.name, position.side(), &board));
        position = legal.to;
        if played.len() == ply {
            // By number, since a spot's name may change from one position to the next.
            let number = |spot: &Spot| board.spots.iter().position(|other| other == spot);
            last = board.spots_of(&legal.name).into_iter().filter_map(number).collect();
            shown = Some(position.clone());
        }
    }
    let beyond = || Refusal::bad_request(format!("ply {ply} lies beyond the last move"));
    call::json(scene(&shown.ok_or_else(beyond)?, played, &last))
}

fn scene(position: &Position, played: Vec<Value>, last: &[usize]) -> Value {
    let (board, side, mut moves) = (position.board(), position.side(), position.moves());
    moves.sort_by(|a, b| a.name.cmp(&b.name));
    json!({
        "position": position.to_string(),
        "side": side.letter(),
        "outcome": position.outcome().map(crate::documents::outcome),
        "board": {
            "spots": Value::from_iter(board.spots.iter().map(spot)),
            "lines": board.lines,
            "labels": board.labels,
            "notes": board.notes,
        },
        "moves": Value::from_iter(moves.iter().map(|legal| entry(&legal.name, side, &board))),
        "played": played,
        "last": last,
    })
}

fn entry(name: &str, side: Side, board: &Board) -> Value {
    let spots: Vec<&str> = board.spots_of(name).iter().map(|spot| spot.name.as_str()).collect();
    json!({ "move": name, "side": side.letter(), "spots": spots })
}

fn spot(spot: &Spot) -> Value {
    let (shape, toward) = match spot.shape {
        Shape::Square => ("square", None),
        Shape::RowHexagon => ("row_hexagon", None),
        Shape::ColumnHexagon => ("column_hexagon", None),
        Shape::Arrow(toward) => ("arrow", Some(toward)),
        Shape::Segment(toward) => ("segment", Some(toward)),
        Shape::Border(toward) => ("border", Some(toward)),
        _ => ("point", None),
    };
    json!({
        "name": spot.name,
        "at": spot.at,
        "shape": shape,
        "toward": toward,
        "shade": shade(spot.shade),
        "mark": spot.mark,
        "piece": spot.piece.as_ref().map(piece),
    })
}

fn piece(piece: &Piece) -> Value {
    json!({
        "owner": piece.owner.map(Side::letter),
        "text": piece.text,
        "shade": shade(piece.shade),
        "beneath": Vec::from_iter(piece.beneath.iter().map(|side| side.letter())),
        "arms": piece.arms,
    })
}

fn shade(shade: Shade) -> &'static str {
    match shade {
        Shade::Dark => "dark",
        Shade::Blocked => "blocked",
        Shade::Of(side) => ["x", "o"][side],
        Shade::Red => "red",
        Shade::Yellow => "yellow",
        Shade::Green => "green",
        Shade::Blue => "blue",
        _ => "plain",
    }
}
