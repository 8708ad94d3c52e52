//! What a game declares of its positions and moves, which fixes the shape of their arrays.

use std::collections::BTreeSet;
use std::fmt;

use crate::board::{At, Piece, Shape, Spot};
use crate::{Position, Side};

/// What a game's positions and moves can be, beyond what its start and each side's first move show.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// An example of each other kind of piece, with as many numbers as it can show.
    pub pieces: Vec<Piece>,
    /// Whether pieces can lie on each other.
    pub has_stacks: bool,
    /// The words of a field of the notation, such as the names of a game's stages.
    pub words: Vec<&'static str>,
    /// Whether the sides take turns to add one piece, so that their counts tell who moves.
    pub is_placement: bool,
    /// Whether a move can go from one cell to another.
    pub has_two_ended_moves: bool,
    /// How many numbers to keep for the moves whose names say more than one or two cells: at least
    /// as many as a position can have. With more, fewer such moves share a number.
    pub compound_moves: usize,
}

impl Contents {
    /// The contents of a game in which both sides have the pieces that `of` gives.
    pub fn with_pieces<I: IntoIterator<Item = Piece>>(of: impl FnMut(Side) -> I) -> Contents {
        Contents { pieces: Side::BOTH.into_iter().flat_map(of).collect(), ..Contents::default() }
    }
}

/// The complete [`Contents`] of a game, as its arrays have them.
#[derive(Clone, Debug)]
pub struct Features {
    /// Sorted.
    pub kinds: Vec<PieceKind>,
    /// The most numbers that a piece shows.
    pub numbers: usize,
    /// The most pieces that can lie under the top of a stack.
    pub levels: usize,
    /// The fields of the notation, but for the side to move.
    fields: Vec<Field>,
}

/// One field of a position's notation.
#[derive(Clone, Debug)]
enum Field {
    /// This many counters, as in `9-9`.
    Numbers(usize),
    /// One of these sorted words, whose index is a counter.
    Word(Vec<&'static str>),
    /// Something that the board shows.
    Pictured,
}

impl Features {
    /// The features of a game with these `starts`: its usual one first, and any of its own.
    pub fn new(starts: &[Position]) -> Features {
        let contents = starts[0].contents();
        let mut kinds = BTreeSet::from_iter(contents.pieces.iter().map(PieceKind::of));
        let mut pieces = contents.pieces;
        let mut max_pieces = 0;
        for position in opening(starts) {
            let spots = position.board().spots;
            kinds.extend(spots.iter().filter_map(PieceKind::on));
            let on_board = Vec::from_iter(spots.into_iter().filter_map(|spot| spot.piece));
            max_pieces = max_pieces.max(on_board.iter().map(|it| 1 + it.beneath.len()).sum());
            pieces.extend(on_board);
        }
        let text = starts[0].to_string();
        let (fields, _side) = text.rsplit_once(' ').unwrap_or_default();
        Features {
            kinds: kinds.into_iter().collect(),
            numbers: pieces.iter().map(|it| numbers(&it.text).count()).max().unwrap_or(0),
            levels: if contents.has_stacks { max_pieces.saturating_sub(1) } else { 0 },
            fields: fields.split(' ').map(|text| Field::of(text, &contents.words)).collect(),
        }
    }

    /// How many counters a position has.
    pub fn counters(&self) -> usize {
        self.fields.iter().map(Field::counters).sum()
    }

    /// Whether the first field of the notation is the only one that the board shows.
    pub fn has_one_diagram(&self) -> bool {
        !self.fields[1..].iter().any(|field| matches!(field, Field::Pictured))
    }

    /// Appends the counters of a position's notation. `None` if it has other fields.
    pub fn read_counters(&self, notation: &str, out: &mut Vec<i32>) -> Option<()> {
        for (field, text) in self.fields.iter().zip(notation.split(' ')) {
            let end = out.len() + field.counters();
            match field {
                Field::Numbers(_) => out.extend(numbers(text).flatten()),
                Field::Word(words) => out.push(words.binary_search(&text).ok()? as i32),
                Field::Pictured => {}
            }
            (out.len() == end).then_some(())?;
        }
        Some(())
    }

