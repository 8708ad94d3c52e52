//! Pulling a map of the lowest 8, 9 or 10 axes, in `N` registers: 1, 2 or 4.
//!
//! Shuffles that reach across all the registers make every axis above the bits a byte axis. That
//! takes more instructions than a tile does, but next to no setting up, and no branch.

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::bit_map::{BitMap, BitMapper, Nibbles};
use super::opening::{Opened, closing};
use super::register::{Register, Shuffle, byte_swap, byte_swap_mask, splat_byte};
use crate::kernel::pull::Strided;
use crate::kernel::{VECTOR_AXES, Vector};

/// A shuffle, a bit map, three byte swaps and a shuffle.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct SmallRoute {
    bit_map: BitMap,
    /// Whether axis 9 takes part, in the source and in the target.
    reads_two: bool,
    writes_two: bool,
    opening: Across,
    closing: Across,
    /// The mask of each byte swap, or zero.
    swaps: [[u8; 8]; 3],
}

/// A shuffle across registers.
#[derive(Clone, Debug)]
struct Across {
    /// The index for the first register, and what each bit of a register's number changes in it.
    first: [u8; 32],
    columns: [u8; 2],
}

impl Across {
    #[inline(always)]
    fn new<R: Register>(shuffle: Shuffle) -> Across {
        Across { first: cast(shuffle.index::<R, 5>()), columns: [shuffle.0[5], shuffle.0[6]] }
    }

    #[inline(always)]
    fn apply<R: Register, const N: usize>(&self, table: [R; N], flips: R) -> [R; N] {
        let first = cast::<_, R>(self.first).xor(flips);
        let mut shuffled = table;
        unrolled!(i in [0, 1, 2, 3] {
            if i < N {
                let column = |bit: usize| if i >> bit & 1 == 1 { self.columns[bit] } else { 0 };
                let index = first.xor(splat_byte(column(0) ^ column(1)));
                shuffled[i] = R::look_up_across(table, index);
            }
        });
        shuffled
    }
}

impl SmallRoute {
    /// The route for a map in which only the lowest `AXES` of either cube take part.
    #[inline(always)]
    pub fn new<R: Register, const AXES: usize>(targets: &[u8; 32], named: u32) -> SmallRoute {
        let Opened { opening, bytes, .. } = Opened::new::<AXES>(targets, named);
        let mut swaps = [[0; 8]; 3];
        for (bit, mask) in swaps.iter_mut().enumerate() {
            *mask = (byte_swap_mask(bit) * u64::from(opening.byte_swaps >> bit & 1)).to_le_bytes();
        }
        SmallRoute {
            bit_map: opening.bit_map,
            reads_two: usize::from(targets[VECTOR_AXES as usize]) < AXES,
            writes_two: named >> VECTOR_AXES != 0,
            opening: Across::new::<R>(opening.shuffle),
            closing: Across::new::<R>(closing(&bytes[..AXES - 3])),
            swaps,
        }
    }

    /// How many vectors of the target differ.
    #[inline(always)]
    pub fn vectors(&self) -> usize {
        1 + usize::from(self.writes_two)
    }

    /// Fills `finished` with the planes of vector 0 and then, if `N` is 4, of vector 1.
    #[inline(always)]
    pub fn pull<R: Register, const N: usize>(
        &self,
        source: Strided,
        flips: u32,
        finished: &mut [Vector],
    ) {
        let planes = source.planes;
        let nibbles = Nibbles::new(self.bit_map, flips);
        let flips = flips as usize;
        // An axis that takes part is complemented by the shuffle, and any other by the address.
        let second = usize::from(N == 4 && self.reads_two);
        let vector = flips >> VECTOR_AXES & !second;
        let lower: &[[R; 2]] = cast_slice(source.at(vector));
        let upper: &[[R; 2]] = cast_slice(source.at(vector | second));
        let half = if N == 1 { flips >> 8 & 1 } else { 0 };
        let byte_flips = splat_byte((flips >> 3) as u8 % (32 * N) as u8);

        let finished: &mut [[R; 2]] = cast_slice_mut(finished);
        for plane in 0..planes {
            let mut registers = [lower[plane][half]; N];
            unrolled!(i in [1, 2, 3] {
                if i < N {
                    registers[i] = [lower, upper][i / 2][plane][i % 2];
                }
            });
            registers = self.opening.apply(registers, byte_flips);
            unrolled!(i in [0, 1, 2, 3] {
                if i < N {
                    registers[i] = nibbles.apply(registers[i]);
                    unrolled!(bit in [0, 1, 2] {
                        let mask = R::splat(u64::from_le_bytes(self.swaps[bit]));
                        registers[i] = byte_swap(registers[i], bit, mask);
                    });
                }
            });
            registers = self.closing.apply(registers, R::zeroed());
            finished[plane] = [registers[0], registers[1 % N]];
            if N == 4 {
                finished[planes + plane] = [registers[2 % N], registers[3 % N]];
            }
        }
    }
}
