//! Writing certificates, and playing by them.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use kalmar::{
    Agent, Bytes, Certificate, Error, Export, Match, Outcome, Player, Position, ProofPlayer, Rules,
    Side, Solver, Store, Strategy, Table, Value, game,
};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Random;

use super::{Certified, MEMORY, prover};
use crate::search::{random_graph, sample};
use crate::support::{Solved, general, graph, solve};

/// Between them they have draws, cycles, extra turns, passes, symmetries, twins and `misere`.
const MEMBERS: [&str; 12] = [
    "mnk",
    "mnk size=4x3",
    "connect-four size=4x4 misere=yes",
    "dots-and-boxes size=2x2",
    "pentana size=3x3",
    "quixo size=3x3",
    "dodgem size=3x3",
    "draughts size=4x4 rows=1",
    "othello size=4x4",
    "hex size=3x3",
    "breakthrough size=3x5 rows=1",
    "domineering size=4x4",
];

#[test]
fn certificates_of_every_kind_of_game_pass() {
    for member in MEMBERS {
        let rules = game(member).unwrap();
        let (table, mut prover) = (solve(&rules), prover(&rules));
        for position in sample(&rules, 1).into_iter().take(3).chain([rules.start()]) {
            let value = Certified::by(&mut prover, &position).verified();
            let value = value.unwrap_or_else(|fault| panic!("{member}: {position}: {fault}"));
            assert_eq!(value, table.probe(&position).unwrap().unwrap().value, "{member}");
        }
    }
}

#[test]
fn certificates_of_random_graphs_pass() {
    let mut random = Random::seed_from_u64(5);
    for misere in ["misere=no", "misere=yes"].repeat(30) {
        let nodes = format!("nodes={}", random_graph(&mut random));
        let rules = graph("x>").definition().member([&nodes, misere]).unwrap();
        let value = Certified::by(&mut prover(&rules), &rules.start()).verified();
        assert_eq!(value.unwrap(), solve(&rules).summary().verdict.value, "{rules}");
    }
}

#[test]
fn a_long_game_needs_no_deep_recursion() {
    let chain: String =
        (0..20_000).map(|it| format!("{}>{};", ["x", "o"][it % 2], it + 1)).collect();
    for (last, value) in [("x>", Value::Loss), ("x>1", Value::Draw)] {
        let rules = graph(&format!("{chain}{last}"));
        assert_eq!(Certified::by(&mut prover(&rules), &rules.start()).verified().unwrap(), value);
    }
}

#[test]
fn a_table_guides_a_certificate_that_stands_without_it() {
    for member in ["dodgem size=3x3", "oies size=4x4", "pentana size=3x3", "nim heaps=3,4,5"] {
        let rules = game(member).unwrap();
        for depths in [true, false] {
            let solved = Solved::by(general(&rules).depths(depths));
            let tables = [Table::open(solved.path()).unwrap()];
            let certified = Certified::by(&mut prover(&rules).tables(&tables), &rules.start());
            assert_eq!(certified.verified().unwrap(), solved.summary().verdict.value, "{member}");
        }
    }
}

#[test]
fn a_certificate_that_leans_on_a_table_needs_that_table() {
    let (rules, folder) = (game("draughts size=4x4 rows=1").unwrap(), tempfile::tempdir().unwrap());
    let store = Store::new(folder.path());
    let endgame = rules.with(["endgame=..3"]).unwrap();
    store.solve(Solver::new(&endgame)).unwrap();
    let tables = store.aids(&rules, MEMORY).unwrap();
    let mut leaning = prover(&rules).tables(&tables).lean_on_tables(true);
    let certified = Certified::by(&mut leaning, &rules.start());
    assert!(certified.nodes < Certified::by(&mut prover(&rules), &rules.start()).nodes);
    assert!(certified.verified().is_err());

    let certificate = Certificate::open(&certified.path).unwrap();
    let trusted = certificate.trusted_tables(&store, &()).unwrap();
    assert_eq!(certificate.verify(&trusted, MEMORY, &()).unwrap(), certified.nodes);
    let strategy =
        Strategy::new(Certificate::open(&certified.path).unwrap(), &trusted, MEMORY, &());
    check_against_every_opponent(&rules, &strategy.unwrap(), Side::X);

    store.solve(Solver::new(&endgame).engine(kalmar::Engine::Cube)).unwrap();
    let error = certificate.trusted_tables(&store, &()).unwrap_err().to_string();
    assert!(error.contains("trusts a table"), "{error}");
}

