//! Pulling a map with at most one trade, which is most of them, without leaving the registers.
//!
//! The axis that enters is a seventh place, which tells two source vectors apart, and in the end
//! the axis that leaves is in it. A shuffle of two vectors reaches all seven, so each phase is one
//! shuffle. A constant axis takes the name of one that the source lacks, and so every map is a
//! permutation of ten.

use std::hint::select_unpredictable;

use kalmar_bitboards::internal::CONSTANT;

use super::{INNER, MAX_OUTER, MAX_PLANES, Pass, Trades, gray_step, phase_flips};
use crate::kernel::pull::{Output, Spaced, Strided};
use crate::kernel::{Pull, Pulled, Simd, VECTOR_AXES, Vector, take_lowest};
use crate::util::prefetch::prefetch;

/// How many steps ahead to fetch the source. A power of two.
const LEAD: usize = 16;

#[derive(Clone, Debug)]
#[repr(C)]
pub struct DirectRoute {
    passes: [Pass; 3],
    /// The source's outer axis that enters, and the target's that leaves, or [`CONSTANT`].
    entering: u8,
    leaving: u8,
    /// How many axes are outer in both cubes, and which they are in the source and in the target.
    carried: u8,
    reads: [u8; MAX_OUTER],
    writes: [u8; MAX_OUTER],
}

impl DirectRoute {
    #[inline(always)]
    pub(super) fn new(targets: &[u8; 32], trades: Trades) -> DirectRoute {
        let mut route = DirectRoute {
            passes: Default::default(),
            entering: CONSTANT,
            leaving: trades.leaving.checked_ilog2().map_or(CONSTANT, |axis| axis as u8 - INNER),
            carried: 0,
            reads: [0; MAX_OUTER],
            writes: [0; MAX_OUTER],
        };
        // The name of the axis that leaves becomes 9.
        let mut ten = [CONSTANT; 10];
        for (name, &target) in ten.iter_mut().zip(&targets[..INNER.into()]) {
            *name = select_unpredictable(target == CONSTANT, CONSTANT, target.min(INNER));
        }
        let outer = (0..).zip(&targets[INNER.into()..]).filter(|&(_, &target)| target != CONSTANT);
        for (from, &target) in outer.take((trades.entering | trades.carried).count_ones() as usize)
        {
            if trades.entering >> target == 1 {
                route.entering = from;
                ten[usize::from(INNER)] = target;
            } else {
                route.reads[usize::from(route.carried)] = from;
                route.writes[usize::from(route.carried)] = target - INNER;
                route.carried += 1;
            }
        }
        let named = trades.named & ((1 << INNER) - 1) | u32::from(trades.leaving != 0) << INNER;
        route.passes = passes(ten, !named);
        route
    }

    /// Pulls `N` vectors at a time: 1 if nothing is traded, and else 2.
    #[inline(always)]
    pub(super) fn pull<const N: usize>(
        &self,
        simd: Simd,
        step: Pull,
        finished: &mut [[Vector; MAX_PLANES]; 2],
        mut output: Output<impl FnMut(Pulled)>,
    ) {
        let (source, planes) = (step.source(), step.planes);
        let indexes = indexes::<N>(simd, &self.flipped(step.flips));
        let [entering, leaving] = [self.entering, self.leaving].map(bit_of::<N>);
        let steps = 1usize << self.carried;
        let mut read = (step.flips >> VECTOR_AXES) as usize;
        let mut write = 0;
        let mut ahead = read;
        gray_step(if LEAD < steps { LEAD / 2 } else { 0 }, &self.reads, &mut ahead);
        for number in 0..steps {
            gray_step(number, &self.reads, &mut read);
            gray_step(number, &self.writes, &mut write);
            if number + LEAD < steps {
                gray_step(number + LEAD, &self.reads, &mut ahead);
                for half in 0..N {
                    source.at(ahead ^ (half * entering)).iter().for_each(prefetch);
                }
            }
            let halves = [source.at(read), source.at(read ^ entering)];
            for plane in 0..planes {
                let vectors = permuted(simd, [halves[0][plane], halves[1][plane]], &indexes);
                for half in 0..N {
                    finished[half][plane] = vectors[half];
                }
            }
            for (half, vectors) in finished[..1 + usize::from(leaving != 0)].iter().enumerate() {
                output.deliver(write | (half * leaving), Spaced { vectors, shift: 0 });
            }
        }
    }

    /// Its pull with some flips, unless it carries an outer axis.
    #[inline(always)]
    pub(super) fn small(&self, flips: u32, is_pair: bool) -> Option<SmallPull> {
        let (passes, read) = (self.flipped(flips), flips >> VECTOR_AXES);
        (self.carried == 0).then_some(SmallPull { passes, read, entering: self.entering, is_pair })
    }

    /// Its passes, which also complement the inner axes among `flips`.
    #[inline(always)]
    fn flipped(&self, flips: u32) -> [Pass; 3] {
        let flips = phase_flips(flips);
        std::array::from_fn(|phase| Pass(self.passes[phase].0 ^ flips[phase]))
    }
}

