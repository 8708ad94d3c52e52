//! Finding a game by its name.

use crate::error::{quote, suggestion};
use crate::{Error, Family, Rules, games};

/// Every game that is written in Rust, the headline games first.
pub fn catalogue() -> impl Iterator<Item = &'static Family> {
    games::GROUPS.iter().flat_map(|group| group.iter().copied())
}

/// The family with this id.
///
/// # Errors
/// [`Error::Game`], with the nearest id, if there is none.
pub fn family(id: &str) -> Result<&'static Family, Error> {
    let id = id.to_ascii_lowercase();
    catalogue().find(|family| family.id == id).ok_or_else(|| {
        let nearest = suggestion(&id, catalogue().map(|family| family.id));
        Error::Game(format!("unknown game {}{nearest}", quote(&id)))
    })
}

/// The rules of a game with options, such as `"shove-off size=3x3 line=3"`.
/// A `start=` position runs up to the next option.
///
/// # Errors
/// If the game or an option is wrong.
pub fn game(text: &str) -> Result<Rules, Error> {
    let text = text.trim_start();
    let (id, options) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    family(id)?.member(split_options(options))
}

/// Cuts a text into `name=value` options. A value runs up to the next option, spaces included.
pub fn split_options(text: &str) -> Vec<String> {
    let mut options: Vec<String> = Vec::new();
    for word in text.replace(" =", "=").split_whitespace() {
        let is_start = |option: &str| option.to_ascii_lowercase().starts_with("start=");
        match options.last_mut() {
            Some(last) if !is_start(last) && runs_on(last, word) => {
                *last += word;
            }
            Some(last) if last.contains('=') && !word.contains('=') => *last += &format!(" {word}"),
            _ => options.push(word.to_owned()),
        }
    }
    options
}

/// Whether the space before `word` is only for the eye, as in `heaps=3, 4, 5` and `size=4 x 4`.
fn runs_on(option: &str, word: &str) -> bool {
    let ends_in_digit = |text: &str| text.ends_with(|letter: char| letter.is_ascii_digit());
    let is_list = option.ends_with(',') || word.starts_with(',');
    let is_size = ends_in_digit(option) && word.starts_with(['x', 'X'])
        || option.strip_suffix(['x', 'X']).is_some_and(ends_in_digit);
    option.contains('=') && !word.contains('=') && (is_list || is_size)
}
