//! Large arrays of numbers, in no more bytes than they need.

use bytemuck::pod_read_unaligned;
use kalmar_system::Refused;
use kalmar_system::memory::Pages;
use rayon::prelude::*;

use crate::util::prefetch::prefetch_address;

/// Numbers are read and written up to 16 bytes at a time, so this much follows the last one.
const WORD: usize = size_of::<u128>();
const HALF_WORD: usize = size_of::<u64>();

/// A fixed count of numbers, each in as few bytes as its bits need.
pub(crate) struct Packed {
    pages: Pages,
    width: usize,
    mask: u128,
}

impl Packed {
    /// The bytes that a number of `bits` bits takes.
    pub fn width(bits: u32) -> usize {
        bits.div_ceil(8).clamp(1, WORD as u32) as usize
    }

    /// `count` zeros, in what `allocate` gives.
    pub fn new(
        count: usize,
        bits: u32,
        allocate: fn(usize) -> Result<Pages, Refused>,
    ) -> Result<Packed, Refused> {
        let width = Packed::width(bits);
        let mask = u128::MAX >> (8 * (WORD - width));
        Ok(Packed { pages: allocate(count * width + WORD)?, width, mask })
    }

    #[inline]
    pub fn get(&self, at: usize) -> u128 {
        let bytes = &self.pages[at * self.width..];
        let word = match self.word() {
            HALF_WORD => u64::from_le(pod_read_unaligned(&bytes[..HALF_WORD])).into(),
            _ => u128::from_le(pod_read_unaligned(&bytes[..WORD])),
        };
        word & self.mask
    }

    #[inline]
    pub fn set(&mut self, at: usize, number: u128) {
        let word = &mut self.pages[at * self.width..][..WORD];
        let later = u128::from_le(pod_read_unaligned(word)) & !self.mask;
        word.copy_from_slice(&(later | number & self.mask).to_le_bytes());
    }

    /// Starts to fetch a number, which need not exist.
    #[inline]
    pub fn prefetch(&self, at: usize) {
        let first = self.pages.as_ptr().wrapping_add(at.wrapping_mul(self.width));
        prefetch_address(first);
        prefetch_address(first.wrapping_add(self.word() - 1));
    }

    /// How many bytes a read takes. The fewer, the more seldom it waits for a second cache line.
    #[inline]
    fn word(&self) -> usize {
        if self.width <= HALF_WORD { HALF_WORD } else { WORD }
    }

    /// The first `count` numbers, as they are stored.
    pub fn bytes(&self, count: usize) -> &[u8] {
        &self.pages[..count * self.width]
    }

    /// Overwrites the numbers from `at` on with what [`Packed::bytes`] gave.
    pub fn copy_in(&mut self, at: usize, bytes: &[u8]) {
        const TASK_BYTES: usize = 2 << 20;
        let own = self.pages[at * self.width..][..bytes.len()].par_chunks_mut(TASK_BYTES);
        own.zip(bytes.par_chunks(TASK_BYTES)).for_each(|(own, bytes)| own.copy_from_slice(bytes));
    }
}
