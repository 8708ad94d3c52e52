//! A reader of the tables of built-in games that uses nothing of Kalmar. Each part follows a section of the manual.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use serde_json::Value;

type Verdict = (&'static str, Option<u32>);

const MAGIC: &[u8] = b"\x89KALMAR\n";
const ROWS_OF_STONES: [&str; 7] =
    ["mnk", "tic-tac-toe", "peg-a-ro", "spoil-five", "pegity", "quintro", "quinio"];
/// The identity and the three turns.
const RAMP_SYMMETRIES: [usize; 4] = [0, 3, 5, 6];
const OWNER_CUBES: [&str; 4] = ["shove-off", "pentana", "quixo", "teeko"];

pub struct Reader {
    bytes: Vec<u8>,
    index: Vec<Record>,
    summary: Value,
    unpacked: RefCell<HashMap<u128, Rc<[u8]>>>,
}

struct Record([u8; 72]);

impl Record {
    fn place(&self) -> (u128, u128) {
        (number(&self.0[..4]), number(&self.0[4..20]))
    }

    fn entries(&self) -> usize {
        number(&self.0[28..32]) as usize
    }
}

fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u128::from(byte))
}

fn leb128(mut bytes: &[u8]) -> Vec<u128> {
    let mut numbers = Vec::new();
    while let Some(last) = bytes.iter().position(|&byte| byte < 0x80) {
        let digits = bytes.split_off(..=last).unwrap().iter();
        numbers.push(digits.rfold(0, |number, &byte| number << 7 | u128::from(byte & 0x7f)));
    }
    numbers
}

/// The bits of all `planes` at one bit of a block of coding 2.
fn transposed_code(mut data: &[u8], planes: usize, cubes: usize, len: usize, bit: usize) -> u32 {
    let [with_ones, with_zeros] = [(); 2].map(|()| {
        let last = data.iter().position(|&byte| byte < 0x80).unwrap();
        leb128(data.split_off(..=last).unwrap())[0] as u32
    });
    let lanes = 8 * len / cubes;
    let rows = cubes.next_multiple_of(8);
    let at = bit % lanes * rows + bit / lanes;
    let varying = Vec::from_iter((0..planes).filter(|it| (with_ones & with_zeros) >> it & 1 == 1));
    let mut code = with_ones & !with_zeros;
    for (number, layer) in varying.chunks(8).enumerate() {
        let data = &data[number * lanes * rows..];
        for (place, plane) in layer.iter().enumerate() {
            let bits = match layer.len() {
                1 => data[at / 8] >> (at % 8),
                2 => data[at / 4] >> (4 * place + at % 4),
                _ => data[at] >> place,
            };
            code |= u32::from(bits & 1) << plane;
        }
    }
    code ^= code >> 2 & 1;
    code ^ (code & 1) << 1
}

/// A letter for each cell, by its number.
#[derive(Clone, PartialEq)]
struct Board {
    width: usize,
    letters: Vec<char>,
}

impl Board {
    fn read(diagram: &str) -> Board {
        let letters = diagram.split('/').rev().flat_map(str::chars).collect();
        Board { width: diagram.split('/').next().unwrap().len(), letters }
    }

    fn cells(&self, letters: &str) -> u128 {
        self.letters.iter().rfold(0, |set, &it| set << 1 | u128::from(letters.contains(it)))
    }

    /// The board after a mirror from left to right (1), from top to bottom (2) and in the diagonal
    /// through a1 (4).
    fn image(&self, symmetry: usize) -> Board {
        let width = self.width;
        let height = self.letters.len() / width;
        let letter = |cell: usize| {
            let file = if symmetry & 1 == 0 { cell % width } else { width - 1 - cell % width };
            let rank = if symmetry & 2 == 0 { cell / width } else { height - 1 - cell / width };
            self.letters[if symmetry & 4 == 0 { rank * width + file } else { file * width + rank }]
        };
        Board { width, letters: (0..self.letters.len()).map(letter).collect() }
    }

    /// The board of Oies without its light cells.
    fn dark(&self) -> Board {
        let is_dark = |cell: &usize| (cell % self.width + cell / self.width) % 2 == 1;
        let letters = (0..self.letters.len()).filter(is_dark).map(|cell| self.letters[cell]);
        Board { width: 1, letters: letters.collect() }
    }
}

