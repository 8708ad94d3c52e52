//! Positions as SVG.

use std::collections::HashMap;

use kalmar::bitboards::definitions;
use kalmar::{Player, game, svg};

#[test]
fn every_game_is_drawn_so_that_its_positions_differ() {
    for family in definitions() {
        let mut position = game(family.id()).unwrap().start();
        let mut drawn = HashMap::new();
        for ply in 0..12 {
            let picture = svg(&position);
            assert!(picture.contains(&format!("{} to move", position.side())), "{position}");
            assert!(!picture.contains("NaN") && !picture.contains("'inf"), "{position}");
            let (_, body) = picture.split_once("</title>").unwrap();
            let first = drawn.entry(body.to_owned()).or_insert(position.clone());
            assert_eq!(*first, position, "{}", family.id());
            position = Player::Random.choose(&position, None, ply).unwrap().unwrap().to;
            if position.outcome().is_some() {
                break;
            }
        }
    }
}
