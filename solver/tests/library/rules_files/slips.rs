//! Files that are another game than their designer meant.

use std::iter::successors;

use kalmar::{
    EndedBy, Engine, Player, Position, Rules, RulesFile, Searcher, Solver, check, warnings,
};

use super::invention::Game;
use super::member;
use crate::support::positions;

const PLACE: &str = "moves = ['. -> x']";
const ROWS: &str = "ends = ['win if has(x x x)']; stuck = 'draw'";

/// A file from its lines, which are parted by `; ` outside the quotation marks. It is on 3x3
/// unless it has a board.
fn file(lines: &[&str]) -> String {
    let joined = lines.join("\n");
    let pieces = joined.split('\'').enumerate();
    let pieces =
        pieces.map(|(at, it)| if at % 2 == 0 { it.replace("; ", "\n") } else { it.to_owned() });
    let text = Vec::from_iter(pieces).join("'");
    if text.contains("board =") { text } else { format!("{text}\nboard = '3x3'") }
}

fn read(lines: &[&str], options: &[&str]) -> Result<Rules, String> {
    RulesFile::read("my.toml", &file(lines))
        .and_then(|it| it.member(options))
        .map_err(|it| it.to_string())
}

/// Checks that a file has exactly one warning with each of these words, in order.
#[track_caller]
fn warns(lines: &[&str], words: &[&str]) {
    let found =
        Vec::from_iter(warnings(&member(&file(lines), &[])).into_iter().map(|it| it.message));
    let fits =
        found.len() == words.len() && found.iter().zip(words).all(|(it, words)| it.contains(words));
    assert!(fits, "{found:#?} for\n{}", file(lines));
}

#[test]
fn a_counter_that_can_never_change_is_an_error() {
    let counting = |counter: &str, change: &str| {
        let after = format!("after = ['x x x -> x x x; x.rows {change}']");
        read(&["options.n = 0", &format!("counters.rows = {counter}"), PLACE, &after], &[])
    };
    for (counter, change) in
        [("0", "+= 1"), ("3", "+= 1"), ("{ most = 3 }", "-= 1"), ("'$n'", "+= 1")]
    {
        assert!(counting(counter, change).unwrap_err().contains("can never change"), "{counter}");
    }
    for (counter, change) in
        [("{ most = 3 }", "+= 1"), ("3", "-= 1"), ("{ x = 1 }", "+= 1"), ("'$n'", "-= 1")]
    {
        assert!(counting(counter, change).is_ok(), "{counter}");
    }
}

#[test]
fn a_counter_that_runs_into_its_limit_is_told() {
    let unguarded = "moves = ['. -> x; x.hand -= 1']";
    warns(&["counters.hand = 3", unguarded, ROWS], &["has no effect", "'hand' has run out"]);
    // Only the move that fills the board is made from an empty hand.
    warns(&["counters.hand = 4", unguarded, "score = 'x.hand'; stuck = 'score'"], &["has run out"]);
    warns(
        &["counters.hand = 3", "moves = [{ do = '. -> x; x.hand -= 1', if = 'x.hand > 0' }]", ROWS],
        &[],
    );

    let points = ["counters.points.most = 2", PLACE, "after = ['^x o -> x o; x.points += 1']"];
    warns(&[&points.join("; "), "score = 'x.points'; stuck = 'score'"], &["past its most"]);
    warns(&[&points.join("; "), "ends = ['win if x.points = 2']; stuck = 'draw'"], &[]);
    warns(&["counters.n = 3", "moves = [{ do = '. -> x; x.n -= 9', if = 'x.n < 9' }]"], &[]);
}

#[test]
fn a_score_that_decides_nothing_is_told() {
    warns(&[PLACE, "score = 'count(x)'"], &["nothing reads it"]);
    warns(&["moves = ['. -> x', 'pass']; score = 'count(x)'; stuck = 'score'"], &["always pass"]);
    warns(&[PLACE, "score = 'count([xo])'; stuck = 'score'"], &["same for both sides"]);
    warns(&[PLACE, "stuck = 'score'"], &["always a draw"]);
    warns(&[PLACE, "score = 'count(x)'; stuck = 'pass'"], &[]);
    warns(&[PLACE, "score = 'count(x)'; ends = ['score if count(.) = 0']"], &[]);
}

