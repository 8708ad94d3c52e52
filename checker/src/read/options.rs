//! The value of each option: the given one, or else the file's default.

use std::collections::BTreeMap;

use toml::de::DeValue;

use super::cursor::MAX_NUMBER;
use super::node::Node;
use crate::fault::{Result, ensure, excerpt};

/// These choose where play starts, and a proof names its own position.
const OF_THE_START: [&str; 3] = ["start", "endgame", "first"];
const MAX_OPTION_BYTES: usize = 4096;

pub type Options = BTreeMap<String, String>;

enum Kind {
    Number,
    Size,
    Text,
    Choice(Vec<String>),
}

pub fn resolve(root: Node, given: &Options) -> Result<Options> {
    let mut declared = vec![("misere", flag(false))];
    if root.get("score").is_some() {
        declared.push(("komi", ("0".to_owned(), Kind::Number)));
    }
    for (name, node) in root.fields_of("options")? {
        let is_shared = ["misere", "komi", "start", "endgame"].contains(&name);
        ensure!(!is_shared, "the option {name} cannot be declared");
        declared.push((name, declaration(node.get("default").unwrap_or(node))?));
    }
    let mut values = Options::new();
    for (name, (default, kind)) in declared {
        let value = given.get(name).unwrap_or(&default);
        let is_allowed = *value == default || kind.allows(value);
        ensure!(is_allowed, "the option {} cannot be {}", excerpt(name), excerpt(value));
        values.insert(name.to_owned(), value.clone());
    }
    for name in given.keys() {
        let is_known = values.contains_key(name) || OF_THE_START.contains(&name.as_str());
        ensure!(is_known, "the game has no option {}", excerpt(name));
    }
    Ok(values)
}

/// An option's default, and the kind of value that it takes.
fn declaration(default: Node) -> Result<(String, Kind)> {
    Ok(match default.0 {
        DeValue::Boolean(default) => flag(*default),
        DeValue::Integer(_) => (default.text()?, Kind::Number),
        DeValue::Array(_) => {
            let words = default.list()?.into_iter().map(Node::text).collect::<Result<Vec<_>>>()?;
            (words.first().ok_or("an option has no choices")?.clone(), Kind::Choice(words))
        }
        _ if is_size(&default.text()?) => (default.text()?, Kind::Size),
        _ => (default.text()?, Kind::Text),
    })
}

fn flag(default: bool) -> (String, Kind) {
    let default = if default { "yes" } else { "no" };
    (default.to_owned(), Kind::Choice(vec!["yes".to_owned(), "no".to_owned()]))
}

fn is_size(text: &str) -> bool {
    let is_number = |text: &str| text.trim().parse::<u32>().is_ok();
    text.split_once(['x', 'X']).is_some_and(|(width, height)| is_number(width) && is_number(height))
}

impl Kind {
    /// Values are pasted into the rules, so one of the wrong kind could rewrite them.
    fn allows(&self, value: &str) -> bool {
        match self {
            Kind::Number => value.parse().is_ok_and(|it| (-MAX_NUMBER..=MAX_NUMBER).contains(&it)),
            Kind::Size => is_size(value),
            Kind::Text => value.len() <= MAX_OPTION_BYTES,
            Kind::Choice(words) => words.iter().any(|word| word == value),
        }
    }
}
