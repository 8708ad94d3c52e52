//! Games from rules files.

mod answers;
mod classics;
mod endgames;
mod interpreter;
mod invention;
mod manual;
mod mistakes;
mod random;
mod routes;
mod slips;
mod tables;

use kalmar::{Rules, RulesFile};

/// The member of a rules file with these options. It may have slips, as a random file often does.
fn member(text: &str, options: &[&str]) -> Rules {
    let rules = RulesFile::read("test.toml", text).and_then(|file| file.lenient().member(options));
    rules.unwrap_or_else(|error| panic!("{error}\n{text}"))
}
