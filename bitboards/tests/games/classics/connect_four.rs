use kalmar_bitboards::internal::{Random, check_cubes, column_cubes};
use kalmar_bitboards::{Outcome, Side, contract, game};
use rand::prelude::*;

use crate::support::{at, names, start};

#[test]
fn pieces_fall_and_columns_fill() {
    let position = start("connect-four size=3x2").play("221").unwrap();
    assert_eq!(position.to_string(), ".o./xx. o");
    assert_eq!(names(&position), ["1", "3"]);
    assert!(game("connect-four size=3x2").unwrap().parse(".o./x.. x").is_err());
}

#[test]
fn digits_run_together_up_to_nine_columns() {
    let nine = start("connect-four size=9x7");
    assert_eq!(nine.play("9 19").unwrap(), nine.play("9 1 9").unwrap());
    assert_eq!(start("connect-four size=11x10").play("11").unwrap().pieces(), 1);
}

#[test]
fn rows_do_not_wrap_from_one_column_to_the_next() {
    let tall = "x./x./o./o./x./ox/ox o";
    assert_eq!(at("connect-four size=2x7", tall).outcome(), None);
    assert_eq!(at("connect-four size=2x7 line=3", tall).outcome(), None);
    assert_eq!(at("connect-four size=2x7 line=2", tall).outcome(), Some(Outcome::Won(Side::X)));
}

#[test]
fn the_cubes_of_large_boards_have_the_plain_rules() {
    for (width, height, line) in [(6, 6, 4), (5, 4, 3), (4, 4, 4), (7, 2, 2), (5, 1, 3), (3, 3, 1)]
    {
        for misere in ["no", "yes"] {
            let member = format!("connect-four size={width}x{height} line={line} misere={misere}");
            let rules = game(&member).unwrap();
            let compared = check_cubes(&rules, &*column_cubes(width, height, line), 400).unwrap();
            assert!(compared.in_play > 0 && compared.drawn > 0, "{member}: {compared:?}");
        }
    }
}

#[test]
fn each_class_of_layouts_is_listed_once_and_planned_for() {
    let cubes = column_cubes(5, 3, 4);
    let mut boards = 0;
    for (number, tier) in cubes.tiers().iter().enumerate() {
        let layouts = cubes.layouts(number);
        assert!(layouts.iter().all(|&it| cubes.has_layout(number, it)));
        let own: u32 = layouts.iter().map(|&it| cubes.symmetries(it, &mut Vec::new())).sum();
        let planned: f64 = tier.sizes.iter().map(|&(_, layouts)| 2.0 * layouts).sum();
        assert!((planned - f64::from(own)).abs() <= tier.sizes.len() as f64);
        boards += own;
    }
    assert_eq!(boards, 7u32.pow(5));
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn every_size_ends_as_the_game_without_gravity_does() {
        let mut random = Random::seed_from_u64(4);
        for size in ["2x2", "7x6", "8x7", "8x8", "9x7", "3x10", "11x2", "11x10"] {
            for line in [1, 2, 3, 4, 5, 8, 11, 12, 64] {
                let rules = game(&format!("connect-four size={size} line={line}")).unwrap();
                contract::check(&rules, 1);
                let flat = game(&format!("mnk size={size} line={line}")).unwrap();
                let mut position = rules.start();
                while let Some(played) = position.moves().into_iter().choose(&mut random) {
                    position = played.to;
                    let expected = flat.parse(&position.to_string()).unwrap().outcome();
                    assert_eq!(position.outcome(), expected, "{rules}: {position}");
                }
            }
        }
    }
}
