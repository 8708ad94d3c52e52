//! What can be wrong with a user's text.

/// Wrong input. The text names the cause: in one line, but for a [`Mistake`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No game has this name.
    #[error("{0}")]
    Game(String),
    /// An option is unknown, repeated, out of range or at odds with another.
    #[error("{0}")]
    Option(String),
    /// A position is malformed.
    #[error("malformed position: {0}")]
    Position(String),
    /// A move is not legal.
    #[error("illegal move: {0}")]
    Move(String),
    /// A rules file has a mistake, or goes past a limit.
    #[error("{}", .0.rendered)]
    File(Box<Mistake>),
}

/// A limit that a game has gone past in play. To leave moves out would give wrong values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LimitError {
    /// A position of a rules file has more turns than this.
    #[error(
        "the rules allow over the limit of {0} turns from one position; let its parts go on in \
         fewer ways"
    )]
    Turns(u32),
    /// The turns of one cube do not fit in memory.
    #[error(
        "the turns of these rules branch too much for the cube engine and its memory; use --engine \
         general"
    )]
    CubeBranching,
    /// A move leads outside the cubes that the compiler has planned.
    #[error(
        "the compiler to cubes has missed a move, which is a fault of Kalmar's; use --engine general"
    )]
    UnplannedMove,
    /// A position does not fit in a key.
    #[error("a position of this game does not fit in the key that its start takes")]
    Key,
}

impl From<LimitError> for Error {
    fn from(limit: LimitError) -> Error {
        Error::Option(limit.to_string())
    }
}

/// A mistake at one place of a rules file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Its line, counted from 1.
    pub line: usize,
    /// Its column, counted in characters from 1.
    pub column: usize,
    /// What is wrong and what was expected, in one line.
    pub message: String,
    /// The message with the file's name, the line itself, and a mark under the place.
    pub rendered: String,
}

impl Mistake {
    #[doc(hidden)]
    pub fn new(line: usize, column: usize, message: String, rendered: String) -> Mistake {
        Mistake { line, column, message, rendered }
    }
}

impl Error {
    /// An [`Error::Option`].
    pub fn option(cause: impl Into<String>) -> Error {
        Error::Option(cause.into())
    }

    /// An [`Error::Position`].
    pub fn position(cause: impl Into<String>) -> Error {
        Error::Position(cause.into())
    }

    /// The refusal of a `start` option in which both sides have won.
    #[doc(hidden)]
    pub fn impossible_start(position: &str) -> Error {
        let position = quote(position);
        Error::Option(format!("start cannot be {position}: both sides have won"))
    }
}

/// A user's text as a message may show it: quoted, short, and with no control character.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 80;
    let shown: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    let cut = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("'{shown}{cut}'")
}

/// `" (did you mean 'NAME'?)"` if one of `known` is close to `typed`, and otherwise nothing.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed: String = typed.chars().take(40).collect();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, name), name))
        .filter(|&(likeness, _)| likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| format!(" (did you mean '{name}'?)"))
}
