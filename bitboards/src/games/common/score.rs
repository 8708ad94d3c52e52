//! What games with scores, tallies or other numbers in their positions share.

use std::fmt::{Display, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::types::error::quote;
use crate::{Error, KeyReader, KeyWriter, Options, Outcome};

/// Appends a space and a number, as one more field of a position.
pub(crate) fn write_number(number: impl Display, out: &mut String) {
    // Writing to a string cannot fail.
    let _ = write!(out, " {number}");
}

/// Several numbers as one word, with `joint` between them.
pub(crate) fn joined(numbers: &[impl Display], joint: &str) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(joint)
}

/// Reads a number in a position. An error calls it `what`, such as "a heap".
pub(crate) fn read_number<T>(text: &str, what: &str, range: RangeInclusive<T>) -> Result<T, Error>
where
    T: PartialOrd + Display + FromStr,
{
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let least = range.start();
        let most = range.end();
        let text = quote(text);
        Error::position(format!("{what} is a number from {least} to {most}, unlike {text}"))
    })
}

/// The points that are added to `x`'s score when the game is judged. No position holds them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Komi(pub i32);

impl Komi {
    /// Declares the option `komi`.
    pub fn option(options: &mut Options) -> Result<Komi, Error> {
        options.number("komi", 0, -100_000..=100_000, "Points added to x's score").map(Komi)
    }

    /// The end of a game in which `x` has scored `lead` more points than `o`.
    #[inline]
    pub fn outcome(self, lead: i32) -> Outcome {
        Outcome::by_lead(lead + self.0)
    }

    /// A lead in words, for a picture's notes.
    pub fn describe(self, lead: i32) -> String {
        let standing = match lead {
            0 => "level".to_owned(),
            1.. => format!("x leads by {lead}"),
            _ => format!("o leads by {}", -lead),
        };
        if self.0 == 0 { standing } else { format!("{standing}, before a komi of {}", self.0) }
    }
}

/// Packs a lead of at most `most` points for either side.
#[inline]
pub(crate) fn pack_lead(lead: i32, most: u32, key: &mut KeyWriter) {
    // A lead beyond the bounds leaves the position with no key, rather than with another's.
    let shifted = most.checked_add_signed(lead).filter(|&shifted| shifted <= 2 * most);
    key.number(shifted.unwrap_or(u32::MAX), 2 * most);
}

/// Reads what [`pack_lead`] wrote.
#[inline]
pub(crate) fn unpack_lead(most: u32, key: &mut KeyReader) -> i32 {
    key.number(2 * most) as i32 - most as i32
}
