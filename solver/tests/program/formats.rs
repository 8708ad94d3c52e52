//! The orders, samples and file formats of `export`, held to its plain CSV.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;

use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::{Value as Json, json};

use crate::support::Sandbox;

fn lines(csv: &str) -> Vec<&str> {
    csv.lines().skip(1).collect()
}

fn sorted(mut lines: Vec<&str>) -> Vec<&str> {
    lines.sort_unstable();
    lines
}

#[test]
fn a_shuffle_depends_on_the_seed_alone_and_loses_no_row() {
    let sandbox = Sandbox::new();
    for game in ["tic-tac-toe", "shove-off size=3x3 line=3 pieces=3"] {
        let export = |flags: &str| sandbox.ok(&format!("export {game} --with legal {flags}"));
        let plain = export("");
        let shuffled = export("--shuffle");
        assert!(export("--memory 200K") == plain);
        assert!(shuffled != plain && sorted(lines(&shuffled)) == sorted(lines(&plain)));
        assert!(export("--shuffle --memory 200K --threads 1") == shuffled);
        assert!(export("--shuffle --seed 1") != shuffled);
        for limit in [7, 3000] {
            let first = export(&format!("--shuffle --limit {limit} --memory 200K"));
            assert!(lines(&first) == lines(&shuffled)[..limit]);
        }
        let sample = export("--sample 500");
        assert!(sorted(lines(&export("--sample 500 --shuffle"))) == sorted(lines(&sample)));
    }
}

#[test]
fn a_balanced_sample_gives_what_a_scarce_value_cannot_fill_to_the_others() {
    let sandbox = Sandbox::new();
    let values = |flags: &str| {
        let csv = sandbox.ok(&format!("export tic-tac-toe --balance value {flags}"));
        let count = |value| lines(&csv).iter().filter(|row| row.contains(value)).count();
        ["win", "draw", "loss"].map(count)
    };
    assert_eq!(values("--sample 300"), [100; 3]);
    assert_eq!(values("--sample 4000 --shuffle"), [1466, 1068, 1466]);
    assert_eq!(values("--sample 9000"), [2836, 1068, 1574]);
    assert_eq!(values("--sample 10 --depth 1.."), [5, 0, 5]);
    assert_eq!(values("--sample 10 --value draw"), [0, 10, 0]);
    assert_eq!(values("--sample 300 --limit 150"), [100, 50, 0]);
    sandbox.fails("export tic-tac-toe --balance value", 2, "--sample");
}

#[test]
fn moves_come_with_the_verdicts_of_probe() {
    let sandbox = Sandbox::new();
    let csv = sandbox.ok("export tic-tac-toe --pieces 2 --with moves");
    let row = ".../ox./... x,win,5,a1:win:5 a3:win:5 b1:win:5 b3:win:5 c1:win:5 c3:win:5 c2:draw:";
    assert!(lines(&csv).contains(&row));
    for row in sandbox.json("export tic-tac-toe --sample 5 --with moves").as_array().unwrap() {
        let position = row["position"].as_str().unwrap();
        let probed = sandbox.json(&format!("probe tic-tac-toe --position '{position}'"));
        assert_eq!(row["moves"], probed["moves"]);
    }
}

