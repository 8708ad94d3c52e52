//! The `kalmar-check` program.

use std::process::Command;

use crate::support::{Draft, tiny};

/// The exit status, and all that it prints.
fn run(draft: &Draft, arguments: &str) -> (i32, String) {
    let file = draft.file();
    let path = file.path().to_str().unwrap();
    let arguments = arguments.split_whitespace().map(|word| word.replace("FILE", path));
    let output = Command::new(env!("CARGO_BIN_EXE_kalmar-check")).args(arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn the_status_gives_the_verdict() {
    let trusting = tiny().replacing("o: 0", "o: T").with(|it| it.tables = vec!["ab".repeat(32)]);
    let json =
        r#"{"game":"test","options":{"misere":"no"},"position":".. x","value":"loss","nodes":2}"#;
    for (draft, arguments, status, printed) in [
        (tiny(), "FILE --threads 1 --memory=1M", 0, "The proof is valid."),
        (tiny(), "--json -- FILE", 0, json),
        (tiny(), "--help", 0, "Usage"),
        (tiny(), "--version", 0, env!("CARGO_PKG_VERSION")),
        (trusting.clone(), "FILE", 0, "CONDITIONAL"),
        (trusting, "FILE --json", 0, "\"trusted_tables\":[\"abab"),
        (tiny().replacing("o: 0", "o: 1"), "FILE", 1, "line 4"),
        (tiny().with(|header| header.rules = None), "FILE", 1, "kalmar verify"),
        (tiny(), "FILE --memory 1", 1, "--memory"),
        (tiny(), "FILE.missing", 1, "cannot read"),
        (tiny(), "", 2, "one proof file"),
        (tiny(), "FILE FILE", 2, "one proof file"),
        (tiny(), "FILE --threads 0", 2, "--threads"),
        (tiny(), "FILE --memory", 2, "needs a value"),
        (tiny(), "FILE --quick", 2, "no option"),
    ] {
        let found = run(&draft, arguments);
        assert!(found.0 == status && found.1.contains(printed), "{arguments}: {found:?}");
    }
}
