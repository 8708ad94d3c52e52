//! Plain Rust, for every other CPU.

use bytemuck::cast;
use kalmar_bitboards::geometry::Cells;

use super::{Path, Simd, Vector};
use crate::util::bits::transposed;

const _: () = assert!(cfg!(target_endian = "little"), "lanes are numbered little-endian");

#[cfg_attr(target_family = "wasm", allow(dead_code))]
#[inline(never)]
pub fn run<R>(work: impl FnOnce(Simd) -> R) -> R {
    work(Simd(Path::Portable))
}

#[inline(always)]
pub fn index(columns: u64, second: bool) -> Vector {
    const BYTES_WITH_BIT: [u64; 3] =
        [0x0100_0100_0100_0100, 0x0101_0000_0101_0000, 0x0101_0101_0000_0000];
    let columns = columns.to_be_bytes().map(u64::from);
    let everywhere = |column: u64| column * 0x0101_0101_0101_0101;
    let constant = everywhere(columns[7] ^ if second { columns[6] } else { 0 });
    let mut words = [(0..3).fold(constant, |word, b| word ^ (columns[b] * BYTES_WITH_BIT[b])); 8];
    for b in 0..3 {
        for word in 0..1 << b {
            words[word + (1 << b)] = words[word] ^ everywhere(columns[3 + b]);
        }
    }
    Vector(words)
}

#[inline(always)]
fn look_up<const N: usize>(source: &[u8; N], index: Vector) -> Vector {
    Vector(
        index
            .0
            .map(|word| u64::from_le_bytes(word.to_le_bytes().map(|i| source[usize::from(i) % N]))),
    )
}

#[inline]
pub fn shuffle(source: Vector, index: Vector) -> Vector {
    look_up::<64>(&cast(source), index)
}

#[inline]
pub fn shuffle_pair(low: Vector, high: Vector, index: Vector) -> Vector {
    look_up::<128>(&cast([low, high]), index)
}

#[inline]
pub fn transpose(source: Vector) -> Vector {
    Vector(source.0.map(|word| transposed(word.swap_bytes())))
}

#[inline]
pub fn extract(word: u64, mask: u64) -> u64 {
    let places = Cells::from_words([mask]).iter().enumerate();
    places.fold(0, |bits, (bit, place)| bits | (word >> place & 1) << bit)
}

#[inline]
pub fn deposit(bits: u64, mask: u64) -> u64 {
    let places = Cells::from_words([mask]).iter().enumerate();
    places.fold(0, |word, (bit, place)| word | (bits >> bit & 1) << place)
}

/// It adds up the borrows of subtractions, which stay in vectors where comparisons do not.
#[inline(always)]
pub fn count_below(numbers: &[u64; 16], bound: u64) -> usize {
    let mut below = 0;
    for &number in numbers {
        below += (!number & bound | (!number | bound) & number.wrapping_sub(bound)) >> 63;
    }
    below as usize
}
