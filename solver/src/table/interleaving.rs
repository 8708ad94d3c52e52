//! From one plane after another to the bits of each lane side by side, and back.

use crate::bits::transposed;

/// A byte for each lane of up to eight planes.
pub fn lane_bytes(planes: &[u8], count: usize) -> Vec<u8> {
    let len = planes.len() / count;
    let mut squares = vec![[0u8; 8]; len];
    for (plane, bytes) in planes.chunks(len).enumerate() {
        squares.iter_mut().zip(bytes).for_each(|(square, &byte)| square[plane] = byte);
    }
    for square in &mut squares {
        *square = transposed(u64::from_le_bytes(*square)).to_le_bytes();
    }
    squares.into_flattened()
}

/// The planes of a byte for each lane.
pub fn sliced(lane_bytes: &[u8], planes: usize) -> Vec<u8> {
    let squares =
        lane_bytes.as_chunks().0.iter().map(|&square| transposed(u64::from_le_bytes(square)));
    let squares: Vec<u64> = squares.collect();
    (0..planes)
        .flat_map(|plane| squares.iter().map(move |square| (square >> (8 * plane)) as u8))
        .collect()
}

/// Two bits for each lane of two planes.
pub fn paired(planes: &[u8]) -> Vec<u8> {
    let (first, second) = planes.split_at(planes.len() / 2);
    let pair = |(&first, &second): (&u8, &u8)| (spread(first) | spread(second) << 1).to_le_bytes();
    Vec::from_iter(first.iter().zip(second).map(pair)).into_flattened()
}

/// The two planes of two bits for each lane.
pub fn unpaired(pairs: &[u8]) -> Vec<u8> {
    let words = pairs.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word));
    let mut planes = Vec::with_capacity(pairs.len());
    planes.extend(words.clone().map(gathered));
    planes.extend(words.map(|word| gathered(word >> 1)));
    planes
}

/// `hgfedcba` to `0h0g0f0e0d0c0b0a`.
#[inline(always)]
fn spread(byte: u8) -> u16 {
    let fours = (u16::from(byte) | u16::from(byte) << 4) & 0x0f0f;
    let twos = (fours | fours << 2) & 0x3333;
    (twos | twos << 1) & 0x5555
}

/// `.h.g.f.e.d.c.b.a` to `hgfedcba`.
#[inline(always)]
fn gathered(word: u16) -> u8 {
    let ones = word & 0x5555;
    let twos = (ones | ones >> 1) & 0x3333;
    let fours = (twos | twos >> 2) & 0x0f0f;
    (fours | fours >> 4) as u8
}
