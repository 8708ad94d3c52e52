//! The rules files of the catalogue.

use std::sync::LazyLock;

use kalmar_bitboards::Definition;

use crate::RulesFile;

/// Each file's id and text, and the options of members that solve within a minute.
macro_rules! classics {
    ($($id:literal: $solvable:expr,)+) => {
        [$(($id, include_str!(concat!($id, ".toml")), &$solvable as &[&str]),)+]
    };
}

static CLASSICS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let files = classics! {
        "alquerque": ["endgame=..3", "endgame=..5"],
        "ataxx": ["size=3x3", "size=4x3"],
        "bagh-chal": ["goats=1 meals=1"],
        "breakthrough": ["size=3x5 rows=1", "size=4x4"],
        "clobber": ["size=4x3", "size=4x4"],
        "dodgem": ["size=3x3", ""],
        "domineering": ["size=4x4", ""],
        "draughts": ["size=4x4 rows=1", "size=5x5 rows=1", "endgame=..4"],
        "hex": ["size=3x3", ""],
        "nine-mens-morris": ["men=3 flying=no"],
        "othello": [""],
        "six-mens-morris": ["men=3", ""],
    };
    let read = |(id, text, solvable)| RulesFile::definition(id, text, Some(solvable));
    files.into_iter().map(|file| read(file).expect("the catalogue's files are tested")).collect()
});

/// The games of the catalogue that are rules files.
pub fn classics() -> &'static [Definition] {
    &CLASSICS
}
