//! How fast the kernel reads during whole solves, beside a plain read of main memory.
//!
//! `cargo bench -p kalmar-benches --bench bandwidth -- [GAME...]`

use std::thread;
use std::time::Instant;

use kalmar::internal::{Simd, Trial, bytes_pulled};
use kalmar::{Solver, game};

const GAMES: [&str; 6] =
    ["shove-off", "pentana", "teeko", "quixo size=4x4", "caesars", "connect-four size=7x4"];
const GIB: f64 = (1 << 30) as f64;

/// The bytes a second that all cores read, each in order from memory of its own.
fn bandwidth() -> std::io::Result<f64> {
    const ROUNDS: u64 = 20;
    let simd = Simd::supported()[0];
    let cores = thread::available_parallelism()?.get();
    let mut trials: Vec<Trial> = (0..cores).map(|_| Trial::new(17, 512 << 20)).collect();
    let bytes: u64 = trials.iter().map(|trial| ROUNDS * trial.bytes()).sum();
    let began = Instant::now();
    thread::scope(|scope| {
        for trial in &mut trials {
            scope.spawn(move || {
                (0..ROUNDS).for_each(|_| std::hint::black_box(&mut *trial).read(simd))
            });
        }
    });
    Ok(bytes as f64 / began.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let named: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let bandwidth = bandwidth()?;
    println!("A plain read: {:.1} GiB/s\n", bandwidth / GIB);
    println!("| Solve | GiB read | GiB/s | Share of the bandwidth |\n|---|--:|--:|--:|");
    let folder = tempfile::tempdir()?;
    for name in if named.is_empty() { GAMES.map(String::from).to_vec() } else { named } {
        let (before, began) = (bytes_pulled(), Instant::now());
        Solver::new(&game(&name)?).solve(folder.path().join("table"))?;
        let bytes = (bytes_pulled() - before) as f64;
        let rate = bytes / began.elapsed().as_secs_f64();
        let share = 100.0 * rate / bandwidth;
        println!("| `{name}` | {:.2} | {:.1} | {share:.0}% |", bytes / GIB, rate / GIB);
    }
    Ok(())
}
