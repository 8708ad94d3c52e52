//! The prover of k in a row on large boards, held to minimax and to the independent checker.

use kalmar::{Certificate, Outcome, Position, Rules, Side, Strategy, Value, game};
use kalmar_language::internal::Compiled;
use kalmar_prover::{Method, Stop, method_for};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Limit, lead, no_limit};
use crate::proofs::{Certified, MEMORY, prover};
use crate::rules_files::{member, seeds};

const BOARDS: [&str; 5] = [
    "board = '9x8'",
    "board = '17x4'",
    "board = '9x9'\nholes = 'e5 a1 b7'",
    "board = 'hexagon 6'",
    "board = '9x8'\ntiling = 'points'",
];

fn file(board: &str, line: usize, supply: usize) -> String {
    format!(
        "{board}\nmoves = ['. -> x']\nstuck = 'draw'\n\
         ends = ['win if has(x{{{line}}})', 'draw if count(o) >= {supply}']"
    )
}

fn method(rules: &Rules) -> Option<Box<dyn Method>> {
    method_in(rules, 1 << 24)
}

fn method_in(rules: &Rules, memory: usize) -> Option<Box<dyn Method>> {
    let file = kalmar::RulesFile::form_of(rules).unwrap();
    method_for(Compiled::of(&file).unwrap(), memory)
}

/// A random game of at most so many plies, in which nobody takes a win.
fn quiet_game(rules: &Rules, plies: usize, random: &mut Xoshiro256PlusPlus) -> Position {
    let mut position = rules.start();
    for _ in 0..plies {
        let mut moves = position.moves();
        moves.retain(|legal| legal.to.outcome().is_none());
        let Some(legal) = moves.choose(random) else { break };
        position = legal.to.clone();
    }
    position
}

fn minimax(position: &Position) -> Value {
    match position.outcome() {
        Some(Outcome::Draw) => Value::Draw,
        Some(Outcome::Won(winner)) if winner == position.side() => Value::Win,
        Some(Outcome::Won(_)) => Value::Loss,
        None => position.moves().iter().map(|legal| !minimax(&legal.to)).max().unwrap(),
    }
}

#[test]
fn wins_are_accepted_by_the_checker_on_any_board() {
    let (mut proved, mut with_replies) = (0, 0);
    for seed in seeds(30) {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (line, plies) = *[(4, 6), (4, 11), (5, 18), (5, 25), (6, 44)].choose(random).unwrap();
        let supply = plies / 2 + random.random_range(3..12);
        let text = file(BOARDS[seed as usize % BOARDS.len()], line, supply);
        let rules = member(&text, &[]);
        let position = quiet_game(&rules, plies, random);
        let mut method = method(&rules).expect(&text);
        let Ok(found) = method.value(&position.to_string(), &Limit(200.into())) else { continue };
        let certified = Certified::by(&mut prover(&rules), &position);
        let value = certified.verified().unwrap_or_else(|it| panic!("{it}\n{position}\n{text}"));
        assert_eq!(found, lead(value), "{position} in\n{text}");
        let best = method.best(&position.to_string(), Some(1).filter(|_| found > 0), &no_limit());
        let best = best.unwrap().unwrap();
        assert!(position.moves().iter().any(|legal| legal.to.to_string() == best), "{best}");
        proved += 1;
        with_replies +=
            usize::from(certified.text().contains("\nt ") && certified.text().contains(" ( "));
    }
    assert!(proved >= 12 && with_replies >= 6, "{proved}, {with_replies}");
}

#[test]
fn what_it_gives_up_is_proved_by_the_general_search() {
    let mut values = Vec::new();
    for seed in seeds(8) {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let rules = member(&file(BOARDS[0], 6, 99), &[]);
        let position = quiet_game(&rules, 67, random);
        let value = Certified::by(&mut prover(&rules), &position).verified().unwrap();
        assert_eq!(value, minimax(&position), "{position}");
        values.push(value);
    }
    assert!(values.contains(&Value::Draw) && values.contains(&Value::Win), "{values:?}");
}

