//! The options, positions and moves of Cubulous as text, and its picture.

use super::Cubulous;
use super::play::{Action, Trade, Turn};
use super::position::{Die, Kind, Position};
use crate::board::{Board, Piece, Shade};
use crate::geometry::Grid;
use crate::types::error::quote;
use crate::{Error, Options, Side};

/// Declares the options `army` and `shields`, and sets out the pieces.
pub(super) fn set_out(options: &mut Options, grid: Grid, master: Kind) -> Result<Position, Error> {
    let mut start = Position::empty(Side::X);
    let turned = |cell| grid.area() - 1 - cell;
    let allowed = "one of 1256M- for each file, with one M";
    let help = "The back rank from its owner's left: dice by their tops, the master, and gaps";
    options.custom("army", "1256M6521", allowed, help, |text| {
        (text.len() == grid.width() && text.matches('m').count() == 1).then_some(())?;
        for (cell, letter) in text.bytes().enumerate().filter(|&(_, letter)| letter != b'-') {
            let kind = |side: Side| match letter {
                b'1' | b'2' | b'5' | b'6' => Some(Kind::Die(Die::facing(letter - b'0', !side))),
                _ => (letter == b'm').then_some(master),
            };
            start.put(cell, Side::X, kind(Side::X)?);
            start.put(turned(cell), Side::O, kind(Side::O)?);
        }
        Some(((), text.to_ascii_uppercase()))
    })?;
    let allowed = "none, or pairs of free neighbouring cells joined by commas";
    let help = "The cells of x's shields; o's are a half-turn away";
    options.list("shields", "c2d2,f2g2", allowed, help, |text| {
        let mut names = Vec::new();
        for pair in text.split(',').filter(|_| text != "none") {
            let (a, b) = pair.split_at(pair.rfind(|letter: char| letter.is_ascii_alphabetic())?);
            let (a, b) = (grid.named(a)?.min(grid.named(b)?), grid.named(a)?.max(grid.named(b)?));
            let way = Grid::ORTHOGONAL.iter().position(|&way| grid.step(a, way) == Some(b))?;
            for (side, cells) in [(Side::X, [a, b]), (Side::O, [b, a].map(turned))] {
                cells.iter().all(|&cell| start.is_empty(cell)).then_some(())?;
                start.put_shield(cells, way, side);
            }
            names.push(grid.name(a) + &grid.name(b));
        }
        names.sort_unstable();
        Some(((), if names.is_empty() { text.to_owned() } else { names.join(",") }))
    })?;
    Ok(start)
}

/// Appends a piece: its owner's letter, and then a die's two faces or a letter for its kind.
fn write_piece((side, kind): (Side, Kind), out: &mut String) {
    out.push(side.letter());
    match kind {
        Kind::Die(die) => out.extend([die.top, die.south].map(|face| char::from(b'0' + face))),
        Kind::Master => out.push('m'),
        Kind::FreshMaster => out.push('u'),
        Kind::Soldier => out.push('i'),
        Kind::Shield(way) => out.push(['n', 'e', 's', 'w'][way]),
    }
}

/// How a piece is drawn.
pub(super) fn piece((side, kind): (Side, Kind)) -> Piece {
    let piece = Piece::of(side).showing(piece_text((side, kind)));
    match kind {
        Kind::Shield(way) => piece.reaching(vec![Grid::ORTHOGONAL[way]]),
        Kind::Die(die) => Piece { die: Some([die.top, die.south]), ..piece },
        Kind::Master | Kind::FreshMaster => piece.shaded(Shade::Yellow),
        Kind::Soldier => piece,
    }
}

fn piece_text(piece: (Side, Kind)) -> String {
    let mut text = String::new();
    write_piece(piece, &mut text);
    text
}

