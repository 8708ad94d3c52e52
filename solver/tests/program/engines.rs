//! The engines as a user meets them: vector paths, `count` and `bench`.

use std::fs;

use kalmar::internal::Simd;

use crate::support::Sandbox;

#[test]
fn every_vector_path_writes_the_same_table() {
    let sandbox = Sandbox::new();
    for game in ["shove-off size=4x3 line=3 pieces=6", "caesars size=4x3", "oies size=4x5"] {
        let table = |simd: &Simd| {
            let mut solve = sandbox.command(&format!("solve {game} --out table.kalmar"));
            assert!(solve.env("KALMAR_SIMD", simd.name()).output().unwrap().status.success());
            fs::read(sandbox.path("table.kalmar")).unwrap()
        };
        let tables: Vec<_> = Simd::supported().iter().map(table).collect();
        assert!(tables.iter().all(|table| *table == tables[0]), "{game}");
    }
}

#[test]
fn an_unknown_vector_path_is_refused() {
    let sandbox = Sandbox::new();
    let ran = sandbox.command("solve pentana").env("KALMAR_SIMD", "abacus").output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8(ran.stderr).unwrap().contains("portable"));
}

#[test]
fn both_engines_export_the_same_rows() {
    let sandbox = Sandbox::new();
    for game in
        ["quixo size=3x3", "caesars size=4x2 misere=yes", "pentana size=3x3", "oies size=4x3"]
    {
        for flags in ["", "--canonical --with weight,best"] {
            let [cube, general] = ["cube", "general"].map(|engine| {
                sandbox.ok(&format!("solve {game} --engine {engine} --out table.kalmar"));
                let csv = sandbox.ok(&format!("export table.kalmar {flags}"));
                let mut rows: Vec<_> = csv.lines().map(str::to_owned).collect();
                rows.sort();
                rows
            });
            assert!(cube.len() > 100 && cube == general, "{game} {flags}");
        }
    }
}

#[test]
fn all_boards_of_a_cube_table_can_be_counted() {
    let choose = |n: u64, k: u64| (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1));
    let rows = Sandbox::new().json("count quixo size=4x4 --all-boards");
    assert_eq!(rows.as_array().unwrap().len(), 17 * 18 / 2);
    for row in rows.as_array().unwrap() {
        let [x, o, wins, losses, draws] =
            ["x", "o", "wins", "losses", "draws"].map(|key| row[key].as_u64().unwrap());
        assert_eq!(wins + losses + draws, choose(16, x) * choose(16 - x, o), "{row}");
    }
}

#[test]
fn count_covers_what_can_arise_whatever_the_engine() {
    let sandbox = Sandbox::new();
    let csv = sandbox.ok("count tic-tac-toe --side o");
    assert_eq!(csv.lines().take(2).collect::<Vec<_>>(), ["x,o,wins,losses,draws", "1,0,0,0,9"]);
    for game in [
        "tic-tac-toe",
        "quixo size=3x3",
        "caesars size=3x3",
        "clobber size=3x3",
        "othello",
        "oies size=4x4",
    ] {
        let [cube, general] = ["cube", "general"].map(|engine| {
            sandbox.ok(&format!("solve {game} --engine {engine} --out {engine}"));
            ["x", "o"].map(|side| sandbox.ok(&format!("count {engine} --side {side}")))
        });
        assert_eq!(cube, general, "{game}");
    }
    sandbox.fails("count general --all-boards", 2, "only the positions that can arise");
    sandbox.ok("solve tic-tac-toe --engine cube --no-census --out uncounted");
    sandbox.fails("count uncounted", 2, "--all-boards");
}

#[test]
fn a_position_that_cannot_arise_is_unreachable_whatever_the_engine() {
    let sandbox = Sandbox::new();
    let board = |number: u32| {
        let cell = |cell: u32| ['.', 'x', 'o'][(number / 3u32.pow(cell) % 3) as usize];
        [0, 3, 6].map(|first| String::from_iter((first..first + 3).map(cell))).join("/")
    };
    let boards = (0..3u32.pow(9)).step_by(7).map(board);
    let batch = String::from_iter(boards.map(|board| format!("{board} x\n{board} o\n")));
    for game in ["tic-tac-toe", "quixo size=3x3", "clobber size=3x3", "ataxx size=3x3"] {
        let [cube, general] = ["cube", "general"].map(|engine| {
            sandbox.ok(&format!("solve {game} --engine {engine} --out {engine}"));
            sandbox.feed(&format!("probe {engine} --batch -"), &batch).out
        });
        assert!(cube == general && cube.contains("unreachable") && cube.contains("win"), "{game}");
    }
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn bench_measures_every_task() {
        let report = Sandbox::new().json("bench --threads 1");
        let rows = report["rows"].as_array().unwrap();
        let tasks: Vec<_> = rows.iter().map(|row| row["task"].as_str().unwrap()).collect();
        assert_eq!(tasks, ["solve", "solve", "solve", "search", "probe", "export"]);
        assert!(rows.iter().all(|row| row["count"].as_u64().unwrap() > 0));
        assert_eq!(report["vector_path"], Simd::chosen().unwrap().name());
    }
}
