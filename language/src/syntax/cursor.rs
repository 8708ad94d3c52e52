//! One string of a file, with its options filled in, as it is read from left to right.

use std::cell::Cell;

use kalmar_bitboards::internal::quote;

use super::diagnostic::{Diagnostic, Result, Span};
use super::node::{Node, Value, is_name_letter};
use super::options::OptionValues;
use crate::limits;

/// Makes cursors, and keeps count of the work that a file has cost.
pub struct Cursors<'a> {
    source: &'a str,
    pub chosen: &'a OptionValues,
    work: Cell<usize>,
    instances: Cell<usize>,
}

pub struct Cursor {
    text: String,
    /// Where in the file each byte of the text comes from.
    origins: Vec<Span>,
    /// The whole string in the file.
    pub span: Span,
    /// How much of the text has been read.
    pub at: usize,
    depth: u32,
}

impl<'a> Cursors<'a> {
    pub fn new(source: &'a str, chosen: &'a OptionValues) -> Self {
        Cursors { source, chosen, work: Cell::new(0), instances: Cell::new(0) }
    }

    /// Counts some work on the string at `span`.
    pub fn spend(&self, work: usize, span: &Span) -> Result<()> {
        self.work.set(self.work.get() + work);
        if self.work.get() <= limits::WORK {
            return Ok(());
        }
        let cause =
            format!("the rules take over the limit of {} steps to lay on the board", limits::WORK);
        Err(Diagnostic::new(span.clone(), cause, "use fewer repeated items, or a smaller board"))
    }

    /// Counts a ground rule of so many cells.
    pub fn add_instance(&self, cells: usize, span: &Span) -> Result<()> {
        self.instances.set(self.instances.get() + 1);
        if self.instances.get() <= limits::INSTANCES {
            // A cell that is kept counts for more than a step that is only taken.
            return self.spend(8 * cells, span);
        }
        let cause =
            format!("the patterns fit the board in over the limit of {} ways", limits::INSTANCES);
        Err(Diagnostic::new(span.clone(), cause, "use fewer repeated items, or a smaller board"))
    }

    /// Whether an option is filled in somewhere in a value.
    pub fn has_option(&self, node: &Node) -> bool {
        let mut after_signs = self.source[node.span.clone()].split('$').skip(1);
        after_signs.any(|rest| rest.starts_with(is_name_letter))
    }

    /// Reads all of a string, which should hold what is `expected`.
    pub fn read<T>(
        &self,
        node: &Node,
        expected: &str,
        read: impl FnOnce(&mut Cursor) -> Result<T>,
    ) -> Result<T> {
        let mut cursor = self.cursor(node, expected)?;
        let value = read(&mut cursor)?;
        if cursor.is_done() { Ok(value) } else { Err(cursor.expected("nothing more")) }
    }

    /// A whole number, or a string that holds one.
    pub fn number(&self, node: &Node) -> Result<i64> {
        match node.value {
            Value::Number(number) if number.unsigned_abs() <= limits::NUMBER as u64 => Ok(number),
            _ => self.read(node, "a whole number of up to nine digits", Cursor::number),
        }
    }

    /// A string that is one of some words.
    pub fn choice<T: Copy>(&self, node: &Node, kind: &str, words: &[(&str, T)]) -> Result<T> {
        self.read(node, "a word", |cursor| cursor.choice(kind, words))
    }

    fn cursor(&self, node: &Node, expected: &str) -> Result<Cursor> {
        let Value::Text(written) = &node.value else {
            return Err(node.is_not(&format!("{expected}, in \"quotation marks\"")));
        };
        let places = self.places(written, &node.span);
        let span = node.span.clone();
        let mut cursor = Cursor { text: String::new(), origins: Vec::new(), span, at: 0, depth: 0 };
        let mut at = 0;
        while let Some(letter) = written[at..].chars().next() {
            let after = &written[at + letter.len_utf8()..];
            let name = &after[..after.find(|it| !is_name_letter(it)).unwrap_or(after.len())];
            let is_option = letter == '$' && !name.is_empty();
            let len = if is_option { 1 + name.len() } else { letter.len_utf8() };
            let origin = places[at]..places[at + len - 1] + 1;
            let text = if is_option { self.option(name, &origin)? } else { &written[at..at + len] };
            self.spend(16 * text.len(), &origin)?;
            cursor.text += text;
            cursor.origins.resize(cursor.text.len(), origin);
            at += len;
        }
        Ok(cursor)
    }

    fn option(&self, name: &str, span: &Span) -> Result<&str> {
        self.chosen.value(name).ok_or_else(|| {
            let names: Vec<&str> = self.chosen.options.iter().map(|it| &*it.name).collect();
            Diagnostic::unknown(span.clone(), "option", name, &names)
        })
    }

    /// Where each byte of a string stands in the file. After an escape that is only roughly so.
    fn places(&self, written: &str, span: &Span) -> Vec<usize> {
        let raw = &self.source.as_bytes()[span.clone()];
        let mut at = if raw.starts_with(b"\"\"\"") || raw.starts_with(b"'''") { 3 } else { 1 };
        let place = |byte: u8| {
            let ahead = raw.iter().skip(at).take(80).position(|&it| it == byte || it == b'\\');
            at += ahead.map_or(0, |ahead| ahead + 1);
            span.start + at - 1
        };
        written.bytes().map(place).collect()
    }
}