#[test]
fn an_end_that_an_earlier_one_hides_is_told() {
    let hiding = [
        ("has(x x)", "has(x x x)"),
        ("has(x x x)", "has(x x x along orthogonal) and has(o)"),
        ("has([xo] x) or count(.) = 0", "has(o x .)"),
        ("count(x) >= 3", "count(x) = 4"),
        ("count(x) >= 3", "has(x x x)"),
        ("count(x) > 1", "count(x@edge) > 1"),
        ("has(x@rank(3))", "count(x@rank(3)) = 2"),
        ("count(.) = 0", "not has(.)"),
        ("joins(x, rank(1), rank(3))", "joins(x, a1, rank(3) along orthogonal)"),
    ];
    for (wide, narrow) in hiding {
        let ends = |first, second| {
            format!("ends = ['win if {first}', 'draw if {second}']; stuck = 'draw'")
        };
        warns(&[PLACE, &ends(wide, narrow)], &["entry 1 of `ends`, in line 2, holds too"]);
        if narrow != "not has(.)" {
            warns(&[PLACE, &ends(narrow, wide)], &[]);
        }
    }
    warns(&[PLACE, "ends = ['win if count(x) > 9']; stuck = 'draw'"], &["never holds"]);
    warns(&[PLACE, "ends = ['win if through(x x x)']; stuck = 'draw'"], &["no focus"]);
}

#[test]
fn a_game_that_is_over_at_its_start_is_told() {
    warns(&["start.x = 'rank(1)'; moves = ['x . -> . x along s']"], &["over at its start"]);
    warns(&["start.o = 'rank(1)'", PLACE, ROWS], &["over at its start"]);
}

#[test]
fn an_ending_by_the_default_of_stuck_is_told() {
    warns(&[PLACE, "ends = ['win if has(x x x)']"], &["a player has no move"]);
    // Random players hardly ever fill this board.
    let drop = "board = '7x6'; moves = ['| [xo]* . -> $1 x along n']";
    warns(&[drop, "ends = ['win if has(x{4})']"], &["a player has no move"]);
    warns(&[PLACE, "ends = ['win if has(x x x)']; stuck = 'lose'"], &[]);
    warns(&[PLACE, "ends = ['win if has(x x x)', 'draw if count(.) = 0']"], &[]);
    warns(&[PLACE], &[]);
}

#[test]
fn an_edge_that_is_not_the_board_s_is_told() {
    let moves = "moves = ['.@edge -> x', '.@corners -> o']";
    let words = ["10 of the 12", "2 of the 6 such cells"];
    warns(&["board = '5x5'; tiling = 'hex'; holes = 'a4 a5 b5 d1 e1 e2'", moves], &words);
    warns(&["board = '5x5'; tiling = 'hex-nw'; holes = 'a1 a2 b1 d5 e5 e4'", moves], &words);
    warns(&["board = '5x5'; holes = 'a1:b2'", moves], &["13 of the 15", "(c1 e1 a3 a5 e5)"]);
    warns(&["board = '5x5'; holes = 'c3'", moves], &[]);
    warns(&["board = '5x5'; holes = 'light'", moves], &[]);
    warns(&["board = '5x5'; holes = 'corners'; moves = ['.@edge -> x']"], &[]);
}

#[test]
fn matches_of_after_that_disagree_are_told() {
    let after = |rule: &str| format!("after = ['{rule}']");
    for rule in ["[xo] . -> . $1", "x ? -> $2 $1"] {
        warns(&[PLACE, &after(rule)], &["to different things"]);
    }
    for rule in ["[xo] . -> . $1 along s", "x . -> x x", "^x o+ x -> x x+ x", "^[xo] . -> $1 $1"] {
        warns(&[PLACE, &after(rule)], &[]);
    }
}

#[test]
fn a_check_counts_how_games_end() {
    let endings = |lines: &[&str], options: &[&str]| {
        check(Solver::new(&read(lines, options).unwrap()).engine(Engine::General)).unwrap().endings
    };
    let [row, full] = &endings(&[PLACE, ROWS], &[])[..] else { panic!() };
    assert_eq!(
        (row.by, row.line, row.rule.as_deref()),
        (EndedBy::Ends, Some(2), Some("win if has(x x x)"))
    );
    assert_eq!((full.by, full.line, full.draw), (EndedBy::Stuck, Some(3), full.games));
    // The exact odds of random play are 737, 363 and 160 in 1,260.
    assert_eq!(row.x + row.o + full.draw, 1000);
    assert!(row.x.abs_diff(585) < 50 && row.o.abs_diff(288) < 50, "{row:?}");
    assert_eq!(endings(&[PLACE, ROWS], &["misere=yes"])[0].o, row.x);

    let [stuck, endless] = &endings(&["moves = ['pass']"], &[])[..] else { panic!() };
    assert_eq!((stuck.games, stuck.line, endless.by), (0, None, EndedBy::Unfinished));
}

