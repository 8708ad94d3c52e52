//! A page as the page store and the journal keep it.
//!
//! The words of each plane that are all zeros or all ones are left out. That is several times as
//! quick as zstd, which is added only for a page that is not soon replaced.
//!
//! ```text
//! page    | plane | plane | ... | padding | whether zstd has packed all before this 1 |
//! plane   | number of words 4 | for each vector: its stored words 1, its words of ones 1 | words |
//! ```

use std::borrow::Cow;
use std::cell::RefCell;
use std::hint::select_unpredictable;

use kalmar_bitboards::internal::Tier;
use serde::{Deserialize, Serialize};
use zstd::bulk::{Compressor, Decompressor};

use super::planes::{View, ViewMut};
use crate::kernel::Vector;

/// Even such a page is replaced before long, so speed matters more than size.
const ZSTD_LEVEL: i32 = -16;
/// No page is nearly so long, so a damaged length takes no memory.
pub const MAX_BYTES: usize = 16 << 20;

type Word = [u8; 8];
/// A vector's worth of words can be read or written after the last that is stored.
const PADDING: usize = size_of::<Vector>();

#[derive(Clone, Serialize, Deserialize)]
pub struct CompressedPage(#[serde(with = "serde_bytes")] pub Vec<u8>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Fast,
    Small,
}

impl Effort {
    /// Every pass packs and unpacks a tier with cycles. But a cluster also sends its pages, and
    /// holds them in memory.
    pub fn of(tier: &Tier, is_cluster: bool) -> Effort {
        if tier.cyclic && !is_cluster { Effort::Fast } else { Effort::Small }
    }
}

impl CompressedPage {
    /// Compresses the planes of the first `vectors` of a view.
    pub fn new(view: View, vectors: usize, effort: Effort) -> CompressedPage {
        thread_local!(static BUFFERS: RefCell<(Vec<u8>, Compressor<'static>)> = RefCell::default());
        BUFFERS.with_borrow_mut(|(buffer, zstd)| {
            let most = view.planes * (4 + vectors * (2 + size_of::<Vector>())) + PADDING + 1;
            buffer.resize(buffer.len().max(most), 0);
            let pack =
                |at, plane| at + pack(view.only(plane..plane + 1), vectors, &mut buffer[at..]);
            let len = (0..view.planes).fold(0, pack);
            buffer[len..=len + PADDING].fill(0);
            if effort == Effort::Fast {
                return CompressedPage(buffer[..=len + PADDING].to_vec());
            }
            let level = zstd.set_compression_level(ZSTD_LEVEL);
            let packed = level.and_then(|()| zstd.compress(&buffer[..len + PADDING]));
            CompressedPage([&packed.expect("zstd has room for the worst case")[..], &[1]].concat())
        })
    }

    /// Fills `out` with its planes from the `first` on, and then with zeros. `None` if it is damaged.
    pub fn unpack(&self, first: usize, mut out: ViewMut) -> Option<()> {
        thread_local!(static ZSTD: RefCell<Decompressor<'static>> = RefCell::default());
        let bytes = match self.0.split_last()? {
            (0, bytes) => Cow::Borrowed(bytes),
            (_, frame) => {
                ZSTD.with_borrow_mut(|zstd| zstd.decompress(frame, MAX_BYTES)).ok()?.into()
            }
        };
        let mut rest = &bytes[..];
        let planes = out.view().planes;
        let vectors = out.flat().len() / planes;
        for plane in 0..first + planes {
            let wanted = plane.checked_sub(first);
            if rest.len() == PADDING {
                wanted
                    .into_iter()
                    .for_each(|plane| out.each().for_each(|it| it[plane] = Vector::ZERO));
                continue;
            }
            let words = u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?) as usize;
            let masks = rest.split_off(..2 * vectors)?.as_chunks().0;
            if let Some(plane) = wanted {
                (unpack(masks, rest.as_chunks().0, &mut out, plane)? == words).then_some(())?;
            }
            rest.split_off(..words.checked_mul(size_of::<Word>())?)?;
        }
        Some(())
    }
}

/// Writes the first plane of a view, and gives its length. No branch depends on the lanes.
fn pack(view: View, vectors: usize, out: &mut [u8]) -> usize {
    let (head, words) = out.split_at_mut(4 + 2 * vectors);
    let (count, masks) = head.split_at_mut(4);
    let words: &mut [Word] = words.as_chunks_mut().0;
    let mut len = 0;
    for (vector, masks) in masks.as_chunks_mut().0.iter_mut().enumerate() {
        let room: &mut [Word; 8] = words[len..].first_chunk_mut().expect("there is room for all");
        let (mut stored, mut ones, mut used) = (0, 0, 0);
        for (place, word) in view.at(vector)[0].0.into_iter().enumerate() {
            let is_mixed = word.wrapping_add(1) > 1;
            room[used % 8] = word.to_le_bytes();
            used += usize::from(is_mixed);
            stored |= u8::from(is_mixed) << place;
            ones |= (word as u8 & 1) << place;
        }
        *masks = [stored, ones & !stored];
        len += used;
    }
    count.copy_from_slice(&(len as u32).to_le_bytes());
    head.len() + len * size_of::<Word>()
}

/// Undoes [`pack`] into one plane of `out`, and gives how many of the `words` that took.
fn unpack(masks: &[[u8; 2]], words: &[Word], out: &mut ViewMut, plane: usize) -> Option<usize> {
    let mut len = 0;
    for (&[stored, ones], planes) in masks.iter().zip(out.each()) {
        let next: &[Word; 8] = words.get(len..)?.first_chunk()?;
        let mut used = 0;
        for (place, word) in planes[plane].0.iter_mut().enumerate() {
            let is_mixed = stored >> place & 1 == 1;
            let constant = u64::from(ones >> place & 1).wrapping_neg();
            *word = select_unpredictable(is_mixed, u64::from_le_bytes(next[used % 8]), constant);
            used += usize::from(is_mixed);
        }
        len += used;
    }
    Some(len)
}

#[cfg(test)]
mod tests {
    use kalmar_bitboards::internal::Random;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::solve::cube::planes::Planes;
    use crate::solve::cube::pool::BufferPool;

    #[test]
    fn any_planes_of_a_page_come_back_and_a_cut_page_does_not() {
        let (mut random, pool) = (Random::seed_from_u64(1), BufferPool::default());
        for round in 0..200 {
            let (vectors, count) = (random.random_range(1..40), random.random_range(1..6));
            let mut planes = Planes::to_fill(&pool, vectors, count).unwrap();
            for word in planes.view_mut().flat().iter_mut().flat_map(|it| &mut it.0) {
                let words = [0, u64::MAX, 1, u64::MAX - 1, random.random()];
                *word = words[random.random_range(0..=round % 5)];
            }
            let effort = [Effort::Fast, Effort::Small][round % 2];
            let mut page = CompressedPage::new(planes.view(), vectors, effort);
            let (first, wanted) = (random.random_range(0..count), random.random_range(1..8));
            let mut out = Planes::to_fill(&pool, vectors, wanted).unwrap();
            page.unpack(first, out.view_mut()).unwrap();
            for vector in 0..vectors {
                let expected = planes.view().at(vector)[first..].iter().chain([&Vector::ZERO; 8]);
                assert!(out.view().at(vector).iter().eq(expected.take(wanted)));
            }
            page.0.drain(..page.0.len() - 9);
            assert!(page.unpack(0, out.view_mut()).is_none());
        }
    }
}
