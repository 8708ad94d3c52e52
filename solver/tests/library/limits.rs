//! The general engine when memory is short, or a solve is interrupted.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use kalmar::{Bytes, Error, Progress, Rules, Store, Table, Verifier, game};

use crate::support::{Solved, general, graph, solve};

const MEDIUM: &str = "shove-off size=4x3 line=3 pieces=4";
const FINDING: &str = "finding positions";

/// Cancels a solve so many units into a phase.
#[derive(Default)]
struct Interrupter {
    phase: &'static str,
    units: u64,
    is_in_phase: AtomicBool,
    done: AtomicU64,
    notes: Mutex<String>,
}

impl Progress for Interrupter {
    fn begin(&self, phase: &str, _: Option<u64>) {
        self.is_in_phase.store(phase == self.phase, Relaxed);
        self.done.store(0, Relaxed);
    }

    fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    fn note(&self, message: &str) {
        self.notes.lock().unwrap().push_str(message);
    }

    fn cancelled(&self) -> bool {
        self.is_in_phase.load(Relaxed) && self.done.load(Relaxed) >= self.units
    }
}

fn interrupt(rules: &Rules, path: &Path, phase: &'static str, units: u64) {
    let interrupter = Interrupter { phase, units, ..Default::default() };
    let solved = general(rules).progress(&interrupter).solve(path);
    assert!(matches!(solved, Err(Error::Cancelled)), "{phase}: {solved:?}");
}

/// Solves to the end, checks that nothing else is left, and tells whether the solve was resumed.
fn finish(rules: &Rules, path: &Path, expected: &Table) -> bool {
    let listener = Interrupter::default();
    general(rules).progress(&listener).solve(path).unwrap();
    assert!(fs::read(path).unwrap() == fs::read(expected.path()).unwrap());
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    listener.notes.into_inner().unwrap().contains("resuming")
}

#[test]
fn an_interrupted_solve_resumes_and_ends_with_the_same_table() {
    let rules = game(MEDIUM).unwrap();
    let (expected, old) = (solve(&rules), solve(&game("nim").unwrap()));
    let stops = [(FINDING, 10), (FINDING, 20_000), (FINDING, 70_000), ("working back", 1)];
    for (phase, units) in stops.into_iter().chain([("writing", 1)]) {
        interrupt(&rules, old.path(), phase, units);
        Verifier::new(&Table::open_for(old.path(), old.rules()).unwrap()).verify().unwrap();
    }
    assert!(finish(&rules, old.path(), &expected));
}

#[test]
fn only_a_sound_checkpoint_of_the_same_solve_is_resumed() {
    let rules = game("mnk").unwrap();
    let (expected, folder) = (solve(&rules), tempfile::tempdir().unwrap());
    let path = folder.path().join("table");
    let after = |extension: &str, spoil: fn(&mut Vec<u8>)| {
        interrupt(&rules, &path, FINDING, 100);
        let mut bytes = fs::read(path.with_extension(extension)).unwrap();
        spoil(&mut bytes);
        fs::write(path.with_extension(extension), bytes).unwrap();
        finish(&rules, &path, &expected)
    };
    assert!(after("partial", |bytes| bytes.extend(b"half of a frame, and then the power failed")));
    assert!(!after("partial", |bytes| bytes.truncate(40)));
    assert!(!after("partial", |bytes| bytes[30] ^= 1));
    assert!(!after("resume", |bytes| bytes[30] ^= 1));
    interrupt(&game("mnk misere=yes").unwrap(), &path, FINDING, 100);
    assert!(!finish(&rules, &path, &expected));
}

#[test]
fn only_a_finished_table_discards_a_checkpoint() {
    let rules = game(MEDIUM).unwrap();
    let expected = solve(&rules);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.kalmar");
    interrupt(&rules, &path, FINDING, 20_000);
    let saved =
        || ["kalmar.partial", "kalmar.resume"].map(|it| fs::read(path.with_extension(it)).unwrap());
    let before = saved();

    let refused = general(&rules).depths(false).memory(Bytes(1)).solve(&path);
    assert!(matches!(refused, Err(Error::TooLarge(_))));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    let other = game("mnk").unwrap();
    interrupt(&other, &path, FINDING, 100);
    assert!(saved() == before);
    let files = Store::new(folder.path()).list().unwrap();
    assert!(files.len() == 4 && files.iter().all(|file| file.table == path));

    assert!(finish(&rules, &path, &expected));
    interrupt(&rules, &path, FINDING, 20_000);
    interrupt(&other, &path, FINDING, 100);
    assert!(finish(&other, &path, &solve(&other)));
}

fn refusal(rules: &Rules, memory: Bytes) -> String {
    let folder = tempfile::tempdir().unwrap();
    let solver = general(rules).memory(memory).estimate_time(None);
    let error = solver.solve(folder.path().join("table")).unwrap_err();
    assert!(matches!(error, Error::TooLarge(_)), "{error}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    error.to_string()
}

/// Random games of these hardly ever meet, so a sample says little more than that they are large.
#[test]
fn games_too_wide_to_sample_are_refused_before_any_work() {
    for member in ["enclos", "morro"] {
        let message = refusal(&game(member).unwrap(), Bytes(8 << 30));
        assert!(message.contains("estimated"), "{message}");
    }
}

#[test]
fn games_out_of_reach_are_refused_with_an_estimate() {
    for (member, cause) in [("connect-four", "256.0 MiB"), ("mnk size=19x19 line=5", "bits")] {
        let message = refusal(&game(member).unwrap(), Bytes(256 << 20));
        let told = [cause, "estimated", "solvable"];
        assert!(told.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn a_game_that_hides_its_size_from_random_play_is_stopped_by_the_budget() {
    let chain =
        |nodes| graph(&((1..nodes).map(|next| format!("x>{next};")).collect::<String>() + "x>"));
    let for_a_shorter = general(&chain(60_000)).plan().unwrap().memory;
    assert!(refusal(&chain(200_000), for_a_shorter).contains("of memory"));
}

#[test]
fn plans_are_exact_for_small_games_and_near_for_others() {
    assert_eq!(general(&game("mnk").unwrap()).plan().unwrap().entries, 765.0);
    for member in [MEDIUM, "connect-four size=4x4"] {
        let rules = game(member).unwrap();
        let plan = general(&rules).plan().unwrap();
        let table = Solved::by(general(&rules).memory(Bytes(plan.memory.0 / 2 * 3)));
        let entries = Verifier::new(&table).verify().unwrap().entries as f64;
        assert!((0.5..1.2).contains(&(plan.entries / entries)), "{member}: {plan:?}, {entries}");
    }
}
