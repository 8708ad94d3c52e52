//! Where the cubes of a table or a solve come from.

use kalmar_bitboards::Rules;
use kalmar_bitboards::internal::Cubes;
use kalmar_language::internal::FileCubes;

use super::folded::Folded;

pub(crate) enum CubeSource {
    /// The cubes of a game that describes them in Rust.
    BuiltIn(Rules),
    FromFile(Box<FileCubes>),
    Folded(Box<Folded>),
}

impl CubeSource {
    /// The cubes that were compiled from a file or else the game's own, if it has any.
    pub fn new(rules: &Rules, from_file: Option<FileCubes>) -> Option<CubeSource> {
        match from_file {
            Some(cubes) => Some(CubeSource::FromFile(Box::new(cubes))),
            None => rules.batch().cubes().map(|_| CubeSource::BuiltIn(rules.clone())),
        }
    }

    /// The same cubes with half the lanes, unless their rules do not allow that.
    pub fn folded(self) -> Option<CubeSource> {
        Some(CubeSource::Folded(Box::new(Folded::new(self)?)))
    }

    #[inline]
    pub fn cubes(&self) -> &dyn Cubes {
        match self {
            CubeSource::BuiltIn(rules) => rules.batch().cubes().expect("the game has cubes"),
            CubeSource::FromFile(cubes) => &**cubes,
            CubeSource::Folded(cubes) => &**cubes,
        }
    }

    pub fn is_folded(&self) -> bool {
        matches!(self, CubeSource::Folded(_))
    }

    /// What the rules compiler made, if anything.
    pub fn compiled(&self) -> Option<&FileCubes> {
        match self {
            CubeSource::BuiltIn(_) => None,
            CubeSource::FromFile(cubes) => Some(cubes),
            CubeSource::Folded(cubes) => cubes.unfolded.compiled(),
        }
    }
}
