//! `--batch`, on files as people save them.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

const ANSWERS: &str = "position,value,depth\nxx./oo./... x,win,1\n.../.../... x,draw,\n";

fn solved() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("solve mnk");
    sandbox
}

/// The same bytes as a file and on a pipe, which must come to the same.
fn probe(sandbox: &Sandbox, bytes: &[u8]) -> Ran {
    fs::write(sandbox.path("in.csv"), bytes).unwrap();
    let (file, pipe) =
        (sandbox.run("probe mnk --batch in.csv"), sandbox.feed("probe mnk --batch -", bytes));
    assert_eq!((file.status, &file.out), (pipe.status, &pipe.out));
    file
}

fn values(ran: &Ran) -> Vec<&str> {
    ran.out.lines().skip(1).map(|row| row.rsplit(',').nth(1).unwrap()).collect()
}

#[test]
fn untidy_files_give_the_answers_of_a_clean_one() {
    let sandbox = solved();
    let tabbed = "\u{feff}id\tposition\r\né\txx./oo./... x\r\n2\t.../.../... x\r\n";
    let wide =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let mut files: Vec<Vec<u8>> = vec![
        wide(tabbed, u16::to_le_bytes),
        wide(tabbed, u16::to_be_bytes),
        b"note;position\ncaf\xe9, \x93ok\x94;xx./oo./... x\n;.../.../... x".to_vec(),
        zstd::encode_all(tabbed.as_bytes(), 1).unwrap(),
    ];
    files.extend(
        [
            ANSWERS,
            tabbed,
            "xx./oo./... x\n\n.../.../... x",
            "note;position\n;\u{a0}xx./oo./... x\n;…/…/… x",
            "moves, note\n \"a3, a2, b3, b2\"\n\"\", \"a, b\"\n",
            "\u{feff}\"xx./oo./... x\";;\r.../.../... x\r",
            "sep=;\nMy \"positions, 2\n;;\n POSITION ;Note\n XX./OO./...  X ;a,b\n;\n\".../.../... x\";\n",
            "note, \"Position\"\n\"two\nlines, \"\"quoted\"\"\", \"xx./oo./... x\"\n5\" nail,.../.../... x\n",
            "Moves\nA3 a2 b3 b2\n\n\"\"\n",
            "moves,position\nb3 b2,x../o../... x\n,.../.../... x\n",
            "id,position,moves\n1,,a3 a2 b3 b2\n2,.../.../... x,\n",
            "id,moves\n1,a3 a2 b3 b2\n2,\n",
            "Wins/losses for x\n01/02/2024\nx/o games\n...\na1 openings, 2024\nSheet1\nposition\nxx./oo./... x\n.../.../... x\n",
            "position\nxx./oo./... x\nposition\n.../.../... x\n",
        ]
        .map(Vec::from),
    );
    for file in files {
        let ran = probe(&sandbox, &file);
        assert_eq!((ran.status, &ran.out[..]), (0, ANSWERS), "{}: {ran:?}", file.escape_ascii());
    }
}

#[test]
fn a_bad_row_gets_an_error_with_its_line_and_the_rest_are_answered() {
    let sandbox = solved();
    let long = format!("position\r\n{}\r\n.../.../... x", "x".repeat(3 << 20));
    for (file, line, cause) in [
        ("nonsense\n.../.../... x\n", 1, "malformed"),
        ("a1 b2\n.../.../... x\n", 1, "header `moves`"),
        (".../.../... x,a1\n.../.../... x\n", 1, "no header"),
        ("Title\r\n\r\nmoves\r\na1 a1\r\nb2\r\n", 4, "illegal move"),
        ("moves\na1,b2\nb2\n", 2, "more cells"),
        ("id,moves\ntotal\n2,b2\n", 2, "ends before"),
        ("position,note\n,lost\n.../.../... x\n", 2, "empty"),
        ("id,position,moves\n1,,\n2,,b2\n", 2, "empty"),
        ("position,moves\nNA,NA\nNA,b2\n", 2, "empty"),
        ("position\n\"\"\n.../.../... x\n", 2, "empty"),
        ("\"\"\n.../.../... x\n", 1, "empty"),
        (
            "{\"position\": null, \"moves\": []}\n{\"position\": null, \"moves\": \"b2\"}",
            1,
            "empty",
        ),
        ("id,a3,b3,c3,a2,b2,c2,a1,b1,c1\n1,NA,,,,,,,,\n2,b,,,,,,,,\n", 2, "empty"),
        ("Title\nxx./oo./.. x\nposition\n.../.../... x\n", 2, "above the header"),
        ("xx./oo./...\nposition\n.../.../... x\n", 1, "above the header"),
        ("7,xx./oo./... x\nid,position\n8,.../.../... x\n", 1, "above the header"),
        ("a1 b2\nmoves\nb2\n", 1, "above the header"),
        ("7,a1 a1\nid,moves\n8,b2\n", 1, "above the header"),
        ("position\n\"xx./oo./... x\n\".../.../... x\"\n", 2, "quote"),
        ("position,note\nxx./oo./... x,\"oops\n.../.../... x,fine\n", 2, "quote"),
        ("position,note\nxx./oo./... x,\"oops\n.../.../... x,\"fine\"\n", 2, "quote"),
        (&long, 2, "longer than"),
    ] {
        let ran = probe(&sandbox, file.as_bytes());
        assert_eq!((ran.status, values(&ran)), (2, vec!["error", "draw"]), "{ran:?}");
        assert!(
            ran.err.contains(&format!("in.csv, line {line}: ")) && ran.err.contains(cause),
            "{ran:?}"
        );
    }
}

