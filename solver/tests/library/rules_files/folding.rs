//! Games in which every turn adds one piece, whose large cubes lack their lowest axis.

use kalmar::{Engine, Side, Solver, Verifier, count, count_all_boards, game};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::random::check_engines;
use super::{member, seeds};
use crate::support::{Solved, general};

fn is_folded(table: &Solved) -> bool {
    serde_json::json!(table.summary())["folded"] == true
}

/// These shift, swap and test the pieces that are there, and so the lowest axis too.
const MOVES: &[&str] = &[
    "'. -> x'",
    "'. [xo] -> x $2 along orthogonal'",
    "'[xo] . -> x $1'",
    "'x o . -> o x x'",
    "'[xo] [xo] . -> $2 $1 x'",
    "'| [xo]+ . -> x $1 along e w'",
    "'o . -> x o along forward'",
    "{ do = '. -> x', if = 'count(x@rank(1)) >= 2' }",
    "{ do = '[xo] . -> x $1', if = 'not has(o o o)' }",
    "{ for = 'o', do = 'x . -> o x' }",
];
const ENDS: &[&str] = &[
    "win if has(x x x x)",
    "lose if has(x o x o)",
    "draw if count(x@corners) = 3",
    "x wins if has(x@a1) and has(o o o)",
    "win if joins(x, file(1), file(-1))",
    "lose if count(x@dark) > count(o@dark) + 3",
];

/// A game of 14 or 15 cells, of which few are empty at its start.
fn invent(seed: u64) -> String {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let (width, height) = *[(7, 2), (5, 3), (3, 5)].choose(random).unwrap();
    let placed = width * height - random.random_range(5..=6);
    let letter = |cell: usize| if cell < placed { ['x', 'o'][cell % 2] } else { '.' };
    let mut cells = Vec::from_iter((0..width * height).map(letter));
    cells.shuffle(random);
    let start = Vec::from_iter(cells.chunks(width).map(String::from_iter)).join("/");
    let moves = Vec::from_iter(MOVES.sample(random, 3).copied()).join(", ");
    let ends = Vec::from_iter(ENDS.sample(random, 2));
    let stuck = ["draw", "lose", "win", "score"].choose(random).unwrap();
    format!(
        "board = '{width}x{height}'\nstart = '{start}'\nmoves = [{moves}]\nends = {ends:?}\n\
         stuck = '{stuck}'\nscore = 'count(x@edge)'\n"
    )
}

#[test]
fn random_placement_games_have_the_values_of_the_plain_rules() {
    let mut folded = 0;
    for seed in seeds(16) {
        let text = invent(seed);
        let rules = member(&text, &[["misere=no", "misere=yes"][seed as usize % 2]]);
        folded += usize::from(is_folded(&check_engines(&rules, &text)));
        let every_board = Solved::by(Solver::new(&rules).engine(Engine::Cube).census(false));
        let verified = Verifier::new(&every_board).sample(2000).verify();
        verified.unwrap_or_else(|error| panic!("{error}\n{text}"));
    }
    assert!(folded > 6, "only {folded} games were folded");
}

#[test]
fn folded_cubes_have_the_counts_of_the_general_engine() {
    for name in ["mnk size=7x2 line=4", "connect-four size=5x3 line=3", "hex size=4x3"] {
        let rules = game(name).unwrap();
        let by_cubes = Solved::by(Solver::new(&rules).engine(Engine::Cube));
        let by_keys = Solved::by(general(&rules));
        assert!(is_folded(&by_cubes), "{name}");
        assert_eq!(by_cubes.census(), by_keys.census(), "{name}");
        for side in Side::BOTH {
            let counts = count(&by_cubes, side, &()).unwrap();
            assert_eq!(counts, count(&by_keys, side, &()).unwrap(), "{name}");
        }
    }
}

#[test]
fn a_lane_that_is_no_position_is_not_counted() {
    let rules = game("mnk size=7x2 line=9").unwrap();
    let table = Solved::by(Solver::new(&rules).engine(Engine::Cube).census(false));
    let counts = count_all_boards(&table, Side::X, &()).unwrap();
    assert!(is_folded(&table) && counts.len() == 15);
    let orders = |cells: u32| (1..=u64::from(cells)).product::<u64>();
    for ([x, o], boards) in counts {
        assert_eq!(boards.total, orders(14) / orders(x) / orders(o) / orders(14 - x - o));
    }
}

mod slow {
    use super::*;

    /// Cubes of over 20 axes are described in slabs, whose fixed axes count among the ones.
    #[test]
    #[ignore = "slow"]
    fn the_slabs_of_a_large_cube_agree_with_the_plain_rules() {
        for name in [
            "mnk size=5x5 line=4 start=xoxo./oxx.o/xo.ox/oxxo./xoox. x",
            "hex size=5x5 start=xoxo./oxx.o/xo.ox/oxxo./xoox. x",
            "connect-four size=6x4 start=.o..x./xoxxoo/oxoxxo/xoxoox x",
        ] {
            let rules = game(name).unwrap();
            assert!(is_folded(&check_engines(&rules, name)), "{name}");
        }
    }
}
