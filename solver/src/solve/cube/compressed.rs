//! A page as the page store and the journal keep it.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use zstd::bulk::{Compressor, Decompressor};

use super::planes::{View, ViewMut};
use crate::kernel::Vector;

/// A page is compressed many times and soon replaced, so speed matters more than size.
const LEVEL: i32 = -16;

#[derive(Clone, Serialize, Deserialize)]
pub struct CompressedPage {
    pub planes: usize,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl CompressedPage {
    /// Compresses all planes of the first `vectors` of a view.
    pub fn new(view: View, vectors: usize) -> CompressedPage {
        thread_local!(static ZSTD: RefCell<Compressor<'static>> = RefCell::default());
        let plain = bytemuck::cast_slice(&view.vectors[..vectors * view.stride]);
        let packed = ZSTD.with_borrow_mut(|zstd| {
            zstd.set_compression_level(LEVEL)?;
            zstd.compress(plain)
        });
        let mut bytes = packed.expect("zstd has room for the worst case");
        bytes.shrink_to_fit();
        CompressedPage { planes: view.stride, bytes }
    }

    /// Decompresses it, dropping planes or adding zeros to fit `out`. `None` if it is damaged.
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
