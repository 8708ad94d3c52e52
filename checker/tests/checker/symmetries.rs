//! Confirming symmetries.

use kalmar_check::{Expansion, Game, PlainRules, confirmed_symmetries};

use crate::support::{Random, grid_maps, options, rules_file, tiny};

fn count(rules: &str, given: &str, side: usize) -> usize {
    1 + confirmed_symmetries(rules, &options(given), &grid_maps(side, side)).unwrap().len()
}

#[test]
fn ordinary_games_have_theirs() {
    for (name, order) in [
        ("games/ataxx", 8),
        ("games/breakthrough", 2),
        ("games/clobber", 8),
        ("games/domineering", 4),
        ("games/hex", 2),
        ("games/othello", 8),
        ("twins/connect-four", 2),
        ("twins/mnk", 8),
    ] {
        assert_eq!(count(&rules_file(&format!("{name}.toml")), "size=4x4", 4), order, "{name}");
    }
}

#[test]
fn every_part_of_the_rules_counts() {
    for (rest, order) in [
        ("moves = ['x . -> . x along e', 'x . -> . x along w']", 4),
        ("moves = ['x . -> . x along e', 'otherwise', 'x . -> . x along w']", 2),
        ("moves = ['. . -> x x along e']", 4),
        ("moves = ['. . -> x x along e']\nafter = ['^x -> o']", 2),
        ("moves = [{ do = '. . -> x x along e', if = 'has(^.@edge)' }]", 2),
        ("moves = ['? ? -> $1 $1 along e']", 2),
        ("moves = ['. -> x', { for = 'o', do = 'x@a1 -> o' }]", 2),
        ("moves = ['. -> x']\nscore = 'count(x@a1)'", 8),
        ("moves = ['. -> x']\nscore = 'count(x@a1)'\nstuck = 'score'", 2),
        ("moves = ['. -> x']\nscore = 1\nbonus = 'count(x@b1)'\nstuck = 'pass'", 2),
        ("moves = ['. -> x']\nends = ['win if has(x@a2)', 'win if has(x@c2)']", 4),
        ("moves = ['. -> x']\nends = ['win if has(x@a2)', 'lose if has(x@c2)']", 2),
        ("moves = ['. -> x']\nends = ['win if joins(x, edge, centre along ne)']", 4),
    ] {
        assert_eq!(count(&format!("board = '3x3'\n{rest}"), "", 3), order, "{rest}");
    }
}

#[test]
fn confirmed_ones_commute_with_play() {
    let image = |map: &[usize], position: &str| {
        let mut signs = Vec::from_iter(position.chars());
        let places = Vec::from_iter((0..signs.len()).filter(|&at| signs[at] != '/'));
        for (cell, &to) in map.iter().enumerate() {
            signs[places[to]] = position.as_bytes()[places[cell]].into();
        }
        String::from_iter(signs)
    };
    let mut confirmed = 0;
    for number in 1..=20 {
        let rules = rules_file(&format!("random/{number:02}.toml"));
        let game = Game::read(&rules, &options("")).unwrap();
        let start = game.start();
        let ranks = Vec::from_iter(start.split(' ').next().unwrap().split('/'));
        let candidates = grid_maps(ranks[0].len(), ranks.len());
        for map in confirmed_symmetries(&rules, &options(""), &candidates).unwrap() {
            confirmed += 1;
            for position in Random(number).playout(&game, 20) {
                let mut expected = game.expand(&position).unwrap();
                if let Expansion::Children(children) = &mut expected {
                    children.iter_mut().for_each(|child| *child = image(&map, child));
                    children.sort();
                }
                assert_eq!(game.expand(&image(&map, &position)).unwrap(), expected);
            }
        }
    }
    assert!(confirmed > 0);
}

#[test]
fn a_symmetry_is_a_permutation() {
    for map in [vec![0, 0], vec![0], vec![0, 2], vec![1, 0, 2], vec![]] {
        tiny().with(|header| header.symmetries = vec![map]).is_refused("symmetry 1 is false");
    }
}
