//! A [`Board`] as JSON, with what its position has forgotten and the moves still tell.

use kalmar_bitboards::Side;
use kalmar_bitboards::board::{Board, Piece, Shade, Shape, Spot};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Picture {
    pub board: Board,
    /// Who took each spot, if that was seen.
    takers: Vec<Option<Side>>,
}

impl Picture {
    pub fn new(board: Board) -> Picture {
        Picture { takers: vec![None; board.spots.len()], board }
    }

    /// The picture of the board that `mover` has made of this one.
    pub fn followed_by(&self, board: Board, mover: Side) -> Picture {
        let mut next = Picture::new(board);
        let spots = self.board.spots.iter().zip(&mut next.board.spots);
        for (number, (before, after)) in spots.enumerate() {
            if after.is_taken {
                next.takers[number] =
                    if before.is_taken { self.takers[number] } else { Some(mover) };
            }
            // A piece that stays keeps its arms, even when they no longer bear on play.
            if let (Some(was), Some(is)) = (&before.piece, &mut after.piece)
                && was.text == is.text
                && is.arms.is_empty()
            {
                is.arms.clone_from(&was.arms);
            }
        }
        next
    }

    /// The numbers of the spots that differ from those of an earlier picture.
    pub fn changes_since(&self, earlier: &Picture) -> Vec<usize> {
        let spots = earlier.board.spots.iter().zip(&self.board.spots).enumerate();
        let changed = spots.filter(|(_, (a, b))| a.piece != b.piece || a.is_taken != b.is_taken);
        changed.map(|(number, _)| number).collect()
    }

    pub fn document(&self) -> Value {
        let spots = self.board.spots.iter().zip(&self.takers);
        json!({
            "spots": Value::from_iter(spots.map(|(it, &taker)| spot(it, taker))),
            "lines": self.board.lines,
            "labels": self.board.labels,
            "notes": self.board.notes,
            "decisive": self.board.decisive,
            "round": self.board.is_round,
        })
    }
}

fn spot(spot: &Spot, taker: Option<Side>) -> Value {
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
        "taker": taker.map(Side::letter),
    })
}

fn piece(piece: &Piece) -> Value {
    json!({
        "owner": piece.owner.map(Side::letter),
        "text": piece.text,
        "shade": shade(piece.shade),
        "beneath": Vec::from_iter(piece.beneath.iter().map(|side| side.letter())),
        "arms": piece.arms,
        "die": piece.die,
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
