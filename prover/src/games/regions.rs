//! Equivalent positions in games with no ends, where only the moves that can yet be made matter.
//!
//! A cell that no move can read is dead. Where the last mover wins, the live cells fall into
//! regions that are games of their own, and a small one counts only by its [value](super::values).
//!
//! A key numbers the letters that moves read from 1, and a dead cell or a small region is 0. The
//! number of the set of the small regions' values goes where no cell is:
//!
//! ```text
//!             63          48 47        0                 63        0
//! planes[0]   | set, low    | cells     |   or, with     | cells    |
//! planes[1]   | set, high   | cells     |   one letter   | set      |
//! ```

use std::sync::Mutex;

use dashmap::DashMap;
use kalmar_bitboards::Side;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::values::{Value, Values, ZERO};
use crate::bits::{fast, lowest, ones, tune};
use crate::rules::Rules;
use crate::rules::board::Board;
use crate::rules::position::{Atoms, EMPTY, Letters, Position};
use crate::rules::stencil::Stencil;

/// The most stencils of both sides for which regions are looked for.
const MAX_STENCILS: usize = 32;
/// What a region or a set takes in the tables, with their spare room and its share of the values.
const ENTRY_BYTES: usize = 160;

pub struct Regions {
    stencils: [Vec<Stencil>; 2],
    /// The letters that some move reads.
    read: Letters,
    all: u64,
    is_valued: bool,
    /// The most entries of each table.
    capacity: usize,
    /// The value of each region where it lies, and its negative.
    by_place: DashMap<[u64; 2], [Value; 2], FxBuildHasher>,
    /// Sets of values: the number of a set and one more value, which is not below the others.
    sets: DashMap<(u32, Value), u32, FxBuildHasher>,
    tables: Mutex<Tables>,
}

/// What the numbers in keys mean.
#[derive(Default, Serialize, Deserialize)]
pub struct Tables {
    values: Values,
    sets: Vec<(u32, Value)>,
    /// The value of each region by its letters and its instances, wherever it lies.
    #[serde(skip)]
    by_shape: FxHashMap<Vec<u16>, Value>,
    /// How many regions have been noted by their place.
    #[serde(skip)]
    places: usize,
}

/// The anchors of each stencil that may yet be played, and their cells.
struct Possible {
    anchors: [u64; MAX_STENCILS],
    cells: u64,
}

impl Regions {
    pub fn new(rules: &Rules, board: &Board, bytes: usize) -> Option<Regions> {
        let stencils = rules.moves.iter().flatten();
        let read = stencils.clone().flat_map(|it| &it.terms).fold(0, |letters, term| letters | term.fits);
        let has_room = read.count_ones() == 1 || board.all >> 48 == 0;
        let fits = read.count_ones() < 4 && stencils.count() <= MAX_STENCILS;
        (fits && rules.ends.iter().all(Vec::is_empty)).then(|| Regions {
            stencils: rules.moves.clone(),
            read,
            all: board.all,
            is_valued: has_room && rules.stuck < 0 && uses_up(rules) && tune!("K", 8.0) > 0.0,
            capacity: bytes / 3 / ENTRY_BYTES,
            by_place: DashMap::default(),
            sets: DashMap::default(),
            tables: Mutex::new(Tables { values: Values::new(), ..Tables::default() }),
        })
    }

    #[inline(always)]
    pub fn key(&self, position: &Position, board: &Board) -> Position {
        let atoms = position.atoms() & Atoms::of(self.read, self.all);
        let possible = self.possible(atoms);
        let (valued, set) = if self.is_valued { self.small_regions(atoms, &possible) } else { (0, 0) };
        let planes = self.planes(atoms, possible.cells ^ valued);
        let [a, b] = board.canonical(&Position { planes, ..*position }).planes;
        let set = u64::from(set);
        let planes = if self.read.count_ones() == 1 { [a, set] } else { [a | set << 48, b | set >> 16 << 48] };
        Position { planes, ..*position }
    }

    pub fn tables(&self) -> Tables {
        let tables = self.tables.lock().expect("no thread panics");
        Tables { values: tables.values.clone(), sets: tables.sets.clone(), ..Tables::default() }
    }

    /// Goes on with the numbers of an earlier search. No key may have been made yet.
    pub fn restore(&self, tables: Tables) {
        self.by_place.clear();
        self.sets.clear();
        for (number, &set) in (1..).zip(&tables.sets) {
            self.sets.insert(set, number);
        }
        *self.tables.lock().expect("no thread panics") = tables;
    }

    /// The instances that could be played if no piece ever went away.
    #[inline(always)]
    fn possible(&self, mut reached: Atoms) -> Possible {
        let mut possible = Possible { anchors: [0; MAX_STENCILS], cells: 0 };
        loop {
            let (before, sets) = (reached, reached.sets());
            for (anchors, stencil) in possible.anchors.iter_mut().zip(self.stencils.iter().flatten()) {
                *anchors = stencil.matches(&sets);
                for term in &stencil.terms {
                    possible.cells |= *anchors << term.shift;
                    reached |= Atoms::of(term.puts & self.read, *anchors << term.shift);
                }
            }
            if reached == before {
                return possible;
            }
        }
    }

