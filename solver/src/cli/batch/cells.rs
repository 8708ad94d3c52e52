//! Splitting a row into cells.
//!
//! A CSV library would read ahead, take a quote after a stray space literally, and let one
//! unclosed quote swallow the rows after it.

/// What may part the cells of a row, the likeliest first.
pub const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// CSV writers quote an empty cell that is alone in its row, to tell it from no row.
pub const LONE_EMPTY_CELL: &str = "\"\"";

/// Why a row cannot be split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The quote that opens the cell with this index is still open at the end.
    Open(usize),
    /// Text follows the quote that closes the cell with this index.
    Trailing(usize),
}

/// The cells, without their quotes and the space around them. A quote within one stays doubled.
/// A space as the separator stands for any run of blanks.
pub fn split(mut row: &str, separator: char) -> Result<Vec<&str>, Flaw> {
    if separator == ' ' {
        let words = row.split(is_blank).filter(|word| !word.is_empty());
        return Ok(words.map(|word| word.trim_matches('"')).collect());
    }
    let mut cells = Vec::new();
    loop {
        let opened = row.trim_start_matches(|c| c != separator && is_blank(c)).strip_prefix('"');
        let (quoted, rest) = match opened {
            Some(text) => {
                let end = closing_quote(text).ok_or(Flaw::Open(cells.len()))?;
                (Some(&text[..end]), &text[end + 1..])
            }
            None => (None, row),
        };
        let (plain, next) =
            rest.split_once(separator).map_or((rest, None), |it| (it.0, Some(it.1)));
        match quoted {
            Some(_) if trim(plain).is_empty() => cells.extend(quoted.map(trim)),
            Some(text) if text.contains('\n') => return Err(Flaw::Trailing(cells.len())),
            // Such as `"Best" game`, typed by hand: the quotes are part of the text.
            _ => cells.push(trim(&row[..row.len() - rest.len() + plain.len()])),
        }
        match next {
            Some(next) => row = next,
            None => return Ok(cells),
        }
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut at = text.find('"')?;
    while text[at + 1..].starts_with('"') {
        at += 2 + text[at + 2..].find('"')?;
    }
    Some(at)
}

/// Space, or a mark that shows as nothing: byte order, zero width, or the end of a DOS file.
pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}
