//! The cube kernel on each vector path, beside a plain read of the same bytes.

use criterion::{Criterion, Throughput};
use kalmar::internal::{Simd, Trial};

/// Cubes of Teeko's size, of one vector, of Shove Off's and of Quixo's, in the cache and in memory.
const CASES: [(&str, u32, usize); 6] = [
    ("8 axes in 256 KiB", 8, 256 << 10),
    ("9 axes in 256 KiB", 9, 256 << 10),
    ("12 axes in 256 KiB", 12, 256 << 10),
    ("17 axes in 256 KiB", 17, 256 << 10),
    ("14 axes in 512 MiB", 14, 512 << 20),
    ("17 axes in 512 MiB", 17, 512 << 20),
];

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let paths = Simd::supported();
    for (name, axes, bytes) in CASES {
        let mut trial = Trial::new(axes, bytes);
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Bytes(trial.bytes()));
        group.bench_function("read", |bencher| bencher.iter(|| trial.read(paths[0])));
        for &simd in &paths {
            group.bench_function(simd.name(), |bencher| bencher.iter(|| trial.pull(simd)));
        }
    }
    let mut trial = Trial::new(14, 4 << 20);
    let mut group = criterion.benchmark_group("routes of 14 axes");
    group.throughput(Throughput::Elements(trial.cubes()));
    for &simd in &paths {
        group.bench_function(simd.name(), |bencher| bencher.iter(|| trial.route(simd)));
    }
    group.finish();
    criterion.final_summary();
}
