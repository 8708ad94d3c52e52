//! Sets of lanes that no [`Guard`](super::Guard) can say, as truth tables.
//!
//! A filter is a *leaf* of 512 bits for each vector of a slab. Most filters depend on few of the
//! axes that number the vectors, so only the leaves that can differ are kept:
//!
//! ```text
//! lane     | vector ...      | within the leaf 9 |
//! outer      0 1 0 0 1 1 0                             the axes that it depends on
//! leaf     start + | those bits of the vector, packed together |
//! ```

/// How many axes lie within a leaf.
pub const LEAF_AXES: u32 = 9;

/// One bit for each lane of a vector.
pub type Leaf = [u64; 8];

/// Any set of a slab's lanes. Its leaves are in a list that is kept elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    /// The place of its first leaf.
    pub start: u32,
    /// The bits of a vector's number that it depends on.
    pub outer: u32,
}

impl Filter {
    /// Every lane. Each list of leaves begins with one of ones.
    pub const ALL: Filter = Filter { start: 0, outer: 0 };

    /// Where its leaves are.
    #[inline]
    pub fn leaves(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + (1 << self.outer.count_ones())
    }

    /// The place of the leaf of one vector.
    #[inline(always)]
    pub fn leaf(self, vector: usize) -> usize {
        let is_packed = self.outer & (self.outer + 1) == 0;
        let number = match is_packed {
            true => vector as u32 & self.outer,
            false => super::extract(vector as u64, self.outer.into()),
        };
        (self.start + number) as usize
    }

    /// Whether a lane is in the set.
    #[inline]
    pub fn holds(self, leaves: &[Leaf], lane: u32) -> bool {
        let leaf = &leaves[self.leaf((lane >> LEAF_AXES) as usize)];
        leaf[lane as usize / 64 % 8] >> (lane % 64) & 1 == 1
    }
}
