//! The coding that stores lane 0 of every cube, then lane 1, and so on.
//!
//! Neighbouring layouts differ by a piece that has moved a little, and neighbouring lanes by whose
//! it is. So where pieces move about, a verdict is most like that of the same lane in the next cube.
//!
//! ```text
//! | constants | the varying planes, transposed, as symbols |
//! ```
//!
//! The last cube is repeated until their number is a multiple of eight.

use super::symbols::{self, Constants};
use super::{Shape, bytes_of};
use crate::util::bits::transposed;

/// With fewer cubes, the runs of like verdicts are too short.
const MIN_CUBES: usize = 32;

/// A plane as a bit matrix, with a row for each cube.
#[derive(Clone, Copy)]
pub struct Matrix {
    rows: usize,
    row_bytes: usize,
}

impl Matrix {
    /// The matrix of a block, if it has enough cubes and all are of one size.
    pub fn of(shape: &Shape) -> Option<Matrix> {
        let axes = shape.slab(0).axes;
        let rows = shape.layouts.len();
        (rows >= MIN_CUBES && shape.slabs().all(|slab| slab.axes == axes))
            .then(|| Matrix { rows, row_bytes: bytes_of(axes) })
    }

    #[inline(always)]
    pub fn write(self, planes: &[u8], out: &mut Vec<u8>) {
        let planes = Vec::from_iter(planes.chunks(self.rows * self.row_bytes));
        let mut constants = Constants::default();
        for (number, plane) in planes.iter().enumerate() {
            constants.with_ones |= u64::from(plane.iter().any(|&byte| byte != 0)) << number;
            constants.with_zeros |= u64::from(plane.iter().any(|&byte| byte != u8::MAX)) << number;
        }
        constants.write(out);
        let mut stored = Vec::new();
        for plane in constants.varying(planes.len()) {
            let mut padded = planes[plane].to_vec();
            while padded.len() < self.padded_len() {
                padded.extend_from_within(padded.len() - self.row_bytes..);
            }
            stored.extend(transpose(&padded, self.row_bytes));
        }
        symbols::write(&stored, self.padded_len(), out);
    }

    /// Takes `count` planes, unless `data` is malformed.
    #[inline(always)]
    pub fn read(self, data: &mut &[u8], count: usize) -> Option<Vec<u8>> {
        let len = self.rows * self.row_bytes;
        let constants = Constants::read(data)?;
        let stored = symbols::read(data, constants.varying(count).count(), self.padded_len())?;
        let mut planes = Vec::with_capacity(count * len);
        for plane in 0..count {
            planes
                .resize((plane + 1) * len, if constants.is_all_ones(plane) { u8::MAX } else { 0 });
        }
        for (plane, stored) in constants.varying(count).zip(stored.chunks(self.padded_len())) {
            let padded = transpose(stored, self.rows.div_ceil(8));
            planes[plane * len..][..len].copy_from_slice(&padded[..len]);
        }
        Some(planes)
    }

    fn padded_len(self) -> usize {
        self.rows.next_multiple_of(8) * self.row_bytes
    }
}

/// Transposes a bit matrix whose rows are a multiple of eight.
#[inline(always)]
fn transpose(matrix: &[u8], row_bytes: usize) -> Vec<u8> {
    let bands = matrix.len() / (8 * row_bytes);
    let mut result = vec![0; matrix.len()];
    let mut squares = vec![0u64; row_bytes];
    for (band, rows) in matrix.chunks_exact(8 * row_bytes).enumerate() {
        squares.fill(0);
        for (number, row) in rows.chunks_exact(row_bytes).enumerate() {
            for (square, &byte) in squares.iter_mut().zip(row) {
                *square |= u64::from(byte) << (8 * number);
            }
        }
        for square in &mut squares {
            *square = transposed(*square);
        }
        for (row, &byte) in result.chunks_exact_mut(bands).zip(bytemuck::cast_slice(&squares)) {
            row[band] = byte;
        }
    }
    result
}
