//! Values, best moves and margins.

use std::collections::HashMap;
use std::ops::RangeBounds;
use std::time::Duration;

use kalmar::{Outcome, Position, Rules, RulesFile, Side, Table, Value, game};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{prover, worth};
use crate::answers::{Row, rows, verdict};
use crate::rules_files::known_rules;
use crate::search::sample;
use crate::support::{Solved, general, solve};

const QUICK: u64 = 30_000;
const SLOW: u64 = 1_000_000;

/// Proves a game's start and its known positions, all with one prover.
fn check_known(rules: &Rules, start: &Row, known: impl Iterator<Item = Row>) {
    let mut prover = prover(rules).memory(kalmar::Bytes(2 << 30)).best(false);
    let positions = known.map(|row| (rules.parse(&row["position"]).unwrap(), verdict(&row)));
    for (position, verdict) in [(rules.start(), verdict(start))].into_iter().chain(positions) {
        let proved = prover.prove(&position).unwrap_or_else(|it| panic!("{rules}: {it}"));
        assert_eq!(proved.value, Some(verdict.value), "{rules}: {position}");
    }
}

/// Checks the games whose number of positions is in a range, in Rust and from rules files.
fn check_known_answers(positions: impl RangeBounds<u64>) {
    let wanted = |row: &Row| row["total"].parse().is_ok_and(|total| positions.contains(&total));
    let mut checked = 0;
    for row in rows("games.csv").into_iter().filter(wanted) {
        let name = row["game"].replace(' ', ".").replace('=', "-");
        let known = rows(&format!("positions/{name}.csv"));
        check_known(&game(&row["game"]).unwrap(), &row, known.into_iter());
        checked += 1;
    }
    let known = rows("rules/positions.csv");
    for row in rows("rules/answers.csv").into_iter().filter(wanted) {
        let is_of_member = |it: &&Row| it["file"] == row["file"] && it["options"] == row["options"];
        check_known(&known_rules(&row), &row, known.iter().filter(is_of_member).cloned());
        checked += 1;
    }
    assert!(checked > 5, "only {checked} games are of that size");
}

#[test]
fn small_games_have_their_known_values() {
    check_known_answers(..QUICK);
}

#[test]
#[ignore = "takes many minutes"]
fn large_games_have_their_known_values() {
    check_known_answers(SLOW..);
}

#[test]
#[ignore = "takes minutes"]
fn the_starts_of_the_catalogue_have_their_known_values() {
    for row in rows("starts.csv").into_iter().filter(|row| !row["value"].is_empty()) {
        check_known(&game(&row["game"]).unwrap(), &row, std::iter::empty());
    }
}

#[test]
fn the_best_move_and_each_move_agree_with_the_table() {
    for member in [
        "mnk size=4x3 misere=yes",
        "connect-four size=4x4",
        "dots-and-boxes size=2x2",
        "dodgem size=3x3",
        "pentana size=3x3",
        "breakthrough size=3x5 rows=1",
    ] {
        let rules = game(member).unwrap();
        let table = solve(&rules);
        let values_only = Solved::by(general(&rules).depths(false));
        let tables = [Table::open(values_only.path()).unwrap()];
        for mut prover in [prover(&rules), prover(&rules).tables(&tables)] {
            prover = prover.each_move(true);
            for position in sample(&rules, 2).iter().take(12) {
                let proved = prover.prove(position).unwrap();
                let value = |it: &Position| table.probe(it).unwrap().unwrap().value;
                assert_eq!(proved.value, Some(value(position)), "{member}: {position}");
                let kept = proved.best.map(|best| worth(value(&best.to), position, &best.to));
                assert_eq!(kept, proved.value.filter(|_| position.outcome().is_none()));
                assert_eq!(proved.moves.len(), position.moves().len());
                for (legal, found) in proved.moves {
                    assert_eq!(found, Some(worth(value(&legal.to), position, &legal.to)));
                }
            }
        }
    }
}

/// The lead of `x` at the end of Othello, by minimax. Under `misere` each side wants the fewest.
fn othello_lead(position: &Position, misere: bool, known: &mut HashMap<Position, i32>) -> i32 {
    if let Some(&lead) = known.get(position) {
        return lead;
    }
    let leads = position.moves().into_iter().map(|legal| othello_lead(&legal.to, misere, known));
    let best = if (position.side() == Side::X) != misere { leads.max() } else { leads.min() };
    let lead = best.unwrap_or_else(|| {
        let text = position.to_string();
        let [x, o, empty] = ['x', 'o', '.'].map(|it| text[..19].matches(it).count() as i32);
        x - o + (x - o).signum() * empty
    });
    *known.entry(position.clone()).or_insert(lead)
}

