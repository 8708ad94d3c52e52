//! The [`Definition`] of a game in Rust, written as a constant.

use crate::model::definition::Metadata;
use crate::{AnyGame, Definition, Error, Options, Rules};

/// A builder of a [`Definition`] that can be a `static`.
#[derive(Debug)]
pub struct Family {
    id: &'static str,
    name: &'static str,
    credit: &'static str,
    rules: &'static str,
    notation: &'static str,
    readings: &'static str,
    solvable: &'static [&'static str],
    revision: u32,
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

    /// Sets [`Definition::credit`].
    pub const fn credit(self, credit: &'static str) -> Family {
        Family { credit, ..self }
    }

    /// Sets [`Definition::rules`].
    pub const fn rules(self, rules: &'static str) -> Family {
        Family { rules, ..self }
    }

    /// Sets [`Definition::notation`].
    pub const fn notation(self, notation: &'static str) -> Family {
        Family { notation, ..self }
    }

    /// Sets [`Definition::readings`].
    pub const fn readings(self, readings: &'static str) -> Family {
        Family { readings, ..self }
    }

    /// Sets [`Definition::solvable`].
    pub const fn solvable(self, solvable: &'static [&'static str]) -> Family {
        Family { solvable, ..self }
    }

    /// Sets [`Definition::revision`].
    pub const fn revision(self, revision: u32) -> Family {
        Family { revision, ..self }
    }

    /// The member with these options, each `name=value`.
    ///
    /// # Errors
    /// As [`Definition::member`].
    pub fn member(
        &self,
        options: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Rules, Error> {
        Definition::from(self).member(options)
    }
}

impl From<&Family> for Definition {
    fn from(family: &Family) -> Definition {
        let metadata = Metadata {
            id: family.id.into(),
            label: family.id.into(),
            name: family.name.into(),
            credit: family.credit.into(),
            rules: family.rules.into(),
            notation: family.notation,
            readings: family.readings,
            solvable: family.solvable,
            revision: family.revision,
            source: None,
        };
        Definition::new(metadata, family.build)
    }
}
