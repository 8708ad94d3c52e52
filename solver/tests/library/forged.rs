//! Tables that are wrong although every checksum is right. They are taken apart and put together
//! as `docs/table-format.md` says, so this tests that page too.

use std::fs;

use kalmar::{Bytes, Engine, Export, Solver, Table, Verifier, game};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Solved, general, graph};

const GAME: &str = "shove-off size=3x3 line=3 pieces=2";

/// A table file in pieces.
#[derive(Clone)]
struct Parts {
    blocks: Vec<Block>,
    header: Value,
}

#[derive(Clone)]
struct Block {
    /// Its record, up to the extents.
    record: Vec<u8>,
    /// The plain bytes of its verdicts, and of its reach.
    frames: [Vec<u8>; 2],
}

fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

impl Parts {
    fn of(table: &Table) -> Parts {
        let file = fs::read(table.path()).unwrap();
        let trailer = file.len() - 28;
        let [index, header] = [0, 8].map(|at| number(&file[trailer + at..][..8]) as usize);
        let frame = |extent: &[u8]| match number(&extent[8..12]) as usize {
            0 => Vec::new(),
            len => zstd::decode_all(&file[number(&extent[..8]) as usize..][..len]).unwrap(),
        };
        let block = |it: &[u8]| Block {
            record: it[..32].to_vec(),
            frames: [frame(&it[32..]), frame(&it[52..])],
        };
        let blocks = file[index..header].chunks(72).map(block).collect();
        Parts { blocks, header: serde_json::from_slice(&file[header..trailer]).unwrap() }
    }

    fn file(&self) -> Vec<u8> {
        let (magic, mut tail) = (b"\x89KALMAR\n", Vec::new());
        let version = self.header["format"].as_u64().unwrap_or(1) as u32;
        let mut file = [&magic[..], &version.to_le_bytes()].concat();
        for block in &self.blocks {
            tail.extend(&block.record);
            for plain in &block.frames {
                let stored = if plain.is_empty() {
                    Vec::new()
                } else {
                    zstd::encode_all(&plain[..], 1).unwrap()
                };
                tail.extend(if plain.is_empty() { 0 } else { file.len() as u64 }.to_le_bytes());
                let words = [stored.len() as u32, plain.len() as u32, crc32fast::hash(&stored)];
                tail.extend(words.map(u32::to_le_bytes).as_flattened());
                file.extend(stored);
            }
        }
        let offsets = [file.len(), file.len() + tail.len()];
        tail.extend(self.header.to_string().bytes());
        tail.extend(offsets.map(|offset| (offset as u64).to_le_bytes()).as_flattened());
        tail.extend(crc32fast::hash(&tail).to_le_bytes());
        [&file, &tail, &magic[..]].concat()
    }
}

impl Block {
    /// The keys and codes of a block of the general engine.
    fn entries(&self) -> Vec<(u128, u128)> {
        let leb128 = |bytes: &[u8]| {
            bytes.iter().rev().fold(0, |sum, &byte| sum << 7 | u128::from(byte & 127))
        };
        let numbers: Vec<u128> =
            self.frames[0].split_inclusive(|&byte| byte < 128).map(leb128).collect();
        let (gaps, codes) = numbers.split_at(numbers.len() / 2);
        let keys = gaps.iter().scan(number(&self.record[4..20]), |key, gap| {
            *key += gap;
            Some(*key)
        });
        keys.zip(codes.iter().copied()).collect()
    }

    fn edit(&mut self, alter: impl FnOnce(&mut Vec<(u128, u128)>)) {
        let mut entries = self.entries();
        alter(&mut entries);
        let mut last = number(&self.record[4..20]);
        let gaps = entries.iter().map(|entry| entry.0 - std::mem::replace(&mut last, entry.0));
        self.frames[0].clear();
        for mut number in gaps.chain(entries.iter().map(|entry| entry.1)) {
            while number > 127 {
                self.frames[0].push(number as u8 | 128);
                number >>= 7;
            }
            self.frames[0].push(number as u8);
        }
        self.record[28..].copy_from_slice(&(entries.len() as u32).to_le_bytes());
    }
}

struct Forger {
    honest: Solved,
    parts: Parts,
}

impl Forger {
    fn new(engine: Engine, depths: bool) -> Forger {
        let honest = Solved::by(Solver::new(&game(GAME).unwrap()).engine(engine).depths(depths));
        Forger { parts: Parts::of(&honest), honest }
    }

    /// A table like the honest one, but for what `alter` does.
    fn forge(&self, alter: impl FnOnce(&mut Parts)) -> kalmar::Result<Table> {
        let (mut parts, path) = (self.parts.clone(), self.honest.path().with_extension("forged"));
        alter(&mut parts);
        fs::write(&path, parts.file()).unwrap();
        Table::open(path)
    }

    fn complaint(&self, alter: impl FnOnce(&mut Parts)) -> String {
        Verifier::new(&self.forge(alter).unwrap()).verify().unwrap_err().to_string()
    }

    /// Whether a complaint has `words` and then an entry, as any of the positions that it stands for.
    fn names(&self, complaint: &str, words: &str, block: usize, entry: usize) -> bool {
        let stored = self.honest.rules().unpack(self.parts.blocks[block].entries()[entry].0);
        stored.class().iter().any(|position| complaint.contains(&format!("{words} {position}")))
    }
}

