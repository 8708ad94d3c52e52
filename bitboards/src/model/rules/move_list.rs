//! Move lists as people write and paste them.
//!
//! A word that is a legal move is that move. Only the others are taken apart, so nothing here can
//! change the meaning of a plain list:
//!
//! ```text
//! 1. b2 a2 2.a1 c3 1-0      numbered, with a result
//! b2,a2  ['b2', 'a2']       with commas, brackets or quotes
//! b2! a2?? {a blunder}      annotated
//! b2a2                      run together, if there is just one way to part them
//! ```
//!
//! A forced pass may be left out, as records of Othello do. It is put back before the next move.

use super::{Move, Position};
use crate::Error;
use crate::types::error::quote;

const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "½-½", "0.5-0.5", "*"];
const WRAPPING: [char; 5] = ['[', ']', '\'', '"', '`'];
const PASS: &str = "pass";
const ANNOTATIONS: [char; 4] = ['!', '?', '+', '#'];

impl Position {
    /// The moves of a list, which may be empty. They are parted by spaces or commas, or run
    /// together. Move numbers, marks such as `!`, `{comments}` and a closing result are skipped.
    /// A forced pass is among the moves even if the list leaves it out.
    ///
    /// ```
    /// let start = kalmar_bitboards::game("tic-tac-toe")?.start();
    /// let moves = start.read_moves("1. b2 a2 2. a1c3 1-0")?;
    /// let names: Vec<_> = moves.into_iter().map(|it| it.name).collect();
    /// assert_eq!(names, ["b2", "a2", "a1", "c3"]);
    /// # Ok::<(), kalmar_bitboards::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Move`] for the first word that has no legal reading, or more than one.
    pub fn read_moves(&self, list: &str) -> Result<Vec<Move>, Error> {
        let mut played: Vec<Move> = Vec::new();
        // How many moves had been played at the last move number, and that number's word.
        let mut numbered: Option<(usize, &str)> = None;
        let mut words = words(list).peekable();
        while let Some(word) = words.next() {
            let position = played.last().map_or(self, |last| &last.to).clone();
            if let Ok(moves) = position.play_plainly(word) {
                played.extend(moves);
                continue;
            }
            let dashed = word.replace(['–', '—', '−'], "-");
            let mut bare = dashed.trim_matches(WRAPPING);
            if bare.is_empty() || words.peek().is_none() && RESULTS.contains(&bare) {
                continue;
            }
            if let Some(rest) =
                after_number(bare).filter(|_| numbered.is_some() || !is_decimal(bare))
            {
                if numbered.is_some_and(|(count, _)| count == played.len()) {
                    return Err(position.illegal(word));
                }
                numbered = Some((played.len(), word));
                bare = rest;
            }
            if !bare.is_empty() && !bare.chars().all(|letter| letter == '.' || letter == '…') {
                played.extend(position.read_word(bare)?);
            }
        }
        match numbered {
            // A number alone, such as `4453.`, is not a list of no moves.
            Some((_, word)) if played.is_empty() => Err(self.illegal(word)),
            _ => Ok(played),
        }
    }

    /// The moves of a word as the game itself parts it.
    fn play_plainly(&self, word: &str) -> Result<Vec<Move>, Error> {
        let mut played: Vec<Move> = Vec::new();
        for name in self.split_moves(word) {
            let position = played.last().map_or(self, |last| &last.to);
            match position.find_move(name) {
                Ok(legal) => played.push(legal),
                Err(illegal) => {
                    let pass = position.forced_pass().ok_or(illegal)?;
                    let legal = pass.to.find_move(name)?;
                    played.extend([pass, legal]);
                }
            }
        }
        Ok(played)
    }

    /// The pass, if it is the only move.
    fn forced_pass(&self) -> Option<Move> {
        (self.move_count() == Ok(1)).then(|| self.moves().pop())?.filter(|only| only.name == PASS)
    }

    fn read_word(&self, word: &str) -> Result<Vec<Move>, Error> {
        let unmarked = Some(word.trim_end_matches(ANNOTATIONS)).filter(|it| !it.is_empty());
        let unmarked = unmarked.unwrap_or(word);
        self.play_plainly(word).or_else(|error| {
            self.play_plainly(unmarked).or_else(|_| self.part(unmarked)?.ok_or(error))
        })
    }

    /// The one way to part a word into legal moves, if there is any.
    fn part(&self, word: &str) -> Result<Option<Vec<Move>>, Error> {
        let word = self.in_case(word);
        let doubt = || {
            Error::Move(format!(
                "{} in {} can be read in more than one way; part its moves by spaces",
                quote(&word),
                quote(&self.to_string())
            ))
        };
        // A search in depth. Each untried move has its place in the line and the text after it.
        let mut untried: Vec<(usize, Move, &str)> = Vec::new();
        let mut line: Vec<Move> = Vec::new();
        let mut found = None;
        let mut rest = &word[..];
        for _ in 0..1000 + 8 * word.len() {
            if rest.is_empty() && found.replace(line.clone()).is_some() {
                break;
            }
            let position = line.last().map_or(self, |last| &last.to);
            for legal in position.try_moves()? {
                if let Some(after) = rest.strip_prefix(&self.in_case(&legal.name)) {
                    untried.push((line.len(), legal, after));
                }
            }
            // Two passes in a row could go on for ever without reading a letter.
            let may_skip = !rest.is_empty() && !rest.starts_with(PASS);
            let pass =
                position.forced_pass().filter(|it| may_skip && it.to.forced_pass().is_none());
            untried.extend(pass.map(|pass| (line.len(), pass, rest)));
            let Some((place, legal, after)) = untried.pop() else { return Ok(found) };
            line.truncate(place);
            line.push(legal);
            rest = after;
        }
        Err(doubt())
    }
}

/// The words outside `{comments}`.
fn words(list: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(list);
    let outside = std::iter::from_fn(move || {
        let text = rest.take()?;
        let commented = text.split_once('{').and_then(|(before, comment)| {
            rest = Some(comment.split_once('}')?.1);
            Some(before)
        });
        Some(commented.unwrap_or(text))
    });
    let is_separator = |letter: char| letter.is_whitespace() || letter == ',' || letter == ';';
    outside.flat_map(move |text| text.split(is_separator)).filter(|word| !word.is_empty())
}

/// What follows a move number such as `12.`, `12...` or `12)`.
fn after_number(word: &str) -> Option<&str> {
    let after_digits = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let rest = after_digits.trim_start_matches(['.', '…', ')']);
    (after_digits.len() < word.len() && rest.len() < after_digits.len()).then_some(rest)
}

/// Whether a word is a decimal such as `4453.0` or `2.25`, which a spreadsheet has made of moves. `1.4` is a first move.
fn is_decimal(word: &str) -> bool {
    let is_first_move = word.starts_with("1.") && word.len() == 3;
    word.parse::<f64>().is_ok() && !word.ends_with('.') && !is_first_move
}
