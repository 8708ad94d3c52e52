//! Random rules files: against an interpreter of their own, and on one engine against the other.
//! `KALMAR_FUZZ=N` tries N times as many.

use std::collections::{BTreeSet, HashSet};
use std::panic::AssertUnwindSafe;

use kalmar::bitboards::contract;
use kalmar::{Engine, Position, Rules, Solver, Verifier, documents};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::invention::Game;
use super::{mechanisms, member, seeds};
use crate::support::{Solved, solve};

#[test]
fn moves_and_endings_are_those_of_the_language() {
    let mut moves = 0;
    for seed in seeds(150) {
        let game = Game::invent(seed);
        let rules = member(&game.to_string(), &[]);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut position = rules.start();
        for _ in 0..12 {
            let children = Vec::from_iter(position.moves().into_iter().map(|legal| legal.to));
            let texts = BTreeSet::from_iter(children.iter().map(Position::to_string));
            assert_eq!(texts.len(), children.len(), "two moves are one in {position} of\n{game}");
            let found =
                position.outcome().map_or(Ok(texts), |it| Err(documents::outcome(it).to_owned()));
            assert_eq!(found, game.expand(&position.to_string()), "in {position} of\n{game}");
            assert_eq!(
                position.walk().count_moves().unwrap(),
                children.len(),
                "in {position} of\n{game}"
            );
            check_names(&position, &game.to_string());
            moves += children.len();
            let any_letter = |sign: char| match game.letters.contains(sign) {
                true => char::from(*game.letters.as_bytes().choose(&mut random).unwrap()),
                false => sign,
            };
            let (board, rest) = position
                .to_string()
                .split_once(' ')
                .map(|(a, b)| (a.to_owned(), b.to_owned()))
                .unwrap();
            let other = rules
                .parse(&format!("{} {rest}", String::from_iter(board.chars().map(any_letter))));
            position = children
                .choose(&mut random)
                .filter(|_| random.random_bool(0.7))
                .cloned()
                .unwrap_or(other.unwrap());
        }
    }
    assert!(moves > 3000, "only {moves} moves were compared");
}

/// Holds the names, which may come from a list, to the routes, which are spelt from the board.
fn check_names(position: &Position, text: &str) {
    let routes = HashSet::<_>::from_iter(position.routes().into_iter().map(|it| (it.name, it.to)));
    for legal in position.moves().into_iter().take(40).filter(|legal| legal.name != "pass") {
        let place = format!("{} in {position} of\n{text}", legal.name);
        assert_eq!(position.find_move(&legal.name).unwrap().to, legal.to, "{place}");
        let route = legal.name.split([':', '~']).next().unwrap().to_owned();
        assert!(routes.contains(&(route, legal.to)), "{place}");
    }
}

/// How many positions can arise, by the plain rules and with no symmetry.
fn count_positions(rules: &Rules) -> u64 {
    let mut found = HashSet::from([rules.start().key()]);
    let mut waiting = vec![rules.start()];
    while let Some(position) = waiting.pop() {
        let mut walk = position.walk();
        for played in 0..walk.expand().unwrap().moves() {
            walk.enter(played);
            waiting.extend(Some(walk.position()).filter(|child| found.insert(child.key())));
            walk.leave();
        }
    }
    found.len() as u64
}

/// Solves a game on both engines, and proves each table by the plain rules.
pub fn check_engines(rules: &Rules, text: &str) -> Solved {
    let general = solve(rules);
    let cube = Solved::by(Solver::new(rules).engine(Engine::Cube));
    for table in [&general, &cube] {
        Verifier::new(table).verify().unwrap_or_else(|error| panic!("{error}\n{rules}\n{text}"));
    }
    let start = |table: &Solved| table.summary().has_start.then_some(table.summary().verdict);
    assert_eq!(
        (cube.census(), start(&cube)),
        (general.census(), start(&general)),
        "{rules}\n{text}"
    );
    cube
}