impl Cursor {
    pub fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// Skips spaces, and returns the place that it has come to.
    pub fn skip_spaces(&mut self) -> usize {
        self.take_while(char::is_whitespace);
        self.at
    }

    pub fn is_done(&mut self) -> bool {
        self.skip_spaces() == self.text.len()
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn take_while(&mut self, fits: impl Fn(char) -> bool) -> String {
        let rest = self.rest();
        let taken = rest[..rest.find(|it| !fits(it)).unwrap_or(rest.len())].to_owned();
        self.at += taken.len();
        taken
    }

    /// Takes a sign if it comes next, with no space before it.
    pub fn take_adjoining(&mut self, sign: &str) -> bool {
        let is_next = self.rest().starts_with(sign);
        self.at += if is_next { sign.len() } else { 0 };
        is_next
    }

    /// Whether a sign comes next, perhaps after spaces.
    pub fn sees(&self, sign: &str) -> bool {
        self.rest().trim_start().starts_with(sign)
    }

    /// Takes a sign if it comes next, perhaps after spaces.
    pub fn take(&mut self, sign: &str) -> bool {
        self.sees(sign) && {
            self.skip_spaces();
            self.take_adjoining(sign)
        }
    }

    pub fn expect(&mut self, sign: &str) -> Result<()> {
        if self.take(sign) {
            return Ok(());
        }
        let is_unclosed = [")", "}"].contains(&sign) && self.is_done();
        let fault = self.expected(&format!("'{sign}'"));
        Err(if is_unclosed {
            Diagnostic { cause: "a bracket is not closed".to_owned(), ..fault }
        } else {
            fault
        })
    }

    /// Whether a whole word comes next.
    pub fn sees_word(&self, word: &str) -> bool {
        let after = self.rest().trim_start().strip_prefix(word);
        after.is_some_and(|after| !after.starts_with(|it: char| is_name_letter(it) || it == '.'))
    }

    pub fn take_word(&mut self, word: &str) -> bool {
        self.sees_word(word) && self.take(word)
    }

    /// Takes a word that may have hyphens, and returns it with its span.
    pub fn word(&mut self) -> (String, Span) {
        let start = self.skip_spaces();
        let word = self.take_while(|it| it.is_alphanumeric() || it == '_' || it == '-');
        (word, self.since(start))
    }

    /// Takes one of some words of a `kind`, and gives its meaning.
    pub fn choice<T: Copy>(&mut self, kind: &str, words: &[(&str, T)]) -> Result<T> {
        let (word, span) = self.word();
        let found = words.iter().find(|known| known.0 == word).map(|known| known.1);
        found.ok_or_else(|| {
            let known: Vec<&str> = words.iter().map(|known| known.0).collect();
            match word.is_empty() {
                true => self.expected(&format!("one of: {}", known.join(", "))),
                false => Diagnostic::unknown(span, kind, &word, &known),
            }
        })
    }

    /// Takes a whole number, which may have a sign.
    pub fn number(&mut self) -> Result<i64> {
        let start = self.skip_spaces();
        let sign = if self.take("-") { -1 } else { 1 };
        self.skip_spaces();
        let digits = self.take_while(|it| it.is_ascii_digit());
        if digits.is_empty() {
            return Err(self.expected("a whole number"));
        }
        let number = digits.parse().ok().filter(|&number: &i64| number <= limits::NUMBER);
        let help = format!("expected at most {}", limits::NUMBER);
        Ok(sign * number.ok_or_else(|| self.fault(start, "is too large", &help))?)
    }

    /// Reads something within something else of its kind.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Cursor) -> Result<T>) -> Result<T> {
        if self.depth == limits::NESTING {
            let cause = format!("the nesting is over the limit of {} deep", limits::NESTING);
            return Err(Diagnostic::new(self.since(self.at), cause, "expected fewer brackets"));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// The place in the file of all that was read from `start` on.
    pub fn since(&self, start: usize) -> Span {
        let end_of_string = self.span.end.saturating_sub(1)..self.span.end;
        let origin = |at: usize| self.origins.get(at).unwrap_or(&end_of_string);
        origin(start).start..origin(self.at.saturating_sub(1).max(start)).end
    }

    /// A fault of what was read from `start` on, which `cause` follows.
    pub fn fault(&self, start: usize, cause: &str, help: &str) -> Diagnostic {
        let word = quote(self.text[start..self.at].trim());
        Diagnostic::new(self.since(start), format!("{word} {cause}"), help)
    }

    /// The fault of finding the next word in the place of something else.
    pub fn expected(&mut self, what: &str) -> Diagnostic {
        let start = self.skip_spaces();
        let help = format!("expected {what}");
        let Some(first) = self.peek() else {
            return Diagnostic::new(self.since(start), "the text ends too soon", help);
        };
        self.at += first.len_utf8();
        self.take_while(|it| !it.is_whitespace() && !"(),;".contains(it));
        self.fault(start, "is out of place", &help)
    }
}