#[test]
fn parquet_has_the_rows_of_json_and_the_info() {
    fn plain(field: &parquet::record::Field) -> Json {
        use parquet::record::Field;
        match field {
            Field::Null => Json::Null,
            Field::Int(number) => json!(number),
            Field::Str(text) => json!(text),
            Field::ListInternal(list) => list.elements().iter().map(plain).collect(),
            Field::Group(row) => row.get_column_iter().map(|it| (it.0, plain(it.1))).collect(),
            other => panic!("{other:?} has the wrong type"),
        }
    }
    let sandbox = Sandbox::new();
    sandbox.ok("solve tic-tac-toe");
    let export = "export tic-tac-toe --canonical --with best,legal,moves,weight";
    sandbox.ok(&format!("{export} --memory 1M --out t.parquet"));
    let file = SerializedFileReader::new(File::open(sandbox.path("t.parquet")).unwrap()).unwrap();
    assert!(file.num_row_groups() > 1);
    let rows = file.get_row_iter(None).unwrap();
    let rows: Json = rows.map(|row| plain(&parquet::record::Field::Group(row.unwrap()))).collect();
    assert!(rows == sandbox.json(export));
    let info = &file.metadata().file_metadata().key_value_metadata().unwrap()[0];
    let info: Json = serde_json::from_str(info.value.as_ref().unwrap()).unwrap();
    assert_eq!(info, sandbox.json("info tic-tac-toe"));
}

#[test]
fn npz_has_the_rows_of_csv() {
    let sandbox = Sandbox::new();
    let export = "export chek-ro size=4x3 line=3 --sample 200 --shuffle";
    let csv = sandbox.ok(export);
    sandbox.ok(&format!("{export} --out t.npz"));
    let mut expected = BTreeMap::<&str, Vec<u8>>::new();
    for row in lines(&csv) {
        let [board, counters, side, value, depth] = row.split([' ', ',']).collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let mut add = |name, bytes: &[u8]| expected.entry(name).or_default().extend(bytes);
        for letter in ['x', 'o'] {
            board.replace('/', "").chars().for_each(|it| add("board", &[(it == letter).into()]));
        }
        counters
            .split('-')
            .for_each(|it| add("counters", &it.parse::<i32>().unwrap().to_le_bytes()));
        add("side", &[(side == "o").into()]);
        add("value", &[u8::from(value == "win").wrapping_sub((value == "loss").into())]);
        add("depth", &depth.parse().unwrap_or(-1i32).to_le_bytes());
    }
    let mut archive = zip::ZipArchive::new(File::open(sandbox.path("t.npz")).unwrap()).unwrap();
    assert_eq!(archive.len(), expected.len());
    for (name, numbers) in expected {
        let mut bytes = Vec::new();
        archive.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
        let (header, rest) = bytes.split_at(10 + usize::from(bytes[8]));
        assert!(rest == numbers, "{name}");
        let shape = if name == "board" { "(200, 2, 3, 4,)" } else { "(200," };
        assert!(String::from_utf8_lossy(header).contains(shape), "{name}");
    }
}

#[test]
fn a_name_gets_its_format_or_a_refusal() {
    let sandbox = Sandbox::new();
    for name in ["t.xlsx", "t.XLS", "t.csv.xz", "t.parquet.gz", "t.npz --with moves"] {
        sandbox.fails(&format!("export mnk --out {name}"), 2, "");
    }
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0, "nothing is solved first");
    let object = r#"{"position":".../.../... x","value":"draw","depth":null}"#;
    for (name, text) in [
        ("t.tsv", "position\tvalue\tdepth\n.../.../... x\tdraw\t\n".to_owned()),
        ("t.jsonl", format!("{object}\n")),
        ("t.json", format!("[{object}\n]\n")),
    ] {
        sandbox.ok(&format!("export mnk --pieces 0 --out {name}"));
        assert_eq!(fs::read_to_string(sandbox.path(name)).unwrap(), text);
    }
}

#[test]
fn a_second_export_says_what_it_waits_for() {
    let sandbox = Sandbox::new();
    sandbox.ok("solve mnk");
    let first = File::create(sandbox.path(".t.csv.exporting")).unwrap();
    first.lock().unwrap();
    let mut second = sandbox.command("export mnk --out t.csv").spawn().unwrap();
    let mut note = [0; 29];
    second.stderr.as_mut().unwrap().read_exact(&mut note).unwrap();
    drop(first);
    assert!(second.wait().unwrap().success());
    assert_eq!(&note, b"note: waiting for the process");
}
