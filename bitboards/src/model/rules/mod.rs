//! Any game behind one type.
//!
//! [`Game`](crate::Game) is generic, so that rules run at full speed. Everything that is compiled
//! once for each game lives in this module, behind three narrow interfaces: [`Position`] for one
//! position, [`Batch`] for many keys at a time, and [`Walk`] for going down and up a line of play.
//! The engines see only those, so they are compiled once.

mod any_position;
mod batch;
mod identity;
mod member;
mod move_list;
mod position;
mod survey;
mod walk;

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

pub use batch::{Batch, Expansion, Node};
use identity::Identity;
pub use member::AnyGame;
use member::{AnyMember, Common};
pub use position::{Move, Position};
pub use survey::Candidate;
pub use walk::{Expanded, Walk};

use crate::model::definition::filled_in;
use crate::model::notations::{self, template::Template};
use crate::{Definition, Endgame, Error, GameOption, Options};

/// One game with all its options chosen. Cloning is cheap.
///
/// It is displayed as a command line has it: the id or the file, and the options that differ from
/// their defaults or from the published game.
/// Rules from files are equal if they mean the same game.
#[derive(Clone)]
pub struct Rules {
    definition: Definition,
    options: Arc<[GameOption]>,
    member: Arc<dyn AnyMember>,
    compiled: Option<Arc<dyn Any + Send + Sync>>,
    template: Arc<OnceLock<Template>>,
}

impl Rules {
    /// Applies the options that all games share to a `game` that has read its own.
    pub(crate) fn new(
        definition: Definition,
        mut options: Options,
        game: AnyGame,
    ) -> Result<Rules, Error> {
        let misere = options.misere()?;
        let start = options.take("start");
        options.check_all_read(&["start", "first"])?;
        let endgame = options.value("endgame").map(str::parse).transpose()?;
        let (member, file) =
            game.into_member(Common { misere, start: start.as_deref(), endgame })?;
        if member.has_own_start() {
            options.declare_start(&member.clone().start().to_string());
        }
        member.identity().get_or_init(|| match &file {
            Some(file) => Identity::of_normal_form(&file.normal_form),
            None => Identity::of_options(definition.id(), options.declared()),
        });
        let compiled = file.map(|file| file.compiled);
        let described = |option: &GameOption| {
            let [help, allowed] =
                [&option.help, &option.allowed].map(|text| filled_in(text, options.declared()));
            GameOption { help, allowed, ..option.clone() }
        };
        let declared = options.declared().iter().map(described).collect();
        let template = Arc::default();
        let rules = Rules { definition, options: declared, member, compiled, template };
        // The reader of a rules file makes this check itself, and names the line.
        if !options.is_lenient() && rules.compiled.is_none() && rules.start().both_have_won() {
            return Err(Error::impossible_start(&rules.start().to_string()));
        }
        Ok(rules)
    }

    /// The same rules, played by an equivalent `game` that has their start.
    #[doc(hidden)]
    pub fn played_by(&self, game: AnyGame) -> Result<Rules, Error> {
        let misere = self.setting("misere") == Some("yes");
        let (member, _) =
            game.into_member(Common { misere, start: None, endgame: self.endgame() })?;
        if let Some(identity) = self.member.identity().get() {
            member.identity().get_or_init(|| identity.clone());
        }
        Ok(Rules { member, ..self.clone() })
    }

    /// The game with all its sizes and variants.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// The id of its [`Definition`].
    pub fn id(&self) -> &str {
        self.definition.id()
    }

    /// Every option with its value. `start` and `endgame` are listed only if they change the game.
    pub fn options(&self) -> &[GameOption] {
        &self.options
    }

    /// The value of one option.
    pub fn setting(&self, name: &str) -> Option<&str> {
        let option = self.options.iter().find(|option| option.name == name)?;
        Some(&option.value)
    }

    /// Whether this is the game as it was published, from its own start.
    ///
    /// ```
    /// assert!(kalmar_bitboards::game("connect-four")?.is_published());
    /// assert!(!kalmar_bitboards::game("connect-four size=5x4")?.is_published());
    /// # Ok::<(), kalmar_bitboards::Error>(())
    /// ```
    pub fn is_published(&self) -> bool {
        self.options().iter().all(|option| option.value == option.published)
    }

    /// The options that pick the published game, such as `size=8x8`. For most games there is none.
    pub fn published_options(&self) -> String {
        let differing = self.options().iter().filter(|option| option.published != option.default);
        Vec::from_iter(differing.map(|it| format!("{}={}", it.name, it.published))).join(" ")
    }

    /// [`Definition::rules`], with this member's values of the options that they show.
    pub fn about(&self) -> String {
        self.definition.rules_with(&self.options)
    }

