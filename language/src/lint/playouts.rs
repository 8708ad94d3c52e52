//! What only shows in play: a game that is over at its start, an ending that rests on the default
//! of `stuck`, and a counter that runs into its limit.

use crate::Compiled;
use crate::ground::{Condition, End, Ground, Turn};
use crate::play::{Cause, Clamp, Playout, Style};
use crate::syntax::{Diagnostic, Node};

const GAMES: usize = 200;
/// About the milliseconds for each style of play.
const EFFORT: usize = 8;

pub fn surprises(compiled: &Compiled, root: &Node) -> Vec<Diagnostic> {
    let ground = &compiled.ground;
    // An end that can never hold has a warning of its own.
    let is_live =
        |end: &End| end.origin.has_option || !matches!(end.when, Condition::Always(false));
    let has_ends = ground.turns.iter().flat_map(|turn| &turn.ends).any(is_live);
    let has_default_stuck = has_ends && root.get("stuck").is_none();
    let has_changes = ground.turns.iter().flat_map(Turn::rules).any(|it| !it.changes.is_empty());
    let playouts = match has_default_stuck || has_changes {
        true => [Style::Random, Style::Prolonging]
            .map(|it| compiled.plain.playouts(it, GAMES, EFFORT))
            .concat(),
        false => compiled.plain.playouts(Style::Random, 1, 0),
    };
    let span_of = |key| root.get(key).unwrap_or(root).span.clone();
    // An endgame's positions do not follow from the start.
    let at_start = playouts.first().filter(|it| it.plies == 0 && ground.endgame.is_none());
    let over = |span, help| vec![Diagnostic::new(span, "the game is over at its start", help)];
    match at_start.map(|playout| &playout.cause) {
        Some(Cause::End(span)) => return over(span.clone(), "this holds before the first move"),
        Some(Cause::Stuck) => return over(span_of("moves"), "none of these is legal there"),
        Some(Cause::Unfinished) | None => {}
    }
    let mut faults = clamps(&playouts, ground);
    if has_default_stuck && playouts.iter().any(|playout| playout.cause == Cause::Stuck) {
        let cause = "some games end with none of these, because a player has no move, \
            and the verdict counts that as the player's loss";
        let help = "add stuck = \"draw\" if that is a draw, or stuck = \"lose\" if a loss is meant";
        faults.push(Diagnostic::new(span_of("ends"), cause, help));
    }
    faults
}

/// A warning for each rule of which a change was cut.
fn clamps(playouts: &[Playout], ground: &Ground) -> Vec<Diagnostic> {
    let mut clamps = Vec::from_iter(playouts.iter().flat_map(|playout| &playout.clamps));
    clamps.sort_by_key(|clamp| clamp.rule.start);
    clamps.dedup_by_key(|clamp| clamp.rule.start);
    let warning = |Clamp { rule, change }: &Clamp| {
        let counter = ground.counters.iter().find(|it| it.slots.contains(&change.slot))?;
        let (name, most) = (&counter.name, change.slot.most);
        let (cause, help) = match change.amount {
            ..0 => (
                format!("this is played even when '{name}' has run out"),
                format!(
                    "the counter then stays at 0; give the move a test such as \
                     if = \"x.{name} > 0\", or take more than {most} to reset it on purpose"
                ),
            ),
            _ => (
                format!("this is played even when it takes '{name}' past its most"),
                format!("the counter then stays at {most}; to count on, give it a larger `most`"),
            ),
        };
        Some(Diagnostic::new(rule.clone(), cause, help))
    };
    clamps.into_iter().filter_map(warning).collect()
}
