//! Every coding against the planes that it was given, and the groups against the plain rules.

use kalmar_bitboards::internal::{Cubes, Expansion, Random};
use kalmar_bitboards::{Outcome, Rules};
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use super::codec::{GROUPED, LANE_BYTES, PLANES, TRANSPOSED};
use super::groups::Groups;
use super::transposed::Matrix;
use super::{Codec, Shape};
use crate::kernel::Simd;
use crate::table::{Classes, Engine, IndexRecord, Table};
use crate::{RulesFile, Solver, game};

fn solved(rules: &Rules) -> (Table, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let solver = Solver::new(rules).engine(Engine::Cube).census(false);
    (solver.solve(folder.path().join("table")).unwrap(), folder)
}

fn shape(table: &Table, record: &IndexRecord) -> Shape {
    table.cube_block(record, false).unwrap().shape
}

/// Planes of which some are constant, some sparse and some dense.
fn random_planes(count: usize, len: usize, random: &mut Random) -> Vec<u8> {
    let mut planes = Vec::new();
    for _ in 0..count {
        let kind = random.random_range(0..4);
        planes.extend((0..len).map(|_| if kind == 0 { random.random() } else { 255 * (kind % 2) }));
        if kind == 2 {
            let byte = planes.len() - 1 - random.random_range(0..len);
            planes[byte] ^= 1 << random.random_range(0..8);
        }
    }
    planes
}

#[test]
fn every_coding_gives_back_any_planes_and_refuses_a_frame_that_is_cut_short() {
    let mut random = Random::seed_from_u64(1);
    let mut tried = [0; 4];
    for member in ["connect-four size=4x4", "teeko size=4x3", "quixo size=3x3"] {
        let (table, _folder) = solved(&game(member).unwrap());
        let cubes = table.cubes().unwrap();
        for (record, simd) in table.index().iter().zip(Simd::supported().into_iter().cycle()) {
            let tier = record.tier as usize;
            let own = shape(&table, record);
            let len = own.len();
            let codings = [
                Some(PLANES),
                Some(LANE_BYTES),
                Matrix::of(&own).map(|_| TRANSPOSED),
                Groups::of(cubes, simd, tier, &own).map(|_| GROUPED),
            ];
            let codec = Codec::new(cubes, simd, tier, own);
            let decode = |plain| Codec::decode_verdicts(cubes, simd, record, plain).map(|it| it.1);
            for coding in codings.into_iter().flatten() {
                for count in
                    [2, 3, 8, 9, 10, 13].into_iter().filter(|&it| it <= 8 || coding != LANE_BYTES)
                {
                    let planes = random_planes(count, len, &mut random);
                    let mut plain = codec.plain_verdicts(&planes, coding);
                    assert!(
                        decode(plain.clone()) == Some(planes),
                        "{member} {tier} {coding} {count}"
                    );
                    let end = plain.len() - 2;
                    plain.drain(random.random_range(0..end)..end);
                    assert!(decode(plain).is_none(), "{member} {tier} {coding} {count}");
                    tried[usize::from(coding)] += 1;
                }
            }
            let codec = Codec::new(cubes, simd, tier, shape(&table, record));
            let reach = random_planes(cubes.views(), len, &mut random);
            let frame = codec.encode_reach(reach.clone());
            let plain = zstd::decode_all(&frame.bytes[..]).unwrap();
            assert!(codec.decode_reach(plain) == Some(reach), "{member} {tier}");
        }
    }
    assert!(tried.iter().all(|&count| count > 10), "{tried:?}");
}

/// The group that the manual gives a lane. `has_wins` is false where that group is said to be empty.
fn group_by_the_rules(rules: &Rules, key: Option<u128>, has_wins: bool) -> usize {
    let Some(key) = key else { return 0 };
    let batch = rules.batch();
    let mover = batch.side(key);
    let mut expansion = Expansion::default();
    batch.expand(&[key], &mut expansion).unwrap();
    let wins = |&child: &u128| batch.ending(child) == Some(Outcome::Won(mover));
    match batch.ending(key) {
        Some(Outcome::Draw) => 0,
        Some(Outcome::Won(winner)) if winner == mover => 1,
        Some(Outcome::Won(_)) => 2,
        None if has_wins && expansion.children.iter().any(wins) => 3,
        None => 4,
    }
}

