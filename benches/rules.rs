//! Move generation and canonical forms.

use criterion::{Criterion, Throughput};
use kalmar::{Position, game};

const GAMES: [&str; 6] = ["shove-off", "pentana", "caesars", "oies", "quixo", "connect-four"];

/// The positions of some games that are played by a fixed, scattered choice of moves.
fn positions(start: &Position) -> Vec<Position> {
    let mut position = start.clone();
    let next = |ply: usize| {
        let moves = position.moves();
        position = moves.get(ply * 7919 % moves.len().max(1)).map_or(start, |it| &it.to).clone();
        position.clone()
    };
    (0..1000).map(next).collect()
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for name in GAMES {
        let positions = positions(&game(name).expect("it is in the catalogue").start());
        let mut walks: Vec<_> = positions.iter().map(Position::walk).collect();
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(walks.len() as u64));
        group.bench_function("moves", |bencher| {
            bencher.iter(|| {
                walks.iter_mut().flat_map(|walk| walk.expand()).map(|it| it.moves()).sum::<usize>()
            });
        });
        group.bench_function("canonical form", |bencher| {
            bencher.iter(|| walks.iter().filter_map(|walk| walk.class_key()).max());
        });
    }
    criterion.final_summary();
}
