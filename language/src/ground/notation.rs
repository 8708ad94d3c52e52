//! Positions as text, and as pictures.

use std::fmt::Write;

use kalmar_bitboards::board::{At, Board as Picture, Piece, Shade, Shape, Spot};
use kalmar_bitboards::internal::quote;
use kalmar_bitboards::{Error, Side};

use super::board::{Board, Cell, Tiling};
use super::counters::{Counter, CounterBits};
use super::letters::{Alphabet, EMPTY, Letter};
use super::{Ground, State};

/// The letters of a board such as `x../.o./...`, or what is wrong with it.
pub fn read_board(text: &str, board: &Board, alphabet: &Alphabet) -> Result<Vec<Letter>, String> {
    let ranks = board.ranks();
    let written: Vec<&str> = text.split('/').collect();
    if written.len() != ranks.len() {
        return Err(format!("{} has {} ranks, not {}", quote(text), written.len(), ranks.len()));
    }
    let has_capitals = alphabet.signs.iter().any(char::is_ascii_uppercase);
    let mut letters = vec![EMPTY; board.len()];
    for (signs, cells) in written.into_iter().zip(ranks) {
        let count = signs.chars().count();
        if count != cells.len() {
            return Err(format!(
                "the rank {} has {count} cells, not {}",
                quote(signs),
                cells.len()
            ));
        }
        for (sign, cell) in signs.chars().zip(cells) {
            let sign = if has_capitals { sign } else { sign.to_ascii_lowercase() };
            letters[usize::from(cell)] = alphabet.letter(sign).ok_or_else(|| {
                let known = String::from_iter(&alphabet.signs);
                format!("{} is none of the letters {known}", quote(&sign.to_string()))
            })?;
        }
    }
    Ok(letters)
}

fn read_counter(text: &str, counter: &Counter) -> Result<CounterBits, Error> {
    let [x, o] = counter.slots;
    let value = |text: &str| text.parse().ok().filter(|&value| value <= x.most);
    let values = text.split_once('-').and_then(|(x, o)| value(x).zip(value(o)));
    let (of_x, of_o) = values.ok_or_else(|| {
        let (name, most) = (&counter.name, x.most);
        Error::position(format!("{name} is X-O, each from 0 to {most}, unlike {}", quote(text)))
    })?;
    Ok(o.set(x.set(0, of_x), of_o))
}

impl Ground {
    /// Reads the board and the counters, which are one field each.
    pub fn read_fields(&self, fields: &[&str], side: Side) -> Result<State, Error> {
        let letters =
            read_board(fields[0], &self.board, &self.alphabet).map_err(Error::position)?;
        let mut tallies = 0;
        for (text, counter) in fields[1..].iter().zip(&self.counters) {
            tallies |= read_counter(text, counter)?;
        }
        Ok(State { letters, tallies, side })
    }

    /// Reads a whole position.
    pub fn read(&self, text: &str) -> Result<State, Error> {
        let mut fields: Vec<&str> = text.split_whitespace().collect();
        match fields.pop().and_then(|side| Side::from_letter(side.parse().ok()?)) {
            Some(side) if fields.len() == 1 + self.counters.len() => {
                self.read_fields(&fields, side)
            }
            _ => Err(Error::position(format!(
                "{} is not a board, each counter and the side to move, as in {}",
                quote(text),
                quote(&self.text(&self.start))
            ))),
        }
    }

    pub fn text(&self, state: &State) -> String {
        let mut text = String::new();
        let letter = |cell: Cell| state.letters[usize::from(cell)];
        self.write(&self.board.ranks(), letter, state.tallies, &mut text);
        format!("{text} {}", state.side)
    }

    /// Appends the board and the counters. `ranks` are those of the board.
    #[inline]
    pub fn write(
        &self,
        ranks: &[Vec<Cell>],
        letter: impl Fn(Cell) -> Letter,
        tallies: CounterBits,
        out: &mut String,
    ) {
        for cells in ranks {
            out.extend(cells.iter().map(|&cell| self.alphabet.signs[usize::from(letter(cell))]));
            out.push('/');
        }
        out.pop();
        for Counter { slots: [x, o], .. } in &self.counters {
            // Writing to a string cannot fail.
            let _ = write!(out, " {}-{}", x.get(tallies), o.get(tallies));
        }
    }

    pub fn picture(&self, state: &State) -> Picture {
        let board = &self.board;
        let drawn = board.group("board");
        let shape = match drawn {
            Some(_) => Shape::Point,
            None if board.tiling == Tiling::Square => Shape::Square,
            None => Shape::RowHexagon,
        };
        let mut picture = Picture::default();
        for (cell, &letter) in board.cells().zip(&state.letters) {
            let spot = Spot::new(board.name(cell), self.at(board.place(cell)), shape);
            picture.spots.push(spot.holding(self.piece(letter)));
        }
        let points = 0..board.grid.area();
        for hole in points.filter(|&point| shape == Shape::Square && board.cell_of(point).is_none())
        {
            picture.spots.push(Spot::new("", board.grid.at(hole), shape).shaded(Shade::Blocked));
        }
        for (a, b) in drawn.unwrap_or_default().iter().flat_map(|line| line.links()) {
            picture.lines.push((self.at(board.place(a)), self.at(board.place(b))));
        }
        let labels = board.grid.labels(2).into_iter();
        picture.labels = labels.map(|((x, y), label)| (self.at((x / 2, y / 2)), label)).collect();
        for Counter { name, slots: [x, o] } in &self.counters {
            let (of_x, of_o) = (x.get(state.tallies), o.get(state.tallies));
            picture = picture.note("counter", format!("{name}: x {of_x}, o {of_o}"));
        }
        picture
    }

    /// A cell's place in the picture. Each rank of hexagons lies half a cell beside the one below,
    /// so that the cells along the tiling's diagonal touch.
    fn at(&self, (file, rank): (i32, i32)) -> At {
        let slant = match self.board.tiling {
            Tiling::Square => 0,
            Tiling::HexNe => self.board.grid.height() as i32 - 1 - rank,
            Tiling::HexNw => rank,
        };
        (2 * file + slant, 2 * rank)
    }

    pub(super) fn piece(&self, letter: Letter) -> Option<Piece> {
        let sign = self.alphabet.signs[usize::from(letter)];
        match self.alphabet.owner(letter) {
            Some(owner) => Some(Piece::of(owner).showing(sign)),
            None => (letter != EMPTY).then(|| Piece::neutral(sign)),
        }
    }
}
