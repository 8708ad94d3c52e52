//! Solves in pages against solves in memory. The ranks are threads here.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::games::game;
use crate::solve::Solver;
use crate::solve::cube::communicator::SingleProcess;
use crate::solve::cube::{Communicator, CubeGame};
use crate::table::Engine;
use crate::util::memory::Bytes;
use crate::util::progress::Progress;
use crate::{Error, Result};

struct ThreadRank {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Mutex<Receiver<Vec<u8>>>>,
}

impl Communicator for ThreadRank {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.to.len()
    }

    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        self.to.iter().zip(messages).for_each(|(to, message)| to.send(message).unwrap());
        self.from.iter().map(|from| from.lock().unwrap().recv().unwrap()).collect()
    }
}

fn communicators(size: usize) -> Vec<ThreadRank> {
    let member = |rank| ThreadRank { rank, to: Vec::new(), from: Vec::new() };
    let mut members: Vec<ThreadRank> = (0..size).map(member).collect();
    for pair in 0..size * size {
        let (sender, receiver) = channel();
        members[pair / size].to.push(sender);
        members[pair % size].from.push(Mutex::new(receiver));
    }
    members
}

/// Cancels a solve once it has asked a number of times.
struct CancelAfter {
    left: AtomicU32,
    notes: Mutex<String>,
}

impl CancelAfter {
    fn batches(batches: u32) -> CancelAfter {
        CancelAfter { left: batches.into(), notes: Mutex::default() }
    }
}

impl Progress for CancelAfter {
    fn note(&self, message: &str) {
        self.notes.lock().unwrap().push_str(message);
    }

    fn cancelled(&self) -> bool {
        self.left.try_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err()
    }
}

