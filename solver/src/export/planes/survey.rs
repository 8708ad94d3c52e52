//! Finding out what a game's positions can hold: by asking its parser which letters it takes, and
//! from seeded random games.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use kalmar_bitboards::board::{At, Board, Shade, Shape, Spot};
use kalmar_bitboards::{Position, Rules, Side};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Letter, Letters, Planes};

/// How many spots and moves are looked at where the letters tell all, and where they do not.
const SHORT_SURVEY: usize = 20_000;
const LONG_SURVEY: usize = 1_000_000;
const MAX_GAME_PLIES: usize = 1000;

/// A kind of piece, apart from the numbers that it shows. The order is that of the planes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    is_neutral: bool,
    owner: Option<Side>,
    has_capitals: bool,
    letters: String,
    /// The ways in which it reaches out, or along which a diagonal runs, since two may cross.
    ways: Vec<At>,
}

impl Kind {
    pub fn on(spot: &Spot) -> Option<Kind> {
        let piece = spot.piece.as_ref()?;
        let mut ways = piece.arms.clone();
        if let Shape::Segment(way @ (x, y)) = spot.shape
            && x * y != 0
        {
            ways.push(way);
        }
        let letters = piece.text.replace(|it: char| it.is_ascii_digit(), "");
        let has_capitals = letters.contains(char::is_uppercase);
        Some(Kind {
            is_neutral: piece.owner.is_none(),
            owner: piece.owner,
            has_capitals,
            letters,
            ways,
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.letters)?;
        self.ways.iter().try_for_each(|&(x, y)| {
            let north = ["s", "", "n"][(y.signum() + 1) as usize];
            let east = ["w", "", "e"][(x.signum() + 1) as usize];
            write!(f, " {north}{east}")
        })
    }
}

/// What one field of the notation is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Field {
    /// So many numbers, as in `9-9`.
    Numbers(usize),
    /// One of these words, whose number is the counter.
    Word(BTreeSet<String>),
    /// What the picture shows.
    Pictured,
}

impl Field {
    fn of(text: &str, is_first: bool) -> Field {
        let count = numbers(text).count();
        if count > 0 && text.chars().all(|it| matches!(it, '0'..='9' | '-' | '/')) {
            Field::Numbers(count)
        } else if !is_first && text.chars().all(|it| it.is_ascii_alphabetic()) {
            Field::Word([text.to_owned()].into())
        } else {
            Field::Pictured
        }
    }

    fn widen(&mut self, other: Field) {
        match (&mut *self, other) {
            (Field::Word(words), Field::Word(more)) => words.extend(more),
            (field, other) if *field == other => {}
            _ => *self = Field::Pictured,
        }
    }

    pub fn counters(&self) -> usize {
        match self {
            Field::Numbers(count) => *count,
            Field::Word(_) => 1,
            Field::Pictured => 0,
        }
    }
}

