//! Pulling a map with several trades, a tile at a time. A tile has the source vectors that differ
//! on the entering axes, and on a few carried ones.

use super::tiled_route::TiledRoute;
use super::{Pass, gray_step, phase_flips};
use crate::kernel::pull::{Output, Spaced};
use crate::kernel::{Pull, Pulled, Simd, VECTOR_AXES, Vector};
use crate::util::prefetch::prefetch;

#[inline(always)]
pub fn pull(
    simd: Simd,
    step: Pull,
    route: &TiledRoute,
    tiles: &mut [Vec<Vector>; 2],
    mut output: Output<impl FnMut(Pulled)>,
) {
    let TiledRoute { leaving, batched, .. } = *route;
    let (tile_writes, other_writes) = route.writes.split_at((leaving + batched).into());
    // Only a copy is lent, so that the caller's other routes keep the step in registers.
    let lent = step;
    let mut read = (step.flips >> VECTOR_AXES) as usize;
    let mut write = 0;
    for number in 0..route.tiles() {
        let finished = fill(simd, &lent, route, number, &mut read, tiles);
        gray_step(number, other_writes, &mut write);
        let mut at = write;
        for i in 0..1usize << tile_writes.len() {
            gray_step(i, tile_writes, &mut at);
            let batch = (i ^ i >> 1) >> leaving;
            let left = (i ^ i >> 1) & ((1 << leaving) - 1);
            let vectors = &finished[(batch * step.planes) << leaving | left..];
            output.deliver(at, Spaced { vectors, shift: leaving });
        }
    }
}

/// Moves `read` on to the `number`th tile, and shuffles that. It is one copy for all sinks.
#[inline(never)]
fn fill<'a>(
    simd: Simd,
    step: &Pull,
    route: &TiledRoute,
    number: usize,
    read: &mut usize,
    tiles: &'a mut [Vec<Vector>; 2],
) -> &'a [Vector] {
    let TiledRoute { entering, leaving, batched, .. } = *route;
    let (source, planes) = (step.source(), step.planes);
    // A trade in phase 2 may make room before the entering axis that fills it comes.
    let capacity = planes << (batched + (entering + leaving).min(entering.max(leaving) + 3));
    if tiles[0].len() < capacity {
        tiles.iter_mut().for_each(|tile| tile.resize(capacity, Vector::ZERO));
    }
    let [mut from, mut to] = tiles.each_mut().map(Vec::as_mut_slice);
    simd.run(
        #[inline(always)]
        move |simd| {
            assert!(!simd.is_narrow(), "the route was made for another path");
            let (tile_reads, other_reads) = route.reads.split_at((batched + entering).into());
            gray_step(number, other_reads, read);
            let mut at = *read;
            let mut ahead = 0;
            gray_step((number + 1) & (route.tiles() - 1), other_reads, &mut ahead);
            for i in 0..1usize << tile_reads.len() {
                gray_step(i, tile_reads, &mut at);
                source.at(at ^ ahead).iter().for_each(prefetch);
                let slots = &mut from[(i ^ i >> 1) * planes..][..planes];
                for (slot, &vector) in slots.iter_mut().zip(source.at(at)) {
                    *slot = vector;
                }
            }

            let mut len = planes << tile_reads.len();
            let mut next = 0;
            let phases = route.phase_ends.into_iter().zip(phase_flips(step.flips));
            for (phase, (end, mut flips)) in phases.enumerate() {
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
            &*from
        },
    )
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