#[test]
fn both_engines_agree_with_the_plain_rules() {
    let mut positions = 0;
    let mut moved_starts = 0;
    for seed in seeds(60) {
        let text = Game::invent(1000 + seed).to_string();
        let option = ["misere=no", "misere=yes", "komi=1", "endgame=2..3"][seed as usize % 4];
        let rules = member(&text, &[option]);
        contract::check(&rules, 1);
        let total = check_engines(&rules, &text).summary().positions.unwrap().total;
        if rules.endgame().is_none() {
            assert_eq!(total, count_positions(&rules), "{text}");
        }
        positions += total;
        let symmetries =
            kalmar::check(Solver::new(&rules).engine(Engine::General)).unwrap().symmetries;
        moved_starts += usize::from(symmetries > rules.batch().symmetries() as usize);
    }
    assert!(
        positions > 20_000 && moved_starts > 5,
        "{positions} positions, {moved_starts} moved starts"
    );
}

#[test]
fn games_of_all_mechanisms_keep_the_contract_and_their_symmetries_are_true() {
    let (mut positions, mut symmetric) = (0, 0);
    for seed in seeds(48) {
        let text = mechanisms::invent(1000 + seed);
        let rules = member(&text, &[]);
        let kept = std::panic::catch_unwind(AssertUnwindSafe(|| contract::check(&rules, 1)));
        assert!(kept.is_ok(), "{text}");
        let table = Solved::by(Solver::new(&rules));
        Verifier::new(&table).verify().unwrap_or_else(|error| panic!("{error}\n{text}"));
        let total = table.summary().positions.unwrap().total;
        assert_eq!(total, count_positions(&rules), "{text}");
        positions += total;
        symmetric += usize::from(rules.batch().symmetries() > 1);
    }
    assert!(positions > 10_000 && symmetric > 5, "{positions} positions, {symmetric} symmetric");
}

#[test]
fn depths_may_pass_63_and_255() {
    // The one moving piece takes a step for each point, and may also dawdle in the same tier.
    const RACE: &str = r#"
        options = { points = 1, dawdle = true }
        board = "3x2"
        counters.points = { most = "$points" }
        start = "x../.oo"
        moves = [
          { for = "x", do = "x . -> . x; x.points += 1" },
          { for = "x", do = "x . -> . x; x.points -= 1", if = "$dawdle" },
          { for = "o", do = "o . -> . o" },
        ]
        ends = ["x wins if x.points = $points"]
        stuck = "pass"
    "#;
    for (points, dawdle, beyond) in [(40, "yes", 63), (140, "yes", 255), (140, "no", 255)] {
        let rules = member(RACE, &[&format!("points={points}"), &format!("dawdle={dawdle}")]);
        assert!(check_engines(&rules, RACE).summary().longest.win > Some(beyond), "{rules}");
    }
}

#[test]
fn boards_of_every_size_have_the_same_rules() {
    // The same corner of ever larger boards, with ever more letters, takes every form of position
    // and of key.
    let verdicts = [("4x3", ""), ("8x8", ""), ("9x8", "abc"), ("16x16", ""), ("26x26", "abcdefghi")].map(|(size, neutral)| {
        let text = format!(
            r#"
            board = "{size}"
            pieces.neutral = "{neutral}"
            zones.field = "file(-4..-1) & rank(-3..-1)"
            start = {{ x = "field & rank(-1) & file(-2..-1)", o = "field & rank(-3) & file(-4..-3)" }}
            moves = ["x ?@field* .@field -> $3 $2 x along orthogonal", "x o .@field -> . . x"]
            ends = ["win if count(o) = 0 or joins(x, field & file(-1), field & file(-2)) and has(x o x)"]
            "#
        );
        let rules = member(&text, &[]);
        contract::check(&rules, 1);
        let table = solve(&rules);
        (table.summary().verdict, table.census().cloned())
    });
    assert!(verdicts.iter().all(|it| *it == verdicts[0]));
}
