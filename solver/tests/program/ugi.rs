//! `ugi`, and outside engines as players.

use std::io::{BufRead, BufReader, Write};

use crate::support::Sandbox;

/// The answers to these commands, but for `info` that is no error.
fn answers(arguments: &str, commands: &str) -> Vec<String> {
    let ran = Sandbox::new().feed(&format!("ugi {arguments}"), commands);
    assert_eq!(ran.status, 0, "{ran:?}");
    let is_answer = |line: &&str| !line.starts_with("info") || line.contains("error");
    ran.out.lines().filter(is_answer).map(str::to_owned).collect()
}

#[test]
fn the_engine_greets_and_answers_queries() {
    let greeting = answers("mnk", "ugi\r\nsetoption name hash value 5\nisready\nquit\nisready\n");
    assert!(greeting[0].starts_with("id name Kalmar"));
    assert_eq!(greeting[3..], ["ugiok", "readyok"]);
    for (position, responses) in [
        ("startpos", "true false none"),
        ("startpos moves a1 b1 a2 b2 a3", "false true p1win"),
        ("fen xx./oo./x.. o moves c2", "true true p2win"),
        ("fen xox/xoo/oxx o", "false true draw"),
    ] {
        let commands = format!("position {position}\nquery p1turn\nquery gameover\nquery result\n");
        assert_eq!(answers("mnk", &commands).join(" ").replace("response ", ""), responses);
    }
}

#[test]
fn a_repetition_ends_the_game_as_a_draw() {
    let ask = |moves: &str, more: &str| {
        let commands = format!("position startpos moves {moves}\nquery gameover\nquery result\n");
        answers("pentana --no-tables", &(commands + more))
    };
    assert_eq!(ask("a1-a2 a4-a3 a2-a1", ""), ["response false", "response none"]);
    let repeated = ask("a1-a2 a4-a3 a2-a1 a3-a4", "go nodes 10\nuginewgame\nquery gameover\n");
    assert_eq!(repeated[..2], ["response true", "response draw"]);
    // A referee with another rule may play on.
    assert!(repeated.iter().any(|it| it.starts_with("bestmove") && !it.ends_with("none")));
    assert!(repeated.iter().any(|it| it == "response false"));
}

#[test]
fn a_mate_is_counted_in_plies() {
    for (moves, score) in [("b2 a2", "score mate 5 "), ("b2 a2 a1", "score mate -4 ")] {
        let commands = format!("position startpos moves {moves}\ngo nodes 100\n");
        let ran = Sandbox::new().feed("ugi mnk", commands);
        assert!(ran.out.contains(score), "{ran:?}");
    }
}

#[test]
fn every_kind_of_go_finds_the_only_move() {
    let limits = ["movetime 50", "depth 2", "nodes 500", "p1time 900 p2time 900 p1inc 0 p2inc 0"];
    let commands = limits.map(|it| format!("position startpos moves a1 b2 a2\ngo {it}\n")).concat();
    for arguments in ["mnk", "mnk --no-tables"] {
        assert_eq!(answers(arguments, &commands), ["bestmove a3"; 4]);
    }
}

#[test]
fn wrong_commands_get_no_move_for_another_position() {
    let commands =
        "position startpos moves z9\ngo depth 1\nuginewgame\ngo depth x\nflip\nisready\n";
    let answers = answers("mnk", commands);
    let answers = answers.iter().map(|it| if it.contains("error") { "error" } else { it });
    let none = "bestmove none";
    assert!(answers.eq(["error", "error", none, "error", none, "error", "readyok"]));
}

#[test]
fn a_search_goes_on_until_stop() {
    let sandbox = Sandbox::new();
    for (game, go) in [("mnk", "infinite"), ("pegity", "infinite"), ("pegity", "depth 40")] {
        let mut engine = sandbox.command(&format!("ugi {game} --no-tables")).spawn().unwrap();
        let mut input = engine.stdin.take().unwrap();
        let lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut lines = lines.filter(|line| !line.starts_with("info"));
        writeln!(input, "go {go}").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(100));
        writeln!(input, "isready").unwrap();
        assert_eq!(lines.next().unwrap(), "readyok");
        writeln!(input, "stop\nquit").unwrap();
        let answer = lines.next().unwrap();
        let start = kalmar::game(game).unwrap().start();
        assert!(start.find_move(answer.strip_prefix("bestmove ").unwrap()).is_ok());
        assert!(engine.wait().unwrap().success());
    }
}