impl Reader {
    pub fn open(path: &Path) -> Reader {
        let bytes = std::fs::read(path).unwrap();
        let trailer = &bytes[bytes.len() - 28..];
        assert!(bytes.starts_with(MAGIC) && trailer.ends_with(MAGIC));
        assert!([1, 3].contains(&number(&bytes[8..12])));
        let [index, header] = [0, 8].map(|at| number(&trailer[at..at + 8]) as usize);
        let checksum = crc32fast::hash(&bytes[index..bytes.len() - 12]);
        assert_eq!(u128::from(checksum), number(&trailer[16..20]));
        let json: Value = serde_json::from_slice(&bytes[header..bytes.len() - 28]).unwrap();
        let index = bytes[index..header].as_chunks().0.iter().copied().map(Record).collect();
        Reader { index, summary: json["summary"].clone(), bytes, unpacked: RefCell::default() }
    }

    /// Whether the manual gives this table's addresses.
    pub fn knows_game(&self) -> bool {
        let game = self.game();
        let has_cubes = self.summary["engine"] == "cube";
        has_cubes || game == "oies" || ROWS_OF_STONES.contains(&game) || OWNER_CUBES.contains(&game)
    }

    pub fn probe(&self, position: &str) -> Option<Verdict> {
        let (diagrams, side) = position.rsplit_once(' ').unwrap();
        let boards: Vec<Board> = diagrams.split(' ').map(Board::read).collect();
        let side = u128::from(side == "o");
        let (value, depth) = match self.summary["engine"].as_str().unwrap() {
            "general" => self.in_keys(&boards, side)?,
            _ => self.in_cubes(&boards, side)?,
        };
        Some((value, (value != "draw" && self.summary["has_depths"] == true).then_some(depth)))
    }

    fn game(&self) -> &str {
        self.summary["game"].as_str().unwrap()
    }

    fn board_symmetries(&self, board: &Board) -> Vec<usize> {
        match self.game() {
            "pentana" => vec![0, 1],
            _ if self.summary["options"]["entries"] == "ramps" => RAMP_SYMMETRIES.to_vec(),
            _ if board.width.pow(2) == board.letters.len() => (0..8).collect(),
            _ => (0..4).collect(),
        }
    }

    fn uses_symmetry(&self) -> bool {
        let Some(start) = self.summary["options"]["start"].as_str() else { return true };
        let board = Board::read(start.split(' ').next().unwrap());
        let has_faces = self.game() == "caesars" && board.cells("xoXO") != 0;
        !has_faces && self.board_symmetries(&board).iter().all(|&it| board.image(it) == board)
    }

    fn images(&self, board: &Board) -> impl Iterator<Item = Board> {
        let used = if self.uses_symmetry() { self.board_symmetries(board) } else { vec![0] };
        used.into_iter().map(|symmetry| board.image(symmetry))
    }

    fn record(&self, tier: u32, address: u128) -> Option<&Record> {
        let record = self.index.iter().rfind(|record| record.place() <= (tier.into(), address))?;
        (record.place().0 == tier.into()).then_some(record)
    }

    fn frame(&self, extent: &[u8]) -> Rc<[u8]> {
        let unpack = || {
            let stored =
                &self.bytes[number(&extent[..8]) as usize..][..number(&extent[8..12]) as usize];
            assert_eq!(u128::from(crc32fast::hash(stored)), number(&extent[16..20]));
            let plain = zstd::decode_all(stored).unwrap();
            assert_eq!(plain.len() as u128, number(&extent[12..16]));
            plain.into()
        };
        self.unpacked.borrow_mut().entry(number(&extent[..8])).or_insert_with(unpack).clone()
    }

    fn in_keys(&self, boards: &[Board], side: u128) -> Option<(&'static str, u32)> {
        let (cells, [x, o]) = match boards {
            [x, o] => (x.dark().letters.len(), [x.dark().cells("x"), o.dark().cells("o")]),
            _ => {
                let sets = self.images(&boards[0]).map(|it| [it.cells("x"), it.cells("o")]);
                (boards[0].letters.len(), sets.min()?)
            }
        };
        let key = side << (2 * cells) | o << cells | x;
        let record = self.record(x.count_ones() + o.count_ones(), key)?;
        let numbers = leb128(&self.frame(&record.0[32..52]));
        let (distances, codes) = numbers.split_at(record.entries());
        let mut keys = distances.iter().scan(record.place().1, |key, distance| {
            *key += distance;
            Some(*key)
        });
        Some(match codes[keys.position(|found| found == key)?] as u32 {
            0 => ("draw", 0),
            code if code % 2 == 1 => ("loss", code / 2),
            code => ("win", code / 2 - 1),
        })
    }

