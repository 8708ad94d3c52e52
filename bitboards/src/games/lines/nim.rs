//! Nim, played so that the last peg loses.

use crate::board::{Board, Piece, Shape, Spot};
use crate::games::common::score::{joined, read_number};
use crate::types::size::SizeBounds;
use crate::{
    Advice, AnyGame, Error, Family, Game, KeyReader, KeyWriter, Options, Outcome, Score, Side,
};

pub(super) static FAMILY: Family = Family::new("nim", "Nim", Nim::build)
    .credit("Traditional; as in the leaflets of Spoil Five (1920s) and Peg'ity (1953)")
    .rules(
        "Pegs stand in rows, or heaps. A turn takes as many as you like, at least one, from a \
         single heap. The player who takes the last peg of all loses. Spoil Five plays with \
         heaps=4,4,4,4 and Peg'ity with heaps=4,5,6. With misere=yes the last peg wins.",
    )
    .notation(
        "A position is the heaps' sizes, joined by /, and the side to move: 4/5/6 x. A move is a \
         heap's letter, from a, and how many pegs it loses: b3.",
    )
    .readings(
        "Spoil Five's pegs stand in a square, but its leaflet mentions only rows, so we allow no \
         taking from a column.",
    )
    .solvable(&["heaps=4,5,6", "", "heaps=1,3,5,7,9,11"]);

const MAX_HEAPS: usize = 16;
const MAX_PEGS: u32 = 100_000;
/// Trying every order of many equal heaps would cost more than it saves.
const MAX_SYMMETRIES: usize = 24;
/// How many pegs of a heap are drawn.
const MAX_DRAWN: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Position {
    heaps: [u32; MAX_HEAPS],
    side: Side,
}

struct Nim {
    /// The heaps at the start.
    heaps: Vec<u32>,
    symmetries: Vec<[usize; MAX_HEAPS]>,
}

impl Nim {
    fn build(options: &mut Options) -> Result<AnyGame, Error> {
        let allowed = format!("up to {MAX_HEAPS} numbers from 0 to {MAX_PEGS}, joined by commas");
        let heaps =
            options.list("heaps", "4,4,4,4", &allowed, "The pegs in each heap", |text| {
                let sizes =
                    text.split(',').map(|pegs| pegs.parse().ok().filter(|&n| n <= MAX_PEGS));
                let heaps: Vec<u32> = sizes.collect::<Option<_>>()?;
                let spelling = joined(&heaps, ",");
                (heaps.len() <= MAX_HEAPS).then_some((heaps, spelling))
            })?;
        Ok(Nim { symmetries: shuffles(&heaps), heaps }.into())
    }
}

/// The permutations of equal heaps, among as many of the first heaps as keeps their number small.
fn shuffles(heaps: &[u32]) -> Vec<[usize; MAX_HEAPS]> {
    let mut group = vec![std::array::from_fn(|heap| heap)];
    for last in 1..heaps.len() {
        let mut larger = Vec::new();
        for equal in (0..=last).rev().filter(|&heap| heaps[heap] == heaps[last]) {
            larger.extend(group.iter().copied().map(|mut order: [usize; MAX_HEAPS]| {
                order.swap(equal, last);
                order
            }));
        }
        if larger.len() > MAX_SYMMETRIES {
            break;
        }
        group = larger;
    }
    group
}

fn letter(heap: usize) -> char {
    char::from(b'a' + heap as u8)
}

impl Game for Nim {
    type Position = Position;
    /// A heap and how many pegs it loses.
    type Move = (usize, u32);

    const CAN_BLOCK: bool = false;

    fn start(&self) -> Position {
        let heaps = std::array::from_fn(|heap| self.heaps.get(heap).copied().unwrap_or(0));
        Position { heaps, side: Side::X }
    }

    fn side(&self, position: &Position) -> Side {
        position.side
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        (self.pieces(position) == 0).then_some(Outcome::Won(position.side))
    }

    fn moves(&self, position: &Position, mut each: impl FnMut(Self::Move, Position)) {
        for heap in 0..self.heaps.len() {
            let mut child = Position { side: !position.side, ..*position };
            for taken in 1..=position.heaps[heap] {
                child.heaps[heap] -= 1;
                each((heap, taken), child);
            }
        }
    }

