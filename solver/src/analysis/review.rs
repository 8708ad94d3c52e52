//! Evaluating positions and grading the moves of a game, by a table or else by a search.

use kalmar_bitboards::{Move, Position, Side};

use crate::Result;
use crate::prove::Searcher;
use crate::table::{Table, Value, Verdict};

/// Knows a position's value if a table holds it, or a search proves it in time.
///
/// ```
/// use kalmar::{Evaluator, Searcher};
///
/// let rules = kalmar::game("mnk")?;
/// let first = rules.start().find_move("b2")?;
/// let reply = first.to.find_move("a2")?;
/// let review = Evaluator::new(None, Searcher::new(&rules)).review(&rules.start(), &[first, reply])?;
/// assert_eq!(Vec::from_iter(review.mistakes().map(|grade| grade.ply)), [2]);
/// # Ok::<(), kalmar::Error>(())
/// ```
pub struct Evaluator<'a> {
    table: Option<&'a Table>,
    searcher: Searcher<'a>,
}

/// What an [`Evaluator`] knows of a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// For the side to move. It lacks the depth if the time sufficed only for the value.
    pub verdict: Verdict,
    /// The first-ranked move, unless the game is over or the time ran out.
    pub best: Option<String>,
}

/// What a game's moves were worth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// How many of the first plies could not be graded.
    pub unjudged: usize,
    /// The other plies, in order.
    pub grades: Vec<Grade>,
}

/// What one move was worth to its player.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grade {
    /// Its number in the game, from 1.
    pub ply: usize,
    /// Its player.
    pub side: Side,
    /// Its name.
    pub name: String,
    /// The position's verdict before the move.
    pub before: Verdict,
    /// Its value after the move.
    pub after: Value,
    /// The first-ranked move, if this one is a mistake and the time did not run out.
    pub better: Option<String>,
}

impl Grade {
    /// Whether the move threw a win or a draw away.
    pub fn is_mistake(&self) -> bool {
        self.after < self.before.value
    }
}

impl Review {
    /// The moves that threw a win or a draw away.
    pub fn mistakes(&self) -> impl Iterator<Item = &Grade> {
        self.grades.iter().filter(|grade| grade.is_mistake())
    }
}

impl<'a> Evaluator<'a> {
    /// An evaluator that asks the table first. The searcher's time limit is for each position.
    pub fn new(table: Option<&'a Table>, searcher: Searcher<'a>) -> Self {
        Evaluator { table, searcher }
    }

    /// A position's verdict and best move, or `None` if its value is not known.
    ///
    /// # Errors
    /// As [`Table::probe`] and [`Searcher::search`].
    pub fn evaluate(&mut self, position: &Position) -> Result<Option<Evaluation>> {
        self.evaluate_with(position, |_| true)
    }

    /// Grades the moves that were `played` from `origin`. It works back from the end for as long
    /// as values are known, since earlier positions are harder to search.
    ///
    /// # Errors
    /// As [`Evaluator::evaluate`].
    pub fn review(&mut self, origin: &Position, played: &[Move]) -> Result<Review> {
        let after_plies = |plies: usize| played[..plies].last().map_or(origin, |last| &last.to);
        let mut grades = Vec::new();
        let end = self.evaluate_with(after_plies(played.len()), |_| false)?;
        let mut later = end.map(|evaluation| evaluation.verdict.value);
        for (plies, legal) in played.iter().enumerate().rev() {
            let Some(value) = later else { break };
            let side = after_plies(plies).side();
            let after = if legal.to.side() == side { value } else { !value };
            let evaluation = self.evaluate_with(after_plies(plies), |before| after < before)?;
            later = evaluation.as_ref().map(|evaluation| evaluation.verdict.value);
            grades.extend(evaluation.map(|Evaluation { verdict, best }| {
                let name = legal.name.clone();
                Grade { ply: plies + 1, side, name, before: verdict, after, better: best }
            }));
        }
        grades.reverse();
        Ok(Review { unjudged: played.len() - grades.len(), grades })
    }

    /// Ranking a table's moves costs many probes, so it is done only for a value that `wants_best`.
    fn evaluate_with(
        &mut self,
        position: &Position,
        wants_best: impl Fn(Value) -> bool,
    ) -> Result<Option<Evaluation>> {
        if let Some(table) = self.table
            && let Some(verdict) = table.probe(position)?
        {
            let ranked = if wants_best(verdict.value) { table.moves(position)? } else { vec![] };
            let best = ranked.into_iter().next().map(|it| it.name);
            return Ok(Some(Evaluation { verdict, best }));
        }
        let finding = self.searcher.search(position)?;
        let verdict = finding.verdict.or(finding.value.map(Verdict::of_value));
        let Some(verdict) = verdict else { return Ok(None) };
        let best = finding.line.into_iter().next().filter(|_| wants_best(verdict.value));
        Ok(Some(Evaluation { verdict, best: best.map(|it| it.name) }))
    }
}
