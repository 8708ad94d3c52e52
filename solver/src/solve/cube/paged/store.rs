//! The compressed pages of one rank: in memory up to a limit, and else on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Mutex;

use kalmar_system::lock;

use super::scratch_file::{FileSlot, ScratchFile};
use super::tier::PagedTier;
use crate::Result;
use crate::solve::cube::budget::Quota;
use crate::solve::cube::compressed::CompressedPage;
use crate::solve::cube::planes::{Planes, ViewMut};
use crate::solve::cube::pool::BufferPool;
use crate::solve::cube::schedule::{PageSet, Role};

#[derive(Clone)]
enum Location {
    Memory(CompressedPage),
    Disk(FileSlot),
}

/// A page that the store lacks is all zeros. No two threads work on one page at once.
pub struct PageStore {
    /// Each page, and whether it is dirty: changed since the journal was written.
    pages: Mutex<BTreeMap<(PageSet, usize), (Location, bool)>>,
    /// The sets that have been emptied since the journal was written.
    forgotten: Mutex<BTreeSet<PageSet>>,
    /// The buffers of decompressed pages.
    pub pool: BufferPool,
    pub file: ScratchFile,
    memory: Quota,
}

impl PageStore {
    /// A store that keeps pages in `memory` while that lasts, and the rest in a folder.
    pub fn new(folder: &Path, memory: Quota) -> PageStore {
        PageStore {
            pages: Mutex::default(),
            forgotten: Mutex::default(),
            pool: BufferPool::default(),
            file: ScratchFile::new(folder),
            memory,
        }
    }

    pub fn has(&self, set: PageSet, page: usize) -> bool {
        lock(&self.pages).contains_key(&(set, page))
    }

    /// The bytes of all pages, and of the dirty ones.
    pub fn bytes(&self) -> [u64; 2] {
        lock(&self.pages).values().fold([0; 2], |[all, dirty], (location, is_dirty)| {
            [all + location.bytes(), dirty + if *is_dirty { location.bytes() } else { 0 }]
        })
    }

    /// Marks everything as saved. Returns the emptied sets, and the dirty pages or else `all`
    /// pages.
    pub fn take_changes(&self, all: bool) -> (BTreeSet<PageSet>, Vec<(PageSet, usize)>) {
        let mut changed = Vec::new();
        for (&key, (_, is_dirty)) in lock(&self.pages).iter_mut() {
            if std::mem::take(is_dirty) || all {
                changed.push(key);
            }
        }
        (std::mem::take(&mut lock(&self.forgotten)), changed)
    }

    pub fn get(&self, set: PageSet, page: usize) -> Result<Option<CompressedPage>> {
        let location = lock(&self.pages).get(&(set, page)).map(|(location, _)| location.clone());
        Ok(match location {
            None => None,
            Some(Location::Memory(page)) => Some(page),
            Some(Location::Disk(slot)) => Some(CompressedPage(self.file.read(slot)?)),
        })
    }

    pub fn put(&self, set: PageSet, number: usize, page: CompressedPage) -> Result<()> {
        let location = match self.memory.take(page.0.len()) {
            true => Location::Memory(page),
            false => Location::Disk(self.file.write(&page.0)?),
        };
        self.replace(set, number, location);
        Ok(())
    }

    /// The first `count` planes of a page, decompressed.
    pub fn load(&self, role: Role, tier: &PagedTier, page: usize, count: usize) -> Result<Planes> {
        let vectors = tier.pages[page].vectors.len();
        let Some(compressed) = self.get((role, tier.number()), page)? else {
            return Planes::of_part(&self.pool, vectors, count);
        };
        let mut planes = Planes::to_fill(&self.pool, vectors, count)?;
        self.unpack(&compressed, 0, planes.view_mut())?;
        Ok(planes)
    }

    pub fn save(&self, role: Role, tier: &PagedTier, page: usize, planes: &Planes) -> Result<()> {
        self.put((role, tier.number()), page, tier.compress(page, planes.view()))
    }

    /// Fills `out` with a page's planes from the `first` on.
    pub fn unpack(&self, page: &CompressedPage, first: usize, out: ViewMut) -> Result<()> {
        page.unpack(first, out).ok_or_else(|| self.file.damaged())
    }

    /// Moves the pages of one set into another, where they replace the pages of the same numbers.
    pub fn merge(&self, from: PageSet, into: PageSet) {
        self.remove(from).into_iter().for_each(|(page, it)| self.replace(into, page, it));
    }

    pub fn forget(&self, set: PageSet) {
        self.remove(set).into_iter().for_each(|(_, location)| self.release(location));
    }

    fn remove(&self, set: PageSet) -> Vec<(usize, Location)> {
        lock(&self.forgotten).insert(set);
        let mut pages = lock(&self.pages);
        let removed = pages.extract_if((set, 0)..=(set, usize::MAX), |_, _| true);
        removed.map(|((_, page), (location, _))| (page, location)).collect()
    }

    fn replace(&self, set: PageSet, page: usize, location: Location) {
        let old = lock(&self.pages).insert((set, page), (location, true));
        old.into_iter().for_each(|(old, _)| self.release(old));
    }

    fn release(&self, location: Location) {
        match location {
            Location::Memory(page) => self.memory.give_back(page.0.len()),
            Location::Disk(slot) => self.file.release(slot),
        }
    }
}

impl Location {
    fn bytes(&self) -> u64 {
        match self {
            Location::Memory(page) => page.0.len() as u64,
            Location::Disk(slot) => slot.len.into(),
        }
    }
}
