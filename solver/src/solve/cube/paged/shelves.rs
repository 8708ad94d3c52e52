//! Where a member keeps its pages, compressed: in memory while there is room, and else on disk.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use zstd::bulk::{Compressor, Decompressor};

use super::scratch::{Filed, Scratch};
use super::tier::PagedTier;
use crate::Result;
use crate::solve::cube::kernel::Vector;
use crate::solve::cube::planes::{Planes, View, ViewMut};
use crate::solve::cube::stock::Stock;

/// A page is packed many times and soon replaced, so speed matters more than size.
const LEVEL: i32 = -16;

/// What the planes of a shelf mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// The lanes that are known to arise.
    Reach,
    /// Those of them whose steps have been followed.
    Followed,
    /// Best exits, and in the end verdicts.
    Values,
    /// The won and the lost lanes that a pass sees.
    Settled,
    /// The same with what the pass has added, in the pages where it has.
    Next,
}

/// The name of a shelf: a role, and a tier.
pub type Label = (Role, usize);

/// The planes of one page, compressed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Packed {
    planes: usize,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

#[derive(Clone)]
enum Kept {
    Held(Packed),
    Filed { planes: usize, filed: Filed },
}

/// A page that is on no shelf is all zeros. No two threads work on one page at once.
pub struct Shelves {
    /// Each with whether the journal has it.
    pages: Mutex<BTreeMap<(Label, usize), (Kept, bool)>>,
    /// The shelves that have been emptied since the journal was written.
    forgotten: Mutex<BTreeSet<Label>>,
    /// The memory of pages that are unpacked.
    pub stock: Stock,
    scratch: Scratch,
    /// The memory that is left for pages.
    room: AtomicU64,
}