    /// The tier, the layout, and the bits of the lane.
    fn cube_address(&self, boards: &[Board], side: u128) -> (u32, u128, Vec<bool>) {
        let board = &boards[0];
        let pieces = board.cells("xoXO").count_ones();
        let occupants = |board: Board| board.letters.into_iter().filter(|&it| it != '.');
        match self.game() {
            "oies" => {
                let lane = boards[1].dark().letters.iter().map(|&it| it == 'o').collect();
                (0, board.dark().cells("x") << 1 | side, lane)
            }
            "caesars" => {
                let layout = |board: &Board| board.cells("xoXO") << 32 | board.cells("xX");
                let least = self.images(board).min_by_key(layout).unwrap();
                let mut first_is_upper = [None; 2];
                let mut lane = Vec::new();
                for letter in occupants(least.clone()) {
                    let first = &mut first_is_upper[usize::from("oO".contains(letter))];
                    match *first {
                        _ if !self.uses_symmetry() => lane.push(letter.is_uppercase()),
                        None => *first = Some(letter.is_uppercase()),
                        Some(is_upper) => lane.push(letter.is_uppercase() != is_upper),
                    }
                }
                (2 * pieces, layout(&least), lane)
            }
            game => {
                let is_turned = side == 1 && ["pentana", "teeko"].contains(&game);
                let board = board.image(if is_turned { 2 } else { 0 });
                let least = self.images(&board).min_by_key(|it| it.cells("xo")).unwrap();
                let tier = if ["quixo", "teeko"].contains(&game) { pieces } else { 0 };
                let layout = u128::from(pieces) << 56 | least.cells("xo");
                (tier, layout, occupants(least).map(|it| it == ['x', 'o'][side as usize]).collect())
            }
        }
    }

    /// The lanes of a layout have so many bits.
    fn axes(&self, layout: u128, of_probed: usize) -> usize {
        let in_caesars = (layout >> 32).count_ones() as usize;
        match self.game() {
            "oies" => of_probed,
            "caesars" if self.uses_symmetry() => in_caesars.saturating_sub(2),
            "caesars" => in_caesars,
            _ => (layout >> 56) as usize,
        }
    }

    fn in_cubes(&self, boards: &[Board], side: u128) -> Option<(&'static str, u32)> {
        let (tier, layout, bits) = self.cube_address(boards, side);
        let lane = bits.iter().rfold(0, |lane, &bit| lane << 1 | usize::from(bit));
        let record = self.record(tier, layout << 32 | lane as u128)?;
        let plain = self.frame(&record.0[32..52]);
        let [ref body @ .., planes, coding] = plain[..] else { panic!("the block is empty") };
        let plane_bytes = record.entries() / 16;
        let (data, later) = match coding {
            0 | 1 => body.split_at(plane_bytes * usize::from([planes, 8][coding as usize])),
            _ => {
                let end = body.iter().position(|&byte| byte == 0).unwrap();
                (&body[end + 1..], &body[..end])
            }
        };

        let first = record.place().1;
        let mut bit = 0;
        let mut current = first >> 32;
        let mut distances = leb128(later).into_iter();
        while current != layout {
            bit += usize::max(8, 1 << self.axes(current, bits.len()));
            current += distances.next()?;
        }
        bit += lane - first as u32 as usize;
        let on = |data: &[u8], plane: usize| data[plane * plane_bytes + bit / 8] >> (bit % 8) & 1;

        if self.summary["has_census"] == true {
            let reach = self.frame(&record.0[52..72]);
            let is_xored = reach[2 * plane_bytes];
            let by_side = [on(&reach, 0), on(&reach, 1) ^ on(&reach, 0) & is_xored];
            (by_side[side as usize] == 1).then_some(())?;
        }
        let code = match coding {
            0 => (0..planes.into()).map(|plane| u32::from(on(data, plane)) << plane).sum(),
            1 => u32::from(data[bit]),
            2 => transposed_code(data, planes.into(), leb128(later).len() + 1, plane_bytes, bit),
            _ => panic!("coding {coding} needs the rules"),
        };
        Some((["draw", "win", "loss"][code as usize % 4], code >> 2))
    }
}