#[test]
fn an_unaltered_copy_passes() {
    for engine in [Engine::General, Engine::Cube] {
        let forger = Forger::new(engine, true);
        assert!(Verifier::new(&forger.forge(|_| ()).unwrap()).verify().unwrap().complete);
    }
}

#[test]
fn one_altered_entry_is_named() {
    for depths in [true, false] {
        let forger = Forger::new(Engine::General, depths);
        for (block, entries) in forger.parts.blocks.iter().map(Block::entries).enumerate().skip(1) {
            for (at, &(_, code)) in entries.iter().enumerate().step_by(17) {
                let wrong = if depths { code + 4 } else { (code + 1) % 3 };
                let complaint =
                    forger.complaint(|it| it.blocks[block].edit(|all| all[at].1 = wrong));
                assert!(forger.names(&complaint, "for", block, at), "{complaint}");
            }
        }
    }
}

#[test]
fn one_altered_lane_of_a_cube_is_found() {
    // The empty tray takes the first byte of a plane. Next comes a piece of the other side on a1.
    let complaint = Forger::new(Engine::Cube, false).complaint(|it| it.blocks[0].frames[0][1] ^= 1);
    assert!(complaint.contains("where the rules give"), "{complaint}");
}

#[test]
fn wins_that_only_support_each_other_are_found() {
    // Without its way out, the cycle of nodes 0 and 1 is a draw whose old values are consistent.
    let (won, drawn) = ("x>1 2; o>0; o=x", "x>1; o>0; o=x");
    let honest = Solved::by(general(&graph(won)).depths(false).census(false));
    assert!(Verifier::new(&honest).verify().unwrap().complete);
    let (mut parts, path) = (Parts::of(&honest), honest.path().with_extension("forged"));
    parts.header["summary"]["options"]["nodes"] = json!(drawn);
    fs::write(&path, parts.file()).unwrap();
    let forged = Table::open_for(path, &graph(drawn)).unwrap();
    let complaint = Verifier::new(&forged).verify().unwrap_err().to_string();
    assert!(complaint.contains("can go on for ever"), "{complaint}");
}

#[test]
fn a_table_without_depths_is_complete_only_if_its_wins_are_shown_to_end() {
    for (member, can_cycle) in [("dodgem size=3x3 misere=yes", true), ("mnk", false)] {
        for engine in [Engine::General, Engine::Cube] {
            let table =
                Solved::by(Solver::new(&game(member).unwrap()).engine(engine).depths(false));
            let is_complete =
                |memory| Verifier::new(&table).memory(memory).verify().unwrap().complete;
            assert_eq!([Bytes(1 << 30), Bytes(1000)].map(is_complete), [true, !can_cycle]);
        }
    }
}

#[test]
fn a_missing_entry_is_named() {
    let forger = Forger::new(Engine::General, true);
    let complaint = forger.complaint(|it| it.blocks[3].edit(|all| _ = all.remove(5)));
    assert!(forger.names(&complaint, "lacks its child", 3, 5), "{complaint}");
}

#[test]
fn a_sample_finds_widespread_damage() {
    let spoil = |all: &mut Vec<(u128, u128)>| all.iter_mut().step_by(9).for_each(|it| it.1 = 19);
    let forger = Forger::new(Engine::General, true);
    let table = forger.forge(|it| it.blocks[1..].iter_mut().for_each(|block| block.edit(spoil)));
    let error = Verifier::new(&table.unwrap()).sample(100).verify().unwrap_err().to_string();
    assert!(error.contains("where the rules give"), "{error}");
}

#[test]
fn a_wrong_header_is_found() {
    let forger = Forger::new(Engine::General, true);
    let complaint = forger.complaint(|it| {
        (it.header["summary"]["value"], it.header["summary"]["depth"]) = (json!("win"), json!(99));
    });
    assert!(complaint.contains("header gives win in 99"), "{complaint}");
    assert!(forger.complaint(|it| it.header["census"][0][4] = json!(2)).contains("census"));
    assert!(forger.complaint(|it| it.header["census"] = json!([])).contains("census"));
}

/// `KALMAR_FUZZ=N` makes N times as many.
#[test]
fn fuzzed_blocks_are_read_or_refused() {
    let times: usize = std::env::var("KALMAR_FUZZ").map_or(1, |times| times.parse().unwrap());
    let (mut random, mut refused) = (Random::seed_from_u64(1), 0);
    for engine in [Engine::General, Engine::Cube] {
        let forger = Forger::new(engine, true);
        for _ in 0..300 * times {
            let forged = forger.forge(|parts| {
                let chosen = random.random_range(0..parts.blocks.len());
                let Block { record, frames: [verdicts, reach] } = &mut parts.blocks[chosen];
                let mut targets = vec![record, verdicts, reach];
                targets.retain(|bytes| !bytes.is_empty());
                let bytes = targets.swap_remove(random.random_range(0..targets.len()));
                // A frame's structure is described at its end.
                let back = random.random_range(0..bytes.len()) >> random.random_range(0..8);
                *bytes.iter_mut().nth_back(back).unwrap() = random.random();
            });
            let read = forged.and_then(|table| {
                let exported = Export::default().write(&table, std::io::sink(), &());
                let counted = kalmar::count(&table, kalmar::Side::X, &());
                let line = table.line(&table.rules().start());
                Verifier::new(&table).verify().and(exported).and(counted).and(line)
            });
            refused += usize::from(read.is_err());
        }
    }
    assert!(refused > 300 * times);
}
