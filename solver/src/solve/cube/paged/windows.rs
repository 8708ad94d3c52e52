//! The pages that a batch's steps lead to, a stretch at a time.
//!
//! All members go through the same windows together, and each fills in only the pages that it wants.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Desk;
use super::shelves::{Packed, Role};
use super::tier::{PagedTier, chunks};
use crate::Result;
use crate::solve::cube::index::Span;
use crate::solve::cube::kernel::Vector;
use crate::solve::cube::planes::{Planes, ViewMut, Window};
use crate::solve::cube::program::Op;

/// A flag for each page of a tier, which any thread may set.
pub struct Flags(pub Vec<AtomicBool>);

impl Flags {
    pub fn new(tier: &PagedTier, is_set: bool) -> Flags {
        Flags(tier.pages.iter().map(|_| is_set.into()).collect())
    }

    /// Sets those of the other cubes of some ops.
    pub fn mark<'a>(&self, tier: &PagedTier, ops: impl IntoIterator<Item = &'a Op>) {
        for op in ops {
            let flags = &self.0[tier.pages_of(op.other.cube as usize)];
            // Writing a flag that is set would only take it out of the other threads' caches.
            if !flags[0].load(Relaxed) {
                flags.iter().for_each(|flag| flag.store(true, Relaxed));
            }
        }
    }
}

pub struct Windows<'a> {
    desk: &'a Desk<'a>,
    tier: &'a PagedTier,
    /// For each member, whether it wants each page.
    wanted: Vec<Vec<bool>>,
    /// The pages of each window. No cube is in two.
    stretches: Vec<Range<usize>>,
    planes: Planes,
}

impl<'a> Windows<'a> {
    /// Windows of so many planes, in about so many `bytes`.
    pub fn new(
        desk: &'a Desk<'a>,
        tier: &'a PagedTier,
        planes: usize,
        bytes: u64,
        wanted: Flags,
    ) -> Result<Self> {
        let wanted: Vec<Vec<bool>> =
            desk.team.share(wanted.0.into_iter().map(AtomicBool::into_inner).collect());
        let most_vectors = bytes as usize / (planes * size_of::<Vector>());
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for page in (0..tier.pages.len()).filter(|&page| wanted.iter().any(|own| own[page])) {
            let end = tier.pages_of(tier.pages[page].cubes.start).end;
            match stretches.last_mut() {
                Some(last) if end <= last.end => {}
                Some(last) if tier.vectors_of(&(last.start..end)).len() <= most_vectors => {
                    last.end = end
                }
                _ => stretches.push(page..end),
            }
        }
        let longest = stretches.iter().map(|pages| tier.vectors_of(pages).len()).max();
        let planes = Planes::to_fill(&desk.shelves.stock, longest.unwrap_or(0), planes)?;
        Ok(Windows { desk, tier, wanted, stretches, planes })
    }

    /// Shows `look` each window of a shelf, with the numbers of its cubes.
    pub fn read(mut self, role: Role, mut look: impl FnMut(&Range<usize>, Window)) -> Result<()> {
        for pages in std::mem::take(&mut self.stretches) {
            let first = self.tier.vectors_of(&pages).start;
            for chunk in chunks(pages.clone(), self.desk.at_once) {
                self.fetch(role, chunk, first)?;
            }
            look(&self.tier.cubes_of(&pages), Window { view: self.planes.view(), first });
        }
        Ok(())
    }

    /// Lets `fill` set lanes in each window, from zeros, and adds them to the tier's reach. Sets
    /// the flag of each own page that `has_grown`.
    pub fn add(
        mut self,
        has_grown: &Flags,
        mut fill: impl FnMut(Range<usize>, &mut Planes),
    ) -> Result<()> {
        self.planes.view_mut().flat().par_chunks_mut(1 << 12).for_each(|it| it.fill(Vector::ZERO));
        for pages in std::mem::take(&mut self.stretches) {
            fill(self.tier.cubes_of(&pages), &mut self.planes);
            let first = self.tier.vectors_of(&pages).start;
            for chunk in chunks(pages, self.desk.at_once) {
                self.deliver(chunk, first, has_grown)?;
            }
        }
        Ok(())
    }

