//! A position as the page needs it: its picture, and the spots by which each move is entered.

use std::collections::HashMap;

use kalmar_bitboards::board::{Board, Spot};
use kalmar_bitboards::{Move, Position};
use serde::Serialize;
use serde_json::Value;

use super::call::{self, Call};
use super::picture::Picture;
use super::refusal::{Refusal, Result};
use crate::api::documents;

#[derive(Serialize)]
struct Scene {
    position: String,
    side: char,
    outcome: Value,
    board: Value,
    moves: Vec<Entry>,
    routes: Vec<Entry>,
    origin: Option<String>,
    played: Vec<Entry>,
    ply: usize,
    last: Vec<usize>,
    changed: Vec<usize>,
    problem: Option<String>,
}

/// One way to enter a move.
#[derive(PartialEq, Serialize)]
struct Entry {
    #[serde(rename = "move")]
    name: String,
    side: char,
    spots: Vec<String>,
}

/// A position on the line of play, and how it came about.
#[derive(Clone)]
struct Stage {
    position: Position,
    picture: Picture,
    ply: usize,
    last: Vec<usize>,
    changed: Vec<usize>,
}

/// The position after `ply` of the `moves`, or after all of them.
pub fn board(call: &Call) -> Result {
    let rules = call.rules()?;
    let mut excuse = Excuse { is_lenient: call.flag("lenient")?, first: None };
    let origin = excuse.of(call.origin(&rules))?.unwrap_or_else(|| rules.start());
    let moves = call.text("moves").filter(|_| excuse.first.is_none()).unwrap_or_default();
    let ply: Option<usize> = excuse.of(call.optional("ply"))?.flatten();

    call.check_width(&origin)?;
    let line = excuse.of(origin.read_moves(moves).map_err(Refusal::from))?;
    let line = line.unwrap_or_else(|| legal_beginning(&origin, moves));

    let mut stage = Stage::first(origin.clone());
    let mut shown = None;
    let mut played = Vec::new();
    for legal in line {
        played.push(stage.entry(&legal.name, &legal.name));
        let next = stage.after(legal);
        if Some(stage.ply) == ply {
            shown = Some(stage);
        }
        stage = next;
    }
    if let Some(ply) = ply.filter(|&ply| ply > played.len()) {
        excuse
            .of::<()>(Err(Refusal::bad_request(format!("ply {ply} lies beyond the last move"))))?;
    }
    let shown = shown.unwrap_or(stage);
    call.check_width(&shown.position)?;
    let origin = (origin != rules.start()).then(|| origin.to_string());
    call::json(Scene { origin, played, problem: excuse.first, ..shown.scene() })
}

/// The moves of a list up to the word that has its first mistake.
fn legal_beginning(origin: &Position, moves: &str) -> Vec<Move> {
    let words: Vec<&str> = moves.split_whitespace().flat_map(|it| origin.split_moves(it)).collect();
    let read = |count: usize| origin.read_moves(&words[..count].join(" "));
    let counts: Vec<usize> = (1..=words.len()).collect();
    read(counts.partition_point(|&count| read(count).is_ok())).unwrap_or_default()
}

/// Lets a lenient call go on past a mistake.
struct Excuse {
    is_lenient: bool,
    first: Option<String>,
}

impl Excuse {
    fn of<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(refusal) if self.is_lenient => {
                self.first.get_or_insert(refusal.cause);
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}

impl Stage {
    fn first(position: Position) -> Stage {
        let picture = Picture::new(position.board());
        Stage { position, picture, ply: 0, last: Vec::new(), changed: Vec::new() }
    }

    fn after(&self, played: Move) -> Stage {
        let picture = self.picture.followed_by(played.to.board(), self.position.side());
        Stage {
            last: numbers(&self.picture.board, &played.name),
            changed: picture.changes_since(&self.picture),
            position: played.to,
            picture,
            ply: self.ply + 1,
        }
    }

    fn entry(&self, name: &str, route: &str) -> Entry {
        let spots = self.picture.board.spots_of(route);
        Entry {
            name: name.to_owned(),
            side: self.position.side().letter(),
            spots: spots.iter().map(|spot| spot.name.clone()).collect(),
        }
    }

    /// The scene, less the line of play.
    fn scene(self) -> Scene {
        let mut moves = self.position.moves();
        moves.sort_by(|a, b| a.name.cmp(&b.name));
        Scene {
            position: self.position.to_string(),
            side: self.position.side().letter(),
            outcome: self.position.outcome().map(documents::outcome).into(),
            board: self.picture.document(),
            routes: self.routes(&moves),
            moves: moves.iter().map(|legal| self.entry(&legal.name, &legal.name)).collect(),
            origin: None,
            played: Vec::new(),
            ply: self.ply,
            last: self.last,
            changed: self.changed,
            problem: None,
        }
    }

    /// The ways to enter `moves` other than by their names.
    fn routes(&self, moves: &[Move]) -> Vec<Entry> {
        let routes = self.position.routes();
        if routes.is_empty() {
            return Vec::new();
        }
        let names: HashMap<String, &str> =
            moves.iter().map(|legal| (legal.to.to_string(), &legal.name[..])).collect();
        let other = |route: Move| {
            let name = names.get(&route.to.to_string())?;
            Some(self.entry(name, &route.name)).filter(|entry| *entry != self.entry(name, name))
        };
        routes.into_iter().filter_map(other).collect()
    }
}

/// The spots of a move by number, since a spot's name may change from one position to the next.
fn numbers(board: &Board, name: &str) -> Vec<usize> {
    let number = |spot: &Spot| board.spots.iter().position(|other| other == spot);
    board.spots_of(name).into_iter().filter_map(number).collect()
}
