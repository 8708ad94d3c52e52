//! `solve`, `info`, `tables`, and the tables folder.

use std::fs;

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn solve_and_info_say_the_same() {
    let sandbox = Sandbox::new();
    let mut solved = sandbox.json("solve mnk --out my.table");
    assert!(solved.as_object_mut().unwrap().remove("seconds").unwrap().is_number());
    assert_eq!(solved, sandbox.json("info my.table"));
    assert_eq!(
        solved["positions"],
        json!({"total": 5478, "win": 2836, "loss": 1574, "draw": 1068})
    );
    assert_eq!((&solved["value"], &solved["depth"]), (&json!("draw"), &json!(null)));
    assert_eq!(solved["bytes"], fs::metadata(sandbox.path("my.table")).unwrap().len());
}

#[test]
fn a_missing_table_is_solved_once_and_only_if_allowed() {
    let sandbox = Sandbox::new();
    sandbox.fails("info mnk --no-solve", 1, "kalmar solve mnk");
    sandbox.fails("probe mnk --moves z9", 2, "illegal move");
    assert_eq!(sandbox.json("solve mnk --dry-run")["fits"], true);
    assert!(!sandbox.path("tables").exists());
    assert!(sandbox.run("info mnk").err.contains("solving it first"));
    assert_eq!(sandbox.run("info mnk line=3 SIZE=3X3").err, "");
}

#[test]
fn a_game_out_of_reach_is_refused_with_what_still_works() {
    Sandbox::new().fails("solve pente", 1, "search, perft");
}

#[test]
fn a_stored_table_only_gains() {
    let sandbox = Sandbox::new();
    let has = |line| ["has_depths", "has_census"].map(|key| sandbox.json(line)[key] == true);
    assert_eq!(has("solve mnk --values-only --no-census"), [false, false]);
    assert_eq!(has("solve mnk --values-only"), [false, true]);
    assert_eq!(has("solve mnk --no-census"), [true, true]);
    assert_eq!(has("solve mnk --values-only --no-census"), [true, true]);

    sandbox.ok("solve mnk misere=yes --no-census");
    assert_eq!(sandbox.ok("export mnk misere=yes --count"), "5478\n");
    assert_eq!(has("info mnk misere=yes"), [true, true]);
}

#[test]
fn racing_solves_leave_the_richest_table_and_nothing_else() {
    let sandbox = Sandbox::new();
    let start = |flags| sandbox.command(&format!("solve mnk size=4x3 {flags}")).spawn().unwrap();
    for child in ["--no-census", "--values-only", "--values-only --no-census"].map(start) {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    let listed = sandbox.json("tables");
    assert_eq!(listed.as_array().unwrap().len(), 1);
    assert!(listed[0]["has_depths"] == true && listed[0]["has_census"] == true);
}

#[test]
fn a_file_that_lacks_something_names_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.ok("solve mnk --values-only --out values");
    sandbox.ok("solve mnk --no-census --out uncounted");
    sandbox.fails("export values --depth 1", 2, "--values-only");
    sandbox.fails("probe values --batch - --with best", 2, "--values-only");
    sandbox.fails("export uncounted", 2, "--no-census");
}

#[test]
fn a_bad_stored_table_is_never_used() {
    let sandbox = Sandbox::new();
    let (path, other) = (sandbox.path("tables/mnk.kalmar"), sandbox.path("other"));
    sandbox.ok("solve mnk");
    sandbox.ok("solve mnk misere=yes --out other");
    let whole = fs::read(&path).unwrap();
    for (bytes, cause) in [(&whole[..100], "damaged"), (&fs::read(other).unwrap(), "misere=yes")] {
        fs::write(&path, bytes).unwrap();
        sandbox.fails("probe mnk", 1, cause);
        sandbox.ok("solve mnk");
        assert_eq!(fs::read(&path).unwrap(), whole);
    }
    fs::write(&path, "shopping").unwrap();
    sandbox.fails("probe mnk", 1, "tables remove mnk");
    sandbox.fails("solve mnk", 1, "left alone");
    sandbox.ok("tables remove mnk");
    sandbox.ok("probe mnk");
}

