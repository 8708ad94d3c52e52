//! A tier, cut into pages.

use std::ops::Range;

use crate::Result;
use crate::solve::cube::budget::Lease;
use crate::solve::cube::index::{Span, TierIndex};
use crate::solve::cube::{Job, blocks};

pub struct PagedTier {
    pub index: TierIndex,
    pub pages: Vec<Span>,
    /// The first page of each cube.
    first_pages: Vec<u32>,
    _memory: Lease,
}

impl PagedTier {
    pub const BYTES_PER_CUBE: u64 = TierIndex::BYTES_PER_CUBE + size_of::<u32>() as u64;

    pub fn new(job: &Job, tier: usize) -> Result<PagedTier> {
        let index = TierIndex::new(job, tier)?;
        let pages = blocks::pages(job, &index);
        let mut first_pages = Vec::with_capacity(index.cubes());
        for (number, page) in (0..).zip(&pages) {
            first_pages.resize(page.cubes.end, number);
        }
        let memory =
            job.budget.take((size_of_val(&pages[..]) + size_of_val(&first_pages[..])) as u64)?;
        Ok(PagedTier { index, pages, first_pages, _memory: memory })
    }

    pub fn number(&self) -> usize {
        self.index.tier
    }

    /// The one page that holds a cube, or all that hold the slabs of a large one.
    pub fn pages_of(&self, cube: usize) -> Range<usize> {
        let first = self.first_pages[cube] as usize;
        let next = self.first_pages.get(cube + 1).map_or(self.pages.len(), |&next| next as usize);
        first..next.max(first + 1)
    }

    /// The vectors of some pages.
    pub fn vectors_of(&self, pages: &Range<usize>) -> Range<usize> {
        self.pages[pages.start].vectors.start..self.pages[pages.end - 1].vectors.end
    }

    pub fn cubes_of(&self, pages: &Range<usize>) -> Range<usize> {
        self.pages[pages.start].cubes.start..self.pages[pages.end - 1].cubes.end
    }
}
