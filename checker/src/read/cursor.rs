//! A lexer for one string of a rules file.

use crate::fault::{Result, excerpt};

const MAX_NESTING: u32 = 64;
pub const MAX_NUMBER: i64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
    depth: u32,
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphabetic() || letter == '_'
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Cursor { rest: text, depth: 0 }
    }

    pub fn skip_spaces(&mut self) -> &mut Self {
        self.rest = self.rest.trim_start();
        self
    }

    pub fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|letter| !fits(letter)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    /// Takes a sign if it is next, with no space before it.
    pub fn take_adjoining(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    pub fn sees(&self, sign: &str) -> bool {
        self.rest.trim_start().starts_with(sign)
    }

    pub fn take(&mut self, sign: &str) -> bool {
        self.sees(sign) && self.skip_spaces().take_adjoining(sign)
    }

    pub fn expect(&mut self, sign: &str) -> Result<()> {
        if self.take(sign) { Ok(()) } else { Err(self.expected(sign)) }
    }

    pub fn take_word(&mut self, word: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(word);
        let goes_on = |letter| is_name_letter(letter) || letter == '.';
        after.is_some_and(|after| !after.starts_with(goes_on)) && self.take(word)
    }

    pub fn word(&mut self) -> &'a str {
        self.skip_spaces().take_while(|it| it.is_alphanumeric() || it == '_' || it == '-')
    }

    pub fn number(&mut self) -> Result<i64> {
        let sign = if self.take("-") { -1 } else { 1 };
        match self.skip_spaces().take_while(|it| it.is_ascii_digit()).parse() {
            Ok(number @ 0..=MAX_NUMBER) => Ok(sign * number),
            _ => Err(self.expected("a number of up to nine digits")),
        }
    }

    pub fn is_done(&self) -> bool {
        self.rest.trim_start().is_empty()
    }

    /// Whether a list of items, zones or ways ends here.
    pub fn is_at_delimiter(&self) -> bool {
        let mut ahead = *self;
        self.is_done()
            || ["->", ")", ";", ","].iter().any(|sign| self.sees(sign))
            || ahead.take_word("along")
    }

    /// Reads something within something else, so that recursion is bounded.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(format!("the nesting is over {MAX_NESTING} deep").into());
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    pub fn expected(&self, what: &str) -> crate::Fault {
        format!("expected {what} before {}", excerpt(self.rest)).into()
    }
}
