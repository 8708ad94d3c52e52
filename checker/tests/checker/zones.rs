//! Zone nodes, valid and forged.

use kalmar_check::{Proof, Settings, Side};

use crate::solver::{Solver, to_move};
use crate::support::{Draft, MEMORY, Random, grid_maps, rules_file};

/// In Hex on two by two, `x` takes `a2`, which touches both cells of the first rank.
fn hex() -> Draft {
    let body = "claim x wins
        z o 2f2f
        z o 2ff2
        z x 2717 0
        z x 2771 1
        z o 2111 2 3
        z x 1111 4";
    let draft = Draft::new(&rules_file("games/hex.toml"), "size=2x2");
    draft.proving("../.. x", "win", body)
}

#[test]
fn premises_are_checked() {
    assert_eq!(hex().check().unwrap().nodes, 6);
    for (old, new, cause) in [
        ("z o 2f2f", "z o 3f2f", "leads into no premise"),
        ("z x 2717 0", "z x 2737 0", "no sure move"),
        ("z x 2717 0", "z x 2717 1", "no sure move"),
        ("z x 2717 0", "z x 2717 2", "no lower rank"),
        ("z x 2771 1", "z x 2771 2", "same side"),
        ("z x 2717 0", "z x 2717 0/1", "no symmetry 1"),
        ("z x 2717 0", "z x 7717 0", "bad end"),
        ("z x 2717 0", "z x 2717 pairs 0-1", "cannot prove a win"),
        ("2111 2 3", "2111 2", "leads into no premise"),
        ("z x 1111 4", "z x 1211 4", "header's position"),
        ("2f2f", "2f0f", "no set"),
        ("2f2f", "2f8f", "no set"),
        ("2f2f", "2f2", "4 digits"),
        ("z x 1111 4", "p ../.. x: 0", "one kind"),
    ] {
        hex().replacing(old, new).is_refused(cause);
    }
}

#[test]
fn a_premise_may_be_an_image() {
    let draft = hex().with(|header| header.symmetries = vec![vec![3, 2, 1, 0]]);
    draft.replacing("z x 1111 4", "z x 1111 4/1").check().unwrap();
    draft.replacing("z x 2717 0", "z x 2717 0/1").is_refused("no sure move");
    let file = draft.file();
    let ranks = Proof::open(file.path()).unwrap().ranks(&Settings::new(MEMORY)).unwrap();
    let found = ["x./.. o", "../.x o", ".x/.. o"].map(|position| ranks.rank(Side::X, position));
    assert_eq!(found, [Some(4), Some(4), None]);
}

#[test]
fn being_stuck_counts() {
    let draft = |stuck| Draft::new(&format!("board = '1x1'\nmoves = ['. -> x']\n{stuck}"), "");
    draft("").proving("x o", "loss", "claim x wins\nz o 6").check().unwrap();
    draft("stuck = 'win'").proving("x o", "win", "claim o wins\nz o 6").check().unwrap();
    draft("stuck = 'win'").proving("x o", "win", "claim o wins\nz o 7").is_refused("no sure move");
    let body = "claim x wins\nz x 6\nz o 1 0";
    draft("stuck = 'win'").proving(". o", "loss", body).check().unwrap();
    draft("stuck = 'win'")
        .proving(". o", "loss", &body.replace("o 1", "o 3"))
        .is_refused("no move");
    for rest in ["stuck = 'pass'", "stuck = 'score'", "counters.n = 1", "after = ['x -> .']"] {
        draft(rest).proving("x o", "loss", "claim x wins\nz o 6").is_refused("simple rules");
    }
}

#[test]
fn a_sum_is_bounded_cell_by_cell() {
    let draft =
        |end| Draft::new(&format!("board = '3x1'\nmoves = ['? -> x']\nends = ['{end}']"), "");
    let check =
        |end, zone| draft(end).proving("xxx o", "loss", &format!("claim x wins\nz o {zone}"));
    check("x wins if count(x) + count(o) = 3", "666").check().unwrap();
    check("x wins if count(x) > count(o)", "226").check().unwrap();
    check("x wins if count(x) > count(o)", "236").is_refused("no premise");
    check("x wins if not count(o) != 0", "333").check().unwrap();
    check("score if count(o) = 1", "226").is_refused("bad end");
}

