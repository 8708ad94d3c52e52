//! Rules files against the answers of an independent interpreter, in `tests/data/rules`.

use std::ops::RangeBounds;
use std::path::Path;

use kalmar::bitboards::contract;
use kalmar::{Catalogue, Engine, Rules, Solver, Verifier, perft};

use crate::answers::{Row, check_summary, rows, verdict};
use crate::support::Solved;

/// A game of more positions is solved only by the tests that are ignored.
const QUICK: u64 = 100_000;
const LARGE: u64 = 1_000_000;

/// The files of `games/` are those of the catalogue. The interpreter's Hex and Othello were the
/// mirror images of those, so their positions are stored with the files reversed. Its
/// Othello also counted only discs, which tells under a komi.
pub fn rules(row: &Row) -> Rules {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/rules").join(&row["file"]);
    let classic = row["file"].strip_prefix("games/").and_then(|it| it.strip_suffix(".toml"));
    let name = classic.unwrap_or(path.to_str().unwrap());
    let options = row["options"].split_whitespace().map(|option| option.replace('_', " "));
    let mut definition = Catalogue::default().definition_or_file(name).unwrap();
    if name == "othello" && row["options"].contains("komi") {
        let discs_only = definition.source().unwrap().replace("bonus =", "# bonus =");
        definition = kalmar::RulesFile::read(name, &discs_only).unwrap();
    }
    definition.member(options).unwrap_or_else(|error| panic!("{error}"))
}

fn check_solved(engine: Engine, positions: impl RangeBounds<u64>) {
    check_solved_in("", engine, positions);
}

fn check_solved_in(folder: &str, engine: Engine, positions: impl RangeBounds<u64>) {
    let known = rows("rules/positions.csv");
    let wanted = |row: &Row| {
        let is_of_size = row["total"].parse().is_ok_and(|total| positions.contains(&total));
        is_of_size && row["file"].starts_with(folder)
    };
    let members: Vec<Row> = rows("rules/answers.csv").into_iter().filter(wanted).collect();
    assert!(!members.is_empty());
    for row in members {
        let rules = rules(&row);
        let table = Solved::by(Solver::new(&rules).engine(engine));
        check_summary(&row, &table);
        let is_of_member = |it: &&Row| it["file"] == row["file"] && it["options"] == row["options"];
        assert!(known.iter().any(|it| is_of_member(&it)), "{rules} has no known position");
        for it in known.iter().filter(is_of_member) {
            assert_eq!(table.at(&it["position"]), verdict(it), "{rules}: {}", it["position"]);
        }
        Verifier::new(&table).sample(Some(3000)).verify().unwrap_or_else(|it| panic!("{it}"));
    }
}

fn check_move_counts(most: u64) {
    for row in rows("rules/answers.csv") {
        let counts = row["perft"].split(' ').map(|count| count.parse().unwrap());
        let known: Vec<u64> = counts.take_while(|&count| count <= most).collect();
        let rules = rules(&row);
        assert_eq!(perft(&rules.start(), known.len() as u32, &()).unwrap()[1..], known, "{rules}");
    }
}

#[test]
fn move_counts_are_right() {
    check_move_counts(QUICK / 5);
}

#[test]
fn every_file_keeps_the_contract() {
    rows("rules/answers.csv").iter().for_each(|row| contract::check(&rules(row), 1));
}

#[test]
fn the_general_engine_gives_the_known_answers() {
    check_solved(Engine::General, ..QUICK);
}

#[test]
#[ignore = "takes a minute"]
fn the_general_engine_gives_the_known_answers_of_large_games() {
    check_solved(Engine::General, LARGE..);
}

#[test]
fn the_cube_engine_gives_the_known_answers_of_the_classics() {
    check_solved_in("games/", Engine::Cube, ..QUICK);
}

#[test]
#[ignore = "takes a few minutes"]
fn the_cube_engine_gives_the_known_answers_of_large_games() {
    check_solved(Engine::Cube, LARGE..);
}

/// Its depths pass 63 in a tier with cycles, whose planes must then be widened.
#[test]
fn the_cube_engine_gives_the_known_answers_of_six_mens_morris() {
    check_solved(Engine::Cube, 42_372_745..=42_372_745);
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn deep_move_counts_are_right() {
        check_move_counts(u64::MAX);
    }

    #[test]
    #[ignore = "slow"]
    fn both_engines_give_the_known_answers_of_games_of_up_to_a_million_positions() {
        check_solved(Engine::General, QUICK..LARGE);
        check_solved(Engine::Cube, ..LARGE);
    }
}
