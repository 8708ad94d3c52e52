//! `--memory` bounds the commands that read much of a table, as Linux measures it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::support::Sandbox;

const BUDGET_MIB: u64 = 32;
/// What an optimised build takes with a table open. A test build's code is larger.
const PROGRAM_MIB: u64 = 11;

fn peak_kib(child: &Child) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}

/// The peak of a process that has opened the table and waits for a question.
fn idle_kib(sandbox: &Sandbox, game: &str) -> u64 {
    let mut child =
        sandbox.command(&format!("probe {game} --batch - --threads 1")).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let peak = peak_kib(&child).unwrap();
    assert!(child.wait().unwrap().success());
    peak
}

fn check(command: &str, game: &str, cases: &[&str]) {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("solve {game} --engine cube"));
    let most = idle_kib(&sandbox, game) + ((BUDGET_MIB - PROGRAM_MIB) << 10);
    for flags in cases {
        let line = format!("{command} {game} {flags} --memory {BUDGET_MIB}M --threads 8");
        let mut child = sandbox.command(&line).stdout(Stdio::null()).spawn().unwrap();
        let mut peak = 0;
        while child.try_wait().unwrap().is_none() {
            peak = peak_kib(&child).unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(child.wait().unwrap().success(), "{line}");
        assert!((1..=most).contains(&peak), "{line}: {peak} KiB, where {most} are allowed");
    }
}

mod slow {
    use super::check;

    #[test]
    #[ignore = "slow"]
    fn puzzles_from_a_sparse_table_stay_within_the_budget() {
        check("puzzles", "clobber size=6x3", &["", "--depth 3 --count 1000"]);
    }

    #[test]
    #[ignore = "slow"]
    fn an_export_with_moves_stays_within_the_budget() {
        let cases = ["--with moves --limit 100000", "--with moves --sample 3000 --shuffle"];
        check("export", "six-mens-morris", &cases);
    }
}
