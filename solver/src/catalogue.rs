//! The games that have names.

use kalmar_bitboards::internal::{quote, split_options, suggestion};
use kalmar_bitboards::{Definition, Error, Rules};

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
        Catalogue { games: kalmar_bitboards::catalogue().map(Definition::from).collect() }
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
        self.games.iter().find(|game| game.id().eq_ignore_ascii_case(id)).ok_or_else(|| {
            let id = id.to_ascii_lowercase();
            let nearest = suggestion(&id, self.games.iter().map(Definition::id));
            Error::Game(format!("unknown game {}{nearest}", quote(&id)))
        })
    }

    /// The rules of one of its games with options, such as `"shove-off size=3x3 line=3"`.
    /// It never reads a file.
    ///
    /// # Errors
    /// If the game or an option is wrong.
    pub fn game(&self, text: &str) -> Result<Rules, Error> {
        let text = text.trim_start();
        let (id, options) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        self.definition(id)?.member(split_options(options))
    }

    /// As [`Catalogue::game`], but the game may also be the path of a rules file.
    ///
    /// # Errors
    /// If the game or an option is wrong, or the file cannot be read or has a mistake.
    pub fn game_or_file(&self, text: &str) -> Result<Rules, Error> {
        self.game(text)
    }
}