/// A direct pull that reads one vector of the source, or one pair.
#[derive(Clone, Copy)]
pub struct SmallPull {
    passes: [Pass; 3],
    /// The number of the first.
    read: u32,
    entering: u8,
    is_pair: bool,
}

impl SmallPull {
    /// The first `P` planes of the target's first two vectors.
    #[inline(always)]
    pub(in crate::kernel) fn run<const P: usize>(
        &self,
        simd: Simd,
        source: Strided,
    ) -> [[Vector; P]; 2] {
        if self.is_pair { self.pull::<2, P>(simd, source) } else { self.pull::<1, P>(simd, source) }
    }

    #[inline(always)]
    fn pull<const N: usize, const P: usize>(
        &self,
        simd: Simd,
        source: Strided,
    ) -> [[Vector; P]; 2] {
        let indexes = indexes::<N>(simd, &self.passes);
        let read = self.read as usize;
        let halves = [source.at(read), source.at(read ^ bit_of::<N>(self.entering))];
        let mut finished = [[Vector::ZERO; P]; 2];
        for plane in 0..P {
            let vectors = permuted(simd, [halves[0][plane], halves[1][plane]], &indexes);
            finished[0][plane] = vectors[0];
            finished[1][plane] = vectors[N - 1];
        }
        finished
    }
}

/// For each phase, the index of each result.
#[inline(always)]
fn indexes<const N: usize>(simd: Simd, passes: &[Pass; 3]) -> [[Vector; N]; 3] {
    let mut indexes = [[Vector::ZERO; N]; 3];
    for (indexes, pass) in indexes.iter_mut().zip(passes) {
        for (half, index) in indexes.iter_mut().enumerate() {
            *index = simd.index(pass.0, half == 1);
        }
    }
    indexes
}

/// What an axis that is traded changes in a vector's number.
#[inline(always)]
fn bit_of<const N: usize>(axis: u8) -> usize {
    if N == 2 { 1usize.unbounded_shl(axis.into()) } else { 0 }
}

/// All three phases, on the first `N` of two vectors.
#[inline(always)]
fn permuted<const N: usize>(
    simd: Simd,
    [low, high]: [Vector; 2],
    indexes: &[[Vector; N]; 3],
) -> [Vector; N] {
    let mut vectors = [high; N];
    vectors[0] = low;
    vectors = shuffled::<N, true>(simd, vectors, indexes[0]);
    vectors = shuffled::<N, true>(simd, vectors, indexes[1]);
    shuffled::<N, false>(simd, vectors, indexes[2])
}

/// One phase.
#[inline(always)]
fn shuffled<const N: usize, const TRANSPOSE: bool>(
    simd: Simd,
    vectors: [Vector; N],
    mut indexes: [Vector; N],
) -> [Vector; N] {
    for index in &mut indexes {
        let vector = match N {
            1 => simd.shuffle(vectors[0], *index),
            _ => simd.shuffle_pair(vectors[0], vectors[N - 1], *index),
        };
        *index = if TRANSPOSE { simd.transpose(vector) } else { vector };
    }
    indexes
}

/// The three shuffles that make source axis `a` axis `targets[a]`, where no axis becomes one of the
/// `lacking`. If axis 9 takes no part, it stays in the seventh place.
///
/// The choices are made without branches, since maps are too varied to predict.
#[inline(always)]
fn passes(targets: [u8; 10], mut lacking: u32) -> [Pass; 3] {
    let column = |place: usize, bit: u64| bit << (56 - 8 * place);
    // A constant has no column, so the half that its flip selects is copied over the other.
    let varies = |axis: usize| u64::from(targets[axis] != CONSTANT);
    let mut names = targets.map(usize::from);
    for name in &mut names {
        let mut rest = lacking;
        let spare = take_lowest(&mut rest);
        let is_constant = *name == usize::from(CONSTANT);
        (*name, lacking) = select_unpredictable(is_constant, (spare, rest), (*name, lacking));
    }

    // Phase 1 parks the first three axes that are not to be bits. `places` has the name in each.
    let mut places = [0; 8];
    let mut first = 0;
    let (mut parked, mut others) = (0, 3);
    for from in 0..7 {
        let name = names[3 + from];
        let parks = (name >= 3) & (parked < 3);
        let to = select_unpredictable(parks, parked, others);
        parked += usize::from(parks);
        others += usize::from(!parks);
        first |= column(to, varies(3 + from) << from);
        places[to % 8] = name;
    }

    // The source's bits take their places, and the parked ones come back in phase 3.
    let mut third = 0;
    for place in 0..3 {
        third |= column(places[place] - 3, 1 << place);
        places[place] = names[place];
    }

    // Phase 2 puts the axes that are to be bits first, and phase 3 sorts the rest.
    let mut second = 0;
    let mut others = 3;
    for (from, &name) in places[..7].iter().enumerate() {
        let is_byte = name >= 3;
        let to = select_unpredictable(is_byte, others, name);
        others += usize::from(is_byte);
        let has_column = if from < 3 { varies(from) } else { 1 };
        second |= column(to, has_column << from);
        third |= column(name.saturating_sub(3), u64::from(is_byte) << to);
    }
    [Pass(first).before_transposing(), Pass(second).before_transposing(), Pass(third)]
}