#[test]
fn an_engine_plays_in_odds_and_in_play() {
    let sandbox = Sandbox::new();
    let engine = |game| format!("'ugi:\"{}\" ugi {game}'", env!("CARGO_BIN_EXE_kalmar"));
    let odds = sandbox.json(&format!("odds mnk --x random --o {} --games 40", engine("mnk")));
    assert_eq!((odds["x"].as_f64(), odds["games"].as_u64()), (Some(0.0), Some(40)));
    let score = odds["advantage"].as_f64().unwrap();
    let elo = odds["elo"].as_f64().unwrap();
    assert!((1.0 / (1.0 + 10f64.powf(-elo / 400.0)) - score).abs() < 1e-9);
    assert!(odds["elo_high"].as_f64().unwrap() > elo);

    for game in ["dots-and-boxes size=2x2", "nim heaps=3,4"] {
        let first = kalmar::game(game).unwrap().start().moves().remove(0).to;
        let [x, o] = [game; 2].map(engine);
        let played = sandbox.json(&format!("play {game} --position '{first}' --x {x} --o {o}"));
        assert!(played["outcome"].is_string() && played["mistakes"] == serde_json::json!([]));
    }
    sandbox.fails("odds mnk --x ugi: --o random", 2, "needs a command");
    sandbox.fails("odds mnk --x ugi:./absent --o random", 1, "ugi:./absent cannot be started");
}

#[test]
#[cfg(unix)]
fn only_the_published_game_is_sent_as_startpos() {
    let sandbox = Sandbox::new();
    let script = "while read -r word rest; do case $word in
        ugi) echo ugiok;; isready) echo readyok;; position) echo \"$rest\" > heard;; go) exit;;
    esac; done";
    std::fs::write(sandbox.path("engine"), script).unwrap();
    for (game, heard) in [
        ("connect-four", "startpos"),
        ("connect-four size=7x6", "startpos"),
        ("connect-four size=5x4", "fen ...../...../...../..... x"),
        ("othello", "fen ..../.xo./.ox./.... x"),
        ("othello size=8x8", "startpos"),
        ("tic-tac-toe misere=yes", "fen .../.../... x"),
    ] {
        sandbox.run(&format!("odds {game} --x 'ugi:sh engine' --o random --no-tables"));
        assert_eq!(std::fs::read_to_string(sandbox.path("heard")).unwrap().trim(), heard, "{game}");
    }
}

#[cfg(target_os = "linux")]
mod misbehaving {
    use std::fs;
    use std::time::Duration;

    use super::*;

    /// An engine with a child of its own, which does this when it is asked for a move.
    fn write_engine(sandbox: &Sandbox, on_go: &str) {
        let script = format!(
            r#"sleep 60 & echo "$$ $!" > ids; echo "$@" > arguments
            while read -r word rest; do case $word in
                ugi) echo ugiok;; isready) echo readyok;; go) touch asked; {on_go};;
            esac; done"#
        );
        fs::write(sandbox.path("engine"), script).unwrap();
    }

    fn wait_until(holds: impl Fn() -> bool) {
        assert!((0..2000).any(|_| holds() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }));
    }

    fn check_gone(sandbox: &Sandbox) {
        for id in fs::read_to_string(sandbox.path("ids")).unwrap().split_whitespace() {
            // An orphan that nobody has waited for stays as a zombie.
            let state = || fs::read_to_string(format!("/proc/{id}/stat"));
            wait_until(|| !state().is_ok_and(|state| !state.contains(") Z")));
        }
    }

    #[test]
    fn an_engine_that_fails_is_named_with_the_position_and_leaves_no_process() {
        let faults = [
            ("echo oops >&2; exit 3", "crashed (exit status: 3)"),
            ("sleep 60", "hangs"),
            ("yes info", "flooded"),
            ("cat /dev/zero", "flooded"),
            ("echo bestmove b2", "played the illegal move 'b2'"),
        ];
        std::thread::scope(|scope| {
            for (on_go, fault) in faults {
                scope.spawn(move || {
                    let sandbox = Sandbox::new();
                    write_engine(&sandbox, on_go);
                    let ran =
                        sandbox.run("odds mnk --moves b2 --x random --o 'ugi:sh engine $HOME;*'");
                    assert_eq!(ran.status, 1);
                    assert!(ran.err.contains(&format!("ugi:sh engine $HOME;* {fault}")), "{ran:?}");
                    assert!(ran.err.contains("'.../.x./... o'"), "{ran:?}");
                    assert_eq!(ran.err.contains("oops"), on_go.contains("oops"));
                    assert_eq!(fs::read_to_string(sandbox.path("arguments")).unwrap(), "$HOME;*\n");
                    check_gone(&sandbox);
                });
            }
        });
    }

    #[test]
    fn a_signal_that_ends_the_match_ends_the_engine() {
        let sandbox = Sandbox::new();
        write_engine(&sandbox, "sleep 60");
        let mut play =
            sandbox.command("play mnk --x 'ugi:sh engine' --movetime 60000").spawn().unwrap();
        wait_until(|| sandbox.path("asked").exists());
        let id = rustix::process::Pid::from_child(&play);
        rustix::process::kill_process(id, rustix::process::Signal::TERM).unwrap();
        assert!(play.wait().unwrap().code().is_none());
        check_gone(&sandbox);
    }
}