#[test]
fn any_start_has_a_file_of_its_own() {
    let sandbox = Sandbox::new();
    let ranks = ["x.o.x.o.x.o.x.o.", "................"].repeat(8)[..15].join("/");
    let name = |text: String| kalmar::Store::new("").path(&kalmar::game(&text).unwrap());
    let [x, o] =
        ["x", "o"].map(|side| name(format!("pegity start={ranks}/{} {side}", ".".repeat(16))));
    assert!(x != o && x.as_os_str().len() < 200 && x.components().count() == 1);
    assert_eq!(sandbox.json("info mnk 'start=xx./oo./... x'")["depth"], 1);
    assert_eq!(sandbox.json("info mnk start=xx./o../..o o")["value"], "win");
    assert_eq!(sandbox.json("tables").as_array().unwrap().len(), 2);
}

#[test]
fn tables_removes_what_is_named_and_nothing_else() {
    let sandbox = Sandbox::new();
    let states = || {
        let listed = sandbox.json("tables");
        listed.as_array().unwrap().iter().map(|it| it["state"].clone()).collect::<Vec<_>>()
    };
    assert!(states().is_empty());
    for game in ["mnk", "mnk misere=yes", "mnk size=2x2"] {
        sandbox.ok(&format!("solve {game}"));
    }
    for name in ["nim.kalmar.partial", "nim.kalmar.resume", "notes.txt"] {
        fs::write(sandbox.path("tables").join(name), "").unwrap();
    }
    sandbox.fails("tables remove mnk mnk size=4x4", 2, "no table of mnk size=4x4");
    sandbox.fails("tables remove notes.txt", 2, "notes.txt");
    assert_eq!(states(), ["ok", "ok", "ok", "unfinished", "unfinished"]);

    let running = fs::File::open(sandbox.path("tables/nim.kalmar.partial")).unwrap();
    running.lock().unwrap();
    sandbox.fails("tables remove --unfinished", 1, "running solve");
    running.unlock().unwrap();
    sandbox.ok("tables remove --unfinished mnk misere=yes mnk.size-2x2.kalmar");
    assert_eq!(states(), ["ok"]);
    sandbox.ok("tables remove --all");
    assert!(states().is_empty() && sandbox.path("tables/notes.txt").exists());
}

#[test]
#[ignore = "needs strace"]
fn where_locks_fail_a_solve_still_works_and_its_files_count_as_held() {
    let sandbox = Sandbox::new();
    let without_locks = |line: &str| {
        let mut strace = std::process::Command::new("strace");
        strace.args(["-f", "-o", "trace", "-e", "inject=flock:error=ENOLCK"]);
        strace.arg(env!("CARGO_BIN_EXE_kalmar")).args(line.split(' ')).args(["--tables", "tables"]);
        strace.current_dir(sandbox.path("")).output().unwrap().status.code()
    };
    assert_eq!(without_locks("solve mnk"), Some(0));
    fs::write(sandbox.path("tables/nim.kalmar.partial"), "").unwrap();
    assert_eq!(without_locks("tables remove --unfinished"), Some(1));
    assert!(sandbox.path("tables/nim.kalmar.partial").exists());
}

#[test]
fn a_solve_that_is_over_its_budget_goes_to_disk_and_writes_the_same_table() {
    let sandbox = Sandbox::new();
    let tight = "solve oies --memory 48M --threads 2 --scratch spare";
    let plan = sandbox.json(&format!("{tight} --dry-run"));
    assert!(plan["scratch"].as_u64() > Some(0) && plan["fits"] == true, "{plan}");
    let ran = sandbox.run(&format!("{tight} --out paged.kalmar"));
    assert!(ran.status == 0 && ran.err.contains("of scratch"), "{}", ran.err);
    sandbox.ok("solve oies --out whole.kalmar");
    let [paged, whole] =
        ["paged.kalmar", "whole.kalmar"].map(|it| fs::read(sandbox.path(it)).unwrap());
    assert!(paged == whole);
    assert_eq!(sandbox.path("spare").read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_says_how_to_get_it() {
    Sandbox::new().fails("solve pentana --mpi", 2, "--features mpi");
}
