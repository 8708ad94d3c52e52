//! `prove`, and the commands that take a certificate.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::Sandbox;

const SANDWICH: &str = "board = \"3x3\"\nmoves = [\". -> x\"]\nends = [\"win if has(x o x)\"]\n";

#[test]
fn prove_gives_the_value_and_what_else_is_asked_for() {
    let sandbox = Sandbox::new();
    let plain = sandbox.json("prove mnk --moves 'a1 b2 a2'");
    assert_eq!(
        [&plain["position"], &plain["value"], &plain["best"]],
        [".../xo./x.. o", "draw", "a3"]
    );
    assert!(plain["visited"].is_u64() && plain["seconds"].is_f64() && plain.get("moves").is_none());
    let each = sandbox.json("prove mnk --moves 'a1 b2 a2' --each-move");
    assert_eq!(each["moves"][0], json!({"move": "a3", "value": "draw"}));
    assert_eq!(each["moves"][5], json!({"move": "c3", "value": "loss"}));
    assert_eq!(sandbox.json("prove dots-and-boxes size=2x2 komi=1 --margin")["margin"], 3);
    let over = sandbox.json("prove mnk --position 'oo./.../xxx o'");
    assert_eq!((&over["value"], &over["best"]), (&json!("loss"), &json!(null)));
    let late = sandbox.json("prove connect-four size=9x7 --time 0.05");
    assert_eq!((&late["value"], &late["best"]), (&json!("unknown"), &json!(null)));
}

#[test]
fn a_batch_has_the_columns_of_search_and_more() {
    let line = "prove dots-and-boxes size=1x1 --batch - --with best --margin --each-move";
    let sandbox = Sandbox::new();
    let first = sandbox.json("prove dots-and-boxes size=1x1")["best"].as_str().unwrap().to_owned();
    let ran = sandbox.feed(line, format!("moves\n{first}\nz9\n"));
    let rows = Vec::from_iter(ran.out.lines().map(|row| Vec::from_iter(row.split(','))));
    assert_eq!(rows[0], ["position", "value", "depth", "best", "margin", "moves"]);
    assert_eq!([rows[1][1], rows[1][2], rows[1][4]], ["win", "", "1"]);
    assert_eq!((rows[1][5].matches(":win:").count(), rows[2][1], ran.status), (3, "error", 2));
}

#[test]
fn wrong_requests_are_refused() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("rules.txt"), SANDWICH).unwrap();
    sandbox.ok("solve mnk --out table.proof");
    sandbox.fails("prove mnk --margin", 2, "no score");
    sandbox.fails("prove mnk --margin --batch -", 2, "no score");
    sandbox.fails("prove mnk --position 'xxx/ooo/... x'", 2, "both sides have won");
    sandbox.fails("prove mnk --lean-on-tables", 2, "--out");
    sandbox.fails("prove mnk --out a.proof --batch -", 2, "cannot be used");
    sandbox.fails("prove mnk --out -", 2, "takes a file");
    sandbox.fails("prove mnk --out rules.txt", 1, "rules file");
    sandbox.fails("prove mnk --out table.proof", 1, "Kalmar table");
    sandbox.fails("prove mnk --out no/a.proof", 1, "folder does not exist");
}

#[test]
fn verify_passes_a_certificate_and_names_a_fault() {
    let sandbox = Sandbox::new();
    let proved = sandbox.json("prove connect-four size=4x4 --out a.proof");
    let bytes = fs::read(sandbox.path("a.proof")).unwrap();
    assert_eq!((&proved["path"], &proved["bytes"]), (&json!("a.proof"), &json!(bytes.len())));
    let verified = sandbox.json("verify a.proof");
    for key in ["position", "value", "nodes"] {
        assert_eq!(verified[key], proved[key]);
    }
    assert_eq!([&verified["game"], &verified["options"]["size"]], ["connect-four", "4x4"]);
    assert!(sandbox.ok("info a.proof").contains("connect-four size=4x4: a draw"));
    for cut in [0, 3, bytes.len() / 2] {
        fs::write(sandbox.path("cut.proof"), &bytes[..cut]).unwrap();
        sandbox.fails("verify cut.proof", 1, "cut.proof");
    }
    sandbox.fails("verify a.proof --sample 3", 2, "whole");
}

#[test]
fn other_rules_never_pass_for_a_game_of_the_catalogue() {
    let sandbox = Sandbox::new();
    for (name, shown) in [("hex", "hex.toml"), ("quixo", "quixo.toml"), ("mine", "mine")] {
        fs::write(sandbox.path(&format!("{name}.toml")), SANDWICH).unwrap();
        sandbox.ok(&format!("prove {name}.toml --out a.proof"));
        assert_eq!(sandbox.json("verify a.proof")["game"], shown);
    }
    sandbox.fails("odds hex --x proof:a.proof --o random", 2, "not of hex");
}

