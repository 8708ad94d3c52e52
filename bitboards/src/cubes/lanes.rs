//! Sets of lanes, and the logic on them.
//!
//! Most sets only fix a few axes, and cost nothing to make or to meet. Any other has a truth table
//! too, over just the axes that it depends on.

#![allow(missing_docs, reason = "it is public only for the rules compiler")]

use smallvec::SmallVec;

use super::{Filter, Guard, LEAF_AXES, Leaf};
use crate::geometry::Cells;

const ZEROS: Leaf = [0; 8];
const ONES: Leaf = [u64::MAX; 8];

/// The lanes that have `value` on the `fixed` axes and pass the `filter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes {
    pub fixed: u32,
    pub value: u32,
    pub filter: Filter,
}

impl Lanes {
    pub const ALL: Lanes = Lanes { fixed: 0, value: 0, filter: Filter::ALL };
    /// A value on an axis that is not fixed is one that no lane has.
    pub const NONE: Lanes = Lanes { fixed: 0, value: 1, filter: Filter::ALL };

    #[inline]
    pub fn always(holds: bool) -> Lanes {
        if holds { Lanes::ALL } else { Lanes::NONE }
    }

    /// Whether it is plainly empty. [`Logic::is_empty`] also looks at the filter.
    #[inline]
    pub fn is_none(self) -> bool {
        self.value & !self.fixed != 0
    }

    /// The subset of its lanes that has `value` on `axes`.
    #[inline]
    pub fn fixing(self, axes: u32, value: u32) -> Lanes {
        if self.is_none() || (self.value ^ value) & self.fixed & axes != 0 {
            return Lanes::NONE;
        }
        Lanes { fixed: self.fixed | axes, value: self.value | value & axes, ..self }
    }

    /// Its fixed axes, without the filter.
    #[inline]
    pub fn guard(self) -> Guard {
        Guard::ALL.fixing(self.fixed, self.value)
    }

    /// The bits of a vector's number that it depends on.
    #[inline]
    pub fn outer(self) -> u32 {
        self.fixed >> LEAF_AXES | self.filter.outer
    }

    #[inline]
    fn of(filter: Filter) -> Lanes {
        Lanes { filter, ..Lanes::ALL }
    }

    /// The lanes of a leaf that pass its fixed inner axes.
    #[inline]
    fn inner(self) -> Leaf {
        /// The lanes of a word that have a one on each of its six axes.
        const IN_WORD: [u64; 6] = [
            0xaaaa_aaaa_aaaa_aaaa,
            0xcccc_cccc_cccc_cccc,
            0xf0f0_f0f0_f0f0_f0f0,
            0xff00_ff00_ff00_ff00,
            0xffff_0000_ffff_0000,
            0xffff_ffff_0000_0000,
        ];
        let passing =
            |axis: usize| IN_WORD[axis] ^ u64::from(self.value >> axis & 1).wrapping_sub(1);
        let word = ones(self.fixed & 63).fold(u64::MAX, |word, axis| word & passing(axis));
        let is_passed =
            |number: usize| (number as u32 ^ self.value >> 6) & self.fixed >> 6 & 7 == 0;
        std::array::from_fn(|number| if is_passed(number) { word } else { 0 })
    }

    #[inline]
    fn has_vector(self, vector: u32) -> bool {
        (vector ^ self.value >> LEAF_AXES) & self.fixed >> LEAF_AXES == 0
    }
}

/// Makes sets of the lanes of one slab, and keeps their leaves.
pub struct Logic<'a> {
    pub leaves: &'a mut Vec<Leaf>,
}

/// It has no loop, which the browser's build for size would leave rolled up.
#[inline(always)]
pub fn zip(a: Leaf, b: Leaf, word: impl Fn(u64, u64) -> u64) -> Leaf {
    macro_rules! words {
        ($($at:literal)*) => { [$(word(a[$at], b[$at])),*] };
    }
    words!(0 1 2 3 4 5 6 7)
}

