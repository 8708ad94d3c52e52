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

#[test]
fn a_record_is_one_game_however_it_is_wrapped_and_annotated() {
    let sandbox = Sandbox::new();
    let expected = sandbox.feed("grade mnk -", "b2 a2 a1 c3 b1 b3 c1\na1 b2\n").out;
    assert_eq!(expected.lines().count(), 10);
    for file in [
        "1. b2 a2 2. a1 c3\n3. b1 b3 4. c1 1-0\n1. a1 b2\n",
        "1. b2 a2 2. a1\nc3 3. b1 b3 4.\nc1\n1-0\n\na1 b2",
        "1.b2 a2\r\n\r\n2.a1 c3\r\n\r\n3.b1 b3\r\n\r\n4.c1\r\n\r\n1.a1\r\nb2",
        "1. b2 a2 2. a1 c3\nb1 b3 c1 1-0\n1. a1\nb2 0.5-0.5\n",
        ";Club games\n1. b2 a2; a slip; really\n;2 more\n2. a1 c3 3. b1 b3 4. c1 ; c2 was slower\n;a1;b2\n",
        "1) b2 a2\n2) a1 c3\n3) b1 b3\n4) c1\na1 b2\n",
        "1. b2\n1... a2\n2. a1\n2. ... c3\n3. b1 b3 4. c1 1-0 1. a1 b2 *\n",
        "[Event \"a, moves, \\\"b\\\" (c\"]\n[Result \"1-0\"]\n\n1. b2 a2 2. a1 c3\n3. b1 b3 4. c1 1-0\n\n\
         [Event \"t\"] [Round \"2\"]\n\n1. a1 b2 1/2-1/2\n",
        "[Event \"t\"]\nb2 a2 a1\nc3 b1 b3\nc1 2-0\n[Event \"t\"]\na1\nb2\n",
        "{Before\n1. the game} 1. b2! a2?? $4 (1... a1 {holds :)\n\nfor now} 2. c3 (2. c1\nb1) c1)\n\
         2. a1$1 !? c3 +- ; forced (really\n% skipped\n3. b1 b3 4. c1# 1–0 {over}\n{Next}\na1 (b2) b2\n",
        "Club night (2024)\nmoves\n1. b2 a2 2. a1 c3\n3. b1 b3 4. c1 1-0\na1 b2\n",
        "id,moves\n1,\"1. b2 a2 (1... a1) $1\n2. a1 c3 3. b1 b3 4. c1 1-0\"\n2,a1 b2\n",
        "{\"moves\": \"[Event \\\"t\\\"]\\n1. b2 a2 $2 2. a1 c3 3. b1 b3 4. c1\"}\n{\"moves\": \"a1 b2\"}",
        "1. b2 a2; 2. a1 c3 ; 3. b1 ; b3 ; 4. c1\n['a1', 'b2']\n",
    ] {
        let ran = sandbox.feed("grade mnk -", file);
        assert_eq!((ran.status, &ran.out), (0, &expected), "{file}: {ran:?}");
    }
}

#[test]
fn a_tag_says_where_a_game_begins() {
    let file = "[FEN \"xx./oo./x.. o\"]\n\n3... c2 0-1\n\n[Event \"t\"]\n\n1. b2 *\n";
    let ran = Sandbox::new().feed("grade mnk -", file);
    let rows = Vec::from_iter(ran.out.lines().skip(1));
    assert_eq!(rows, ["1,1,o,c2,win,win,no", "2,1,x,b2,draw,draw,no"], "{ran:?}");
}

#[test]
fn no_part_of_a_bad_record_is_graded_and_the_next_game_is() {
    let sandbox = Sandbox::new();
    for (record, line, cause) in [
        ("1. b2 a2\n2. b2 c3\n3. b1 b3\n", 2, "illegal move"),
        ("1. b2 a2 2. a1\nb2 1-0\n", 2, "illegal move"),
        ("1. b2 a2 oh dear\n2. a1\n", 1, "illegal move"),
        ("1. b2 a2\n3. b1 b3\n", 2, "move 3 follows move 1"),
        ("3. b1 b3\n4. c1 1-0\n", 1, "begin at number 3"),
        ("1. b2 a2\n2. a1 c3 b1\n", 2, "more than a turn"),
        ("1. b2 a2 a1 c3 b1 b3 c1\n2. a1 b2\n", 1, "begin each game at 1"),
        ("1. b2 {oops a2\n", 1, "not closed"),
        ("1. b2 (1. a1 a2\n2. a1 c3\n", 1, "not closed"),
        ("1. b2 1-0 a2\n", 1, "follows the result"),
        ("('b2', 'a2')\n", 1, "variation"),
        ("[FEN \"xx\"]\n1. b2\na2 *\n", 1, "malformed"),
    ] {
        let ran = sandbox.feed("grade mnk -", format!("{record}1. a1 {{fine}}\n"));
        let rows = Vec::from_iter(ran.out.lines().skip(1));
        assert_eq!((ran.status, rows), (2, vec!["2,1,x,a1,draw,draw,no"]), "{record}: {ran:?}");
        assert!(ran.err.contains(&format!("line {line}: ")) && ran.err.contains(cause), "{ran:?}");
    }
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn the_moves_of_every_game_survive_as_a_wrapped_record() {
        let sandbox = Sandbox::new();
        for game in kalmar::Catalogue::default().games() {
            let mut position = kalmar::game(game.id()).unwrap().start();
            let (mut names, mut record, mut turns) = (Vec::new(), String::new(), 0);
            let mut mover = None;
            while let Some(played) =
                position.moves().into_iter().nth_back(0).filter(|_| names.len() < 9)
            {
                if mover.replace(position.side()) != Some(position.side()) {
                    record.extend((turns % 2 == 0).then(|| format!("{}. ", turns / 2 + 1)));
                    turns += 1;
                }
                record += &format!("{} $1\n", played.name);
                names.push(played.name);
                position = played.to;
            }
            let line = format!("grade {} --memory 1M --time 0 --json -", game.id());
            let ran = sandbox.feed(&line, &record);
            let rows = ran.out.lines().map(|row| row.parse::<serde_json::Value>().unwrap());
            let graded =
                Vec::from_iter(rows.filter(|row| row["game"] == 1).map(|row| row["move"].clone()));
            assert_eq!(graded, names, "{}: {ran:?}", game.id());
        }
    }
}
