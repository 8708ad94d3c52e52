//! The filters of an export, read from text.

use std::ops::RangeInclusive;

use kalmar_bitboards::Side;

use crate::table::Value;

/// A number, or a range in which either end may be left out.
pub fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let ends = match text.split_once("..") {
        Some((first, last)) => end(first, 0).zip(end(last, u32::MAX)),
        None => text.parse().ok().map(|only| (only, only)),
    };
    match ends.ok_or("it takes a number such as 5, or a range such as 3..7")? {
        (first, last) if first > last => Err("the lower end comes first"),
        (first, last) => Ok(first..=last),
    }
}

pub fn value(text: &str) -> Result<Value, &'static str> {
    let mut values = [Value::Win, Value::Loss, Value::Draw].into_iter();
    values.find(|value| value.name().eq_ignore_ascii_case(text)).ok_or("it takes win, loss or draw")
}

pub fn side(text: &str) -> Result<Side, &'static str> {
    text.parse().ok().and_then(Side::from_letter).ok_or("it takes x or o")
}
