//! The game that a header is about. Its name counts only as far as its rules bear it out.

use kalmar_bitboards::{Definition, Error, Rules};
use kalmar_check::Header;
use kalmar_language::RulesFile;

use crate::games::Catalogue;

/// A header's rules, and the id of the catalogue's game if it names one that they are not.
pub(super) fn of(header: &Header, catalogue: &Catalogue) -> Result<(Rules, Option<String>), Error> {
    let member = |definition: &Definition| {
        let words = header.options.iter().map(|(name, value)| format!("{name}={value}"));
        definition.clone().lenient().member(words)
    };
    let Some(text) = &header.rules else {
        return Ok((member(catalogue.definition(&header.game)?)?, None));
    };
    // As the stem of a file's name, it must not turn into another.
    let name = header.game.replace(|it: char| it.is_control() || "/\\".contains(it), "-");
    let own = member(&RulesFile::read(&format!("{name}.toml"), text)?)?;
    let Ok(namesake) = catalogue.definition(own.id().trim()) else { return Ok((own, None)) };
    Ok(match member(namesake) {
        Ok(known) if RulesFile::form_of(&known).as_ref() == Some(&own) => (plainest(known), None),
        _ => (own, Some(namesake.id().to_owned())),
    })
}

/// A built-in game without the options that only its twin needs spelt out.
fn plainest(rules: Rules) -> Rules {
    let Some(twin) = rules.batch().rules_file() else { return rules };
    let names = twin.1.split(' ').filter_map(|word| Some(word.split_once('=')?.0));
    names.fold(rules, |rules, name| {
        let is_same = |plainer: &Rules| plainer.batch().rules_file().as_ref() == Some(&twin);
        rules.without(&[name]).ok().filter(is_same).unwrap_or(rules)
    })
}
