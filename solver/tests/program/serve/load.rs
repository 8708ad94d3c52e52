//! Many clients at once.

use std::io::Read;

use super::Served;

const CLIENTS: usize = 50;
const GAME: &str = "mnk size=4x3";
const OPENINGS: [&str; 5] = ["a1", "b2", "b2 c2", "a1 d3 b1", "c1 c2 c3 b2"];

#[test]
fn fifty_clients_get_right_answers_and_memory_stays_flat() {
    let served = Served::start("");
    served.solve(GAME);
    let expected = OPENINGS.map(|it| served.sandbox.json(&format!("probe {GAME} --moves '{it}'")));
    let client = |number: usize, probes: usize| {
        for i in (number..number + probes).map(|i| i % OPENINGS.len()) {
            assert_eq!(
                served.get(&format!("probe?game={GAME}&moves={}", OPENINGS[i])),
                expected[i]
            );
        }
    };
    let crowd = |probes| {
        std::thread::scope(|scope| {
            for number in 0..CLIENTS {
                scope.spawn(move || client(number, probes));
            }
        });
        resident_kibibytes(&served)
    };
    let (warm, later) = (crowd(10), crowd(50));
    if let Some((warm, later)) = warm.zip(later) {
        assert!(later < warm + 2048, "the server grew from {warm} KiB to {later} KiB");
    }
}

#[test]
fn downloads_that_nobody_reads_hold_up_no_other_call() {
    let served = Served::start("");
    served.solve("shove-off size=4x3 pieces=6");
    let export = "/api/v1/export?game=shove-off size=4x3 pieces=6";
    let begun = |_| {
        let mut download = served.open("GET", export, &[&served.host()]);
        download.read_exact(&mut [0; 12]).unwrap();
        download
    };
    let _downloads: Vec<_> = (0..4).map(begun).collect();
    assert_eq!(served.get("search?game=mnk&moves=b2 a2")["value"], "win");
}

/// The server's memory, on a system that tells it as Linux does.
pub fn resident_kibibytes(served: &Served) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", served.process.id())).ok()?;
    let line = status.lines().find(|line| line.starts_with("VmRSS:"))?;
    line.split_whitespace().nth(1)?.parse().ok()
}