    fn move_name(&self, _: &Position, (heap, taken): Self::Move) -> String {
        format!("{}{taken}", letter(heap))
    }

    fn write(&self, position: &Position, out: &mut String) {
        *out += &joined(&position.heaps[..self.heaps.len()], "/");
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<Position, Error> {
        let (sizes, count): (Vec<&str>, _) = (fields[0].split('/').collect(), self.heaps.len());
        if sizes.len() != count {
            return Err(Error::position(format!("the game has {count} heaps, joined by '/'")));
        }
        let mut heaps = [0; MAX_HEAPS];
        for (heap, size) in sizes.into_iter().enumerate() {
            heaps[heap] =
                read_number(size, &format!("heap {}", letter(heap)), 0..=self.heaps[heap])?;
        }
        Ok(Position { heaps, side })
    }

    /// From the low end: `| side | heap a | heap b | ... |`.
    fn pack(&self, position: &Position, key: &mut KeyWriter) {
        key.side(position.side);
        for (&pegs, &most) in position.heaps.iter().zip(&self.heaps) {
            key.number(pegs, most);
        }
    }

    fn unpack(&self, key: &mut KeyReader) -> Position {
        let side = key.side();
        let heaps =
            std::array::from_fn(|heap| self.heaps.get(heap).map_or(0, |&most| key.number(most)));
        Position { heaps, side }
    }

    /// Picking a peg takes it and all to its right.
    fn board(&self, position: &Position) -> Board {
        let mut board = Board::default();
        for (heap, &holes) in self.heaps.iter().enumerate() {
            let y = 2 * (self.heaps.len() - 1 - heap) as i32;
            let pegs = position.heaps[heap].min(MAX_DRAWN);
            board.labels.push(((-2, y), letter(heap).to_string()));
            board.spots.extend((0..holes.clamp(1, MAX_DRAWN)).map(|hole| {
                let name = (hole < pegs).then(|| self.move_name(position, (heap, pegs - hole)));
                let peg = name.is_some().then(|| Piece::neutral('*'));
                Spot::new(name.unwrap_or_default(), (2 * hole as i32, y), Shape::Point).holding(peg)
            }));
        }
        board.note("heaps", joined(&position.heaps[..self.heaps.len()], ", "))
    }

    fn pieces(&self, position: &Position) -> u32 {
        position.heaps.iter().sum()
    }

    fn images(&self, position: &Position, mut each: impl FnMut(Position)) {
        for order in &self.symmetries {
            each(Position { heaps: order.map(|heap| position.heaps[heap]), ..*position });
        }
    }

    /// All smaller heaps, with one side to move or either.
    fn size_bounds(&self, position: &Position) -> Option<SizeBounds> {
        let heaps = &position.heaps[..self.heaps.len()];
        let boards: f64 = heaps.iter().map(|&pegs| f64::from(pegs + 1)).product();
        let is_repeated = |&&pegs: &&u32| heaps.iter().filter(|&&it| it == pegs).count() > 1;
        let least_repeated = heaps.iter().filter(is_repeated).min().copied().unwrap_or(0);
        Some(SizeBounds {
            fewest: boards,
            most: 2.0 * boards,
            most_symmetric: 2.0 * boards / f64::from(least_repeated + 1),
            mean_moves: f64::from(self.pieces(position)) / 2.0,
        })
    }

    fn plies_left(&self, position: &Position) -> Option<u32> {
        Some(self.pieces(position))
    }

    /// Of a last heap, however large, all but one peg are taken.
    fn advise(&self, position: &Position, mut each: impl FnMut(Self::Move, Position, Advice)) {
        let pegs = self.pieces(position);
        if let Some(heap) = position.heaps.iter().position(|&size| size == pegs && pegs > 1) {
            let mut child = Position { side: !position.side, ..*position };
            child.heaps[heap] = 1;
            each((heap, pegs - 1), child, Advice::exactly(Score::win(2)));
        }
    }
}
