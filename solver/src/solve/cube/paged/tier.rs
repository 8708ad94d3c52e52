//! A tier, cut into pages.

use std::ops::Range;

use crate::Result;
use crate::solve::cube::budget::Lease;
use crate::solve::cube::compressed::{CompressedPage, Effort};
use crate::solve::cube::index::{Span, TierIndex};
use crate::solve::cube::planes::View;
use crate::solve::cube::{Job, blocks};

pub struct PagedTier {
    pub index: TierIndex,
    pub pages: Vec<Span>,
    effort: Effort,
    _memory: Lease,
}

impl PagedTier {
    pub fn new(job: &Job, tier: usize, is_cluster: bool) -> Result<PagedTier> {
        let index = TierIndex::new(job, tier)?;
        let pages = blocks::pages(job, &index);
        let memory = job.budget.take(size_of_val(&pages[..]) as u64)?;
        let effort = Effort::of(&job.tiers[tier], is_cluster);
        Ok(PagedTier { index, pages, effort, _memory: memory })
    }

    pub fn number(&self) -> usize {
        self.index.tier
    }

    /// Compresses the planes of one of its pages.
    pub fn compress(&self, page: usize, planes: View) -> CompressedPage {
        CompressedPage::new(planes, self.pages[page].vectors.len(), self.effort)
    }

    /// The page after a page's last cube, which may be a large one with many.
    pub fn end_of_cube(&self, page: usize) -> usize {
        self.pages.partition_point(|later| later.cubes.start < self.pages[page].cubes.end)
    }

    /// The vectors of some pages.
    pub fn vectors_of(&self, pages: &Range<usize>) -> Range<usize> {
        self.pages[pages.start].vectors.start..self.pages[pages.end - 1].vectors.end
    }

    pub fn cubes_of(&self, pages: &Range<usize>) -> Range<usize> {
        self.pages[pages.start].cubes.start..self.pages[pages.end - 1].cubes.end
    }
}
