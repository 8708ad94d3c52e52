//! The default tables folder, and the tables that are in the cache folder.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::support::Sandbox;

const CACHE: &str = ".cache/kalmar";
const DATA: &str = ".local/share/kalmar";

/// Runs a command that must succeed, with the sandbox as its home. Gives its standard error.
fn at_home(sandbox: &Sandbox, line: &str) -> String {
    let mut command = sandbox.command(line);
    for name in ["KALMAR_TABLES", "XDG_CACHE_HOME", "XDG_DATA_HOME"] {
        command.env_remove(name);
    }
    let ran = command.env("HOME", sandbox.path("")).output().unwrap();
    assert!(ran.status.success(), "{line}: {ran:?}");
    String::from_utf8(ran.stderr).unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap().map(|it| it.unwrap().file_name());
    let mut names = Vec::from_iter(entries.map(|it| it.into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_new_table_goes_to_the_data_folder() {
    let sandbox = Sandbox::new();
    at_home(&sandbox, "solve mnk");
    assert_eq!(names(&sandbox.path(DATA)), ["mnk.kalmar"]);
    assert!(!sandbox.path(CACHE).exists());
}

#[test]
fn tables_and_checkpoints_move_out_of_the_cache_even_from_another_file_system() {
    for elsewhere in [tempfile::tempdir(), tempfile::tempdir_in("/dev/shm")] {
        let (sandbox, elsewhere) = (Sandbox::new(), elsewhere.unwrap());
        symlink(elsewhere.path(), sandbox.path(".cache")).unwrap();
        sandbox.ok(&format!("solve mnk --tables {CACHE}"));
        let unfinished = ["nim.kalmar.partial", "nim.kalmar.resume", "nim.kalmar.scratch"];
        for name in unfinished.into_iter().chain(["notes.txt"]) {
            fs::write(sandbox.path(CACHE).join(name), name).unwrap();
        }
        assert!(at_home(&sandbox, "verify mnk --no-solve").contains("moving the tables"));
        assert_eq!(names(&sandbox.path(CACHE)), ["notes.txt"]);
        assert_eq!(names(&sandbox.path(DATA)), [&["mnk.kalmar"][..], &unfinished].concat());
        for name in unfinished {
            assert_eq!(fs::read_to_string(sandbox.path(DATA).join(name)).unwrap(), name);
        }
        assert_eq!(at_home(&sandbox, "info mnk --no-solve"), "");
    }
}

#[test]
fn a_move_replaces_nothing_and_mixes_no_checkpoints() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("solve mnk --tables {DATA}"));
    sandbox.ok(&format!("solve mnk --values-only --tables {CACHE}"));
    sandbox.ok(&format!("solve tic-tac-toe --tables {CACHE}"));
    fs::write(sandbox.path(DATA).join("nim.kalmar.partial"), "").unwrap();
    fs::write(sandbox.path(CACHE).join("nim.kalmar.resume"), "").unwrap();
    at_home(&sandbox, "export mnk --depth 1 --no-solve");
    at_home(&sandbox, "info tic-tac-toe --no-solve");
    assert_eq!(names(&sandbox.path(CACHE)), ["mnk.kalmar", "nim.kalmar.resume"]);
}

#[test]
fn tables_that_cannot_move_yet_are_used_where_they_are() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("solve mnk --tables {CACHE}"));
    let running = File::create(sandbox.path(CACHE).join("nim.kalmar.partial")).unwrap();
    running.lock().unwrap();
    assert!(at_home(&sandbox, "info mnk --no-solve").contains("a running solve"));
    assert_eq!(names(&sandbox.path(CACHE)), ["mnk.kalmar", "nim.kalmar.partial"]);
    running.unlock().unwrap();
    at_home(&sandbox, "info mnk --no-solve");
    assert!(!sandbox.path(CACHE).exists());
}

#[test]
fn a_cache_folder_that_links_to_another_disk_keeps_its_tables_there() {
    let sandbox = Sandbox::new();
    sandbox.ok("solve mnk --tables disk");
    fs::create_dir(sandbox.path(".cache")).unwrap();
    symlink("../disk", sandbox.path(CACHE)).unwrap();
    at_home(&sandbox, "solve tic-tac-toe");
    at_home(&sandbox, "solve mnk misere=yes");
    fs::remove_file(sandbox.path(CACHE)).unwrap();
    at_home(&sandbox, "info mnk --no-solve");
    assert_eq!(names(&sandbox.path("disk")).len(), 3);
}
