//! Games from rules files.

mod answers;
mod awkward;
mod classics;
mod endgames;
mod folding;
mod goals;
mod identity;
mod interpreter;
mod invention;
mod manual;
mod mechanisms;
mod mistakes;
mod proofs;
mod random;
mod released;
mod routes;
mod slips;
mod tables;
mod wider_classics;

pub use answers::rules as known_rules;
use kalmar::{Rules, RulesFile};

/// The member of a rules file with these options. It may have slips, as a random file often does.
pub fn member(text: &str, options: &[&str]) -> Rules {
    let rules = RulesFile::read("test.toml", text).and_then(|file| file.lenient().member(options));
    rules.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The seeds of so many random cases, or with `KALMAR_FUZZ=N` of N times as many.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("KALMAR_FUZZ").map_or(1, |times| times.parse().unwrap())
}
