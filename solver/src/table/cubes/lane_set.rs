//! Some lanes of a block, and a plane's bits in those lanes alone.

use bytemuck::cast_slice;

use super::symbols::Constants;
use crate::kernel::{Simd, Vector};

pub struct LaneSet {
    /// Its lanes, as a plane of the block.
    lanes: Vec<Vector>,
    /// The numbers of the vectors in which it has any.
    members: Vec<u32>,
}

impl LaneSet {
    #[inline(always)]
    pub fn new(lanes: Vec<Vector>) -> LaneSet {
        let mut members = vec![0; lanes.len()];
        let mut len = 0;
        // A branch on each vector would predict badly.
        for (number, lanes) in (0..).zip(&lanes) {
            members[len] = number;
            len += usize::from(lanes.any());
        }
        members.truncate(len);
        LaneSet { lanes, members }
    }

    /// How many vectors it has lanes in.
    pub fn vectors(&self) -> usize {
        self.members.len()
    }

    /// Its lanes, as a plane.
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        cast_slice(&self.lanes)
    }

    /// How many lanes it has.
    #[inline(always)]
    pub fn count(&self) -> usize {
        let mut count = 0;
        for (_, lanes) in self.members() {
            count += lanes.count();
        }
        count as usize
    }

    /// The bytes of each of its stored planes. Where none is stored, that spares counting the lanes.
    #[inline(always)]
    pub fn stored_len(&self, constants: Constants, planes: usize) -> usize {
        if constants.varying(planes).next().is_some() { self.count().div_ceil(8) } else { 0 }
    }

    /// The number and the lanes of each vector.
    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = (usize, Vector)> {
        self.members.iter().map(|&number| (number as usize, self.lanes[number as usize]))
    }

    /// Which planes have ones in its lanes, and which have zeros.
    #[inline(always)]
    pub fn constants(&self, planes: &[&[[u8; 64]]]) -> Constants {
        let mut constants = Constants::default();
        let Some((first, lanes)) = self.members().next() else { return constants };
        for (place, plane) in planes.iter().enumerate() {
            let has_one = (lanes & Vector::from_bytes(&plane[first])).any();
            let varies = self.differs(plane, Vector::splat(has_one));
            constants.with_ones |= u64::from(has_one || varies) << place;
            constants.with_zeros |= u64::from(!has_one || varies) << place;
        }
        constants
    }

    /// Whether a plane differs from `expected` in any of its lanes.
    #[inline(always)]
    fn differs(&self, plane: &[[u8; 64]], expected: Vector) -> bool {
        for numbers in self.members.chunks(64) {
            let mut differing = Vector::ZERO;
            for number in numbers.iter().map(|&it| it as usize) {
                differing |= self.lanes[number] & (Vector::from_bytes(&plane[number]) ^ expected);
            }
            // Testing the words one by one would keep the loop above from being vectorised.
            if std::hint::black_box(&differing).any() {
                return true;
            }
        }
        false
    }

    /// Packs its bits of a plane into `words`, which has a word to spare.
    #[inline(always)]
    pub fn compact(&self, simd: Simd, plane: &[[u8; 64]], words: &mut [u64]) {
        let mut filling = 0;
        let mut at = 0;
        for (number, lanes) in self.members() {
            for (word, mask) in Vector::from_bytes(&plane[number]).0.into_iter().zip(lanes.0) {
                let bits = simd.extract(word, mask);
                let end = at + mask.count_ones() as usize;
                filling |= bits << (at % 64);
                words[at / 64] = filling;
                let overflow = bits >> 1 >> (63 - at % 64);
                filling = std::hint::select_unpredictable(end / 64 == at / 64, filling, overflow);
                at = end;
            }
        }
        words[at / 64] = filling;
    }

    /// Undoes [`LaneSet::compact`], into a plane that has zeros in its lanes.
    #[inline(always)]
    pub fn expand(&self, simd: Simd, words: &[u64], plane: &mut [[u8; 64]]) {
        let mut at = 0;
        for (number, mut lanes) in self.members() {
            for word in &mut lanes.0 {
                let bits = words[at / 64] >> (at % 64) | words[at / 64 + 1] << 1 << (63 - at % 64);
                at += word.count_ones() as usize;
                *word = simd.deposit(bits, *word);
            }
            (Vector::from_bytes(&plane[number]) | lanes).write_to(&mut plane[number]);
        }
    }
}