#[test]
fn a_json_list_that_is_cut_off_anywhere_is_an_error() {
    let sandbox = solved();
    let whole = "[\n{\"moves\": [\"b2\"]},\n \"xx./oo./... x\"\n]";
    assert_eq!(probe(&sandbox, whole.as_bytes()).status, 0);
    for len in 1..whole.len() {
        let ran = probe(&sandbox, &whole.as_bytes()[..len]);
        assert_eq!((ran.status, values(&ran).last()), (2, Some(&"error")), "{len}: {ran:?}");
        assert_eq!(ran.err.matches("cut off").count(), 1, "{len}: {ran:?}");
    }
    let ran = probe(&sandbox, b"[\".../.../... x\", null]");
    assert_eq!(values(&ran), ["draw", "error"]);
}

#[test]
fn a_file_that_cannot_be_read_as_meant_is_refused() {
    let sandbox = solved();
    for (file, cause) in [
        (&b"position,Position\n"[..], "two columns"),
        (b"PK\x03\x04...", "workbook"),
        (b"m\0o\0v\0e\0s\0", "UTF-16 without a byte-order mark"),
        (b"position\n\x85/\x85/\x85 x", "not in UTF-8"),
    ] {
        let ran = probe(&sandbox, file);
        assert!(ran.status == 2 && ran.err.contains(cause), "{ran:?}");
    }
    sandbox.ok("export mnk --out all.csv.gz");
    fs::write(sandbox.path("cut.gz"), &fs::read(sandbox.path("all.csv.gz")).unwrap()[..3000])
        .unwrap();
    assert_eq!(sandbox.run("probe mnk --batch cut.gz").status, 1);
}

#[test]
fn moves_that_a_spreadsheet_made_a_number_are_named_as_such() {
    let ran = Sandbox::new().feed(
        "probe connect-four size=4x3 --batch -",
        "id;moves\n1;2.25258E+36\n2;2,2E+16\n3;22\n",
    );
    assert_eq!((ran.status, &values(&ran)[..2]), (2, &["error"; 2][..]));
    assert_eq!(ran.err.matches("spreadsheet").count(), 2);
}

#[test]
fn no_cell_starts_a_formula() {
    let ran = probe(&solved(), b"position\n=1+1\n\" @SUM(A1)\"\n\"-2,+3\"\n\"a;=b\"\n\x01=c\n");
    let cells = ["\"'=1+1\"", "\"'@SUM(A1)\"", "\"'-2,+3\"", "\"a;'=b\"", "\"'=c\""];
    assert_eq!(ran.out.lines().skip(1).collect::<Vec<_>>(), cells.map(|it| format!("{it},error,")));
}

#[test]
fn json_is_one_object_a_line() {
    let ran = solved()
        .feed("probe mnk --batch - --json --with best,legal", "xx./oo./... x\nxx./.../... x\n?\n");
    let rows: Vec<Value> = ran.out.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        rows[0],
        json!({"position": "xx./oo./... x", "value": "win", "depth": 1, "best": ["c3"], "legal": 5})
    );
    assert_eq!([&rows[1]["value"], &rows[2]["value"]], ["unreachable", "error"]);
}

