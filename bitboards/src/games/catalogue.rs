//! Finding a game by its name.

use std::sync::LazyLock;

use crate::types::error::{quote, suggestion};
use crate::{Definition, Error, Rules};

/// The games of this crate, the headline games first. `kalmar::Catalogue` adds the rules files.
pub fn definitions() -> &'static [Definition] {
    static DEFINITIONS: LazyLock<Vec<Definition>> =
        LazyLock::new(|| super::GROUPS.concat().into_iter().map(Definition::from).collect());
    &DEFINITIONS
}

/// The rules of a game of this crate with options, such as `"shove-off size=3x3 line=3"`.
/// A `start=` position runs up to the next option.
///
/// # Errors
/// If the game or an option is wrong.
pub fn game(text: &str) -> Result<Rules, Error> {
    find_member(definitions(), text)
}

/// The one of some `games` that has this id. The error names the nearest id.
pub fn find_definition<'a>(games: &'a [Definition], id: &str) -> Result<&'a Definition, Error> {
    games.iter().find(|game| game.id().eq_ignore_ascii_case(id)).ok_or_else(|| {
        let id = id.to_ascii_lowercase();
        let nearest = suggestion(&id, games.iter().map(Definition::id));
        Error::Game(format!("unknown game {}{nearest}", quote(&id)))
    })
}

/// The member of one of some `games` that an id and options name.
pub fn find_member(games: &[Definition], text: &str) -> Result<Rules, Error> {
    let text = text.trim_start();
    let (id, options) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    find_definition(games, id)?.member(split_options(options))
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
