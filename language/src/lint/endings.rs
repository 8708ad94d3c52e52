//! How random games of a file end.

use kalmar_bitboards::{Outcome, Rules, Side};
use serde::Serialize;

use crate::Compiled;
use crate::play::{Cause, Style};
use crate::syntax::{Node, Span, line_number, printable};

const GAMES: usize = 1000;
/// About the milliseconds that they may take.
const EFFORT: usize = 100;

/// One way in which a game can end, and how many random games did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ending {
    /// What ended them.
    pub by: EndedBy,
    /// The line of the file that decides, if one does.
    pub line: Option<usize>,
    /// What is written there: the entry of `ends`, or the value of `stuck`.
    pub rule: Option<String>,
    /// How many games ended so.
    pub games: usize,
    /// How many of those `x` won.
    pub x: usize,
    /// How many of those `o` won.
    pub o: usize,
    /// How many of those were drawn.
    pub draw: usize,
}

/// What has ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndedBy {
    /// An entry of `ends`.
    Ends,
    /// A player had no move.
    Stuck,
    /// Nothing: it was cut off.
    Unfinished,
}

/// Each entry of `ends`, then having no move, then any unfinished games. None for rules in Rust.
pub fn endings(rules: &Rules) -> Vec<Ending> {
    let Some((compiled, source)) = Compiled::of(rules).zip(rules.definition().source()) else {
        return Vec::new();
    };
    let playouts = compiled.plain.playouts(Style::Random, GAMES, EFFORT);
    let is_misere = rules.setting("misere") == Some("yes");
    let won_by = |side: Side| Outcome::Won(if is_misere { !side } else { side });
    let ending = |by, cause: Cause, span: Option<Span>| {
        let games = || playouts.iter().filter(|playout| playout.cause == cause);
        let count = |outcome| games().filter(|playout| playout.outcome == Some(outcome)).count();
        Ending {
            by,
            line: span.as_ref().map(|span| line_number(source, span.start)),
            rule: span.map(|span| in_one_line(&source[span])),
            games: games().count(),
            x: count(won_by(Side::X)),
            o: count(won_by(Side::O)),
            draw: count(Outcome::Draw),
        }
    };
    let ends = compiled.ground.turns[Side::X].ends.iter().map(|end| &end.origin.span);
    let mut endings = Vec::from_iter(
        ends.map(|it| ending(EndedBy::Ends, Cause::End(it.clone()), Some(it.clone()))),
    );
    let stuck = Node::parse(source).ok().and_then(|root| Some(root.get("stuck")?.span.clone()));
    endings.push(ending(EndedBy::Stuck, Cause::Stuck, stuck));
    endings.extend(
        Some(ending(EndedBy::Unfinished, Cause::Unfinished, None)).filter(|it| it.games > 0),
    );
    endings
}

/// A string of the file, without its quotation marks.
fn in_one_line(string: &str) -> String {
    Vec::from_iter(printable(string.trim_matches(['"', '\''])).split_whitespace()).join(" ")
}