/// The numbers in a text, or `None` for one that is too large. A `-` between two only parts them.
pub(super) fn numbers(text: &str) -> impl Iterator<Item = Option<i32>> {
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

/// The letters of a notation's first field.
pub(super) fn letters(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().take_while(|&letter| letter != b' ').filter(|&letter| letter != b'/')
}

/// The spots that can hold a piece, in the order of reading.
pub(super) fn cells(board: &Board) -> Vec<&Spot> {
    let is_hole =
        |it: &Spot| it.shade == Shade::Blocked && it.name.is_empty() && it.piece.is_none();
    let is_cell = |spot: &&Spot| !matches!(spot.shape, Shape::Arrow(_)) && !is_hole(spot);
    let mut cells = Vec::from_iter(board.spots.iter().filter(is_cell));
    cells.sort_by_key(|spot| (-spot.at.1, spot.at.0));
    cells
}

pub(super) struct Survey {
    start: Board,
    kinds: BTreeSet<Kind>,
    numbers: usize,
    has_stacks: bool,
    most_pieces: usize,
    places: BTreeSet<At>,
    fields: Vec<Field>,
    /// What each letter of the first field stands for, as long as that is all there is to see.
    letters: Option<HashMap<u8, Option<Kind>>>,
}

impl Survey {
    pub fn of(rules: &Rules) -> Survey {
        // A game that begins late has the planes of the whole game.
        let whole = rules.without(&["start", "endgame"]);
        let start = whole.as_ref().unwrap_or(rules).start();
        let mut survey = Survey {
            start: start.board(),
            kinds: BTreeSet::new(),
            numbers: 0,
            has_stacks: false,
            most_pieces: 0,
            places: BTreeSet::new(),
            fields: fields(&start.to_string()),
            letters: Some(HashMap::new()),
        };
        survey.see(&rules.start());
        survey.play(&start);
        survey.try_letters(whole.as_ref().unwrap_or(rules), &start.to_string());
        survey
    }

    fn play(&mut self, start: &Position) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut work = 0;
        while work < if self.letters.is_some() { SHORT_SURVEY } else { LONG_SURVEY } {
            let mut walk = start.walk();
            for _ in 0..MAX_GAME_PLIES {
                self.see(&walk.position());
                work += 1 + self.start.spots.len();
                let Ok(moves) = walk.expand() else { break };
                work += moves;
                walk.enter(random.random_range(0..moves));
                walk = walk.position().walk();
                if work > 2 * LONG_SURVEY {
                    return;
                }
            }
        }
    }

    /// Sees every letter that the parser takes, since random play may never promote a piece.
    fn try_letters(&mut self, rules: &Rules, start: &str) {
        let board = start.find(' ').unwrap_or(0);
        for letter in ('a'..='z').chain('A'..='Z').chain(['#']) {
            let with_letter = |at: usize| {
                let text = format!("{}{letter}{}", start.get(..at)?, start.get(at + 1..)?);
                rules.parse(&text).ok().filter(|position| position.to_string() == text)
            };
            if let Some(position) = (0..board).find_map(with_letter) {
                self.see(&position);
            }
        }
    }

    fn see(&mut self, position: &Position) {
        let text = position.to_string();
        let board = position.board();
        let cells = cells(&board);
        self.fields.iter_mut().zip(fields(&text)).for_each(|(field, seen)| field.widen(seen));
        self.places.extend(cells.iter().map(|spot| spot.at));
        self.kinds.extend(cells.iter().filter_map(|spot| Kind::on(spot)));
        let mut pieces = 0;
        for piece in cells.iter().filter_map(|spot| spot.piece.as_ref()) {
            self.numbers = self.numbers.max(numbers(&piece.text).count());
            self.has_stacks |= !piece.beneath.is_empty();
            pieces += 1 + piece.beneath.len();
        }
        self.most_pieces = self.most_pieces.max(pieces);

        let is_plain = self.numbers == 0
            && !self.has_stacks
            && [letters(&text).count(), self.places.len()] == [cells.len(); 2]
            && !self.fields.iter().skip(1).any(|field| *field == Field::Pictured);
        self.letters = self.letters.take().filter(|_| is_plain).and_then(|mut known| {
            let agrees = |(letter, kind): (u8, Option<Kind>)| {
                *known.entry(letter).or_insert_with(|| kind.clone()) == kind
            };
            letters(&text).zip(cells.iter().map(|it| Kind::on(it))).all(agrees).then_some(known)
        });
    }

    pub fn planes(self) -> Planes {
        let grid = self.by_names().unwrap_or_else(|| self.by_picture());
        let width = grid.values().map(|&(column, _)| column + 1).max().unwrap_or(0);
        let height = grid.values().map(|&(_, row)| row + 1).max().unwrap_or(0);
        let place =
            |(at, (column, row)): (At, (usize, usize))| (at, (height - 1 - row) * width + column);
        let places: HashMap<At, usize> = grid.into_iter().map(place).collect();
        let kinds = Vec::from_iter(self.kinds);
        let letters = self.letters.map(|known| {
            let meaning = |letter| match known.get(&letter) {
                None => Letter::Unknown,
                Some(None) => Letter::Empty,
                Some(Some(kind)) => {
                    kinds.binary_search(kind).map_or(Letter::Unknown, Letter::Plane)
                }
            };
            Letters {
                places: cells(&self.start).iter().map(|spot| places[&spot.at]).collect(),
                meanings: (0..=u8::MAX).map(meaning).collect(),
            }
        });
        let levels = if self.has_stacks { self.most_pieces - 1 } else { 0 };
        let Survey { numbers, fields, .. } = self;
        Planes { kinds, numbers, levels, height, width, places, fields, letters }
    }

    /// The file and rank of each cell, if each has a name of its own such as `c3`. So hexagons make
    /// a plain grid, and holes keep their place.
    fn by_names(&self) -> Option<HashMap<At, (usize, usize)>> {
        let named = |spot: &&Spot| {
            let file = spot.name.bytes().next().filter(u8::is_ascii_lowercase)? - b'a';
            let rank: u8 = spot.name[1..].parse().ok()?;
            Some((spot.at, (usize::from(file), usize::from(rank))))
        };
        let mut grid: HashMap<_, _> =
            cells(&self.start).iter().map(named).collect::<Option<_>>()?;
        let first_rank = grid.values().map(|&(_, rank)| rank).min()?.min(1);
        grid.values_mut().for_each(|(_, rank)| *rank -= first_rank);
        (BTreeSet::from_iter(grid.values()).len() == self.places.len()).then_some(grid)
    }

    /// A column for each `x` of the picture, and a row for each `y`.
    fn by_picture(&self) -> HashMap<At, (usize, usize)> {
        let (xs, ys): (BTreeSet<i32>, BTreeSet<i32>) = self.places.iter().copied().unzip();
        let cell = |&(x, y): &At| ((x, y), (xs.range(..x).count(), ys.range(..y).count()));
        self.places.iter().map(cell).collect()
    }
}

/// What the fields of one position look like, the side to move apart.
fn fields(text: &str) -> Vec<Field> {
    let (fields, _side) = text.rsplit_once(' ').unwrap_or_default();
    fields.split(' ').enumerate().map(|(i, field)| Field::of(field, i == 0)).collect()
}
