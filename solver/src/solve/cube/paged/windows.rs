//! The pages that a batch's steps lead to, a range at a time.
//!
//! All ranks go through the same windows together, and each fills in only the pages that it wants.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Context;
use super::tier::PagedTier;
use crate::Result;
use crate::kernel::Vector;
use crate::solve::cube::index::{Span, chunks};
use crate::solve::cube::planes::{Planes, ViewMut, Window};
use crate::solve::cube::schedule::Role;

/// The cubes of a tier that some ops lead to, which any thread may add to.
///
/// A flag stands for a run of cubes that is no longer than a page tends to be, so all stay in the
/// CPU cache.
pub struct Wanted {
    flags: Vec<AtomicBool>,
    shift: u32,
}

impl Wanted {
    pub fn new(tier: &PagedTier) -> Wanted {
        let shift = (tier.index.cubes() / tier.pages.len().max(1)).max(1).ilog2();
        let runs = 0..tier.index.cubes().div_ceil(1 << shift);
        Wanted { flags: runs.map(|_| false.into()).collect(), shift }
    }

    #[inline(always)]
    pub fn mark(&self, cubes: impl Iterator<Item = u32>) {
        for cube in cubes {
            let flag = &self.flags[(cube >> self.shift) as usize];
            // Writing a flag that is set would only take it out of the other threads' caches.
            if !flag.load(Relaxed) {
                flag.store(true, Relaxed);
            }
        }
    }

    fn has(&self, Span { cubes, .. }: &Span) -> bool {
        let runs = cubes.start >> self.shift..=(cubes.end - 1) >> self.shift;
        self.flags[runs].iter().any(|flag| flag.load(Relaxed))
    }
}

pub struct Windows<'a> {
    context: &'a Context<'a>,
    tier: &'a PagedTier,
    /// For each rank, whether it wants each page.
    wanted: Vec<Vec<bool>>,
    /// The pages of each window. No cube is in two.
    ranges: Vec<Range<usize>>,
    planes: Planes,
    /// The number of the first of them.
    first_plane: usize,
}

impl<'a> Windows<'a> {
    /// Windows over some `planes` of the `wanted` pages, each of about `bytes`.
    pub fn new(
        context: &'a Context<'a>,
        tier: &'a PagedTier,
        planes: Range<usize>,
        bytes: u64,
        wanted: Wanted,
    ) -> Result<Self> {
        let wanted: Vec<Vec<bool>> = context
            .communicator
            .all_gather(tier.pages.iter().map(|page| wanted.has(page)).collect());
        let max_vectors = bytes as usize / (planes.len() * size_of::<Vector>());
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for page in (0..tier.pages.len()).filter(|&page| wanted.iter().any(|own| own[page])) {
            let end = tier.end_of_cube(page);
            match ranges.last_mut() {
                Some(last) if end <= last.end => {}
                Some(last) if tier.vectors_of(&(last.start..end)).len() <= max_vectors => {
                    last.end = end
                }
                _ => ranges.push(page..end),
            }
        }
        let longest = ranges.iter().map(|pages| tier.vectors_of(pages).len()).max();
        let first_plane = planes.start;
        let planes = Planes::to_fill(&context.store.pool, longest.unwrap_or(0), planes.len())?;
        Ok(Windows { context, tier, wanted, ranges, planes, first_plane })
    }

    /// Shows `look` each window of a role, with the numbers of its cubes.
    pub fn read(
        mut self,
        role: Role,
        mut look: impl FnMut(&Range<usize>, Window) -> Result<()>,
    ) -> Result<()> {
        for pages in std::mem::take(&mut self.ranges) {
            let first = self.tier.vectors_of(&pages).start;
            for chunk in chunks(pages.clone(), self.context.chunk_pages) {
                self.fetch(role, chunk, first)?;
            }
            let window = Window { view: self.planes.view(), first, first_plane: self.first_plane };
            look(&self.tier.cubes_of(&pages), window)?;
        }
        Ok(())
    }

