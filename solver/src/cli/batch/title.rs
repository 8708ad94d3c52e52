//! Telling a title from bad rows above a header.
//!
//! Neither can be read, so this goes by what the game's positions and moves look like.

use kalmar_bitboards::Position;

use super::cells;

/// Whether a line above a header was meant as a row. `moves_column` is the header's.
pub fn is_row(text: &str, moves_column: Option<usize>, start: &Position) -> bool {
    let notation = start.to_string();
    let cells = cells::headerless(text);
    let moves = moves_column.and_then(|column| cells.get(column)).or(cells.first());
    cells.iter().any(|cell| resembles_position(cell, &notation))
        || moves.is_some_and(|moves| resembles_moves(moves, start))
}

/// Whether a text has two of three marks: the letters of a board, its ranks, and a side to move.
fn resembles_position(text: &str, start: &str) -> bool {
    let text = text.replace('…', "...").to_lowercase();
    let [words, model] = [&text, start].map(|it| Vec::from_iter(it.split_whitespace()));
    let (Some(board), Some(side)) = (words.first(), words.last()) else { return false };
    let known = shape(&model[0].to_lowercase()) + "xo.";
    let is_known =
        |letter: char| known.contains(if letter.is_ascii_digit() { '0' } else { letter });
    let letters = board.chars().filter(|&letter| is_known(letter)).count();
    let marks = [
        2 * letters > board.len() && board.chars().any(|it| it != '/' && is_known(it)),
        board.contains('/')
            && model[0].contains('/')
            && !is_date(board)
            && 2 * board.len() > model[0].len(),
        words.len() == model.len() && ["x", "o"].contains(side),
    ];
    marks.into_iter().filter(|&mark| mark).count() >= 2
}

fn is_date(word: &str) -> bool {
    word.split('/').any(|part| part.len() == 4 && part.parse::<u32>().is_ok())
}

/// Whether a text can be played, or most of its words have the shape of a move or of a move's number.
fn resembles_moves(text: &str, start: &Position) -> bool {
    let letters_alike = |word: &str| shape(word).replace(char::is_alphabetic, "a");
    let moves = start.try_moves().unwrap_or_default();
    let known = Vec::from_iter(moves.iter().map(|legal| letters_alike(&legal.name)));
    let words =
        Vec::from_iter(text.split([' ', ',']).filter(|it| !it.is_empty()).map(letters_alike));
    let numbers = words.iter().filter(|word| *word == "0.").count();
    let moves = words.iter().filter(|word| known.contains(word)).count();
    moves > 0 && 2 * (moves + numbers) > words.len()
        || start.read_moves(text).is_ok_and(|played| !played.is_empty())
}

/// The word with `0` for each of its numbers.
fn shape(word: &str) -> String {
    let mut letters =
        Vec::from_iter(word.chars().map(|it| if it.is_ascii_digit() { '0' } else { it }));
    letters.dedup_by(|a, b| [*a, *b] == ['0'; 2]);
    letters.into_iter().collect()
}