#[test]
fn verify_says_which_tables_it_trusted() {
    let sandbox = Sandbox::new();
    sandbox.ok("solve dodgem size=3x3");
    assert_eq!(sandbox.json("prove dodgem size=3x3")["visited"], 0);
    assert_eq!(sandbox.json("prove dodgem size=3x3 --out a.proof --lean-on-tables")["nodes"], 1);
    assert!(sandbox.run("verify a.proof").err.contains("trusted the table"));
    let odds = sandbox.json("odds dodgem size=3x3 --x proof:a.proof --o perfect --games 3");
    assert_eq!(odds["x"], 1.0);
    sandbox.fails("verify a.proof --tables elsewhere", 1, "trusts a table");
}

#[test]
fn a_certificate_plays_and_is_probed() {
    let sandbox = Sandbox::new();
    sandbox.ok("prove mnk size=4x3 --out a.proof");
    let odds = sandbox.json("odds mnk size=4x3 --x proof:a.proof --o random --games 20");
    assert_eq!((&odds["x"], &odds["x_player"]), (&json!(1.0), &json!("proof:a.proof")));
    assert_eq!(sandbox.json("play mnk size=4x3 --x proof:a.proof --o perfect")["outcome"], "x");
    sandbox.fails("play mnk --x proof:", 2, "proof:FILE");
    sandbox.fails("play mnk --x proof:missing.proof", 1, "missing.proof");

    let probed = sandbox.json("probe a.proof");
    assert_eq!(
        (&probed["value"], &probed["line"][0]),
        (&json!("win"), &probed["moves"][0]["move"])
    );
    let line = Vec::from_iter(probed["line"].as_array().unwrap().iter().flat_map(|it| it.as_str()));
    assert!(
        sandbox.ok(&format!("probe a.proof --moves '{}'", line.join(" "))).contains("x has won")
    );
    let rows = "moves\na1\nb2\nb2 a1\na1 b2 d3\n";
    let values = |line: &str| {
        let out = sandbox.feed(line, rows).out;
        Vec::from_iter(out.lines().map(|row| row.split(',').nth(1).unwrap().to_owned()))
    };
    assert_eq!(values("probe a.proof --batch -"), values("probe mnk size=4x3 --batch -"));
}

#[test]
fn export_lists_a_strategy() {
    let sandbox = Sandbox::new();
    sandbox.ok("prove mnk --moves 'a1 b2 a2' --out draw.proof");
    let rows = sandbox.ok("export draw.proof --side o");
    assert!(rows.starts_with("position,move\n.../xo./x.. o,a3\n"), "{rows}");
    let count = rows.lines().count() - 1;
    assert_eq!(sandbox.ok("export draw.proof --side o --count"), format!("{count}\n"));
    assert_eq!(sandbox.json("export draw.proof --side o").as_array().unwrap().len(), count);
    sandbox.ok("export draw.proof --side o --limit 1 --out one.tsv");
    let one = fs::read_to_string(sandbox.path("one.tsv")).unwrap();
    assert_eq!(one, "position\tmove\n.../xo./x.. o\ta3\n");
    sandbox.fails("export draw.proof", 2, "--side");
    sandbox.fails("export draw.proof --side x --pieces 3", 2, "no filters");
    sandbox.fails("export draw.proof --side x --out a.parquet", 2, ".csv");
    sandbox.fails("export draw.proof --side x --out draw.proof", 2, "left alone");
    sandbox.ok("prove mnk --moves 'b2 a2' --out win.proof");
    sandbox.fails("export win.proof --side o", 2, "o loses");
}

#[test]
fn only_a_sound_checkpoint_of_the_same_proof_is_resumed() {
    let (sandbox, game) = (Sandbox::new(), "prove connect-four size=9x7 --out a.proof --time 0.02");
    let path = sandbox.path("a.proof.checkpoint");
    assert_eq!(sandbox.json(game)["path"], json!(null));
    assert!(sandbox.run(game).err.contains("resuming"));
    assert!(sandbox.run(&format!("{game} --moves 5")).err.contains("of another proof"));
    assert!(sandbox.run(&game.replace("9x7", "9x7 line=5")).err.contains("of another proof"));
    sandbox.ok(game);
    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();
    assert!(sandbox.run(game).err.contains("damaged"));
    sandbox.ok("prove mnk --out a.proof");
    assert!(!path.exists());
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn a_killed_proof_resumes_with_what_it_had_found() {
        let sandbox = Sandbox::new();
        let line = "prove connect-four size=9x7 --out a.proof";
        let mut process = sandbox.command(line).spawn().unwrap();
        let began = Instant::now();
        while !sandbox.path("a.proof.checkpoint").exists() && began.elapsed().as_secs() < 60 {
            std::thread::sleep(Duration::from_millis(20));
        }
        process.kill().unwrap();
        process.wait().unwrap();
        let saved = zstd::decode_all(fs::File::open(sandbox.path("a.proof.checkpoint")).unwrap());
        assert!(saved.unwrap().len() > 1000 && !sandbox.path("a.proof").exists());
        assert!(sandbox.run(&format!("{line} --time 0.1")).err.contains("resuming"));
    }
}
