//! What Kalmar makes of a game, before any solve.

use kalmar_bitboards::{Mistake, Rules};
use kalmar_language::internal::{self as language, Compiled, Ending};
use rand::SeedableRng;
use serde::{Serialize, Serializer};

use crate::Result;
use crate::analysis::odds::random_game;
use crate::players::Random;
use crate::solve::Solver;
use crate::table::Engine;

/// A game as Kalmar has read it. As JSON it is the document of `kalmar check`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// Its name.
    pub name: String,
    /// How many cells its board has.
    pub cells: usize,
    /// The order of its group of symmetries that keep the sides.
    pub symmetries: usize,
    /// The engine that would solve it.
    pub engine: Engine,
    /// Why that engine was chosen.
    pub reason: String,
    /// The names of the moves from the start, in order.
    pub first_moves: Vec<String>,
    /// What may make its file another game than was meant. See [`warnings`].
    #[serde(serialize_with = "one_line_each")]
    pub warnings: Vec<Mistake>,
    /// How random games of its file ended. A game in Rust has none.
    pub endings: Vec<Ending>,
}

/// What may make a rules file another game than its designer meant, such as a rule that can never
/// apply or a `score` that nothing reads. It may play random games for some milliseconds.
pub fn warnings(rules: &Rules) -> Vec<Mistake> {
    language::warnings(rules)
}

/// Describes a solver's game, and plays a few random games of it.
///
/// # Errors
/// If its rules go past a limit in play.
pub fn check(solver: Solver) -> Result<Checked> {
    let rules = solver.rules;
    let compiled = Compiled::of(rules);
    let mut first_moves = Vec::from_iter(rules.start().try_moves()?.into_iter().map(|it| it.name));
    first_moves.sort_unstable();
    play_at_random(rules)?;
    let (engine, reason) =
        solver.estimate_time(solver.estimate_time.map(|time| time / 4)).choice()?;
    let spots = || rules.start().board().spots.iter().filter(|it| !it.name.is_empty()).count();
    Ok(Checked {
        name: rules.definition().name().to_owned(),
        cells: compiled.map_or_else(spots, Compiled::cells),
        symmetries: compiled
            .map_or(rules.batch().symmetries() as usize, |it| it.symmetries().len()),
        engine,
        reason,
        first_moves,
        warnings: language::warnings(rules),
        endings: language::endings(rules),
    })
}

/// Gives a file the chance to go past a limit now, and not in the middle of a long solve.
fn play_at_random(rules: &Rules) -> Result<()> {
    const MOVES: usize = 200_000;
    const GAMES: usize = 16;
    const PLIES: usize = 100;
    let mut random = Random::seed_from_u64(0);
    let mut generated = 0;
    for _ in 0..GAMES {
        for moves in random_game(&rules.start(), &mut random).take(PLIES) {
            generated += moves?;
            if generated >= MOVES {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn one_line_each<S: Serializer>(warnings: &[Mistake], serializer: S) -> Result<S::Ok, S::Error> {
    serializer
        .collect_seq(warnings.iter().map(|it| format!("{}:{}: {}", it.line, it.column, it.message)))
}
