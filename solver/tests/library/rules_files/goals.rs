//! Races, whose cubes keep the cells that end the game apart.

use kalmar::{Engine, Solver};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::invention::{Condition, Game, Item, Pattern};
use super::random::check_engines;
use super::{member, seeds};
use crate::support::Solved;

fn has_goals(table: &Solved) -> bool {
    table.summary().scheme.contains("goals apart")
}

#[test]
fn a_goal_may_be_one_sided_a_corner_or_taken_from_the_start() {
    const RACE: &str = r#"
        board = "4x4"
        zones.corner = "row(-1) & file(1)"
        start = ".oo./..../..../xxx."
        moves = ["x [.o] -> . x", "x [xo] . -> . x $2 along forward"]
    "#;
    let cases = [
        ("x wins if has(x@rank(-1))", ""),
        ("win if has(x@corner)", ""),
        ("win if has(x@row(-1))", "start=oox./..../..../xx.. o"),
        ("draw if has(x@row(-1)) or has(x x x)", ""),
    ];
    for (end, option) in cases {
        let text = format!("{RACE}ends = ['{end}']");
        let options = Vec::from_iter(Some(option).filter(|it| !it.is_empty()));
        assert!(has_goals(&check_engines(&member(&text, &options), &text)), "{end} {option}");
    }
}

#[test]
fn breakthrough_needs_no_lane_for_a_board_that_was_finished_long_ago() {
    let rules = kalmar::game("breakthrough size=5x5").unwrap();
    let plan = Solver::new(&rules).engine(Engine::Cube).plan().unwrap();
    assert!(plan.entries < 3f64.powi(25) / 30.0, "{}", plan.entries);
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn random_games_with_a_goal_row_have_the_values_of_the_plain_rules() {
        let mut with_goals = 0;
        for seed in seeds(60) {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut game = Game::invent(5000 + seed);
            let letters = ["x", "x", "xo"].choose(&mut random).unwrap().to_string();
            let item = Item { letters, zone: Some("row(-1)"), repeats: None, on_focus: false };
            let arrival =
                Pattern { items: vec![item], from_end: false, to_end: false, ways: vec!["all"] };
            let result = *["win", "win", "lose", "draw", "score"].choose(&mut random).unwrap();
            game.ends.insert(
                random.random_range(0..=game.ends.len()),
                (result, Condition::Has(arrival)),
            );
            let rank = |letter| {
                String::from_iter((0..3).map(|_| [letter, '.'][random.random_range(0..2)]))
            };
            let [top, bottom] = ['o', 'x'].map(rank);
            (game.width, game.height) = (3, 3);
            (game.has_hole, game.is_drawn) = (false, false);
            game.start = format!("{top}/.../{bottom}");
            let text = game.to_string();
            let rules = member(&text, &[["misere=no", "misere=yes"][seed as usize % 2]]);
            with_goals += usize::from(has_goals(&check_engines(&rules, &text)));
        }
        assert!(with_goals > 10, "only {with_goals} games had their goals apart");
    }
}
