//! The games that have names.

use kalmar_bitboards::internal::{find_definition, find_member, split_options};
use kalmar_bitboards::{Definition, Error, Rules, definitions};
use kalmar_language::internal::Compiled;
use kalmar_language::{RulesFile, classics};

const EXTENSION: &str = ".toml";

/// Games by their ids. [`Catalogue::default`] has Kalmar's own, and others can join them.
///
/// ```
/// let catalogue = kalmar::Catalogue::default();
/// assert_eq!(catalogue.game("mnk size=4x4")?.setting("line"), Some("3"));
/// # Ok::<(), kalmar::bitboards::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Catalogue {
    games: Vec<Definition>,
}

impl Default for Catalogue {
    fn default() -> Catalogue {
        Catalogue { games: [definitions(), classics()].concat() }
    }
}

impl Catalogue {
    /// The catalogue with one more game, which takes the place of any other with its id.
    #[must_use]
    pub fn with(mut self, game: impl Into<Definition>) -> Catalogue {
        let game = game.into();
        self.games.retain(|known| known.id() != game.id());
        self.games.push(game);
        self
    }

    /// Its games, the headline games first.
    pub fn games(&self) -> &[Definition] {
        &self.games
    }

    /// The game with this id.
    ///
    /// # Errors
    /// [`Error::Game`], with the nearest id, if there is none.
    pub fn definition(&self, id: &str) -> Result<&Definition, Error> {
        find_definition(&self.games, id)
    }

    /// The rules of one of its games with options, such as `"shove-off size=3x3 line=3"`.
    /// It never reads a file.
    ///
    /// # Errors
    /// If the game or an option is wrong.
    pub fn game(&self, text: &str) -> Result<Rules, Error> {
        find_member(&self.games, text)
    }

    /// As [`Catalogue::game`], but the game may also be the path of a rules file.
    ///
    /// # Errors
    /// If the game or an option is wrong, or the file cannot be read or has a mistake.
    pub fn game_or_file(&self, text: &str) -> Result<Rules, Error> {
        match split_file(text) {
            Some((path, options)) => RulesFile::open(path)?.member(split_options(options)),
            None => self.game(text),
        }
    }

    /// The game with this id, or the rules file at this path.
    ///
    /// # Errors
    /// If there is no such game, or the file cannot be read or has a mistake.
    pub fn definition_or_file(&self, name: &str) -> Result<Definition, Error> {
        match split_file(name) {
            Some((path, "")) => RulesFile::open(path),
            _ => self.definition(name).cloned(),
        }
    }
}

/// The rules of a game of the catalogue or of a `.toml` file, with options: such as
/// `"shove-off size=3x3 line=3"` or `"sandwich.toml size=5x5"`. A value runs up to the next option.
///
/// # Errors
/// If the game or an option is wrong, or the file cannot be read or has a mistake.
pub fn game(text: &str) -> Result<Rules, Error> {
    Catalogue::default().game_or_file(text)
}

/// Whether two games differ at most in where they start.
pub(crate) fn plays_alike(a: &Rules, b: &Rules) -> bool {
    let whole = |rules: &Rules| rules.without(&["start", "endgame"]).ok();
    let is_misere = |rules: &Rules| rules.setting("misere") == Some("yes");
    match (Compiled::of(a), Compiled::of(b)) {
        (Some(a), Some(b)) => a.plays_like(b),
        (None, None) => {
            let twin = |it: &Rules| Some((it.batch().rules_file()?, is_misere(it)));
            twin(a).is_some_and(|a| Some(a) == twin(b))
                || whole(a).is_some_and(|a| Some(a) == whole(b))
        }
        _ => false,
    }
}

/// The path of a rules file, which may have spaces, and the options after it.
pub(crate) fn split_file(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let lower = text.to_ascii_lowercase();
    let ends = lower.match_indices(EXTENSION).map(|(at, _)| text.split_at(at + EXTENSION.len()));
    ends.into_iter().find(|(_, rest)| rest.chars().next().is_none_or(char::is_whitespace))
}
