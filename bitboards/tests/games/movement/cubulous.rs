use std::collections::HashSet;

use kalmar_bitboards::internal::Random;
use kalmar_bitboards::{contract, game};
use rand::prelude::*;

use crate::support::{at, names, start};

const SMALL: &str = "cubulous size=4x4 army=1M25 shields=a2b2";

fn after(options: &str, position: &str, played: &str) -> Option<String> {
    at(&format!("{SMALL} {options}"), position).play(played).ok().map(|to| to.to_string())
}

#[test]
fn the_published_game_has_15_first_moves() {
    assert_eq!(names(&start("cubulous")).len(), 15);
}

#[test]
fn a_die_tips_from_face_to_face() {
    let rolled = after("", "...om/..../..../x51..xm x", "a1-a4-c4").unwrap();
    assert!(rolled.starts_with("..x15om/"), "{rolled}");
}

#[test]
fn two_routes_with_one_result_are_one_move() {
    let position = at("cubulous size=5x3 army=5M--- shields=none", "om..../...../x53xm... x");
    assert!(position.play("a1-a2-e2").is_ok() && position.play("a1-e1-e2").is_err());
    let position = at("cubulous size=5x3 army=5M--- shields=none", "om...xm/...../x53.... x");
    assert_eq!(position.play("a1-a2-e2").unwrap(), position.play("a1-e1-e2").unwrap());
    assert_eq!(names(&position).iter().filter(|name| name.matches('-').count() == 2).count(), 2);
}

#[test]
fn a_shield_falls_to_two_attackers() {
    let board = "om..xm/.x23../x53.x31./oeow.. x";
    let takes = |options, played| after(options, board, played).is_some();
    assert!(takes("", "b3-b1") && takes("", "c2-c1-a1"));
    assert!(!takes("shield-test=both", "b3-b1") && takes("shield-test=both", "c2-c1-a1"));
    assert_eq!(after("", "om..xm/.x23../..../oeow.. x", "b3-b1"), None);
}

#[test]
fn a_master_on_the_far_rank_wins_a_piece_back() {
    let board = "...om/xm.../..../.o23.. x";
    assert_eq!(after("", board, "a3-a4+T").unwrap(), "x14..om/..../..../.xm.. o");
    assert_eq!(after("", board, "a3-a4+Ta3").unwrap(), "xs..om/xn.../..../.xm.. o");
    assert_eq!(after("trade=no", board, "a3-a4+T"), None);
    let across = "xm..om/..../..../.... x";
    assert_eq!(after("", across, "T+b1-b2").unwrap(), "x14..om/..../.xm../.... o");
    assert_eq!(after("", "xm..om/..../..../.oeow. x", "T+b1-b2"), None);
}

#[test]
fn level_two_adds_spins_soldiers_and_a_diagonal_step() {
    let board = "...om/..../xexw../x13xu.. x";
    let played = |moves| after("level=2", board, moves).unwrap();
    assert_eq!(played("a1:2"), "...om/..../xexw../x12xu.. o");
    assert_eq!(played("b1-c2"), "...om/..../xexwxm./x13... o");
    assert_eq!(played("b2^c2"), "...om/..../..xi./x13xu.. o");
    assert_eq!(played("b2^c2 d4-c4 c2^b2"), "..om./..../xexw../x13xu.. o");
    assert_eq!(after("level=2", "...om/o13o13../xexw../x13xu.. x", "b2^c2"), None);
}

#[test]
fn no_two_moves_have_the_same_result() {
    let rules = game("cubulous size=5x4 army=5M-2- shields=a2b2 level=2").unwrap();
    contract::check(&rules, 3);
    let mut random = Random::seed_from_u64(1);
    let mut position = rules.start();
    for _ in 0..2000 {
        let moves = position.moves();
        assert_eq!(moves.iter().map(|legal| &legal.to).collect::<HashSet<_>>().len(), moves.len());
        position =
            moves.into_iter().choose(&mut random).map_or_else(|| rules.start(), |played| played.to);
    }
}

#[test]
fn pieces_must_fit_the_board() {
    for options in ["size=8x8", "army=1256-6521", "army=3256M6521", "shields=a1a2", "shields=e5e6"]
    {
        assert!(game(&format!("cubulous {options}")).is_err(), "{options}");
    }
}
