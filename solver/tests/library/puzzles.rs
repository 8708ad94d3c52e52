//! Puzzles, held to the tables.

use std::collections::HashSet;

use kalmar::puzzles::{Composer, Puzzle, html};
use kalmar::{Outcome, Table, Value, Verdict, game};

use crate::support::solve;

const GAMES: [&str; 4] = [
    "connect-four size=4x4 line=3",
    "shove-off size=3x3 line=3 pieces=4",
    "dots-and-boxes size=2x2",
    "mnk size=4x3 misere=yes",
];

/// Checks that the winner has no other move and the loser no longer defence.
fn check(puzzle: &Puzzle, table: &Table) {
    let winner = puzzle.position.side();
    assert_eq!(table.probe(&puzzle.position).unwrap(), Some(Verdict::win(puzzle.depth)));
    assert_eq!(puzzle.line.len() as u32, puzzle.depth);
    let mut position = puzzle.position.clone();
    for name in &puzzle.line {
        let ranked = table.moves(&position).unwrap();
        let played = ranked.iter().find(|it| it.name == *name).unwrap();
        assert_eq!(played.verdict, ranked[0].verdict, "{puzzle:?}");
        if let Some(second) = ranked.get(1).filter(|_| position.side() == winner) {
            assert!(second.verdict < played.verdict, "{puzzle:?}");
            assert!(!puzzle.sole_win || second.verdict.value != Value::Win, "{puzzle:?}");
        }
        position = played.to.clone();
    }
    assert_eq!(position.outcome(), Some(Outcome::Won(winner)));
}

#[test]
fn puzzles_have_one_solution_and_share_no_position() {
    for name in GAMES {
        let rules = game(name).unwrap();
        let table = solve(&rules);
        for source in [Some(&*table), None] {
            let puzzles =
                Composer::new(&rules).table(source).count(3).depths(2..=5).compose().unwrap();
            assert!(puzzles.len() >= 2, "{name}: {puzzles:?}");
            let mut classes = HashSet::new();
            for puzzle in &puzzles {
                check(puzzle, &table);
                assert!((2..=5).contains(&puzzle.depth) && (puzzle.sole_win || source.is_none()));
                for plies in 0..puzzle.line.len() {
                    let position = puzzle.position.play(&puzzle.line[..plies].join(" ")).unwrap();
                    let least = position.class().iter().map(ToString::to_string).min();
                    assert!(classes.insert(least), "{name}: {position} comes twice");
                }
            }
            assert_eq!(html(&rules, &puzzles).matches("<svg").count(), puzzles.len());
        }
    }
}

#[test]
fn a_seed_decides_the_puzzles() {
    let rules = game(GAMES[0]).unwrap();
    let table = solve(&rules);
    let positions = |seed| {
        let puzzles = Composer::new(&rules).table(&*table).count(3).seed(seed).compose().unwrap();
        Vec::from_iter(puzzles.into_iter().map(|puzzle| puzzle.position))
    };
    assert_eq!(positions(1), positions(1));
    assert_ne!(positions(1), positions(2));
    assert!(Composer::new(&rules).table(&*table).depths(40..=50).compose().unwrap().is_empty());
}