#[test]
fn a_win_needs_its_last_stone() {
    for (supply, value) in [(5, Value::Win), (4, Value::Draw)] {
        let rules = game(&format!("mnk size=9x8 line=5 supply={supply}")).unwrap();
        let position = rules.start().play("d4 a1 e4 a8 f4 i8").unwrap();
        let mut method = method(&rules).unwrap();
        let found = method.value(&position.to_string(), &no_limit());
        assert_eq!(matches!(found, Err(Stop::Abandoned)), value == Value::Draw);
        assert_eq!(method.accepts(&position.to_string()), value == Value::Win);
        assert_eq!(prover(&rules).prove(&position).unwrap().value, Some(value));
    }
}

#[test]
fn other_rules_are_left_to_the_general_search() {
    let text = file(BOARDS[0], 5, 20);
    for (old, new) in [
        ("stuck", "after = ['^x o o x -> x . . x']\nstuck"),
        ("stuck", "illegal = 'has(x{6})'\nstuck"),
        ("stuck", "swap = 'yes'\nstuck"),
        ("stuck = 'draw'", "stuck = 'lose'"),
        ("'. -> x'", "'.@!e4 -> x'"),
        ("'. -> x'", "'. -> x', 'x . -> . x'"),
        ("has(x{5})", "has(x x x x x@!edge)"),
        ("has(x{5})", "has(x x . x x)"),
        ("['win", "['lose if has(x{6})', 'win"),
        ("['win", "['draw if count(o) >= 9', 'win"),
        ("count(o) >= 20", "count(o) = 20"),
        ("count(o) >= 20", "count(x) >= 20"),
    ] {
        assert!(method(&member(&text.replace(old, new), &[])).is_none(), "{new}");
    }
    assert!(method(&member(&text, &["misere=yes"])).is_none());
}

#[test]
fn a_certificate_of_four_in_a_row_beats_random_replies() {
    let rules = game("mnk size=9x9 line=4").unwrap();
    let certified = Certified::by(&mut prover(&rules), &rules.start());
    assert_eq!(certified.verified().unwrap(), Value::Win);
    let certificate = Certificate::open(&certified.path).unwrap();
    let strategy = Strategy::new(certificate, &[], MEMORY, &()).unwrap();
    for seed in seeds(4) {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut position = rules.start();
        while position.outcome().is_none() {
            position = match position.side() {
                Side::X => strategy.choose(&position, None, &()).unwrap().unwrap().to,
                Side::O => position.moves().choose(random).unwrap().to.clone(),
            };
        }
        assert_eq!(position.outcome(), Some(Outcome::Won(Side::X)));
    }
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn quiet_moves_are_found_on_all_threads_and_from_what_was_saved() {
        let rules = game("pegity").unwrap();
        // The second proof does not fit in the memory of the first.
        let cases = [("h8 h9 i9 h11", Value::Win, 1 << 24), ("h9 a1 h10", Value::Loss, 1 << 27)];
        for (moves, value, memory) in cases {
            let position = rules.start().play(moves).unwrap();
            let (written, mut saved) = (position.to_string(), Vec::new());
            let mut first = method_in(&rules, memory).unwrap();
            assert!(matches!(first.value(&written, &Limit(8000.into())), Err(Stop::Interrupted)));
            first.save(&mut saved).unwrap();
            let mut second = method_in(&rules, memory).unwrap();
            second.load(&mut &saved[..]).unwrap();
            assert_eq!(second.value(&written, &no_limit()).unwrap(), lead(value));
            assert_eq!(Certified::by(&mut prover(&rules), &position).verified().unwrap(), value);
        }
    }

    #[test]
    #[ignore = "slow"]
    fn a_proof_that_cannot_fit_is_refused() {
        let rules = game("pegity").unwrap();
        let position = rules.start().play("h9 a1 h10").unwrap().to_string();
        let answer = method_in(&rules, 1 << 20).unwrap().value(&position, &no_limit());
        assert!(matches!(answer, Err(Stop::TooLarge)), "{answer:?}");
    }
}