    /// The rules in words: [`Rules::about`], then each option that it does not show and that is not
    /// as published. There is a blank line between paragraphs.
    pub fn description(&self) -> String {
        let about = self.about();
        let unwrapped =
            about.split("\n\n").map(|it| Vec::from_iter(it.split_whitespace()).join(" "));
        let mut paragraphs = Vec::from_iter(unwrapped.filter(|it| !it.is_empty()));
        let changed = self.options.iter().filter(|it| it.value != it.published);
        let (shown, changed): (Vec<_>, Vec<_>) = changed.partition(|it| self.definition.shows(it));
        if !paragraphs.is_empty() && !changed.is_empty() {
            let heading = match shown.is_empty() {
                true => "That is the standard game. This one differs:",
                false => "This game also differs from the standard one:",
            };
            paragraphs.push(heading.to_owned());
        }
        paragraphs.extend(changed.iter().map(|option| format!("{option}. {}.", option.help)));
        paragraphs.join("\n\n")
    }

    /// The pieces that its positions begin with, if it is an endgame.
    pub fn endgame(&self) -> Option<Endgame> {
        self.setting("endgame")?.parse().ok()
    }

    /// The same game with some options changed, each `name=value`.
    ///
    /// # Errors
    /// As [`Definition::member`].
    pub fn with(&self, changes: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Rules, Error> {
        let mut words: Vec<String> = changes.into_iter().map(|it| it.as_ref().into()).collect();
        let is_changed = |option: &&GameOption| {
            let mut names = words.iter().filter_map(|word| word.split_once('='));
            names.any(|(name, _)| name.trim().eq_ignore_ascii_case(&option.name))
        };
        let kept = self.options.iter().filter(|option| !is_changed(option));
        let kept: Vec<String> = kept.map(GameOption::to_string).collect();
        words.extend(kept);
        self.definition.member(words)
    }

    /// The same game with the options of these names back at their defaults.
    ///
    /// # Errors
    /// As [`Definition::member`].
    pub fn without(&self, names: &[&str]) -> Result<Rules, Error> {
        let kept = self.options.iter().filter(|option| !names.contains(&&*option.name));
        self.definition.member(kept.map(GameOption::to_string))
    }

    /// A hash that equal rules share on every platform. Other rules may have it too.
    #[doc(hidden)]
    pub fn digest(&self) -> u64 {
        self.member.identity().get().map_or(0, Identity::digest)
    }

    /// What the reader of a rules file has made of it.
    #[doc(hidden)]
    pub fn compiled<T: Any>(&self) -> Option<&T> {
        self.compiled.as_ref()?.downcast_ref()
    }

    /// The position where play begins.
    pub fn start(&self) -> Position {
        self.member.clone().start()
    }

    /// The usual start of the game, and then this member's. A game that begins late holds all that
    /// the whole game does.
    #[doc(hidden)]
    pub fn starts(&self) -> [Position; 2] {
        let whole = self.without(&["start", "endgame"]);
        [whole.as_ref().unwrap_or(self).start(), self.start()]
    }

    /// Reads a position: in the game's notation, perhaps with numbers for runs of empty cells, or
    /// in the FEN of draughts or Ataxx or the OBF of Othello if the board is of that kind.
    ///
    /// # Errors
    /// [`Error::Position`] if it is malformed.
    pub fn parse(&self, text: &str) -> Result<Position, Error> {
        let parse = |text: &str| self.member.clone().parse(text);
        parse(text)
            .or_else(|error| parse(&notations::translate(text, self.template()).ok_or(error)??))
    }

    /// The form of its positions, for readers of other notations.
    #[doc(hidden)]
    pub fn template(&self) -> &Template {
        self.template.get_or_init(|| {
            // Only the usual start tells which side is which.
            let lenient = Rules { definition: self.definition.clone().lenient(), ..self.clone() };
            let usual = self.setting("start").and_then(|_| lenient.without(&["start"]).ok());
            Template::new(&usual.as_ref().unwrap_or(self).start(), &self.options)
        })
    }

    /// Whether a position is of these rules, or of equal ones.
    #[doc(hidden)]
    pub fn owns(&self, position: &Position) -> bool {
        self.member.identity().get() == position.identity()
    }

    /// The rules as they apply to keys.
    #[doc(hidden)]
    pub fn batch(&self) -> &dyn Batch {
        self.member.as_ref()
    }

    /// The position with this key.
    #[doc(hidden)]
    pub fn unpack(&self, key: crate::types::key::Key) -> Position {
        self.member.clone().position(key)
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        self.member.identity() == other.member.identity()
    }
}

impl Eq for Rules {}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.definition.label())?;
        let mut named = self.options.iter().filter(|option| option.is_named());
        named.try_for_each(|option| write!(f, " {option}"))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rules({self})")
    }
}
