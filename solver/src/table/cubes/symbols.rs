//! Planes as bytes in which the bits of one lane lie together, so that zstd can code them as one
//! symbol. Each eight planes make a *layer*, whose form depends on how many it has:
//!
//! ```text
//! 1 plane     the plane as it is
//! 2 planes    | four lanes of the second | the same lanes of the first |   for each byte
//! more        a byte for each lane, whose bit p is plane p
//! ```

use crate::table::keyed::{read_varint, write_varint};
use crate::util::bits::transposed;

const LAYER: usize = 8;

/// Which planes need no storing, as sets with a bit for each plane.
#[derive(Clone, Copy, Default)]
pub struct Constants {
    /// The planes that have a one in some lane.
    pub with_ones: u64,
    /// Those that have a zero in some lane.
    pub with_zeros: u64,
}

impl Constants {
    /// The planes that have both, among the first `count`.
    pub fn varying(self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).filter(move |plane| (self.with_ones & self.with_zeros) >> plane & 1 == 1)
    }

    pub fn is_all_ones(self, plane: usize) -> bool {
        (self.with_ones & !self.with_zeros) >> plane & 1 == 1
    }

    pub fn write(self, out: &mut Vec<u8>) {
        write_varint(self.with_ones.into(), out);
        write_varint(self.with_zeros.into(), out);
    }

    pub fn read(data: &mut &[u8]) -> Option<Constants> {
        let mut set = || read_varint(data)?.try_into().ok();
        Some(Constants { with_ones: set()?, with_zeros: set()? })
    }
}

/// Appends the layers of planes of `len` bytes, which lie one after another.
#[inline(always)]
pub fn write(planes: &[u8], len: usize, out: &mut Vec<u8>) {
    for layer in planes.chunks((LAYER * len).max(1)) {
        match layer.len() / len {
            1 => out.extend(layer),
            2 => {
                let start = out.len();
                out.resize(start + layer.len(), 0);
                let pairs = out[start..].as_chunks_mut().0.iter_mut();
                for (pair, (&first, &second)) in pairs.zip(layer.iter().zip(&layer[len..])) {
                    *pair = swap_nibbles(first, second);
                }
            }
            _ => write_lane_bytes(layer, len, out),
        }
    }
}

/// Takes the layers of `count` planes of `len` bytes, unless `data` is too short.
#[inline(always)]
pub fn read(data: &mut &[u8], count: usize, len: usize) -> Option<Vec<u8>> {
    let mut planes = vec![0; count * len];
    for layer in planes.chunks_mut((LAYER * len).max(1)) {
        match layer.len() / len {
            1 => layer.copy_from_slice(data.split_off(..len)?),
            2 => {
                let pairs = data.split_off(..2 * len)?.as_chunks().0;
                let (first, second) = layer.split_at_mut(len);
                for (&[low, high], (first, second)) in
                    pairs.iter().zip(first.iter_mut().zip(second))
                {
                    [*first, *second] = swap_nibbles(low, high);
                }
            }
            _ => read_lane_bytes(data.split_off(..LAYER * len)?, layer),
        }
    }
    Some(planes)
}

/// Swaps the high half of one byte with the low half of another.
#[inline(always)]
fn swap_nibbles(first: u8, second: u8) -> [u8; 2] {
    [first & 0x0f | second << 4, first >> 4 | second & 0xf0]
}

/// Appends a byte for each lane of up to eight planes.
#[inline(always)]
pub fn write_lane_bytes(planes: &[u8], len: usize, out: &mut Vec<u8>) {
    let mut squares = vec![0u64; len];
    for (number, plane) in planes.chunks(len).enumerate() {
        for (square, &byte) in squares.iter_mut().zip(plane) {
            *square |= u64::from(byte) << (8 * number);
        }
    }
    for square in &mut squares {
        *square = transposed(*square);
    }
    out.extend(bytemuck::cast_slice::<_, u8>(&squares));
}

/// Fills up to eight planes from a byte for each lane.
#[inline(always)]
pub fn read_lane_bytes(lane_bytes: &[u8], planes: &mut [u8]) {
    let mut squares: Vec<u64> = bytemuck::pod_collect_to_vec(lane_bytes);
    for square in &mut squares {
        *square = transposed(*square);
    }
    for (number, plane) in planes.chunks_mut(squares.len().max(1)).enumerate() {
        for (byte, square) in plane.iter_mut().zip(&squares) {
            *byte = (square >> (8 * number)) as u8;
        }
    }
}
