//! The files that commands write: whole or not at all, and never over an input.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::support::Sandbox;

const RULES: &str =
    "board = \"3x3\"\nmoves = [\". -> x\"]\nends = [\"win if has(x x x)\"]\nstuck = \"draw\"\n";
/// Each is followed by the name of its file.
const WRITERS: [&str; 4] = [
    "export g.toml --out",
    "probe g.toml --svg",
    "puzzles g.toml --out",
    "report g.toml --effort 16-0-0-0-0 --out",
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("g.toml"), RULES).unwrap();
    sandbox
}

/// Runs the program at the end of a shell command, and gives its exit status.
fn run_under(sandbox: &Sandbox, prefix: &str, line: &str) -> Option<i32> {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{prefix} \"$0\" {line}"), env!("CARGO_BIN_EXE_kalmar")]);
    shell.current_dir(sandbox.path("")).env("KALMAR_TABLES", "tables");
    shell.output().unwrap().status.code()
}

#[test]
fn no_output_replaces_a_rules_file_or_a_table_under_any_name() {
    let sandbox = sandbox();
    sandbox.ok("solve g.toml --out t.kalmar");
    for (input, cause) in [("g.toml", "is a rules file"), ("t.kalmar", "is a Kalmar table")] {
        let before = fs::read(sandbox.path(input)).unwrap();
        let [soft, hard, folder] = ["soft", "hard", "folder"].map(|it| format!("{input}-{it}"));
        symlink(input, sandbox.path(&soft)).unwrap();
        fs::hard_link(sandbox.path(input), sandbox.path(&hard)).unwrap();
        for name in [input, &soft, &hard] {
            WRITERS.iter().for_each(|it| sandbox.fails(&format!("{it} {name}"), 1, cause));
            if input == "g.toml" {
                sandbox.fails(&format!("solve g.toml --out {name}"), 1, "left alone");
            }
        }
        fs::create_dir(sandbox.path(&folder)).unwrap();
        for (command, name) in [("stats g.toml", "skill.csv"), ("man", "kalmar-solve.1")] {
            symlink(sandbox.path(input), sandbox.path(&folder).join(name)).unwrap();
            sandbox.fails(&format!("{command} --out {folder}"), 1, cause);
        }
        assert_eq!(sandbox.path(&folder).read_dir().unwrap().count(), 2);
        assert_eq!(fs::read(sandbox.path(input)).unwrap(), before);
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    let sandbox = sandbox();
    sandbox.ok("solve g.toml");
    let files = WRITERS.map(|writer| (format!("{writer} out/old"), "old"));
    let folders = [("stats g.toml", "summary.csv"), ("man", "kalmar.1")]
        .map(|(command, name)| (format!("{command} --out out"), name));
    for (line, name) in files.into_iter().chain(folders) {
        let old = sandbox.path("out").join(name);
        fs::create_dir(sandbox.path("out")).unwrap();
        fs::write(&old, "older").unwrap();
        // A limit on the size of files stands in for a full disk.
        assert_eq!(run_under(&sandbox, "trap '' XFSZ; ulimit -f 0;", &line), Some(1), "{line}");
        assert_eq!(fs::read_to_string(&old).unwrap(), "older", "{line}");
        assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 1, "{line}");
        fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    let sandbox = sandbox();
    let set_mode =
        |mode| fs::set_permissions(sandbox.path("old"), fs::Permissions::from_mode(mode));
    symlink("old", sandbox.path("link")).unwrap();
    for writer in WRITERS {
        fs::write(sandbox.path("old"), "").unwrap();
        set_mode(0o400).unwrap();
        sandbox.fails(&format!("{writer} link"), 1, "read-only");
        set_mode(0o600).unwrap();
        sandbox.ok(&format!("{writer} link"));
        let written = sandbox.path("old").metadata().unwrap();
        assert!(sandbox.path("link").is_symlink() && written.len() > 0, "{writer}");
        assert_eq!(written.permissions().mode() & 0o777, 0o600, "{writer}");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_sync_that_is_refused_is_no_failure_and_one_that_fails_is() {
    for (error, status) in [("EOPNOTSUPP", 0), ("EINVAL", 0), ("EIO", 1)] {
        let sandbox = sandbox();
        let strace = format!("strace -f -o trace -e inject=fsync,fdatasync:error={error}");
        for writer in WRITERS.into_iter().chain(["solve g.toml --out"]) {
            let _ = fs::remove_file(sandbox.path("new"));
            assert_eq!(run_under(&sandbox, &strace, &format!("{writer} new")), Some(status));
            assert_eq!(sandbox.path("new").exists(), status == 0, "{error}: {writer}");
        }
    }
}
