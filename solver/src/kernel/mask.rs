//! Guards as vectors.

use kalmar_bitboards::internal::Guard;

use super::{VECTOR_AXES, Vector};

/// A table of vectors, in which lane `l` of entry `i` is set if `$holds`.
macro_rules! lanes_where {
    ($len:literal, |$i:ident, $lane:ident| $holds:expr) => {{
        let mut table = [Vector::ZERO; $len];
        let mut at = 0;
        while at < $len * 512 {
            let $i: usize = at / 512;
            let $lane: usize = at % 512;
            table[$i].0[$lane / 64] |= ($holds as u64) << ($lane % 64);
            at += 1;
        }
        table
    }};
}

/// For three axes from the first: the lanes that pass, indexed by `| value 3 | fixed 3 |`.
macro_rules! passing {
    ($first:literal) => {
        lanes_where!(64, |i, lane| (lane >> $first ^ i >> 3) & i & 7 == 0)
    };
}

static PASSING: [[Vector; 64]; 3] = [passing!(0), passing!(3), passing!(6)];
/// For each count, the lanes with at least that many ones.
static AT_LEAST: [Vector; 11] = lanes_where!(11, |ones, lane| lane.count_ones() as usize >= ones);

/// A guard, ready to be applied to the vectors of a cube.
#[derive(Clone, Copy)]
pub struct Mask {
    guard: Guard,
    inner: Vector,
}

impl Mask {
    #[inline(always)]
    pub fn new(guard: Guard) -> Mask {
        let passing = |third: usize| {
            let fixed = guard.fixed >> (3 * third) & 7;
            let value = guard.value >> (3 * third) & 7;
            PASSING[third][(value << 3 | fixed) as usize]
        };
        Mask { guard, inner: passing(0) & passing(1) & passing(2) }
    }

    /// The mask of a guard within a cube of `axes` axes, which may not fill a vector.
    #[inline(always)]
    pub fn within(guard: Guard, axes: u32) -> Mask {
        Mask::new(guard.fixing(!0 << axes & ((1 << VECTOR_AXES) - 1), 0))
    }

    /// The lanes that pass in the vector with this number, unless its higher axes fail.
    #[inline(always)]
    pub fn at(&self, vector: usize) -> Option<Vector> {
        if self.has_vector(vector) { Some(self.counted(vector)) } else { None }
    }

    /// The lanes that pass in the vector with this number.
    #[inline(always)]
    pub fn lanes(&self, vector: usize) -> Vector {
        self.counted(vector) & Vector::splat(self.has_vector(vector))
    }

    #[inline(always)]
    fn has_vector(&self, vector: usize) -> bool {
        (vector as u32 ^ self.guard.value >> VECTOR_AXES) & self.guard.fixed >> VECTOR_AXES == 0
    }

    /// The lanes of a vector that pass on the inner axes, and by their number of ones.
    #[inline(always)]
    fn counted(&self, vector: usize) -> Vector {
        if !self.guard.counts() {
            return self.inner;
        }
        let (fewest, most) = self.guard.ones;
        let outer = vector.count_ones() as i32;
        let at_least = |ones: i32| AT_LEAST[(ones - outer).clamp(0, 10) as usize];
        self.inner & at_least(fewest.into()) & !at_least(i32::from(most) + 1)
    }
}
