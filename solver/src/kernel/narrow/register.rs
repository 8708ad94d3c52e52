//! What the narrow method needs of an instruction set, and the moves that are made of that.

use bytemuck::{Pod, cast};

use super::bit_map::Nibbles;
use super::gather::Gather;
use crate::util::bits::TRANSPOSITION;

/// 128 lanes.
pub type Quarter = [u64; 2];

/// Two quarters, side by side. Only [`Register::look_up_across`] mixes them.
pub trait Register: Pod {
    /// Runs `work` as a function of its own that has the instruction set. Loops that are compiled
    /// together take each other's registers.
    fn apart<T>(work: impl FnOnce() -> T) -> T;
    fn from_quarters(low: Quarter, high: Quarter) -> Self;
    /// The same in every word.
    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Shifts each word.
    fn shift_up<const BITS: i32>(self) -> Self;
    fn shift_down<const BITS: i32>(self) -> Self;
    /// In each quarter, byte `i` of the result is byte `index[i]`, below 16.
    fn look_up(self, index: Self) -> Self;
    /// The same over all the bytes of one, two or four registers.
    fn look_up_across<const N: usize>(table: [Self; N], index: Self) -> Self;
    /// In each quarter, bytes from `self` and `other` by turns: of the low words, then the high.
    fn zip(self, other: Self) -> [Self; 2];

    /// Reads a tile, with the best bit mapper that the CPU has.
    #[inline(always)]
    fn gather(gather: Gather<Self>) {
        apart!(Self, gather.run::<Nibbles<Self>>());
    }
}

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

#[inline(always)]
pub fn splat_byte<R: Register>(byte: u8) -> R {
    R::splat(EACH_BYTE.wrapping_mul(byte.into()))
}

/// A map among byte axes. Column `p` has the bit of the place that the axis in place `p` comes
/// from, or is zero to make the place vacant. The last is always zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shuffle(pub [u8; 8]);

impl Shuffle {
    /// For each byte of a register, the XOR of the columns that its number has among `PLACES`.
    #[inline(always)]
    pub fn index<R: Register, const PLACES: usize>(self) -> R {
        /// In each byte, `place` if its number has that bit, or else the column that is zero.
        const CHOICES: [[u8; 32]; 5] = {
            let mut choices = [[7; 32]; 5];
            let mut at = 0;
            while at < 5 * 32 {
                let place = at / 32;
                if (at % 32) >> place & 1 == 1 {
                    choices[place][at % 32] = place as u8;
                }
                at += 1;
            }
            choices
        };
        let columns = R::splat(u64::from_le_bytes(self.0));
        let mut index = R::zeroed();
        unrolled!(place in [0, 1, 2, 3, 4] {
            if place < PLACES {
                index = index.xor(columns.look_up(cast(CHOICES[place])));
            }
        });
        index
    }
}

/// The bits of a word that [`byte_swap`] moves up.
#[inline(always)]
pub fn byte_swap_mask(bit: usize) -> u64 {
    TRANSPOSITION[bit].1
}

/// Swaps bit axis `bit` with the byte axis of that number, or with a `mask` of zero does nothing.
#[inline(always)]
pub fn byte_swap<R: Register>(words: R, bit: usize, mask: R) -> R {
    #[inline(always)]
    fn delta_swap<R: Register, const DISTANCE: i32>(words: R, mask: R) -> R {
        let differ = words.shift_down::<DISTANCE>().xor(words).and(mask);
        words.xor(differ).xor(differ.shift_up::<DISTANCE>())
    }
    match bit {
        0 => delta_swap::<R, { TRANSPOSITION[0].0 as i32 }>(words, mask),
        1 => delta_swap::<R, { TRANSPOSITION[1].0 as i32 }>(words, mask),
        _ => delta_swap::<R, { TRANSPOSITION[2].0 as i32 }>(words, mask),
    }
}

/// Swaps bit axis `bit` with the outer axis that tells two registers apart.
#[inline(always)]
pub fn outer_swap<R: Register>(low: R, high: R, bit: usize) -> [R; 2] {
    #[inline(always)]
    fn delta_swap<R: Register, const DISTANCE: i32>(low: R, high: R, mask: u8) -> [R; 2] {
        let differ = low.shift_down::<DISTANCE>().xor(high).and(splat_byte(mask));
        [low.xor(differ.shift_up::<DISTANCE>()), high.xor(differ)]
    }
    match bit {
        0 => delta_swap::<R, 1>(low, high, 0x55),
        1 => delta_swap::<R, 2>(low, high, 0x33),
        _ => delta_swap::<R, 4>(low, high, 0x0f),
    }
}

/// A number with a zero put in among its bits: the lower of the `number`th pair along that axis.
#[inline(always)]
pub fn with_zero_at(number: usize, bit: usize) -> usize {
    number + (number >> bit << bit)
}