#[test]
fn a_program_may_wait_for_each_answer() {
    let sandbox = solved();
    let dialogues = [
        [("?\n", "?,error,"), ("xx./oo./... x\r\n\n", ",win,1"), ("\"x\n", ",error,")],
        [("moves\nb2\r", ",draw,"), ("\n\"b2\n", ",error,"), ("b2 a2\n", ",win,5")],
    ];
    for dialogue in dialogues {
        let mut child = sandbox.command("probe mnk --batch -").spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(answers.next().unwrap(), "position,value,depth");
        for (question, answer) in dialogue {
            child.stdin.as_ref().unwrap().write_all(question.as_bytes()).unwrap();
            assert!(answers.next().unwrap().ends_with(answer), "{question}");
        }
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
}

#[test]
fn json_and_other_packings_give_the_answers_of_a_clean_file() {
    let sandbox = solved();
    let skippable = b"\x50\x2a\x4d\x18\x04\0\0\0size";
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(25).unwrap();
    long.write_all(ANSWERS.as_bytes()).unwrap();
    let gzip = |text: &str| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let mut files: Vec<Vec<u8>> = vec![
        [&skippable[..], &zstd::encode_all(ANSWERS.as_bytes(), 1).unwrap()].concat(),
        long.finish().unwrap(),
        [gzip(&ANSWERS[..30]), gzip(&ANSWERS[30..])].concat(),
    ];
    files.extend(
        [
            "{\"moves\":\"a3 a2 b3 b2\"}\n\n{\"id\": 2, \"moves\": \"\"}\n",
            "{\"Position\":\"x../o../... x\",\"moves\":[\"b3\",\"b2\"]}\r\n{\"moves\":null}",
            "[{\"position\":\"xx./oo./... x\",\"note\":\"}\\\"\"}\n,{\"moves\":[]}\n]\n",
            "[\n  {\n    \"position\": \"xx./oo./... x\",\n    \"moves\": [{\"move\": \"c3\"}]\n  },\n  \".../.../... x\"\n]",
            "\"\",\"position\",\"moves\"\n\"1\",\"xx./oo./... x\",NA\n\"2\",\".../.../... x\",NA\n",
            "position,moves\nxx./oo./... x,c3:win:1 c2:draw:\n.../.../... x,a1:draw:\n",
            "moves\n\"1. a3 a2 2. b3, b2\"\n*\n",
            "a3,b3,c3,a2,b2,c2,a1,b1,c1,class\nx,x,b,o,o,b,b,b,b,positive\nb,b,b,b,b,b,b,b,b,no\n",
            "A1;A2;A3;B1;B2;B3;C1;C2;C3;side\n;o;x;;o;x;;;;x\n.;.;.;.;.;.;.;.;.;\n",
        ]
        .map(Vec::from),
    );
    for file in files {
        let ran = probe(&sandbox, &file);
        assert_eq!((ran.status, &ran.out[..]), (0, ANSWERS), "{}: {ran:?}", file.escape_ascii());
    }
    let exported = sandbox.ok("export mnk --json");
    assert_eq!(probe(&sandbox, exported.as_bytes()).out, sandbox.ok("export mnk"));
}

#[test]
fn a_score_is_never_played_as_a_move() {
    let sandbox = Sandbox::new();
    let search = |file: &str| sandbox.feed("search connect-four --batch -", file);
    let scored = "445566 18\n4455 18\n44553 -18\n1122334 0\n";
    let expected = search("moves\n445566\n4455\n44553\n1122334\n").out;
    for header in ["", "moves score\n", "Moves  Score\r\n"] {
        assert_eq!(search(&format!("{header}{scored}")).out, expected, "{header}");
    }
    let ran = search("moves\n4455 3\n4455 -3\n4 4 5 5\n44 55\n");
    assert_eq!(values(&ran), ["error", "error", "win", "win"]);
    assert!(ran.err.contains("'3' may be a score") && ran.err.contains("`moves score`"), "{ran:?}");
}

#[test]
fn a_column_for_each_cell_needs_its_names_and_a_side_that_is_sure() {
    let sandbox = solved();
    let ran = probe(&sandbox, b"x,x,b,o,o,b,b,b,b,positive\n");
    assert!(ran.status == 2 && ran.err.contains("`a3,b3,c3,a2,b2,c2,a1,b1,c1`"), "{ran:?}");
    let ran =
        probe(&sandbox, b"a3,b3,c3,a2,b2,c2,a1,b1,c1\nx,x,b,b,b,b,b,b,b\nx,b\nx,b,b,b,b,b,b,b,b");
    assert_eq!(values(&ran), ["error", "error", "draw"]);
    let quixo = |file| sandbox.feed("probe quixo size=2x2 --batch -", file);
    assert!(quixo("a1,b1,a2,b2\nx,b,b,b\n").err.contains("add a column `side`"));
    assert_eq!(quixo("a1,b1,a2,b2,side\nx,b,b,b,o\n").status, 0);
}

#[test]
fn a_long_window_stays_within_the_budget() {
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(31).unwrap();
    long.write_all(format!("position\n{}", format!("{:60000}\n", "").repeat(150)).as_bytes())
        .unwrap();
    let ran = solved().feed("probe mnk --batch - --memory 32M", long.finish().unwrap());
    assert!(ran.status == 1 && ran.err.contains("raise --memory"), "{ran:?}");
}
