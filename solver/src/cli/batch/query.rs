//! What one row of a batch asks about: a position, and moves to play from it.

use kalmar_bitboards::internal::quote;
use kalmar_bitboards::{Move, Position, Rules};

use super::input::Line;

/// Some moves, and the position that they are played from.
#[derive(Clone)]
pub struct PlayedGame {
    pub origin: Position,
    pub played: Vec<Move>,
}

/// A row as it is written. The rules read it later, on any thread.
#[derive(Default)]
pub struct Query {
    pub line: u64,
    /// Empty for the start.
    pub position: String,
    pub moves: String,
    /// The game or the error, if that is already known.
    pub parsed: Option<Result<PlayedGame, String>>,
}

impl Query {
    pub fn new(line: u64, position: &str, moves: &str) -> Query {
        // `--with moves` lists the legal moves, which were not played.
        let is_ranking = !position.is_empty() && moves.split_whitespace().all(is_ranked_move);
        let moves = if is_ranking { "" } else { moves };
        Query { line, position: position.to_owned(), moves: moves.to_owned(), parsed: None }
    }

    /// A line that cannot be read.
    pub fn bad(line: &Line, cause: impl Into<String>) -> Query {
        Query::new(line.number, excerpt(&line.text), "").with_error(cause)
    }

    pub fn with_error(self, cause: impl Into<String>) -> Query {
        Query { parsed: Some(Err(cause.into())), ..self }
    }

    /// Makes an empty query an error, as it is in a file that has a place for a position.
    pub fn non_empty(self) -> Query {
        if self.is_empty() { self.with_error("the position is empty") } else { self }
    }

    /// Whether it stands for the start only because it names nothing else.
    pub fn is_empty(&self) -> bool {
        self.parsed.is_none() && self.text().is_empty()
    }

    /// What the row says, to be repeated if it is bad.
    pub fn text(&self) -> &str {
        excerpt(if self.position.is_empty() { &self.moves } else { &self.position })
    }

    /// The position after the moves.
    pub fn final_position(&self, rules: &Rules) -> Result<Position, String> {
        let PlayedGame { origin, mut played } = self.game(rules)?;
        Ok(played.pop().map_or(origin, |last| last.to))
    }

    pub fn game(&self, rules: &Rules) -> Result<PlayedGame, String> {
        if let Some(parsed) = &self.parsed {
            return parsed.clone();
        }
        let is_start = self.position.is_empty();
        let origin = if is_start { rules.start() } else { parse_position(&self.position, rules)? };
        if is_start && let Some(score) = trailing_score(&self.moves, &origin) {
            return Err(format!(
                "{} may be a score rather than moves; if so, make the header `moves score`, and if \
                 not, leave out the space before it",
                quote(score)
            ));
        }
        match origin.read_moves(&self.moves) {
            Ok(played) => Ok(PlayedGame { origin, played }),
            Err(_) if is_rounded_number(&self.moves) => Err(format!(
                "a spreadsheet seems to have turned the moves into the number {}, which may have \
                 lost digits; format the column as text and enter them again",
                quote(&self.moves)
            )),
            Err(error) => Err(error.to_string()),
        }
    }
}

/// As much of a row as an answer repeats.
pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(1000)]
}

/// Spreadsheets and word processors join three dots into an ellipsis, which this undoes.
pub fn parse_position(text: &str, rules: &Rules) -> Result<Position, String> {
    rules.parse(&text.replace('…', "...")).map_err(|error| error.to_string())
}

/// The score, if `text` has the form of the published Connect Four test sets: digits that are
/// moves run together, a space, and a number of at most half the cells.
pub fn trailing_score<'a>(text: &'a str, start: &Position) -> Option<&'a str> {
    let (moves, score) = text.trim().split_once(char::is_whitespace)?;
    let size = score.trim().parse::<i32>().ok()?.unsigned_abs() as usize;
    let is_run = |word| start.split_moves(word).len() > 1;
    let is_spaced_like_moves = !is_run(moves) && !is_run(score);
    let could_be_score = || size <= start.board().spots.len().div_ceil(2);
    let is_digits = moves.bytes().all(|letter| letter.is_ascii_digit());
    (is_digits && !is_spaced_like_moves && could_be_score()).then_some(score.trim())
}

/// Such as `b2:win:5`: a legal move with its verdict, as `--with moves` lists them.
fn is_ranked_move(word: &str) -> bool {
    matches!(word.rsplit(':').nth(1), Some("win" | "loss" | "draw"))
}

/// Such as `2.25258E+36`, `4453.0`, or fifteen digits padded with zeros.
fn is_rounded_number(moves: &str) -> bool {
    let is_number = moves.starts_with(|c: char| c.is_ascii_digit())
        && moves.replace(',', ".").parse::<f64>().is_ok();
    is_number && (moves.contains(['e', 'E', '.']) || moves.len() > 15 && moves.ends_with('0'))
}