#[inline(always)]
pub fn is_zero([a, b, c, d, e, f, g, h]: Leaf) -> bool {
    a | b | c | d | e | f | g | h == 0
}

#[inline(always)]
pub(super) fn ones(bits: u32) -> impl Iterator<Item = usize> {
    Cells::from_words([bits.into()]).iter()
}

/// The numbers that have no bit outside `bits`, rising.
#[inline(always)]
pub fn submasks(bits: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(0), move |&subset: &u32| {
        (subset != bits).then(|| subset.wrapping_sub(bits) & bits)
    })
}

impl Logic<'_> {
    /// The lanes of a set in one vector.
    #[inline]
    pub fn at(&self, lanes: Lanes, vector: u32) -> Leaf {
        if lanes.is_none() || !lanes.has_vector(vector) {
            return ZEROS;
        }
        zip(lanes.inner(), self.leaf(lanes.filter, vector), |a, b| a & b)
    }

    #[inline(always)]
    fn leaf(&self, filter: Filter, vector: u32) -> Leaf {
        self.leaves[filter.leaf(vector as usize)]
    }

    /// The set with these lanes in each vector, of whose number only the `outer` bits matter.
    #[inline]
    pub fn tabulate(&mut self, outer: u32, mut leaf: impl FnMut(&Self, u32) -> Leaf) -> Lanes {
        let start = self.leaves.len();
        for vector in submasks(outer) {
            let leaf = leaf(self, vector);
            self.leaves.push(leaf);
        }
        self.close(start, outer)
    }

    /// The set of the leaves from `start` on, which are dropped if it is all lanes or none.
    fn close(&mut self, start: usize, outer: u32) -> Lanes {
        for (leaf, lanes) in [(ZEROS, Lanes::NONE), (ONES, Lanes::ALL)] {
            if self.leaves[start..].iter().all(|&it| is_zero(zip(it, leaf, |a, b| a ^ b))) {
                self.leaves.truncate(start);
                return lanes;
            }
        }
        Lanes::of(Filter { start: start as u32, outer })
    }

    #[inline]
    pub fn is_empty(&self, lanes: Lanes) -> bool {
        if lanes.is_none() || lanes.filter == Filter::ALL {
            return lanes.is_none();
        }
        let inner = lanes.inner();
        submasks(lanes.filter.outer & !(lanes.fixed >> LEAF_AXES)).all(|free| {
            is_zero(zip(inner, self.leaf(lanes.filter, free | lanes.value >> LEAF_AXES), |a, b| {
                a & b
            }))
        })
    }

    #[inline]
    pub fn and(&mut self, a: Lanes, b: Lanes) -> Lanes {
        let both = if b.is_none() { b } else { a.fixing(b.fixed, b.value) };
        if both.is_none() || b.filter == Filter::ALL || a.filter == b.filter {
            return both;
        }
        if a.filter == Filter::ALL {
            return Lanes { filter: b.filter, ..both };
        }
        let filter = self.tabulate(a.filter.outer | b.filter.outer, |logic, vector| {
            zip(logic.leaf(a.filter, vector), logic.leaf(b.filter, vector), |a, b| a & b)
        });
        filter.fixing(both.fixed, both.value)
    }

    /// [`Logic::and`], or `None` if that is empty.
    #[inline]
    pub fn meet(&mut self, a: Lanes, b: Lanes) -> Option<Lanes> {
        let both = self.and(a, b);
        (!self.is_empty(both)).then_some(both)
    }

    /// The lanes of `a` that are not in `b`, unless there are none.
    pub fn without(&mut self, a: Lanes, b: Lanes) -> Option<Lanes> {
        // Within `a` its own fixed axes hold anyway, and the fewer are left the smaller the table.
        let is_apart = b.is_none() || (a.value ^ b.value) & a.fixed & b.fixed != 0;
        let rest = Lanes { fixed: b.fixed & !a.fixed, value: b.value & !a.fixed, ..b };
        let rest =
            if rest.filter == a.filter { Lanes { filter: Filter::ALL, ..rest } } else { rest };
        let outside = if is_apart { Lanes::ALL } else { self.not(rest) };
        self.meet(a, outside)
    }

    pub fn not(&mut self, lanes: Lanes) -> Lanes {
        match lanes {
            _ if lanes.is_none() => Lanes::ALL,
            Lanes::ALL => Lanes::NONE,
            Lanes { fixed, value, filter: Filter::ALL } if fixed.is_power_of_two() => {
                Lanes::ALL.fixing(fixed, !value)
            }
            _ => {
                let inner = lanes.inner();
                self.tabulate(lanes.outer(), |logic, vector| match lanes.has_vector(vector) {
                    true => zip(inner, logic.leaf(lanes.filter, vector), |a, b| !(a & b)),
                    false => ONES,
                })
            }
        }
    }

    /// The union of some sets.
    pub fn any(&mut self, sets: &[Lanes]) -> Lanes {
        let sets: SmallVec<[Lanes; 16]> = sets.iter().copied().filter(|it| !it.is_none()).collect();
        let Some(&first) = sets.first() else { return Lanes::NONE };
        // What all of them fix alike stays out of the table.
        let common = sets
            .iter()
            .fold(first.fixed, |common, it| common & it.fixed & !(it.value ^ first.value));
        let rests = sets.iter().map(|it| Lanes {
            fixed: it.fixed & !common,
            value: it.value & !common,
            ..*it
        });
        let rest = if rests.clone().any(|rest| rest == Lanes::ALL) {
            Lanes::ALL
        } else if sets.iter().all(|&it| it == first) {
            return first;
        } else {
            self.table_of_any(rests)
        };
        rest.fixing(common, first.value)
    }

    fn table_of_any(&mut self, sets: impl Iterator<Item = Lanes> + Clone) -> Lanes {
        let outer = sets.clone().fold(0, |outer, it| outer | it.outer());
        let union = Filter { start: self.leaves.len() as u32, outer };
        self.leaves.resize(union.leaves().end, ZEROS);
        for set in sets {
            let inner = set.inner();
            for free in submasks(outer & !(set.fixed >> LEAF_AXES)) {
                let vector = free | set.value >> LEAF_AXES;
                let own = zip(inner, self.leaf(set.filter, vector), |a, b| a & b);
                let leaf = &mut self.leaves[union.leaf(vector as usize)];
                *leaf = zip(*leaf, own, |a, b| a | b);
            }
        }
        self.close(union.start as usize, outer)
    }

    /// The lanes in which `accept` takes the sum of the weights of the sets that hold them.
    pub fn weighted(&mut self, terms: &[(i64, Lanes)], accept: &dyn Fn(i64) -> bool) -> Lanes {
        // A term on one axis is a weight for that axis, and most terms are.
        let mut constant = 0;
        let mut weights = [0; 32];
        let mut others: SmallVec<[(i64, Lanes); 8]> = SmallVec::new();
        for &(weight, lanes) in terms.iter().filter(|term| term.0 != 0 && !term.1.is_none()) {
            let axis = lanes.fixed.trailing_zeros() as usize;
            match lanes {
                Lanes::ALL => constant += weight,
                _ if lanes.filter != Filter::ALL || !lanes.fixed.is_power_of_two() => {
                    others.push((weight, lanes))
                }
                _ if lanes.value != 0 => weights[axis] += weight,
                _ => {
                    constant += weight;
                    weights[axis] -= weight;
                }
            }
        }
        let (inner_weights, outer_weights) = weights.split_at(LEAF_AXES as usize);
        let mut inner = Sums::of(constant);
        for (axis, &weight) in inner_weights.iter().enumerate().filter(|it| *it.1 != 0) {
            inner.add(weight, Lanes::ALL.fixing(1 << axis, u32::MAX).inner());
        }
        let weighed =
            (0..).zip(outer_weights).fold(0, |set, (bit, &it)| set | u32::from(it != 0) << bit);
        if others.is_empty() {
            return self.by_offset(weighed, outer_weights, |offset| inner.accepted(offset, accept));
        }
        self.tabulate(
            others.iter().fold(weighed, |outer, it| outer | it.1.outer()),
            |logic, vector| {
                let offset: i64 = ones(vector & weighed).map(|bit| outer_weights[bit]).sum();
                let mut sums = inner.clone();
                others
                    .iter()
                    .for_each(|&(weight, lanes)| sums.add(weight, logic.at(lanes, vector)));
                sums.accepted(offset, accept)
            },
        )
    }

    /// The set whose leaf depends only on the sum of the `weights` of a vector's `outer` bits.
    fn by_offset(&mut self, outer: u32, weights: &[i64], leaf: impl Fn(i64) -> Leaf) -> Lanes {
        // The few distinct sums, and which of them each vector has. Each bit doubles the vectors.
        let mut sums: SmallVec<[i64; 32]> = SmallVec::from_slice(&[0]);
        let mut sum_of: SmallVec<[u32; 64]> = SmallVec::from_slice(&[0]);
        for weight in ones(outer).map(|bit| weights[bit]) {
            let raised = SmallVec::<[u32; 32]>::from_iter((0..sums.len()).map(|known| {
                let sum = sums[known] + weight;
                sums.iter().position(|&it| it == sum).unwrap_or_else(|| {
                    sums.push(sum);
                    sums.len() - 1
                }) as u32
            }));
            let half = sum_of.len();
            sum_of.resize(2 * half, 0);
            let (without, with) = sum_of.split_at_mut(half);
            with.iter_mut()
                .zip(without)
                .for_each(|(with, without)| *with = raised[*without as usize]);
        }
        let leaves: SmallVec<[Leaf; 16]> = sums.into_iter().map(leaf).collect();
        let (leaves, start) = (&leaves[..], self.leaves.len());
        self.leaves.extend(sum_of.iter().map(|&sum| leaves[sum as usize]));
        self.close(start, outer)
    }
}