/// Solves with `size` ranks, in the least memory that it can.
fn solve_in_pages(solver: Solver, size: usize, path: &Path, progress: &dyn Progress) -> Result<()> {
    let work = |member: ThreadRank| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1 + size % 2).build().unwrap();
        pool.install(|| {
            let solver = solver.communicator(&member, path.parent().unwrap());
            let least = CubeGame::new(&solver, f64::INFINITY).unwrap().paged_cost(&solver).memory;
            let solver = solver.memory(least);
            match member.rank {
                0 => solver.progress(progress).solve(path).map(drop),
                _ => solver.assist(),
            }
        })
    };
    std::thread::scope(|scope| {
        let threads =
            communicators(size).into_iter().map(|member| scope.spawn(move || work(member)));
        threads.collect::<Vec<_>>().into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

fn in_memory(solver: Solver) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::read(solver.solve(folder.path().join("table")).unwrap().path()).unwrap()
}

/// Between them they have cycles, exits, half-moves, views, an endgame, and extra moves.
const GAMES: [(&str, bool); 9] = [
    ("shove-off", false),
    ("pentana", true),
    ("caesars size=4x3", true),
    ("quixo size=4x4", true),
    ("quixo size=4x4 misere=yes", false),
    ("six-mens-morris men=4", true),
    ("draughts size=6x6 rows=2 endgame=..3", true),
    ("connect-four size=5x4", true),
    ("dots-and-boxes size=3x2", true),
];

#[test]
fn any_number_of_ranks_write_the_same_table() {
    for (number, (member, depths)) in GAMES.into_iter().enumerate() {
        let (rules, folder) = (game(member).unwrap(), tempfile::tempdir().unwrap());
        let solver = Solver::new(&rules).depths(depths).engine(Engine::Cube);
        let path = folder.path().join("table");
        solve_in_pages(solver, 1 + number % 4, &path, &CancelAfter::batches(u32::MAX)).unwrap();
        assert!(std::fs::read(&path).unwrap() == in_memory(solver), "{member}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1, "{member}");
    }
}

#[test]
fn one_process_writes_the_same_table_from_the_ops_in_its_scratch() {
    let games = [
        ("pentana", true),
        ("pentana", false),
        ("teeko size=4x4", true),
        ("shove-off size=4x3 line=3 pieces=6", true),
        ("six-mens-morris men=4", true),
        ("draughts size=6x6 rows=2 endgame=..3", true),
        ("connect-four size=5x4", true),
    ];
    for (member, depths) in games {
        let (rules, folder) = (game(member).unwrap(), tempfile::tempdir().unwrap());
        let solver = Solver::new(&rules).depths(depths).engine(Engine::Cube);
        let paged = solver.communicator(&SingleProcess, folder.path());
        let least = CubeGame::new(&paged, f64::INFINITY).unwrap().paged_cost(&paged).memory;
        let expected = in_memory(solver);
        for more in [0, 32 << 20] {
            let path = folder.path().join(more.to_string());
            paged.memory(Bytes(least.0 + more)).solve(&path).unwrap();
            assert!(std::fs::read(&path).unwrap() == expected, "{member} {more}");
        }
    }
}

#[test]
fn a_cube_of_many_pages_is_solved_whole() {
    for member in [
        "push size=7x3 line=5 start=xxooxxo/ooxxoox/xxooxxo o",
        "mnk size=7x3 line=4 start=xxooxx./ooxxoo./xxooxo. x",
    ] {
        let rules = game(member).unwrap();
        let solver = Solver::new(&rules).engine(Engine::Cube);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        solve_in_pages(solver, 3, &path, &CancelAfter::batches(u32::MAX)).unwrap();
        assert!(std::fs::read(&path).unwrap() == in_memory(solver), "{member}");
    }
}

#[test]
fn a_solve_resumes_after_any_batch_with_another_number_of_ranks() {
    for (member, depths) in [("pentana", true), ("pentana", false), ("quixo size=4x4", true)] {
        let (rules, folder) = (game(member).unwrap(), tempfile::tempdir().unwrap());
        let solver = Solver::new(&rules).depths(depths);
        let path = folder.path().join("table");
        let attempt = |number: u32| {
            solve_in_pages(
                solver,
                1 + number as usize % 3,
                &path,
                &CancelAfter::batches(3 + number),
            )
        };
        let stops =
            (0..).take_while(|&number| matches!(attempt(number), Err(Error::Cancelled))).count();
        assert!(stops > 3, "{member}");
        assert!(std::fs::read(&path).unwrap() == in_memory(solver), "{member}");
    }
}

#[test]
fn a_solve_resumes_within_a_tier_from_memory_to_pages_and_back() {
    for (member, depths) in [("pentana", true), ("pentana", false), ("six-mens-morris men=4", true)]
    {
        let (rules, folder) = (game(member).unwrap(), tempfile::tempdir().unwrap());
        let solver = Solver::new(&rules).depths(depths).engine(Engine::Cube);
        let path = folder.path().join("table");
        let mut within_a_tier = 0;
        for number in 0.. {
            let listener =
                CancelAfter::batches(if number % 4 == 2 { 3 } else { 100 + 10 * number });
            let solved = match number % 4 {
                2 => solve_in_pages(solver, 2, &path, &listener),
                _ => solver.scratch(folder.path()).progress(&listener).solve(&path).map(drop),
            };
            let has_resumed = listener.notes.lock().unwrap().contains("the last checkpoint");
            within_a_tier += u32::from(has_resumed && number % 4 == 1);
            if !matches!(solved, Err(Error::Cancelled)) {
                solved.unwrap();
                break;
            }
        }
        assert!(within_a_tier > 0, "{member}");
        assert!(std::fs::read(&path).unwrap() == in_memory(solver), "{member}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1, "{member}");
    }
}

#[test]
fn a_damaged_journal_is_named_and_not_used() {
    let (rules, folder) = (game("pentana").unwrap(), tempfile::tempdir().unwrap());
    let solver = Solver::new(&rules).census(false);
    let path = folder.path().join("table");
    solve_in_pages(solver, 1, &path, &CancelAfter::batches(9)).unwrap_err();
    let journal = folder.path().join("table.scratch");
    let mut bytes = std::fs::read(&journal).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    std::fs::write(&journal, bytes).unwrap();
    let listener = CancelAfter::batches(u32::MAX);
    solve_in_pages(solver, 2, &path, &listener).unwrap();
    assert!(
        listener.notes.lock().unwrap().contains("table.scratch cannot all be used (it is damaged)")
    );
    assert!(std::fs::read(&path).unwrap() == in_memory(solver));
}

/// Cancels a solve once a file is longer than some number of bytes.
struct Limit(PathBuf, usize);

impl Progress for Limit {
    fn cancelled(&self) -> bool {
        self.0.metadata().is_ok_and(|file| file.len() > self.1 as u64)
    }
}

#[test]
fn half_a_written_tier_is_kept_with_or_without_the_journal() {
    let rules = game("oies").unwrap();
    let solver = Solver::new(&rules).depths(false);
    let expected = in_memory(solver);
    let stops = [("begun_reach", 100), ("begun/records", expected.len() / 2)];
    for ((begun, bytes), keeps_journal) in
        stops.into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        solve_in_pages(solver, 1, &path, &Limit(path.with_extension("partial"), bytes))
            .unwrap_err();
        let saved = std::fs::read(path.with_extension("resume")).unwrap();
        let saved: serde_json::Value = serde_json::from_slice(&saved[..saved.len() - 4]).unwrap();
        assert!(saved.pointer(&format!("/state/{begun}/0")).is_some(), "{begun}");
        if !keeps_journal {
            std::fs::remove_file(path.with_extension("scratch")).unwrap();
        }
        solver.scratch(folder.path()).solve(&path).unwrap();
        assert!(std::fs::read(&path).unwrap() == expected, "{begun}");
    }
}

#[test]
fn a_journal_that_was_not_yet_in_place_is_used() {
    let (rules, folder) = (game("pentana").unwrap(), tempfile::tempdir().unwrap());
    let solver = Solver::new(&rules).census(false);
    let path = folder.path().join("table");
    solve_in_pages(solver, 1, &path, &CancelAfter::batches(9)).unwrap_err();
    std::fs::rename(path.with_extension("scratch"), path.with_extension("scratch.new")).unwrap();
    let listener = CancelAfter::batches(u32::MAX);
    solve_in_pages(solver, 1, &path, &listener).unwrap();
    assert!(listener.notes.lock().unwrap().contains("resuming from the last checkpoint"));
    assert!(std::fs::read(&path).unwrap() == in_memory(solver));
}

#[test]
fn a_solve_with_no_scratch_keeps_the_journal_and_carries_on_from_it() {
    let (rules, folder) = (game("pentana").unwrap(), tempfile::tempdir().unwrap());
    let solver = Solver::new(&rules).engine(Engine::Cube).census(false);
    for batches in [0, 3, 9] {
        let path = folder.path().join(format!("after-{batches}"));
        solve_in_pages(solver, 1, &path, &CancelAfter::batches(batches)).unwrap_err();
        solver.progress(&CancelAfter::batches(0)).solve(&path).unwrap_err();
        assert!(path.with_extension("scratch").exists(), "{batches}");
        let listener = CancelAfter::batches(u32::MAX);
        solver.progress(&listener).solve(&path).unwrap();
        assert!(listener.notes.lock().unwrap().contains("resuming from the last checkpoint"));
        assert!(std::fs::read(&path).unwrap() == in_memory(solver), "{batches}");
    }
}
