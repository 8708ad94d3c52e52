//! A game as a text and its notation alone, which is all that the reader of a certificate has.

use kalmar_bitboards::Rules;

use super::RulesFile;
use crate::Compiled;

impl RulesFile {
    /// Some rules as those of a file with the same notation: their own, or a built-in game's twin.
    #[doc(hidden)]
    pub fn form_of(rules: &Rules) -> Option<Rules> {
        if Compiled::of(rules).is_some() {
            return Some(rules.clone());
        }
        let (text, options) = rules.batch().rules_file()?;
        RulesFile::twin_member(rules, text, &options)
    }

    /// The member of a twin with its own `options`, and with those that all games share.
    pub(crate) fn twin_member(rules: &Rules, text: &str, options: &str) -> Option<Rules> {
        let shared =
            ["misere", "start"].map(|name| Some(format!("{name}={}", rules.setting(name)?)));
        let words = options.split(' ').chain(shared.iter().flatten().map(String::as_str));
        RulesFile::read(rules.id(), text).ok()?.lenient().member(words).ok()
    }
}

impl Compiled {
    /// [`Compiled::symmetries`] but the identity, with cells numbered in the order of the notation.
    pub fn symmetries_of_notation(&self) -> Vec<Vec<usize>> {
        let written = self.ground.board.ranks().concat();
        let mut places = vec![0; written.len()];
        written.iter().enumerate().for_each(|(place, &cell)| places[usize::from(cell)] = place);
        let renumbered = |images: Vec<u16>| {
            written.iter().map(|&cell| places[usize::from(images[usize::from(cell)])]).collect()
        };
        self.symmetries().into_iter().filter(|it| !it.is_sorted()).map(renumbered).collect()
    }
}
