//! After a game: its result, and the moves that threw a win or a draw away.

use crate::{Outcome, Side, Value, Verdict};
use serde_json::json;

use super::judge::Ruling;
use super::session::Session;
use crate::program::Result;
use crate::program::output::{self, BOLD, paint, wrap};

/// A move after which its maker's value was worse than before.
struct Mistake {
    ply: usize,
    side: Side,
    name: String,
    /// What the move left its maker with.
    left: Value,
    /// What there was to be had.
    missed: Ruling,
}

struct Review {
    mistakes: Vec<Mistake>,
    /// How many of the first plies could not be judged.
    unjudged: usize,
}

/// Works back from the end for as long as values are known, since a search gets harder that way.
fn review(session: &mut Session) -> Result<Review> {
    let (mut mistakes, mut unjudged) = (Vec::new(), session.played.len());
    let mut later = None;
    for ply in (0..=session.played.len()).rev() {
        let position = session.after(ply).clone();
        let Some(ruling) = session.judge.rule(&position)? else { break };
        let (side, value) = (position.side(), ruling.verdict.value);
        let left =
            later.map(|(next, value): (Side, Value)| if next == side { value } else { !value });
        if let Some(left) = left.filter(|&left| left < value) {
            let name = session.played[ply].name.clone();
            mistakes.push(Mistake { ply: ply + 1, side, name, left, missed: ruling });
        }
        (later, unjudged) = (Some((side, value)), ply);
    }
    mistakes.reverse();
    Ok(Review { mistakes, unjudged })
}

pub fn print(session: &mut Session) -> Result {
    let names: Vec<String> = session.played.iter().map(|played| played.name.clone()).collect();
    let outcome = session.position().outcome();
    if session.json {
        let Review { mistakes, unjudged } = review(session)?;
        return output::json(&json!({
            "position": session.position().to_string(),
            "outcome": outcome.map(output::outcome),
            "moves": names,
            "mistakes": Vec::from_iter(mistakes.iter().map(Mistake::document)),
            "unjudged": unjudged,
        }));
    }
    match outcome {
        Some(Outcome::Won(winner)) => say!("{} wins.", output::side(winner))?,
        Some(Outcome::Draw) => say!("The game is a draw.")?,
        None => say!("The game is unfinished.")?,
    }
    if names.is_empty() {
        return Ok(());
    }
    say!("{}\n\n{}", wrap("Moves: ", &names.join(" ")), paint(BOLD, "Review"))?;
    let Review { mistakes, unjudged } = review(session)?;
    if unjudged > 0 {
        say!("  Up to ply {unjudged}, a short search cannot tell what the moves were worth.")?;
    }
    if mistakes.is_empty() && unjudged < names.len() {
        let later = if unjudged > 0 { " later" } else { "" };
        say!("  No{later} move threw away a win or a draw.")?;
    }
    mistakes.iter().try_for_each(|mistake| say!("  {}", mistake.sentence()))
}

impl Mistake {
    fn sentence(&self) -> String {
        let Mistake { ply, side, name, left, missed: Ruling { verdict, best } } = self;
        let [had, left] = [*verdict, Verdict { value: *left, depth: None }].map(output::verdict);
        let better = best.as_ref().map_or("another move".to_owned(), |best| paint(BOLD, best));
        let (side, name, value) = (output::side(*side), paint(BOLD, name), verdict.value);
        format!(
            "{ply}. {side} threw away the {value} with {name} ({left}); better was {better} ({had})"
        )
    }

    fn document(&self) -> serde_json::Value {
        let Ruling { verdict, best } = &self.missed;
        json!({
            "ply": self.ply,
            "side": self.side.letter(),
            "move": self.name,
            "value": self.left,
            "better": { "move": best, "value": verdict.value, "depth": verdict.depth },
        })
    }
}
