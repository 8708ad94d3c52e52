//! Puzzles as HTML.

use kalmar_bitboards::Rules;

use super::Puzzle;
use crate::render::markup;
use crate::render::markup::escape;
use crate::render::picture::svg;

/// A page of puzzles that needs no other file. In print the solutions are on a sheet of their own.
pub fn html(rules: &Rules, puzzles: &[Puzzle]) -> String {
    let title = format!("{}: puzzles", markup::title(rules));
    let body = match puzzles {
        [] => "<p>None was found.</p>".to_owned(),
        _ => format!(
            "<p>{}</p>\n{}\n<h2 class='overleaf'>Solutions</h2>\n{}",
            escape(rules.definition().rules()),
            diagrams(puzzles),
            solutions(puzzles)
        ),
    };
    markup::page(&title, &format!("<h1>{}</h1>\n{body}", escape(&title)))
}

/// The numbered diagrams, with what is asked.
pub(crate) fn diagrams(puzzles: &[Puzzle]) -> String {
    let figure = |(index, puzzle): (usize, &Puzzle)| {
        let winner = puzzle.position.side();
        let turns = turns(puzzle).into_iter().filter(|&(is_winners, _)| is_winners).count();
        format!(
            "<figure>\n<figcaption><h3>{}. {winner} to play and win in {turns} {}</h3></figcaption>\n\
             {}</figure>\n",
            index + 1,
            if turns == 1 { "move" } else { "moves" },
            svg(&puzzle.position)
        )
    };
    let promise = match puzzles.iter().all(|puzzle| puzzle.sole_win) {
        true => "At each of the winner's turns, just one move wins.",
        false => "At each of the winner's turns, just one move wins so soon.",
    };
    let figures: String = puzzles.iter().enumerate().map(figure).collect();
    format!("<p>{promise} The dark pieces are x's.</p>\n<div class='puzzles'>\n{figures}</div>")
}

/// The numbered solutions, with the winner's moves in bold.
pub(crate) fn solutions(puzzles: &[Puzzle]) -> String {
    let written = |(is_winners, name): (bool, &String)| match is_winners {
        true => format!("<b>{}</b>", escape(name)),
        false => escape(name),
    };
    let item = |puzzle| {
        let moves = Vec::from_iter(turns(puzzle).into_iter().map(written));
        format!("<li>{}</li>\n", moves.join(", "))
    };
    let items: String = puzzles.iter().map(item).collect();
    format!("<p>The winner's moves are in bold, against a longest defence.</p>\n<ol>\n{items}</ol>")
}

/// Each move of the solution, and whether it is the winner's.
fn turns(puzzle: &Puzzle) -> Vec<(bool, &String)> {
    let mut position = puzzle.position.clone();
    let mut turns = Vec::new();
    for name in &puzzle.line {
        turns.push((position.side() == puzzle.position.side(), name));
        position = position.find_move(name).map_or(position, |played| played.to);
    }
    turns
}
