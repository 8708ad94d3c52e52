//! The option `endgame`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::Error;
use crate::types::error::quote;

/// The numbers of pieces that the positions of an endgame table begin with. It reads `A..B`, where
/// either end may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Endgame {
    fewest: u32,
    most: u32,
}

impl Endgame {
    /// The numbers of pieces, on a board that holds at most `room`.
    pub fn pieces(self, room: u32) -> RangeInclusive<u32> {
        self.fewest..=self.most.min(room)
    }
}

impl FromStr for Endgame {
    type Err = Error;

    fn from_str(text: &str) -> Result<Endgame, Error> {
        let (fewest, most) = text.split_once("..").unwrap_or((text, text));
        let end = |text: &str, left_out: u32| match text.trim() {
            "" => Some(left_out),
            number => number.parse().ok(),
        };
        match (end(fewest, 0), end(most, u32::MAX)) {
            (Some(fewest), Some(most)) if fewest <= most && !text.trim().is_empty() => {
                Ok(Endgame { fewest, most })
            }
            _ => Err(Error::option(format!(
                "endgame cannot be {}: it takes numbers of pieces, such as ..4 or 3..5",
                quote(text)
            ))),
        }
    }
}

impl fmt::Display for Endgame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.fewest > 0 {
            write!(f, "{}", self.fewest)?;
        }
        f.write_str("..")?;
        if self.most < u32::MAX {
            write!(f, "{}", self.most)?;
        }
        Ok(())
    }
}
