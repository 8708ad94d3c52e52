//! The general engine on the shapes of game that solvers get wrong.

use kalmar::{Longest, Position, Value, Verdict, Verifier, game};

use crate::support::{Solved, general, graph, positions, solve};

const SMALL_SHOVE_OFF: &str = "shove-off size=3x3 line=3 pieces=4";

#[test]
fn great_depths_are_exact() {
    for plies in [300, 1034, 70_000] {
        let side = |node: u32| ["x", "o"][node as usize % 2];
        let takes: String =
            (0..plies).map(|node| format!("{}>{};", side(node), node + 1)).collect();
        let table = solve(&graph(&(takes + "x>")));
        assert_eq!(table.summary().verdict, Verdict::loss(plies));
        assert_eq!(table.at("0 x"), Verdict::loss(plies));
        assert_eq!(table.at("1 o"), Verdict::win(plies - 1));
        assert_eq!(table.summary().longest.win, Some(plies - 1));
    }
}

#[test]
fn games_that_never_end_are_all_draws() {
    for (nodes, count) in [("x>1; o>0", 2), ("x>0", 1), ("x>1 2; o>0 3; o>3; x>1 2", 4)] {
        let table = solve(&graph(nodes));
        let counts = table.summary().positions.unwrap();
        assert_eq!((counts.total, counts.draw), (count, count), "{nodes}");
        assert_eq!(table.summary().longest, Longest::default(), "{nodes}");
    }
}

#[test]
fn small_graphs_have_their_verdicts() {
    for (why, nodes, verdict) in [
        ("blocked at the start", "x>", Verdict::loss(0)),
        ("blocked and drawn at the start", "x=draw", Verdict::DRAW),
        ("won at the start", "x=x", Verdict::win(0)),
        ("a pass at the start", "x>1; o>", Verdict::win(1)),
        ("blocked later", "x>1; o>2; x>", Verdict::loss(2)),
        ("a drawn ending saves the loser", "x>1 2; o=o; o=draw", Verdict::DRAW),
        ("a cycle saves the loser", "x>1 2; o=o; o>0", Verdict::DRAW),
        ("an extra turn wins", "x>1; x>2; o>", Verdict::win(2)),
        ("an extra turn loses", "x>1; x>", Verdict::loss(1)),
        ("the side to move has won", "x>1; o=o", Verdict::loss(1)),
        ("two moves to one child", "x>1 1; o>2; x>", Verdict::loss(2)),
        ("the winner hurries", "x>1 3; o>2; x>3; o>", Verdict::win(1)),
        ("the loser resists", "x>1 2; o=o; o>3; x>4; o>5; x>", Verdict::loss(4)),
        ("an ending and a blocked side", "x>1 2; o=o; x>", Verdict::loss(1)),
        ("a won cycle is left", "x>1; o>2; x>3; o>4; x>1 5; o=x", Verdict::win(5)),
    ] {
        assert_eq!(solve(&graph(nodes)).at("0 x"), verdict, "{why}");
    }
}

#[test]
fn a_node_may_have_thousands_of_moves() {
    let children: String = (1..=70_000).map(|child| format!(" {child}")).collect();
    let nodes = format!("x>{children}{}; x>", "; o>70001".repeat(70_000));
    assert_eq!(solve(&graph(&nodes)).summary().verdict, Verdict::loss(2));
}

#[test]
fn the_side_to_move_is_part_of_the_position() {
    let table = solve(&game(SMALL_SHOVE_OFF).unwrap());
    let differs = |position: &Position| {
        let other = position.to_string().replace(" x", " o");
        let other = table.probe(&table.rules().parse(&other).unwrap()).unwrap();
        other.is_some() && other != table.probe(position).unwrap()
    };
    assert!(positions(table.rules().start()).iter().any(differs));
    let table = solve(&game("mnk").unwrap());
    assert_eq!(table.probe(&table.rules().parse(".../.../... o").unwrap()).unwrap(), None);
}

#[test]
fn best_moves_end_a_game_with_cycles_in_exactly_its_depth() {
    let table = solve(&game(SMALL_SHOVE_OFF).unwrap());
    for position in positions(table.rules().start()) {
        let Some(depth) = table.probe(&position).unwrap().unwrap().depth else { continue };
        let line = table.line(&position).unwrap();
        assert_eq!(line.len(), depth as usize, "{position}");
        assert!(line.last().map_or(&position, |last| &last.to).outcome().is_some(), "{position}");
        let moves = table.moves(&position).unwrap();
        if moves.first().is_some_and(|best| best.verdict.value == Value::Loss) {
            assert_eq!(moves.iter().filter_map(|it| it.verdict.depth).max(), Some(depth));
        }
    }
}

#[test]
fn weighted_classes_add_up_to_the_positions() {
    for member in [SMALL_SHOVE_OFF, "mnk", "mnk start=x../.../... o", "mnk start=.../.x./... o"] {
        let table = solve(&game(member).unwrap());
        let total = table.summary().positions.unwrap().total;
        assert_eq!(total, positions(table.rules().start()).len() as u64, "{member}");
    }
}

#[test]
fn a_table_does_not_depend_on_the_threads() {
    let rules = game("shove-off size=4x3 line=3 pieces=6").unwrap();
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        std::fs::read(pool.install(|| solve(&rules)).path()).unwrap()
    });
    assert!(one == five);
}

#[test]
fn values_alone_are_the_same_values() {
    let rules = game(SMALL_SHOVE_OFF).unwrap();
    let (full, bare) = (solve(&rules), Solved::by(general(&rules).depths(false).census(false)));
    assert!(bare.size() < full.size());
    for position in positions(rules.start()) {
        let value = full.probe(&position).unwrap().unwrap().value;
        assert_eq!(bare.probe(&position).unwrap(), Some(Verdict { value, depth: None }));
    }
}

#[test]
fn an_endgame_of_a_built_in_game_agrees_with_the_whole_game() {
    for (member, endgame) in [
        ("panic-button size=4x4 men=2", "endgame=..3"),
        ("awithlaknakwe size=3x3 home=3 wings=no", "endgame=2..3"),
    ] {
        let rules = game(member).unwrap();
        let table = solve(&rules.with([endgame]).unwrap());
        assert!(Verifier::new(&table).verify().unwrap().complete, "{member}");
    }
    let whole = solve(&game("panic-button size=4x4 men=2").unwrap());
    let endgame = solve(&whole.rules().with(["endgame=..3"]).unwrap());
    let mut found = 0;
    for position in positions(whole.rules().start()) {
        let Some(verdict) = endgame.probe(&position).unwrap() else { continue };
        assert_eq!(Some(verdict), whole.probe(&position).unwrap(), "{position}");
        found += 1;
    }
    assert!(found > 100);
}

#[test]
fn verifying_tries_the_symmetries_on_the_plain_rules() {
    let verify = |nodes| kalmar::Verifier::new(&solve(&graph(nodes))).verify();
    assert!(verify("x>1 2; o>3~2; o>3~1; x=o").unwrap().complete);
    for false_symmetry in ["x>1 2; o=draw~2; o=x~1", "x>1 2; o>3~2; o>4~1; x=o; x=x"] {
        let error = verify(false_symmetry).unwrap_err().to_string();
        assert!(error.contains("takes 1 o and 2 o to be alike"), "{error}");
    }
}