/// The lanes of a leaf, parted by a sum, from the least.
#[derive(Clone)]
struct Sums(SmallVec<[(i64, Leaf); 10]>);

impl Sums {
    fn of(constant: i64) -> Sums {
        let mut sums = SmallVec::new();
        sums.push((constant, ONES));
        Sums(sums)
    }

    /// Adds a weight in some lanes.
    fn add(&mut self, weight: i64, lanes: Leaf) {
        // Adding it there is taking it off elsewhere, once all have it.
        if weight < 0 {
            self.0.iter_mut().for_each(|part| part.0 += weight);
            return self.add(-weight, lanes.map(|word| !word));
        }
        // From the greatest, so that no lane moves twice.
        for part in (0..self.0.len()).rev() {
            let (sum, own) = self.0[part];
            let moved = zip(own, lanes, |a, b| a & b);
            self.0[part].1 = zip(own, lanes, |a, b| a & !b);
            let to = part + self.0[part..].iter().take_while(|it| it.0 < sum + weight).count();
            match self.0.get_mut(to) {
                Some(known) if known.0 == sum + weight => {
                    known.1 = zip(known.1, moved, |a, b| a | b)
                }
                _ if is_zero(moved) => {}
                _ => self.0.insert(to, (sum + weight, moved)),
            }
        }
    }

    fn accepted(&self, offset: i64, accept: &dyn Fn(i64) -> bool) -> Leaf {
        let accepted = self.0.iter().filter(|it| accept(it.0 + offset));
        accepted.fold(ZEROS, |all, it| zip(all, it.1, |a, b| a | b))
    }
}
