//! The wide method, for a CPU that shuffles all 64 bytes of a vector in one instruction. The
//! portable path uses it too. [`route`] says why it works.

mod route;

use route::Pass;
pub use route::WideRoute;

use super::pull::{Output, Pull, Pulled, Spaced};
use super::{Simd, VECTOR_AXES, Vector};

/// The most planes that can be pulled at once: two for the value and 32 for the depth.
const MAX_PLANES: usize = 34;

/// How many vectors ahead to fetch where there are no tiles. A power of two.
const LEAD: usize = 16;

/// Two tiles: each pass reads one and writes the other.
pub struct WideScratch([Vec<Vector>; 2]);

impl Default for WideScratch {
    fn default() -> WideScratch {
        WideScratch([vec![Vector::ZERO; MAX_PLANES], Vec::new()])
    }
}

/// One copy for all sinks: beside the portable shuffles, the calls cost little.
#[inline(never)]
pub fn pull_portably(
    step: &Pull,
    route: &WideRoute,
    scratch: &mut WideScratch,
    sink: &mut dyn FnMut(Pulled),
) {
    pull(Simd::PORTABLE, step, route, scratch, sink);
}

#[inline(always)]
pub fn pull(
    simd: Simd,
    step: &Pull,
    route: &WideRoute,
    scratch: &mut WideScratch,
    sink: impl FnMut(Pulled),
) {
    let Pull { flips, planes, .. } = *step;
    let WideRoute { entering, leaving, batched, .. } = *route;
    let source = step.source();
    let mut output = Output::new(step, sink);
    let mut read = (flips >> VECTOR_AXES) as usize;
    let mut write = 0;
    // The byte axes are complemented in the first pass, and the bit axes as soon as they are bytes.
    let phase_flips = [u64::from(flips >> 3 & 63), u64::from(flips & 7), 0];
    let tiles = 1usize << (route.carried - batched);
    let (tile_reads, other_reads) = route.reads.split_at((batched + entering).into());
    let (tile_writes, other_writes) = route.writes.split_at((leaving + batched).into());
    let [tile, spare_tile] = &mut scratch.0;

    if entering + leaving == 0 {
        let index = |phase: usize| simd.index(route.passes[phase].0 ^ phase_flips[phase], false);
        let indexes = [index(0), index(1), index(2)];
        let tile = &mut tile[..planes];
        let mut ahead = read;
        gray_step(if LEAD < tiles { LEAD / 2 } else { 0 }, other_reads, &mut ahead);
        for number in 0..tiles {
            gray_step(number, other_reads, &mut read);
            gray_step(number, other_writes, &mut write);
            if number + LEAD < tiles {
                gray_step(number + LEAD, other_reads, &mut ahead);
                simd.prefetch(&source.at(ahead)[0]);
                simd.prefetch(&source.at(ahead)[planes - 1]);
            }
            for (out, &vector) in tile.iter_mut().zip(source.at(read)) {
                let vector = simd.transpose(simd.shuffle(vector, indexes[0]));
                *out = simd.shuffle(simd.transpose(simd.shuffle(vector, indexes[1])), indexes[2]);
            }
            output.deliver(write, Spaced { vectors: tile, shift: 0 });
        }
        return;
    }

    // A trade in phase 2 may make room before the entering axis that fills it comes.
    let capacity = planes << (batched + (entering + leaving).min(entering.max(leaving) + 3));
    if spare_tile.len() < capacity {
        tile.resize(capacity.max(MAX_PLANES), Vector::ZERO);
        spare_tile.resize(capacity, Vector::ZERO);
    }
    for number in 0..tiles {
        gray_step(number, other_reads, &mut read);
        gray_step(number, other_writes, &mut write);
        let mut from = &mut tile[..];
        let mut to = &mut spare_tile[..];

        let mut at = read;
        let mut ahead = 0;
        gray_step((number + 1) & (tiles - 1), other_reads, &mut ahead);
        for i in 0..1usize << tile_reads.len() {
            gray_step(i, tile_reads, &mut at);
            for vector in source.at(at ^ ahead) {
                simd.prefetch(vector);
            }
            let slots = &mut from[(i ^ i >> 1) * planes..][..planes];
            for (slot, &vector) in slots.iter_mut().zip(source.at(at)) {
                *slot = vector;
            }
        }

        let mut len = planes << tile_reads.len();
        let mut next = 0;
        for (phase, end) in route.phase_ends.into_iter().enumerate() {
            let mut flips = phase_flips[phase];
            while next < end {
                let pass = Pass(route.passes[usize::from(next)].0 ^ std::mem::take(&mut flips));
                next += 1;
                len = if next == end && phase < 2 {
                    shuffle_tile::<true>(simd, pass, &from[..len], to)
                } else {
                    shuffle_tile::<false>(simd, pass, &from[..len], to)
                };
                std::mem::swap(&mut from, &mut to);
            }
        }

        let mut at = write;
        for i in 0..1usize << tile_writes.len() {
            gray_step(i, tile_writes, &mut at);
            let batch = (i ^ i >> 1) >> leaving;
            let left = (i ^ i >> 1) & ((1 << leaving) - 1);
            let vectors = &from[(batch * planes) << leaving | left..];
            output.deliver(at, Spaced { vectors, shift: leaving });
        }
    }
}

/// Moves `at` to the `number`th corner of the cube of `axes`, in the order of the Gray code.
#[inline(always)]
fn gray_step(number: usize, axes: &[u8], at: &mut usize) {
    if number > 0 {
        *at ^= 1 << axes[number.trailing_zeros() as usize];
    }
}

/// Runs one pass, and returns the tile's new length. An entering axis is the highest bit of a
/// vector's number in the tile, and a leaving axis becomes the lowest.
#[inline(always)]
fn shuffle_tile<const TRANSPOSE: bool>(
    simd: Simd,
    pass: Pass,
    from: &[Vector],
    to: &mut [Vector],
) -> usize {
    #[inline(always)]
    fn finish<const TRANSPOSE: bool>(simd: Simd, vector: Vector) -> Vector {
        if TRANSPOSE { simd.transpose(vector) } else { vector }
    }
    let first = simd.index(pass.0, false);
    let second = simd.index(pass.0, true);
    let (lows, highs) = from.split_at(from.len() / 2);
    match (pass.has_entering(), pass.has_leaving()) {
        (true, true) => {
            for ((&low, &high), out) in lows.iter().zip(highs).zip(to.as_chunks_mut::<2>().0) {
                out[0] = finish::<TRANSPOSE>(simd, simd.shuffle_pair(low, high, first));
                out[1] = finish::<TRANSPOSE>(simd, simd.shuffle_pair(low, high, second));
            }
            from.len()
        }
        (true, false) => {
            for ((&low, &high), out) in lows.iter().zip(highs).zip(to) {
                *out = finish::<TRANSPOSE>(simd, simd.shuffle_pair(low, high, first));
            }
            lows.len()
        }
        (false, true) => {
            for (&vector, out) in from.iter().zip(to.as_chunks_mut::<2>().0) {
                out[0] = finish::<TRANSPOSE>(simd, simd.shuffle(vector, first));
                out[1] = finish::<TRANSPOSE>(simd, simd.shuffle(vector, second));
            }
            2 * from.len()
        }
        (false, false) => {
            for (&vector, out) in from.iter().zip(to) {
                *out = finish::<TRANSPOSE>(simd, simd.shuffle(vector, first));
            }
            from.len()
        }
    }
}
