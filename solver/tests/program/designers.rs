//! `report` and `puzzles`.

use crate::support::Sandbox;

#[test]
fn a_report_is_made_again_from_its_seed_and_effort() {
    let sandbox = Sandbox::new();
    let read = |name| std::fs::read_to_string(sandbox.path(name)).unwrap();
    for game in ["connect-four --no-solve", "mnk"] {
        let first = sandbox.json(&format!("report {game} --time 0.4 --seed 5 --out first.html"));
        let effort = first["effort"].as_str().unwrap();
        let line = format!("report {game} --effort {effort} --seed 5 --threads 3 --out again.html");
        assert_eq!(first, sandbox.json(&line));
        assert_eq!(read("first.html"), read("again.html"));
        assert!(read("first.html").contains(&format!("--seed 5 --effort {effort}")));
    }
}

#[test]
fn wrong_requests_are_refused_before_any_work() {
    let sandbox = Sandbox::new();
    for (line, status, cause) in [
        ("report mnk --time -1", 2, "number of seconds"),
        ("report mnk --effort 17-1-1-1-1", 2, "is not an effort"),
        ("report mnk --effort 16-1-1-1-1 --time 1", 2, "cannot be used with"),
        ("report mnk --out nowhere/report.html", 1, "folder does not exist"),
        ("report mnk --out - --json", 2, "standard output"),
        ("puzzles mnk --count 0", 2, "--count"),
        ("puzzles mnk --depth 5..3", 2, "lower end"),
        ("puzzles mnk --depth 0", 2, "at least one ply"),
    ] {
        sandbox.fails(line, status, cause);
    }
    assert!(!sandbox.path("tables").exists());
}

#[test]
fn puzzles_come_with_their_solutions_and_say_when_they_are_few() {
    let sandbox = Sandbox::new();
    let puzzles = sandbox.json("puzzles mnk --count 2 --depth 3 --out puzzles.html");
    for puzzle in puzzles.as_array().unwrap() {
        let probed = sandbox
            .json(&format!("probe mnk --position '{}'", puzzle["position"].as_str().unwrap()));
        assert_eq!((&probed["depth"], &probed["line"][0]), (&puzzle["depth"], &puzzle["line"][0]));
    }
    let page = std::fs::read_to_string(sandbox.path("puzzles.html")).unwrap();
    assert_eq!(page.matches("to play and win in 2 moves").count(), 2);
    let none = sandbox.run("puzzles mnk --depth 9 --json");
    assert!(none.out.trim() == "[]" && none.err.contains("only 0 found"), "{none:?}");
}
