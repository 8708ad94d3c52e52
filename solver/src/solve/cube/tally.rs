//! Counting the positions of a block by verdict, a vector at a time.

use kalmar_bitboards::Side;
use kalmar_bitboards::internal::{Cube, Cubes, Filter, Guard, Share};
use rustc_hash::FxHashMap;

use super::planes::{DEPTH, LOST, WON};
use crate::Result;
use crate::kernel::{Selection, Simd, Vector};
use crate::table::cubes::CubeBlock;
use crate::table::{Value, Verdict};

/// Which positions are counted, and what they are told apart by besides their verdict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// The positions that can arise: by the side to move and the number of pieces, which are all
    /// given as those of `x`.
    Census,
    /// The positions with this side to move, or all boards if the block has no reach: by each
    /// side's pieces.
    Boards(Side),
}

/// How many of a block's boards with `side` to move have these pieces of `x` and `o` and this
/// value, times [`Cubes::census_unit`].
pub(crate) fn count_boards(
    cubes: &dyn Cubes,
    block: &CubeBlock,
    side: Side,
) -> Result<Vec<([u32; 2], Value, u64)>> {
    let tallies = tally(Simd::chosen()?, cubes, block, Grouping::Boards(side)).into_iter();
    Ok(tallies.map(|(pieces, _, verdict, boards)| (pieces, verdict.value, boards)).collect())
}

/// Counts the positions of a block with no reduction by symmetry, times [`Cubes::census_unit`].
pub fn tally(
    simd: Simd,
    cubes: &dyn Cubes,
    block: &CubeBlock,
    grouping: Grouping,
) -> Vec<([u32; 2], Side, Verdict, u64)> {
    // Each row is indexed by the planes' bits: `| depth | lost | won |`.
    let mut rows: FxHashMap<([u32; 2], Side), Vec<u64>> = FxHashMap::default();
    let mut cube = Cube::default();
    let mut shares = Vec::new();
    let mut parts = Vec::new();
    let planes = if grouping == Grouping::Census { block.planes() } else { DEPTH };
    simd.run(
        #[inline(always)]
        |_| {
            for slab in block.slabs() {
                cube.reset(slab.first, slab.axes);
                let weight = u64::from(cubes.symmetries(slab.layout, &mut cube.steps));
                for view in 0..cubes.views() {
                    let is_wanted = |side: &Side| grouping != Grouping::Boards(!*side);
                    let Some(side) = cubes.side(slab.layout, view).filter(is_wanted) else {
                        continue;
                    };
                    let pieces = cubes.pieces(slab.layout);
                    shares.clear();
                    if grouping == Grouping::Census && pieces.start() == pieces.end() {
                        shares.push(Share {
                            when: Guard::ALL,
                            filter: Filter::ALL,
                            pieces: [*pieces.end(), 0],
                        });
                    } else {
                        cubes.shares(slab.layout, view, &mut cube, &mut shares);
                    }
                    for &Share { when, filter, pieces: [x, o] } in &shares {
                        let wanted = Selection::new(&cube, when, filter);
                        let pieces = if grouping == Grouping::Census { [x + o, 0] } else { [x, o] };
                        let row =
                            rows.entry((pieces, side)).or_insert_with(|| vec![0; 1 << planes]);
                        for (vector, at) in slab.bytes.clone().step_by(64).enumerate() {
                            let bytes = at..slab.bytes.end.min(at + 64);
                            let mut lanes = wanted.lanes(vector);
                            if let Some(reach) = block.reach(view) {
                                lanes &= Vector::from_bytes(&reach[bytes.clone()]);
                            }
                            if lanes.any() {
                                let plane =
                                    |plane| Vector::from_bytes(&block.plane(plane)[bytes.clone()]);
                                add(lanes, plane, planes, weight, &mut parts, row);
                            }
                        }
                    }
                }
            }
        },
    );
    let counts = |((pieces, side), row): (([u32; 2], Side), Vec<u64>)| {
        let counted = (0..).zip(row).filter(|&(_, count)| count > 0);
        counted.map(move |(code, count)| (pieces, side, block.verdict_of(code), count))
    };
    rows.into_iter().flat_map(counts).collect()
}

/// Adds `weight` to `row` for each of some lanes, at its bits on the first `planes`.
#[inline(always)]
fn add(
    lanes: Vector,
    plane: impl Fn(usize) -> Vector,
    planes: usize,
    weight: u64,
    parts: &mut Vec<(usize, Vector)>,
    row: &mut [u64],
) {
    let won = lanes & plane(WON);
    let lost = lanes & plane(LOST);
    row[0] += weight * (lanes & !won & !lost).count();
    if planes == DEPTH {
        row[1 << WON] += weight * won.count();
        row[1 << LOST] += weight * lost.count();
        return;
    }
    // The lanes are split into the parts that agree on every plane.
    parts.clear();
    parts.extend([(1 << WON, won), (1 << LOST, lost)]);
    for number in (DEPTH..planes).rev() {
        let bits = plane(number);
        for part in 0..parts.len() {
            let (code, lanes) = parts[part];
            if (lanes & bits).any() {
                parts[part].1 = lanes & !bits;
                parts.push((code | 1 << number, lanes & bits));
            }
        }
    }
    for &(code, lanes) in &*parts {
        row[code] += weight * lanes.count();
    }
}
