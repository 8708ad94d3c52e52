use std::process::Command;

#[test]
fn the_program_has_every_command_for_this_game() {
    let folder = tempfile::tempdir().unwrap();
    for (line, expected) in [
        ("games domineering", "x covers two free cells of a file"),
        ("solve domineering --out own.kalmar", "the first player (x) wins in 7 plies"),
        ("probe own.kalmar", "a2-a3"),
        ("compare domineering size=3x3,4x3", "4x3"),
        ("solve tic-tac-toe", "a draw"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_domineering"));
        command.args(line.split(' ')).args(["--tables", "tables"]).current_dir(&folder);
        let output = command.output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(expected), "{line}: {output:?}");
    }
}
