//! `grade`.

use crate::support::Sandbox;

const GRADES: &str = "game,ply,side,move,value,best,lost
1,1,x,b2,draw,draw,no
1,2,o,a2,loss,draw,yes
1,3,x,c2,draw,win,yes
2,1,x,a1,draw,draw,no
";

#[test]
fn games_are_graded_however_their_file_was_saved() {
    let sandbox = Sandbox::new();
    for file in [
        "b2 a2 c2\na1\n",
        "\u{feff}1. B2 A2 2. C2\r\n\r\n\"a1\"",
        "b2,a2,c2\na1,,\n",
        "Club night\nRound;Moves\n7;b2 a2 c2\n8;a1\n",
        "{\"moves\": \"b2 a2 c2\"}\n{\"moves\": [\"a1\"]}\n",
    ] {
        let ran = sandbox.feed("grade mnk size=3x3 -", file);
        assert_eq!((ran.status, &ran.out[..]), (0, GRADES), "{file}: {ran:?}");
    }
    let ran = sandbox.feed("grade mnk --json -", "b2 b2\na1\n");
    let row =
        r#"{"game":2,"ply":1,"side":"x","move":"a1","value":"draw","best":"draw","lost":"no"}"#;
    assert_eq!((ran.status, ran.out.trim()), (2, row));
    assert!(ran.err.contains("line 1: illegal move"));
    sandbox.fails("grade mnk", 2, "a file of games");
}

#[test]
fn a_game_too_large_to_solve_is_graded_from_its_end() {
    let ran = Sandbox::new().feed("grade pente --time 0.3 -", "j10 a1 k10 a3 l10 a5 m10 a7 n10\n");
    let rows: Vec<&str> = ran.out.lines().collect();
    assert_eq!(rows[1], "1,1,x,j10,unknown,unknown,unknown");
    assert_eq!(rows[9], "1,9,x,n10,win,win,no");
}
