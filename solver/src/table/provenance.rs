//! Finding the rules that made a table, and checking that they still address it alike.

use kalmar_bitboards::{Definition, Rules};
use kalmar_language::RulesFile;
use kalmar_language::internal::{Compiled, FileCubes, Scheme};
use serde::{Deserialize, Serialize};

use super::cubes::CubeSource;
use super::summary::built_in_scheme;
use super::{Engine, Summary};
use crate::games::Catalogue;

/// The choices that Kalmar made for a rules file, on which the addresses in its table depend.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Addressing {
    keys: String,
    /// The symmetries that keep the sides, each as the image of every cell.
    symmetries: Vec<Vec<u16>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cubes: Option<Scheme>,
}

impl Addressing {
    /// `None` unless the rules or their cubes come from a rules file.
    pub fn of(rules: &Rules, cubes: Option<&FileCubes>) -> Option<Addressing> {
        let compiled = Compiled::of(rules);
        let cubes = cubes.map(|it| it.scheme().clone());
        Some(Addressing {
            symmetries: compiled
                .map(Compiled::symmetries)
                .or(cubes.as_ref().map(Scheme::keeping_sides))?,
            keys: compiled.map_or_else(built_in_scheme, Compiled::key_scheme),
            cubes,
        })
    }

    /// A short description for people.
    pub fn scheme(&self) -> String {
        let form = self.cubes.as_ref().map_or(format!("keys as {}", self.keys), Scheme::name);
        format!("{form}, {} symmetries", self.symmetries.len())
    }
}

/// Why a table is not what it was taken for. It follows the table's path in a message.
type Reason = String;

impl Summary {
    /// Its rules: from their text if it has that, and otherwise from a catalogue.
    pub(super) fn rules_in(&self, catalogue: &Catalogue) -> Result<Rules, Reason> {
        let definition = match &self.source {
            Some(source) => self.definition_from(source, catalogue),
            None => catalogue.definition(&self.game).cloned(),
        };
        let rules = definition.and_then(|definition| definition.lenient().member(self.words()));
        rules.map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().next().unwrap_or_default();
            format!("is of rules that this Kalmar does not have: {cause}")
        })
    }

    /// Fails unless it is a table of these rules.
    pub(crate) fn check_is_of(&self, rules: &Rules) -> Result<(), Reason> {
        // Options are read through the definition, so that one added since takes its default.
        let found = match &self.source {
            Some(source) => RulesFile::read(&self.game, source).ok(),
            None => (self.game == rules.id()).then(|| rules.definition().clone()),
        };
        if found.and_then(|it| it.lenient().member(self.words()).ok()).as_ref() == Some(rules) {
            return Ok(());
        }
        let options = Vec::from_iter(self.words()).join(" ");
        let stored = match (&self.source, self.game == rules.id()) {
            (None, true) => format!("{} {options}", self.game),
            (Some(_), true) => format!("another {} ({options})", self.game),
            (_, false) => self.game.clone(),
        };
        Err(format!("is a table of {}, not of {rules}", stored.escape_debug()))
    }

    /// Whether its rules have every symmetry that it was solved with. Kalmar 0.1 could find false
    /// ones in a rules file.
    pub(super) fn has_true_symmetries(&self, rules: &Rules) -> bool {
        let Some((stored, compiled)) = self.addressing.as_ref().zip(Compiled::of(rules)) else {
            return true;
        };
        let known = compiled.symmetries();
        stored.symmetries.iter().all(|symmetry| known.contains(symmetry))
            && stored.cubes.as_ref().is_none_or(|scheme| compiled.has_symmetries_of(scheme))
    }

    /// How many cells its board has, if its rules or its cubes are from a file.
    pub(crate) fn cells(&self) -> Option<usize> {
        Some(self.addressing.as_ref()?.symmetries.first()?.len())
    }

    /// The cubes that it is laid out by, if the cube engine made it.
    pub(super) fn cubes(&self, rules: &Rules) -> Result<Option<CubeSource>, Reason> {
        if self.engine == Engine::General {
            return Ok(None);
        }
        let source = || {
            let from_file = match self.addressing.as_ref().and_then(|it| it.cubes.clone()) {
                Some(scheme) => Some(FileCubes::new(&*Compiled::for_cubes(rules)?, scheme)?),
                None => None,
            };
            let source = CubeSource::new(rules, from_file)?;
            if self.folded { source.folded() } else { Some(source) }
        };
        source().map(Some).ok_or_else(|| format!("has cubes that do not go with {rules}"))
    }

    fn definition_from(
        &self,
        source: &str,
        catalogue: &Catalogue,
    ) -> Result<Definition, kalmar_bitboards::Error> {
        match catalogue.definition(&self.game) {
            Ok(known) if known.source() == Some(source) => Ok(known.clone()),
            _ => RulesFile::read(&format!("{}.toml", self.game), source),
        }
    }

    fn words(&self) -> impl Iterator<Item = String> {
        self.options.iter().map(|(name, value)| format!("{name}={value}"))
    }

    /// Fails unless these rules give positions the keys that the table was made with.
    pub(super) fn check_keys(&self, rules: &Rules) -> Result<(), Reason> {
        let (stored, current) = (self.rules_revision, rules.definition().revision());
        if stored != current {
            return Err(format!(
                "is of revision {stored} of the rules of {rules}, which are at revision {current}; \
                 solve the game again"
            ));
        }
        // Cubes are laid out from their scheme alone, whatever the keys.
        let has_cubes = self.addressing.as_ref().is_some_and(|it| it.cubes.is_some());
        if !has_cubes && self.addressing != Addressing::of(rules, None) {
            let scheme = self.scheme.escape_debug();
            return Err(format!("has a scheme ({scheme}) that this Kalmar's {rules} does not use"));
        }
        Ok(())
    }
}
