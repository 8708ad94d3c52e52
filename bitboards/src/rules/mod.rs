//! Any game behind one type.
//!
//! [`Game`](crate::Game) is generic, so that rules run at full speed. Everything that is compiled
//! once for each game lives in this module, behind three narrow interfaces: [`Position`] for one
//! position, [`Batch`] for many keys at a time, and [`Walk`] for going down and up a line of play.
//! The engines see only those, so they are compiled once.

mod batch;
mod identity;
mod member;
mod move_list;
mod position;
mod survey;
mod walk;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

pub use batch::{Batch, Expansion, Node};
use identity::Identity;
pub use member::AnyGame;
use member::AnyMember;
pub(crate) use member::Common;
pub use position::{Move, Position};
pub use survey::Candidate;
pub use walk::Walk;

use crate::definition::TextMember;
use crate::{Definition, Endgame, Error, Family, GameOption, Setting};

/// One game with all its options chosen. Cloning is cheap.
///
/// It is displayed as a command line has it: the id or the file, and the options that differ from
/// their defaults or from the published game.
/// Rules from files are equal if they mean the same game.
#[derive(Clone)]
pub struct Rules {
    definition: Definition,
    settings: Arc<[Setting]>,
    options: Arc<[GameOption]>,
    member: Arc<dyn AnyMember>,
    compiled: Option<Arc<dyn Any + Send + Sync>>,
}

impl Rules {
    pub(crate) fn new(
        family: &'static Family,
        mut settings: Vec<Setting>,
        game: AnyGame,
        common: Common,
    ) -> Result<Rules, Error> {
        let member = game.into_member(common)?;
        if member.has_own_start() {
            settings.push(Setting {
                name: "start",
                value: member.clone().start().to_string(),
                default: String::new(),
                allowed: "a position".to_owned(),
                choices: Vec::new(),
                is_list: false,
                help: "Begin from this position",
            });
        }
        let options = settings.iter().map(|it| format!(" {}={}", it.name, it.value));
        let name = family.id.to_owned() + &options.collect::<String>();
        member.identity().get_or_init(|| Identity::of_name(&name));
        Ok(Rules {
            definition: family.into(),
            options: settings.iter().map(GameOption::from).collect(),
            settings: settings.into(),
            member,
            compiled: None,
        })
    }

    pub(crate) fn of_text(definition: Definition, text: TextMember) -> Result<Rules, Error> {
        let value = |name: &str| text.options.iter().find(|it| it.name == name).map(|it| &it.value);
        let common = Common {
            misere: value("misere").is_some_and(|value| value == "yes"),
            start: None,
            endgame: value("endgame").map(|value| value.parse()).transpose()?,
        };
        let member = text.game.into_member(common)?;
        member.identity().get_or_init(|| Identity::of_meaning(&text.meaning));
        Ok(Rules {
            definition,
            settings: Arc::default(),
            member,
            options: text.options.into(),
            compiled: Some(text.compiled),
        })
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

    /// The family of a game that is written in Rust. A rules file has only a stand-in with no
    /// members, so prefer [`Rules::definition`].
    pub fn family(&self) -> &'static Family {
        self.definition.family()
    }

    /// [`Rules::options`] for a game that is written in Rust. A rules file has none here.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The value of one option.
    pub fn setting(&self, name: &str) -> Option<&str> {
        let option = self.options.iter().find(|option| option.name == name)?;
        Some(&option.value)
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

    /// Reads a position.
    ///
    /// # Errors
    /// [`Error::Position`] if it is malformed.
    pub fn parse(&self, text: &str) -> Result<Position, Error> {
        self.member.clone().parse(text)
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
    pub fn unpack(&self, key: crate::key::Key) -> Position {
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
