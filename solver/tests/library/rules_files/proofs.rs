//! Random rules files: the prover against the general engine, and the checker against the compiler.

use std::collections::{BTreeMap, BTreeSet};

use kalmar::{Outcome, Side, Value};
use kalmar_check::{Expansion, PlainRules};

use super::invention::Game;
use super::{member, seeds};
use crate::proofs::{Certified, prover};
use crate::search::sample;
use crate::support::solve;

const OPTIONS: [&str; 4] = ["misere=no", "misere=yes", "komi=1", "komi=-2"];

#[test]
fn proofs_agree_with_the_general_engine_and_their_certificates_pass() {
    let mut values = BTreeMap::new();
    for seed in seeds(40) {
        let text = Game::invent(2000 + seed).to_string();
        let rules = member(&text, &[OPTIONS[seed as usize % 4]]);
        let (table, mut prover) = (solve(&rules), prover(&rules));
        // Most positions of a random game are drawn, so take one of each value.
        let unfinished = sample(&rules, 6).into_iter().filter(|it| it.outcome().is_none());
        let valued = unfinished.map(|it| (table.probe(&it).unwrap().unwrap().value, it));
        for position in BTreeMap::from_iter(valued).into_values().chain([rules.start()]) {
            let value = Certified::by(&mut prover, &position).verified();
            let value =
                value.unwrap_or_else(|fault| panic!("{fault}\n{rules}: {position}\n{text}"));
            let expected = table.probe(&position).unwrap().unwrap().value;
            assert_eq!(value, expected, "{rules}: {position}\n{text}");
            *values.entry(value).or_insert(0) += u32::from(position.outcome().is_none());
        }
    }
    assert!([Value::Win, Value::Draw, Value::Loss].iter().all(|it| values[it] > 5), "{values:?}");
}

#[test]
fn the_checker_reads_rules_as_the_compiler_does() {
    let mut moves = 0;
    for seed in seeds(150) {
        let text = Game::invent(3000 + seed).to_string();
        let rules = member(&text, &[OPTIONS[seed as usize % 4]]);
        let options = rules.options().iter().map(|it| (it.name.to_string(), it.value.to_string()));
        let game = kalmar_check::Game::read(&text, &options.collect());
        let game = game.unwrap_or_else(|fault| panic!("{fault}\n{text}"));
        for position in sample(&rules, 2).into_iter().take(20) {
            let children = BTreeSet::from_iter(position.moves().iter().map(|it| it.to.to_string()));
            moves += children.len();
            let found = match game.expand(&position.to_string()).unwrap() {
                Expansion::Children(found) => Ok(BTreeSet::from_iter(found)),
                Expansion::Over(None) => Err(Outcome::Draw),
                Expansion::Over(Some(side)) => Err(Outcome::Won(Side::BOTH[side as usize])),
            };
            let expected = position.outcome().map_or(Ok(children), Err);
            assert_eq!(found, expected, "{rules}: {position}\n{text}");
        }
    }
    assert!(moves > 3000, "only {moves} moves were compared");
}