    /// Lets `fill` set lanes in each window, from zeros, and adds them to the tier's reach. Sets
    /// the flag of each own page that `has_grown`.
    pub fn add(
        mut self,
        has_grown: &[AtomicBool],
        mut fill: impl FnMut(Range<usize>, &mut Planes),
    ) -> Result<()> {
        self.planes.view_mut().flat().par_chunks_mut(1 << 12).for_each(|it| it.fill(Vector::ZERO));
        for pages in std::mem::take(&mut self.ranges) {
            fill(self.tier.cubes_of(&pages), &mut self.planes);
            let first = self.tier.vectors_of(&pages).start;
            for chunk in chunks(pages, self.context.chunk_pages) {
                self.deliver(chunk, first, has_grown)?;
            }
        }
        Ok(())
    }

    /// Brings in some pages of a window that begins at the vector `first`.
    fn fetch(&mut self, role: Role, pages: Range<usize>, first: usize) -> Result<()> {
        let Context { communicator, store, .. } = self.context;
        let set = (role, self.tier.number());
        let asked = |page: usize| {
            let others = (0..communicator.size())
                .filter(|&it| it != communicator.rank() && self.wanted[it][page]);
            let others: Vec<usize> = others.collect();
            let compressed = if others.is_empty() { None } else { store.get(set, page)? };
            Ok(others
                .into_iter()
                .filter_map(|it| Some((it, (page, compressed.clone()?))))
                .collect())
        };
        let messages: Vec<Vec<_>> = self
            .context
            .communicator
            .own_pages(pages.clone())
            .into_par_iter()
            .map(asked)
            .collect::<Result<_>>()?;
        let arrived = BTreeMap::from_iter(communicator.all_to_all(messages.concat()));
        let first_plane = self.first_plane;
        self.wanted_of(pages, first).into_par_iter().try_for_each(|(page, mut planes)| {
            let own = store.get(set, page)?;
            match own.as_ref().or(arrived.get(&page)) {
                Some(compressed) => store.unpack(compressed, first_plane, planes)?,
                None => planes.flat().fill(Vector::ZERO),
            }
            Ok(())
        })
    }

    /// Hands the lanes of some pages of a window to their owners, and leaves zeros.
    fn deliver(
        &mut self,
        pages: Range<usize>,
        first: usize,
        has_grown: &[AtomicBool],
    ) -> Result<()> {
        let (context, tier) = (self.context, self.tier);
        let count = self.planes.count();
        let merge = |page: usize, found: &[Vector]| {
            let mut reach = context.store.load(Role::Reach, tier, page, count)?;
            let mut fresh = Vector::ZERO;
            for (known, &found) in reach.view_mut().flat().iter_mut().zip(found) {
                fresh |= found & !*known;
                *known |= found;
            }
            if fresh.any() {
                has_grown[page].store(true, Relaxed);
                context.store.save(Role::Reach, tier, page, &reach)?;
            }
            Ok(())
        };
        let hand_over = |(page, mut found): (usize, ViewMut)| {
            let mut message = None;
            if found.flat().iter().any(|lanes| lanes.any()) {
                match context.communicator.owner(page) {
                    owner if owner == context.communicator.rank() => merge(page, found.flat())?,
                    owner => message = Some((owner, (page, tier.compress(page, found.view())))),
                }
                found.flat().fill(Vector::ZERO);
            }
            Ok(message)
        };
        let messages: Vec<_> =
            self.wanted_of(pages, first).into_par_iter().map(hand_over).collect::<Result<_>>()?;
        let mut arrived = context.communicator.all_to_all(messages.into_iter().flatten().collect());
        arrived.sort_unstable_by_key(|(page, _)| *page);
        arrived.par_chunk_by(|a, b| a.0 == b.0).try_for_each(|messages| {
            messages.iter().try_for_each(|(page, compressed)| {
                let mut found =
                    Planes::to_fill(&context.store.pool, tier.pages[*page].vectors.len(), count)?;
                context.store.unpack(compressed, 0, found.view_mut())?;
                merge(*page, found.view().vectors)
            })
        })
    }

    /// The planes of each of some pages that this rank wants.
    fn wanted_of(&mut self, pages: Range<usize>, first: usize) -> Vec<(usize, ViewMut<'_>)> {
        let shifted = |Span { cubes, vectors }: &Span| Span {
            cubes: cubes.clone(),
            vectors: vectors.start - first..vectors.end - first,
        };
        let spans: Vec<Span> = self.tier.pages[pages.clone()].iter().map(shifted).collect();
        let wanted = &self.wanted[self.context.communicator.rank()];
        pages.zip(self.planes.split(&spans)).filter(|(page, _)| wanted[*page]).collect()
    }
}