    #[inline(always)]
    fn planes(&self, atoms: Atoms, cells: u64) -> [u64; 2] {
        let mut planes = [0; 2];
        for (number, letter) in (1u64..).zip(ones(self.read.into())) {
            planes[0] |= atoms.0[letter as usize] & cells & (number & 1).wrapping_neg();
            planes[1] |= atoms.0[letter as usize] & cells & (number >> 1).wrapping_neg();
        }
        planes
    }

    /// The cells of the small regions, and the number of the set of their values. Zeros and
    /// opposite values are left out of it.
    #[inline(always)]
    fn small_regions(&self, atoms: Atoms, possible: &Possible) -> (u64, u32) {
        let (mut valued, mut rest) = (0, possible.cells);
        let (mut values, mut count) = ([ZERO; 64], 0);
        while rest != 0 {
            let region = self.region(lowest(rest), possible);
            rest ^= region;
            if region.count_ones() > tune!("K", 8.0) as u32 {
                continue;
            }
            let Some([value, negative]) = self.value(atoms, region) else { continue };
            valued |= region;
            if let Some(place) = values[..count].iter().position(|&it| it == negative) {
                count -= 1;
                values[place] = values[count];
            } else if value != ZERO {
                values[count] = value;
                count += 1;
            }
        }
        values[..count].sort_unstable();
        let set = values[..count].iter().try_fold(0, |set, &value| self.with(set, value));
        set.map_or((0, 0), |set| (valued, set))
    }

    #[inline(always)]
    fn region(&self, mut region: u64, possible: &Possible) -> u64 {
        loop {
            let before = region;
            for (anchors, stencil) in possible.anchors.iter().zip(self.stencils.iter().flatten()) {
                region |= stencil.cover(anchors & stencil.touching(region));
            }
            if region == before {
                return region;
            }
        }
    }

    /// The number of a set with one more value, unless the tables are full.
    fn with(&self, set: u32, value: Value) -> Option<u32> {
        if let Some(number) = self.sets.get(&(set, value)) {
            return Some(*number);
        }
        let sets = &mut self.tables.lock().expect("no thread panics").sets;
        (sets.len() < self.capacity).then(|| {
            *self.sets.entry((set, value)).or_insert_with(|| {
                sets.push((set, value));
                sets.len() as u32
            })
        })
    }

    /// The value of a region and its negative, unless the tables are full.
    fn value(&self, atoms: Atoms, region: u64) -> Option<[Value; 2]> {
        let place = self.planes(atoms, region);
        if let Some(known) = self.by_place.get(&place) {
            return Some(*known);
        }
        let tables = &mut *self.tables.lock().expect("no thread panics");
        let value = self.value_of_shape(atoms & Atoms::of(self.read, region), tables)?;
        tables.places += 1;
        if tables.places.is_multiple_of(self.capacity) {
            self.by_place.clear();
        }
        let known = [value, tables.values.negative(value)];
        self.by_place.insert(place, known);
        Some(known)
    }

    fn value_of_shape(&self, atoms: Atoms, tables: &mut Tables) -> Option<Value> {
        let shape = fast!(self.shape(atoms));
        if let Some(&known) = tables.by_shape.get(&shape) {
            return Some(known);
        }
        if tables.by_shape.len() >= self.capacity {
            return None;
        }
        let mut options = [Vec::new(), Vec::new()];
        for side in Side::BOTH {
            for stencil in &self.stencils[side] {
                for instance in ones(stencil.matches(&atoms.sets())).map(|anchor| stencil.at(anchor)) {
                    let after = (atoms - Atoms::of(self.read, instance.written)) | instance.puts;
                    options[side].push(self.value_of_shape(after & Atoms::of(self.read, u64::MAX), tables)?);
                }
            }
        }
        let value = tables.values.of(options);
        tables.by_shape.insert(shape, value);
        Some(value)
    }

    /// The letters of the live cells, and then the possible instances of each stencil, as sets of
    /// those cells.
    #[inline(always)]
    fn shape(&self, atoms: Atoms) -> Vec<u16> {
        let possible = self.possible(atoms);
        let local = |cells: u64| {
            let mut local = 0;
            for cell in ones(cells) {
                local |= 1 << (possible.cells & ((1 << cell) - 1)).count_ones();
            }
            local
        };
        let mut shape = Vec::from_iter(self.planes(atoms, possible.cells).map(local));
        for (&anchors, stencil) in possible.anchors.iter().zip(self.stencils.iter().flatten()) {
            for anchor in ones(anchors) {
                shape.push(local(stencil.cover(1 << anchor)));
            }
            shape.push(0);
        }
        shape
    }
}

/// Whether every move leaves fewer empty cells, or every move leaves fewer pieces. A certificate
/// may value regions only then.
fn uses_up(rules: &Rules) -> bool {
    [EMPTY, !EMPTY].into_iter().any(|letters| {
        rules.moves.iter().flatten().all(|stencil| {
            let written = || stencil.terms.iter().filter(|term| term.puts != 0);
            let made = written().filter(|term| term.puts & letters != 0).count();
            written().filter(|term| term.fits & !letters == 0).count() > made
        })
    })
}
