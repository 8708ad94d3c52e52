//! Where the cells lie in a word, and how positions are written and mirrored.
//!
//! Bits follow the notation. A hole keeps its bit if the grid fits, so that a step in one
//! direction is one shift everywhere:
//!
//! ```text
//!  0  1  2
//!  3  .  5
//!  6  7  8
//! ```

use std::cmp::Ordering;
use std::sync::Arc;

use kalmar_language::internal::Compiled;
use kalmar_language::internal::ground::{self, Cell, Ground};

use super::position::{Atoms, Position};
use crate::bits::{lanes, ones};

pub struct Board {
    ground: Arc<Ground>,
    /// The bit of each of the ground rules' cells.
    bits: Vec<u32>,
    pub all: u64,
    /// The last cell of each rank.
    rank_ends: u64,
    /// All but the identity.
    symmetries: Vec<Symmetry>,
}

/// The image of each value of each byte of a word.
struct Symmetry(Box<[[u64; 256]; 8]>);

impl Symmetry {
    fn new(images: &[Cell], bits: &[u32]) -> Symmetry {
        let mut bytes = Box::new([[0; 256]; 8]);
        for (&from, &to) in bits.iter().zip(images) {
            for value in (0..256).filter(|value| value >> (from % 8) & 1 == 1) {
                bytes[from as usize / 8][value] |= 1 << bits[usize::from(to)];
            }
        }
        Symmetry(bytes)
    }

    #[inline(always)]
    fn image(&self, cells: u64) -> u64 {
        let bytes = self.0.iter().zip(cells.to_le_bytes());
        bytes.fold(0, |image, (images, byte)| image | images[usize::from(byte)])
    }
}

impl Board {
    /// `None` if the cells or the letters are too many, or there is more to a position.
    pub fn new(compiled: &Compiled) -> Option<Board> {
        let ground = compiled.ground().clone();
        let (board, alphabet) = (&ground.board, &ground.alphabet);
        if board.len() > 64 || alphabet.len() > 4 || alphabet.kinds != 1 {
            return None;
        }
        let ranks = board.ranks();
        let mut bits = vec![0; board.len()];
        for (number, &cell) in ranks.iter().flatten().enumerate() {
            let (file, rank) = board.place(cell);
            let point =
                (board.grid.height() - 1 - rank as usize) * board.grid.width() + file as usize;
            bits[usize::from(cell)] = if board.grid.area() <= 64 { point } else { number } as u32;
        }
        let set = |set, cell: &Cell| set | 1 << bits[usize::from(*cell)];
        let all = ranks.iter().flatten().fold(0, set);
        let rank_ends = ranks.iter().filter_map(|rank| rank.last()).fold(0, set);
        let symmetries =
            compiled.symmetries()[1..].iter().map(|it| Symmetry::new(it, &bits)).collect();
        ground.counters.is_empty().then_some(Board { ground, bits, all, rank_ends, symmetries })
    }

    pub fn bit(&self, cell: Cell) -> u32 {
        self.bits[usize::from(cell)]
    }

    pub fn cells_of(&self, zone: ground::Zone) -> u64 {
        zone.iter().fold(0, |cells, cell| cells | 1 << self.bits[cell])
    }

    /// A cell's number in a certificate.
    pub fn number(&self, cell: u32) -> usize {
        (self.all & ((1 << cell) - 1)).count_ones() as usize
    }

    /// How many letters there are, the empty cell included.
    pub fn letters(&self) -> usize {
        self.ground.alphabet.len()
    }

    pub fn read(&self, text: &str) -> Option<Position> {
        let state = self.ground.read(text).ok()?;
        let plane = |plane: u8| {
            let cells = state.letters.iter().zip(&self.bits);
            cells.fold(0, |cells, (letter, bit)| cells | u64::from(letter >> plane & 1) << bit)
        };
        Some(Position { planes: [0, 1].map(plane), side: state.side })
    }

    pub fn text(&self, position: &Position) -> String {
        let mut text = String::with_capacity(96);
        for cell in ones(self.all) {
            text.push(self.sign(position, cell));
            text.extend((self.rank_ends >> cell & 1 == 1).then_some('/'));
        }
        text.pop();
        text.extend([' ', position.side.letter()]);
        text
    }

    /// The order of the notations of two positions with the same side to move.
    pub fn compare(&self, a: &Position, b: &Position) -> Ordering {
        let differing = (a.planes[0] ^ b.planes[0]) | (a.planes[1] ^ b.planes[1]);
        let first = ones(differing).next();
        first.map_or(Ordering::Equal, |cell| self.sign(a, cell).cmp(&self.sign(b, cell)))
    }

    fn sign(&self, position: &Position, cell: u32) -> char {
        self.ground.alphabet.signs[position.letter(cell)]
    }

    /// The least of a position's symmetric images.
    #[inline(always)]
    pub fn canonical(&self, position: &Position) -> Position {
        let mut least = position.planes;
        for symmetry in &self.symmetries {
            let first = symmetry.image(position.planes[0]);
            if first <= least[0] {
                least = least.min([first, symmetry.image(position.planes[1])]);
            }
        }
        Position { planes: least, side: position.side }
    }

    /// The images of some atoms under each symmetry in turn, from the identity.
    pub fn images(&self, atoms: Atoms) -> impl Iterator<Item = Atoms> {
        let image =
            move |symmetry: &Symmetry| Atoms(lanes(|letter| symmetry.image(atoms.0[letter])));
        std::iter::once(atoms).chain(self.symmetries.iter().map(image))
    }
}
