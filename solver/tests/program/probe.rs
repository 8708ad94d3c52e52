//! `probe` of one position.

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn moves_are_ranked_for_the_player_who_makes_them() {
    let answer = Sandbox::new().json("probe mnk --position 'XX./oo./... X' --moves 'C2 a1'");
    let expected = json!({
        "position": "xx./oox/o.. x", "value": "win", "depth": 1, "line": ["c3"],
        "moves": [
            {"move": "c3", "value": "win", "depth": 1},
            {"move": "b1", "value": "loss", "depth": 2},
            {"move": "c1", "value": "loss", "depth": 2},
        ],
    });
    assert_eq!(answer, expected);
}

#[test]
fn finished_and_unreachable_positions_have_no_moves() {
    let sandbox = Sandbox::new();
    for (position, value, depth) in [
        ("xxx/oo./... o", "loss", Some(0)),
        ("xox/xoo/oxx o", "draw", None),
        ("xx./.../... x", "unreachable", None),
    ] {
        let expected =
            json!({"position": position, "value": value, "depth": depth, "moves": [], "line": []});
        assert_eq!(
            sandbox.json(&format!("probe mnk --position '{position}' --moves ''")),
            expected
        );
    }
}

#[test]
fn without_depths_there_are_values_and_no_line() {
    let sandbox = Sandbox::new();
    sandbox.ok("solve mnk --values-only");
    let answer = sandbox.json("probe mnk --moves 'b2 a2'");
    assert_eq!(
        [&answer["value"], &answer["depth"], &answer["line"]],
        [&json!("win"), &json!(null), &json!([])]
    );
    assert_eq!(answer["moves"][0], json!({"move": "a1", "value": "win", "depth": null}));
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("notes.txt"), "not a table").unwrap();
    sandbox.fails("probe mnk --position '..../.../... x'", 2, "malformed position");
    sandbox.fails("probe mnk --moves 'a1 a1'", 2, "illegal move");
    sandbox.fails("probe mnk --with best", 2, "--batch");
    sandbox.fails("probe mnk --batch - --moves a1", 2, "--moves");
    sandbox.fails("probe mnk --batch absent.csv", 1, "absent.csv");
    sandbox.fails("probe notes.txt", 1, "not a Kalmar table");
    sandbox.fails("probe absent.kalmar", 1, "absent.kalmar");
}

#[test]
fn a_picture_needs_no_table_and_replaces_none() {
    let sandbox = Sandbox::new();
    sandbox.ok("probe connect-four --moves 4453 --svg four.svg");
    let picture = std::fs::read_to_string(sandbox.path("four.svg")).unwrap();
    assert_eq!(picture.matches(r#"<circle r="1""#).count(), 4);
    assert_eq!(sandbox.ok("probe connect-four --moves 4453 --svg -"), picture);
    assert!(!sandbox.path("tables").exists());
    sandbox.ok("solve mnk --out mnk.kalmar");
    sandbox.fails("probe mnk.kalmar --svg mnk.kalmar", 1, "is a Kalmar table");
    sandbox.fails("probe mnk --svg nowhere/mnk.svg", 1, "folder does not exist");
}