#[test]
fn both_sides_cannot_have_won_unless_one_move_can_do_that() {
    let by_sides = "ends = ['x wins if has(x x x)', 'o wins if has(o o o)']";
    let capturing =
        "moves = ['x [.o] -> . x']; start = 'ooo/.../xxx'; ends = ['win if has(x@row(-1))']";
    let hands = "counters.hand = 3; moves = ['. -> x; x.hand -= 1', 'o -> .']; ends = ['win if count(o) + o.hand < 3']";
    for (lines, position) in [
        (&[PLACE, ROWS][..], "xxx/ooo/... x"),
        (&[PLACE, "ends = ['lose if has(x x x)']"], "xxx/ooo/... o"),
        (&[PLACE, by_sides], "xxx/ooo/... x"),
        (&[capturing], "x../.../o.. o"),
        (&[hands], "x../.../o.. 1-0 x"),
    ] {
        let refusal = read(lines, &[&format!("start={position}")]).unwrap_err();
        assert!(refusal.ends_with("both sides have won"), "{refusal}");
        let rules = read(lines, &[]).unwrap();
        let refusal = Searcher::new(&rules).search(&rules.parse(position).unwrap()).unwrap_err();
        assert!(refusal.to_string().ends_with("both sides have won"), "{refusal}");
    }
    assert!(
        read(&["start = 'xxx/ooo/...'", PLACE, ROWS], &[])
            .unwrap_err()
            .contains("both sides have won")
    );

    let pushing = "board = '3x2'; moves = ['| ?* ? | -> x $1 along orthogonal']";
    for (lines, position) in [
        (&[pushing, "ends = ['lose if has(o o o)', 'win if has(x x x)']"][..], "xxx/ooo x"),
        (&[pushing, ROWS], "xxx/ooo o"),
        (&["board = '3x2'", PLACE, "ends = ['win if count(.) = 0']"], "xox/oxo x"),
        (&["board = '3x2'", PLACE, "ends = ['lose if has([xo]{3})']"], "xox/... o"),
    ] {
        assert!(read(lines, &[&format!("start={position}")]).is_ok(), "{position}");
        let arising = positions(read(lines, &[]).unwrap().start());
        assert!(!arising.iter().any(|it| it.is_contradictory()), "{lines:?}");
    }
}

mod slow {
    use super::*;

    /// `KALMAR_FUZZ=N` tries N times as many.
    #[test]
    #[ignore = "slow"]
    fn what_is_called_impossible_never_happens_in_a_random_file() {
        let (mut finished, mut dead_ends) = (0, 0);
        for seed in 0..200 * std::env::var("KALMAR_FUZZ").map_or(1, |times| times.parse().unwrap())
        {
            let text = Game::invent(seed).to_string();
            let rules = member(&text, &[]);
            for game in 0..8 {
                let next = |(position, ply): &(Position, u64)| {
                    Some((
                        Player::Random.choose(position, None, 100 * game + ply).unwrap()?.to,
                        ply + 1,
                    ))
                };
                let (last, _) = successors(Some((rules.start(), 0)), next).take(30).last().unwrap();
                assert!(!last.is_contradictory(), "{last} of\n{text}");
                finished += usize::from(last.outcome().is_some());
            }
            let dead = warnings(&rules).into_iter().filter(|it| it.message.contains("never apply"));
            let places = dead.map(|it| &text.lines().nth(it.line - 1).unwrap()[it.column..]);
            let places = Vec::from_iter(places);
            if places.is_empty() {
                continue;
            }
            let endings = kalmar_language::internal::endings(&rules);
            for rule in
                endings.iter().filter(|it| it.by == EndedBy::Ends).filter_map(|it| it.rule.as_ref())
            {
                if places.iter().any(|place| place.split(['"', '\'']).next() == Some(rule)) {
                    let last = endings.iter().rfind(|it| it.rule.as_ref() == Some(rule)).unwrap();
                    assert_eq!(last.games, 0, "{rule} of\n{text}");
                    dead_ends += 1;
                }
            }
        }
        assert!(
            finished > 300 && dead_ends > 10,
            "{finished} finished games, {dead_ends} dead ends"
        );
    }
}
