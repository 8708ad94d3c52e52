//! The checker's reading of rules files.

use std::collections::HashMap;

use kalmar_check::{Expansion, Game, PlainRules, Side};

use crate::solver::to_move;
use crate::support::{Random, assert_fault, children, data, options, rules_file};

fn rows(name: &str) -> Vec<Vec<String>> {
    let text = data(&format!("solver/tests/data/rules/{name}"));
    text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn game(rules: &str, given: &str) -> Game {
    Game::read(rules, &options(given)).unwrap()
}

fn first_moves(rules: &str) -> Vec<String> {
    let game = game(rules, "");
    children(&game, &game.start())
}

#[test]
fn perft_gives_the_known_answers() {
    for row in rows("answers.csv") {
        let game = game(&rules_file(&row[0]), &row[1]);
        let mut level = vec![game.start()];
        let counts = row[2].split_whitespace().map(|count| count.parse::<usize>().unwrap());
        for count in counts.take_while(|&count| count < 20_000) {
            level = level.iter().flat_map(|position| children(&game, position)).collect();
            assert_eq!(level.len(), count, "{row:?}");
        }
    }
}

/// How many reachable positions are won, lost and drawn for the side to move.
fn census(game: &Game) -> [usize; 3] {
    let mut positions = vec![game.start()];
    let mut numbers = HashMap::from([(game.start(), 0)]);
    // For each position, its children, and 1 for a win, -1 for a loss or else 0.
    let (mut graph, mut values) = (Vec::new(), Vec::new());
    while let Some(position) = positions.get(graph.len()) {
        let (children, value) = match game.expand(position).unwrap() {
            Expansion::Children(children) => (children, 0),
            Expansion::Over(None) => (vec![], 0),
            Expansion::Over(Some(side)) => (vec![], if side == to_move(position) { 1 } else { -1 }),
        };
        let number = |child| {
            *numbers.entry(child).or_insert_with_key(|child| {
                positions.push(child.clone());
                positions.len() - 1
            })
        };
        graph.push(Vec::from_iter(children.into_iter().map(number)));
        values.push(value);
    }
    let mut previous = Vec::new();
    while values != previous {
        previous = values.clone();
        for (number, children) in graph.iter().enumerate().rev() {
            let best = children.iter().map(|&child| -values[child]).max();
            values[number] = best.unwrap_or(values[number]);
        }
    }
    [1, -1, 0].map(|value: i8| values.iter().filter(|&&it| it == value).count())
}

#[test]
fn value_iteration_gives_the_known_counts() {
    let is_small = |row: &Vec<String>| row[5].parse().is_ok_and(|total: u64| total < 70_000);
    for row in rows("answers.csv").into_iter().filter(is_small) {
        // The known answer for Othello with a komi counts only discs.
        let rules = rules_file(&row[0]).replace("bonus = \"count(.)\"", "");
        assert_eq!(census(&game(&rules, &row[1])).map(|it| it.to_string()), row[6..9], "{row:?}");
    }
}

#[test]
fn awkward_files_are_read() {
    for name in ["amazons", "chomp", "flood", "looping-parts", "many-letters", "three-parts"] {
        let game = game(&rules_file(&format!("awkward/{name}.toml")), "");
        assert!(Random(1).playout(&game, 4).len() > 1, "{name}");
    }
}

#[test]
fn children_are_sorted_as_text() {
    let rules = "board = '1x1'\ncounters.n = { x = 9, most = 10 }\n\
        moves = ['. -> x', '. -> x; x.n += 5', '. -> x; x.n -= 7', '. -> o']";
    assert_eq!(first_moves(rules), ["o 9-0 o", "x 10-0 o", "x 2-0 o", "x 9-0 o"]);
}

#[test]
fn matches_of_after_are_written_together() {
    let rules = |after| {
        format!(
            "board = '3x1'\nstart = 'x.o'\ncounters.n.most = 9\nmoves = ['pass']\nafter = [{after}]"
        )
    };
    assert_eq!(first_moves(&rules("'[xo] . -> $1 $1; x.n += 1'")), ["x.o 2-0 o"]);
    assert_eq!(first_moves(&rules("'[xo] . -> $1 x'")), ["xxo 0-0 o"]);
    assert_eq!(first_moves(&rules("'? ? -> $1 $2; o.n += 1'")), ["x.o 0-2 o"]);
}

#[test]
fn a_turn_that_brings_back_the_board_is_no_move() {
    let rules =
        "board = '1x1'\nmoves = [{ do = '. -> x', then = 'undo' }]\nparts.undo = ['x -> .']";
    assert_eq!(game(rules, "").expand(". x"), Ok(Expansion::Over(Some(Side::O))));
    assert_eq!(first_moves("\u{feff}board = '1x1'\r\nmoves = ['. -> .']"), [". o"]);
}

#[test]
fn the_bonus_is_decided_before_komi() {
    let rules = "board = '4x1'\nmoves = []\nstuck = 'pass'\nscore = 'count(x)'\nbonus = 'count(.)'";
    let winner = |given, position| game(rules, given).expand(position).unwrap();
    assert_eq!(winner("komi=-3", "x... o"), Expansion::Over(Some(Side::X)));
    assert_eq!(winner("komi=-4", "x... o"), Expansion::Over(None));
    assert_eq!(winner("komi=3", "o... o"), Expansion::Over(Some(Side::O)));
    assert_eq!(winner("komi=1 misere=yes", "xo.. o"), Expansion::Over(Some(Side::O)));
}

#[test]
fn options_must_be_of_their_kind() {
    let read = |given| Game::read(&rules_file("twins/mnk.toml"), &options(given));
    assert_fault(read("line=3})_or_has(x{1"), "cannot be");
    assert_fault(read("misere=true"), "cannot be");
    assert_fault(read("komi=1"), "no option");
    assert_eq!(read("size=2x1 first=o").unwrap().start(), ".. o");
}

#[test]
fn files_over_the_limits_are_refused() {
    let read = |rest: String| Game::read(&format!("board = '26x27'\n{rest}"), &options(""));
    let end = |condition: String| read(format!("moves = []\nends = ['win if {condition}']"));
    assert_fault(end("(".repeat(100_000)), "nesting");
    assert_fault(end("not ".repeat(50_000)), "nesting");
    assert_fault(end(format!("has(x@{})", "!".repeat(100_000))), "nesting");
    assert_fault(end(format!("has({})", "?* ".repeat(30))), "too many steps");
    assert_fault(end(format!("has({})", "x{0} ".repeat(50_000))), "too many steps");
    assert_fault(end("has(x x along anywhere)".to_owned()), "instances");
    assert_fault(read("moves = ['x -> x{1000000000}']".to_owned()), "longer");
    assert_fault(read(format!("moves = {}", "[".repeat(100_000))), "the rules");
    assert_fault(read(format!("{} = 1", "a.".repeat(100_000) + "a")), "the rules");
    assert_fault(read(format!("# {}", "x".repeat(300_000))), "256 KiB");

    let flood = "board = '6x6'\nmoves = [{ do = '. -> x', then = 'on' }]\n\
        parts.on = [{ do = '. -> x', then = 'on' }]";
    let flood = game(flood, "");
    assert!(flood.expand(&flood.start()).unwrap_err().contains("partial turns"));
}

#[test]
fn no_mistake_panics() {
    let mut random = Random(2);
    let signs = Vec::from_iter("xo.?^$@|*+-{}[]()01 9,;:&!é\"".chars());
    for number in 1..=20 {
        let original = Vec::from_iter(rules_file(&format!("random/{number:02}.toml")).chars());
        for _ in 0..150 {
            let mut text = original.clone();
            text[random.below(original.len())] = signs[random.below(signs.len())];
            if let Ok(game) = Game::read(&String::from_iter(text), &options("")) {
                let _ = game.expand(&game.start());
            }
        }
    }
}
