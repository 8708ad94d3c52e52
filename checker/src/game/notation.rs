//! The letters and counters of a game, and its positions as text.

use super::Side;
use super::position::{Counter, Letter, Letters, PerCell, Position};
use crate::fault::{Result, ensure, excerpt};

#[derive(Default)]
pub struct Notation {
    /// The number of cells in each rank that has any, from the top.
    pub ranks: Vec<usize>,
    /// The ASCII sign of each letter.
    pub signs: Vec<u8>,
    /// The inverse of `signs`, by ASCII code.
    pub letters: Vec<Option<Letter>>,
    pub empty: Letter,
    /// The letters of each side, with partners in the same place.
    pub pieces: [Vec<Letter>; 2],
    /// Each name, with the counters of both sides.
    pub counters: Vec<(String, [Counter; 2])>,
}

impl Notation {
    pub fn all_letters(&self) -> Letters {
        (1 << self.signs.len()) - 1
    }

    #[inline]
    pub fn letter(&self, sign: u8) -> Result<Letter> {
        let letter = self.letters.get(usize::from(sign)).copied().flatten();
        letter.ok_or_else(|| format!("the game has no letter '{}'", sign.escape_ascii()).into())
    }

    pub fn partner(&self, letter: Letter) -> Letter {
        let [x, o] = &self.pieces;
        let mut pairs = x.iter().zip(o).chain(o.iter().zip(x));
        pairs.find(|(own, _)| **own == letter).map_or(letter, |(_, partner)| *partner)
    }

    pub fn read(&self, text: &str) -> Result<Position> {
        self.read_fields(text).map_err(|fault| fault.within(&excerpt(text)))
    }

    fn read_fields(&self, text: &str) -> Result<Position> {
        let mut fields = text.split(' ');
        let mut field = || fields.next().ok_or("the position ends too soon");
        let cells = self.read_board(field()?)?;
        let mut counters = 0;
        for (_, pair) in &self.counters {
            let (x, o) = field()?.split_once('-').ok_or("a counter is written X-O")?;
            for (counter, text) in pair.iter().zip([x, o]) {
                let value = text.parse().ok().filter(|value| (0..=counter.most).contains(value));
                counter.add(&mut counters, value.ok_or("a counter is out of its range")?);
            }
        }
        let side = Side::read(field()?)?;
        ensure!(fields.next().is_none(), "the position goes on after the side to move");
        Ok(Position { cells, counters, side })
    }

    pub fn read_board(&self, text: &str) -> Result<PerCell<Letter>> {
        let lengths = text.split('/').map(str::len);
        ensure!(lengths.eq(self.ranks.iter().copied()), "the board has the wrong shape");
        text.bytes().filter(|&sign| sign != b'/').map(|sign| self.letter(sign)).collect()
    }

    pub fn write(&self, position: &Position) -> String {
        let mut signs = position.cells.iter().map(|&it| char::from(self.signs[usize::from(it)]));
        let ranks = self.ranks.iter().map(|&len| String::from_iter(signs.by_ref().take(len)));
        let mut text = Vec::from_iter(ranks).join("/");
        for (_, [x, o]) in &self.counters {
            text += &format!(" {}-{}", x.get(position.counters), o.get(position.counters));
        }
        format!("{text} {}", position.side)
    }
}
