//! A family of games as a value, whether it is written in Rust or read from a text.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::{AnyGame, Error, Family, GameOption, Options, Rules};

/// A game with all its sizes and variants: a [`Family`], or a rules file. Cloning is cheap.
#[derive(Clone)]
pub struct Definition {
    origin: Origin,
    is_lenient: bool,
}

#[derive(Clone)]
enum Origin {
    Rust(&'static Family),
    Text(Arc<TextFamily>),
}

/// A family that is made at run time. The fields are those of [`Family`].
#[allow(missing_docs)]
pub struct TextFamily {
    pub id: String,
    /// What names it on a command line: its id, or the path of its file.
    pub label: String,
    pub name: String,
    pub credit: String,
    pub rules: String,
    pub notation: String,
    pub solvable: &'static [&'static str],
    pub source: Arc<str>,
    pub build: Box<Build>,
}

/// Makes a member from its options. The flag is that of [`Definition::lenient`].
type Build = dyn Fn(&[String], bool) -> Result<TextMember, Error> + Send + Sync;

/// A member of a [`TextFamily`]. Its game has `start` applied already.
#[allow(missing_docs)]
pub struct TextMember {
    pub game: AnyGame,
    pub options: Vec<GameOption>,
    /// Equal just for texts and options that mean the same game.
    pub meaning: Vec<u8>,
    /// Whatever the maker wants back from [`Rules::compiled`].
    pub compiled: Arc<dyn Any + Send + Sync>,
}

/// What [`Rules::family`] gives for a game that has no family in Rust.
static RULES_FILE: Family = Family::new("rules-file", "A game from a rules file", no_member);

fn no_member(_: &mut Options) -> Result<AnyGame, Error> {
    Err(Error::option("the members of a rules file come from its definition"))
}

impl Definition {
    /// The name in the catalogue and in tables, such as `shove-off`.
    pub fn id(&self) -> &str {
        self.text().map_or(self.family().id, |text| &text.id)
    }

    /// What names it on a command line: its id, or the path of its file.
    pub fn label(&self) -> &str {
        self.text().map_or(self.family().id, |text| &text.label)
    }

    /// The name on the box.
    pub fn name(&self) -> &str {
        self.text().map_or(self.family().name, |text| &text.name)
    }

    /// Designer, publisher and year.
    pub fn credit(&self) -> &str {
        self.text().map_or(self.family().credit, |text| &text.credit)
    }

    /// The rules in words.
    pub fn rules(&self) -> &str {
        self.text().map_or(self.family().rules, |text| &text.rules)
    }

    /// How positions and moves are written.
    pub fn notation(&self) -> &str {
        self.text().map_or(self.family().notation, |text| &text.notation)
    }

    /// Which points are a reading of an unclear text, a reconstruction or a stand-in.
    pub fn readings(&self) -> &str {
        self.family().readings
    }

    /// The options of members that solve within a minute, the quickest first.
    pub fn solvable(&self) -> &'static [&'static str] {
        self.text().map_or(self.family().solvable, |text| text.solvable)
    }

    /// Rises whenever the rules or the keys change, so that older tables are not trusted.
    pub fn revision(&self) -> u32 {
        self.family().revision
    }

    /// The text of its rules file, if it has one.
    pub fn source(&self) -> Option<&str> {
        self.text().map(|text| &*text.source)
    }

    /// The member with these options, each `name=value`.
    ///
    /// # Errors
    /// If an option is unknown, repeated, out of range or at odds with another, or makes a mistake
    /// in a rules file.
    pub fn member(
        &self,
        options: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Rules, Error> {
        let words: Vec<String> = options.into_iter().map(|word| word.as_ref().into()).collect();
        match &self.origin {
            Origin::Rust(family) if self.is_lenient => family.lenient_member(words),
            Origin::Rust(family) => family.member(words),
            Origin::Text(text) => {
                Rules::of_text(self.clone(), (text.build)(&words, self.is_lenient)?)
            }
        }
    }

    /// The same game, but it also has the members that are refused as slips, such as a start that
    /// both sides have won. A stored table may have been made from one, and must still open.
    #[doc(hidden)]
    #[must_use]
    pub fn lenient(self) -> Definition {
        Definition { is_lenient: true, ..self }
    }

    pub(crate) fn family(&self) -> &'static Family {
        match self.origin {
            Origin::Rust(family) => family,
            Origin::Text(_) => &RULES_FILE,
        }
    }

    fn text(&self) -> Option<&TextFamily> {
        match &self.origin {
            Origin::Rust(_) => None,
            Origin::Text(text) => Some(text),
        }
    }
}

impl From<&'static Family> for Definition {
    fn from(family: &'static Family) -> Definition {
        Definition { origin: Origin::Rust(family), is_lenient: false }
    }
}

impl From<TextFamily> for Definition {
    fn from(text: TextFamily) -> Definition {
        Definition { origin: Origin::Text(Arc::new(text)), is_lenient: false }
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Definition({})", self.label())
    }
}