impl Packed {
    /// All planes of so many vectors.
    pub fn new(view: View, vectors: usize) -> Packed {
        thread_local!(static ZSTD: RefCell<Compressor<'static>> = RefCell::default());
        let plain = bytemuck::cast_slice(&view.vectors[..vectors * view.stride]);
        let packed = ZSTD.with_borrow_mut(|zstd| {
            zstd.set_compression_level(LEVEL)?;
            zstd.compress(plain)
        });
        let mut bytes = packed.expect("zstd has room for the worst case");
        bytes.shrink_to_fit();
        Packed { planes: view.stride, bytes }
    }

    /// Fills the planes of as many vectors. Planes that it lacks are zero. `None` if it is damaged.
    pub fn unpack(&self, mut out: ViewMut) -> Option<()> {
        let planes = out.view().planes;
        if planes == self.planes {
            return self.decompress(out.flat());
        }
        let mut own = vec![Vector::ZERO; out.flat().len() / planes * self.planes];
        self.decompress(&mut own)?;
        let shared = planes.min(self.planes);
        for (out, own) in out.each().zip(own.chunks(self.planes)) {
            out[..shared].copy_from_slice(&own[..shared]);
            out[shared..].fill(Vector::ZERO);
        }
        Some(())
    }

    fn decompress(&self, out: &mut [Vector]) -> Option<()> {
        thread_local!(static ZSTD: RefCell<Decompressor<'static>> = RefCell::default());
        let out: &mut [u8] = bytemuck::cast_slice_mut(out);
        let len = ZSTD.with_borrow_mut(|zstd| zstd.decompress_to_buffer(&self.bytes, out)).ok()?;
        (len == out.len()).then_some(())
    }
}

impl Shelves {
    /// Shelves that keep up to `memory` bytes in memory, and the rest in a folder.
    pub fn new(folder: &Path, memory: u64) -> Shelves {
        Shelves {
            pages: Mutex::default(),
            forgotten: Mutex::default(),
            stock: Stock::default(),
            scratch: Scratch::new(folder),
            room: memory.into(),
        }
    }

    pub fn has(&self, label: Label, page: usize) -> bool {
        self.pages().contains_key(&(label, page))
    }

    /// The bytes of all its pages, and of those that the journal lacks.
    pub fn bytes(&self) -> [u64; 2] {
        self.pages().values().fold([0; 2], |[all, unsaved], (kept, is_saved)| {
            [all + kept.bytes(), unsaved + if *is_saved { 0 } else { kept.bytes() }]
        })
    }

    /// The shelves that have been emptied since the last call, and the pages that have been put or
    /// else `all` of them.
    pub fn take_changes(&self, all: bool) -> (BTreeSet<Label>, Vec<(Label, usize)>) {
        let mut changed = Vec::new();
        for (&place, (_, is_saved)) in self.pages().iter_mut() {
            let was_saved = std::mem::replace(is_saved, true);
            changed.extend((all || !was_saved).then_some(place));
        }
        (std::mem::take(&mut locked(&self.forgotten)), changed)
    }

    pub fn get(&self, label: Label, page: usize) -> Result<Option<Packed>> {
        let kept = self.pages().get(&(label, page)).map(|(kept, _)| kept.clone());
        let fetch = |kept| match kept {
            Kept::Held(packed) => Ok(packed),
            Kept::Filed { planes, filed } => {
                Ok(Packed { planes, bytes: self.scratch.read(filed)? })
            }
        };
        kept.map(fetch).transpose()
    }

    pub fn put(&self, label: Label, page: usize, packed: Packed) -> Result<()> {
        let less = |room: u64| room.checked_sub(packed.bytes.len() as u64);
        let kept = match self.room.try_update(Relaxed, Relaxed, less) {
            Ok(_) => Kept::Held(packed),
            Err(_) => {
                Kept::Filed { planes: packed.planes, filed: self.scratch.write(&packed.bytes)? }
            }
        };
        self.replace(label, page, kept);
        Ok(())
    }

    /// So many planes of one page.
    pub fn load(&self, role: Role, tier: &PagedTier, page: usize, count: usize) -> Result<Planes> {
        let vectors = tier.pages[page].vectors.len();
        let Some(packed) = self.get((role, tier.number()), page)? else {
            return Planes::of_part(&self.stock, vectors, count);
        };
        let mut planes = Planes::to_fill(&self.stock, vectors, count)?;
        self.unpack(&packed, planes.view_mut())?;
        Ok(planes)
    }

    pub fn store(&self, role: Role, tier: &PagedTier, page: usize, planes: &Planes) -> Result<()> {
        let packed = Packed::new(planes.view(), tier.pages[page].vectors.len());
        self.put((role, tier.number()), page, packed)
    }

    pub fn unpack(&self, packed: &Packed, out: ViewMut) -> Result<()> {
        packed.unpack(out).ok_or_else(|| self.scratch.damaged())
    }

    /// Moves the pages of one shelf to another, in place of those that are there.
    pub fn transfer(&self, from: Label, to: Label) {
        self.empty(from).into_iter().for_each(|(page, kept)| self.replace(to, page, kept));
    }

    pub fn forget(&self, label: Label) {
        self.empty(label).into_iter().for_each(|(_, kept)| self.release(kept));
    }

    /// The bytes that it has read from the disk, and those that it has written.
    pub fn traffic(&self) -> [u64; 2] {
        self.scratch.traffic()
    }

    fn empty(&self, label: Label) -> Vec<(usize, Kept)> {
        locked(&self.forgotten).insert(label);
        let mut pages = self.pages();
        let taken = pages.extract_if((label, 0)..=(label, usize::MAX), |_, _| true);
        taken.map(|((_, page), (kept, _))| (page, kept)).collect()
    }

    fn replace(&self, label: Label, page: usize, kept: Kept) {
        let old = self.pages().insert((label, page), (kept, false));
        old.into_iter().for_each(|(old, _)| self.release(old));
    }

    fn release(&self, kept: Kept) {
        match kept {
            Kept::Held(packed) => _ = self.room.fetch_add(packed.bytes.len() as u64, Relaxed),
            Kept::Filed { filed, .. } => self.scratch.release(filed),
        }
    }

    fn pages(&self) -> MutexGuard<'_, BTreeMap<(Label, usize), (Kept, bool)>> {
        locked(&self.pages)
    }
}

impl Kept {
    fn bytes(&self) -> u64 {
        match self {
            Kept::Held(packed) => packed.bytes.len() as u64,
            Kept::Filed { filed, .. } => filed.len.into(),
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
