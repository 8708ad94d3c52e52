//! `endgame=`, for rules files.

use kalmar::{Engine, Needs, Solver, Store, documents, game};

use crate::support::{Solved, solve};

#[test]
fn an_endgame_has_every_placement_with_either_side_to_move() {
    let rules = game("draughts size=6x6 endgame=..3").unwrap();
    let tables =
        [Engine::General, Engine::Cube].map(|it| Solved::by(Solver::new(&rules).engine(it)));
    // Each piece is on one of 18 cells, and is one of four letters.
    let placements = 1 + 18 * 4 + 153 * 16 + 816 * 64;
    assert_eq!(tables[0].census(), tables[1].census());
    for table in &tables {
        assert_eq!(table.summary().positions.unwrap().total, 2 * placements);
        let info = documents::info(table);
        assert!(!table.summary().has_start && info["value"].is_null() && info["depth"].is_null());
    }
}

#[test]
fn an_endgame_holds_what_follows_from_its_positions() {
    let table = solve(&game("clobber size=3x2 endgame=6..").unwrap());
    assert!(table.summary().has_start);
    assert_eq!(
        table.summary().verdict,
        solve(&game("clobber size=3x2").unwrap()).summary().verdict
    );
    let fewest = table.census().unwrap().tallies().map(|it| it.pieces).min();
    assert!(fewest < Some(3));
}

#[test]
fn a_board_too_wide_for_keys_has_endgames() {
    let table = solve(&game("breakthrough size=12x12 endgame=..2").unwrap());
    assert_eq!(table.summary().positions.unwrap().total, 2 * (1 + 144 * 2 + 144 * 143 * 2));
}

#[test]
fn a_store_finds_the_endgames_of_the_same_rules() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    for member in
        ["draughts endgame=..2", "draughts endgame=..2 misere=yes", "alquerque endgame=..2"]
    {
        store.table(Solver::new(&game(member).unwrap()), Needs::ALL).unwrap();
    }
    let rules = game("draughts rows=2").unwrap();
    let [table] = &store.endgames(&rules).unwrap()[..] else {
        panic!("one table is of these rules")
    };
    let position = rules.parse("..../..../..../..../..../..../o.../x... x").unwrap();
    assert_eq!(table.look_up(&position).unwrap(), Some(kalmar::Verdict::win(1)));
    assert_eq!(table.look_up(&rules.start()).unwrap(), None);
}

#[test]
fn a_wrong_endgame_says_why() {
    for (member, cause) in
        [("hex endgame=5..3", "such as ..4"), ("nim endgame=..3", "has no endgame tables")]
    {
        assert!(game(member).unwrap_err().to_string().contains(cause), "{member}");
    }
    let rules = game("hex size=2x2 endgame=5..").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let refusal = Solver::new(&rules).solve(folder.path().join("table")).unwrap_err();
    assert!(refusal.to_string().contains("no position"), "{refusal}");
}

#[test]
fn an_endgame_places_only_the_letters_that_the_start_or_a_rule_can_make() {
    // Only x has a king, so the sides may not share their cubes.
    let one_king = "board = '3x1'\npieces = { x = 'xX', o = 'oO' }\nstart = 'X.o'
        moves = ['[xX] . -> . $1']";
    let cases = [
        (game("domineering size=3x3 endgame=0..").unwrap(), 2 * 2u64.pow(9)),
        (super::member(one_king, &["endgame=0.."]), 2 * 3u64.pow(3)),
    ];
    for (rules, positions) in cases {
        for engine in [Engine::General, Engine::Cube] {
            let table = Solved::by(Solver::new(&rules).engine(engine));
            assert_eq!(table.summary().positions.unwrap().total, positions, "{rules}, {engine}");
        }
    }
}