/// Lines of three on a strip of four cells, which the middle pair blocks.
fn paired(rules: &str) -> Draft {
    let body = "claim x holds\nz x 7117 pairs 1-2\nclaim o holds\nz x 7517 pairs 1-2";
    Draft::new(rules, "size=4x1").proving(".... x", "draw", body)
}

#[test]
fn pairs_are_checked() {
    let mnk = rules_file("twins/mnk.toml");
    paired(&mnk).check().unwrap();
    for (old, new, cause) in [
        ("7117 pairs 1-2", "7117 pairs 0-1", "opponent's stone"),
        ("7117 pairs 1-2", "1117 pairs 0-1", "has no pair"),
        ("7117 pairs 1-2", "7137 pairs", "has no pair"),
        ("7117 pairs 1-2", "7117 pairs 1-1", "twice"),
        ("7117 pairs 1-2", "1111 pairs 0-1 1-2", "twice"),
        ("7117 pairs 1-2", "7117 pairs 1-2 64-65", "cannot play"),
        ("7117 pairs 1-2", "7117 pairs 1", "3-4"),
    ] {
        paired(&mnk).replacing(old, new).is_refused(cause);
    }
    paired(&mnk).replacing("claim o", "z o 7277 pairs\nclaim o").check().unwrap();
    for (old, new, cause) in [
        ("\". -> x\"", "'. -> x', 'o -> x'", "no pairing"),
        ("\". -> x\"", "'| [xo]* . -> $1 x along e'", "no pairing"),
        ("\". -> x\"", "{ for = 'o', do = '. -> o' }, '.@a1 -> x'", "cannot play"),
        ("\"draw\"", "'lose'", "no pairing"),
        ("has(x{$line})", "has(x x x) or count(x) = 4", "no pairing"),
    ] {
        paired(&mnk.replace(old, new)).is_refused(cause);
    }
}

/// Grows a claim by random nodes that the checker accepts, and solves every position in them.
#[test]
fn accepted_zones_are_true() {
    let copying = "board = '2x2'\nmoves = ['[xo] . -> $1 $1 along e s', '. . -> x o along w']\n\
        ends = ['lose if count(x) > 2', 'win if has(x x along n) and not has(o@a1)']";
    for (rules, given) in [(&*rules_file("games/hex.toml"), "size=2x2"), (copying, "")] {
        let mut draft = Draft::new(rules, given);
        draft.header.symmetries =
            kalmar_check::confirmed_symmetries(rules, &draft.header.options, &grid_maps(2, 2))
                .unwrap();
        let game = draft.game();
        let mut solver = Solver::new(&game);
        let mut random = Random(6);
        let (mut body, mut sides) = ("claim x wins".to_owned(), Vec::new());
        for _ in 0..1000 {
            let side = [Side::X, Side::O][random.below(2)];
            let sets = [(); 4].map(|()| [1, 1, 1, 2, 2, 4, 3, 5, 6, 7][random.below(10)]);
            let positions = positions_of(sets, side);
            let mut node =
                format!("\nz {side} {}", String::from_iter(sets.map(|it| it.to_string())));
            for rank in (0..sides.len()).filter(|&rank| sides[rank] != side) {
                node += &format!(" {rank}/{}", random.below(1 + draft.header.symmetries.len()));
            }
            if draft
                .proving(&positions[0], value_for_x(&positions[0]), &(body.clone() + &node))
                .check()
                .is_ok()
            {
                assert!(positions.iter().all(|it| solver.meets(it, Side::X, true)), "{node}");
                body += &node;
                sides.push(side);
            }
        }
        assert!(sides.len() > 50, "{}", sides.len());
    }
}

fn value_for_x(position: &str) -> &'static str {
    if to_move(position) == Side::X { "win" } else { "loss" }
}

fn positions_of(sets: [usize; 4], side: Side) -> Vec<String> {
    let boards = (0..81).map(|number| [1, 3, 9, 27].map(|digit| number / digit % 3));
    let inside =
        boards.filter(|board| board.iter().zip(sets).all(|(bit, set)| set >> bit & 1 == 1));
    let signs = inside.map(|board| board.map(|bit| ['.', 'x', 'o'][bit]));
    signs.map(|[a, b, c, d]| format!("{a}{b}/{c}{d} {side}")).collect()
}