fn strategy(certified: &Certified) -> Strategy<'static> {
    Strategy::new(Certificate::open(&certified.path).unwrap(), &[], MEMORY, &()).unwrap()
}

/// Follows the exported strategy against all moves. It must have a row just where one is needed,
/// reach only good endings, and go round no cycle if it wins.
fn check_against_every_opponent(rules: &Rules, strategy: &Strategy, side: Side) {
    let (mut export, mut csv) = (Export::default(), Vec::new());
    export.side = Some(side);
    export.write_strategy(strategy, &mut csv, &()).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    let rows: HashMap<&str, &str> = csv.lines().skip(1).flat_map(|it| it.split_once(',')).collect();
    assert_eq!(rows.len() + 1, csv.lines().count(), "{rules} has a row twice");

    let wins = strategy.certificate().value() != Value::Draw;
    let (mut seen, mut on_path) = (HashSet::new(), HashSet::new());
    let mut waiting = vec![(strategy.certificate().position().clone(), false)];
    let mut used = 0;
    while let Some((position, is_leaving)) = waiting.pop() {
        if is_leaving {
            on_path.remove(&position);
            continue;
        }
        assert!(!wins || !on_path.contains(&position), "{rules} goes round at {position}");
        if let Some(outcome) = position.outcome() {
            assert!(outcome == Outcome::Won(side) || outcome == Outcome::Draw && !wins, "{rules}");
        } else if seen.insert(position.clone()) {
            on_path.insert(position.clone());
            waiting.push((position.clone(), true));
            let own = (position.side() == side).then(|| rows[&position.to_string()[..]]);
            used += usize::from(own.is_some());
            let moves =
                position.moves().into_iter().filter(|it| own.is_none_or(|own| own == it.name));
            waiting.extend(moves.map(|legal| (legal.to, false)));
        }
    }
    assert_eq!(used, rows.len(), "{rules} has a row that cannot arise");
}

#[test]
fn a_strategy_gets_its_value_against_every_opponent() {
    for member in MEMBERS {
        let rules = game(member).unwrap();
        let strategy = strategy(&Certified::by(&mut prover(&rules), &rules.start()));
        for side in Side::BOTH.into_iter().filter(|&it| strategy.certificate().claim(it).is_some())
        {
            check_against_every_opponent(&rules, &strategy, side);
        }
    }
}

#[test]
fn the_player_plays_either_side_and_from_anywhere() {
    let rules = game("mnk size=4x3").unwrap();
    let player = ProofPlayer::new(strategy(&Certified::by(&mut prover(&rules), &rules.start())));
    let play = |sides: &[Side], position: &Position| {
        let contest = Match::new(&rules, Player::Lookahead(2), Player::Lookahead(2)).games(10);
        let contest = sides.iter().fold(contest, |it, &side| it.agent(side, &player as &dyn Agent));
        contest.position(position.clone()).odds().unwrap().x
    };
    assert_eq!(play(&[Side::X], &rules.start()), 1.0);
    assert_eq!(play(&Side::BOTH, &rules.start()), 1.0);
    assert_eq!(play(&[Side::X], &rules.parse("..../..x./o... x").unwrap()), 1.0);
}

#[test]
fn too_little_memory_is_an_error_and_leaves_no_certificate() {
    let (rules, folder) = (game("oies size=4x4").unwrap(), tempfile::tempdir().unwrap());
    let (solved, path) = (solve(&rules), folder.path().join("small.proof"));
    let tables = [Table::open(solved.path()).unwrap()];
    let refused = prover(&rules).memory(Bytes(1)).tables(&tables).certify(&rules.start(), &path);
    assert!(matches!(refused, Err(Error::TooLarge(_))) && !path.exists(), "{refused:?}");

    let mut export = Export::default();
    export.memory = Some(Bytes(1000));
    let strategy = strategy(&Certified::by(&mut prover(&rules), &rules.start()));
    let refused = export.write_strategy(&strategy, std::io::sink(), &());
    assert!(matches!(refused, Err(Error::TooLarge(_))), "{refused:?}");
}

#[test]
fn short_turns_add_up_to_a_proof() {
    let (rules, folder) = (game("dots-and-boxes size=3x2").unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("boxes.proof");
    let certify = |time| prover(&rules).time(time).certify(&rules.start(), &path).unwrap();
    let first = certify(Some(Duration::from_millis(5)));
    assert!(first.out_of_time && first.certificate.is_none() && !path.exists());
    assert_eq!(certify(None).value, Some(Value::Loss));
    assert!(Certificate::open(&path).unwrap().verify(&[], MEMORY, &()).unwrap() > 0);
}
