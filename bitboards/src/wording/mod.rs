//! A game's rules in words, as its options make them.
//!
//! A definition's text is that of its standard member. `variants.txt` amends it for the others.

use crate::{Rules, family};

const VARIANTS: &str = include_str!("variants.txt");
/// The phrase that stands for the end of a text.
const END: &str = "$";

const NUMBERS: [&str; 13] = [
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];

impl Rules {
    /// The rules of this very member in words, in paragraphs with a blank line between them.
    pub fn description(&self) -> String {
        let standard = self.definition().rules();
        let is_built_in = family(self.id()).is_ok_and(|family| family.rules == standard);
        let text = if is_built_in { self.amended(standard) } else { self.annotated(standard) };
        let paragraphs = text.split("\n\n").map(tidied).filter(|paragraph| !paragraph.is_empty());
        paragraphs.collect::<Vec<_>>().join("\n\n")
    }

    fn amended(&self, standard: &str) -> String {
        let applicable = amendments(self.id()).filter(|amendment| self.meets(amendment.when));
        let mut text = applicable.fold(standard.to_owned(), |text, amendment| amendment.to(&text));
        for option in self.options() {
            let value = in_words(&option.value);
            text = text.replace(&format!("{{{}}}", option.name), value);
            text = text.replace(&format!("{{{}}}", capitalised(&option.name)), &capitalised(value));
        }
        if let Some(komi) = self.setting("komi").filter(|&komi| komi != "0") {
            text += &format!("\n\nA komi of {komi} is added to x's score.");
        }
        if self.meets("misere=yes") { reversed(&text) } else { text }
    }

    /// Another author's text is left as it is, with a word on how this member differs.
    fn annotated(&self, standard: &str) -> String {
        let changed = self.options().iter().filter(|option| option.value != option.published);
        let changed: Vec<String> = changed.map(|it| format!("{}={}", it.name, it.value)).collect();
        let mut text = standard.to_owned();
        if !changed.is_empty() && !standard.is_empty() {
            text += &format!("\n\nThat is the standard game. This one has {}.", changed.join(", "));
        }
        if self.meets("misere=yes") {
            text +=
                "\n\nIt is played misère: whoever would win loses, and whoever would lose wins.";
        }
        text
    }

    fn meets(&self, when: &str) -> bool {
        match when.split_once('=') {
            Some((name, value)) => self.setting(name) == Some(value),
            None if when == "*" => true,
            None => self.options().iter().any(|it| it.name == when && it.value != it.default),
        }
    }
}

/// A line of `variants.txt`.
struct Amendment {
    when: &'static str,
    phrase: &'static str,
    replacement: &'static str,
}

impl Amendment {
    fn to(&self, text: &str) -> String {
        match self.phrase {
            END => format!("{text} {}", self.replacement),
            phrase => text.replacen(phrase, &self.replacement.replace('&', phrase), 1),
        }
    }
}

fn amendments(id: &str) -> impl Iterator<Item = Amendment> {
    let sections = VARIANTS.split("\n[").filter_map(|section| section.split_once(']'));
    let own = sections.filter(move |(ids, _)| ids.split(' ').any(|named| named == id));
    own.flat_map(|(_, lines)| lines.lines()).filter_map(|line| {
        let mut fields = line.split('|').map(str::trim);
        Some(Amendment {
            when: fields.next()?,
            phrase: fields.next()?,
            replacement: fields.next()?,
        })
    })
}

/// The text with winning and losing swapped.
fn reversed(text: &str) -> String {
    let opposite = |word| match word {
        "win" => "lose",
        "wins" => "loses",
        "lose" => "win",
        "loses" => "wins",
        _ => word,
    };
    let swapped = text.split_inclusive(|letter: char| !letter.is_alphabetic()).flat_map(|piece| {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphabetic());
        [opposite(word), &piece[word.len()..]]
    });
    swapped.collect()
}

fn in_words(value: &str) -> &str {
    value.parse().ok().and_then(|number: usize| NUMBERS.get(number).copied()).unwrap_or(value)
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Closes the gaps that a removed sentence leaves.
fn tidied(paragraph: &str) -> String {
    paragraph.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{catalogue, game};

    #[test]
    fn every_amendment_has_its_option_and_its_phrase() {
        for family in catalogue() {
            let rules = game(family.id).unwrap();
            let mut written = family.rules.to_owned();
            for Amendment { when, phrase, replacement } in amendments(family.id) {
                let name = when.split('=').next().unwrap();
                assert!(name == "*" || rules.setting(name).is_some(), "{rules}: {when}");
                assert!(phrase == END || written.contains(phrase), "{rules}: {phrase}");
                written += replacement;
            }
            assert!(!rules.description().contains(['{', '&']), "{}", rules.description());
        }
    }

    #[test]
    fn every_choice_that_the_board_does_not_show_changes_the_text() {
        const SHOWN: [&str; 4] = ["layout", "preset", "setup", "wings"];
        for family in catalogue() {
            let standard = game(family.id).unwrap();
            for option in standard.options().iter().filter(|it| !SHOWN.contains(&&*it.name)) {
                for choice in option.choices.iter().filter(|&choice| *choice != option.value) {
                    let variant = standard.with([format!("{}={choice}", option.name)]).unwrap();
                    assert_ne!(variant.description(), standard.description(), "{variant}");
                }
            }
        }
    }

    #[test]
    fn the_text_is_of_the_game_being_played() {
        for (member, words) in [
            ("spoil-five", "Five or more pieces in a row"),
            ("spoil-five", "a supply of 16 pieces"),
            ("tic-tac-toe", "drawn if the board fills up."),
            ("connect-four misere=yes", "or a diagonal, lose."),
            ("nim misere=yes", "the last peg of all wins."),
            ("shove-off eject=any line=3", "an opponent's too"),
            ("shove-off eject=any line=3", "Three of one colour"),
            ("maeuschen", "keep out of the pantry"),
            ("panic-button", "equal numbers draw"),
            ("dots-and-boxes komi=-2", "komi of -2"),
        ] {
            let text = game(member).unwrap().description();
            assert!(text.contains(words), "{member}: {text}");
        }
    }
}
