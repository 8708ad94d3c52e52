//! `--memory` bounds the peak of every command, as Linux measures it.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Sandbox;

const MEBIBYTES: u64 = 48;
/// A command that has not ended by then has long taken what it wants.
const PATIENCE: Duration = Duration::from_millis(700);

/// Each is work that would take more than the budget if it could, or is refused for that.
const CASES: &[&str] = &[
    "games",
    "check rules.toml",
    "solve shove-off --out cubes.kalmar",
    "solve connect-four size=4x5 --out keys.kalmar",
    "solve caesars --out pages.kalmar",
    "solve connect-four size=5x5",
    "solve connect-four size=4x6 --dry-run",
    "solve nim heaps=100000,100000,100000,100000 --dry-run",
    "solve nim heaps=100000",
    "info large.kalmar",
    "tables",
    "probe large.kalmar",
    "probe large.kalmar --batch positions.csv --with best",
    "export large.kalmar --with best",
    "export large.kalmar --shuffle --out rows.parquet",
    "export large.kalmar --sample 5000000 --out rows.npz",
    "count large.kalmar",
    "verify large.kalmar",
    "search connect-four",
    "search quixo",
    "search nim heaps=100000,100000,100000,100000",
    "search nim heaps=3000,3000,3000,3000",
    "perft quixo --plies 1000000",
    "perft mnk --plies 1000000",
    "perft mnk --plies 1000000 --json",
    "perft nim heaps=100000,100000,100000,100000 --plies 3",
    "odds large.kalmar --x random --o random --method exact",
    "odds connect-four --x lookahead:12 --o lookahead:12 --method sampled",
    "odds nim heaps=100000,100000,100000,100000 --x random --o random",
    "stats large.kalmar",
    "compare shove-off entries=all,ramps",
    "play connect-four --x mcts:1000000 --o random",
    "play connect-four --x engine:1000000000 --o random",
    "report shove-off --out report.html",
    "puzzles large.kalmar --count 1000",
    "grade large.kalmar games.csv",
    "ugi connect-four",
    #[cfg(feature = "web")]
    "serve --port 0",
    "bench",
    "completions bash",
    "man",
];

/// The most memory that a command held, in KiB, and its status if it ended.
fn measure(mut command: Command) -> (u64, Option<i32>) {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let began = Instant::now();
    let mut peak = 0;
    while began.elapsed() < PATIENCE {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let high_water = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kibibytes = high_water.and_then(|it| it.split_whitespace().next()?.parse().ok());
        peak = peak.max(kibibytes.unwrap_or(0));
        if let Some(ended) = child.try_wait().unwrap() {
            return (peak, Some(ended.code().expect("no signal ends it")));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    (peak, None)
}

#[test]
fn every_command_has_a_case() {
    let help = Sandbox::new().ok("--help");
    let listed = help.lines().skip_while(|line| !line.starts_with("Commands")).skip(1);
    let rows = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands: Vec<&str> = rows.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"solve"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(CASES.iter().any(|case| case.split(' ').next() == Some(command)), "{command}");
    }
}

#[test]
fn a_limit_on_addresses_ends_a_solve_with_a_message() {
    let sandbox = Sandbox::new();
    for flags in ["", "--memory 1G"] {
        let script = format!("ulimit -v 60000; exec \"$0\" solve oies --threads 2 --out t {flags}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_kalmar")]).current_dir(sandbox.path(""));
        let ran = shell.output().unwrap();
        let message = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.code() == Some(1) && message.contains("memory"), "{ran:?}");
    }
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn every_command_stays_within_its_budget() {
        let sandbox = Sandbox::new();
        sandbox.ok("solve shove-off --out large.kalmar");
        sandbox.ok("export large.kalmar --sample 100000 --out positions.csv");
        fs::write(sandbox.path("games.csv"), format!("moves\n{}", "a2e d1w a1n\n".repeat(100_000)))
            .unwrap();
        fs::write(sandbox.path("rules.toml"), sandbox.ok("games breakthrough --source")).unwrap();
        let mut breaches = Vec::new();
        for case in CASES {
            let (peak, status) =
                measure(sandbox.command(&format!("{case} --memory {MEBIBYTES}M --threads 2")));
            assert!(matches!(status, None | Some(0 | 1)), "{case} ended with {status:?}");
            breaches.extend((peak > MEBIBYTES << 10).then(|| format!("{case}: {peak} KiB")));
        }
        assert!(breaches.is_empty(), "{breaches:#?}");
    }
}
