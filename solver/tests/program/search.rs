//! `search` and `perft`.

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn search_gives_what_probe_gives() {
    let sandbox = Sandbox::new();
    for at in ["", "--moves 'a1 a2'", "--position 'oo./.../xxx o'"] {
        let [searched, probed] =
            ["search --no-tables", "probe"].map(|it| sandbox.json(&format!("{it} mnk {at}")));
        for key in ["position", "value", "depth", "line"] {
            assert_eq!(searched[key], probed[key], "{at}");
        }
    }
    assert!(sandbox.ok("search connect-four --moves 4455").contains("x to move: win in 3 plies"));
}

#[test]
fn a_search_out_of_time_succeeds_with_no_value() {
    let (sandbox, line) = (Sandbox::new(), "search connect-four size=9x7 --time 0.05");
    let answer = sandbox.json(line);
    assert_eq!((&answer["value"], &answer["depth"]), (&json!("unknown"), &json!(null)));
    assert!(answer["no_win_within"].is_u64() && answer["best"].is_string());
    assert!(sandbox.ok(line).contains("no side can force a win within"));
}

#[test]
fn a_batch_goes_on_after_a_bad_row() {
    let rows = "moves\n112\n9\n1122\n";
    let ran = Sandbox::new().feed("search connect-four size=3x2 line=3 --batch -", rows);
    let expected = "position,value,depth\no../xx. o,draw,\n9,error,\noo./xx. x,win,1\n";
    assert_eq!((ran.status, &ran.out[..]), (2, expected));
}

#[test]
fn perft_counts_from_a_position() {
    let answer = Sandbox::new().json("perft tic-tac-toe --moves b2 --plies 2");
    assert_eq!(answer, json!({"counts": [1, 8, 56]}));
}

#[test]
fn absurd_numbers_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.fails("search mnk --time -1", 2, "number of seconds");
    sandbox.fails("search mnk --time nan", 2, "number of seconds");
    sandbox.fails("perft mnk --plies 4000000000", 2, "at most");
    sandbox.fails("perft mnk --plies -1", 2, "--plies");
}

#[test]
fn search_uses_a_stored_table_unless_told_not_to() {
    let sandbox = Sandbox::new();
    sandbox.ok("solve mnk");
    assert_eq!(sandbox.json("search mnk")["visited"], 0);
    assert_ne!(sandbox.json("search mnk --no-tables")["visited"], 0);
    let rows = "moves\nb2\nb2 a2\n";
    let [searched, probed] = ["search --no-tables", "probe"]
        .map(|it| sandbox.feed(&format!("{it} mnk --batch - --with best"), rows).out);
    assert_eq!(searched, probed);
}

#[test]
fn a_position_that_both_sides_have_won_has_no_value() {
    let sandbox = Sandbox::new();
    for at in ["mnk --position 'xxx/ooo/... x'", "connect-four size=4x2 --position 'oooo/xxxx o'"] {
        sandbox.fails(&format!("search {at}"), 2, "both sides have won");
        sandbox.fails(&format!("odds {at} --x random --o random"), 2, "both sides have won");
    }
    assert!(sandbox.feed("search mnk --batch -", "xxx/ooo/... x").out.contains("unreachable"));
    // Here the rules say who has won.
    assert_eq!(sandbox.json("search quixo size=2x2 --position 'xx/oo x'")["depth"], 0);
}

#[test]
fn search_ends_in_a_stored_endgame_table() {
    let sandbox = Sandbox::new();
    let game = "patineurs size=4x4 centres=no";
    sandbox.ok(&format!("solve {game} endgame=..3"));
    let few = format!("search {game} --position '.o../..../..../.xx. x' --no-line");
    assert_eq!(sandbox.json(&few)["visited"], 0);
    for line in [few, format!("search {game} --no-line")] {
        let [with, without] = ["", "--no-tables"].map(|it| sandbox.json(&format!("{line} {it}")));
        assert_eq!([&with["value"], &with["depth"]], [&without["value"], &without["depth"]]);
    }
}

#[test]
fn a_value_that_is_proved_is_given_without_its_depth() {
    let rules = kalmar::game("mnk").unwrap();
    let position = rules.start().play("b2 a2").unwrap();
    let mut finding = kalmar::Searcher::new(&rules).search(&position).unwrap();
    // This is what a search leaves if its time runs out while it bisects to the depth.
    finding.verdict = None;
    let answer = kalmar::documents::search(&position, &finding);
    assert_eq!((&answer["value"], &answer["depth"]), (&json!("win"), &json!(null)));
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn a_search_that_could_never_prove_its_draw_ends_and_says_why() {
        let ran = Sandbox::new().run("search dodgem size=5x5 --memory 16M");
        assert_eq!(ran.status, 1, "{ran:?}");
        assert!(
            ran.err.contains("have outgrown") && ran.err.contains("to prove a draw"),
            "{ran:?}"
        );
    }
}
