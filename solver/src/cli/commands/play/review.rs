//! After a game: its result, and the moves that threw a win or a draw away.

use kalmar_bitboards::Outcome;

use super::session::Session;
use crate::analysis::review::Grade;
use crate::api::documents;
use crate::cli::output::{BOLD, paint, wrap};
use crate::cli::{Result, output};
use crate::table::Verdict;

pub fn print(session: &mut Session) -> Result {
    if session.json {
        let review = session.evaluator.review(&session.origin, &session.played)?;
        return output::json(&documents::review(&session.origin, &session.played, &review));
    }
    match session.position().outcome() {
        Some(Outcome::Won(winner)) => say!("{} wins.", output::side(winner))?,
        Some(Outcome::Draw) => say!("The game is a draw.")?,
        None => say!("The game is unfinished.")?,
    }
    if session.played.is_empty() {
        return Ok(());
    }
    let names: Vec<&str> = session.played.iter().map(|played| &played.name[..]).collect();
    say!("{}\n\n{}", wrap("Moves: ", &names.join(" ")), paint(BOLD, "Review"))?;
    let review = session.evaluator.review(&session.origin, &session.played)?;
    let unjudged = review.unjudged;
    if unjudged > 0 {
        say!("  Up to ply {unjudged}, a short search cannot tell what the moves were worth.")?;
    }
    if review.mistakes().next().is_none() && !review.grades.is_empty() {
        let later = if unjudged > 0 { " later" } else { "" };
        say!("  No{later} move threw away a win or a draw.")?;
    }
    review.mistakes().try_for_each(|mistake| say!("  {}", sentence(mistake)))
}

fn sentence(mistake: &Grade) -> String {
    format!(
        "{}. {} threw away the {} with {} ({}); better was {} ({})",
        mistake.ply,
        output::side(mistake.side),
        mistake.before.value,
        paint(BOLD, &mistake.name),
        output::verdict(Verdict { value: mistake.after, depth: None }),
        mistake.better.as_ref().map_or("another move".to_owned(), |best| paint(BOLD, best)),
        output::verdict(mistake.before),
    )
}