#[test]
fn the_margin_is_that_of_minimax() {
    for (misere, komi) in [(false, 0), (false, 3), (true, -2)] {
        let flag = if misere { "yes" } else { "no" };
        let rules = game(&format!("othello size=4x4 misere={flag} komi={komi}")).unwrap();
        let (mut prover, mut known) = (prover(&rules).margin(true), HashMap::new());
        for position in sample(&rules, 1).iter().filter(|it| it.pieces() >= 6) {
            let proved = prover.prove(position).unwrap();
            let of_x = othello_lead(position, misere, &mut known);
            let lead = if position.side() == Side::X { of_x + komi } else { -of_x - komi };
            assert_eq!(proved.margin, Some(lead.into()), "{rules}: {position}");
            let after = proved.best.map_or(of_x, |it| othello_lead(&it.to, misere, &mut known));
            assert_eq!(after, of_x, "{rules}: {position}");
        }
    }
}

#[test]
fn a_margin_needs_a_score_that_decides() {
    let margin = |member: &str| {
        let rules = game(member).unwrap();
        prover(&rules).margin(true).prove(&rules.start()).map(|it| (it.value, it.margin))
    };
    assert_eq!(margin("dots-and-boxes size=2x2 komi=-3").unwrap(), (Some(Value::Loss), Some(-1.0)));
    assert_eq!(margin("ataxx size=3x3").unwrap(), (Some(Value::Win), None));
    assert!(margin("mnk").unwrap_err().is_input());
}

#[test]
fn a_proof_out_of_time_claims_nothing() {
    let rules = game("connect-four size=9x7").unwrap();
    let mut prover = prover(&rules).each_move(true).time(Duration::from_millis(20));
    let proved = prover.prove(&rules.start()).unwrap();
    assert!(proved.out_of_time && proved.value.is_none() && proved.best.is_none());
    assert_eq!(Vec::from_iter(proved.moves.iter().map(|it| it.1)), [None; 9]);
}

#[test]
fn a_draw_that_outgrows_the_search_is_listed() {
    let rules = game("pentana").unwrap();
    let mut prover = prover(&rules).memory(kalmar::Bytes(48 << 20));
    assert_eq!(prover.prove(&rules.start()).unwrap().value, Some(Value::Draw));
    let next = prover.prove(&rules.start().play("a1-a2").unwrap()).unwrap();
    assert_eq!((next.value, next.visited), (Some(Value::Draw), 0));
}

/// Proofs go by the twin from any position, even one that play never reaches.
#[test]
fn a_twin_agrees_with_its_game_on_boards_of_any_size() {
    let mut random = Random::seed_from_u64(4);
    let play = |position: &Position| -> (Option<Outcome>, Vec<String>) {
        let mut children = Vec::from_iter(position.moves().iter().map(|it| it.to.to_string()));
        children.sort();
        (position.outcome(), children)
    };
    for member in [
        "connect-four",
        "connect-four size=9x7 line=5 misere=yes",
        "connect-four size=2x6 line=3",
        "mnk size=7x7 line=4",
        "mnk size=6x5 line=3 overline=ignored",
        "mnk size=9x9 line=6 supply=8",
        "mnk size=3x2 line=4",
    ] {
        let rules = game(member).unwrap();
        let twin = RulesFile::form_of(&rules).unwrap();
        for _ in 0..10 {
            let mut position = rules.start();
            loop {
                let text = position.to_string();
                assert_eq!(play(&twin.parse(&text).unwrap()), play(&position), "{member}: {text}");
                let turned = format!("{} {}", &text[..text.len() - 2], !position.side());
                let turned = rules.parse(&turned).ok().filter(|_| random.random_bool(0.2));
                let next = position.moves().choose(&mut random).map(|it| it.to.clone());
                let Some(next) = turned.or(next) else { break };
                position = next;
            }
        }
    }
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn games_of_up_to_a_million_positions_have_their_known_values() {
        check_known_answers(QUICK..SLOW);
    }
}
