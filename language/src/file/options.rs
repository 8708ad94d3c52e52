//! The options that a file declares, and the values that a user gives them.

use kalmar_bitboards::internal::{quote, suggestion};
use kalmar_bitboards::{Endgame, Error, GameOption};

use super::fault::{Fault, Result};
use super::node::{Field, Node, Value};
use crate::limits;

const SHARED: [&str; 4] = ["misere", "start", "endgame", "komi"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Number,
    Size,
    Text,
    Choice,
}

/// An option at its default.
#[derive(Clone)]
pub struct Declared {
    option: GameOption,
    kind: Kind,
}

/// The options of one member.
pub struct Chosen {
    /// Those of the file, then `komi` if it has a score, then `misere`.
    pub options: Vec<GameOption>,
    pub start: Option<String>,
    pub endgame: Option<Endgame>,
}

/// The options of a file, and those with a value that every file has.
pub fn declared(root: &Node) -> Result<Vec<Declared>> {
    let mut all: Vec<Declared> =
        root.named("options")?.iter().map(Declared::read).collect::<Result<_>>()?;
    if root.get("score").is_some() {
        all.push(Declared::number("komi", 0, "Points added to x's score"));
    }
    all.push(Declared::flag("misere", false, "Swap the winner and loser of every ending"));
    Ok(all)
}

impl Declared {
    fn read(field: &Field) -> Result<Declared> {
        let (name, node) = (&field.key, &field.node);
        if SHARED.iter().any(|shared| shared.eq_ignore_ascii_case(name)) {
            return Err(field.fault("cannot be declared", "every game has it; choose another name"));
        }
        let Value::Table(_) = node.value else { return Declared::of_default(name, node) };
        node.check_keys(&["default", "published", "takes", "if"])?;
        let mut declared = Declared::of_default(name, node.required("default", "\"5x5\"")?)?;
        if let Some(takes) = node.prose("takes")? {
            declared.option.allowed = takes.replace('\n', " ");
        }
        if let Some(published) = node.get("published") {
            let value = Declared::of_default(name, published)?.option.default;
            let spelt = declared.spelling(&value);
            declared.option.published = spelt.ok_or_else(|| {
                let help = format!("expected {}", declared.option.allowed);
                Fault::new(published.span.clone(), format!("{name} cannot have this value"), help)
            })?;
        }
        Ok(declared)
    }

    fn of_default(name: &str, default: &Node) -> Result<Declared> {
        const HELP: &str = "An option of the rules file";
        let word = |node: &Node| match &node.value {
            Value::Text(word) if word.len() <= limits::OPTION_BYTES => Ok(word.clone()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(node.is_not(&format!("text of up to {} bytes", limits::OPTION_BYTES))),
        };
        match &default.value {
            Value::Number(number) => Ok(Declared::number(name, *number, HELP)),
            Value::Flag(flag) => Ok(Declared::flag(name, *flag, HELP)),
            Value::Text(_) => {
                let default = word(default)?;
                let (kind, allowed) = match is_size(&default) {
                    true => (Kind::Size, "WIDTHxHEIGHT"),
                    false => (Kind::Text, "text"),
                };
                let option = GameOption::new(name, &default, &default, allowed, HELP);
                Ok(Declared { option, kind })
            }
            Value::List(words) if !words.is_empty() => {
                Ok(Declared::choice(name, words.iter().map(word).collect::<Result<_>>()?, HELP))
            }
            _ => Err(default.is_not("a whole number, text, true, false or a list of words")),
        }
    }

    fn number(name: &str, default: i64, help: &str) -> Declared {
        let default = default.to_string();
        let option = GameOption::new(name, &default, &default, "a whole number", help);
        Declared { option, kind: Kind::Number }
    }

    fn flag(name: &str, default: bool, help: &str) -> Declared {
        let words = if default { ["yes", "no"] } else { ["no", "yes"] };
        Declared::choice(name, words.map(str::to_owned).into(), help)
    }

    fn choice(name: &str, words: Vec<String>, help: &str) -> Declared {
        let mut option = GameOption::new(name, &words[0], &words[0], &words.join("|"), help);
        option.choices = words;
        Declared { option, kind: Kind::Choice }
    }

    /// The standard spelling of a value, if it is allowed.
    fn spelling(&self, text: &str) -> Option<String> {
        match self.kind {
            _ if text == self.option.default => Some(text.to_owned()),
            Kind::Number => {
                let allowed = -limits::NUMBER..=limits::NUMBER;
                text.parse().ok().filter(|it| allowed.contains(it)).map(|it| it.to_string())
            }
            Kind::Choice => {
                let words = self.option.choices.iter().map(String::as_str);
                Some(self.option.choices[find(words, text)?].clone())
            }
            Kind::Size | Kind::Text if is_size(text) => {
                Some(text.replace(' ', "").to_ascii_lowercase())
            }
            Kind::Size => None,
            Kind::Text => (text.len() <= limits::OPTION_BYTES).then(|| text.to_owned()),
        }
    }
}

/// The message that an option cannot have a value.
pub fn refusal(option: &GameOption, value: &str) -> String {
    format!("{} cannot be {}: it takes {}", option.name, quote(value), option.allowed)
}

fn is_size(text: &str) -> bool {
    let is_number = |text: &str| text.trim().parse::<u32>().is_ok();
    text.split_once(['x', 'X']).is_some_and(|(width, height)| is_number(width) && is_number(height))
}

/// The place of a word: as it is typed, or else in any letter case.
fn find<'a>(mut words: impl Iterator<Item = &'a str> + Clone, typed: &str) -> Option<usize> {
    let exact = words.clone().position(|word| word == typed);
    exact.or_else(|| words.position(|word| word.eq_ignore_ascii_case(typed)))
}

impl Chosen {
    /// Applies `name=value` words to the options of the game called `label`.
    pub fn new(
        label: &str,
        declared: &[Declared],
        words: &[String],
    ) -> std::result::Result<Chosen, Error> {
        let options = declared.iter().map(|it| it.option.clone()).collect();
        let mut chosen = Chosen { options, start: None, endgame: None };
        let names = declared.iter().map(|it| &*it.option.name).chain(["start", "endgame"]);
        let names: Vec<&str> = names.collect();
        let mut given = vec![false; names.len()];
        for word in words {
            let (name, value) = word.split_once('=').ok_or_else(|| {
                Error::option(format!("{} is not an option: write name=value", quote(word)))
            })?;
            let (name, value) = (name.trim(), value.trim());
            let index = find(names.iter().copied(), name).ok_or_else(|| {
                let nearest = suggestion(name, names.iter().copied());
                let known = names.join(", ");
                Error::option(format!(
                    "{label} has no option {}{nearest}; it has {known}",
                    quote(name)
                ))
            })?;
            if std::mem::replace(&mut given[index], true) {
                return Err(Error::option(format!("option {} is given twice", quote(name))));
            }
            match declared.get(index) {
                Some(declared) => {
                    let refusal = || Error::option(refusal(&declared.option, value));
                    chosen.options[index].value = declared.spelling(value).ok_or_else(refusal)?;
                }
                None if names[index] == "start" => chosen.start = Some(value.to_owned()),
                None => chosen.endgame = Some(value.parse()?),
            }
        }
        Ok(chosen)
    }

    /// The file's own options that are not at their defaults.
    pub fn changed(&self) -> Vec<&GameOption> {
        let own = self.options.iter().filter(|option| !SHARED.contains(&&*option.name));
        own.filter(|option| option.value != option.default).collect()
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|option| option.name == name).map(|option| &*option.value)
    }
}
