//! Solved games against the answers of independent solvers, which are in `tests/data`.
//!
//! `games.csv` has whole censuses, with some positions of each game in `positions/`. `starts.csv`
//! has only the verdict of the start.

use std::collections::HashMap;
use std::path::Path;

use kalmar::bitboards::definitions;
use kalmar::{Engine, Rules, Solver, Verdict, Verifier, game};

use crate::support::{Solved, solve};

/// Most games of more positions are solved only by the tests that are ignored.
const QUICK: u64 = 2_000_000;
const SHOVE_OFF: u64 = 75_855_461;
/// The general engine is not asked for more positions.
const GENERAL: u64 = 200_000_000;
/// The size of Caesars as it is usually read.
const CAESARS: u64 = 32_570_953_617;

pub type Row = HashMap<String, String>;

pub fn rows(name: &str) -> Vec<Row> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    let rows = csv::Reader::from_path(path).unwrap().into_deserialize();
    let rows: Vec<Row> = rows.map(Result::unwrap).collect();
    assert!(!rows.is_empty(), "{name} is empty");
    rows
}

fn rules(row: &Row) -> Rules {
    game(&row["game"]).unwrap_or_else(|error| panic!("{}: {error}", row["game"]))
}

pub fn verdict(row: &Row) -> Verdict {
    let value = serde_json::from_value(row["value"].clone().into()).unwrap();
    Verdict { value, depth: row["depth"].parse().ok() }
}

/// Checks every game of `games.csv` that the engine applies to and whose number of positions is in
/// a range: against the known answers, and on a sample against the plain rules.
fn check_games(engine: Engine, positions: impl std::ops::RangeBounds<u64>) {
    let wanted = |row: &Row| positions.contains(&row["total"].parse().unwrap());
    let mut checked = 0;
    for row in rows("games.csv").into_iter().filter(wanted) {
        let rules = rules(&row);
        if engine == Engine::General
            || rules.batch().cubes().is_some()
            || rules.batch().twin().is_some()
        {
            let table = Solved::by(Solver::new(&rules).engine(engine));
            check_game(&row, &table);
            Verifier::new(&table).sample(Some(2000)).verify().unwrap_or_else(|it| panic!("{it}"));
            checked += 1;
        }
    }
    assert!(checked > 0, "no game of that size is for the {engine} engine");
}

pub fn check_summary(row: &Row, table: &Solved) {
    let (name, summary) = (table.rules(), table.summary());
    assert_eq!(summary.verdict, verdict(row), "{name}");
    let (counts, longest) = (summary.positions.unwrap(), summary.longest);
    let expected: [u64; 4] =
        ["total", "win", "loss", "draw"].map(|column| row[column].parse().unwrap());
    assert_eq!([counts.total, counts.win, counts.loss, counts.draw], expected, "{name}");
    let expected = ["longest_win", "longest_loss"].map(|column| row[column].parse().ok());
    assert_eq!([longest.win, longest.loss], expected, "{name}");
}

fn check_game(row: &Row, table: &Solved) {
    check_summary(row, table);
    let name = &row["game"];
    for known in rows(&format!("positions/{}.csv", name.replace(' ', ".").replace('=', "-"))) {
        assert_eq!(table.at(&known["position"]), verdict(&known), "{name}: {}", known["position"]);
    }
}

#[test]
fn small_games_by_the_general_engine() {
    check_games(Engine::General, ..=QUICK);
}

#[test]
#[ignore = "takes minutes"]
fn large_games_by_the_general_engine() {
    check_games(Engine::General, QUICK + 1..=GENERAL);
}

#[test]
fn small_games_and_shove_off_by_the_cube_engine() {
    check_games(Engine::Cube, ..=QUICK);
    check_games(Engine::Cube, SHOVE_OFF..=SHOVE_OFF);
}

#[test]
#[ignore = "takes as long again as the other reading"]
fn full_size_caesars_with_locked_lines_by_the_cube_engine() {
    check_games(Engine::Cube, CAESARS + 1..);
}

/// Bouton, 1901: the mover loses if the heaps' XOR is 0, except that with only single pegs left
/// the mover loses an odd number of them.
#[test]
fn nim_obeys_boutons_theorem() {
    let table = solve(&game("nim heaps=7,7,5,9").unwrap());
    let mut checked = 0;
    for code in 0..8 * 8 * 6 * 10 {
        let heaps = [code % 8, code / 8 % 8, code / 64 % 6, code / 384];
        let xor = heaps.iter().fold(0, |xor, heap| xor ^ heap);
        let is_lost = xor == u32::from(heaps.iter().all(|&heap| heap <= 1));
        for side in ["x", "o"] {
            let text = format!("{} {side}", heaps.map(|heap| heap.to_string()).join("/"));
            let Some(found) = table.probe(&table.rules().parse(&text).unwrap()).unwrap() else {
                continue;
            };
            assert_eq!(found.value.name(), if is_lost { "loss" } else { "win" }, "{text}");
            checked += 1;
        }
    }
    assert_eq!(checked, table.summary().positions.unwrap().total);
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn games_of_up_to_200_million_positions_by_the_cube_engine() {
        check_games(Engine::Cube, QUICK + 1..=GENERAL);
    }

    #[test]
    #[ignore = "slow"]
    fn full_size_caesars_by_the_cube_engine() {
        check_games(Engine::Cube, GENERAL + 1..=CAESARS);
    }

    /// The least board that has cubes of its own. The count is John Tromp's.
    #[test]
    #[ignore = "slow"]
    fn connect_four_on_32_cells() {
        let rules = game("connect-four size=4x8").unwrap();
        let table = Solved::by(Solver::new(&rules).depths(false));
        assert_eq!(table.summary().verdict, Verdict::DRAW);
        assert_eq!(table.summary().positions.unwrap().total, 1_104_642_469);
        Verifier::new(&table).sample(Some(2000)).verify().unwrap_or_else(|it| panic!("{it}"));
    }

    #[test]
    #[ignore = "slow"]
    fn starts_of_small_members() {
        for row in rows("starts.csv") {
            assert_eq!(solve(&rules(&row)).summary().verdict, verdict(&row), "{}", row["game"]);
        }
    }

    #[test]
    #[ignore = "slow"]
    fn the_first_solvable_member_of_every_family_verifies() {
        for family in definitions() {
            let options = family.solvable().first().unwrap_or_else(|| panic!("{}", family.id()));
            let table = solve(&game(&format!("{} {options}", family.id())).unwrap());
            let verified = Verifier::new(&table).verify().unwrap_or_else(|error| panic!("{error}"));
            assert!(verified.complete && verified.moves > 0, "{}", table.rules());
        }
    }
}