/// Reads what stands on each cell of a rank.
fn read_rank(mut rank: &str) -> Result<Vec<Option<(Side, Kind)>>, Error> {
    let dice = (1..=6).flat_map(Die::spins).map(Kind::Die);
    let kinds = (1..8).filter_map(Kind::from_code).chain(dice);
    let pieces = kinds.flat_map(|kind| Side::BOTH.map(|side| (side, kind)));
    let mut words: Vec<_> = pieces.map(|piece| (piece_text(piece), Some(piece))).collect();
    words.push((".".to_owned(), None));
    let mut cells = Vec::new();
    while !rank.is_empty() {
        let (word, cell) =
            words.iter().find(|(word, _)| rank.starts_with(word)).ok_or_else(|| {
                Error::position(format!("{} does not begin with . or a piece", quote(rank)))
            })?;
        cells.push(*cell);
        rank = &rank[word.len()..];
    }
    Ok(cells)
}

impl Cubulous {
    pub(super) fn write_position(&self, position: &Position, out: &mut String) {
        for rank in (0..self.grid.height()).rev() {
            for cell in self.grid.ray(rank * self.grid.width(), (1, 0)) {
                match position.piece(cell) {
                    Some(piece) => write_piece(piece, out),
                    None => out.push('.'),
                }
            }
            out.extend((rank > 0).then_some('/'));
        }
    }

    pub(super) fn read_position(&self, text: &str, side: Side) -> Result<Position, Error> {
        let (width, height) = (self.grid.width(), self.grid.height());
        let ranks = text.rsplit('/').map(read_rank).collect::<Result<Vec<_>, _>>()?;
        if ranks.len() != height || ranks.iter().any(|rank| rank.len() != width) {
            let text = quote(text);
            return Err(Error::position(format!("{text} is not {height} ranks of {width} cells")));
        }
        let mut position = Position::empty(side);
        for (cell, piece) in ranks.into_iter().flatten().enumerate() {
            piece.into_iter().for_each(|(side, kind)| position.put(cell, side, kind));
        }
        Side::BOTH.into_iter().try_for_each(|side| self.check_army(&position, side))?;
        Ok(position)
    }

    fn check_army(&self, position: &Position, side: Side) -> Result<(), Error> {
        for (cell, kind) in position.army(side) {
            let fits = match kind {
                Kind::FreshMaster => self.start.piece(cell) == Some((side, kind)),
                Kind::Soldier => self.is_level_two,
                Kind::Shield(way) => position.other_half(self.grid, cell).is_some_and(|other| {
                    position.piece(other) == Some((side, Kind::Shield((way + 2) % 4)))
                }),
                Kind::Die(_) | Kind::Master => true,
            };
            if !fits {
                let name = self.grid.name(cell);
                let text = piece_text((side, kind));
                return Err(Error::position(format!("{name} cannot hold {text}")));
            }
        }
        let [masters, dice, shields] = position.forces(side);
        let [_, all_dice, all_shields] = self.forces;
        if masters != 1 || dice > all_dice || shields > all_shields {
            return Err(Error::position(format!(
                "{side} must have one master, and at most {all_dice} dice and {all_shields} shields"
            )));
        }
        Ok(())
    }

    pub(super) fn turn_name(&self, turn: Turn) -> String {
        let name = |cell: u16| self.grid.name(cell.into());
        let trade = |trade: Trade| format!("T{}", trade.map(name).unwrap_or_default());
        let action = |action| match action {
            Action::Step(from, to) => [from, to].map(name).join("-"),
            Action::Bend(from, corner, to) => [from, corner, to].map(name).join("-"),
            Action::Spin(cell, south) => format!("{}:{south}", name(cell)),
            Action::Tilt(from, to) => [from, to].map(name).join("^"),
        };
        match turn {
            Turn::Plain(only) => action(only),
            Turn::TradeFirst(first, last) => trade(first) + "+" + &action(last),
            Turn::TradeLast(first, last) => action(first) + "+" + &trade(last),
        }
    }

    pub(super) fn picture(&self, position: &Position) -> Board {
        self.grid.board(|cell, spot| {
            let throne = Side::BOTH.into_iter().find(|&side| self.thrones[side] == cell);
            spot.shaded(throne.map_or(Shade::Plain, Shade::Of))
                .holding(position.piece(cell).map(piece))
        })
    }
}