    /// Brings in some pages of a window that begins at the vector `first`.
    fn fetch(&mut self, role: Role, pages: Range<usize>, first: usize) -> Result<()> {
        let Desk { team, shelves, .. } = self.desk;
        let label = (role, self.tier.number());
        let asked = |page: usize| {
            let others = (0..team.size()).filter(|&it| it != team.rank() && self.wanted[it][page]);
            let others: Vec<usize> = others.collect();
            let packed = if others.is_empty() { None } else { shelves.get(label, page)? };
            Ok(others.into_iter().filter_map(|it| Some((it, (page, packed.clone()?)))).collect())
        };
        let parcels: Vec<Vec<_>> =
            self.desk.own(pages.clone()).into_par_iter().map(asked).collect::<Result<_>>()?;
        let arrived = BTreeMap::from_iter(team.post(parcels.concat()));
        self.wanted_of(pages, first).into_par_iter().try_for_each(|(page, mut planes)| {
            let own = shelves.get(label, page)?;
            match own.as_ref().or(arrived.get(&page)) {
                Some(packed) => shelves.unpack(packed, planes)?,
                None => planes.flat().fill(Vector::ZERO),
            }
            Ok(())
        })
    }

    /// Hands the lanes of some pages of a window to their owners, and leaves zeros.
    fn deliver(&mut self, pages: Range<usize>, first: usize, has_grown: &Flags) -> Result<()> {
        let (desk, tier) = (self.desk, self.tier);
        let count = self.planes.count();
        let merge = |page: usize, found: &[Vector]| {
            let mut reach = desk.shelves.load(Role::Reach, tier, page, count)?;
            let mut fresh = Vector::ZERO;
            for (known, &found) in reach.view_mut().flat().iter_mut().zip(found) {
                fresh |= found & !*known;
                *known |= found;
            }
            if fresh.any() {
                has_grown.0[page].store(true, Relaxed);
                desk.shelves.store(Role::Reach, tier, page, &reach)?;
            }
            Ok(())
        };
        let hand_over = |(page, mut found): (usize, ViewMut)| {
            let mut parcel = None;
            if found.flat().iter().any(|lanes| lanes.any()) {
                match desk.owner(page) {
                    owner if owner == desk.team.rank() => merge(page, found.flat())?,
                    owner => {
                        parcel = Some((
                            owner,
                            (page, Packed::new(found.view(), tier.pages[page].vectors.len())),
                        ))
                    }
                }
                found.flat().fill(Vector::ZERO);
            }
            Ok(parcel)
        };
        let parcels: Vec<_> =
            self.wanted_of(pages, first).into_par_iter().map(hand_over).collect::<Result<_>>()?;
        let mut arrived = desk.team.post(parcels.into_iter().flatten().collect());
        arrived.sort_unstable_by_key(|(page, _)| *page);
        arrived.par_chunk_by(|a, b| a.0 == b.0).try_for_each(|parcels| {
            parcels.iter().try_for_each(|(page, packed)| {
                let mut found =
                    Planes::to_fill(&desk.shelves.stock, tier.pages[*page].vectors.len(), count)?;
                desk.shelves.unpack(packed, found.view_mut())?;
                merge(*page, found.view().vectors)
            })
        })
    }

    /// The planes of those of some pages that this member wants.
    fn wanted_of(&mut self, pages: Range<usize>, first: usize) -> Vec<(usize, ViewMut<'_>)> {
        let shifted = |Span { cubes, vectors }: &Span| Span {
            cubes: cubes.clone(),
            vectors: vectors.start - first..vectors.end - first,
        };
        let spans: Vec<Span> = self.tier.pages[pages.clone()].iter().map(shifted).collect();
        let wanted = &self.wanted[self.desk.team.rank()];
        pages.zip(self.planes.split(&spans)).filter(|(page, _)| wanted[*page]).collect()
    }
}
