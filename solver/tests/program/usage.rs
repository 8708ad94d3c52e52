//! What all commands share: flags, help, errors and exit statuses.

use crate::support::Sandbox;

#[test]
fn wrong_input_gets_one_line_and_status_2() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("solve shove-of", "did you mean 'shove-off'"),
        ("solve mnk sise=3x3", "did you mean 'size'"),
        ("solve mnk line=3 line=3", "twice"),
        ("solve mnk size=0x3", "size cannot be"),
        ("solve", "<GAME>"),
        ("slove mnk", "'solve'"),
        ("solve mnk --engine steam", "general"),
        ("--threads 0 solve mnk", "--threads"),
        ("solve mnk --memory lots", "512M"),
        ("info some.kalmar size=3x3", "size=3x3"),
    ] {
        sandbox.fails(line, 2, cause);
    }
}

#[test]
fn shared_flags_go_before_or_after_the_command() {
    let sandbox = Sandbox::new();
    let before = sandbox.ok("--threads 1 --memory 1G --tables here --json info mnk");
    assert_eq!(before, sandbox.ok("info --no-solve mnk --tables here --json"));
    assert!(sandbox.path("here/mnk.kalmar").is_file());
}

#[test]
fn every_command_has_an_example_a_completion_and_a_manual_page() {
    let sandbox = Sandbox::new();
    let (help, script) = (sandbox.ok("--help"), sandbox.ok("completions bash"));
    sandbox.ok("man --out man");
    let listed = help.lines().skip_while(|&it| it != "Commands:").take_while(|it| !it.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = names.filter(|&name| !["", "help"].contains(&name)).collect();
    assert!(commands.contains(&"export"));
    for command in commands {
        let help = sandbox.ok(&format!("{command} --help"));
        assert!(help.contains(&format!("Examples:\n  kalmar {command}")), "{help}");
        assert!(
            script.contains(command) && sandbox.path(&format!("man/kalmar-{command}.1")).exists()
        );
    }
    assert!(script.contains("shove-off") && sandbox.ok("man").contains(".TH kalmar"));
    assert_eq!(sandbox.ok("--version"), format!("kalmar {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn every_game_is_listed_and_explains_itself() {
    let sandbox = Sandbox::new();
    let listed = sandbox.json("games");
    let catalogue = kalmar::Catalogue::default();
    assert_eq!(listed.as_array().unwrap().len(), catalogue.games().len());
    for (entry, game) in listed.as_array().unwrap().iter().zip(catalogue.games()) {
        assert_eq!((&entry["id"], &entry["name"]), (&game.id().into(), &game.name().into()));
        assert_eq!(entry["options"]["misere"], "no");
        assert_eq!(entry["solvable"], serde_json::json!(game.solvable()));
        let start = kalmar::game(game.id()).unwrap().start().to_string();
        let page = sandbox.ok(&format!("games {}", game.id()));
        assert!(
            page.contains(&start) && page.contains("Rules") && !page.contains('\x1b'),
            "{page}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    sandbox.ok("solve mnk");
    for line in ["export mnk", "games", "info mnk --json", "probe mnk --batch -", "man", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{line}");
    }
}

#[test]
fn json_and_csv_conflict_wherever_they_stand() {
    for line in ["--json bench --csv", "bench --json --csv"] {
        Sandbox::new().fails(line, 2, "--csv");
    }
}
