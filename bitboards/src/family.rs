//! A game before its options are chosen.

use crate::rules::Common;
use crate::{AnyGame, Error, Options, Rules};

/// A game with all its sizes and variants, and what a reader should know about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Family {
    /// The name on the command line and in tables, such as `shove-off`.
    pub id: &'static str,
    /// The name on the box.
    pub name: &'static str,
    /// Designer, publisher and year.
    pub credit: &'static str,
    /// The rules, in paragraphs parted by blank lines.
    pub rules: &'static str,
    /// How positions and moves are written.
    pub notation: &'static str,
    /// Which points are a reading of an unclear text, a reconstruction or a stand-in.
    pub readings: &'static str,
    /// The options of members that solve within a minute, the quickest first.
    pub solvable: &'static [&'static str],
    /// Rises whenever the rules or the keys change, so that older tables are not trusted.
    pub revision: u32,
    build: fn(&mut Options) -> Result<AnyGame, Error>,
}

impl Family {
    /// A family at revision 1, whose members `build` makes from their options.
    pub const fn new(
        id: &'static str,
        name: &'static str,
        build: fn(&mut Options) -> Result<AnyGame, Error>,
    ) -> Family {
        let (credit, rules, notation, readings) = ("", "", "", "");
        Family { id, name, credit, rules, notation, readings, solvable: &[], revision: 1, build }
    }

    /// Sets [`Family::credit`](#structfield.credit).
    pub const fn credit(self, credit: &'static str) -> Family {
        Family { credit, ..self }
    }

    /// Sets [`Family::rules`](#structfield.rules).
    pub const fn rules(self, rules: &'static str) -> Family {
        Family { rules, ..self }
    }

    /// Sets [`Family::notation`](#structfield.notation).
    pub const fn notation(self, notation: &'static str) -> Family {
        Family { notation, ..self }
    }

    /// Sets [`Family::readings`](#structfield.readings).
    pub const fn readings(self, readings: &'static str) -> Family {
        Family { readings, ..self }
    }

    /// Sets [`Family::solvable`](#structfield.solvable).
    pub const fn solvable(self, solvable: &'static [&'static str]) -> Family {
        Family { solvable, ..self }
    }

    /// Sets [`Family::revision`](#structfield.revision).
    pub const fn revision(self, revision: u32) -> Family {
        Family { revision, ..self }
    }

    /// The member with these options, each `name=value`.
    ///
    /// # Errors
    /// If an option is unknown, repeated, out of range or at odds with another, or if both sides
    /// have won at the start.
    pub fn member(
        &'static self,
        options: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Rules, Error> {
        let rules = self.lenient_member(options)?;
        let start = rules.start();
        if start.both_have_won() {
            return Err(Error::impossible_start(&start.to_string()));
        }
        Ok(rules)
    }

    /// [`Family::member`] with any start.
    pub(crate) fn lenient_member(
        &'static self,
        options: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Rules, Error> {
        let mut options = Options::new(options)?;
        let game = (self.build)(&mut options)?;
        let misere = options.flag("misere", false, "Swap the winner and loser of every ending")?;
        let start = options.take("start");
        let common = Common { misere, start: start.as_deref(), endgame: options.endgame };
        Rules::new(self, options.finish(self.id)?, game, common)
    }
}
