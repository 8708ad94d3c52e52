//! One question of a batch, and the position that it stands for.

use kalmar_bitboards::internal::quote;
use kalmar_bitboards::{Move, Position, Rules};

use super::lines::Line;

/// A row, before the rules have read it. A flaw is a message for the user.
#[derive(Default)]
pub struct Row {
    pub line: u64,
    position: String,
    moves: String,
    flaw: Option<String>,
    /// Its game, if that had to be read to find where the row ends.
    game: Option<(Position, Vec<Move>)>,
}

impl Row {
    /// The row that plays `moves` from `position`. Either may be empty.
    pub fn new(line: &Line, position: &str, moves: &str) -> Row {
        let is_ranking = !position.is_empty() && moves.split_whitespace().all(is_ranked_move);
        let moves = if is_ranking { "" } else { moves };
        Row {
            line: line.number,
            position: position.to_owned(),
            moves: moves.into(),
            ..Row::default()
        }
    }

    /// A game that has been read.
    pub fn of_game(line: &Line, origin: Position, played: Vec<Move>) -> Row {
        Row { game: Some((origin, played)), ..Row::new(line, line.excerpt(), "") }
    }

    /// A line that cannot be read.
    pub fn bad(line: &Line, flaw: impl Into<String>) -> Row {
        Row::new(line, line.excerpt(), "").flawed(flaw)
    }

    pub fn flawed(self, flaw: impl Into<String>) -> Row {
        Row { flaw: Some(flaw.into()), ..self }
    }

    /// The row of a file that has a place for a position. Only moves can stand in for one.
    pub fn not_vacant(self) -> Row {
        if self.is_vacant() { self.flawed("the position is empty") } else { self }
    }

    /// Its position and its moves as they are written, unless it is bad.
    pub fn parts(&self) -> Option<(&str, &str)> {
        self.flaw.is_none().then_some((&self.position, &self.moves))
    }

    /// What the row says, to be repeated if it is bad.
    pub fn text(&self) -> &str {
        if self.position.is_empty() { &self.moves } else { &self.position }
    }

    /// Whether it stands for the start only because it names nothing else.
    pub fn is_vacant(&self) -> bool {
        self.flaw.is_none() && self.text().is_empty()
    }

    /// The position after the row's moves.
    pub fn position(&self, rules: &Rules) -> Result<Position, String> {
        let (origin, mut played) = self.game(rules)?;
        Ok(played.pop().map_or(origin, |last| last.to))
    }

    /// Where the row's moves begin, and the moves.
    pub fn game(&self, rules: &Rules) -> Result<(Position, Vec<Move>), String> {
        if let Some(flaw) = &self.flaw {
            return Err(flaw.clone());
        }
        if let Some(game) = &self.game {
            return Ok(game.clone());
        }
        let origin =
            if self.position.is_empty() { rules.start() } else { parse(&self.position, rules)? };
        if self.position.is_empty()
            && let Some(score) = trailing_score(&self.moves, &origin)
        {
            return Err(format!(
                "{} may be a score rather than moves; if so, make the header `moves score`, and if \
                 not, leave out the space before it",
                quote(score)
            ));
        }
        let played = origin.read_moves(&self.moves).map_err(|error| {
            if !is_rounded_number(&self.moves) {
                return error.to_string();
            }
            format!(
                "a spreadsheet seems to have turned the moves into the number {}, which may have \
                 lost digits; format the column as text and enter them again",
                quote(&self.moves)
            )
        })?;
        Ok((origin, played))
    }
}

/// Reads a position. Spreadsheets and word processors join three dots into an ellipsis.
pub fn parse(text: &str, rules: &Rules) -> Result<Position, String> {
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