/// Compares some lanes of each block that has groups, and counts them by their group.
fn check_groups(
    cubes: &dyn Cubes,
    rules: &Rules,
    tier: usize,
    shape: &Shape,
    has_wins: bool,
) -> [u32; 5] {
    let mut random = Random::seed_from_u64(tier as u64);
    let mut seen = [0; 5];
    let Some(groups) = Groups::of(cubes, Simd::chosen().unwrap(), tier, shape) else { return seen };
    for _ in 0..2000 {
        let slab = shape.slab(random.random_range(0..shape.layouts.len()));
        let lane = random.random_range(0..1 << slab.axes);
        let mut keys = Vec::new();
        cubes.keys(slab.layout, &[(slab.first + lane, 0)], &mut keys);
        let expected = group_by_the_rules(rules, keys[0], has_wins);
        let found = groups.of_lane(8 * slab.bytes.start + lane as usize);
        assert_eq!(found, Some(expected), "{rules}: {:?}", keys[0].map(|key| rules.unpack(key)));
        seen[expected] += 1;
    }
    seen
}

#[test]
fn the_groups_are_those_of_the_manual() {
    let played = |start: &str, moves: &str, ends: &str| {
        let text = format!("board = '4x3'\nstart = '{start}'\nmoves = [{moves}]\nends = [{ends}]");
        RulesFile::read("test", &text).unwrap().member([""; 0]).unwrap()
    };
    let file = |ends: &str| played("..../..../....", "'. -> x'", ends);
    let row = "'win if has(x x x)'";
    let members = [
        (file(row), true),
        (
            played("xxoo/ooxx/xxoo", "'x o -> . x'", "'win if has(x . o)', 'win if count(o) = 0'"),
            true,
        ),
        (played("x.../..../...o", "'[xo] [xo] . -> $2 $1 x', '. -> x'", row), true),
        (game("hex size=4x3").unwrap(), false),
        (file("'draw if has(x x o o)', 'win if has(x x x)'"), true),
        (
            file(
                "'lose if has(x o x o)', 'x wins if count(x@rank(1)) >= 3', 'o wins if has(o o o)'",
            ),
            true,
        ),
    ];
    for (rules, has_wins) in members {
        let (table, _folder) = solved(&rules);
        let mut seen = [0; 5];
        for record in table.index() {
            let shape = shape(&table, record);
            let own = check_groups(
                table.cubes().unwrap(),
                &rules,
                record.tier as usize,
                &shape,
                has_wins,
            );
            seen = std::array::from_fn(|group| seen[group] + own[group]);
        }
        assert!(seen[2] > 0 && seen[4] > 0, "{rules}: {seen:?}");
    }
}

#[test]
fn the_groups_of_a_large_connect_four_are_those_of_the_manual() {
    let rules = game("connect-four size=6x6").unwrap();
    let cubes = rules.batch().cubes().unwrap();
    let mut winning = 0;
    for layout in cubes.layouts(18).into_iter().filter(|&it| cubes.axes(it) == 13).step_by(2003) {
        let shape = Shape::new(cubes, vec![layout], 0, super::bytes_of(13)).unwrap();
        winning += check_groups(cubes, &rules, 18, &shape, true)[3];
    }
    assert!(winning > 0);
}

#[test]
#[cfg(feature = "web")]
fn a_table_of_any_format_has_the_same_entries_in_blocks_of_any_size() {
    let data = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let stored = ["format-1", "format-2", "format-3"].map(|it| data.join(it).read_dir().unwrap());
    let paths = stored.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut tables = Vec::from_iter(paths.filter_map(|path| Table::open(path).ok()));
    // Its cubes have enough axes to be split into runs of lanes.
    let (table, folder) = solved(&game("mnk size=4x4 line=4").unwrap());
    tables.push(table);

    let entries = |table: &Table| {
        let mut classes = Classes::default();
        for (number, record) in table.index().iter().enumerate() {
            table.uncached(number).unwrap().classes(table, 0..record.entries, &mut classes);
        }
        (classes.keys, classes.verdicts)
    };
    let (mut more_blocks, mut runs_of_lanes) = (0, 0);
    for (table, max_bytes) in tables.iter().flat_map(|table| [(table, 1), (table, 200)]) {
        let mut bytes = Vec::new();
        let mut write = |part: &[u8]| {
            bytes.extend(part);
            Ok(())
        };
        table.rewrite(max_bytes, &(), &mut write).unwrap();
        std::fs::write(folder.path().join("copy"), bytes).unwrap();
        let copy = Table::open(folder.path().join("copy")).unwrap();
        assert!(copy.summary() == table.summary() && entries(&copy) == entries(table), "{table:?}");
        more_blocks += copy.index().len() - table.index().len();
        let is_run = |record: &&IndexRecord| copy.cubes().is_some() && record.first as u32 != 0;
        runs_of_lanes += copy.index().iter().filter(is_run).count();
    }
    assert!(more_blocks > 100 && runs_of_lanes > 0, "{more_blocks} {runs_of_lanes}");
}
