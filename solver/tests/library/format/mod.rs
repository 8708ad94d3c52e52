//! Tables as the first release wrote them, and a reader that knows only `docs/table-format.md`.
//!
//! `tests/data/format-1` has a small table of every family, one of each game with cubes
//! (`.cube`), one without depths (`.values`), and for most families one that holds a single position of the published size
//! (`.end`). They pin the keys and addresses, so they must never be written again.

mod reader;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use kalmar::{Engine, Solver, Table, Verifier, game};
use reader::Reader;

use crate::support::{Solved, positions};

/// How many families the first release had.
const FAMILIES: usize = 45;

fn stored() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1");
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_table_of_every_released_family_still_opens_and_holds_what_the_rules_say() {
    let mut families = HashSet::new();
    for path in stored() {
        let table = Table::open(&path).unwrap_or_else(|error| panic!("{error}"));
        let start = table.probe(&table.rules().start()).unwrap();
        assert_eq!(start, Some(table.summary().verdict), "{table:?}");
        let verified = Verifier::new(&table).verify().unwrap_or_else(|error| panic!("{error}"));
        assert!(verified.complete, "{table:?}");
        families.insert(table.summary().game.clone());
    }
    assert_eq!(families.len(), FAMILIES);
}

/// These pin the codings of format 3, and the groups that the rules give. They too must never be
/// written again.
#[test]
fn the_stored_tables_of_format_3_open() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-3");
    let paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert!(paths.len() >= 4);
    for path in paths {
        let table = Table::open(&path).unwrap_or_else(|error| panic!("{error}"));
        let verifier = Verifier::new(&table).sample(20_000);
        assert!(verifier.verify().unwrap_or_else(|error| panic!("{error}")).entries > 0);
    }
}

/// Looks positions up in both ways: all that can arise, or a random game's worth from a large table.
fn check_reader(table: &Table) {
    let reader = Reader::open(table.path());
    let start = table.rules().start();
    let mut asked = vec![start.clone()];
    if table.summary().positions.is_some_and(|counts| counts.total < 5000) {
        asked.extend(positions(start.clone()));
    }
    let mut position = start.clone();
    for ply in 0..200usize {
        let moves = position.moves();
        position = moves
            .get((ply * ply + ply / 3) % moves.len().max(1))
            .map_or(&start, |it| &it.to)
            .clone();
        asked.push(position.clone());
    }
    for position in asked {
        let verdict = table.probe(&position).unwrap().unwrap();
        let found = reader.probe(&position.to_string());
        assert_eq!(found, Some((verdict.value.name(), verdict.depth)), "{table:?}: {position}");
    }
}

#[test]
fn the_manual_is_enough_to_read_the_released_tables() {
    let tables = stored().into_iter().map(|path| Table::open(path).unwrap());
    let known: Vec<_> = tables.filter(|table| Reader::open(table.path()).knows_game()).collect();
    assert!(known.len() >= 20);
    known.iter().for_each(check_reader);
}

#[test]
fn the_manual_is_enough_to_read_new_tables() {
    for member in [
        "shove-off entries=ramps line=2 pieces=2",
        "pentana size=3x4",
        "pentana size=3x3 start=ooo/x../.xx o",
        "teeko size=4x3",
        "quixo size=3x3 misere=yes",
        "oies size=4x4",
        "caesars size=3x3",
        "caesars size=3x2 start=X../... o",
    ] {
        let rules = game(member).unwrap();
        check_reader(&Solved::by(Solver::new(&rules).engine(Engine::Cube)));
        check_reader(&Solved::by(
            Solver::new(&rules).engine(Engine::Cube).depths(false).census(false),
        ));
        if !member.starts_with("caesars") {
            check_reader(&Solved::by(Solver::new(&rules).engine(Engine::General)));
        }
    }
}