    /// Calls `each` with the plane and the value of every feature of the piece on a spot. `None` if
    /// the game does not declare one of them.
    ///
    /// ```text
    /// planes:  | kinds: 1 | numbers: as shown | levels, from the bottom: 1 for x, 2 for o |
    /// ```
    pub fn read_piece(&self, spot: &Spot, mut each: impl FnMut(usize, u8)) -> Option<()> {
        let Some(piece) = &spot.piece else { return Some(()) };
        each(self.kinds.binary_search(&PieceKind::on(spot)?).ok()?, 1);
        for (index, number) in numbers(&piece.text).enumerate() {
            (index < self.numbers).then_some(())?;
            each(self.kinds.len() + index, number?.try_into().ok()?);
        }
        for (level, &owner) in piece.beneath.iter().enumerate() {
            (level < self.levels).then_some(())?;
            each(self.kinds.len() + self.numbers + level, [1, 2][owner]);
        }
        Some(())
    }
}

/// A game's `starts`, and the two positions that follow the first of them by its first moves.
pub(super) fn opening(starts: &[Position]) -> impl Iterator<Item = Position> {
    let after_a_move = |position: &Position| {
        let mut walk = position.walk();
        walk.expand().ok().filter(|it| it.moves() > 0)?;
        walk.enter(0);
        Some(walk.position())
    };
    let first_moves = std::iter::successors(Some(starts[0].clone()), after_a_move).take(3);
    first_moves.chain(starts[1..].iter().cloned())
}

impl Field {
    fn of(text: &str, words: &[&'static str]) -> Field {
        let count = numbers(text).count();
        if count > 0 && text.chars().all(|it| matches!(it, '0'..='9' | '-' | '/')) {
            Field::Numbers(count)
        } else if words.contains(&text) {
            Field::Word(BTreeSet::from_iter(words.iter().copied()).into_iter().collect())
        } else {
            Field::Pictured
        }
    }

    fn counters(&self) -> usize {
        match self {
            Field::Numbers(count) => *count,
            Field::Word(_) => 1,
            Field::Pictured => 0,
        }
    }
}

/// A kind of piece, apart from the numbers that it shows. The order is that of the planes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceKind {
    is_neutral: bool,
    owner: Option<Side>,
    has_capitals: bool,
    letters: String,
    /// The directions of its arms, or of the diagonal that it lies on, since two may cross.
    directions: Vec<At>,
}

impl PieceKind {
    fn of(piece: &Piece) -> PieceKind {
        let letters = piece.text.replace(|it: char| it.is_ascii_digit(), "");
        PieceKind {
            is_neutral: piece.owner.is_none(),
            owner: piece.owner,
            has_capitals: letters.contains(char::is_uppercase),
            letters,
            directions: piece.arms.clone(),
        }
    }

    /// The kind of the piece on a spot, if it has one.
    pub fn on(spot: &Spot) -> Option<PieceKind> {
        let mut kind = PieceKind::of(spot.piece.as_ref()?);
        if let Shape::Segment(direction @ (x, y)) = spot.shape
            && x * y != 0
        {
            kind.directions.push(direction);
        }
        Some(kind)
    }
}

impl fmt::Display for PieceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.letters)?;
        self.directions.iter().try_for_each(|&(x, y)| {
            let north = ["s", "", "n"][(y.signum() + 1) as usize];
            let east = ["w", "", "e"][(x.signum() + 1) as usize];
            write!(f, " {north}{east}")
        })
    }
}

/// The numbers in a text, or `None` for one that is too large. A `-` between two only parts them.
fn numbers(text: &str) -> impl Iterator<Item = Option<i32>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = rest.find(|it: char| it.is_ascii_digit())?;
        let is_negative = rest[..start].ends_with('-') && (start > 1 || rest.len() == text.len());
        let digits = rest[start..].bytes().take_while(u8::is_ascii_digit).count();
        let number = rest[start - usize::from(is_negative)..start + digits].parse().ok();
        rest = &rest[start + digits..];
        Some(number)
    })
}
